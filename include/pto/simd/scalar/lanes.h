/* Registers of one lane, for a GPU's workers and for CPUs without vectors: for each dtype, the
 * scalar it is computed in, and its load and store. */
#ifndef PTO_SIMD_SCALAR_LANES_H_
#define PTO_SIMD_SCALAR_LANES_H_

#include "../../core/half.h"

#define PTO_CONVERT_(type, v) ((type)(v))
#define PTO_NATIVE_SHIFTS_FROM_ 8

typedef int pto_mask_8_, pto_mask_16_, pto_mask_32_, pto_mask_64_;

#define PTO_SCALAR_ACCESS_(qualifier, space, dt, storage, widen, narrow)                           \
    PTO_INLINE_ qualifier pto_reg_##dt##_ pto_load_##dt##_(space const char *p, ptrdiff_t count)   \
    {                                                                                              \
        (void)count;                                                                               \
        return (pto_reg_##dt##_)widen(*(space const storage *)(space const void *)p);              \
    }                                                                                              \
    PTO_INLINE_ qualifier void pto_store_##dt##_(space char *p, pto_reg_##dt##_ v,                 \
                                                 ptrdiff_t count)                                  \
    {                                                                                              \
        (void)count;                                                                               \
        *(space storage *)(space void *)p = narrow(v);                                             \
    }

#if PTO_ONE_SPACE_
#define PTO_EACH_SPACE_(X, ...) X(, , __VA_ARGS__)
#else
#define PTO_EACH_SPACE_(X, ...)                                                                    \
    X(PTO_OVERLOAD_, PTO_LOCAL, __VA_ARGS__) X(PTO_OVERLOAD_, PTO_GLOBAL, __VA_ARGS__)
#endif

#define PTO_SCALAR_LANE_(dt, compute, storage, widen, narrow)                                      \
    typedef compute pto_reg_##dt##_;                                                               \
    enum { pto_lanes_##dt##_ = 1 };                                                                \
    PTO_EACH_SPACE_(PTO_SCALAR_ACCESS_, dt, storage, widen, narrow)                                \
    PTO_INLINE_ compute pto_load_splat_##dt##_(PTO_LOCAL const char *p)                            \
    {                                                                                              \
        return pto_load_##dt##_(p, 1);                                                             \
    }

/* Through words, as ops that only move data use these for every dtype of the width. */
#define PTO_INTEGER_LANE_(dt, bits)                                                                \
    PTO_SCALAR_LANE_(dt, pto_##dt, pto_word_##bits##_, , (pto_word_##bits##_))

PTO_INTEGER_LANE_(i8, 8)
PTO_INTEGER_LANE_(u8, 8)
PTO_INTEGER_LANE_(i16, 16)
PTO_INTEGER_LANE_(u16, 16)
PTO_INTEGER_LANE_(i32, 32)
PTO_INTEGER_LANE_(u32, 32)
PTO_INTEGER_LANE_(i64, 64)
PTO_INTEGER_LANE_(u64, 64)

#ifdef __CUDA_ARCH__
PTO_INLINE_ float pto_widen_f16_(pto_f16 value)
{
    float wide;
    asm("cvt.f32.f16 %0, %1;" : "=f"(wide) : "h"(value.bits));
    return wide;
}

PTO_INLINE_ pto_f16 pto_narrow_f16_(float value)
{
    pto_f16 narrow;
    asm("cvt.rn.f16.f32 %0, %1;" : "=h"(narrow.bits) : "f"(value));
    return narrow;
}

PTO_SCALAR_LANE_(f16, float, pto_f16, pto_widen_f16_, pto_narrow_f16_)
#else
PTO_SCALAR_LANE_(f16, float, pto_f16, pto_f16_to_f32, pto_f16_from_f32)
#endif
PTO_SCALAR_LANE_(bf16, float, pto_bf16, pto_bf16_to_f32, pto_bf16_from_f32)
PTO_SCALAR_LANE_(f32, float, pto_f32, , )
#if PTO_HAS_F64_
PTO_SCALAR_LANE_(f64, double, pto_f64, , )
#endif

#define PTO_BODY_ "../../simd/scalar/lanes.inc"
#include "../../core/instantiate/each_compute.h"

#endif
