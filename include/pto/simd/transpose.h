/* Transpose primitives. They are not in select.h, so that other ops do not parse them. */
#ifndef PTO_SIMD_TRANSPOSE_H_
#define PTO_SIMD_TRANSPOSE_H_

#include "select.h"

/* PTO_ZIP_BYTES_ is the widest register that transposes use. */
#if defined(PTO_BACKEND_AVX512_) || defined(PTO_BACKEND_AVX2_)
#define PTO_ZIP_BYTES_ PTO_VEC_BYTES_
#include "x86/transpose.h"
#else
#define PTO_ZIP_BYTES_ 16
#include "common/transpose.h"
#endif

#endif
