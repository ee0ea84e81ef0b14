/* SVE whose length is fixed by -msve-vector-bits. The compilers then keep their own vectors of that
 * size in SVE's registers. Unlike the other back ends this uses the intrinsics header, as clang
 * takes only its types in assembly. */
#ifndef PTO_SIMD_SVE_VECTOR_H_
#define PTO_SIMD_SVE_VECTOR_H_

#include <arm_sve.h>

#define PTO_BACKEND_NAME "sve"
#define PTO_TUNED_BACKEND_ pto_on_sve_
#define PTO_BACKEND_SVE_
#if __ARM_FEATURE_SVE_BITS == 256
#define PTO_VEC_BYTES_ 32
#else
#define PTO_VEC_BYTES_ 64
#endif
#define PTO_HAS_MASKS_ 0
#define PTO_FAST_SHUFFLE2_(size) 1

#include "../common/partial.h"

/* These convert both to pto's vectors and to the intrinsics' types. */
#define PTO_FIXED_SVE_ __attribute__((arm_sve_vector_bits(__ARM_FEATURE_SVE_BITS)))
typedef svint8_t pto_sve_i8_ PTO_FIXED_SVE_;
typedef svuint8_t pto_sve_u8_ PTO_FIXED_SVE_;
typedef svint32_t pto_sve_i32_ PTO_FIXED_SVE_;
typedef svuint32_t pto_sve_u32_ PTO_FIXED_SVE_;
typedef svfloat32_t pto_sve_f32_ PTO_FIXED_SVE_;
typedef svfloat64_t pto_sve_f64_ PTO_FIXED_SVE_;

#define PTO_KEEP_IN_REGISTER_(v)                                                                   \
    do {                                                                                           \
        svuint8_t held_ = (pto_sve_u8_)(v);                                                        \
        __asm__("" : "+w"(held_));                                                                 \
        (v) = (__typeof__(v))(pto_sve_u8_)held_;                                                   \
    } while (0)

PTO_INLINE_ pto_vec_ pto_load_partial_(const char *p, ptrdiff_t bytes)
{
    return (pto_vec_)(pto_sve_u8_)svld1_u8(svwhilelt_b8_s64(0, bytes), (const uint8_t *)p);
}

PTO_INLINE_ void pto_store_partial_(char *p, pto_vec_ v, ptrdiff_t bytes)
{
    svst1_u8(svwhilelt_b8_s64(0, bytes), (uint8_t *)p, (pto_sve_u8_)v);
}

/* gcc has no register for half a vector, and would convert one lane at a time. */

PTO_INLINE_ pto_vec_32_ pto_widen_16_(pto_halves_ v)
{
#ifdef __clang__
    return __builtin_convertvector(v, pto_vec_32_);
#else
    return (pto_vec_32_)(pto_sve_u32_)svld1uh_u32(svptrue_b32(), (const uint16_t *)&v);
#endif
}

PTO_INLINE_ pto_halves_ pto_narrow_32_(pto_vec_32_ v)
{
#ifdef __clang__
    return __builtin_convertvector(v, pto_halves_);
#else
    pto_halves_ narrow;
    svst1h_u32(svptrue_b32(), (uint16_t *)&narrow, (pto_sve_u32_)v);
    return narrow;
#endif
}

PTO_INLINE_ pto_floats_ pto_widen_f16_(pto_halves_ v)
{
    const svfloat16_t spread = svreinterpret_f16_u32((pto_sve_u32_)pto_widen_16_(v));
    return (pto_floats_)(pto_sve_f32_)svcvt_f32_f16_x(svptrue_b32(), spread);
}

PTO_INLINE_ pto_halves_ pto_narrow_f16_(pto_floats_ v)
{
    const svfloat16_t spread = svcvt_f16_f32_x(svptrue_b32(), (pto_sve_f32_)v);
    return pto_narrow_32_((pto_vec_32_)(pto_sve_u32_)svreinterpret_u32_f16(spread));
}

PTO_INLINE_ pto_vec_ pto_lookup_(pto_vec_ table, pto_vec_ index)
{
    return (pto_vec_)(pto_sve_u8_)svtbl_u8((pto_sve_u8_)table, (pto_sve_u8_)index);
}

#include "../common/lookup.h"

#endif
