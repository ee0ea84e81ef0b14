#ifndef PTO_TLOAD_H_
#define PTO_TLOAD_H_

#include "core.h"
#include "ops/load_store.h"

/** pto_tload(&dst, memory, &layout, ..., i, j): copy from a tensor, one coordinate per axis.
 *
 *      dst[r][c] = memory[...][i + r][j + c]
 *
 *  Any dtype, location, layout and strides. A dynamic dst clips at the tensor's edge, down to
 *  empty; a fixed tile or a view must fit. dst may not overlap what it loads.
 */
#define pto_tload(dst, memory, layout, ...)                                                        \
    do {                                                                                           \
        PTO_TAKE_TRANSFER_TILE_("pto_tload", "&dst, memory, &layout", pto_dst_, pto_swapped_, dst, \
                                memory);                                                           \
        PTO_ASSERT_NOT_CONST_("pto_tload", #dst, pto_dst_);                                        \
        PTO_ASSERT_COORDINATES_("pto_tload", #__VA_ARGS__, __VA_ARGS__);                           \
        PTO_RUN_(                                                                                  \
            PTO_BY_WIDTH_(pto_tload_, PTO_SIZE_(pto_dst_),                                         \
                          (PTO_SITE_("pto_tload"), PTO_OPERAND_(pto_dst_), memory,                 \
                           PTO_LAYOUT_ARGUMENT_(pto_swapped_, layout), PTO_POINT_(__VA_ARGS__)))); \
    } while (0)

#endif
