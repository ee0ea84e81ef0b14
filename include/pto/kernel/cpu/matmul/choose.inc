/* The choice of a loop, once per method. b is K x N, unless it is boxed. */

#ifndef PTO_PACKED_BY_
#include "microkernel.inc"
#include "streamed.inc"
#endif

PTO_NOINLINE_ void pto_method_(multiply_dots)(const pto_product_ *p,
                                              const pto_factor_scales_ *scales)
{
    pto_multiply_dots_(pto_method_(method), p, scales);
}

#ifdef PTO_PACKED_BY_

PTO_NOINLINE_ void pto_method_(multiply_blocked)(const pto_product_ *p,
                                                 const pto_factor_scales_ *scales)
{
    pto_multiply_blocked_(pto_method_(method), p, scales, PTO_PACKED_BY_, 0);
}

#else

PTO_NOINLINE_ void pto_method_(multiply_blocked)(const pto_product_ *p,
                                                 const pto_factor_scales_ *scales)
{
    pto_multiply_blocked_(pto_method_(method), p, scales, pto_method_(panels),
                          pto_method_(multiply_in_place));
}

/* Rows of full tiles. The extents are constants, as in code that is made for the shape. */
PTO_INLINE_ void pto_method_(multiply_constant_rows)(const pto_product_ *p, char *buffer,
                                                     ptrdiff_t row, ptrdiff_t rows)
{
    pto_gemm_panel_ s = pto_result_panel_(p, row, 0, rows, p->b.max_cols, 0);
    pto_stage_a_(pto_method_(method), &s, buffer, p, 0, row, 0, (ptrdiff_t)p->a.max_cols);
    pto_read_b_in_place_(pto_method_(method), &s, &p->b, 0, 0);
    pto_method_(constant_panels)(pto_k_group_(&p->b) == 1, &s);
}

PTO_INLINE_ void pto_method_(multiply_constant)(const pto_product_ *p)
{
    enum { stages = PTO_B_BITS_(pto_method_(method)) < 32 };
    const ptrdiff_t rows = (ptrdiff_t)p->a.max_rows, depth = (ptrdiff_t)p->a.max_cols;
    pto_vec_ buffer[stages ? PTO_STRIP_BYTES_ / PTO_VEC_BYTES_ : 1];
    const ptrdiff_t fit = PTO_STRIP_BYTES_ / pto_staged_row_bytes_(pto_method_(method), depth);
    const ptrdiff_t strip = pto_reads_a_in_place_(pto_method_(method), &p->a, depth) || rows <= fit
                                ? rows
                                : fit / 6 * 6;
    for (ptrdiff_t row = 0; row < rows / strip * strip; row += strip)
        pto_method_(multiply_constant_rows)(p, (char *)buffer, row, strip);
    if (stages && rows % strip)
        pto_method_(multiply_constant_rows)(p, (char *)buffer, rows / strip * strip, rows % strip);
}

/* Both factors where they lie, with no blocks. */
PTO_INLINE_ void pto_method_(multiply_direct)(const pto_product_ *p)
{
    for (int64_t col = 0; col < p->d.cols;) {
        pto_gemm_panel_ s = pto_result_panel_(p, 0, col, p->d.rows, p->d.cols - col, 0);
        pto_stage_a_(pto_method_(method), &s, 0, p, 0, 0, 0, (ptrdiff_t)p->a.cols);
        pto_read_b_in_place_(pto_method_(method), &s, &p->b, 0, col);
        col += s.cols;
        if (pto_streams_b_(pto_method_(method), &s))
            pto_method_(multiply_in_place)(false, &s);
        else
            pto_method_(any_panels)(false, true, &s);
    }
}

#endif

PTO_INLINE_ bool pto_method_(multiply_by)(const pto_product_ *p, const pto_factor_scales_ *scales)
{
    const int method = pto_method_(method);
    if (pto_is_empty_(&p->d))
        return true;
#ifndef PTO_PACKED_BY_
    if (pto_suits_streaming_(method, p)) {
        pto_method_(multiply_streamed)(p);
        return true;
    }
    if (pto_suits_constant_code_(method, p)) {
        pto_method_(multiply_constant)(p);
        return true;
    }
    if (pto_suits_direct_(method, p)) {
        pto_method_(multiply_direct)(p);
        return true;
    }
#endif
    /* Were p itself passed, it would stay in memory under clang, and no constant would fold. */
    const pto_product_ copy = *p;
    if (pto_suits_dots_(method, p))
        pto_method_(multiply_dots)(&copy, scales);
    else
        pto_method_(multiply_blocked)(&copy, scales);
    return true;
}

#undef PTO_PACKED_BY_
#undef PTO_METHOD_
