/* The clock, and ways to pass time. */
#ifndef PTO_SHMEM_SYSTEM_H_
#define PTO_SHMEM_SYSTEM_H_

#include "../simd/stream.h"

#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/types.h>
#include <time.h>
#include <unistd.h>

/* Strict C hides these, and it is too late for a feature macro if the user included libc first. */
#if defined(__linux__) && (!defined(_POSIX_C_SOURCE) || _POSIX_C_SOURCE < 200112L) &&              \
    !defined(_GNU_SOURCE) && !defined(_BSD_SOURCE)
int clock_gettime(clockid_t, struct timespec *);
int nanosleep(const struct timespec *, struct timespec *);
int ftruncate(int, off_t);
int posix_fallocate(int, off_t, off_t);
#endif

#ifdef CLOCK_MONOTONIC
#define PTO_CLOCK_ CLOCK_MONOTONIC
#else
#define PTO_CLOCK_ 1 /* Linux's */
#endif

#define PTO_LINE_ 64 /* bytes that no two ranks should write at once */

PTO_INLINE_ size_t pto_round_up_(size_t bytes, size_t unit)
{
    return (bytes + unit - 1) / unit * unit;
}

PTO_INLINE_ double pto_seconds_(void)
{
    struct timespec now = {0, 0};
    clock_gettime(PTO_CLOCK_, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

PTO_INLINE_ void pto_sleep_(double seconds)
{
    const struct timespec length = {0, (long)(1e9 * seconds)};
    nanosleep(&length, NULL);
}

PTO_INLINE_ void pto_spin_once_(void)
{
#if defined(__x86_64__) || defined(__i386__)
    __asm__ volatile("pause");
#elif defined(__aarch64__)
    __asm__ volatile("yield");
#endif
}

/* A memcpy that may bypass the caches. If it `streams`, pto_finish_streaming_ must follow. */
PTO_INLINE_ void pto_copy_streaming_(char *dst, const char *src, size_t bytes, bool streams)
{
    size_t done = 0;
#if PTO_STREAMS_
    for (; streams && (uintptr_t)dst % PTO_LINE_BYTES_ == 0 && bytes - done >= PTO_LINE_BYTES_;
         done += PTO_LINE_BYTES_)
        pto_stream_line_(dst + done, src + done);
#endif
    (void)streams;
    memcpy(dst + done, src + done, bytes - done);
}

/* Zeroed memory from calloc, which touches no page until it is used. Free `*block`. */
PTO_INLINE_ char *pto_zeroed_pages_(size_t bytes, void **block)
{
    *block = calloc(bytes + 4096, 1);
    return *block ? (char *)*block + (0 - (uintptr_t)*block) % 4096 : NULL;
}

#endif
