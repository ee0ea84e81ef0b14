/* Lays out the weights of a convolution. That is done here if they are constants, and otherwise on
 * each call. */
#include "../ir/constant.h"
#include "conv.h"

#include <pto/core/conv_config.h>
#include <string.h>

static int64_t count_of(const tensor *t)
{
    return constant_value(element_count(&t->shape));
}

static shape matrix(int64_t rows, int64_t columns)
{
    return (shape){2, {constant(rows), constant(columns)}};
}

/* A constant of f16 or bf16 is twice as large in f32, which fold_constant would refuse. */
tensor *in_f32(const lowering *l, tensor *t)
{
    if (!t->data || t->dtype == DT_f32)
        return cast(l, t, DT_f32);
    const int64_t count = count_of(t);
    float *wide = allocate((size_t)count * sizeof *wide);
    for (int64_t k = 0; k < count; k++)
        wide[k] = (float)element_value(t, k);
    return new_constant(l, DT_f32, t->shape, wide);
}

tensor *zero_bias(const lowering *l, dtype dt, const expr *channels)
{
    return new_constant(l, dt, (shape){1, {channels}},
                        allocate((size_t)(constant_value(channels) * dtype_bytes(dt))));
}

tensor *rearranged(const lowering *l, tensor *t, shape as, const int *perm, shape to)
{
    op *o = derive(l, &op_transpose, folded_reshape(l, t, as));
    memcpy(set_attr(o, "perm")->perm, perm, (size_t)as.rank * sizeof *perm);
    return folded_reshape(l, folded(l, finish(l, o)), to);
}

tensor *padded_rows(const lowering *l, tensor *t, int64_t rows, int64_t columns)
{
    enum { MOST_GROWTH = 64 };
    const int64_t given = count_of(t) / rows, size = dtype_bytes(t->dtype);
    t = folded_reshape(l, t, matrix(rows, given));
    if (given == columns)
        return t;
    if (t->data && columns / given < MOST_GROWTH) {
        char *data = allocate((size_t)(rows * columns * size));
        for (int64_t row = 0; row < rows; row++)
            memcpy(data + row * columns * size, (const char *)t->data + row * given * size,
                   (size_t)(given * size));
        return new_constant(l, t->dtype, matrix(rows, columns), data);
    }
    op *o = derive(l, &op_assemble, t);
    shape *corner = NEW(shape);
    *corner = matrix(0, 0);
    set_attr(o, "shape")->shape = matrix(rows, columns);
    append(&set_attr(o, "offsets")->items, corner);
    return finish(l, o);
}

/* As pto_twinograd_weights, for panels that have `run` elements for each of their nine taps. */
static tensor *transformed(const lowering *l, const tensor *w, int64_t run)
{
    const int64_t count = count_of(w), width = constant_value(w->shape.at[1]);
    const float *from = w->data;
    float *all = allocate(4 * (size_t)count * sizeof *all), *to = all;
    double g[36][9];
    for (int k = 0; k < 36 * 9; k++)
        g[k / 9][k % 9] = (double)pto_winograd_g_(k / 9 / 6, k % 9 / 3) *
                          (double)pto_winograd_g_(k / 9 % 6, k % 3);
    for (int64_t panel = 0; panel < count / (9 * run); panel++, from += 9 * run)
        for (int point = 0; point < 36; point++)
            for (int64_t k = 0; k < run; k++) {
                double sum = 0;
                for (int tap = 0; tap < 9; tap++)
                    sum += g[point][tap] * (double)from[tap * run + k];
                *to++ = (float)sum;
            }
    return new_constant(l, DT_f32, matrix(4 * count / width, width), all);
}

tensor *packed_weights(const lowering *l, tensor *w, int64_t groups, const char **method)
{
    const int64_t out = constant_value(w->shape.at[0]) / groups,
                  in = constant_value(w->shape.at[1]), taps = count_of(w) / groups / out / in,
                  width = panel_width(out), panels = (out + width - 1) / width;
    if (equal(*method, "depthwise"))
        return rearranged(l, w, matrix(groups, taps), (const int[]){1, 0}, matrix(taps, groups));
    const shape axes = {4,
                        {constant(groups * panels), constant(width), constant(in), constant(taps)}};
    w = rearranged(l, padded_rows(l, w, groups, panels * width * in * taps), axes,
                   (const int[]){0, 3, 2, 1}, matrix(groups * panels * taps * in, width));
    *method = w->data ? *method : "direct";
    return equal(*method, "winograd") ? transformed(l, w, in * width) : w;
}
