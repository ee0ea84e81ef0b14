/* Picks a CPU's vector unit from the compiler's target. Each defines PTO_BACKEND_NAME. */
#ifndef PTO_SIMD_SELECT_H_
#define PTO_SIMD_SELECT_H_

#include "../core/target.h"

#if !PTO_SIMT_

#if defined(PTO_BACKEND_GENERIC)
#include "generic/vector.h"
#elif defined(__AVX512BW__) && defined(__AVX512DQ__) && defined(__AVX512VL__)
#include "x86/avx512_vector.h"
#elif defined(__AVX2__)
#include "x86/avx2_vector.h"
#elif defined(__AARCH64EL__) && defined(__ARM_NEON)
#include "neon/vector.h"
#else
#include "generic/vector.h"
#endif

#include "common/memory.h"
#endif

#endif
