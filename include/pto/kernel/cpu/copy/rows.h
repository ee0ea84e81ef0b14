/* Copying rows of bytes. */
#ifndef PTO_KERNEL_CPU_COPY_ROWS_H_
#define PTO_KERNEL_CPU_COPY_ROWS_H_

#include "../../../core/operand.h"
#include "../sweep.h"

PTO_INLINE_ void pto_copy_step_(char *dst, ptrdiff_t dst_stride_bytes, const char *src,
                                ptrdiff_t src_stride_bytes, ptrdiff_t row, ptrdiff_t at,
                                ptrdiff_t bytes)
{
    /* Without masks, a whole vector that overlaps the one before it beats a partial one. */
    if (!PTO_HAS_MASKS_ && bytes < PTO_VEC_BYTES_ && at > 0) {
        at -= PTO_VEC_BYTES_ - bytes;
        bytes = PTO_VEC_BYTES_;
    }
    pto_vec_ v = pto_load_bytes_(src + (row * src_stride_bytes + at), bytes);
    PTO_KEEP_IN_REGISTER_(
        v); /* Otherwise the loop becomes a call to memcpy, which is slower on tiles. */
    pto_store_bytes_(dst + (row * dst_stride_bytes + at), v, bytes);
}

#define PTO_COPY_BATCH_ 8
#define PTO_COPY_BATCH_BYTES_ ((ptrdiff_t)PTO_COPY_BATCH_ * PTO_VEC_BYTES_)

/* Reads every vector before it writes any, for the reason at PTO_BATCH_. */
PTO_INLINE_ void pto_copy_batch_(char *dst, const char *src)
{
    pto_vec_ held[PTO_COPY_BATCH_];
    PTO_UNROLL_ALL_
    for (ptrdiff_t k = 0; k < PTO_COPY_BATCH_; k++) {
        pto_vec_ v = pto_load_vec_(src + k * PTO_VEC_BYTES_);
        PTO_KEEP_IN_REGISTER_(v);
        held[k] = v;
    }
    PTO_UNROLL_ALL_
    for (ptrdiff_t k = 0; k < PTO_COPY_BATCH_; k++)
        pto_store_vec_(dst + k * PTO_VEC_BYTES_, held[k]);
}

/* Whole batches from the last to the first, and then the rest. See PTO_GOES_BACKWARDS_. */
PTO_NOINLINE_ void pto_copy_backwards_(char *dst, const char *src, ptrdiff_t bytes)
{
    const ptrdiff_t batched = bytes - bytes % PTO_COPY_BATCH_BYTES_;
    for (ptrdiff_t at = batched - PTO_COPY_BATCH_BYTES_; at >= 0; at -= PTO_COPY_BATCH_BYTES_)
        pto_copy_batch_(dst + at, src + at);
    for (ptrdiff_t at = batched; at < bytes; at += PTO_VEC_BYTES_)
        pto_copy_step_(dst, 0, src, 0, 0, at, (ptrdiff_t)pto_min_(PTO_VEC_BYTES_, bytes - at));
}

PTO_INLINE_ void pto_sweep_copy_(char *dst, ptrdiff_t dst_stride_bytes, const char *src,
                                 ptrdiff_t src_stride_bytes, int64_t rows, int64_t row_bytes)
{
    if (pto_flatten_rows_(row_bytes,
                          (dst_stride_bytes == row_bytes) & (src_stride_bytes == row_bytes))) {
        row_bytes *= rows;
        rows = 1;
    }
    if (PTO_FOR_SPEED_ && PTO_KNOWN_(row_bytes) && row_bytes % PTO_COPY_BATCH_BYTES_ == 0)
        for (ptrdiff_t row = 0; row < rows; row++)
            for (ptrdiff_t at = 0; at < row_bytes; at += PTO_COPY_BATCH_BYTES_)
                pto_copy_batch_(dst + (row * dst_stride_bytes + at),
                                src + (row * src_stride_bytes + at));
    else
        PTO_SWEEP_(rows, row_bytes, PTO_VEC_BYTES_, pto_copy_step_, dst, dst_stride_bytes, src,
                   src_stride_bytes);
}

PTO_NOINLINE_ void pto_copy_any_width_(char *dst, ptrdiff_t dst_stride_bytes, const char *src,
                                       ptrdiff_t src_stride_bytes, ptrdiff_t rows,
                                       ptrdiff_t row_bytes)
{
    const ptrdiff_t stretch = PTO_COPY_BATCH_BYTES_;
    /* A variable, so that nvcc does not warn of an unreachable loop in a debug build. */
    const bool by_vectors = row_bytes < stretch || !PTO_FOR_SPEED_;
    if (by_vectors) {
        pto_sweep_copy_(dst, dst_stride_bytes, src, src_stride_bytes, rows, row_bytes);
        return;
    }
    for (ptrdiff_t row = 0; row < rows; row++) {
        ptrdiff_t at = 0;
        for (; row_bytes - at >= stretch; at += stretch)
            pto_copy_batch_(dst + (row * dst_stride_bytes + at),
                            src + (row * src_stride_bytes + at));
        for (; at < row_bytes; at += PTO_VEC_BYTES_)
            pto_copy_step_(dst, dst_stride_bytes, src, src_stride_bytes, row, at,
                           (ptrdiff_t)pto_min_(PTO_VEC_BYTES_, row_bytes - at));
    }
}

/* Only a short, constant width gains from inlining. */
PTO_INLINE_ void pto_copy_rows_(char *dst, ptrdiff_t dst_stride_bytes, const char *src,
                                ptrdiff_t src_stride_bytes, int64_t rows, int64_t row_bytes)
{
    if (PTO_FOR_SPEED_ && PTO_KNOWN_(row_bytes) && row_bytes <= (int64_t)16 * PTO_VEC_BYTES_)
        pto_sweep_copy_(dst, dst_stride_bytes, src, src_stride_bytes, rows, row_bytes);
    else
        pto_copy_any_width_(dst, dst_stride_bytes, src, src_stride_bytes, (ptrdiff_t)rows,
                            (ptrdiff_t)row_bytes);
}

#endif
