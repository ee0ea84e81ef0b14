/* pto_treshape: its checks and dispatch. */
#ifndef PTO_OPS_RESHAPE_H_
#define PTO_OPS_RESHAPE_H_

#include "../core/check/footprint.h"
#include "../core/check/static.h"
#include "../kernel/index/bytes.h"

PTO_INLINE_ bool pto_check_reshape_(pto_site_ site, const pto_operand_ *dst,
                                    const pto_operand_ *src)
{
    PTO_REQUIRE_(site, dst->rows * dst->cols * dst->size == src->rows * src->cols * src->size,
                 "the %ldx%ld source has %ld bytes, but the %ldx%ld result has %ld", src->rows,
                 src->cols, src->rows * src->cols * src->size, dst->rows, dst->cols,
                 dst->rows * dst->cols * dst->size);
    return pto_check_disjoint_(site, dst, src);
}

PTO_INLINE_ bool pto_treshape_(pto_site_ site, pto_operand_ dst, pto_operand_ src, bool has_extents,
                               int64_t rows, int64_t cols)
{
    const bool ok = pto_read_region_(site, &src) &&
                    pto_prepare_dst_extents_(site, &dst, has_extents, rows, cols) &&
                    pto_check_reshape_(site, &dst, &src);
    if (ok)
        pto_reshape_rows_(&dst, &src);
    return pto_finish_(&dst, ok);
}

#endif
