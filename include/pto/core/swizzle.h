/* CUDA's boxed layout: row-major, but with the 16-byte chunks of each row in an order of their own.
 *
 * ldmatrix reads the same chunk of eight rows at once. An exclusive or of the chunk's offset with
 * bits of the row's number puts those eight in different banks, and leaves a whole row as free of
 * conflicts as it was.
 */
#ifndef PTO_CORE_SWIZZLE_H_
#define PTO_CORE_SWIZZLE_H_

#include "operand.h"

#define PTO_CHUNK_BYTES_ 16
#define PTO_BYTES_OF_ALL_BANKS_ 128

/* Whether each row of a shared tile is whole, aligned chunks. It is a constant. */
PTO_INLINE_ bool pto_has_whole_chunks_(const pto_operand_ *t)
{
    return !(t->kind & (PTO_VIEW_KIND_ | PTO_COL_MAJOR | PTO_FRAGMENT_KIND_)) &&
           PTO_ALIGN % PTO_CHUNK_BYTES_ == 0 && t->row_stride_bytes % PTO_CHUNK_BYTES_ == 0;
}

/* The span of bytes within which chunks change places, for rows this far apart. */
PTO_INLINE_ uint32_t pto_span_of_pitch_(int64_t bytes)
{
    return (uint32_t)pto_clamp_(PTO_CHUNK_BYTES_, bytes & -bytes, PTO_BYTES_OF_ALL_BANKS_);
}

/* A span of one chunk means that none move. */
PTO_INLINE_ uint32_t pto_swizzle_span_(const pto_operand_ *t)
{
    return t->kind & PTO_BOXED ? pto_span_of_pitch_(t->max_cols * t->size) : PTO_CHUNK_BYTES_;
}

/* What to xor a byte offset in this row with. */
PTO_INLINE_ uint32_t pto_swizzle_(uint32_t span, uint32_t row)
{
    return row * (span / 8) & (span - PTO_CHUNK_BYTES_);
}

/* The address of an element of a tile or view in any layout. A tile's offsets fit 32 bits. */
PTO_INLINE_ char *pto_swizzled_address_(const pto_operand_ *t, uint32_t row, uint32_t col)
{
    if (t->kind & PTO_VIEW_KIND_)
        return pto_address_(t, row, col);
    return t->data +
           (row * (uint32_t)t->row_stride_bytes +
            (col * (uint32_t)t->col_stride_bytes ^ pto_swizzle_(pto_swizzle_span_(t), row)));
}

#endif
