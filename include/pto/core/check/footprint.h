/* The overlap rules for two-dimensional operands: a few inline compares, then the exact test. */
#ifndef PTO_CORE_CHECK_FOOTPRINT_H_
#define PTO_CORE_CHECK_FOOTPRINT_H_

#include "../operand.h"
#include "overlap.h"

typedef struct {
    uintptr_t address;
    ptrdiff_t row_stride_bytes, col_stride_bytes, size;
    int64_t rows, cols;
} pto_footprint_;

PTO_INLINE_ pto_footprint_ pto_footprint_of_(const pto_operand_ *t)
{
    const bool opaque = t->kind & PTO_BOXED;
    const pto_footprint_ footprint = {(uintptr_t)t->data,
                                      t->row_stride_bytes,
                                      t->col_stride_bytes,
                                      t->size,
                                      opaque ? t->max_rows : t->rows,
                                      opaque ? t->max_cols : t->cols};
    return footprint;
}

PTO_INLINE_ pto_range_ pto_range_of_(pto_footprint_ f)
{
    const pto_range_ row =
        pto_widen_range_(pto_element_range_(f.address, f.size), f.col_stride_bytes, f.cols);
    return pto_widen_range_(row, f.row_stride_bytes, f.rows);
}

/* The exact test. It takes scalars, so that the callers' operands stay in registers. `distance`
 * runs from the first byte of a to the last of b, and `slack` is the two element sizes less one
 * each. */
PTO_NOINLINE_ bool pto_grids_overlap_(uint64_t distance, uint64_t slack, ptrdiff_t a_row_stride,
                                      int64_t a_rows, ptrdiff_t a_col_stride, int64_t a_cols,
                                      ptrdiff_t b_row_stride, int64_t b_rows,
                                      ptrdiff_t b_col_stride, int64_t b_cols)
{
    /* Column ranges of one matrix are common enough to skip the search. */
    const uint64_t widths = pto_magnitude_(a_col_stride) * (uint64_t)(a_cols - 1) +
                            pto_magnitude_(b_col_stride) * (uint64_t)(b_cols - 1) + slack;
    if (a_row_stride == b_row_stride && a_row_stride &&
        distance % pto_magnitude_(a_row_stride) > widths)
        return false;

    pto_terms_ terms;
    terms.count = 0;
    pto_add_term_(&terms, 1, slack);
    pto_add_term_(&terms, pto_magnitude_(a_col_stride), (uint64_t)a_cols - 1);
    pto_add_term_(&terms, pto_magnitude_(b_col_stride), (uint64_t)b_cols - 1);
    pto_add_term_(&terms, pto_magnitude_(a_row_stride), (uint64_t)a_rows - 1);
    pto_add_term_(&terms, pto_magnitude_(b_row_stride), (uint64_t)b_rows - 1);
    return pto_terms_reach_(&terms, distance);
}

PTO_INLINE_ bool pto_footprints_overlap_(pto_footprint_ a, pto_footprint_ b)
{
    const pto_range_ a_range = pto_range_of_(a), b_range = pto_range_of_(b);
    return PTO_UNLIKELY_(pto_ranges_overlap_(a_range, b_range)) && a.rows && a.cols && b.rows &&
           b.cols &&
           pto_grids_overlap_(b_range.last - a_range.first, (uint64_t)(a.size + b.size - 2),
                              a.row_stride_bytes, a.rows, a.col_stride_bytes, a.cols,
                              b.row_stride_bytes, b.rows, b.col_stride_bytes, b.cols);
}

/* Whether element (r, c) of a is element (r, c) of b, wherever both have one. */
PTO_INLINE_ bool pto_coincide_(const pto_operand_ *a, const pto_operand_ *b)
{
    return a->data == b->data && !((a->kind ^ b->kind) & PTO_BOXED) &&
           (a->row_stride_bytes == b->row_stride_bytes || a->rows <= 1 || b->rows <= 1) &&
           (a->col_stride_bytes == b->col_stride_bytes || a->cols <= 1 || b->cols <= 1);
}

/* The rule for ops whose destination may be exactly a source. */
PTO_INLINE_ bool pto_check_same_or_disjoint_(pto_site_ site, const pto_operand_ *dst,
                                             const pto_operand_ *src)
{
    if (!((dst->kind | src->kind) & PTO_VIEW_KIND_) || PTO_IN_REGISTERS_(dst->kind | src->kind))
        return true; /* two tiles are one object or two */
    PTO_REQUIRE_(site,
                 pto_coincide_(dst, src) ||
                     !pto_footprints_overlap_(pto_footprint_of_(dst), pto_footprint_of_(src)),
                 "the %ldx%ld destination overlaps a %ldx%ld source without being it", dst->rows,
                 dst->cols, src->rows, src->cols);
    return true;
}

PTO_INLINE_ bool pto_operands_overlap_(const pto_operand_ *a, const pto_operand_ *b)
{
    if (!PTO_IN_REGISTERS_(a->kind | b->kind) && (a->kind | b->kind) & PTO_VIEW_KIND_)
        return pto_footprints_overlap_(pto_footprint_of_(a), pto_footprint_of_(b));
    return pto_same_data_(a, b) && !pto_is_empty_(a) && !pto_is_empty_(b);
}

/* The rule for all other ops: no shared element. */
PTO_INLINE_ bool pto_check_disjoint_(pto_site_ site, const pto_operand_ *dst,
                                     const pto_operand_ *src)
{
    PTO_REQUIRE_(site, !pto_operands_overlap_(dst, src),
                 "the %ldx%ld destination overlaps a %ldx%ld operand; this op needs them apart",
                 dst->rows, dst->cols, src->rows, src->cols);
    return true;
}

/* Whether some steps down go as far as some steps across. It needs no division, which would take
 * registers from every CUDA kernel that stores. */
PTO_NOINLINE_ bool pto_grid_repeats_(ptrdiff_t row_stride_bytes, int64_t rows,
                                     ptrdiff_t col_stride_bytes, int64_t cols)
{
    const uint64_t down = pto_magnitude_(row_stride_bytes),
                   across = pto_magnitude_(col_stride_bytes);
    if (down == 0 || across == 0)
        return (down == 0 && rows > 1) || (across == 0 && cols > 1);
    for (uint64_t gone_down = down, gone_across = across; rows > 1 && cols > 1;) {
        if (gone_down == gone_across)
            return true;
        if (gone_down < gone_across) {
            gone_down += down;
            rows--;
        } else {
            gone_across += across;
            cols--;
        }
    }
    return false;
}

/* Whether two positions of a non-empty footprint are one element. */
PTO_INLINE_ bool pto_footprint_repeats_(pto_footprint_ f)
{
    const uint64_t down = pto_magnitude_(f.row_stride_bytes),
                   across = pto_magnitude_(f.col_stride_bytes);
    const bool nested = (across && (f.rows == 1 || down >= across * (uint64_t)f.cols)) ||
                        (down && across >= down * (uint64_t)f.rows);
    return PTO_UNLIKELY_(!nested) &&
           pto_grid_repeats_(f.row_stride_bytes, f.rows, f.col_stride_bytes, f.cols);
}

#endif
