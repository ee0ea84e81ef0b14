/* What every x86-64 has beyond C's operators. Other CPUs take the portable forms. */
#ifndef PTO_SIMD_GENERIC_LANES_H_
#define PTO_SIMD_GENERIC_LANES_H_

#define PTO_REGISTERS_ 16

#ifdef __SSE2__
#define PTO_NATIVE_SHIFTS_FROM_ 128
#define PTO_NATIVE_SQRT_(v)                                                                        \
    ((v) = PTO_BY_PRECISION_(__builtin_ia32_sqrtps, __builtin_ia32_sqrtpd)(v))
#define PTO_NATIVE_WIDENING_MUL_(a, b)                                                             \
    ((a) = (pto_reg_u64_)__builtin_ia32_pmuludq128((pto_reg_i32_)(a), (pto_reg_i32_)(b)))
#define PTO_NATIVE_DOT_16_(sum, a, b)                                                              \
    ((sum) += (pto_reg_u32_)__builtin_ia32_pmaddwd128((pto_reg_i16_)(a), (pto_reg_i16_)(b)))

#define PTO_HAS_NATIVE_MINMAX_ PTO_FLOATING_
#define PTO_NATIVE_MINMAX_(which, a, b)                                                            \
    ((a) = (which)[1] == 'a'                                                                       \
               ? PTO_BY_PRECISION_(__builtin_ia32_maxps, __builtin_ia32_maxpd)(a, b)               \
               : PTO_BY_PRECISION_(__builtin_ia32_minps, __builtin_ia32_minpd)(a, b))

PTO_INLINE_ uint32_t pto_sign_bits_(pto_vec_ v, int bits)
{
    typedef PTO_VECTOR_OF_(char, 16) chars;
    typedef PTO_VECTOR_OF_(short, 16) shorts;
    const shorts none = {0};
    if (bits <= 16)
        return (uint32_t)__builtin_ia32_pmovmskb128(
            bits == 8 ? (chars)v : __builtin_ia32_packsswb128((shorts)v, none));
    return (uint32_t)(bits == 32 ? __builtin_ia32_movmskps((PTO_VECTOR_OF_(float, 16))v)
                                 : __builtin_ia32_movmskpd((PTO_VECTOR_OF_(double, 16))v));
}
#define PTO_NATIVE_MASK_BITS_(mask) pto_sign_bits_((pto_vec_)(mask), PTO_LANE_BITS_)
#else
#define PTO_NATIVE_SHIFTS_FROM_ 8
#endif

#endif
