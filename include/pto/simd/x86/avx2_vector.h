#ifndef PTO_SIMD_X86_AVX2_VECTOR_H_
#define PTO_SIMD_X86_AVX2_VECTOR_H_

#include "mingw.h" /* before any function */

#define PTO_BACKEND_NAME "avx2"
#define PTO_TUNED_BACKEND_ pto_on_avx2_
#define PTO_BACKEND_AVX2_
#define PTO_VEC_BYTES_ 32
#define PTO_KEEP_IN_REGISTER_(v) __asm__("" : "+x"(v))
#define PTO_HAS_MASKS_ 0 /* vmaskmov has no byte form, and its stores are slow on AMD */
#define PTO_FAST_SHUFFLE2_(size) 1

#include "../common/partial.h"
#include "vector.h"

PTO_WARNINGS_OFF_

PTO_INLINE_ pto_vec_ pto_load_partial_(const char *p, ptrdiff_t bytes)
{
    const pto_halves_ none = {0};
    if (bytes < 16)
        return pto_join_halves_((pto_halves_)pto_load_partial128_(p, bytes), none);
    return pto_join_halves_(PTO_READ_UNALIGNED_(pto_halves_, p),
                            (pto_halves_)pto_load_partial128_(p + 16, bytes - 16));
}

PTO_INLINE_ void pto_store_partial_(char *p, pto_vec_ v, ptrdiff_t bytes)
{
    if (bytes < 16) {
        pto_store_partial128_(p, (pto_vec128_)pto_half_of_(v, 0), bytes);
        return;
    }
    PTO_WRITE_UNALIGNED_(pto_halves_, p) = pto_half_of_(v, 0);
    pto_store_partial128_(p + 16, (pto_vec128_)pto_half_of_(v, 1), bytes - 16);
}

PTO_WARNINGS_ON_

/* Every lane must be below 2^16. */
PTO_INLINE_ pto_halves_ pto_narrow_32_(pto_vec_32_ v)
{
    pto_halves_ narrow;
    __asm__("vpackusdw {%2, %1, %0|%0, %1, %2}"
            : "=x"(narrow)
            : "x"(pto_half_of_((pto_vec_)v, 0)), "x"(pto_half_of_((pto_vec_)v, 1)));
    return narrow;
}

/* vpshufb looks within each 16-byte half, so both halves are given the same table. */
PTO_INLINE_ pto_vec_ pto_lookup_(pto_vec_ v, int half, pto_vec_ index)
{
    typedef PTO_VECTOR_OF_(char, 32) chars;
    const pto_vec_ table = pto_join_halves_(pto_half_of_(v, half), pto_half_of_(v, half));
    const pto_vec_ elsewhere = (pto_vec_)(index > 15);
    return (pto_vec_)__builtin_ia32_pshufb256((chars)table, (chars)(index | elsewhere));
}

PTO_INLINE_ pto_vec_ pto_shuffle2_(pto_vec_ low, pto_vec_ high, pto_vec_ index, ptrdiff_t size)
{
    (void)size;
    return pto_lookup_(low, 0, index) | pto_lookup_(low, 1, index - 16) |
           pto_lookup_(high, 0, index - 32) | pto_lookup_(high, 1, index - 48);
}

#ifndef __F16C__
#include "../common/soft_f16.h"
#endif

#endif
