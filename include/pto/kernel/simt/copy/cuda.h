/* CUDA's own copies: of whole tiles, and to or from boxed tiles and fragments. CUDA has one address
 * space, so a part of a tensor is an operand too: a view, with any strides. */
#ifndef PTO_KERNEL_SIMT_COPY_CUDA_H_
#define PTO_KERNEL_SIMT_COPY_CUDA_H_

#include "../sweep.h"

/* Whether a shared tile's region, which need not have been read or checked, is all of it. */
PTO_INLINE_ bool pto_is_whole_(const pto_operand_ *t)
{
    return !(t->kind & PTO_DYNAMIC) || *(const pto_word_64_ *)t->region ==
                                           ((uint64_t)t->max_cols << 32 | (uint64_t)t->max_rows);
}

enum pto_direction_ { PTO_LOAD_, PTO_START_LOAD_, PTO_STORE_ };

PTO_INLINE_ uint32_t pto_chunks_in_row_(const pto_operand_ *t)
{
    return (uint32_t)t->row_stride_bytes / PTO_CHUNK_BYTES_;
}

/* A chunk of a whole tile, and its place in the tensor. */
typedef struct {
    uint4 *inner, *outer;
} pto_chunk_;

/* The chunk at (row, col) + (down, right). Those two are constants, and `right` a multiple of the
 * swizzle's span, so that they become part of the instructions. */
PTO_INLINE_ pto_chunk_ pto_chunk_at_(const pto_operand_ *t, char *tensor,
                                     ptrdiff_t row_stride_bytes, uint32_t row, uint32_t col,
                                     uint32_t down, uint32_t right)
{
    const uint32_t offset = col * PTO_CHUNK_BYTES_, more = right * PTO_CHUNK_BYTES_;
    const uint32_t pitch = (uint32_t)t->row_stride_bytes;
    const uint32_t swizzle = pto_swizzle_(pto_swizzle_span_(t), row + down % 8);
    const pto_chunk_ chunk = {
        (uint4 *)(t->data + (row * pitch + (offset ^ swizzle)) + (down * pitch + more)),
        (uint4 *)(tensor + (row * row_stride_bytes + offset) + down * row_stride_bytes + more)};
    return chunk;
}

/* It makes all the loads before any store, as bandwidth comes from loads in flight. */
PTO_INLINE_ void pto_move_chunks_(enum pto_direction_ direction, const pto_chunk_ *chunks,
                                  uint32_t count)
{
    uint4 held[PTO_LOADS_IN_FLIGHT_];
    PTO_UNROLL_ALL_
    for (uint32_t k = 0; k < PTO_LOADS_IN_FLIGHT_; k++)
        if (k < count && direction == PTO_START_LOAD_)
            pto_start_chunk_copy_(chunks[k].inner, chunks[k].outer);
        else if (k < count)
            held[k] = *(direction == PTO_STORE_ ? chunks[k].inner : chunks[k].outer);
    PTO_UNROLL_ALL_
    for (uint32_t k = 0; k < PTO_LOADS_IN_FLIGHT_; k++)
        if (k < count && direction != PTO_START_LOAD_)
            *(direction == PTO_STORE_ ? chunks[k].outer : chunks[k].inner) = held[k];
}

/* Moves a whole tile with no loop, and says so, if the work-group has this constant number of
 * workers and they share the tile evenly. A row has a warp of them, or more if there are few rows.
 */
PTO_INLINE_ bool pto_try_unrolled_(uint32_t workers, enum pto_direction_ direction,
                                   const pto_operand_ *t, char *tensor, ptrdiff_t row_stride_bytes)
{
    const uint32_t rows = (uint32_t)t->max_rows, cols = pto_chunks_in_row_(t), most_moves = 16;
    const uint32_t across =
        (uint32_t)pto_min_(cols, rows * PTO_WARP_ < workers ? workers / rows : PTO_WARP_);
    const uint32_t down = workers / across, moves = rows * cols / workers;
    if (workers % across || cols % across || rows % down || moves > most_moves ||
        (uint32_t)pto_workers() != workers)
        return false;
    const uint32_t row = (uint32_t)pto_worker() / across, col = (uint32_t)pto_worker() % across;
    PTO_UNROLL_ALL_
    for (uint32_t done = 0; done < moves; done += PTO_LOADS_IN_FLIGHT_) {
        pto_chunk_ chunks[PTO_LOADS_IN_FLIGHT_];
        PTO_UNROLL_ALL_
        for (uint32_t k = 0; k < PTO_LOADS_IN_FLIGHT_; k++)
            chunks[k] = pto_chunk_at_(t, tensor, row_stride_bytes, row, col,
                                      (done + k) / (cols / across) * down,
                                      (done + k) % (cols / across) * across);
        pto_move_chunks_(direction, chunks, moves - done);
    }
    return true;
}

