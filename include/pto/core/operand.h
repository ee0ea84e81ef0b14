/* A tile or view as the functions under the macros see it, and the rules of valid regions. */
#ifndef PTO_CORE_OPERAND_H_
#define PTO_CORE_OPERAND_H_

#include "check/fail.h"
#include "fragment.h"

typedef struct {
    PTO_LOCAL char *data;
    PTO_LOCAL int32_t *region;                    /* null for a fixed tile */
    ptrdiff_t row_stride_bytes, col_stride_bytes; /* for a boxed tile, see panel.h */
    int64_t rows, cols;                           /* the valid region, once it is read or set */
    int64_t max_rows, max_cols;
    ptrdiff_t size; /* of an element */
    int kind;
} pto_operand_;

/* Evaluates `t` once. */
#define PTO_OPERAND_(t)                                                                            \
    pto_make_operand_(PTO_IN_LOCAL_(PTO_AS_POINTER_(t)), PTO_ROWS(t), PTO_COLS(t),                 \
                      (int)PTO_SIZE_(t), PTO_KIND_(t))

PTO_WARNINGS_OFF_

PTO_INLINE_ pto_operand_ pto_make_operand_(PTO_LOCAL void *tile, int max_rows, int max_cols,
                                           int size, int kind)
{
    pto_operand_ t;
    t.rows = t.max_rows = max_rows;
    t.cols = t.max_cols = max_cols;
    t.size = t.col_stride_bytes = size;
    t.kind = kind;
    if (kind & PTO_VIEW_KIND_) {
        PTO_LOCAL pto_view_state_ *view = (PTO_LOCAL pto_view_state_ *)tile;
        t.data = view->data;
        t.row_stride_bytes = view->row_stride_bytes;
        t.region = view->region;
        return t;
    }
    t.data = (PTO_LOCAL char *)tile;
    t.row_stride_bytes = kind & PTO_COL_MAJOR ? t.size : t.size * max_cols;
    t.col_stride_bytes = kind & PTO_COL_MAJOR ? t.size * max_rows : t.size;
#if PTO_CUDA_
    if (PTO_IN_REGISTERS_(kind))
        t.row_stride_bytes = t.size * PTO_HELD_COLS_(max_cols);
#endif
    t.region = 0;
    if (kind & PTO_DYNAMIC)
        t.region = (PTO_LOCAL int32_t *)tile + PTO_DATA_WORDS_((size_t)size, max_rows, max_cols);
    return t;
}

PTO_INLINE_ bool pto_fits_capacity_(const pto_operand_ *t, int64_t rows, int64_t cols)
{
    return (uint64_t)rows <= (uint64_t)t->max_rows && (uint64_t)cols <= (uint64_t)t->max_cols;
}

PTO_INLINE_ bool pto_is_empty_(const pto_operand_ *t)
{
    return t->rows == 0 || t->cols == 0;
}

/* Whether two operands start at one address. A fragment's is never compared with one in memory, as
 * that could keep it out of registers. */
#if PTO_CUDA_
PTO_INLINE_ bool pto_same_data_(const pto_operand_ *a, const pto_operand_ *b)
{
    if (!((a->kind | b->kind) & (PTO_VIEW_KIND_ | PTO_FRAGMENT_KIND_)))
        return (uint32_t)__cvta_generic_to_shared(a->data) ==
               (uint32_t)__cvta_generic_to_shared(b->data);
    return PTO_IN_REGISTERS_(a->kind) == PTO_IN_REGISTERS_(b->kind) && a->data == b->data;
}
#else
#define pto_same_data_(a, b) ((a)->data == (b)->data)
#endif

/* Kernels branch on this, so that on a CPU a full dynamic tile runs the code of a fixed one. With
 * ==, clang would put the run-time extents back in place of the constants. */
PTO_INLINE_ bool pto_is_full_(const pto_operand_ *t)
{
    return PTO_FOR_SPEED_ && PTO_INLINES_LOOPS_ && t->rows >= t->max_rows && t->cols >= t->max_cols;
}

/* Whether to treat contiguous rows as one long row. If the width is a constant and contiguity is
 * not, the answer is no, so that the loop keeps its constant width.
 */
PTO_INLINE_ bool pto_flatten_rows_(int64_t row_bytes, bool contiguous)
{
    return !PTO_SIMT_ && contiguous && (PTO_KNOWN_(contiguous) || !PTO_KNOWN_(row_bytes));
}

PTO_INLINE_ bool pto_check_shared_(pto_site_ site, PTO_LOCAL void *tile)
{
    PTO_REQUIRE_(site, pto_is_shared_(tile),
                 "a tile or view is not in shared memory; declare it PTO_SHARED");
    return true;
}

#if PTO_SIMT_
/* From here on the compiler knows the number of workers, which shortens other ops' loops too. */
PTO_INLINE_ bool pto_check_workers_(pto_site_ site, const pto_operand_ *fragment)
{
    const int wanted = PTO_WARPS_OF_(fragment->kind) * PTO_WARP_;
    PTO_REQUIRE_(site, pto_workers() == wanted,
                 "a fragment is declared for %ld workers, but the work-group has %ld",
                 (int64_t)wanted, (int64_t)pto_workers());
#if PTO_CUDA_
    PTO_REQUIRE_(site, !pto_is_shared_(fragment->data),
                 "a fragment is in shared memory; declare it without PTO_SHARED");
    PTO_ASSUME_(pto_workers() == wanted);
#endif
    return true;
}
#endif

