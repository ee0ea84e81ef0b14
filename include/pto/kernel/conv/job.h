/* A convolution's operands, and what is done to its finished sums. */
#ifndef PTO_KERNEL_CONV_JOB_H_
#define PTO_KERNEL_CONV_JOB_H_

#include "sliding.h"

#define PTO_CONV_LANES_ ((ptrdiff_t)pto_lanes_f32_)
#define PTO_F32_BYTES_ ((ptrdiff_t)sizeof(float))
#define PTO_CONV_VECTOR_BYTES_ (PTO_CONV_LANES_ * PTO_F32_BYTES_)

/* A checked call. acc.size is 0 if nothing is added. */
typedef struct {
    pto_sliding_ s;
    pto_operand_ weights, bias, acc;
    ptrdiff_t panel_rows; /* of the weights */
    bool clamps;
    float low, high;
} pto_conv_;

/* The first weight of a channel of the result. */
PTO_INLINE_ PTO_LOCAL const char *pto_weights_of_(const pto_conv_ *c, ptrdiff_t col)
{
    const ptrdiff_t width = (ptrdiff_t)c->weights.cols;
    return pto_address_(&c->weights, col / width * c->panel_rows, col % width);
}

PTO_WARNINGS_OFF_

/* For one vector of channels. It is a local copy, which the stores cannot change. */
typedef struct {
    pto_reg_f32_ bias, low, high;
    PTO_LOCAL char *dst;
    PTO_LOCAL const char *acc;
    ptrdiff_t dst_row, acc_row, count;
    bool adds, clamps;
} pto_ending_;

PTO_INLINE_ void pto_prepare_ending_(pto_ending_ *e, const pto_conv_ *c, ptrdiff_t col,
                                     ptrdiff_t count)
{
    e->bias = pto_load_f32_(pto_address_(&c->bias, 0, col), count);
    e->low = pto_splat_f32_(c->low);
    e->high = pto_splat_f32_(c->high);
    e->dst = pto_address_(&c->s.dst, 0, col);
    e->adds = c->acc.size;
    e->acc = e->adds ? pto_address_(&c->acc, 0, col) : e->dst;
    e->dst_row = c->s.dst.row_stride_bytes;
    e->acc_row = c->acc.row_stride_bytes;
    e->count = count;
    e->clamps = c->clamps;
}

PTO_INLINE_ pto_reg_f32_ pto_clamp_sum_(const pto_ending_ *e, pto_reg_f32_ sum)
{
    return pto_minmax_f32_(false, e->high, pto_minmax_f32_(true, e->low, sum));
}

/* For a sum that has its bias. */
PTO_INLINE_ void pto_end_sum_(const pto_ending_ *e, ptrdiff_t row, pto_reg_f32_ sum)
{
    if (e->adds)
        sum += pto_load_f32_(e->acc + row * e->acc_row, e->count);
    pto_store_f32_(e->dst + row * e->dst_row, e->clamps ? pto_clamp_sum_(e, sum) : sum, e->count);
}

PTO_WARNINGS_ON_

#endif
