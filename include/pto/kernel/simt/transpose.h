/* Transposes of tiles, by a work-group. */
#ifndef PTO_KERNEL_SIMT_TRANSPOSE_H_
#define PTO_KERNEL_SIMT_TRANSPOSE_H_

#include "copy.h"

#if PTO_CUDA_
/* Transposes, and says so, in the usual case: a whole tile of 32-bit elements into another of just
 * the right shape. Then no check can fail, and the extents are constants. */
PTO_INLINE_ bool pto_try_whole_transpose_(const pto_operand_ *dst, const pto_operand_ *src)
{
    if (src->size != 4 || !pto_has_whole_chunks_(dst) || !pto_has_whole_chunks_(src) ||
        dst->max_rows != src->max_cols || dst->max_cols != src->max_rows ||
        !pto_is_shared_(dst->data) || !pto_is_shared_(src->data) ||
        PTO_UNLIKELY_(pto_same_data_(dst, src) || !pto_is_whole_(src)))
        return false;
    pto_transpose_by_fours_(dst->data, (int)dst->row_stride_bytes, src->data,
                            (int)src->row_stride_bytes, (uint32_t)src->max_rows,
                            (uint32_t)src->max_cols);
    return true;
}
#endif

#define PTO_BODY_ "../../kernel/simt/transpose/transpose.inc"
#include "../../core/instantiate/each_width.h"

#endif
