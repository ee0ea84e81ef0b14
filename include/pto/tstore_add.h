#ifndef PTO_TSTORE_ADD_H_
#define PTO_TSTORE_ADD_H_

#include "core.h"
#include "ops/mscatter.h"

/** pto_tstore_add(memory, &layout, &src, ..., i, j): add a tile to a part of a tensor.
 *
 *      memory[...][i + r][j + c] += src[r][c]
 *
 *  As pto_tstore, but src is row-major. It is not atomic: two threads or work-groups may not add to
 *  one element at once.
 */
#define pto_tstore_add(memory, layout, src, ...)                                                   \
    do {                                                                                           \
        PTO_TAKE_TRANSFER_TILE_("pto_tstore_add", "memory, &layout, &src", pto_src_, pto_swapped_, \
                                src, memory);                                                      \
        PTO_ASSERT_WRITABLE_MEMORY_("pto_tstore_add", memory);                                     \
        PTO_ASSERT_ARITHMETIC_AS_("pto_tstore_add", #src, pto_src_);                               \
        PTO_ASSERT_ROW_MAJOR_AS_("pto_tstore_add", #src, pto_src_);                                \
        PTO_ASSERT_COORDINATES_("pto_tstore_add", #__VA_ARGS__, __VA_ARGS__);                      \
        PTO_RUN_(PTO_BY_DTYPE_(pto_tstore_add_, PTO_DTYPE_(pto_src_),                              \
                               (PTO_SITE_("pto_tstore_add"), PTO_IN_GLOBAL_(memory),               \
                                PTO_LAYOUT_ARGUMENT_(pto_swapped_, layout),                        \
                                PTO_OPERAND_(pto_src_), PTO_POINT_(__VA_ARGS__))));                \
    } while (0)

#endif
