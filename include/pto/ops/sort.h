/* pto_tsort32 and pto_tmrgsort: their checks and dispatch. */
#ifndef PTO_OPS_SORT_H_
#define PTO_OPS_SORT_H_

#include "../core/check/footprint.h"
#include "../kernel/index/bytes.h"
#include "indices.h"
#include PTO_SORT_KERNELS_

/* If only one of dst and a is wrong, the check that they share a dtype reports it. */
#define PTO_HOLDS_RECORDS_(t) (PTO_IS_HALF_ID_(PTO_DTYPE_(t)) || (int)PTO_DTYPE_(t) == pto_id_f32_)
#define PTO_ASSERT_RECORDS_(op, dst, a)                                                            \
    PTO_ASSERT_(PTO_HOLDS_RECORDS_(dst) || PTO_HOLDS_RECORDS_(a),                                  \
                op ": " #a " is not f16, bf16 or f32; convert it with pto_tcvt, or use pto_ttopk")

#define PTO_TSORT32_(op, dst, a, x)                                                                \
    do {                                                                                           \
        PTO_ASSERT_UNARY_TYPES_(op, dst, a);                                                       \
        PTO_ASSERT_RECORDS_(op, dst, a);                                                           \
        PTO_ASSERT_POINTER_(op, x);                                                                \
        PTO_ASSERT_(PTO_HOLDS_32_BITS_(x), op ": " #x " holds no indices; declare it u32 or i32"); \
        PTO_ASSERT_VECTOR1_(op, x);                                                                \
        PTO_ASSERT_SAME_COLS_(op, a, x);                                                           \
        PTO_ASSERT_SAME_ROWS_(op, dst, a);                                                         \
        PTO_ASSERT_(!PTO_IS_FIXED_(a) || !PTO_HOLDS_RECORDS_(a) ||                                 \
                        PTO_DTYPE_(dst) != PTO_DTYPE_(a) ||                                        \
                        PTO_CAN_HAVE_(dst, cols_, PTO_TAG_(a, cols_) * (8 / PTO_SIZE_(a))),        \
                    op ": " #dst " does not fit the records of " #a                                \
                       "; give it twice the columns for f32, and four times for halves");          \
        PTO_RUN_(pto_tsort32_(PTO_SITE_(op), (int)PTO_DTYPE_(a), PTO_OPERAND_(dst),                \
                              PTO_OPERAND_(a), PTO_OPERAND_(x)));                                  \
    } while (0)

/* A form with fewer than four lists repeats one for the static checks, which evaluate nothing. */
#define PTO_MERGE_LISTS_(op, count, names, dst, counts, a, b, c, d, stop)                          \
    do {                                                                                           \
        PTO_ASSERT_WRITABLE_(op, dst);                                                             \
        PTO_ASSERT_INDEX_RESULT_(op, counts);                                                      \
        PTO_ASSERT_(PTO_IS_POINTER_(a) && PTO_IS_POINTER_(b) && PTO_IS_POINTER_(c) &&              \
                        PTO_IS_POINTER_(d),                                                        \
                    op ": one of " names " is not a pointer; pass tiles by address");              \
        PTO_ASSERT_SAME_DTYPE_(                                                                    \
            op, names,                                                                             \
            PTO_DTYPE_(dst) == PTO_DTYPE_(a) && PTO_DTYPE_(a) == PTO_DTYPE_(b) &&                  \
                PTO_DTYPE_(b) == PTO_DTYPE_(c) && PTO_DTYPE_(c) == PTO_DTYPE_(d));                 \
        PTO_ASSERT_RECORDS_(op, dst, a);                                                           \
        PTO_ASSERT_VECTOR_KINDS_(op, names,                                                        \
                                 PTO_KIND_(dst) | PTO_KIND_(a) | PTO_KIND_(b) | PTO_KIND_(c) |     \
                                     PTO_KIND_(d));                                                \
        PTO_ASSERT_(PTO_CAN_HAVE_(counts, rows_, 1) && PTO_CAN_HAVE_(counts, cols_, count),        \
                    op ": " #counts " does not have a count for each list; make it 1 x " #count);  \
        PTO_ASSERT_INTEGER_ARGUMENT_(op, "choice to stop", stop);                                  \
        PTO_RUN_(pto_tmrgsort_lists_(PTO_SITE_(op), (int)PTO_DTYPE_(dst), count, (stop) != 0,      \
                                     PTO_OPERAND_(dst), PTO_OPERAND_(counts), PTO_OPERAND_(a),     \
                                     PTO_OPERAND_(b), PTO_OPERAND_IF_((count) > 2, c),             \
                                     PTO_OPERAND_IF_((count) > 3, d)));                            \
    } while (0)
#define PTO_OPERAND_IF_(given, t) ((given) ? PTO_OPERAND_(t) : pto_make_operand_(0, 0, 0, 1, 0))

PTO_WARNINGS_OFF_

PTO_INLINE_ bool pto_check_sort32_(pto_site_ site, pto_operand_ *dst, pto_operand_ *src,
                                   pto_operand_ *x)
{
    if (!pto_read_region_(site, src) || !pto_read_region_(site, x))
        return false;
    PTO_REQUIRE_(site, x->cols == src->cols && (x->rows == src->rows || x->rows == 1),
                 "the source is %ldx%ld, but the indices are %ldx%ld; give them its region, or one "
                 "row of it",
                 src->rows, src->cols, x->rows, x->cols);
    return pto_prepare_dst_(site, dst, src->rows, src->cols * (PTO_RECORD_BYTES_ / src->size)) &&
           pto_check_disjoint_(site, dst, src) && pto_check_disjoint_(site, dst, x);
}

PTO_INLINE_ bool pto_tsort32_(pto_site_ site, int dtype, pto_operand_ dst, pto_operand_ src,
                              pto_operand_ x)
{
    const bool ok = pto_check_sort32_(site, &dst, &src, &x);
    if (x.rows == 1)
        x.row_stride_bytes = 0;
    if (ok)
        pto_sort_blocks_(pto_record_format_of_(dtype), &dst, &src, &x);
    return pto_finish_(&dst, ok);
}

PTO_INLINE_ int64_t pto_records_in_(const pto_operand_ *t, int64_t cols)
{
    return cols / (PTO_RECORD_BYTES_ / t->size);
}

/* Checks that a tile's rows are whole records, in sorted runs of `run` of them. A merge of unsorted
 * runs would lose records. Each worker checks them all, so that all reach one verdict. */
PTO_INLINE_ bool pto_check_sorted_(pto_site_ site, pto_record_format_ format, const pto_operand_ *t,
                                   int64_t run)
{
    const int64_t length = pto_records_in_(t, t->cols);
    PTO_REQUIRE_(site, length * PTO_RECORD_BYTES_ == t->cols * t->size,
                 "%ld columns are no whole records; each record takes %ld", t->cols,
                 (int64_t)(PTO_RECORD_BYTES_ / t->size));
    for (ptrdiff_t row = 0; PTO_CHECKED_ && row < t->rows; row++)
        for (int64_t start = 0; start < length; start += run) {
            const int64_t rise =
                pto_first_unsorted_(format, pto_address_(t, row, 0) + start * PTO_RECORD_BYTES_,
                                    (ptrdiff_t)pto_min_(run, length - start));
            PTO_REQUIRE_(site, !rise,
                         "record %ld of row %ld is larger than the one before it; sort each list "
                         "first, as pto_tsort32 does",
                         start + rise, (int64_t)row);
        }
    return true;
}

PTO_INLINE_ bool pto_check_run_length_(pto_site_ site, const pto_operand_ *t, int64_t run_cols)
{
    PTO_REQUIRE_(site, run_cols > 0 && run_cols % (PTO_RECORD_BYTES_ / t->size) == 0,
                 "a run of %ld columns is no whole records; each record takes %ld", run_cols,
                 (int64_t)(PTO_RECORD_BYTES_ / t->size));
    return true;
}

/* Merges each four runs of a row of records. The last runs may be short or missing. */
PTO_INLINE_ void pto_merge_runs_(pto_record_format_ format, PTO_LOCAL char *dst,
                                 PTO_LOCAL const char *src, int64_t length, int64_t run)
{
    for (int64_t start = 0; start < length; start += PTO_MAX_LISTS_ * run) {
        pto_lists_ lists;
        lists.count = 0;
        for (int64_t at = start; lists.count < PTO_MAX_LISTS_ && at < length; at += run) {
            lists.data[lists.count] = src + at * PTO_RECORD_BYTES_;
            lists.length[lists.count++] = (ptrdiff_t)pto_min_(run, length - at);
        }
        pto_merge_lists_(format, dst + start * PTO_RECORD_BYTES_, &lists);
    }
}

PTO_INLINE_ bool pto_tmrgsort_(pto_site_ site, int dtype, pto_operand_ dst, pto_operand_ src,
                               int64_t run_cols)
{
    const pto_record_format_ format = pto_record_format_of_(dtype);
    const int64_t run = pto_min_(pto_records_in_(&src, run_cols), src.max_cols);
    const bool ok = pto_check_run_length_(site, &src, run_cols) && pto_read_region_(site, &src) &&
                    pto_prepare_dst_(site, &dst, src.rows, src.cols) &&
                    pto_check_disjoint_(site, &dst, &src) &&
                    pto_check_sorted_(site, format, &src, run);
    for (ptrdiff_t row = 0; ok && src.cols > 0 && row < src.rows; row++)
        pto_merge_runs_(format, pto_address_(&dst, row, 0), pto_address_(&src, row, 0),
                        pto_records_in_(&src, src.cols), run);
    return pto_finish_(&dst, ok);
}

PTO_INLINE_ bool pto_add_list_(pto_site_ site, pto_record_format_ format, pto_lists_ *lists,
                               pto_operand_ *t)
{
    if (!pto_read_region_(site, t))
        return false;
    PTO_REQUIRE_(site, t->rows == 1 || pto_is_empty_(t), "list %ld has %ld rows, not one",
                 (int64_t)lists->count + 1, t->rows);
    t->cols *= t->rows;
    lists->data[lists->count] = t->data;
    lists->length[lists->count++] = (ptrdiff_t)pto_records_in_(t, t->cols);
    return pto_check_sorted_(site, format, t, t->cols);
}

PTO_INLINE_ bool pto_check_results_avoid_(pto_site_ site, const pto_operand_ *dst,
                                          const pto_operand_ *counts, const pto_operand_ *list)
{
    return pto_check_disjoint_(site, dst, list) && pto_check_disjoint_(site, counts, list);
}

/* The lists past `count` are empty operands. */
PTO_INLINE_ bool pto_tmrgsort_lists_(pto_site_ site, int dtype, int count, bool stop,
                                     pto_operand_ dst, pto_operand_ counts, pto_operand_ a,
                                     pto_operand_ b, pto_operand_ c, pto_operand_ d)
{
    const pto_record_format_ format = pto_record_format_of_(dtype);
    pto_lists_ lists;
    lists.count = 0;
    const bool ok =
        pto_add_list_(site, format, &lists, &a) && pto_add_list_(site, format, &lists, &b) &&
        (count < 3 || pto_add_list_(site, format, &lists, &c)) &&
        (count < 4 || pto_add_list_(site, format, &lists, &d)) &&
        pto_prepare_dst_(site, &dst, 1, a.cols + b.cols + c.cols + d.cols) &&
        pto_prepare_dst_(site, &counts, 1, count) && pto_check_disjoint_(site, &dst, &counts) &&
        pto_check_results_avoid_(site, &dst, &counts, &a) &&
        pto_check_results_avoid_(site, &dst, &counts, &b) &&
        pto_check_results_avoid_(site, &dst, &counts, &c) &&
        pto_check_results_avoid_(site, &dst, &counts, &d);
    if (ok && stop)
        pto_stop_at_first_end_(format, &lists);
    if (ok)
        pto_merge_lists_(format, dst.data, &lists);
    if (ok && pto_worker() == 0) {
        int64_t bytes = 0;
        for (int k = 0; k < count; k++) {
            pto_write_index_(&counts, 0, k, lists.length[k]);
            bytes += lists.length[k] * PTO_RECORD_BYTES_;
        }
        if (stop && dst.cols > 0)
            pto_copy_run_(dst.data + bytes, 0, dst.cols * dst.size - bytes);
    }
    return pto_finish_(&dst, pto_finish_(&counts, ok));
}

PTO_WARNINGS_ON_

#endif
