/* Two-dimensional transposes of memory. */
#ifndef PTO_KERNEL_CPU_TRANSPOSE_H_
#define PTO_KERNEL_CPU_TRANSPOSE_H_

#include "../../core/variant.h"
#include "../../simd/transpose.h"
#include "copy/rows.h"
#include "transpose/interleave.h"

/* The corner of a block, on both sides. */
typedef struct {
    char *dst;
    const char *src;
    ptrdiff_t dst_stride_bytes, src_stride_bytes;
    ptrdiff_t short_rows; /* a constant: the rows, if fewer than a register holds, else 0 */
} pto_block_;

/* Repeating a last row is free only where the addresses are constants. */
PTO_INLINE_ bool pto_may_mask_rows_(ptrdiff_t rows)
{
    return PTO_HAS_MASKS_ && PTO_KNOWN_(rows);
}

/* The widest block that about fits the registers, unless shuffles across lanes are slow. Once a
 * tile and its result outgrow the first-level cache, 16-bit elements do better writing 8 rows at a
 * time than 32; but source rows that share a few cache sets must be read in whole lines. */
PTO_INLINE_ int pto_default_transpose_(ptrdiff_t rows, ptrdiff_t cols, ptrdiff_t size)
{
    const bool narrow = PTO_DOUBLE_PUMPED_ || PTO_VEC_BYTES_ < 64;
    const bool large = PTO_KNOWN_(rows * cols) && rows * cols * size > PTO_L1_BYTES_ / 2;
    if (!PTO_FOR_SPEED_)
        return PTO_TTRANS_SQUARES;
    if (size == 1)
        return narrow ? PTO_TTRANS_LANES : PTO_TTRANS_PAIRS;
    if (large && cols * size % (narrow ? 256 : 512) == 0)
        return PTO_TTRANS_WHOLE;
    if (!narrow)
        return size == 2 && large ? PTO_TTRANS_LANES : PTO_TTRANS_WHOLE;
    return PTO_TTRANS_PAIRS;
}

PTO_INLINE_ ptrdiff_t pto_step_back_(ptrdiff_t start, ptrdiff_t length, ptrdiff_t end)
{
    return end % length ? (ptrdiff_t)pto_min_(start, end - length) : start;
}

PTO_WARNINGS_OFF_
#define PTO_BODY_ "../../kernel/cpu/transpose/transpose.inc"
#include "../../core/instantiate/each_width.h"
PTO_WARNINGS_ON_

#endif
