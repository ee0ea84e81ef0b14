/* The portable back end: 16-byte vectors, which the compiler maps to whatever the target has. */
#ifndef PTO_SIMD_GENERIC_VECTOR_H_
#define PTO_SIMD_GENERIC_VECTOR_H_

#define PTO_BACKEND_NAME "generic"
#define PTO_TUNED_BACKEND_ pto_on_generic_
#define PTO_BACKEND_GENERIC_
#define PTO_VEC_BYTES_ 16
#define PTO_KEEP_IN_REGISTER_(v) __asm__ volatile("")
#define PTO_HAS_MASKS_ 0
#define PTO_FAST_SHUFFLE2_(size) 0

/* Emulated vectors move data well enough, but arithmetic on them is bulky and calls memcpy. */
#if !defined(__SSE2__) && !defined(__ARM_NEON) && !defined(__ARM_FEATURE_MVE) &&                   \
    !defined(__ALTIVEC__) && !defined(__VX__) && !defined(__riscv_vector) &&                       \
    !defined(__wasm_simd128__) && !defined(__loongarch_sx)
#define PTO_NO_VECTOR_UNIT_
#endif

#if defined(__x86_64__) && !defined(PTO_NO_VECTOR_UNIT_) && defined(__ELF__) && __STDC_HOSTED__ && \
    !defined(PTO_BACKEND_GENERIC) && !defined(__CUDACC__)
#define PTO_ASKS_FOR_F16C_
#endif

#include "../common/convert_16.h"
#include "../common/partial.h"
#include "../common/soft_f16.h"
#ifdef PTO_ASKS_FOR_F16C_
#include "f16c.h"
#endif

PTO_INLINE_ pto_vec_ pto_shuffle2_(pto_vec_ low, pto_vec_ high, pto_vec_ index, ptrdiff_t size)
{
    pto_vec_ picked = low;
    (void)size;
    for (int k = 0; k < 16; k++)
        picked[k] = index[k] < 16 ? low[index[k] % 16] : high[index[k] % 16];
    return picked;
}

#endif
