#ifndef PTO_TLOAD_ASYNC_H_
#define PTO_TLOAD_ASYNC_H_

#include "core.h"
#include "ops/load_store.h"

/** pto_tload_async(&dst, memory, &layout, ..., i, j): start a copy from a tensor.
 *
 *      dst[r][c] = memory[...][i + r][j + c]
 *
 *  As pto_tload, but nothing may use dst's elements, or write what it loads, until it is finished.
 *  pto_wait_loads(n) returns when at most the n newest loads are unfinished. A dynamic dst has its
 *  region at once. Elsewhere than CUDA the load is finished at once.
 */
#define pto_tload_async(dst, memory, layout, ...)                                                  \
    do {                                                                                           \
        PTO_TAKE_TRANSFER_TILE_("pto_tload_async", "&dst, memory, &layout", pto_dst_,              \
                                pto_swapped_, dst, memory);                                        \
        PTO_ASSERT_NOT_CONST_("pto_tload_async", #dst, pto_dst_);                                  \
        PTO_ASSERT_COORDINATES_("pto_tload_async", #__VA_ARGS__, __VA_ARGS__);                     \
        PTO_RUN_(PTO_START_LOAD_BY_WIDTH_(PTO_SIZE_(pto_dst_),                                     \
                                          (PTO_SITE_("pto_tload_async"), PTO_OPERAND_(pto_dst_),   \
                                           memory, PTO_LAYOUT_ARGUMENT_(pto_swapped_, layout),     \
                                           PTO_POINT_(__VA_ARGS__))));                             \
    } while (0)

/** Wait until at most the n newest calls of pto_tload_async are unfinished. It ends in a barrier.
 */
#define pto_wait_loads(n)                                                                          \
    do {                                                                                           \
        PTO_ASSERT_INTEGER_ARGUMENT_("pto_wait_loads", "count", n);                                \
        PTO_RUN_(pto_wait_loads_(PTO_SITE_("pto_wait_loads"), (int64_t)(n)));                      \
    } while (0)

#endif
