/* pto_tload, pto_tstore and pto_tmov on CUDA.
 *
 * Every worker runs an op's checks, and may then move just 16 bytes. So a load or a store first
 * asks whether it moves a whole tile, well inside aligned rows of global memory. That takes a few
 * comparisons, most of which leave the caller's loop, and then no check can fail.
 */
#ifndef PTO_OPS_LOAD_STORE_CUDA_H_
#define PTO_OPS_LOAD_STORE_CUDA_H_

#include "../kernel/simt/copy.h"
#include "window.h"

PTO_INLINE_ pto_operand_ pto_tensor_operand_(const void *memory, const pto_corner_ *corner,
                                             ptrdiff_t size)
{
    pto_operand_ t = {};
    t.data = (char *)memory + corner->offset;
    t.row_stride_bytes = corner->row_stride_bytes;
    t.col_stride_bytes = corner->col_stride_bytes;
    t.size = size;
    t.kind = PTO_VIEW_KIND_;
    return t;
}

/* Moves the tile if this is the usual case, and says whether it was. */
PTO_INLINE_ bool pto_try_whole_(enum pto_direction_ direction, const pto_operand_ *t,
                                const void *memory, const pto_layout *layout,
                                const pto_point_ *point)
{
    const int rank = point->count;
    const bool stores = direction == PTO_STORE_;
    if (!pto_has_whole_chunks_(t) || !pto_is_shared_(t->data) || !layout || layout->rank != rank ||
        (rank == 1 && t->max_rows > 1))
        return false;
    const ptrdiff_t row_stride_bytes =
        rank > 1 ? pto_in_bytes_(layout->stride[rank - 2], t->size) : 0;
    /* Each of these is negative if something is amiss. */
    int64_t margins = stores && rank > 1 ? pto_advance_(row_stride_bytes, -1, t->row_stride_bytes) |
                                               row_stride_bytes
                                         : 0;
    int64_t offset = layout->offset;
    PTO_UNROLL_ALL_
    for (int k = 0; k < PTO_MAX_RANK; k++) {
        if (k >= rank)
            continue;
        const int64_t at = point->at[k];
        const int64_t extent = k == rank - 1 ? t->max_cols : k == rank - 2 ? t->max_rows : 1;
        margins |= at | layout->shape[k] |
                   pto_advance_(pto_advance_(layout->shape[k], -1, extent), -1, at);
        margins |= stores && k < rank - 2 && layout->stride[k] == 0 ? -1 : 0;
        offset = pto_advance_(offset, at, k == rank - 1 ? 1 : layout->stride[k]);
    }
    char *const corner = (char *)memory + pto_in_bytes_(offset, t->size);
    if (PTO_UNLIKELY_(!memory || !__isGlobal(memory) || layout->stride[rank - 1] != 1 ||
                      margins < 0 ||
                      ((uintptr_t)corner | (uintptr_t)row_stride_bytes) % PTO_CHUNK_BYTES_ ||
                      (stores && !pto_is_whole_(t))))
        return false;
    pto_move_whole_(direction, t, corner, row_stride_bytes);
    return true;
}

#define PTO_BODY_ "../../ops/load_store_cuda.inc"
#include "../core/instantiate/each_width.h"

#endif
