/* Instructions that AVX2 and AVX-512 share. Assembly, because gcc and clang name the builtins
 * differently and rename them between releases. */
#ifndef PTO_SIMD_X86_VECTOR_H_
#define PTO_SIMD_X86_VECTOR_H_

#include "../common/types.h"

#if PTO_VEC_BYTES_ == 64
#define PTO_X86_REGISTER_ "v"
#else
#define PTO_X86_REGISTER_ "x"
#endif

#define PTO_X86_UNARY_(instruction, out, in)                                                       \
    __asm__(instruction " {%1, %0|%0, %1}" : "=" PTO_X86_REGISTER_(out) : PTO_X86_REGISTER_(in))

PTO_INLINE_ pto_vec_32_ pto_widen_16_(pto_halves_ v)
{
    pto_vec_32_ wide;
    PTO_X86_UNARY_("vpmovzxwd", wide, v);
    return wide;
}

#if PTO_VEC_BYTES_ == 64 || defined(__F16C__)

PTO_INLINE_ pto_floats_ pto_widen_f16_(pto_halves_ v)
{
    pto_floats_ wide;
    PTO_X86_UNARY_("vcvtph2ps", wide, v);
    return wide;
}

/* The immediate 0 rounds to nearest even, whatever the rounding mode. */
PTO_INLINE_ pto_halves_ pto_narrow_f16_(pto_floats_ v)
{
    pto_halves_ narrow;
    __asm__("vcvtps2ph {%2, %1, %0|%0, %1, %2}"
            : "=" PTO_X86_REGISTER_(narrow)
            : PTO_X86_REGISTER_(v), "i"(0));
    return narrow;
}

#endif

#endif
