/* The instructions that C's operators do not reach, for bodies that are instantiated per type. */
#ifndef PTO_SIMD_NEON_LANES_H_
#define PTO_SIMD_NEON_LANES_H_

#include "dot.h"

#define PTO_REGISTERS_ 32
#define PTO_NATIVE_SHIFTS_FROM_ 8

#define PTO_NEON_LANES_ PTO_BY_PRECISION_(".4s", ".2d")
#define PTO_NEON_TWO_ " %0" PTO_NEON_LANES_ ", %1" PTO_NEON_LANES_
#define PTO_NEON_THREE_ PTO_NEON_TWO_ ", %2" PTO_NEON_LANES_

#define PTO_NATIVE_MINMAX_NAN_(which, a, b)                                                        \
    __asm__("f" which PTO_NEON_THREE_ : "=w"(a) : "w"(a), "w"(b))
#define PTO_NATIVE_WIDENING_MUL_(a, b)                                                             \
    __asm__("xtn %0.2s, %0.2d\n\tumull %0.2d, %0.2s, %1.s[0]" : "+&w"(a) : "w"(b))
#define PTO_NATIVE_SQRT_(v) __asm__("fsqrt" PTO_NEON_TWO_ : "=w"(v) : "w"(v))
#define PTO_NATIVE_RINT_(v) __asm__("frintn" PTO_NEON_TWO_ : "=w"(v) : "w"(v))

#define PTO_NATIVE_FUSED_(a, b, c) __asm__("fmla" PTO_NEON_THREE_ : "+w"(c) : "w"(a), "w"(b))

/* gcc does not contract in ISO C. Its builtin, unlike assembly, can take a factor by element. */
#ifndef __clang__
#define PTO_NATIVE_FMA_(a, b, c)                                                                   \
    ((c) = PTO_BY_PRECISION_(__builtin_aarch64_fmav4sf, __builtin_aarch64_fmav2df)(a, b, c))
#endif

#endif
