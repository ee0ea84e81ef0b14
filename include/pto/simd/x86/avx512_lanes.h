#ifndef PTO_SIMD_X86_AVX512_LANES_H_
#define PTO_SIMD_X86_AVX512_LANES_H_

#include "lanes.h"

#define PTO_REGISTERS_ 32
#define PTO_X86_ROUND_ "rndscale"
#define PTO_X86_CURRENT_MODE_ 4
#define PTO_NATIVE_SHIFTS_FROM_ 16

/* A NaN in b comes through the instruction, and one in a through the mask. */
#define PTO_NATIVE_MINMAX_NAN_(which, a, b)                                                        \
    do {                                                                                           \
        uint16_t ordered_;                                                                         \
        __asm__(PTO_X86_NAME_("cmpord") " {%0, %0, %1|%1, %0, %0}\n\t" PTO_X86_NAME_(              \
                    which) " {%2, %0, %0%{%1%}|%0%{%1%}, %0, %2}"                                  \
                : "+v"(a), "=&Yk"(ordered_)                                                        \
                : "v"(b));                                                                         \
    } while (0)

#ifndef __clang__
#define PTO_NATIVE_FMA_(a, b, c)                                                                   \
    ((c) = PTO_BY_PRECISION_(__builtin_ia32_vfmaddps512_mask, __builtin_ia32_vfmaddpd512_mask)(    \
         a, b, c, PTO_BY_PRECISION_(-1, 0xff), PTO_X86_CURRENT_MODE_))
#endif

/* v * 2^n, or 0 where x < least. Those lanes are masked, as an underflow is slow on Intel. */
#define PTO_NATIVE_LDEXP_(v, n, x, least)                                                          \
    do {                                                                                           \
        uint16_t kept_;                                                                            \
        __asm__(PTO_X86_NAME_("cmpnlt") " {%2, %1, %0|%0, %1, %2}"                                 \
                : "=Yk"(kept_)                                                                     \
                : "v"(x), "v"(least));                                                             \
        __asm__(PTO_X86_NAME_("scalef") " {%2, %1, %0%{%3%}%{z%}|%0%{%3%}%{z%}, %1, %2}"           \
                : "=v"(v)                                                                          \
                : "v"(v), "v"(n), "Yk"(kept_));                                                    \
    } while (0)

/* Adds 1 where a > b, in i32. gcc would first spread the mask to a vector. */
#define PTO_NATIVE_COUNT_GREATER_(count, a, b)                                                     \
    do {                                                                                           \
        uint16_t greater_;                                                                         \
        __asm__("vpcmpgtd {%3, %2, %1|%1, %2, %3}\n\tvpaddd {%4, %0, %0%{%1%}|%0%{%1%}, %0, %4}"   \
                : "+v"(count), "=&Yk"(greater_)                                                    \
                : "v"(a), "v"(b), "v"(pto_splat_i32_(1)));                                         \
    } while (0)

#define PTO_NATIVE_RSQRT_14_(out, v) PTO_X86_UNARY_("vrsqrt14ps", out, v)
#define PTO_NATIVE_NARROW_8_(out, v) PTO_X86_UNARY_("vpmovdb", out, v)

#ifdef __AVX512VNNI__
#define PTO_DOT_8_BIAS_ 128
#define PTO_NATIVE_DOT_8_(sum, a, b)                                                               \
    __asm__("vpdpbusd {%2, %1, %0|%0, %1, %2}" : "+v"(sum) : "v"(a), "v"(b))
#else
#define PTO_NATIVE_DOT_8_PAIRS_(out, a, b) PTO_X86_BINARY_("vpmaddubsw", out, a, b)
#define PTO_NATIVE_DOT_16_(sum, a, b)                                                              \
    do {                                                                                           \
        PTO_X86_BINARY_("vpmaddwd", a, a, b);                                                      \
        (sum) += (a);                                                                              \
    } while (0)
#endif

#ifdef __AVX512BF16__
#define PTO_NATIVE_DOT_BF16_(sum, a, b)                                                            \
    __asm__("vdpbf16ps {%2, %1, %0|%0, %1, %2}" : "+v"(sum) : "v"(a), "v"(b))
#define PTO_NATIVE_NARROW_TWO_BF16_(out, low, high)                                                \
    PTO_X86_BINARY_("vcvtne2ps2bf16", out, high, low)

PTO_INLINE_ bool pto_has_subnormal_(pto_floats_ a, pto_floats_ b)
{
    return !__builtin_ia32_kortestzhi((uint16_t)__builtin_ia32_fpclassps512_mask(a, 0x20, 0xffff),
                                      (uint16_t)__builtin_ia32_fpclassps512_mask(b, 0x20, 0xffff));
}
#endif

PTO_INLINE_ uint64_t pto_sign_bits_(pto_vec_ v, int bits)
{
    return bits == 8    ? __builtin_ia32_cvtb2mask512(PTO_X86_AS_(char, v))
           : bits == 16 ? __builtin_ia32_cvtw2mask512(PTO_X86_AS_(short, v))
           : bits == 32 ? __builtin_ia32_cvtd2mask512(PTO_X86_AS_(int, v))
                        : __builtin_ia32_cvtq2mask512(PTO_X86_AS_(long long, v));
}
#define PTO_NATIVE_MASK_BITS_(mask) pto_sign_bits_((pto_vec_)(mask), PTO_LANE_BITS_)

PTO_INLINE_ pto_vec_ pto_spread_bits_(uint64_t set, int bits)
{
    return bits == 8    ? (pto_vec_)__builtin_ia32_cvtmask2b512(set)
           : bits == 16 ? (pto_vec_)__builtin_ia32_cvtmask2w512((uint32_t)set)
           : bits == 32 ? (pto_vec_)__builtin_ia32_cvtmask2d512((uint16_t)set)
                        : (pto_vec_)__builtin_ia32_cvtmask2q512((uint8_t)set);
}
#define PTO_NATIVE_MASK_OF_(set) pto_spread_bits_(set, PTO_LANE_BITS_)

#endif
