/* The ways to copy one row into every row. The source may be the destination's first row. */
#ifndef PTO_KERNEL_CPU_COPY_REPEAT_ROW_H_
#define PTO_KERNEL_CPU_COPY_REPEAT_ROW_H_

#include "../../../core/layout.h"
#include "rows.h"

/* The most vectors of a row that are held at once. */
#define PTO_HELD_VECTORS_ 16

/* The most places that the flat loop stores one vector to. */
#define PTO_FLAT_COPIES_ 4

/* The most distinct vectors that the flat form unrolls, at about 16 bytes of code each. */
#define PTO_UNROLLED_VECTORS_ 256

/* A strip of columns, held in registers while the pointer moves down: `whole` vectors, which is a
 * constant, and `tail` more bytes. */
PTO_INLINE_ void pto_repeat_strip_(char *dst, ptrdiff_t stride_bytes, const char *src, int64_t rows,
                                   ptrdiff_t whole, ptrdiff_t tail)
{
    const ptrdiff_t last_bytes = !PTO_HAS_MASKS_ && whole && tail ? PTO_VEC_BYTES_ : tail;
    const ptrdiff_t last_at = whole * PTO_VEC_BYTES_ + tail - last_bytes;
    pto_vec_ held[PTO_HELD_VECTORS_], last = {0};
    PTO_UNROLL_ALL_
    for (ptrdiff_t k = 0; k < PTO_HELD_VECTORS_; k++) {
        pto_vec_ v = last;
        if (k < whole) {
            v = pto_load_vec_(src + k * PTO_VEC_BYTES_);
            PTO_KEEP_IN_REGISTER_(v);
        }
        held[k] = v;
    }
    if (tail)
        last = pto_load_bytes_(src + last_at, last_bytes);

    PTO_UNROLL_SOME_
    for (ptrdiff_t at = 0; rows > 0; rows--, at = (ptrdiff_t)pto_advance_(at, 1, stride_bytes)) {
        PTO_UNROLL_ALL_
        for (ptrdiff_t k = 0; k < PTO_HELD_VECTORS_; k++)
            if (k < whole)
                pto_store_vec_(dst + at + k * PTO_VEC_BYTES_, held[k]);
        if (tail)
            pto_store_bytes_(dst + at + last_at, last, last_bytes);
    }
}

/* One row or more of any width, in strips of one vector; with `wide`, first in strips of four. */
PTO_NOINLINE_ void pto_repeat_any_width_(char *dst, ptrdiff_t stride_bytes, const char *src,
                                         ptrdiff_t rows, ptrdiff_t bytes, bool wide)
{
    const ptrdiff_t one = PTO_VEC_BYTES_, tail = bytes & (one - 1);
    ptrdiff_t at = 0;
    for (; wide && bytes - at >= 4 * one; at += 4 * one) {
        const pto_vec_ a = pto_load_vec_(src + at), b = pto_load_vec_(src + at + one);
        const pto_vec_ c = pto_load_vec_(src + at + 2 * one), d = pto_load_vec_(src + at + 3 * one);
        for (ptrdiff_t row = 0; row < rows; row++) {
            char *const to = dst + (row * stride_bytes + at);
            pto_store_vec_(to, a);
            pto_store_vec_(to + one, b);
            pto_store_vec_(to + 2 * one, c);
            pto_store_vec_(to + 3 * one, d);
        }
    }
    for (; at < bytes - tail; at += one) {
        const pto_vec_ v = pto_load_vec_(src + at);
        char *to = dst + at;
        PTO_UNROLL_SOME_
        for (ptrdiff_t left = rows - 1; left > 0; left--, to += stride_bytes)
            pto_store_vec_(to, v);
        pto_store_vec_(to, v);
    }
    if (tail) {
        const pto_vec_ v = pto_load_partial_(src + at, tail);
        for (ptrdiff_t row = 0; row < rows; row++)
            pto_store_partial_(dst + (row * stride_bytes + at), v, tail);
    }
}

/* The flat form sees contiguous rows as one long run, which it writes in whole vectors. Only its
 * last store is partial, and in a tile none crosses a cache line. */

typedef struct {
    const char *src;
    ptrdiff_t bytes, size;
    pto_vec_ first, last; /* the row's first and last vector, or the row if that is shorter */
} pto_cycle_;

/* The vector that starts `at` bytes into the row and wraps round to its start. */
PTO_INLINE_ pto_vec_ pto_wrapping_vector_(const pto_cycle_ *row, ptrdiff_t at)
{
    const pto_vec_ lanes = {PTO_EACH_LANE_(8, PTO_LANE_PLUS_, 0)};
    if (row->bytes < PTO_VEC_BYTES_)
        return pto_shuffle2_(row->first, row->first, (lanes + (uint8_t)at) % (uint8_t)row->bytes,
                             row->size);
    return pto_shuffle2_(row->last, row->first, lanes + (uint8_t)(at + PTO_VEC_BYTES_ - row->bytes),
                         row->size);
}

PTO_INLINE_ pto_vec_ pto_cycle_vector_(const pto_cycle_ *row, ptrdiff_t at)
{
    return at + PTO_VEC_BYTES_ <= row->bytes ? pto_load_vec_(row->src + at)
                                             : pto_wrapping_vector_(row, at);
}

/* After how many vectors the run repeats, on the boundary of a cache line. */
#define PTO_FLAT_PERIOD_(bytes)                                                                    \
    ((bytes) / (((bytes) | PTO_LINE_BYTES_) & -((bytes) | PTO_LINE_BYTES_)) * PTO_LINE_VECTORS_)

