/* Boxes plain factors for the length of a product.
 *
 * ldmatrix reads eight rows at once, and in a plain tile whose rows are 128 bytes apart that takes
 * eight passes. If the warps read a factor often enough, it costs less to swizzle it where it lies,
 * and to swizzle it back afterwards: four passes in all.
 */
#ifndef PTO_KERNEL_SIMT_MATMUL_BOX_IN_PLACE_H_
#define PTO_KERNEL_SIMT_MATMUL_BOX_IN_PLACE_H_

#include "tensor_cores.h"

typedef struct {
    bool a, b;
} pto_boxing_;

PTO_INLINE_ bool pto_pays_to_box_(const pto_factor_ *f, int64_t reads)
{
    const int64_t passes = pto_span_of_pitch_(f->tile.row_stride_bytes) / PTO_CHUNK_BYTES_;
    return !(f->tile.kind & PTO_BOXED) && pto_has_whole_chunks_(&f->tile) &&
           pto_suits_ldmatrix_(f) && reads * passes > reads + 4;
}

/* Whether a and b may be one tile. */
PTO_INLINE_ bool pto_are_alike_(const pto_factor_ *a, const pto_factor_ *b)
{
    return a->tile.kind == b->tile.kind && a->tile.max_rows == b->tile.max_rows &&
           a->tile.max_cols == b->tile.max_cols;
}

/* The swizzle undoes itself. A chunk trades places with one that its own warp holds. */
PTO_INLINE_ void pto_swizzle_in_place_(const pto_operand_ *t)
{
    const uint32_t pitch = (uint32_t)t->row_stride_bytes, bytes = (uint32_t)t->rows * pitch;
    const uint32_t per_warp = PTO_WARP_ * PTO_CHUNK_BYTES_,
                   first = (uint32_t)pto_worker() * PTO_CHUNK_BYTES_;
    const uint32_t step = (uint32_t)pto_workers() / PTO_WARP_ * per_warp;
    const uint32_t end = (bytes + per_warp - 1) / per_warp * per_warp;
    const bool whole_warps = t->max_rows * pitch % per_warp == 0 && !(t->kind & PTO_DYNAMIC);
    PTO_NO_UNROLL_
    for (uint32_t at = first < step ? first : end; at < end; at += step) {
        uint4 chunk = {};
        if (whole_warps || at < bytes)
            chunk = *(const uint4 *)(t->data + at);
        __syncwarp();
        if (whole_warps || at < bytes)
            *(uint4 *)(t->data + (at ^ pto_swizzle_(pto_span_of_pitch_(pitch), at / pitch))) =
                chunk;
    }
}

PTO_INLINE_ void pto_swizzle_factors_(pto_boxing_ boxing, const pto_factor_ *a,
                                      const pto_factor_ *b)
{
    if (boxing.a)
        pto_swizzle_in_place_(&a->tile);
    if (boxing.b && !(pto_are_alike_(a, b) && pto_same_data_(&a->tile, &b->tile)))
        pto_swizzle_in_place_(&b->tile);
}

/* The counts are how often each factor is read. `kinds` is that of all the operands, as a view
 * might show any part of a factor. */
PTO_INLINE_ pto_boxing_ pto_box_factors_(pto_factor_ *a, int64_t reads_of_a, pto_factor_ *b,
                                         int64_t reads_of_b, int kinds)
{
    pto_boxing_ boxing = {false, false};
    if (kinds & PTO_VIEW_KIND_)
        return boxing;
    boxing = {pto_pays_to_box_(a, reads_of_a), pto_pays_to_box_(b, reads_of_b)};
    if (pto_are_alike_(a, b))
        boxing.a = boxing.b = boxing.a || boxing.b;
    pto_swizzle_factors_(boxing, a, b);
    if (boxing.a || boxing.b)
        pto_sync();
    a->tile.kind |= boxing.a ? PTO_BOXED : 0;
    b->tile.kind |= boxing.b ? PTO_BOXED : 0;
    return boxing;
}

/* The op's last barrier must follow this. */
PTO_INLINE_ void pto_unbox_factors_(pto_boxing_ boxing, const pto_factor_ *a, const pto_factor_ *b)
{
    if (boxing.a || boxing.b)
        pto_sync();
    pto_swizzle_factors_(boxing, a, b);
}

#endif
