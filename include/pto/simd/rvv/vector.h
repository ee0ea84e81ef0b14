/* RISC-V's vector extension, with the length fixed by -mrvv-vector-bits. The compiler then keeps
 * its own vectors of that size in one register each. */
#ifndef PTO_SIMD_RVV_VECTOR_H_
#define PTO_SIMD_RVV_VECTOR_H_

#include <riscv_vector.h>

#define PTO_BACKEND_NAME "rvv"
#define PTO_TUNED_BACKEND_ pto_on_rvv_
#define PTO_BACKEND_RVV_
#if __riscv_v_fixed_vlen == 128
#define PTO_VEC_BYTES_ 16
#elif __riscv_v_fixed_vlen == 256
#define PTO_VEC_BYTES_ 32
#else
#define PTO_VEC_BYTES_ 64
#endif
#define PTO_HAS_MASKS_ 0
#define PTO_FAST_SHUFFLE2_(size) 1

#include "../common/partial.h"

/* These convert both to pto's vectors and to the intrinsics' types. */
#define PTO_FIXED_RVV_ __attribute__((riscv_rvv_vector_bits(__riscv_v_fixed_vlen)))
typedef vuint8m1_t pto_rvv_u8_ PTO_FIXED_RVV_;
typedef vfloat32m1_t pto_rvv_f32_ PTO_FIXED_RVV_;
typedef vfloat64m1_t pto_rvv_f64_ PTO_FIXED_RVV_;

/* Naming the register would cost a change of the element width. */
#define PTO_KEEP_IN_REGISTER_(v) __asm__ volatile("")

PTO_INLINE_ pto_vec_ pto_load_partial_(const char *p, ptrdiff_t bytes)
{
    const pto_vec_ zeros = {0};
    return (pto_vec_)(pto_rvv_u8_)__riscv_vle8_v_u8m1_tu((pto_rvv_u8_)zeros, (const uint8_t *)p,
                                                         (size_t)bytes);
}

PTO_INLINE_ void pto_store_partial_(char *p, pto_vec_ v, ptrdiff_t bytes)
{
    __riscv_vse8_v_u8m1((uint8_t *)p, (pto_rvv_u8_)v, (size_t)bytes);
}

#include "../common/convert_16.h"
#include "../common/soft_f16.h"

PTO_INLINE_ pto_vec_ pto_lookup_(pto_vec_ table, pto_vec_ index)
{
    return (pto_vec_)(pto_rvv_u8_)__riscv_vrgather_vv_u8m1((pto_rvv_u8_)table, (pto_rvv_u8_)index,
                                                           PTO_VEC_BYTES_);
}

#include "../common/lookup.h"

#endif
