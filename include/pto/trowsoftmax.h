#ifndef PTO_TROWSOFTMAX_H_
#define PTO_TROWSOFTMAX_H_

#include "core.h"
#include "ops/softmax.h"

/** pto_trowsoftmax(&dst, &a): take the softmax of each row, in one op.
 *
 *      dst[r][c] = e^(a[r][c] - m) / sum over k of e^(a[r][k] - m), where m is the row's largest
 *
 *  Floats. Both share dtype and valid region. A row that is all -infinity gives zeros, and one with
 *  NaN or +infinity gives NaN. It is not a PTO instruction.
 */
#define pto_trowsoftmax(dst, a)                                                                    \
    PTO_SOFTMAX_("pto_trowsoftmax", PTO_TUNED_FOR_(PTO_TROWSOFTMAX_DEFAULT, dst), dst, a)

/** The same, by one of PTO_TROWSOFTMAX_VARIANTS. */
#define pto_trowsoftmax_with(variant, dst, a) PTO_SOFTMAX_("pto_trowsoftmax_with", variant, dst, a)

#endif
