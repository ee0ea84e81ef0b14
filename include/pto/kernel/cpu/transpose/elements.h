/* Copies a slice into the buffer element by element, for a matrix whose groups are single rows. */
#ifndef PTO_KERNEL_CPU_TRANSPOSE_ELEMENTS_H_
#define PTO_KERNEL_CPU_TRANSPOSE_ELEMENTS_H_

#include "fetching.h"

/* 8 or 16 bytes, with no mask. */
PTO_INLINE_ pto_wide_16_ pto_load_piece_(const char *src, ptrdiff_t piece)
{
    uint64_t low;
    if (piece == 16)
        return pto_load_bytes128_(src, 16);
    __builtin_memcpy(&low, src, sizeof low);
    const PTO_VECTOR_OF_(uint64_t, 16) v = {low, 0};
    return (pto_wide_16_)v;
}

PTO_INLINE_ void pto_move_piece_(char *dst, const char *src, ptrdiff_t piece)
{
    if (piece < PTO_VEC_BYTES_)
        __builtin_memcpy(dst, src, (size_t)piece);
    PTO_UNROLL_ALL_
    for (ptrdiff_t at = 0; at < PTO_LINE_BYTES_; at += PTO_VEC_BYTES_)
        if (at + PTO_VEC_BYTES_ <= piece)
            pto_store_vec_(dst + at, pto_load_vec_(src + at));
}

/* Less than a cache line, as two pieces that overlap. Masked stores are slow on some CPUs. */
PTO_INLINE_ void pto_copy_short_(char *dst, const char *src, ptrdiff_t bytes)
{
    PTO_UNROLL_ALL_
    for (int bit = 0; bit < 6; bit++)
        if (bytes >> bit == 1) {
            pto_move_piece_(dst, src, 1 << bit);
            pto_move_piece_(dst + bytes - (1 << bit), src + bytes - (1 << bit), 1 << bit);
        }
}

/* An element is `piece` bytes if `exact`. Otherwise its last piece steps back, and only a piece of
 * a whole line may have to repeat. This pays for all its turns but the last. */
PTO_INLINE_ void pto_move_element_(char *dst, const char *src, ptrdiff_t bytes, ptrdiff_t piece,
                                   bool exact, pto_fetcher_ *f)
{
    if (!exact)
        pto_move_piece_(dst, src, piece);
    for (ptrdiff_t at = piece; piece == PTO_LINE_BYTES_ && at < bytes - piece; at += piece) {
        pto_move_piece_(dst + at, src + at, piece);
        if (at % PTO_TURN_BYTES_ == 0)
            pto_keep_pace_(f, PTO_TURN_BYTES_);
    }
    pto_move_piece_(dst + bytes - piece, src + bytes - piece, piece);
}

PTO_INLINE_ void pto_copy_elements_by_(ptrdiff_t piece, bool exact, char *buffer, const char *src,
                                       const pto_matrix_ *m, ptrdiff_t rows, pto_fetcher_ *f)
{
    const ptrdiff_t bytes = exact ? piece : m->element_bytes, columns = m->columns;
    const ptrdiff_t stretch = bytes < PTO_TURN_BYTES_ ? PTO_TURN_BYTES_ / bytes : 1;
    size_t moved = 0;
    for (ptrdiff_t row = 0; row < rows; row++) {
        const char *from = src + m->row[row];
        char *const corner = buffer + m->group[row];
        for (ptrdiff_t column = 0; column < columns;) {
            const ptrdiff_t end = (ptrdiff_t)pto_min_(column + stretch, columns);
            moved += (size_t)((end - column) * ((bytes - 1) % PTO_TURN_BYTES_ + 1));
            for (; exact && column + 4 <= end; column += 4, from += 4 * piece) {
                PTO_UNROLL_ALL_
                for (ptrdiff_t k = 0; k < 4; k++)
                    pto_move_piece_(corner + m->column[column + k], from + k * piece, piece);
            }
            for (; column < end; column++, from += bytes)
                pto_move_element_(corner + m->column[column], from, bytes, piece, exact, f);
            moved = pto_keep_pace_(f, moved);
        }
    }
}

PTO_NOINLINE_ void pto_copy_elements_(char *buffer, const char *src, const pto_matrix_ *m,
                                      ptrdiff_t rows, pto_fetcher_ *f)
{
    if (m->element_bytes >= PTO_LINE_BYTES_)
        pto_copy_elements_by_(PTO_LINE_BYTES_, false, buffer, src, m, rows, f);
    PTO_UNROLL_ALL_
    for (int bit = 0; bit < 6; bit++)
        if (bit < 5 && m->element_bytes == 1 << bit)
            pto_copy_elements_by_(1 << bit, true, buffer, src, m, rows, f);
        else if (bit > 0 && m->element_bytes >> bit == 1)
            pto_copy_elements_by_(1 << bit, false, buffer, src, m, rows, f);
}

#endif
