#ifndef PTO_SIMD_X86_AVX2_LANES_H_
#define PTO_SIMD_X86_AVX2_LANES_H_

#include "lanes.h"

#define PTO_REGISTERS_ 16
#define PTO_X86_ROUND_ "round"
#define PTO_NATIVE_SHIFTS_FROM_ 32
#define PTO_NATIVE_DOT_16_(sum, a, b)                                                              \
    ((sum) += (pto_reg_u32_)__builtin_ia32_pmaddwd256(PTO_X86_AS_(short, a), PTO_X86_AS_(short, b)))
#define PTO_NATIVE_DOT_8_PAIRS_(out, a, b)                                                         \
    ((out) = (pto_reg_u16_)__builtin_ia32_pmaddubsw256(PTO_X86_AS_(char, a), PTO_X86_AS_(char, b)))

#ifdef __AVXVNNI__
#define PTO_DOT_8_BIAS_ 128
#define PTO_NATIVE_DOT_8_(sum, a, b)                                                               \
    __asm__("%{vex%} vpdpbusd {%2, %1, %0|%0, %1, %2}" : "+x"(sum) : "x"(a), "x"(b))
#endif

#if defined(__FMA__) && !defined(__clang__)
#define PTO_NATIVE_FMA_(a, b, c)                                                                   \
    ((c) = PTO_BY_PRECISION_(__builtin_ia32_vfmaddps256, __builtin_ia32_vfmaddpd256)(a, b, c))
#endif

PTO_INLINE_ uint32_t pto_sign_bits_(pto_vec_ v, int bits)
{
    typedef PTO_VECTOR_OF_(short, 16) shorts;
    if (bits == 8)
        return (uint32_t)__builtin_ia32_pmovmskb256(PTO_X86_AS_(char, v));
    if (bits == 16)
        return (uint32_t)__builtin_ia32_pmovmskb128(
            __builtin_ia32_packsswb128((shorts)pto_half_of_(v, 0), (shorts)pto_half_of_(v, 1)));
    return (uint32_t)(bits == 32 ? __builtin_ia32_movmskps256(PTO_X86_AS_(float, v))
                                 : __builtin_ia32_movmskpd256(PTO_X86_AS_(double, v)));
}
#define PTO_NATIVE_MASK_BITS_(mask) pto_sign_bits_((pto_vec_)(mask), PTO_LANE_BITS_)

PTO_INLINE_ bool pto_any_nan_(pto_floats_ a, pto_floats_ b)
{
    pto_floats_ unordered;
    PTO_X86_BINARY_("vcmpunordps", unordered, a, b);
    return __builtin_ia32_movmskps256(unordered) != 0;
}
#define PTO_NATIVE_ANY_NAN_ pto_any_nan_

/* The even 16-bit lanes of a, and the odd ones of b. */
PTO_INLINE_ pto_vec_16_ pto_blend_odd_16_(pto_vec_32_ a, pto_vec_32_ b)
{
    pto_vec_16_ blended;
    __asm__("vpblendw {%3, %2, %1, %0|%0, %1, %2, %3}" : "=x"(blended) : "x"(a), "x"(b), "i"(0xaa));
    return blended;
}
#define PTO_NATIVE_BLEND_ODD_16_ pto_blend_odd_16_

#endif
