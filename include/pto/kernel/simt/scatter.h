/* How a work-group scatters, so that elements which go to one place still arrive in order.
 *
 * Each place has an owner: a warp on CUDA, and otherwise a worker. Every owner goes through all the
 * indices, and writes only to its own places. A warp takes 32 indices at a time, and lanes that
 * have the same place take turns.
 */
#ifndef PTO_KERNEL_SIMT_SCATTER_H_
#define PTO_KERNEL_SIMT_SCATTER_H_

#include "sweep.h"

/* Whether any lane of this worker's gang says so. It also orders their accesses to memory. */
PTO_INLINE_ bool pto_any_of_gang_(bool says)
{
#if PTO_CUDA_
    if (pto_gang_size_() > 1) {
        __syncwarp();
        return __any_sync(PTO_ALL_LANES_, says);
    }
#endif
    return says;
}

/* When this worker writes to `place`, counting from 0; or -1 if its gang is not the owner. */
PTO_INLINE_ int pto_turn_at_(bool valid, uint64_t place)
{
    const uint32_t size = pto_gang_size_(), worker = (uint32_t)pto_worker();
    const uint32_t owner = (uint32_t)place / size % ((uint32_t)pto_workers() / size);
    const bool owns = valid && owner == worker / size;
#if PTO_CUDA_
    if (size > 1) {
        const uint32_t rivals = pto_lanes_with_(owns, place) & ((1U << worker % size) - 1);
        return owns ? __popc(rivals) : -1;
    }
#endif
    return owns ? 0 : -1;
}

/* Calls body(..., row, col, 1) once for each element. The index at (row, col) of `x`, out of
 * `limit`, is its place. The workers of a partial warp take no part. */
#define PTO_SCATTER_(unroll, x, limit, body, ...)                                                  \
    do {                                                                                           \
        const uint32_t size_ = pto_gang_size_(), rows_ = (uint32_t)(x)->tile.rows;                 \
        if ((x)->tile.cols == 0 ||                                                                 \
            (uint32_t)pto_worker() / size_ >= (uint32_t)pto_workers() / size_)                     \
            break;                                                                                 \
        for (pto_cursor_ at_ = pto_make_cursor_((uint32_t)pto_worker() % size_, size_,             \
                                                (uint32_t)(x)->tile.cols);                         \
             pto_any_of_gang_(at_.row < rows_); at_ = pto_next_cursor_(at_)) {                     \
            const bool valid_ = at_.row < rows_;                                                   \
            const int64_t place_ = valid_ ? pto_ranged_index_(x, at_.row, at_.col, limit) : 0;     \
            for (int turn_ = pto_turn_at_(valid_, (uint64_t)place_); pto_any_of_gang_(turn_ >= 0); \
                 turn_--)                                                                          \
                if (turn_ == 0)                                                                    \
                    body(__VA_ARGS__, at_.row, at_.col, 1);                                        \
        }                                                                                          \
    } while (0)

/* This worker's first column of a row that goes to `place`, or `cols` for none. If there are
 * workers for several rows at once, each place belongs to one set of them. */
PTO_INLINE_ ptrdiff_t pto_first_col_for_(int64_t place, ptrdiff_t cols)
{
    const uint32_t worker = (uint32_t)pto_worker();
    const uint32_t sets = (uint32_t)pto_workers() / (uint32_t)cols;
    if (sets <= 1)
        return worker;
    return worker / (uint32_t)cols == (uint32_t)place % sets ? worker % (uint32_t)cols : cols;
}

#endif
