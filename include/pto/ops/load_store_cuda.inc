/* The ops of load_store_cuda.h, once per element width. */

PTO_INLINE_ bool pto_width_(transfer)(enum pto_direction_ direction, pto_site_ site,
                                      pto_operand_ *t, const void *memory, const pto_layout *layout,
                                      const pto_point_ *point)
{
    if (pto_try_whole_(direction, t, memory, layout, point))
        return true;
    const bool stores = direction == PTO_STORE_;
    pto_corner_ corner = {0, 0, 0, 0, 0};
    if (stores ? !pto_check_store_(site, t, memory, layout, point, &corner)
               : !pto_check_load_(site, t, memory, layout, point, &corner))
        return false;
    const pto_operand_ tensor = pto_tensor_operand_(memory, &corner, PTO_ELEM_BYTES_);
    if (!pto_has_whole_chunks_(t))
        pto_width_(copy_operand)(stores ? &tensor : t, stores ? t : &tensor, t);
    else if (!pto_is_empty_(t))
        pto_width_(move_part)(stores, t, &tensor);
    return true;
}

PTO_INLINE_ bool pto_width_(tload)(pto_site_ site, pto_operand_ dst, const void *memory,
                                   const pto_layout *layout, pto_point_ point)
{
    return pto_finish_(&dst, pto_width_(transfer)(PTO_LOAD_, site, &dst, memory, layout, &point));
}

/* Each load is one group of copies, even if it is empty, so that pto_wait_loads can count them. The
 * barrier is left to that, unless there is a region to record. */
PTO_INLINE_ bool pto_width_(tload_async)(pto_site_ site, pto_operand_ dst, const void *memory,
                                         const pto_layout *layout, pto_point_ point)
{
    const bool ok = pto_width_(transfer)(PTO_START_LOAD_, site, &dst, memory, layout, &point);
    pto_commit_copies_();
    return dst.kind & PTO_DYNAMIC ? pto_finish_(&dst, ok) : ok;
}

PTO_INLINE_ bool pto_width_(tstore)(pto_site_ site, void *memory, const pto_layout *layout,
                                    pto_operand_ src, pto_point_ point)
{
    const bool ok = pto_width_(transfer)(PTO_STORE_, site, &src, memory, layout, &point);
    pto_sync();
    return ok;
}

PTO_INLINE_ bool pto_width_(tmov)(pto_site_ site, pto_operand_ dst, pto_operand_ src)
{
    const bool ok = pto_read_region_(site, &src) &&
                    pto_prepare_dst_(site, &dst, src.rows, src.cols) &&
                    pto_check_same_or_disjoint_(site, &dst, &src);
    if (ok && !pto_same_data_(&dst, &src))
        pto_width_(copy_operand)(&dst, &src, &dst);
    return pto_finish_(&dst, ok);
}
