#ifndef PTO_TPARTADD_H_
#define PTO_TPARTADD_H_

#include "core.h"
#include "ops/partial.h"

/** pto_tpartadd(&dst, &a, &b): add where both sources are valid, and copy the rest.
 *
 *      dst[r][c] = a[r][c] + b[r][c], or that of the two which is valid there
 *
 *  Any dtype, which all share. One source's valid region must hold the other's, and dst takes the
 *  larger. Integers wrap.
 */
#define pto_tpartadd(dst, a, b) PTO_PARTIAL_("pto_tpartadd", PTO_OP_ADD_, dst, a, b)

#endif
