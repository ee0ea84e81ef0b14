/* Cuts a permutation into blocks that stay in cache while they are copied.
 *
 * Memory is fast only in long runs, and the two sides run along different axes. So a block takes in
 * the innermost axes of both, as many as it needs for long runs on each.
 */
#ifndef PTO_KERNEL_CPU_TRANSPOSE_BLOCKING_H_
#define PTO_KERNEL_CPU_TRANSPOSE_BLOCKING_H_

#include "../../permutation.h"
#include "interleave.h"

#define PTO_BLOCK_BYTES_ 65536
#define PTO_LONG_RUN_ 2048
#define PTO_MANY_PIXELS_BYTES_ 256 /* of a plane */

typedef struct {
    int64_t side[PTO_MAX_RANK];  /* of a whole block */
    int64_t shift[PTO_MAX_RANK]; /* how far before the tensor the first block starts */
    int by_src[PTO_MAX_RANK];    /* the axes, ascending by source stride */
    int64_t count;
    bool ragged; /* the destination's rows start at varying places in a cache line */
} pto_blocking_;

typedef struct {
    ptrdiff_t dst, src; /* bytes from the permutation's start */
    int64_t side[PTO_MAX_RANK];
} pto_cache_block_;

/* A broadcast axis reads nothing new, so it sorts last. */
PTO_INLINE_ void pto_sort_by_source_(const pto_permutation_ *p, int *order)
{
    for (int k = 0; k < p->rank; k++) {
        const uint64_t stride_bytes =
            p->axis[k].extent > 1 ? pto_magnitude_(p->axis[k].src) - 1 : ~(uint64_t)0;
        int at = k;
        for (; at > 0 && pto_magnitude_(p->axis[order[at - 1]].src) - 1 > stride_bytes; at--)
            order[at] = order[at - 1];
        order[at] = k;
    }
}

/* Whether the two sides' innermost axes are many pixels and their channels, in either order. */
PTO_INLINE_ bool pto_has_pixels_(pto_axis_ of_dst, pto_axis_ of_src, ptrdiff_t size)
{
    const ptrdiff_t rows = (ptrdiff_t)of_dst.extent, cols = (ptrdiff_t)of_src.extent;
    return of_dst.dst == size && of_src.src == size &&
           (rows > cols ? rows : cols) * size >= PTO_MANY_PIXELS_BYTES_ &&
           (pto_can_interleave_(rows, of_src.dst, cols, size) ||
            pto_can_interleave_(cols, of_dst.src, rows, size));
}

/* Lengthens the block's runs on one side to `bytes`, unless it would then outgrow `room`. */
PTO_INLINE_ bool pto_lengthen_runs_(const pto_permutation_ *p, pto_blocking_ *blocks,
                                    bool of_source, int64_t bytes, int64_t room)
{
    int64_t side[PTO_MAX_RANK], run = p->size, volume = p->size;
    for (int n = 0; n < p->rank; n++) {
        const int k = of_source ? blocks->by_src[n] : n;
        const int64_t wanted = pto_min_(p->axis[k].extent, (bytes + run - 1) / run);
        side[k] = wanted > blocks->side[k] ? wanted : blocks->side[k];
        run = side[k] < p->axis[k].extent ? bytes : pto_min_(run * side[k], bytes);
        volume = pto_min_(volume * side[k], room + 1);
    }
    for (int k = 0; k < p->rank && volume <= room; k++)
        blocks->side[k] = side[k];
    return volume <= room;
}

PTO_INLINE_ int64_t pto_blocks_along_(const pto_permutation_ *p, const pto_blocking_ *blocks, int k)
{
    return (blocks->shift[k] + p->axis[k].extent + blocks->side[k] - 1) / blocks->side[k];
}

/* Shortens the first block along axis k, so that the others start on a cache line of one side. */
PTO_INLINE_ void pto_align_blocks_(const pto_permutation_ *p, pto_blocking_ *blocks, int k,
                                   uintptr_t address, ptrdiff_t stride_bytes)
{
    if (blocks->side[k] < p->axis[k].extent && stride_bytes == p->size)
        blocks->shift[k] = (int64_t)(address % PTO_LINE_BYTES_) / p->size % blocks->side[k];
}

PTO_NOINLINE_ void pto_choose_blocking_(const pto_permutation_ *p, uintptr_t dst, uintptr_t src,
                                        pto_blocking_ *blocks)
{
    const bool fits = p->count * p->size <= PTO_BLOCK_BYTES_;
    pto_sort_by_source_(p, blocks->by_src);
    for (int k = 0; k < p->rank; k++) {
        blocks->side[k] = fits ? p->axis[k].extent : 1;
        blocks->shift[k] = 0;
    }
    blocks->count = 1;
    blocks->ragged = p->axis[1].dst % PTO_LINE_BYTES_ && p->axis[1].dst > PTO_LONG_RUN_;
    if (fits)
        return;
    /* Pixels and planes are a few streams that use each line once, so only threads need them cut.
     */
    const pto_axis_ inner = p->axis[blocks->by_src[0]];
    const bool pixels = pto_has_pixels_(p->axis[0], inner, p->size);
    if (pixels) {
        blocks->side[0] = pto_min_(p->axis[0].extent, PTO_BLOCK_BYTES_ / p->size);
        blocks->side[blocks->by_src[0]] = pto_min_(inner.extent, PTO_BLOCK_BYTES_ / p->size);
    }
    /* Otherwise, the smallest block that gives the destination long runs. */
    for (int64_t room = PTO_BLOCK_BYTES_ / 4; !pixels && room <= PTO_BLOCK_BYTES_; room *= 2) {
        for (int64_t bytes = PTO_LINE_BYTES_; bytes <= room; bytes *= 2) {
            pto_lengthen_runs_(p, blocks, false,
                               blocks->ragged && bytes > PTO_LINE_BYTES_ ? 4 * bytes : bytes, room);
            pto_lengthen_runs_(p, blocks, true, bytes, room);
        }
        if (pto_lengthen_runs_(p, blocks, false, PTO_LONG_RUN_, room))
            break;
    }
    pto_align_blocks_(p, blocks, blocks->by_src[0], src, p->axis[blocks->by_src[0]].src);
    pto_align_blocks_(p, blocks, 0, dst, p->axis[0].dst);
    for (int k = 0; k < p->rank; k++)
        blocks->count *= pto_blocks_along_(p, blocks, k);
}

/* Blocks are numbered in the source's order, so that the hardware can prefetch across them. Ragged
 * ones share cache lines of the destination, so they follow its order instead. */
PTO_NOINLINE_ void pto_find_block_(const pto_permutation_ *p, const pto_blocking_ *blocks,
                                   int64_t number, pto_cache_block_ *block)
{
    block->dst = block->src = 0;
    for (int n = 0; n < p->rank; n++) {
        const int k = blocks->ragged ? n : blocks->by_src[n];
        int64_t start = -blocks->shift[k];
        if (number > 0) {
            const int64_t along = pto_blocks_along_(p, blocks, k);
            start += number % along * blocks->side[k];
            number /= along;
        }
        const int64_t end = pto_min_(start + blocks->side[k], p->axis[k].extent);
        start = start < 0 ? 0 : start;
        block->side[k] = end - start;
        block->dst += (ptrdiff_t)start * p->axis[k].dst;
        block->src += (ptrdiff_t)start * p->axis[k].src;
    }
}

#endif
