/* The transpose primitives of common/transpose.h, for AVX2 and AVX-512. In assembly, so that no
 * compiler trades these cheap shuffles for a general permute, or an insert from memory for a
 * shuffle. */
#ifndef PTO_SIMD_X86_TRANSPOSE_H_
#define PTO_SIMD_X86_TRANSPOSE_H_

#include "../common/transpose.h"
#include "vector.h"

#define PTO_X86_BINARY_(instruction, out, a, b)                                                    \
    __asm__(instruction " {%2, %1, %0|%0, %1, %2}"                                                 \
            : "=" PTO_X86_REGISTER_(out)                                                           \
            : PTO_X86_REGISTER_(a), PTO_X86_REGISTER_(b))

/* b is in a register, or with "m" in memory. */
#define PTO_X86_WITH_BYTE_(instruction, out, a, place, b, byte)                                    \
    __asm__(instruction " {%3, %2, %1, %0|%0, %1, %2, %3}"                                         \
            : "=" PTO_X86_REGISTER_(out)                                                           \
            : PTO_X86_REGISTER_(a), place(b), "i"(byte))

/* Loads the low part of a register; `width` is x for 16 bytes and t for 32. The list is its 64-bit
 * lanes, for clang, whose release 19 gets such register modifiers wrong. */
#ifdef __clang__
#define PTO_X86_LOAD_LOW_(width, out, memory, ...)                                                 \
    ((out) = __builtin_shufflevector(memory, memory, __VA_ARGS__))
#else
#define PTO_X86_LOAD_LOW_(width, out, memory, ...)                                                 \
    __asm__("vmovups {%1, %" width "0|%" width "0, %1}" : "=" PTO_X86_REGISTER_(out) : "m"(memory))
#endif

#define PTO_DEFINE_X86_ZIP_(bytes, bits, suffix)                                                   \
    PTO_INLINE_ void pto_zip_##bytes##_##bits##_(pto_wide_##bytes##_ *out, pto_wide_##bytes##_ a,  \
                                                 pto_wide_##bytes##_ b)                            \
    {                                                                                              \
        pto_wide_##bytes##_ low, high;                                                             \
        PTO_X86_BINARY_("vpunpckl" suffix, low, a, b);                                             \
        PTO_X86_BINARY_("vpunpckh" suffix, high, a, b);                                            \
        out[0] = low;                                                                              \
        out[1] = high;                                                                             \
    }
#define PTO_DEFINE_X86_ZIPS_(bytes)                                                                \
    PTO_DEFINE_X86_ZIP_(bytes, 8, "bw")                                                            \
    PTO_DEFINE_X86_ZIP_(bytes, 16, "wd")                                                           \
    PTO_DEFINE_X86_ZIP_(bytes, 32, "dq")                                                           \
    PTO_DEFINE_X86_ZIP_(bytes, 64, "qdq")

typedef PTO_VECTOR_OF_(uint64_t, 32) pto_wide_32_;
PTO_DEFINE_UNALIGNED_(pto_wide_32_);
PTO_DEFINE_X86_ZIPS_(32)

PTO_WARNINGS_OFF_

PTO_INLINE_ pto_wide_32_ pto_gather_lanes_32_(const char *const *p)
{
    pto_wide_32_ v;
    PTO_X86_LOAD_LOW_("x", v, PTO_READ_UNALIGNED_(pto_vec128_, p[0]), 0, 1, -1, -1);
#if PTO_VEC_BYTES_ == 64
    PTO_X86_WITH_BYTE_("vinserti32x4", v, v, "m", PTO_READ_UNALIGNED_(pto_vec128_, p[1]), 1);
#else
    PTO_X86_WITH_BYTE_("vinserti128", v, v, "m", PTO_READ_UNALIGNED_(pto_vec128_, p[1]), 1);
#endif
    return v;
}

PTO_INLINE_ pto_wide_32_ pto_load_wide_32_(const char *p)
{
    return PTO_READ_UNALIGNED_(pto_wide_32_, p);
}

/* A vector whose pairs of lanes come from p[0], p[1], ... */
PTO_INLINE_ pto_wide_32_ pto_gather_pairs_32_(const char *const *p)
{
    return pto_load_wide_32_(p[0]);
}

#define PTO_SHUFFLES_LANES_ 1