#define PTO_FLAT_UNROLLS_(rows, bytes)                                                             \
    ((rows) * (bytes) <= PTO_L1_BYTES_ &&                                                          \
     (PTO_FLAT_PERIOD_(bytes) <= PTO_UNROLLED_VECTORS_ ||                                          \
      (rows) * (bytes) / PTO_VEC_BYTES_ <= PTO_UNROLLED_VECTORS_))

/* Makes each distinct cache line once, with constant offsets, and stores it wherever it recurs. */
PTO_INLINE_ void pto_repeat_unrolled_(char *dst, const pto_cycle_ *row, ptrdiff_t vectors)
{
    const ptrdiff_t period = PTO_FLAT_PERIOD_(row->bytes);
    const ptrdiff_t distinct = (ptrdiff_t)pto_min_(period, vectors);
    PTO_UNROLL_ALL_
    for (ptrdiff_t n = 0; n < distinct / PTO_LINE_VECTORS_; n++) { /* clang needs a step of 1 */
        const ptrdiff_t first = n * PTO_LINE_VECTORS_;
        pto_vec_ line[PTO_LINE_VECTORS_];
        PTO_UNROLL_ALL_
        for (ptrdiff_t k = 0; k < PTO_LINE_VECTORS_; k++)
            line[k] = pto_cycle_vector_(row, (first + k) * PTO_VEC_BYTES_ % row->bytes);
        PTO_UNROLL_SOME_
        for (ptrdiff_t again = first; again < vectors; again += period) {
            PTO_UNROLL_ALL_
            for (ptrdiff_t k = 0; k < PTO_LINE_VECTORS_; k++)
                pto_store_vec_(dst + (again + k) * PTO_VEC_BYTES_, line[k]);
        }
    }
}

PTO_INLINE_ void pto_store_copies_(char *dst, pto_vec_ v, ptrdiff_t distance, ptrdiff_t copies)
{
    PTO_UNROLL_ALL_
    for (ptrdiff_t k = 0; k < PTO_FLAT_COPIES_; k++)
        if (k < copies)
            pto_store_vec_(dst + k * distance, v);
}

/* Writes `copies` runs of `vectors`, one after another, as a loop. */
PTO_INLINE_ void pto_repeat_runs_(char *dst, const pto_cycle_ *row, ptrdiff_t vectors,
                                  ptrdiff_t copies)
{
    const ptrdiff_t length = vectors * PTO_VEC_BYTES_;
    const char *const end = dst + length;
    for (ptrdiff_t at = 0; dst < end; dst += PTO_VEC_BYTES_) {
        const ptrdiff_t stop = (ptrdiff_t)pto_min_(row->bytes, at + (end - dst));
        PTO_UNROLL_SOME_
        for (; at + PTO_VEC_BYTES_ <= stop; at += PTO_VEC_BYTES_, dst += PTO_VEC_BYTES_)
            pto_store_copies_(dst, pto_load_vec_(row->src + at), length, copies);
        if (dst == end)
            break;
        pto_store_copies_(dst, pto_wrapping_vector_(row, at), length, copies);
        at += PTO_VEC_BYTES_ - row->bytes;
        at = row->bytes < PTO_VEC_BYTES_ ? at % row->bytes : at;
    }
}

PTO_INLINE_ void pto_repeat_rolled_(char *dst, const pto_cycle_ *row, ptrdiff_t vectors)
{
    const ptrdiff_t period = PTO_FLAT_PERIOD_(row->bytes);
    const ptrdiff_t copies =
        PTO_KNOWN_(vectors) ? (ptrdiff_t)pto_min_(vectors / period, PTO_FLAT_COPIES_) : 0;
    ptrdiff_t done = 0;
    for (; copies > 1 && vectors - done >= copies * period; done += copies * period)
        pto_repeat_runs_(dst + done * PTO_VEC_BYTES_, row, period, copies);
    pto_repeat_runs_(dst + done * PTO_VEC_BYTES_, row, vectors - done, 1);
}

PTO_INLINE_ void pto_repeat_flat_(char *dst, const char *src, int64_t rows, ptrdiff_t bytes,
                                  ptrdiff_t size)
{
    const ptrdiff_t edge = (ptrdiff_t)pto_min_(bytes, PTO_VEC_BYTES_);
    const pto_cycle_ row = {src, bytes, size, pto_load_bytes_(src, edge),
                            pto_load_bytes_(src + bytes - edge, edge)};
    const ptrdiff_t total = (ptrdiff_t)rows * bytes, tail = total % PTO_VEC_BYTES_;
    const ptrdiff_t vectors = total / PTO_LINE_BYTES_ * PTO_LINE_VECTORS_;
    if (PTO_FOR_SPEED_ && PTO_KNOWN_(rows) && PTO_KNOWN_(bytes) && PTO_FLAT_UNROLLS_(rows, bytes))
        pto_repeat_unrolled_(dst, &row, vectors);
    else
        pto_repeat_rolled_(dst, &row, vectors);
    for (ptrdiff_t at = vectors * PTO_VEC_BYTES_; at < total - tail; at += PTO_VEC_BYTES_)
        pto_store_vec_(dst + at, pto_cycle_vector_(&row, at % bytes));
    if (tail)
        pto_store_partial_(dst + total - tail, pto_wrapping_vector_(&row, (total - tail) % bytes),
                           tail);
}

#endif
