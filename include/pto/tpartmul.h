#ifndef PTO_TPARTMUL_H_
#define PTO_TPARTMUL_H_

#include "core.h"
#include "ops/partial.h"

/** pto_tpartmul(&dst, &a, &b): multiply where both sources are valid, and copy the rest.
 *
 *      dst[r][c] = a[r][c] * b[r][c], or that of the two which is valid there
 *
 *  As pto_tpartadd.
 */
#define pto_tpartmul(dst, a, b) PTO_PARTIAL_("pto_tpartmul", PTO_OP_MUL_, dst, a, b)

#endif
