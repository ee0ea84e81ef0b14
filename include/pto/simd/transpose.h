/* Transpose primitives. They are not in select.h, so that other ops do not parse them. */
#ifndef PTO_SIMD_TRANSPOSE_H_
#define PTO_SIMD_TRANSPOSE_H_

#include "select.h"

#if PTO_VEC_BYTES_ > 16
#include "x86/transpose.h"
#else
#include "common/transpose.h"
#endif

#endif
