/* The choice of a loop, once per dtype of factor. */

PTO_NOINLINE_ void pto_dtype_(multiply_packed)(const pto_product_ *given)
{
    const pto_product_ p = *given;
    const ptrdiff_t kc = pto_dtype_(kc);
    for (ptrdiff_t col = 0; col < p.d.cols; col += PTO_NR_BYTES_ / p.d.size) {
        pto_gemm_panel_ s = pto_result_panel_(&p, p.d.rows, col, p.d.cols);
        for (ptrdiff_t k = 0; k == 0 || k < p.a.cols; k += kc) {
            pto_dtype_(multiply_kc_block)(false, &p, s, col, k,
                                          (ptrdiff_t)pto_min_(kc, p.a.cols - k));
            s.c = s.d;
            s.c_row = s.d_row;
            s.adds = true;
        }
    }
}

#if PTO_REAL_

/* For f32 and f64 in full tiles: the extents are constants, as in code made for the shape. */
PTO_INLINE_ void pto_dtype_(multiply_known)(const pto_product_ *p, int64_t cols)
{
    const int64_t rows = p->a.max_rows, depth = p->a.max_cols, width = PTO_NR_BYTES_ / p->d.size,
                  whole = cols / width * width;
    for (int64_t col = 0; col < whole; col += width) {
        pto_gemm_panel_ s = pto_unpacked_panel_(p, rows, col, cols, depth);
        s.cols = (ptrdiff_t)width;
        pto_compute_(constant_panel)(&s);
    }
    if (whole < cols) {
        const pto_gemm_panel_ s = pto_unpacked_panel_(p, rows, whole, cols, depth);
        pto_compute_(constant_panel)(&s);
    }
}

PTO_INLINE_ void pto_dtype_(multiply_direct)(const pto_product_ *p)
{
    const int64_t cols = p->form == PTO_BY_TRANSPOSE_ ? p->b.max_rows : p->b.max_cols;
    if (pto_is_full_(&p->a) && pto_is_full_(&p->b) && PTO_KNOWN_(cols) &&
        (!(p->b.kind & PTO_BOXED) || cols % pto_panel_width_(&p->b) == 0)) {
        pto_dtype_(multiply_known)(p, cols);
        return;
    }
    for (int64_t col = 0; col < p->d.cols;) {
        const pto_gemm_panel_ s = pto_unpacked_panel_(p, p->d.rows, col, p->d.cols, p->a.cols);
        pto_dtype_(multiply_panel)(false, &s);
        col += s.cols;
    }
}

#else

/* For narrow factors in full row-major tiles, one KC block deep: the extents are constants. */
PTO_INLINE_ bool pto_dtype_(is_known)(const pto_product_ *p)
{
    return pto_is_full_(&p->a) && pto_is_full_(&p->b) && PTO_KNOWN_(p->b.max_cols) &&
           p->form != PTO_BY_TRANSPOSE_ && p->a.max_cols <= pto_dtype_(kc) &&
           !((p->a.kind | p->b.kind) & (PTO_BOXED | PTO_COL_MAJOR));
}

PTO_INLINE_ void pto_dtype_(multiply_known)(const pto_product_ *p)
{
    const ptrdiff_t depth = (ptrdiff_t)p->a.max_cols, cols = (ptrdiff_t)p->b.max_cols,
                    width = PTO_NR_BYTES_ / 4, whole = cols / width * width;
    for (ptrdiff_t col = 0; col < whole; col += width) {
        pto_gemm_panel_ s = pto_result_panel_(p, p->a.max_rows, col, cols);
        s.cols = width;
        pto_dtype_(multiply_kc_block)(true, p, s, col, 0, depth);
    }
    if (whole < cols)
        pto_dtype_(multiply_kc_block)(true, p, pto_result_panel_(p, p->a.max_rows, whole, cols),
                                      whole, 0, depth);
}

#endif

PTO_INLINE_ bool pto_dtype_(multiply)(const pto_product_ *p)
{
    if (pto_is_empty_(&p->d))
        return true;
#if PTO_REAL_
    if (pto_needs_no_packing_(p)) {
        pto_dtype_(multiply_direct)(p);
        return true;
    }
#else
    if (pto_dtype_(is_known)(p)) {
        pto_dtype_(multiply_known)(p);
        return true;
    }
#endif
    /* Passed by value, the product would stay in memory under clang, and no constant would fold. */
    const pto_product_ copy = *p;
    pto_dtype_(multiply_packed)(&copy);
    return true;
}
