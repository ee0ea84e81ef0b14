/* AVX-512 F, BW, DQ and VL; VBMI where the target has it. */
#ifndef PTO_SIMD_X86_AVX512_VECTOR_H_
#define PTO_SIMD_X86_AVX512_VECTOR_H_

#include "mingw.h" /* before any function */

#define PTO_BACKEND_NAME "avx512"
#define PTO_TUNED_BACKEND_ pto_on_avx512_
#define PTO_BACKEND_AVX512_
#define PTO_VEC_BYTES_ 64
#define PTO_KEEP_IN_REGISTER_(v) __asm__("" : "+v"(v))
#define PTO_HAS_MASKS_ 1

#include "../common/partial.h"
#include "vector.h"

typedef PTO_VECTOR_OF_(char, 64) pto_x86_chars_;

/* In C++ the builtins' pointer type must match, and it differs between compiler releases. */
#ifdef __cplusplus
extern "C++" {
namespace
{
struct pto_any_pointer_ {
    const void *address;
    template <class T> operator T *() const
    {
        return static_cast<T *>(const_cast<void *>(address));
    }
};
} // namespace
}
#define PTO_ANY_POINTER_(p)                                                                        \
    pto_any_pointer_                                                                               \
    {                                                                                              \
        p                                                                                          \
    }
#else
#define PTO_ANY_POINTER_(p) ((void *)(p))
#endif

PTO_WARNINGS_OFF_

PTO_INLINE_ uint64_t pto_first_bytes_(ptrdiff_t bytes)
{
    return ((uint64_t)1 << bytes) - 1;
}

/* A masked access pays for all 64 bytes when it crosses a cache line and defeats store
 * forwarding, so sizes that one plain move covers take that. */

PTO_INLINE_ pto_vec_ pto_load_partial_(const char *p, ptrdiff_t bytes)
{
    const pto_x86_chars_ zeros = {0};
    if (PTO_KNOWN_(bytes) && bytes == 32)
        return pto_join_halves_(PTO_READ_UNALIGNED_(pto_halves_, p),
                                pto_half_of_((pto_vec_)zeros, 0));
    return (pto_vec_)__builtin_ia32_loaddquqi512_mask(PTO_ANY_POINTER_(p), zeros,
                                                      pto_first_bytes_(bytes));
}

PTO_INLINE_ void pto_store_partial_(char *p, pto_vec_ v, ptrdiff_t bytes)
{
    const pto_vec128_ v128 = {((pto_vec_64_)v)[0], ((pto_vec_64_)v)[1]};
    if (PTO_KNOWN_(bytes) && bytes == 32)
        PTO_WRITE_UNALIGNED_(pto_halves_, p) = pto_half_of_(v, 0);
    else if (PTO_KNOWN_(bytes) && bytes == 16)
        PTO_WRITE_UNALIGNED_(pto_vec128_, p) = v128;
    else if (PTO_KNOWN_(bytes) && (bytes == 8 || bytes == 4 || bytes == 1))
        pto_store_partial128_(p, v128, bytes);
    else
        __builtin_ia32_storedquqi512_mask(PTO_ANY_POINTER_(p), (pto_x86_chars_)v,
                                          pto_first_bytes_(bytes));
}

typedef PTO_VECTOR_OF_(char, 16) pto_x86_chars128_;

PTO_INLINE_ pto_vec128_ pto_load_masked128_(const char *p, ptrdiff_t bytes)
{
    const pto_x86_chars128_ zeros = {0};
    return (pto_vec128_)__builtin_ia32_loaddquqi128_mask(PTO_ANY_POINTER_(p), zeros,
                                                         (uint16_t)pto_first_bytes_(bytes));
}

PTO_INLINE_ void pto_store_masked128_(char *p, pto_vec128_ v, ptrdiff_t bytes)
{
    __builtin_ia32_storedquqi128_mask(PTO_ANY_POINTER_(p), (pto_x86_chars128_)v,
                                      (uint16_t)pto_first_bytes_(bytes));
}

PTO_WARNINGS_ON_

PTO_INLINE_ pto_halves_ pto_narrow_32_(pto_vec_32_ v)
{
    pto_halves_ narrow;
    PTO_X86_UNARY_("vpmovdw", narrow, v);
    return narrow;
}

#define PTO_X86_SHUFFLE2_(instruction, low, high, index)                                           \
    __asm__(instruction " {%2, %1, %0|%0, %1, %2}" : "+v"(index) : "v"(low), "v"(high))

#ifdef __AVX512VBMI__
#define PTO_FAST_SHUFFLE2_(size) 1
#else
#define PTO_FAST_SHUFFLE2_(size) ((size) > 1)
#endif

PTO_INLINE_ pto_vec_16_ pto_shuffle2_16_(pto_vec_ low, pto_vec_ high, pto_vec_16_ index)
{
    PTO_X86_SHUFFLE2_("vpermi2w", low, high, index);
    return index;
}

PTO_INLINE_ pto_vec_ pto_shuffle2_(pto_vec_ low, pto_vec_ high, pto_vec_ index, ptrdiff_t size)
{
    const pto_vec_16_ pairs = (pto_vec_16_)index;
    if (size >= 4) {
        pto_vec_32_ words = (pto_vec_32_)index >> 2;
        PTO_X86_SHUFFLE2_("vpermi2d", low, high, words);
        return (pto_vec_)words;
    }
    if (size == 2)
        return (pto_vec_)pto_shuffle2_16_(low, high, pairs >> 1);
#ifdef __AVX512VBMI__
    PTO_X86_SHUFFLE2_("vpermi2b", low, high, index);
    return index;
#else
    const pto_vec_16_ even = pto_shuffle2_16_(low, high, pairs >> 1) >> (pairs << 3 & 8);
    const pto_vec_16_ odd = pto_shuffle2_16_(low, high, pairs >> 9) >> (pairs >> 5 & 8);
    return (pto_vec_)((even & 0xff) | odd << 8);
#endif
}

#endif
