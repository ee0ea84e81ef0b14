/* Between lanes of 16 and 32 bits, where the compiler finds the instructions by itself. */
#ifndef PTO_SIMD_COMMON_CONVERT_16_H_
#define PTO_SIMD_COMMON_CONVERT_16_H_

#include "types.h"

PTO_INLINE_ pto_vec_32_ pto_widen_16_(pto_halves_ v)
{
    return __builtin_convertvector(v, pto_vec_32_);
}

PTO_INLINE_ pto_halves_ pto_narrow_32_(pto_vec_32_ v)
{
    return __builtin_convertvector(v, pto_halves_);
}

#endif
