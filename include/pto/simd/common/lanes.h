/* For each dtype: the register it is computed in, and loads and stores of up to that many lanes. */
#ifndef PTO_SIMD_COMMON_LANES_H_
#define PTO_SIMD_COMMON_LANES_H_

#include "../select.h"

#if defined(PTO_BACKEND_AVX512_)
#include "../x86/avx512_lanes.h"
#elif defined(PTO_BACKEND_AVX2_)
#include "../x86/avx2_lanes.h"
#elif defined(PTO_BACKEND_NEON_)
#include "../neon/lanes.h"
#elif defined(PTO_BACKEND_SVE_)
#include "../sve/lanes.h"
#elif defined(PTO_BACKEND_RVV_)
#include "../rvv/lanes.h"
#elif defined(PTO_BACKEND_WASM_)
#include "../wasm/lanes.h"
#else
#include "../generic/lanes.h"
#endif

#ifndef PTO_HAS_NATIVE_MINMAX_
#define PTO_HAS_NATIVE_MINMAX_ 0
#endif

#define PTO_CONVERT_(type, v) __builtin_convertvector(v, type)
#define PTO_SAME_IN_EACH_(lane, value) (value)

#define PTO_REGISTER_OF_(type) PTO_VECTOR_OF_(type, PTO_VEC_BYTES_)

#define PTO_PLAIN_LANES_(dt, bits)                                                                 \
    typedef PTO_REGISTER_OF_(pto_##dt) pto_reg_##dt##_;                                            \
    enum { pto_lanes_##dt##_ = PTO_LANES_(bits) };                                                 \
    PTO_INLINE_ pto_reg_##dt##_ pto_load_##dt##_(const char *p, ptrdiff_t count)                   \
    {                                                                                              \
        return (pto_reg_##dt##_)pto_load_bytes_(p, count * ((bits) / 8));                          \
    }                                                                                              \
    PTO_INLINE_ void pto_store_##dt##_(char *p, pto_reg_##dt##_ v, ptrdiff_t count)                \
    {                                                                                              \
        pto_store_bytes_(p, (pto_vec_)v, count *((bits) / 8));                                     \
    }

PTO_PLAIN_LANES_(i8, 8)
PTO_PLAIN_LANES_(u8, 8)
PTO_PLAIN_LANES_(i16, 16)
PTO_PLAIN_LANES_(u16, 16)
PTO_PLAIN_LANES_(i32, 32)
PTO_PLAIN_LANES_(u32, 32)
PTO_PLAIN_LANES_(i64, 64)
PTO_PLAIN_LANES_(u64, 64)
PTO_PLAIN_LANES_(f32, 32)
PTO_PLAIN_LANES_(f64, 64)

typedef pto_reg_i8_ pto_mask_8_;
typedef pto_reg_i16_ pto_mask_16_;
typedef pto_reg_i32_ pto_mask_32_;
typedef pto_reg_i64_ pto_mask_64_;

PTO_WARNINGS_OFF_
#define PTO_BODY_ "../../simd/common/lanes.inc"
#include "../../core/instantiate/each_compute.h"
PTO_WARNINGS_ON_

typedef pto_floats_ pto_reg_f16_, pto_reg_bf16_;
enum { pto_lanes_f16_ = PTO_LANES_(32), pto_lanes_bf16_ = PTO_LANES_(32) };

PTO_WARNINGS_OFF_

PTO_INLINE_ pto_halves_ pto_load_halves_(const char *p, ptrdiff_t count)
{
    return count == PTO_LANES_(32) ? PTO_READ_UNALIGNED_(pto_halves_, p)
                                   : pto_half_of_(pto_load_partial_(p, 2 * count), 0);
}

PTO_INLINE_ void pto_store_halves_(char *p, pto_halves_ v, ptrdiff_t count)
{
    if (count == PTO_LANES_(32))
        PTO_WRITE_UNALIGNED_(pto_halves_, p) = v;
    else
        pto_store_partial_(p, pto_join_halves_(v, v), 2 * count);
}

PTO_WARNINGS_ON_

PTO_INLINE_ pto_floats_ pto_load_f16_(const char *p, ptrdiff_t count)
{
    return pto_widen_f16_(pto_load_halves_(p, count));
}

PTO_INLINE_ void pto_store_f16_(char *p, pto_floats_ v, ptrdiff_t count)
{
    pto_store_halves_(p, pto_narrow_f16_(v), count);
}

PTO_INLINE_ pto_floats_ pto_load_splat_f16_(const char *p)
{
    return pto_widen_f16_(pto_half_of_((pto_vec_)pto_load_splat_u16_(p), 0));
}

#include "bf16.h"

#endif
