#ifndef PTO_MGATHER_H_
#define PTO_MGATHER_H_

#include "core.h"
#include "ops/mgather.h"

/** pto_mgather(&dst, memory, &layout, &x): gather rows of a matrix.
 *
 *      dst[r][c] = memory[x[r]][c]
 *
 *  Any dtype and strides; x is one column or one row of i32, u32 or i64. dst takes a row for each
 *  index. A dynamic dst clips at the matrix's width; use pto_window to start at another column. dst
 *  may not overlap the matrix or x.
 */
#define pto_mgather(dst, memory, layout, x)                                                        \
    PTO_MGATHER_("pto_mgather", true, dst, memory, layout, x, PTO_RANGE_CHECK)

/** pto_mgather_mode(&dst, memory, &layout, &x, range): the same, for indices that may be out of
 *  range.
 *
 *      dst[r][c] = as pto_mgather, or 0
 *
 *  range is PTO_RANGE_CHECK, PTO_RANGE_CLAMP, PTO_RANGE_WRAP or PTO_RANGE_ZERO.
 */
#define pto_mgather_mode(dst, memory, layout, x, range)                                            \
    PTO_MGATHER_("pto_mgather_mode", true, dst, memory, layout, x, range)

/** pto_mgather_elem(&dst, memory, &layout, &x): gather elements of a tensor.
 *
 *      dst[r][c] = element x[r][c] of the tensor, in row-major order
 *
 *  Any dtype, rank and strides; x is i32, u32 or i64. dst takes x's region, and may not overlap the
 *  tensor or x.
 */
#define pto_mgather_elem(dst, memory, layout, x)                                                   \
    PTO_MGATHER_("pto_mgather_elem", false, dst, memory, layout, x, PTO_RANGE_CHECK)

/** pto_mgather_elem_mode(&dst, memory, &layout, &x, range): the same, for indices that may be out
 *  of range.
 *
 *      dst[r][c] = as pto_mgather_elem, or 0
 *
 *  range is PTO_RANGE_CHECK, PTO_RANGE_CLAMP, PTO_RANGE_WRAP or PTO_RANGE_ZERO.
 */
#define pto_mgather_elem_mode(dst, memory, layout, x, range)                                       \
    PTO_MGATHER_("pto_mgather_elem_mode", false, dst, memory, layout, x, range)

#endif
