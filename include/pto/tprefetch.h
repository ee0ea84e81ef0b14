#ifndef PTO_TPREFETCH_H_
#define PTO_TPREFETCH_H_

#include "core.h"
#include "ops/prefetch.h"

/** pto_tprefetch(&t, memory, &layout, ..., i, j): ask the cache for what pto_tload would read with
 *  the same arguments.
 *
 *  A hint, with no visible effect: t is not written, and gives only the dtype and the capacity,
 *  which clips at the tensor's edge.
 */
#define pto_tprefetch(t, memory, layout, ...)                                                      \
    do {                                                                                           \
        PTO_ASSERT_POINTER_("pto_tprefetch", t);                                                   \
        PTO_ASSERT_POINTS_AT_DTYPE_("pto_tprefetch", PTO_GLOBAL, memory, t);                       \
        PTO_ASSERT_COORDINATES_("pto_tprefetch", #__VA_ARGS__, __VA_ARGS__);                       \
        (void)(t);                                                                                 \
        PTO_RUN_(pto_tprefetch_(PTO_SITE_("pto_tprefetch"), PTO_ROWS(t), PTO_COLS(t),              \
                                (ptrdiff_t)PTO_SIZE_(t), memory, layout,                           \
                                PTO_POINT_(__VA_ARGS__)));                                         \
    } while (0)

#endif
