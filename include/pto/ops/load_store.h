/* pto_tload, pto_tstore and pto_tmov: their checks and dispatch. */
#ifndef PTO_OPS_LOAD_STORE_H_
#define PTO_OPS_LOAD_STORE_H_

#include "../kernel/copy_part.h"
#include "window.h"

#if !PTO_SIMT_
/* The part of a tensor that `tile` is loaded from or stored to, as an operand. */
PTO_INLINE_ pto_operand_ pto_window_operand_(pto_operand_ tile, const void *memory,
                                             const pto_corner_ *corner)
{
    tile.kind = 0;
    tile.data = (char *)PTO_IN_GLOBAL_(memory) + corner->offset;
    tile.row_stride_bytes = corner->row_stride_bytes;
    tile.col_stride_bytes = corner->col_stride_bytes;
    return tile;
}

#define PTO_BAND_ROWS_ 16

/* A small tile whose panels are row-major is loaded by the inline copy of each panel. */
PTO_INLINE_ bool pto_loads_in_bands_(const pto_operand_ *dst)
{
    return dst->kind & PTO_BOXED && !pto_is_empty_(dst) &&
           (pto_k_group_(dst) > 1 || dst->max_rows * dst->max_cols > PTO_L1_BYTES_ / dst->size);
}
#endif

#if PTO_CUDA_
#include "load_store_cuda.h"
#define PTO_START_LOAD_BY_WIDTH_(...) PTO_BY_WIDTH_(pto_tload_async_, __VA_ARGS__)
#else
#define PTO_BODY_ "../../ops/load_store.inc"
#include "../core/instantiate/each_width.h"
#define PTO_START_LOAD_BY_WIDTH_(...) PTO_BY_WIDTH_(pto_tload_, __VA_ARGS__)
#endif

PTO_INLINE_ bool pto_wait_loads_(pto_site_ site, int64_t unfinished)
{
    PTO_IF_CUDA_(pto_wait_for_copies_(unfinished);)
    pto_sync();
    PTO_REQUIRE_(site, unfinished >= 0, "the count is %ld; it may not be negative", unfinished);
    return true;
}

#endif
