/* Binding a view. */
#ifndef PTO_OPS_VIEW_H_
#define PTO_OPS_VIEW_H_

#include "window.h"

PTO_INLINE_ bool pto_check_view_(pto_site_ site, bool has_memory, const pto_layout *layout,
                                 int last, int64_t rows, int64_t cols)
{
    PTO_REQUIRE_(site, layout->stride[last] == 1 || layout->shape[last] <= 1,
                 "the last axis has stride %ld, but a view needs 1; use pto_tload",
                 layout->stride[last]);
    PTO_REQUIRE_(site, has_memory || rows == 0 || cols == 0,
                 "the tensor is a null pointer, but %ldx%ld elements are needed", rows, cols);
    return true;
}

PTO_INLINE_ bool pto_record_view_(bool ok, PTO_LOCAL void *view, PTO_LOCAL char *data,
                                  ptrdiff_t row_stride_bytes, int64_t rows, int64_t cols)
{
    pto_sync(); /* slower workers may still be reading the old binding */
    if (ok && pto_worker() == 0) {
        PTO_LOCAL pto_view_state_ *state = (PTO_LOCAL pto_view_state_ *)view;
        state->data = data;
        state->row_stride_bytes = row_stride_bytes;
        state->region[0] = (int32_t)rows;
        state->region[1] = (int32_t)cols;
        state->region[2] = PTO_BOUND_;
    }
    pto_sync();
    return ok;
}

PTO_INLINE_ bool pto_bind_view_(pto_site_ site, PTO_LOCAL void *view, int max_rows, int max_cols,
                                int size, PTO_LOCAL void *memory, const pto_layout *layout,
                                pto_point_ point)
{
    pto_corner_ corner = {0, 0, 0, 0, 0};
    bool ok =
        pto_check_shared_(site, view) && pto_find_corner_(site, layout, &point, size, &corner);
    const int64_t rows = pto_min_(max_rows, corner.rows), cols = pto_min_(max_cols, corner.cols);
    ok = ok && pto_check_view_(site, memory, layout, point.count - 1, rows, cols);

    return pto_record_view_(ok, view,
                            ok && rows && cols ? (PTO_LOCAL char *)memory + corner.offset
                                               : (PTO_LOCAL char *)memory,
                            corner.row_stride_bytes, rows, cols);
}

PTO_INLINE_ bool pto_check_subview_(pto_site_ site, const pto_operand_ *src, int64_t row,
                                    int64_t col, int64_t rows, int64_t cols, int max_rows,
                                    int max_cols)
{
    PTO_REQUIRE_(site, (uint64_t)rows <= (uint64_t)max_rows && (uint64_t)cols <= (uint64_t)max_cols,
                 "the region %ldx%ld does not fit the capacity %ldx%ld", rows, cols,
                 (int64_t)max_rows, (int64_t)max_cols);
    PTO_REQUIRE_(site,
                 row >= 0 && col >= 0 &&
                     (!rows || !cols || (row <= src->rows - rows && col <= src->cols - cols)),
                 "%ldx%ld elements at (%ld, %ld) are not inside the %ldx%ld valid region", rows,
                 cols, row, col, src->rows, src->cols);
    return true;
}

PTO_INLINE_ bool pto_bind_subview_(pto_site_ site, PTO_LOCAL void *view, int max_rows, int max_cols,
                                   pto_operand_ src, int64_t row, int64_t col, bool has_extents,
                                   int64_t rows, int64_t cols)
{
    bool ok = pto_check_shared_(site, view) && pto_read_region_(site, &src);
    if (!has_extents) {
        rows = pto_min_(max_rows, src.rows - pto_clamp_(0, row, src.rows));
        cols = pto_min_(max_cols, src.cols - pto_clamp_(0, col, src.cols));
    }
    ok = ok && pto_check_subview_(site, &src, row, col, rows, cols, max_rows, max_cols);
    return pto_record_view_(ok, view,
                            ok && rows && cols ? pto_address_(&src, (ptrdiff_t)row, (ptrdiff_t)col)
                                               : src.data,
                            src.row_stride_bytes, rows, cols);
}

#endif
