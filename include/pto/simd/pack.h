/* Between 32-bit lanes and values of 8 or 4 bits in memory.
 *
 * A store takes a pack: pto_pack_regs_ registers, which hold pto_pack_lanes_ values. A load gives
 * fields: one register with a value in each 16 bits, which widens to two registers.
 * `bits` is 8 or 4, and `count` counts values; for 4 bits it is even.
 */
#ifndef PTO_SIMD_PACK_H_
#define PTO_SIMD_PACK_H_

#include "floats.h"
#include "resize.h"

/* A pack is at least a pair, and at most one block of 32. */
enum {
    pto_pack_regs_ = pto_lanes_f32_ == 1    ? 2
                     : pto_lanes_f32_ == 16 ? 2
                                            : 4,
    pto_pack_lanes_ = pto_pack_regs_ * pto_lanes_f32_,
    pto_field_lanes_ = 2 * pto_lanes_f32_
};

/* A minifloat's code reaches a store as a sum: a float whose fraction is below 2^16. The code is
 * that fraction, as a signed 16-bit number, plus the exponent field shifted by `fraction_bits`. */
PTO_INLINE_ pto_reg_u32_ pto_code_of_sum_(pto_reg_u32_ sum, int fraction_bits)
{
    return (sum + (sum >> (23 - fraction_bits))) & 0x7f;
}

#if PTO_ONE_LANE_ || !(defined(PTO_BACKEND_AVX512_) || defined(PTO_BACKEND_AVX2_))
/* Ties go to even. x must fit. */
PTO_INLINE_ pto_reg_u32_ pto_nearest_i32_(pto_reg_f32_ x)
{
    return (pto_reg_u32_)PTO_CONVERT_(pto_reg_i32_, pto_rint_f32_(x));
}
#endif

#if PTO_ONE_LANE_
#include "scalar/pack.h"
#else
#include "common/pack.h"
#endif

#endif
