/* The _fp moves: their checks and dispatch. */
#ifndef PTO_OPS_RESCALE_H_
#define PTO_OPS_RESCALE_H_

#include "../kernel/quant/rescale.h"
#include "extract.h"
#include "quant.h"
#include "window.h"

#define PTO_SET_OF_ACCUMULATOR_ (1 << pto_id_i32_ | 1 << pto_id_f32_)
#define PTO_NAMES_OF_ACCUMULATOR_ "i32 or f32"

/* `moved` is the tile that has the columns of what is moved. */
#define PTO_ASSERT_RESCALE_(op, dst_name, dst_dtype, src, fp, moved)                               \
    PTO_ASSERT_POINTER_(op, src);                                                                  \
    PTO_ASSERT_POINTER_(op, fp);                                                                   \
    PTO_ASSERT_ONE_OF_(op, ACCUMULATOR_, src);                                                     \
    PTO_ASSERT_ONE_OF_(op, F32_, fp);                                                              \
    PTO_ASSERT_(PTO_SIZE_OF_DTYPE_(dst_dtype) <= 4 && !PTO_IS_PAIR_ID_(dst_dtype) &&               \
                    (dst_dtype) != pto_no_dtype_,                                                  \
                op ": " dst_name " has the wrong dtype; give it one of 8, 16 or 32 bits");         \
    PTO_ASSERT_ROW_MAJOR_(op, src);                                                                \
    PTO_ASSERT_ROW_MAJOR_(op, fp);                                                                 \
    PTO_ASSERT_(PTO_CAN_HAVE_(fp, rows_, 1) && PTO_CAN_MATCH_(fp, cols_, moved, cols_),            \
                op ": " #fp " has the wrong shape; give it one row, and the columns of " #moved)

#define PTO_ASSERT_RESCALE_TILE_(op, dst, src, fp, moved)                                          \
    PTO_ASSERT_NO_FRAGMENT_(op, #dst, PTO_KIND_(dst));                                             \
    PTO_ASSERT_WRITABLE_(op, dst);                                                                 \
    PTO_ASSERT_(!(PTO_KIND_(dst) & PTO_BOXED),                                                     \
                op ": " #dst " is boxed; write to another layout, and then use pto_tmov");         \
    PTO_ASSERT_RESCALE_(op, #dst, PTO_DTYPE_(dst), src, fp, moved)

/* Both are parts of tiles, of one region. */
PTO_INLINE_ bool pto_rescale_part_(pto_site_ site, pto_typed_ dst, pto_typed_ src, pto_operand_ fp)
{
    const pto_rescale_job_ job = {
        {dst.t.data, 0, false, dst.t.row_stride_bytes, dst.t.col_stride_bytes, dst.dtype},
        pto_rows_of_(&src.t, src.dtype),
        pto_rows_of_(&fp, pto_id_f32_)};
    return pto_check_scales_(site, &dst.t, &fp, 1, dst.t.cols) &&
           pto_rescale_(job, dst.t.rows, dst.t.cols);
}

/* The part of `whole` at `at` that has the region of `piece`. */
PTO_INLINE_ pto_typed_ pto_typed_part_(pto_typed_ whole, pto_position_ at,
                                       const pto_operand_ *piece)
{
    const bool empty = pto_is_empty_(piece); /* which may be anywhere */
    whole.t =
        pto_part_of_(whole.t, empty ? 0 : at.row, empty ? 0 : at.col, piece->rows, piece->cols);
    whole.t.kind |= PTO_VIEW_KIND_;
    return whole;
}

PTO_INLINE_ bool pto_tmov_fp_(pto_site_ site, pto_typed_ dst, pto_typed_ src, pto_operand_ fp)
{
    return pto_finish_(&dst.t,
                       pto_check_quant_(site, &dst, &src) && pto_rescale_part_(site, dst, src, fp));
}

PTO_INLINE_ bool pto_textract_fp_(pto_site_ site, pto_typed_ dst, pto_typed_ src, pto_operand_ fp,
                                  pto_position_ at, bool has_extents, int64_t rows, int64_t cols)
{
    return pto_finish_(&dst.t,
                       pto_read_region_(site, &src.t) &&
                           pto_prepare_dst_extents_(site, &dst.t, has_extents, rows, cols) &&
                           pto_check_part_(site, &src.t, at, &dst.t) &&
                           pto_rescale_part_(site, dst, pto_typed_part_(src, at, &dst.t), fp));
}

PTO_INLINE_ bool pto_tinsert_fp_(pto_site_ site, pto_typed_ dst, pto_typed_ src, pto_operand_ fp,
                                 pto_position_ at)
{
    const bool ok = pto_read_region_(site, &src.t) && pto_read_region_(site, &dst.t) &&
                    pto_read_dst_region_(site, &dst.t) &&
                    pto_check_part_(site, &dst.t, at, &src.t) &&
                    pto_rescale_part_(site, pto_typed_part_(dst, at, &src.t), src, fp);
    pto_sync();
    return ok;
}

/* The checks of pto_tstore take the elements' size from the tile, so `stored` has the tensor's. */
PTO_INLINE_ bool pto_store_rescaled_(pto_site_ site, PTO_GLOBAL void *memory, int dtype,
                                     const pto_layout *layout, pto_typed_ src, pto_operand_ fp,
                                     pto_point_ point)
{
    pto_corner_ to = {0, 0, 0, 0, 0};
    pto_operand_ stored = src.t;
    stored.size = pto_size_of_(dtype);
    if (!pto_check_store_(site, &stored, memory, layout, &point, &to))
        return false;
    if (pto_is_empty_(&stored))
        return true;
    src.t.rows = stored.rows;
    src.t.cols = stored.cols;
    if (!pto_read_scales_(site, &fp, 1, stored.cols))
        return false;
    const pto_footprint_ written = pto_footprint_at_(memory, &to, &stored);
    PTO_REQUIRE_(site,
                 !pto_same_space_(memory, fp.data) ||
                     !(pto_footprints_overlap_(written, pto_footprint_of_(&src.t)) ||
                       pto_footprints_overlap_(written, pto_footprint_of_(&fp))),
                 "the %ldx%ld part of the tensor overlaps the tile or its factors", stored.rows,
                 stored.cols);
    const pto_rescale_job_ job = {{0, (PTO_GLOBAL char *)memory + to.offset, true,
                                   to.row_stride_bytes, to.col_stride_bytes, dtype},
                                  pto_rows_of_(&src.t, src.dtype),
                                  pto_rows_of_(&fp, pto_id_f32_)};
    return pto_rescale_(job, stored.rows, stored.cols);
}

PTO_INLINE_ bool pto_tstore_fp_(pto_site_ site, PTO_GLOBAL void *memory, int dtype,
                                const pto_layout *layout, pto_typed_ src, pto_operand_ fp,
                                pto_point_ point)
{
    const bool ok = pto_store_rescaled_(site, memory, dtype, layout, src, fp, point);
    pto_sync();
    return ok;
}

#endif
