#ifndef PTO_TSTORE_H_
#define PTO_TSTORE_H_

#include "core.h"
#include "ops/load_store.h"

/** pto_tstore(memory, &layout, &src, ..., i, j): copy to a tensor, one coordinate per axis.
 *
 *      memory[...][i + r][j + c] = src[r][c]
 *
 *  Any dtype, location and layout. src's valid region must fit the tensor, and the strides must
 *  give each element a place of its own, outside src. An empty src stores nothing.
 */
#define pto_tstore(memory, layout, src, ...)                                                       \
    do {                                                                                           \
        PTO_TAKE_TRANSFER_TILE_("pto_tstore", "memory, &layout, &src", pto_src_, pto_swapped_,     \
                                src, memory);                                                      \
        PTO_ASSERT_WRITABLE_MEMORY_("pto_tstore", memory);                                         \
        PTO_ASSERT_COORDINATES_("pto_tstore", #__VA_ARGS__, __VA_ARGS__);                          \
        PTO_RUN_(PTO_BY_WIDTH_(pto_tstore_, PTO_SIZE_(pto_src_),                                   \
                               (PTO_SITE_("pto_tstore"), PTO_IN_GLOBAL_(memory),                   \
                                PTO_LAYOUT_ARGUMENT_(pto_swapped_, layout),                        \
                                PTO_OPERAND_(pto_src_), PTO_POINT_(__VA_ARGS__))));                \
    } while (0)

#endif
