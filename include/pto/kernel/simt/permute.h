/* Permutes of tensors, by a work-group or by all of a grid's. */
#ifndef PTO_KERNEL_SIMT_PERMUTE_H_
#define PTO_KERNEL_SIMT_PERMUTE_H_

#include "../permutation.h"
#include "copy.h"

#define PTO_PERMUTE_SIDE_ 32
#define PTO_PERMUTE_AREA_ (PTO_PERMUTE_SIDE_ * PTO_PERMUTE_SIDE_)

/* A block spans two axes. Its columns are on axis 0, the destination's most contiguous. Its rows
 * are on the source's if that is another, and then it is transposed. */
typedef struct {
    int down;
    bool transposes;
    int64_t rows, cols, count;
} pto_permute_blocks_;

typedef struct {
    ptrdiff_t dst, src; /* in bytes */
    uint32_t rows, cols;
} pto_permute_block_;

/* How many indices of an axis a block has, if it is not the last. */
PTO_INLINE_ int64_t pto_block_extent_(const pto_permute_blocks_ *blocks, int axis)
{
    return axis == 0 ? blocks->cols : axis == blocks->down ? blocks->rows : 1;
}

PTO_INLINE_ int64_t pto_blocks_along_(const pto_permutation_ *p, const pto_permute_blocks_ *blocks,
                                      int axis)
{
    return (p->axis[axis].extent - 1) / pto_block_extent_(blocks, axis) + 1;
}

/* A block is square, unless one axis is short or it is only copied. */
PTO_INLINE_ pto_permute_blocks_ pto_cut_into_blocks_(const pto_permutation_ *p)
{
    int nearest = 0;
    for (int k = 1; k < p->rank; k++)
        if (p->axis[k].extent > 1 &&
            pto_magnitude_(p->axis[k].src) < pto_magnitude_(p->axis[nearest].src))
            nearest = k;
    pto_permute_blocks_ blocks = {nearest ? nearest : 1, nearest != 0, 0, 0, 1};
    const int64_t area = blocks.transposes ? PTO_PERMUTE_AREA_ : 4 * PTO_PERMUTE_AREA_;
    const int64_t height =
        blocks.transposes ? pto_min_(p->axis[blocks.down].extent, PTO_PERMUTE_SIDE_) : 1;
    blocks.cols = pto_min_(p->axis[0].extent, area / height);
    blocks.rows = area / blocks.cols;
    for (int k = 0; k < p->rank; k++)
        blocks.count *= pto_blocks_along_(p, &blocks, k);
    return blocks;
}

PTO_INLINE_ pto_permute_block_ pto_find_block_(const pto_permutation_ *p,
                                               const pto_permute_blocks_ *blocks, int64_t number)
{
    pto_permute_block_ block = {0, 0, 0, 0};
    for (int k = 0; k < p->rank; k++) {
        const int64_t along = pto_blocks_along_(p, blocks, k);
        const int64_t extent = pto_block_extent_(blocks, k), first = number % along * extent;
        number /= along;
        block.dst += (ptrdiff_t)first * p->axis[k].dst;
        block.src += (ptrdiff_t)first * p->axis[k].src;
        if (k == 0)
            block.cols = (uint32_t)pto_min_(extent, p->axis[k].extent - first);
        if (k == blocks->down)
            block.rows = (uint32_t)pto_min_(extent, p->axis[k].extent - first);
    }
    return block;
}

#define PTO_BODY_ "../../kernel/simt/transpose/permute.inc"
#include "../../core/instantiate/each_width.h"

#endif
