/* What depends on the format of the weights: reading, quantising and multiplying by them. */
#include "views.h"

/* A view of type `type` of some rows of w, each of `cols` elements. */
#define ROWS_OF(type, element, data, rows, cols)                                                   \
    type##_at((element *)(data) + (rows).first * (cols), (rows).count, cols, cols)

/* Some rows of a matrix. Only the view of its format is bound. */
typedef struct {
    floats f32;
    halves f16, scales;
    bfloats bf16;
    bytes q8;
    nibbles q4;
} weight_views;

static weight_views views_of(const llm_matrix *w, range rows)
{
    weight_views v = {0};
    switch ((llm_format)w->format) {
    case LLM_F32: v.f32 = ROWS_OF(floats, float, w->values, rows, w->cols); break;
    case LLM_F16: v.f16 = ROWS_OF(halves, pto_f16, w->values, rows, w->cols); break;
    case LLM_BF16: v.bf16 = ROWS_OF(bfloats, pto_bf16, w->values, rows, w->cols); break;
    case LLM_Q8: v.q8 = ROWS_OF(bytes, pto_i8, w->values, rows, w->cols); break;
    case LLM_Q4: v.q4 = ROWS_OF(nibbles, pto_i4x2, w->values, rows, w->cols / 2); break;
    }
    if (w->scales)
        v.scales = ROWS_OF(halves, pto_f16, w->scales, rows, blocks_in(w->cols));
    return v;
}

void read_rows(floats *dst, const llm_matrix *w, range rows)
{
    const weight_views v = views_of(w, rows);
    switch ((llm_format)w->format) {
    case LLM_F32: pto_tmov(dst, &v.f32); break;
    case LLM_F16: pto_tcvt(dst, &v.f16, PTO_CAST_RINT); break;
    case LLM_BF16: pto_tcvt(dst, &v.bf16, PTO_CAST_RINT); break;
    case LLM_Q8: pto_tdequant_block(dst, &v.q8, &v.scales); break;
    case LLM_Q4: pto_tdequant_block(dst, &v.q4, &v.scales); break;
    }
}

#define QUANTISE(source)                                                                           \
    if (to->format == LLM_Q8)                                                                      \
        pto_tquant_block(&dst.q8, source, &dst.scales);                                            \
    else                                                                                           \
        pto_tquant_block(&dst.q4, source, &dst.scales)

PTO_DISPATCH(void, llm_quantise, (const llm_matrix *to, const llm_matrix *from), (to, from))
{
    const weight_views src = views_of(from, all(from->rows));
    weight_views dst = views_of(to, all(from->rows));
    if (from->format == LLM_F32) {
        QUANTISE(&src.f32);
    } else if (from->format == LLM_F16) {
        QUANTISE(&src.f16);
    } else {
        QUANTISE(&src.bf16);
    }
}

void quantise_rows(activations x, range rows)
{
    if (!x.quantised)
        return;
    const floats values = part_of(x, rows, all(x.cols));
    bytes quantised = ROWS_OF(bytes, pto_i8, x.quantised, rows, x.cols);
    floats scales = ROWS_OF(floats, float, x.scales, rows, blocks_in(x.cols));
    pto_tquant_block(&quantised, &values, &scales);
}

/* dst = x times the transpose of some rows of w, plus their bias. */
void multiply(floats *dst, activations x, const llm_matrix *w, range outputs)
{
    const weight_views v = views_of(w, outputs);
    if (w->scales) {
        const bytes a = ROWS_OF(bytes, pto_i8, x.quantised, all(x.rows), x.cols);
        const floats a_scales = ROWS_OF(floats, float, x.scales, all(x.rows), blocks_in(x.cols));
        if (w->format == LLM_Q8)
            pto_tmatmul_block(dst, &a, &a_scales, &v.q8, &v.scales);
        else
            pto_tmatmul_block(dst, &a, &a_scales, &v.q4, &v.scales);
    } else {
        const floats a = part_of(x, all(x.rows), all(x.cols));
        if (w->format == LLM_F32)
            pto_tmatmul_nt(dst, &a, &v.f32);
        else if (w->format == LLM_F16)
            pto_tmatmul_nt(dst, &a, &v.f16);
        else
            pto_tmatmul_nt(dst, &a, &v.bf16);
    }
    if (w->bias) {
        const float_row bias = float_row_at(w->bias + outputs.first, 1, outputs.count, 0);
        pto_tmap(dst, (y, dst), (b, &bias), y + b);
    }
}
