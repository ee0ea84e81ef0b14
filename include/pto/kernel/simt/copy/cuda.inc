/* The copies of cuda.h, once per element width. */

/* Between any layouts in memory, for a region that is not empty. */
PTO_INLINE_ void pto_width_(copy_region)(pto_origin_ to, pto_origin_ from, uint32_t rows,
                                         uint32_t cols, bool down)
{
    const uint32_t size = PTO_ELEM_BYTES_;
    if ((pto_misfit_of_(to, size) | pto_misfit_of_(from, size) | cols * size) % PTO_CHUNK_BYTES_)
        pto_copy_runs_<pto_width_(word), 1>(to, from, rows, cols, 1, down);
    else
        pto_copy_runs_<uint4, 1>(to, from, rows, cols, PTO_CHUNK_BYTES_ / size, false);
}

/* What is left to a load or a store that was not of a whole tile. It is the least code that will
 * do, so as to take no registers from the usual case. The workers follow the tensor's contiguous
 * axis. */
PTO_INLINE_ void pto_width_(move_part)(bool stores, const pto_operand_ *tile,
                                       const pto_operand_ *tensor)
{
    const pto_origin_ inner = pto_origin_in_(tile, 0, 0), outer = pto_origin_in_(tensor, 0, 0);
    pto_width_(copy_region)(
        stores ? outer : inner, stores ? inner : outer, (uint32_t)tile->rows, (uint32_t)tile->cols,
        outer.col_stride_bytes != PTO_ELEM_BYTES_ && outer.row_stride_bytes == PTO_ELEM_BYTES_);
}

PTO_INLINE_ void pto_width_(copy_slot)(const pto_operand_ *dst, const pto_operand_ *src,
                                       pto_slot_ at)
{
    *(pto_width_(word) *)pto_slot_address_(dst, at) =
        *(const pto_width_(word) *)pto_slot_address_(src, at);
}

/* A slot and the next, in one access to memory. */
PTO_INLINE_ void pto_width_(copy_two_slots)(const pto_operand_ *dst, const pto_operand_ *src,
                                            pto_slot_ at)
{
    struct __attribute__((may_alias, aligned(2 * PTO_ELEM_BYTES_))) pair {
        pto_width_(word) first, second;
    };
    pto_width_(word) *to = (pto_width_(word) *)pto_slot_address_(dst, at),
                     *from = (pto_width_(word) *)pto_slot_address_(src, at);
    if (PTO_IN_REGISTERS_(src->kind)) {
        *(pair *)to = pair{from[0], from[1]};
    } else {
        const pair both = *(const pair *)from;
        to[0] = both.first;
        to[1] = both.second;
    }
}

PTO_INLINE_ bool pto_width_(has_aligned_pairs)(const pto_operand_ *t)
{
    const uintptr_t address = t->kind & PTO_VIEW_KIND_ ? (uintptr_t)t->data : PTO_ALIGN;
    return !PTO_IN_REGISTERS_(t->kind) && t->col_stride_bytes == PTO_ELEM_BYTES_ &&
           (address | (uintptr_t)t->row_stride_bytes) % (2 * PTO_ELEM_BYTES_) == 0;
}

/* One side at least is a fragment. */
PTO_INLINE_ void pto_width_(copy_fragment)(pto_spread_ spread, const pto_operand_ *dst,
                                           const pto_operand_ *src)
{
    if (spread.cols % 2 == 0 &&
        (pto_width_(has_aligned_pairs)(dst) || pto_width_(has_aligned_pairs)(src)))
        PTO_SWEEP_SLOTS_(spread, dst, 2, pto_width_(copy_two_slots), dst, src);
    else
        PTO_SWEEP_SLOTS_(spread, dst, 1, pto_width_(copy_slot), dst, src);
    pto_finish_reading_(dst, !PTO_IN_REGISTERS_(src->kind));
}

/* Copies the region of `tile`, which is dst or src, whatever their kinds. */
PTO_INLINE_ void pto_width_(copy_operand)(const pto_operand_ *dst, const pto_operand_ *src,
                                          const pto_operand_ *tile)
{
    if (PTO_IN_REGISTERS_(dst->kind | src->kind))
        pto_width_(copy_fragment)(pto_common_spread_(dst, src), dst, src);
    else if (!((dst->kind | src->kind) & PTO_BOXED))
        pto_width_(move)(dst->data, dst->row_stride_bytes, dst->col_stride_bytes, src->data,
                         src->row_stride_bytes, src->col_stride_bytes, tile);
    else if (!pto_is_empty_(tile))
        pto_width_(copy_region)(pto_origin_in_(dst, 0, 0), pto_origin_in_(src, 0, 0),
                                (uint32_t)tile->rows, (uint32_t)tile->cols, false);
}
