/* Elements and valid regions, by hand. */
#ifndef PTO_CORE_ACCESS_H_
#define PTO_CORE_ACCESS_H_

#include "check/static.h"
#include "operand.h"

/** Element (r, c) as an lvalue. It must lie in a tile's capacity, or a view's valid region. */
#define PTO_AT(t, r, c)                                                                            \
    (*(PTO_ASSERT_POINTER_EXPR_("PTO_AT", t),                                                      \
       PTO_ASSERT_IN_ARGUMENT_(!(PTO_KIND_(t) & PTO_BOXED),                                        \
                               "PTO_AT: " #t                                                       \
                               " is boxed, which is opaque; pto_tmov it to a plain tile"),         \
       PTO_ASSERT_IN_ARGUMENT_(!(PTO_KIND_(t) & PTO_FRAGMENT_KIND_),                               \
                               "PTO_AT: " #t                                                       \
                               " is a fragment, which is opaque; pto_tmov it to a shared tile"),   \
       PTO_ASSERT_IN_ARGUMENT_(PTO_IS_INTEGER_(r) & PTO_IS_INTEGER_(c),                            \
                               "PTO_AT: (" #r ", " #c ") are no coordinates; pass two integers"),  \
       (__typeof__(PTO_ELEMENT_(t)) *)pto_element_(PTO_SITE_("PTO_AT"), PTO_OPERAND_(t),           \
                                                   (int64_t)(r), (int64_t)(c))))

/** The valid region's extents, as int64_t. */
#define pto_valid_rows(t)                                                                          \
    (PTO_ASSERT_POINTER_EXPR_("pto_valid_rows", t), pto_valid_extent_(PTO_OPERAND_(t), 0))
#define pto_valid_cols(t)                                                                          \
    (PTO_ASSERT_POINTER_EXPR_("pto_valid_cols", t), pto_valid_extent_(PTO_OPERAND_(t), 1))

/** Set a dynamic tile's region, or shrink a view's. No element changes. */
#define pto_set_valid(t, rows, cols)                                                               \
    do {                                                                                           \
        PTO_ASSERT_POINTER_("pto_set_valid", t);                                                   \
        PTO_ASSERT_(!PTO_IS_FIXED_(t),                                                             \
                    "pto_set_valid: " #t " is a fixed tile; declare it with PTO_TILE_DYN");        \
        PTO_ASSERT_(!PTO_IS_CONST_OBJECT_(t),                                                      \
                    "pto_set_valid: " #t " is const; resize a non-const tile or view");            \
        PTO_ASSERT_(PTO_IS_INTEGER_(rows) & PTO_IS_INTEGER_(cols),                                 \
                    "pto_set_valid: " #rows " x " #cols " is no region; pass two integers");       \
        PTO_RUN_(pto_set_region_(PTO_SITE_("pto_set_valid"), PTO_OPERAND_(t), (int64_t)(rows),     \
                                 (int64_t)(cols)));                                                \
    } while (0)

PTO_WARNINGS_OFF_

PTO_INLINE_ bool pto_check_element_(pto_site_ site, pto_operand_ *t, int64_t row, int64_t col)
{
    if (t->kind & PTO_VIEW_KIND_ && !pto_read_region_(site, t))
        return false;
    PTO_REQUIRE_(site, (uint64_t)row < (uint64_t)t->rows && (uint64_t)col < (uint64_t)t->cols,
                 "element (%ld, %ld) is outside %ldx%ld", row, col, t->rows, t->cols);
    return true;
}

PTO_INLINE_ PTO_LOCAL void *pto_element_(pto_site_ site, pto_operand_ t, int64_t row, int64_t col)
{
    site.alone = true;
    if (!pto_check_element_(site, &t, row, col))
        pto_trap_(); /* PTO_FAIL returned, but there is no element to give */
    return t.data + (row * t.row_stride_bytes + col * t.col_stride_bytes);
}

PTO_INLINE_ int64_t pto_valid_extent_(pto_operand_ t, int axis)
{
    if (t.kind & (PTO_DYNAMIC | PTO_VIEW_KIND_))
        return t.region[axis];
    return axis ? t.cols : t.rows;
}

PTO_INLINE_ bool pto_check_shrinks_(pto_site_ site, pto_operand_ view, int64_t rows, int64_t cols)
{
    if (!pto_read_region_(site, &view))
        return false;
    PTO_REQUIRE_(site, rows <= view.rows && cols <= view.cols,
                 "a view only shrinks, but this one is %ldx%ld and %ldx%ld was asked for",
                 view.rows, view.cols, rows, cols);
    return true;
}

PTO_INLINE_ bool pto_set_region_(pto_site_ site, pto_operand_ t, int64_t rows, int64_t cols)
{
    const bool ok = t.kind & PTO_VIEW_KIND_ ? pto_check_shrinks_(site, t, rows, cols)
                                            : pto_check_shared_(site, t.data);
    t.kind = PTO_DYNAMIC;
    return pto_finish_(&t, ok && pto_resize_dst_(site, &t, rows, cols));
}

PTO_WARNINGS_ON_

#endif