/* Moves all of a tile that has whole chunks, from or to aligned, contiguous rows. After an op on a
 * fragment the compiler knows the number of workers, and keeps just one of these ways. */
PTO_INLINE_ void pto_move_whole_(enum pto_direction_ direction, const pto_operand_ *t, char *tensor,
                                 ptrdiff_t row_stride_bytes)
{
    if (pto_try_unrolled_(256, direction, t, tensor, row_stride_bytes) ||
        pto_try_unrolled_(128, direction, t, tensor, row_stride_bytes))
        return;
    const uint32_t cols = pto_chunks_in_row_(t), all = (uint32_t)t->max_rows * cols;
    PTO_NO_UNROLL_
    for (uint32_t k = (uint32_t)pto_worker(); k < all; k += (uint32_t)pto_workers()) {
        const pto_chunk_ chunk =
            pto_chunk_at_(t, tensor, row_stride_bytes, k / cols, k % cols, 0, 0);
        pto_move_chunks_(direction, &chunk, 1);
    }
}

/* One side of a copy: where (row, col) of an operand is. */
typedef struct {
    char *data;
    ptrdiff_t row_stride_bytes, col_stride_bytes;
    uint32_t swizzle_span, row, col;
} pto_origin_;

PTO_INLINE_ pto_origin_ pto_origin_in_(const pto_operand_ *t, int64_t row, int64_t col)
{
    const pto_origin_ origin = {
        t->data,       t->row_stride_bytes, t->col_stride_bytes, pto_swizzle_span_(t),
        (uint32_t)row, (uint32_t)col};
    return origin;
}

PTO_INLINE_ char *pto_address_from_(pto_origin_ o, uint32_t row, uint32_t col)
{
    return o.data +
           ((o.row + row) * o.row_stride_bytes +
            ((o.col + col) * o.col_stride_bytes ^ pto_swizzle_(o.swizzle_span, o.row + row)));
}

/* The bits that keep a side from being read in aligned runs of adjacent elements. */
PTO_INLINE_ uint32_t pto_misfit_of_(pto_origin_ o, ptrdiff_t size)
{
    return (uint32_t)(uintptr_t)o.data | (uint32_t)o.row_stride_bytes | o.col * (uint32_t)size |
           (o.col_stride_bytes != size);
}

/* Copies rows x cols elements in units of `run` adjacent ones. With `down`, consecutive workers
 * take consecutive rows. */
template <class Unit, int in_flight>
PTO_INLINE_ void pto_copy_runs_(pto_origin_ to, pto_origin_ from, uint32_t rows, uint32_t cols,
                                uint32_t run, bool down)
{
    const uint32_t lines = down ? cols : rows;
    pto_cursor_ at = pto_first_cursor_(down ? rows : cols / run);
    PTO_NO_UNROLL_
    while (at.row < lines) {
        Unit held[in_flight], *places[in_flight];
        PTO_UNROLL_ALL_
        for (int k = 0; k < in_flight; k++, at = pto_next_cursor_(at)) {
            const uint32_t row = down ? at.col : at.row, col = down ? at.row : at.col * run;
            places[k] = at.row < lines ? (Unit *)pto_address_from_(to, row, col) : nullptr;
            if (places[k])
                held[k] = *(const Unit *)pto_address_from_(from, row, col);
        }
        PTO_UNROLL_ALL_
        for (int k = 0; k < in_flight; k++)
            if (places[k])
                *places[k] = held[k];
    }
}

#define PTO_BODY_ "../../kernel/simt/copy/cuda.inc"
#include "../../../core/instantiate/each_width.h"

#endif
