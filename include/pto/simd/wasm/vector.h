/* WebAssembly's 128-bit SIMD, which -msimd128 turns on. */
#ifndef PTO_SIMD_WASM_VECTOR_H_
#define PTO_SIMD_WASM_VECTOR_H_

#define PTO_BACKEND_NAME "wasm"
#define PTO_TUNED_BACKEND_ pto_on_wasm_
#define PTO_BACKEND_WASM_
#define PTO_VEC_BYTES_ 16
#define PTO_KEEP_IN_REGISTER_(v) __asm__("" : "+r"(v))
#define PTO_HAS_MASKS_ 0
#define PTO_FAST_SHUFFLE2_(size) 1

#include "../common/convert_16.h"
#include "../common/partial.h"
#include "../common/soft_f16.h"

typedef PTO_VECTOR_OF_(signed char, 16) pto_wasm_bytes_;

PTO_INLINE_ pto_vec_ pto_lookup_(pto_vec_ table, pto_vec_ index)
{
    return (pto_vec_)__builtin_wasm_swizzle_i8x16((pto_wasm_bytes_)table, (pto_wasm_bytes_)index);
}

#include "../common/lookup.h"

#endif
