/* pto_tinterleave and pto_tdeinterleave: their checks and dispatch. */
#ifndef PTO_OPS_INTERLEAVE_H_
#define PTO_OPS_INTERLEAVE_H_

#include "../core/check/footprint.h"
#include "../core/check/static.h"
#include "../kernel/index/interleave.h"

#define PTO_ASSERT_EVEN_COLS_(op, t)                                                               \
    PTO_ASSERT_(!PTO_IS_FIXED_(t) || PTO_COLS(t) % 2 == 0,                                         \
                op ": " #t " has an odd number of columns; give it an even number")

#define PTO_INTERLEAVE_(op, zipping, d1, d0, a1, a0)                                               \
    do {                                                                                           \
        PTO_ASSERT_WRITABLE_(op, d1);                                                              \
        PTO_ASSERT_WRITABLE_(op, d0);                                                              \
        PTO_ASSERT_POINTER_(op, a1);                                                               \
        PTO_ASSERT_POINTER_(op, a0);                                                               \
        PTO_ASSERT_SAME_DTYPE_(op, #d1 ", " #d0 ", " #a1 " and " #a0,                              \
                               PTO_DTYPE_(d1) == PTO_DTYPE_(a0) &&                                 \
                                   PTO_DTYPE_(d0) == PTO_DTYPE_(a0) &&                             \
                                   PTO_DTYPE_(a1) == PTO_DTYPE_(a0));                              \
        PTO_ASSERT_VECTOR_KINDS_(op, #d1 ", " #d0 ", " #a1 " and " #a0,                            \
                                 PTO_KIND_(d1) | PTO_KIND_(d0) | PTO_KIND_(a1) | PTO_KIND_(a0));   \
        PTO_ASSERT_SAME_SHAPE_(op, #d1 ", " #d0 ", " #a1 " and " #a0,                              \
                               PTO_SHAPES_MATCH_(d1, a0) && PTO_SHAPES_MATCH_(d0, a0) &&           \
                                   PTO_SHAPES_MATCH_(a1, a0));                                     \
        PTO_ASSERT_EVEN_COLS_(op, a0);                                                             \
        PTO_RUN_(pto_tinterleave_(PTO_SITE_(op), zipping, PTO_OPERAND_(d1), PTO_OPERAND_(d0),      \
                                  PTO_OPERAND_(a1), PTO_OPERAND_(a0)));                            \
    } while (0)

#define PTO_DEINTERLEAVE_ONE_(op, d1, d0, a)                                                       \
    do {                                                                                           \
        PTO_ASSERT_WRITABLE_(op, d1);                                                              \
        PTO_ASSERT_WRITABLE_(op, d0);                                                              \
        PTO_ASSERT_POINTER_(op, a);                                                                \
        PTO_ASSERT_SAME_DTYPE3_(op, d1, d0, a);                                                    \
        PTO_ASSERT_VECTOR3_(op, d1, d0, a);                                                        \
        PTO_ASSERT_EVEN_COLS_(op, a);                                                              \
        PTO_ASSERT_(PTO_CAN_MATCH_(d1, rows_, a, rows_) && PTO_CAN_MATCH_(d0, rows_, a, rows_) &&  \
                        (!PTO_IS_FIXED_(a) || PTO_COLS(a) % 2 ||                                   \
                         (PTO_CAN_HAVE_(d1, cols_, PTO_COLS(a) / 2) &&                             \
                          PTO_CAN_HAVE_(d0, cols_, PTO_COLS(a) / 2))),                             \
                    op ": " #d1 " or " #d0 " is not the shape of the result; give both the rows "  \
                       "of " #a " and half its columns");                                          \
        PTO_RUN_(pto_tdeinterleave_one_(PTO_SITE_(op), PTO_OPERAND_(d1), PTO_OPERAND_(d0),         \
                                        PTO_OPERAND_(a)));                                         \
    } while (0)

/* Checks a source, and two results of its rows and `cols` columns. */
PTO_INLINE_ bool pto_check_interleave_(pto_site_ site, pto_operand_ *d1, pto_operand_ *d0,
                                       const pto_operand_ *src, int64_t cols)
{
    PTO_REQUIRE_(site, src->cols % 2 == 0, "the source has %ld columns, but needs an even number",
                 src->cols);
    return pto_prepare_dst_(site, d1, src->rows, cols) &&
           pto_prepare_dst_(site, d0, src->rows, cols) && pto_check_disjoint_(site, d1, d0) &&
           pto_check_disjoint_(site, d1, src) && pto_check_disjoint_(site, d0, src);
}

/* Between all of `both`, and half as many columns of `even` and `odd` from `col`. */
PTO_INLINE_ void pto_interleave_at_(bool zipping, const pto_operand_ *both,
                                    const pto_operand_ *even, const pto_operand_ *odd, int64_t col)
{
    if (pto_is_empty_(both))
        return;
    const pto_interleaving_ t = {both->data,
                                 pto_address_(even, 0, (ptrdiff_t)col),
                                 pto_address_(odd, 0, (ptrdiff_t)col),
                                 both->row_stride_bytes,
                                 even->row_stride_bytes,
                                 odd->row_stride_bytes};
    PTO_BY_SIZE_(pto_interleave_cols_, both->size,
                 (zipping, t, (ptrdiff_t)both->rows, (ptrdiff_t)both->cols / 2));
}

PTO_INLINE_ bool pto_tinterleave_(pto_site_ site, bool zipping, pto_operand_ d1, pto_operand_ d0,
                                  pto_operand_ a1, pto_operand_ a0)
{
    const bool ok = pto_read_region_(site, &a1) && pto_read_same_region_(site, &a1, &a0) &&
                    pto_check_interleave_(site, &d1, &d0, &a0, a0.cols) &&
                    pto_check_disjoint_(site, &d1, &a1) && pto_check_disjoint_(site, &d0, &a1);
    if (ok && zipping) {
        pto_interleave_at_(true, &d0, &a0, &a1, 0);
        pto_interleave_at_(true, &d1, &a0, &a1, a0.cols / 2);
    } else if (ok) {
        pto_interleave_at_(false, &a0, &d0, &d1, 0);
        pto_interleave_at_(false, &a1, &d0, &d1, a0.cols / 2);
    }
    return pto_finish_(&d1, pto_finish_(&d0, ok));
}

PTO_INLINE_ bool pto_tdeinterleave_one_(pto_site_ site, pto_operand_ d1, pto_operand_ d0,
                                        pto_operand_ a)
{
    const bool ok =
        pto_read_region_(site, &a) && pto_check_interleave_(site, &d1, &d0, &a, a.cols / 2);
    if (ok)
        pto_interleave_at_(false, &a, &d0, &d1, 0);
    return pto_finish_(&d1, pto_finish_(&d0, ok));
}

#endif
