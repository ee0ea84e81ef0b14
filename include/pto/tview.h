#ifndef PTO_TVIEW_H_
#define PTO_TVIEW_H_

#include "core.h"
#include "ops/view.h"

/** pto_tview(&view, memory, &layout, ..., i, j): point a view at part of a tensor, with no copy.
 *
 *      view[r][c] is memory[...][i + r][j + c]
 *
 *  The view clips at the tensor's edge, down to empty. The last axis must have stride 1.
 */
#define pto_tview(view, memory, layout, ...)                                                       \
    do {                                                                                           \
        PTO_ASSERT_POINTER_("pto_tview", view);                                                    \
        PTO_ASSERT_(PTO_KIND_(view) & PTO_VIEW_KIND_ && !PTO_IS_CONST_OBJECT_(view),               \
                    "pto_tview: " #view " is no view that can be bound; "                          \
                    "pass a non-const PTO_VIEW or PTO_CONST_VIEW, or use pto_tload");              \
        PTO_ASSERT_(PTO_ONE_SPACE_ || PTO_DTYPE_AT_(PTO_GLOBAL, memory) == pto_no_dtype_,          \
                    "pto_tview: " #memory                                                          \
                    " is global, but in OpenCL a view points only into a tile; use pto_tload");    \
        PTO_ASSERT_POINTS_AT_DTYPE_("pto_tview", PTO_LOCAL, memory, view);                         \
        PTO_ASSERT_(PTO_IS_CONST_(PTO_ELEMENT_(view)) ||                                           \
                        !PTO_POINTS_AT_CONST_(PTO_LOCAL, memory) ||                                \
                        !(PTO_KIND_(view) & PTO_VIEW_KIND_),                                       \
                    "pto_tview: " #memory " points at const, but " #view " can write; "            \
                    "declare it with PTO_CONST_VIEW");                                             \
        PTO_ASSERT_COORDINATES_("pto_tview", #__VA_ARGS__, __VA_ARGS__);                           \
        PTO_RUN_(pto_bind_view_(PTO_SITE_("pto_tview"), PTO_IN_LOCAL_(PTO_AS_POINTER_(view)),      \
                                PTO_ROWS(view), PTO_COLS(view), (int)PTO_SIZE_(view),              \
                                PTO_IN_LOCAL_(memory), layout, PTO_POINT_(__VA_ARGS__)));          \
    } while (0)

#endif
