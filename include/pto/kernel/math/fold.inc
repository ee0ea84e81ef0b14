/* Folding vectors into one, and a vector into one lane, once per dtype. */

PTO_INLINE_ PTO_REG_ pto_dtype_(fold)(int fold, PTO_REG_ so_far, PTO_REG_ next)
{
    if (fold == PTO_MAX_OF_NUMBERS_)
        return PTO_AT_LEAST_(next, so_far);
    return fold == PTO_SUM_OF_       ? pto_compute_(add)(so_far, next)
           : fold == PTO_PRODUCT_OF_ ? pto_compute_(mul)(so_far, next)
                                     : pto_compute_(minmax_nan)(fold == PTO_MAX_OF_, next, so_far);
}

/* Up to a vector's elements, with a value in the other lanes that does not change the result. */
PTO_INLINE_ PTO_REG_ pto_dtype_(load_for_fold)(int fold, PTO_LOCAL const char *p, ptrdiff_t count)
{
    const PTO_REG_ v = pto_dtype_(load)(p, count);
    if (fold == PTO_SUM_OF_ || count == pto_dtype_(lanes))
        return v;
    return pto_compute_(select)(pto_width_(first_lanes)(count), v,
                                fold == PTO_PRODUCT_OF_ ? PTO_SPLAT_(1)
                                                        : pto_dtype_(load_splat)(p));
}

/* Folds n > 0 runs of `count` elements, `stride_bytes` apart, in four independent chains. */
PTO_INLINE_ PTO_REG_ pto_dtype_(fold_block)(int fold, PTO_LOCAL const char *p,
                                            ptrdiff_t stride_bytes, ptrdiff_t n, ptrdiff_t count)
{
    PTO_REG_ first = pto_dtype_(load)(p, count);
    ptrdiff_t done = 1;
    if (!PTO_ONE_LANE_ && n >= 4) {
        PTO_REG_ second = pto_dtype_(load)(p + stride_bytes, count),
                 third = pto_dtype_(load)(p + 2 * stride_bytes, count),
                 fourth = pto_dtype_(load)(p + 3 * stride_bytes, count);
        for (done = 4; n - done >= 4; done += 4) {
            first = pto_dtype_(fold)(fold, first, pto_dtype_(load)(p + done * stride_bytes, count));
            second = pto_dtype_(fold)(fold, second,
                                      pto_dtype_(load)(p + (done + 1) * stride_bytes, count));
            third = pto_dtype_(fold)(fold, third,
                                     pto_dtype_(load)(p + (done + 2) * stride_bytes, count));
            fourth = pto_dtype_(fold)(fold, fourth,
                                      pto_dtype_(load)(p + (done + 3) * stride_bytes, count));
        }
        first = pto_dtype_(fold)(fold, pto_dtype_(fold)(fold, first, second),
                                 pto_dtype_(fold)(fold, third, fourth));
    }
    for (; done < n; done++)
        first = pto_dtype_(fold)(fold, first, pto_dtype_(load)(p + done * stride_bytes, count));
    return first;
}

/* The same for any n. A long sum of floats goes block by block; each chain then has PTO_SUM_BLOCK_
 * terms. */
PTO_INLINE_ PTO_REG_ pto_dtype_(fold_runs)(int fold, PTO_LOCAL const char *p,
                                           ptrdiff_t stride_bytes, ptrdiff_t n, ptrdiff_t count)
{
#if PTO_FLOATING_
    const ptrdiff_t block = PTO_ONE_LANE_ ? PTO_SUM_BLOCK_ : 4 * PTO_SUM_BLOCK_;
    if (fold == PTO_SUM_OF_ && PTO_UNLIKELY_(n > block)) {
        pto_compute_(kahan) sum = pto_compute_(kahan_zero)();
        for (ptrdiff_t done = 0; done < n; done += block)
            pto_compute_(kahan_add)(
                &sum, pto_dtype_(fold_block)(fold, p + done * stride_bytes, stride_bytes,
                                             (ptrdiff_t)pto_min_(block, n - done), count));
        return sum.value;
    }
#endif
    return pto_dtype_(fold_block)(fold, p, stride_bytes, n, count);
}

/* One level of a tree that leaves each of several vectors' folds in a lane of its own, in order. */
PTO_INLINE_ PTO_REG_ pto_dtype_(fold_pairs)(int fold, int level, PTO_REG_ a, PTO_REG_ b)
{
    const PTO_UINT_ x = pto_compute_(bits)(a), y = pto_compute_(bits)(b);
    return pto_dtype_(fold)(fold, pto_compute_(of_bits)(pto_width_(unzip_fast)(level, false, x, y)),
                            pto_compute_(of_bits)(pto_width_(unzip_fast)(level, true, x, y)));
}

/* The levels from `first` on, for one vector. From 0, that leaves its fold in every lane. */
PTO_INLINE_ PTO_REG_ pto_dtype_(fold_lanes)(int fold, PTO_REG_ v, int first)
{
    PTO_UNROLL_ALL_
    for (int level = 0; level < 6; level++)
        if (level >= first && 1 << level < pto_dtype_(lanes))
            v = pto_dtype_(fold_pairs)(fold, level, v, v);
    return v;
}

/* The fold of a row of cols > 0 elements, in every lane. */
PTO_INLINE_ PTO_REG_ pto_dtype_(fold_row)(int fold, PTO_LOCAL const char *p, ptrdiff_t cols)
{
    const ptrdiff_t lanes = pto_dtype_(lanes), whole = (ptrdiff_t)((size_t)cols / (size_t)lanes),
                    tail = cols - whole * lanes;
    PTO_REG_ v = PTO_SPLAT_(0);
    if (whole)
        v = pto_dtype_(fold_runs)(fold, p, lanes * PTO_ELEM_BYTES_, whole, lanes);
    if (tail) {
        const PTO_REG_ rest =
            pto_dtype_(load_for_fold)(fold, p + whole * lanes * PTO_ELEM_BYTES_, tail);
        v = whole ? pto_dtype_(fold)(fold, v, rest) : rest;
    }
    return pto_dtype_(fold_lanes)(fold, v, 0);
}

/* Writes `count` adjacent results. Those of f16 and bf16 may be f32. */
PTO_INLINE_ void pto_dtype_(store_results)(pto_results_ to, ptrdiff_t first, PTO_REG_ v,
                                           ptrdiff_t count)
{
    if (to.size == PTO_ELEM_BYTES_)
        pto_dtype_(store)(to.data + first * to.stride_bytes, v, count);
    else
        pto_compute_(store)(to.data + first * to.stride_bytes, v, count);
}
