#ifndef PTO_TSUBVIEW_H_
#define PTO_TSUBVIEW_H_

#include "core.h"
#include "ops/view.h"

/** pto_tsubview(&view, &a, row, col[, rows, cols]): point a view at a part of a tile, with no copy.
 *
 *      view[r][c] is a[row + r][col + c]
 *
 *  Any dtype, which both share; a is row-major, and may be a view. With `rows` and `cols` the part
 *  must lie in a's valid region. Without, it is the view's capacity, clipped at the edge of that
 *  region.
 */
#define pto_tsubview(view, a, row, ...)                                                            \
    PTO_TSUBVIEW_("pto_tsubview", PTO_COUNT_(__VA_ARGS__) - 1, view, a, row, __VA_ARGS__, 0, 0, 0)

#define PTO_TSUBVIEW_(op, given, view, a, row, col, rows, cols, ...)                               \
    do {                                                                                           \
        PTO_ASSERT_POINTER_(op, view);                                                             \
        PTO_ASSERT_POINTER_(op, a);                                                                \
        PTO_ASSERT_(PTO_KIND_(view) & PTO_VIEW_KIND_ && !PTO_IS_CONST_OBJECT_(view),               \
                    op ": " #view " is no view that can be bound; pass a non-const PTO_VIEW or "   \
                       "PTO_CONST_VIEW, or use pto_textract");                                     \
        PTO_ASSERT_SAME_DTYPE2_(op, view, a);                                                      \
        PTO_ASSERT_ROW_MAJOR_(op, a);                                                              \
        PTO_ASSERT_(PTO_IS_CONST_(PTO_ELEMENT_(view)) || !PTO_IS_CONST_(PTO_ELEMENT_(a)) ||        \
                        !(PTO_KIND_(view) & PTO_VIEW_KIND_),                                       \
                    op ": " #a " is const, but " #view                                             \
                       " can write; declare it with PTO_CONST_VIEW");                              \
        PTO_ASSERT_INTEGER_ARGUMENT_(op, "row or column", (row) + (col));                          \
        PTO_ASSERT_TWO_EXTENTS_(op, view, given, rows, cols);                                      \
        PTO_RUN_(pto_bind_subview_(PTO_SITE_(op), PTO_IN_LOCAL_(PTO_AS_POINTER_(view)),            \
                                   PTO_ROWS(view), PTO_COLS(view), PTO_OPERAND_(a),                \
                                   (int64_t)(row), (int64_t)(col), (given) > 0, (int64_t)(rows),   \
                                   (int64_t)(cols)));                                              \
    } while (0)

#endif