PTO_INLINE_ pto_wide_32_ pto_shuffle_lanes_32_(pto_wide_32_ v, pto_wide_32_ index)
{
    typedef PTO_VECTOR_OF_(char, 32) chars;
    return (pto_wide_32_)__builtin_ia32_pshufb256((chars)v, (chars)index);
}

PTO_INLINE_ pto_wide_32_ pto_blend_32_(pto_wide_32_ a, pto_wide_32_ b, pto_wide_32_ mask)
{
    typedef PTO_VECTOR_OF_(char, 32) chars;
    return (pto_wide_32_)__builtin_ia32_pblendvb256((chars)a, (chars)b, (chars)mask);
}

/* out[0] is the even lanes of a and then of b; out[1] the odd ones. */
PTO_INLINE_ void pto_split_lanes_32_(pto_wide_32_ *out, pto_wide_32_ a, pto_wide_32_ b)
{
    pto_wide_32_ even, odd;
#if PTO_VEC_BYTES_ == 64
    PTO_X86_WITH_BYTE_("vshufi64x2", even, a, "v", b, 0);
    PTO_X86_WITH_BYTE_("vshufi64x2", odd, a, "v", b, 3);
#else
    PTO_X86_WITH_BYTE_("vperm2i128", even, a, "x", b, 0x20);
    PTO_X86_WITH_BYTE_("vperm2i128", odd, a, "x", b, 0x31);
#endif
    out[0] = even;
    out[1] = odd;
}

PTO_INLINE_ void pto_store_wide_32_(char *p, pto_wide_32_ v)
{
    PTO_WRITE_UNALIGNED_(pto_wide_32_, p) = v;
}

#if PTO_VEC_BYTES_ == 64

typedef pto_vec_64_ pto_wide_64_;
PTO_DEFINE_X86_ZIPS_(64)

PTO_INLINE_ pto_wide_64_ pto_gather_lanes_64_(const char *const *p)
{
    pto_wide_64_ v;
    PTO_X86_LOAD_LOW_("x", v, PTO_READ_UNALIGNED_(pto_vec128_, p[0]), 0, 1, -1, -1, -1, -1, -1, -1);
    PTO_X86_WITH_BYTE_("vinserti32x4", v, v, "m", PTO_READ_UNALIGNED_(pto_vec128_, p[1]), 1);
    PTO_X86_WITH_BYTE_("vinserti32x4", v, v, "m", PTO_READ_UNALIGNED_(pto_vec128_, p[2]), 2);
    PTO_X86_WITH_BYTE_("vinserti32x4", v, v, "m", PTO_READ_UNALIGNED_(pto_vec128_, p[3]), 3);
    return v;
}

PTO_INLINE_ pto_wide_64_ pto_gather_pairs_64_(const char *const *p)
{
    pto_wide_64_ v;
    PTO_X86_LOAD_LOW_("t", v, PTO_READ_UNALIGNED_(pto_wide_32_, p[0]), 0, 1, 2, 3, -1, -1, -1, -1);
    PTO_X86_WITH_BYTE_("vinserti64x4", v, v, "m", PTO_READ_UNALIGNED_(pto_wide_32_, p[1]), 1);
    return v;
}

PTO_INLINE_ void pto_split_lanes_64_(pto_wide_64_ *out, pto_wide_64_ a, pto_wide_64_ b)
{
    pto_wide_64_ even, odd;
    PTO_X86_WITH_BYTE_("vshufi64x2", even, a, "v", b, 0x88);
    PTO_X86_WITH_BYTE_("vshufi64x2", odd, a, "v", b, 0xdd);
    out[0] = even;
    out[1] = odd;
}

PTO_INLINE_ void pto_store_wide_64_(char *p, pto_wide_64_ v)
{
    PTO_WRITE_UNALIGNED_(pto_vec_, p) = (pto_vec_)v;
}

/* The first `bytes` only. */

PTO_INLINE_ void pto_store_masked_32_(char *p, pto_wide_32_ v, ptrdiff_t bytes)
{
    typedef PTO_VECTOR_OF_(char, 32) chars;
    __builtin_ia32_storedquqi256_mask(PTO_ANY_POINTER_(p), (chars)v,
                                      (uint32_t)pto_first_bytes_(bytes));
}

PTO_INLINE_ void pto_store_masked_64_(char *p, pto_wide_64_ v, ptrdiff_t bytes)
{
    pto_store_partial_(p, (pto_vec_)v, bytes);
}

#endif

PTO_WARNINGS_ON_

#endif
