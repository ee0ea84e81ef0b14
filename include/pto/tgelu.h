#ifndef PTO_TGELU_H_
#define PTO_TGELU_H_

#include "core.h"
#include "kernel/elementwise/family/gelu.h"
#include "kernel/elementwise/family/gelu_tanh.h"
#include "ops/elementwise.h"

/** pto_tgelu(&dst, &a): apply GELU.
 *
 *      dst[r][c] = x * (1 + erf(x / sqrt(2))) / 2, where x = a[r][c]
 *
 *  Floats. Within 4 ULP. -infinity gives -0. Both share dtype and valid region.
 */
#define pto_tgelu(dst, a) PTO_UNARY_("pto_tgelu", FLOAT_, pto_map_gelu_, 0, dst, a)

/** pto_tgelu_tanh(&dst, &a): apply GELU's tanh form, as GPT-2 does.
 *
 *      dst[r][c] = x * (1 + tanh(sqrt(2 / pi) * (x + 0.044715 * x^3))) / 2, where x = a[r][c]
 *
 *  Floats. Within 4 ULP. -infinity gives -0. Both share dtype and valid region.
 */
#define pto_tgelu_tanh(dst, a) PTO_UNARY_("pto_tgelu_tanh", FLOAT_, pto_map_gelu_tanh_, 0, dst, a)

#endif
