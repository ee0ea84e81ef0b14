/* Stores that bypass the caches. PTO_STREAMS_ says whether the target has them. */
#ifndef PTO_SIMD_STREAM_H_
#define PTO_SIMD_STREAM_H_

#include "select.h"

/** Permutes, softmax and collectives stream outputs of this many bytes or more. An MoE dispatch
 *  streams what follows so many. */
#ifndef PTO_STREAM_BYTES
#define PTO_STREAM_BYTES (8L << 20)
#endif

#if defined(__x86_64__) && defined(__SSE2__) && !PTO_SIMT_
#define PTO_STREAMS_ 1
#define PTO_STREAMS_VECTORS_

#ifdef __AVX__
#define PTO_X86_STREAM_ "vmovntdq"
#else
#define PTO_X86_STREAM_ "movntdq"
#endif

/* dst is aligned to a vector. */
PTO_INLINE_ void pto_stream_vec_(char *dst, pto_vec_ v)
{
    __asm__(PTO_X86_STREAM_ " {%1, %0|%0, %1}"
            : "=m"(PTO_WRITE_UNALIGNED_(pto_vec_, dst))
            : "x"(v));
}

/* dst is the start of a cache line. */
PTO_INLINE_ void pto_stream_line_(char *dst, const char *src)
{
    PTO_UNROLL_ALL_
    for (ptrdiff_t at = 0; at < PTO_LINE_BYTES_; at += PTO_VEC_BYTES_)
        pto_stream_vec_(dst + at, pto_load_vec_(src + at));
}

#define PTO_STREAMS_WORDS_

/* 4 bytes, at any alignment. */
PTO_INLINE_ void pto_stream_word_(char *dst, const char *src)
{
    typedef struct __attribute__((may_alias)) {
        char bytes[4];
    } word;
    uint32_t value;
    __builtin_memcpy(&value, src, sizeof value);
    __asm__("movnti {%1, %0|%0, %1}" : "=m"(*(word *)dst) : "r"(value));
}

/* Streaming stores are weakly ordered. After this they are as any others. */
PTO_INLINE_ void pto_finish_streaming_(void)
{
    __asm__ volatile("sfence" : : : "memory");
}

#elif defined(__AARCH64EL__) && defined(__ARM_NEON) && !PTO_SIMT_
#define PTO_STREAMS_ 1

typedef struct __attribute__((may_alias)) {
    char bytes[32];
} pto_register_pair_;

PTO_INLINE_ void pto_stream_line_(char *dst, const char *src)
{
    PTO_UNROLL_ALL_
    for (ptrdiff_t at = 0; at < PTO_LINE_BYTES_; at += 32)
        __asm__("stnp %q1, %q2, %0"
                : "=Q"(*(pto_register_pair_ *)(dst + at))
                : "w"(pto_load_vec_(src + at)), "w"(pto_load_vec_(src + at + 16)));
}

/* STNP is a hint: barriers order it as any other store. */
PTO_INLINE_ void pto_finish_streaming_(void) {}

#else
#define PTO_STREAMS_ 0
PTO_INLINE_ void pto_finish_streaming_(void) {}
#endif

#endif
