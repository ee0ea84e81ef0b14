/* What the ranks need of the operating system and the CPU: the clock, sleep, fences and memory. */
#ifndef PTO_SHMEM_SYSTEM_H_
#define PTO_SHMEM_SYSTEM_H_

#include "../simd/stream.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <sched.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/types.h>
#include <time.h>
#include <unistd.h>

/* Strict C hides some POSIX functions, and a feature macro comes too late if the user has included
 * a libc header first. So they are declared here, under names of our own. On a 32-bit system the
 * symbol depends on the width of off_t or time_t, and is chosen as libc's own headers choose it. */
#if defined(__USE_FILE_OFFSET64) && __SIZEOF_LONG__ == 4
#define PTO_OFF_T_SYMBOL_(name) __asm__(name "64")
#else
#define PTO_OFF_T_SYMBOL_(name) __asm__(name)
#endif
#if defined(__USE_TIME_BITS64) && __SIZEOF_LONG__ == 4 && !defined(__x86_64__)
#define PTO_TIME_T_SYMBOL_(name, glibc, musl) __asm__(glibc)
#elif defined(_REDIR_TIME64) && _REDIR_TIME64
#define PTO_TIME_T_SYMBOL_(name, glibc, musl) __asm__(musl)
#else
#define PTO_TIME_T_SYMBOL_(name, glibc, musl) __asm__(name)
#endif

#if defined(__linux__) && (!defined(_POSIX_C_SOURCE) || _POSIX_C_SOURCE < 200112L) &&              \
    !defined(_GNU_SOURCE) && !defined(_BSD_SOURCE)
int pto_clock_gettime_(clockid_t, struct timespec *)
    PTO_TIME_T_SYMBOL_("clock_gettime", "__clock_gettime64", "__clock_gettime64");
int pto_nanosleep_(const struct timespec *, struct timespec *)
    PTO_TIME_T_SYMBOL_("nanosleep", "__nanosleep64", "__nanosleep_time64");
int pto_ftruncate_(int, off_t) PTO_OFF_T_SYMBOL_("ftruncate");
int pto_posix_fallocate_(int, off_t, off_t) PTO_OFF_T_SYMBOL_("posix_fallocate");
#else
#define pto_clock_gettime_ clock_gettime
#define pto_nanosleep_ nanosleep
#define pto_ftruncate_ ftruncate
#define pto_posix_fallocate_ posix_fallocate
#endif

#ifdef CLOCK_MONOTONIC
#define PTO_CLOCK_ CLOCK_MONOTONIC
#else
#define PTO_CLOCK_ 1 /* Linux's */
#endif

#define PTO_LINE_ 64 /* a cache line, which two ranks should not write at once */

PTO_INLINE_ size_t pto_round_up_(size_t bytes, size_t unit)
{
    return (bytes + unit - 1) / unit * unit;
}

PTO_INLINE_ double pto_seconds_(void)
{
    struct timespec now = {0, 0};
    pto_clock_gettime_(PTO_CLOCK_, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

/* For less than a second. */
PTO_INLINE_ void pto_sleep_(double seconds)
{
    const struct timespec length = {0, (long)(1e9 * seconds)};
    pto_nanosleep_(&length, NULL);
}

PTO_INLINE_ void pto_spin_once_(void)
{
#if defined(__x86_64__) || defined(__i386__)
    __asm__ volatile("pause");
#elif defined(__aarch64__)
    __asm__ volatile("yield");
#endif
}

/* No later load passes an earlier store. GCC refuses __atomic_thread_fence under ThreadSanitizer,
 * but takes this older builtin. */
PTO_INLINE_ void pto_full_fence_(void)
{
    __sync_synchronize();
}

/* A memcpy that bypasses the caches if `streams` is set. pto_finish_streaming_ must then follow. */
PTO_INLINE_ void pto_copy_streaming_(char *dst, const char *src, size_t bytes, bool streams)
{
    size_t done = 0;
#if PTO_STREAMS_
    if (streams && bytes >= PTO_LINE_BYTES_) {
        done = (0 - (uintptr_t)dst) % PTO_LINE_BYTES_;
        memcpy(dst, src, done);
        for (; bytes - done >= PTO_LINE_BYTES_; done += PTO_LINE_BYTES_)
            pto_stream_line_(dst + done, src + done);
    }
#endif
    (void)streams;
    memcpy(dst + done, src + done, bytes - done);
}

/* Page-aligned zeroed memory, or null. calloc touches no page until it is used. Free `*block`. */
PTO_INLINE_ char *pto_zeroed_pages_(size_t bytes, void **block)
{
    *block = calloc(bytes + 4096, 1);
    return *block ? (char *)*block + (0 - (uintptr_t)*block) % 4096 : NULL;
}

#endif
