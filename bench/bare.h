/* The limits: bare vector stores and copies, as wide as the back end's, that owe nothing to pto. */
#ifndef BENCH_BARE_H
#define BENCH_BARE_H

#include <stddef.h>
#include <stdint.h>

#if defined(__AVX512BW__) && !defined(PTO_BACKEND_GENERIC)
#define BARE_BYTES 64
#elif defined(__AVX2__) && !defined(PTO_BACKEND_GENERIC)
#define BARE_BYTES 32
#else
#define BARE_BYTES 16
#endif

typedef uint64_t bare_vector __attribute__((vector_size(BARE_BYTES), may_alias));

#ifdef __x86_64__
#define BARE_REGISTER "v"
#else
#define BARE_REGISTER "w"
#endif

#define BARE static inline __attribute__((always_inline))

/* Macros, so that clang knows the count when it unrolls; volatile, so that the loops stay vector
 * moves. Both round up to whole, aligned vectors. */
#define BARE_LOOP(dst, bytes, value)                                                               \
    volatile bare_vector *const to = (dst);                                                        \
    _Pragma("GCC unroll 16") for (size_t k = 0; k < ((bytes) + BARE_BYTES - 1) / BARE_BYTES; k++)  \
        to[k] = (value)

#define BARE_STORES(dst, src, bytes)                                                               \
    do {                                                                                           \
        const bare_vector v = *(const bare_vector *)(src);                                         \
        BARE_LOOP(dst, bytes, v);                                                                  \
    } while (0)

#define BARE_COPY(dst, src, bytes)                                                                 \
    do {                                                                                           \
        const bare_vector *const from = (src);                                                     \
        BARE_LOOP(dst, bytes, from[k]);                                                            \
    } while (0)

#define BARE_LOADS(src, bytes)                                                                     \
    do {                                                                                           \
        const volatile bare_vector *const from = (src);                                            \
        _Pragma("GCC unroll 16") for (size_t k = 0; k < ((bytes) + BARE_BYTES - 1) / BARE_BYTES;   \
                                      k++) __asm__ volatile("" : : BARE_REGISTER(from[k]));        \
    } while (0)

/* In ISO C mode gcc does not fuse a product into a sum, so this names the instruction. */
#if defined(__x86_64__) && defined(__FMA__)
#define BARE_FMA_float "vfmadd213ps %1, %1, %0"
#define BARE_FMA_double "vfmadd213pd %1, %1, %0"
#elif defined(__aarch64__)
#define BARE_FMA_float "fmla %0.4s, %1.4s, %1.4s"
#define BARE_FMA_double "fmla %0.2d, %1.2d, %1.2d"
#endif

#ifdef BARE_FMA_float
#define BARE_FMA(real, sum, factor)                                                                \
    __asm__ volatile(BARE_FMA_##real : "+" BARE_REGISTER(sum) : BARE_REGISTER(factor))
#else
#define BARE_FMA(real, sum, factor)                                                                \
    __asm__ volatile("" : "=" BARE_REGISTER(sum) : "0"((sum) * (factor) + (factor)))
#endif

/* On twelve registers, so that none waits for another. */
#define BARE_MULTIPLY_ADDS(real, src, count)                                                       \
    do {                                                                                           \
        typedef real reals __attribute__((vector_size(BARE_BYTES), aligned(1), may_alias));        \
        reals sums[12] = {{0}}, factor = *(const reals *)(src)*0;                                  \
        for (int64_t left = (count); left > 0; left -= (int64_t)(sizeof sums / (sizeof(real)))) {  \
            _Pragma("GCC unroll 12") for (int k = 0; k < 12; k++) BARE_FMA(real, sums[k], factor); \
        }                                                                                          \
    } while (0)

/* Bytes with no short period, so that a misplaced element shows. */
static inline void fill_noise(void *memory, size_t bytes)
{
    for (size_t k = 0; k < bytes; k++)
        ((uint8_t *)memory)[k] = (uint8_t)((k * 0x9e3779b97f4a7c15U >> 56 ^ k >> 7) & 0x3f);
}

#endif
