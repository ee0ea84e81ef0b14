#ifndef PTO_SIMD_NEON_VECTOR_H_
#define PTO_SIMD_NEON_VECTOR_H_

#define PTO_BACKEND_NAME "neon"
#define PTO_TUNED_BACKEND_ pto_on_neon_
#define PTO_BACKEND_NEON_
#define PTO_VEC_BYTES_ 16
#define PTO_KEEP_IN_REGISTER_(v) __asm__("" : "+w"(v))
#define PTO_HAS_MASKS_ 0
#define PTO_FAST_SHUFFLE2_(size) 1

#include "../common/partial.h"

PTO_INLINE_ pto_vec_32_ pto_widen_16_(pto_halves_ v)
{
    pto_vec_32_ wide;
    __asm__("uxtl %0.4s, %1.4h" : "=w"(wide) : "w"(v));
    return wide;
}

PTO_INLINE_ pto_halves_ pto_narrow_32_(pto_vec_32_ v)
{
    return __builtin_convertvector(v, pto_halves_);
}

PTO_INLINE_ pto_floats_ pto_widen_f16_(pto_halves_ v)
{
    pto_floats_ wide;
    __asm__("fcvtl %0.4s, %1.4h" : "=w"(wide) : "w"(v));
    return wide;
}

PTO_INLINE_ pto_halves_ pto_narrow_f16_(pto_floats_ v)
{
    pto_halves_ narrow;
    __asm__("fcvtn %0.4h, %1.4s" : "=w"(narrow) : "w"(v));
    return narrow;
}

PTO_INLINE_ pto_vec_ pto_lookup_(pto_vec_ table, pto_vec_ index)
{
    pto_vec_ found;
    __asm__("tbl %0.16b, {%1.16b}, %2.16b" : "=w"(found) : "w"(table), "w"(index));
    return found;
}

#include "../common/lookup.h"

#endif