PTO_INLINE_ bool pto_read_region_(pto_site_ site, pto_operand_ *t)
{
#if PTO_SIMT_
    if (t->kind & PTO_FRAGMENT_KIND_)
        return pto_check_workers_(site, t);
#endif
    if (!pto_check_shared_(site, t->kind & PTO_VIEW_KIND_ ? (PTO_LOCAL char *)t->region : t->data))
        return false;
    if (!(t->kind & (PTO_DYNAMIC | PTO_VIEW_KIND_)))
        return true;
    PTO_REQUIRE_(site, !(t->kind & PTO_VIEW_KIND_) || t->region[2] == PTO_BOUND_,
                 "a view is not bound; point it at memory with pto_tview");
    t->rows = t->region[0];
    t->cols = t->region[1];
    PTO_REQUIRE_(site, pto_fits_capacity_(t, t->rows, t->cols),
                 "a tile of capacity %ldx%ld has the region %ldx%ld; write it, or call "
                 "pto_set_valid, before reading it",
                 t->max_rows, t->max_cols, t->rows, t->cols);
    return true;
}

/* Reads the region of a fixed tile or a view that is to be written. A dynamic tile's is not read,
 * as it may be uninitialised. */
PTO_INLINE_ bool pto_read_dst_region_(pto_site_ site, pto_operand_ *dst)
{
    if (dst->kind & PTO_DYNAMIC)
        return pto_check_shared_(site, dst->data);
    if (!pto_read_region_(site, dst))
        return false;
    PTO_REQUIRE_(site,
                 !(dst->kind & PTO_VIEW_KIND_) || dst->rows <= 1 ||
                     pto_magnitude_(dst->row_stride_bytes) >= (uint64_t)(dst->cols * dst->size),
                 "the rows of the %ldx%ld destination overlap: its row stride is %ld", dst->rows,
                 dst->cols, (int64_t)(dst->row_stride_bytes / dst->size));
    return true;
}

/* Checks that dst can take a result of this region. pto_finish_ records it. */
PTO_INLINE_ bool pto_resize_dst_(pto_site_ site, pto_operand_ *dst, int64_t rows, int64_t cols)
{
    if (!(dst->kind & PTO_DYNAMIC)) {
        PTO_REQUIRE_(site, dst->rows == rows && dst->cols == cols,
                     "the result is %ldx%ld, but the destination is %ldx%ld and cannot be resized",
                     rows, cols, dst->rows, dst->cols);
        return true;
    }
    PTO_REQUIRE_(site, pto_fits_capacity_(dst, rows, cols),
                 "the region %ldx%ld does not fit the capacity %ldx%ld", rows, cols, dst->max_rows,
                 dst->max_cols);
    dst->rows = rows;
    dst->cols = cols;
    return true;
}

PTO_INLINE_ bool pto_prepare_dst_(pto_site_ site, pto_operand_ *dst, int64_t rows, int64_t cols)
{
    return pto_read_dst_region_(site, dst) && pto_resize_dst_(site, dst, rows, cols);
}

/* The same with extents from trailing arguments, if they are `given`. */
PTO_INLINE_ bool pto_prepare_dst_extents_(pto_site_ site, pto_operand_ *dst, bool given,
                                          int64_t rows, int64_t cols)
{
    return pto_read_dst_region_(site, dst) && (!given || pto_resize_dst_(site, dst, rows, cols));
}

/* Reads a source whose region must be that of an earlier one. */
PTO_INLINE_ bool pto_read_same_region_(pto_site_ site, const pto_operand_ *first, pto_operand_ *t)
{
    if (!pto_read_region_(site, t))
        return false;
    PTO_REQUIRE_(site, first->rows == t->rows && first->cols == t->cols,
                 "the sources' valid regions differ: %ldx%ld and %ldx%ld", first->rows, first->cols,
                 t->rows, t->cols);
    return true;
}

PTO_INLINE_ PTO_LOCAL char *pto_address_(const pto_operand_ *t, ptrdiff_t row, ptrdiff_t col)
{
    return t->data + (row * t->row_stride_bytes + col * t->col_stride_bytes);
}

#if PTO_CUDA_

/* Ends an op. No other worker sees a fragment's elements, so one needs no barrier. A new region is
 * written after a barrier, as slower workers may still be reading the old one; in a loop it seldom
 * changes. */
PTO_INLINE_ bool pto_finish_(const pto_operand_ *dst, bool ok)
{
    if (PTO_IN_REGISTERS_(dst->kind))
        return ok;
    const bool records = dst->kind & PTO_DYNAMIC && ok;
    const int32_t rows = (int32_t)dst->rows, cols = (int32_t)dst->cols;
    if (records && PTO_UNLIKELY_((dst->region[0] != rows) | (dst->region[1] != cols))) {
        pto_sync();
        if (pto_worker() == 0) {
            dst->region[0] = rows;
            dst->region[1] = cols;
        }
    }
    pto_sync();
    return ok;
}

#else

/* Ends an op, whether or not its checks passed: barriers under conditions defeat some OpenCL
 * compilers. The region is written after the data, so that the next op finds it in registers, and
 * after a barrier, as slower workers may still be reading the old one. */
PTO_INLINE_ bool pto_finish_(const pto_operand_ *dst, bool ok)
{
    pto_sync();
    if (dst->kind & PTO_DYNAMIC) {
        if (ok && pto_worker() == 0) {
            dst->region[0] = (int32_t)dst->rows;
            dst->region[1] = (int32_t)dst->cols;
        }
        pto_sync();
    }
    return ok;
}

#endif

PTO_WARNINGS_ON_

#endif
