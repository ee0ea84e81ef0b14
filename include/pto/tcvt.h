#ifndef PTO_TCVT_H_
#define PTO_TCVT_H_

#include "core.h"
#include "ops/convert.h"

/** pto_tcvt(&dst, &a, mode): convert to the dtype of dst.
 *
 *      dst[r][c] = a[r][c], rounded once
 *
 *  Any two dtypes; both share a valid region. mode is PTO_CAST_RINT (to nearest, ties to even),
 *  _ROUND (ties away from 0), _FLOOR, _CEIL, _TRUNC, _ODD (truncate, then set the low bit if
 *  inexact) or _NONE (TRUNC from float to integer, otherwise RINT). A float becomes an integer by
 *  clamping, and NaN gives 0. Between integers it wraps, and floats overflow as in IEEE 754. A
 *  constant mode is fastest. Rounding is to the dtype: to floor a float, go through an integer.
 *
 *  A tile of 4-bit pairs has half the other's columns, and i4x2 converts as an integer. Where
 *  IEEE 754 gives an infinity, e4m3 gives NaN, and e2m1 gives 6 or -6. NaN gives e2m1 a zero.
 */
#define pto_tcvt(dst, a, mode) PTO_CONVERSION_("pto_tcvt", false, dst, a, mode)

/** pto_tcvt_sat(&dst, &a, mode): convert, and saturate.
 *
 *      dst[r][c] = a[r][c], clamped to the finite range of dst
 *
 *  As pto_tcvt, but integers do not wrap, and no result is infinite. Between floats NaN stays NaN.
 */
#define pto_tcvt_sat(dst, a, mode) PTO_CONVERSION_("pto_tcvt_sat", true, dst, a, mode)

#endif
