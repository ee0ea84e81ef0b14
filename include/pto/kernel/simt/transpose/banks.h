/* An order for transposing in shared memory that needs no padding.
 *
 * There are 32 banks of 4-byte words. A cell is one element, or a square of small elements that is
 * one word wide. Cells are grouped in patches of 32 x 32, and the 32 workers of a warp take one
 * line of a patch at a time. Along that line both addresses must move by an odd number of cells,
 * which visits every bank once: down a column if the source's stride is odd, along a row if the
 * destination's is, and along a wrapped diagonal if both are even.
 */
#ifndef PTO_KERNEL_SIMT_TRANSPOSE_BANKS_H_
#define PTO_KERNEL_SIMT_TRANSPOSE_BANKS_H_

#include "../../../core/compiler.h"

#define PTO_BANKS_ 32U

typedef struct {
    uint32_t row, col; /* in the source */
} pto_cell_;

PTO_INLINE_ uint32_t pto_cell_side_(ptrdiff_t size)
{
    return size < 4 ? 4 / (uint32_t)size : 1;
}

/* `slot` is from 0 to 1023. The strides are in elements. */
PTO_INLINE_ pto_cell_ pto_cell_in_patch_(uint32_t slot, ptrdiff_t dst_stride, ptrdiff_t src_stride)
{
    const uint32_t lane = slot % PTO_BANKS_, line = slot / PTO_BANKS_;
    pto_cell_ cell = {lane, (lane + line) % PTO_BANKS_};
    if (src_stride % 2) {
        cell.col = line;
    } else if (dst_stride % 2) {
        cell.row = line;
        cell.col = lane;
    }
    return cell;
}

#endif
