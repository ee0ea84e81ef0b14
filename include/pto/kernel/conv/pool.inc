/* Pooling, once per dtype. */

PTO_INLINE_ void pto_dtype_(max_of_window)(const pto_pooled_ *p, ptrdiff_t col, ptrdiff_t count)
{
#if PTO_FLOATING_
    PTO_REG_ largest = -PTO_INFINITY_;
#else
    PTO_REG_ largest = PTO_SPLAT_(PTO_SIGNED_ ? PTO_BIT_(PTO_LANE_BITS_ - 1) : 0);
#endif
    PTO_EACH_TAP_ (p, at)
        largest = pto_compute_(minmax_nan)(
            true, pto_dtype_(load)(p->src + (at + col * PTO_ELEM_BYTES_), count), largest);
    pto_dtype_(store)(pto_pooled_result_(p, col * PTO_ELEM_BYTES_), largest, count);
}

PTO_DEFINE_POOL_(pto_dtype_(max_pool), pto_dtype_(max_pool_element), pto_dtype_(lanes),
                 pto_dtype_(max_of_window))

#if PTO_FLOATING_
PTO_INLINE_ void pto_dtype_(average_of_window)(const pto_pooled_ *p, ptrdiff_t col, ptrdiff_t count)
{
    PTO_REG_ sum = PTO_SPLAT_(0);
    PTO_EACH_TAP_ (p, at)
        sum += pto_dtype_(load)(p->src + (at + col * PTO_ELEM_BYTES_), count);
    pto_dtype_(store)(pto_pooled_result_(p, col * PTO_ELEM_BYTES_), sum / PTO_SPLAT_(p->divisor),
                      count);
}

PTO_DEFINE_POOL_(pto_dtype_(average_pool), pto_dtype_(average_pool_element), pto_dtype_(lanes),
                 pto_dtype_(average_of_window))
#endif
