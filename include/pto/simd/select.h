/* Picks a CPU's vector unit from the compiler's target. Each defines PTO_BACKEND_NAME. */
#ifndef PTO_SIMD_SELECT_H_
#define PTO_SIMD_SELECT_H_

#include "../core/target.h"

#if !PTO_SIMT_

#if defined(PTO_BACKEND_GENERIC)
#include "generic/vector.h"
#elif defined(__AVX512BW__) && defined(__AVX512DQ__) && defined(__AVX512VL__) &&                   \
    (!defined(__clang__) || __clang_major__ >= 11) /* older ones cannot compile it */
#include "x86/avx512_vector.h"
#elif defined(__AVX2__)
#include "x86/avx2_vector.h"
#elif defined(__AARCH64EL__) && defined(__ARM_FEATURE_SVE_BITS) &&                                 \
    (__ARM_FEATURE_SVE_BITS == 256 || __ARM_FEATURE_SVE_BITS == 512) &&                            \
    (!defined(__clang__) || __clang_major__ >= 19) /* older ones do better with NEON */
#include "sve/vector.h"
#elif defined(__AARCH64EL__) && defined(__ARM_NEON)
#include "neon/vector.h"
#elif defined(__clang__) && defined(__riscv_v) && defined(__riscv_v_fixed_vlen) &&                 \
    __riscv_v_fixed_vlen <= 512
#include "rvv/vector.h"
#elif defined(__wasm_simd128__)
#include "wasm/vector.h"
#else
#include "generic/vector.h"
#endif

#include "common/memory.h"
#endif

#endif
