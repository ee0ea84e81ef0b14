/* Copies of runs of bytes between row-major tiles: reshape, concat and block gathers. */
#ifndef PTO_KERNEL_INDEX_BYTES_H_
#define PTO_KERNEL_INDEX_BYTES_H_

#include "../../simd/lanes.h"
#include "../backend.h"
#include "indices.h"

#define PTO_GATHERED_BYTES_ 32

PTO_WARNINGS_OFF_

/* One worker copies it all. A null `src` gives zeros. */
PTO_INLINE_ void pto_copy_run_(PTO_LOCAL char *dst, PTO_LOCAL const char *src, int64_t bytes)
{
    for (ptrdiff_t at = 0; at < bytes; at += pto_lanes_u8_) {
        const ptrdiff_t count = (ptrdiff_t)pto_min_(pto_lanes_u8_, bytes - at);
        pto_store_u8_(dst + at, src ? pto_load_u8_(src + at, count) : pto_splat_u8_(0), count);
    }
}

/* The same from `offset` in a tile whose rows count as `row_bytes` each. */
PTO_INLINE_ void pto_copy_flat_(PTO_LOCAL char *dst, const pto_operand_ *src, int64_t row_bytes,
                                int64_t offset, int64_t bytes)
{
    if (src->row_stride_bytes == row_bytes) {
        pto_copy_run_(dst, src->data + offset, bytes);
        return;
    }
    for (int64_t row = offset / row_bytes, at = offset % row_bytes; bytes > 0; row++, at = 0) {
        const int64_t run = pto_min_(bytes, row_bytes - at);
        pto_copy_run_(dst, src->data + (row * src->row_stride_bytes + at), run);
        dst += run;
        bytes -= run;
    }
}

PTO_INLINE_ void pto_reshape_rows_(const pto_operand_ *dst, const pto_operand_ *src)
{
    const bool flat = !PTO_SIMT_ && dst->row_stride_bytes == dst->cols * dst->size;
    const int64_t bytes = dst->cols * dst->size * (flat ? dst->rows : 1);
    for (int64_t row = pto_worker(); bytes > 0 && row < (flat ? 1 : dst->rows);
         row += pto_workers())
        pto_copy_flat_(dst->data + row * dst->row_stride_bytes, src, src->cols * src->size,
                       row * bytes, bytes);
}

PTO_INLINE_ void pto_concat_row_(const pto_operand_ *dst, const pto_operand_ *a,
                                 const pto_operand_ *b, ptrdiff_t row, int64_t from_a,
                                 int64_t from_b)
{
    pto_copy_run_(pto_address_(dst, row, 0), pto_address_(a, row, 0), from_a * dst->size);
    pto_copy_run_(pto_address_(dst, row, (ptrdiff_t)from_a), pto_address_(b, row, 0),
                  from_b * dst->size);
    pto_copy_run_(pto_address_(dst, row, (ptrdiff_t)(from_a + from_b)), 0,
                  (dst->cols - from_a - from_b) * dst->size);
}

PTO_INLINE_ void pto_gather_block_(const pto_operand_ *dst, const pto_operand_ *src,
                                   const pto_index_tile_ *x, ptrdiff_t row, ptrdiff_t col,
                                   ptrdiff_t count)
{
    (void)count;
    pto_copy_flat_(pto_address_(dst, row, 0) + col * PTO_GATHERED_BYTES_, src,
                   src->max_cols * src->size, pto_index_at_(x, row, col), PTO_GATHERED_BYTES_);
}

PTO_WARNINGS_ON_

#endif
