/* f16 conversion for CPUs without the instruction. */
#ifndef PTO_SIMD_COMMON_SOFT_F16_H_
#define PTO_SIMD_COMMON_SOFT_F16_H_

#include "types.h"

PTO_INLINE_ pto_ints_ pto_blend_(pto_ints_ mask, pto_ints_ where_set, pto_ints_ elsewhere)
{
    return (mask & where_set) | (~mask & elsewhere);
}

/* From bits: where floats have excess precision, gcc will not mix a constant with a vector. */
PTO_INLINE_ pto_floats_ pto_power_of_two_(int exponent)
{
    const pto_ints_ zeros = {0};
    return (pto_floats_)(zeros + ((127 + exponent) << 23));
}

PTO_INLINE_ pto_floats_ pto_soft_widen_f16_(pto_halves_ halves)
{
    const pto_vec_32_ bits = pto_widen_16_(halves);
    const pto_ints_ size = (pto_ints_)bits & 0x7fff;
    const pto_ints_ normal = ((size << 13) + ((127 - 15) << 23)) | ((size >= 0x7c00) & 0x7f800000);
    const pto_floats_ subnormal =
        __builtin_convertvector(size, pto_floats_) * pto_power_of_two_(-24);
    return (pto_floats_)((pto_vec_32_)pto_blend_(size < 0x400, (pto_ints_)subnormal, normal) |
                         (bits & 0x8000) << 16);
}

PTO_INLINE_ pto_halves_ pto_soft_narrow_f16_(pto_floats_ values)
{
    const pto_ints_ size = (pto_ints_)values & 0x7fffffff;
    const pto_ints_ normal = (size - ((127 - 15) << 23) + 0xfff + (size >> 13 & 1)) >> 13;
    /* Floats just above 0.5 are as far apart as f16 subnormals, so this sum does the rounding. */
    const pto_ints_ subnormal = (pto_ints_)((pto_floats_)size + pto_power_of_two_(-1)) & 0x7ff;
    const pto_ints_ huge = 0x7c00 | ((size > 0x7f800000) & (0x200 | (size >> 13 & 0x3ff)));
    const pto_ints_ finite = pto_blend_(size < (127 - 14) << 23, subnormal, normal);
    return pto_narrow_32_((pto_vec_32_)pto_blend_(size < (127 + 16) << 23, finite, huge) |
                          ((pto_vec_32_)values >> 16 & 0x8000));
}

#ifndef PTO_ASKS_FOR_F16C_
#define pto_widen_f16_ pto_soft_widen_f16_
#define pto_narrow_f16_ pto_soft_narrow_f16_
#endif

#endif
