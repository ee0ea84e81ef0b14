/* conv_integer: exact i32 sums of bytes, less their zero points.
 *
 * With constant weights and one group it is a packed product (integer_products.c). Otherwise
 * it runs as convolutions in f32, each over so few channels that no sum passes 2^24, below which
 * f32 holds every integer. */
#include "../ir/infer.h"
#include "conv.h"
#include "quantised.h"

enum { IMAGE_ZERO = 2, WEIGHTS_ZERO, EXACT_PRODUCTS = MOST_INTEGER_TAPS };

static bool infer_conv_integer(graph *g, op *o)
{
    const tensor *w = input_of(o, CONV_WEIGHTS);
    (void)g;
    if (!check_conv_weights(o))
        return false;
    for (int k = CONV_IMAGE; k <= CONV_WEIGHTS; k++) {
        const tensor *t = input_of(o, k), *zero = input_of(o, IMAGE_ZERO + k);
        const expr *zeros = zero ? element_count(&zero->shape) : constant(1);
        if (t->dtype != DT_u8 && t->dtype != DT_i8)
            return error_at(o->where, "conv_integer takes u8 or i8, but %s", describe_tensor(t));
        if (zero && !check_same_dtype(o, t, zero))
            return false;
        if (!equals(zeros, 1) && (k == CONV_IMAGE || zeros != w->shape.at[0]))
            return error_at(o->where,
                            "%s, but a zero point has one element, or that of the weights one for "
                            "each channel of the result",
                            describe_tensor(zero));
    }
    if (sliding_of(o).taps > EXACT_PRODUCTS)
        return error_at(o->where, "conv_integer takes kernels of at most %d taps, but %s",
                        EXACT_PRODUCTS, describe_tensor(w));
    return set_sliding_result(o, DT_i32, w->shape.at[0]);
}

/* An input in f32, less its zero point, which lies along its first axis. */
static tensor *centred(const lowering *l, const op *o, int which)
{
    tensor *t = in_f32(l, input_of(o, which)), *zero = input_of(o, IMAGE_ZERO + which);
    shape along = t->shape;
    if (!zero)
        return t;
    for (int k = 0; k < along.rank; k++)
        along.at[k] = k ? constant(1) : element_count(&zero->shape);
    return folded(l, binary(l, &op_sub, t, folded_reshape(l, in_f32(l, zero), along)));
}

/* Of each group along an axis, `count` of its `all` channels, from `first`. */
static tensor *some_channels(const lowering *l, tensor *t, int axis, int64_t all, int64_t first,
                             int64_t count)
{
    shape to = t->shape, three = {3, {constant(1), constant(all), constant(1)}};
    const expr *groups = exact_quotient(to.at[axis], constant(all));
    if (count == all)
        return t;
    for (int k = 0; k < to.rank; k++)
        three.at[k > axis ? 2 : 0] =
            times(three.at[k > axis ? 2 : 0], k == axis ? groups : to.at[k]);
    op *part = derive(l, &op_view, folded_reshape(l, t, three));
    three.at[1] = constant(count);
    to.at[axis] = times(groups, constant(count));
    set_attr(part, "shape")->shape = set_attr(part, "valid")->shape = three;
    set_attr(part, "offset")->shape = (shape){3, {constant(0), constant(first), constant(0)}};
    return folded_reshape(l, folded(l, finish(l, part)), to);
}

static tensor *lower_conv_integer(const lowering *l, const op *o)
{
    tensor *packed =
        can_pack_conv(o, input_of(o, CONV_WEIGHTS)) ? lower_to_packed_conv(l, o) : NULL;
    if (packed)
        return packed;
    tensor *x = centred(l, o, CONV_IMAGE), *w = centred(l, o, CONV_WEIGHTS), *total = NULL;
    const int64_t all = constant_value(w->shape.at[1]), most = EXACT_PRODUCTS / sliding_of(o).taps;
    if (l->g->ops.count + all / most * 16 > MAX_OPS)
        fatal_error(o->where, format("the graph becomes more than the limit of %d ops", MAX_OPS));
    for (int64_t first = 0; first < all; first += most) {
        const int64_t count = all - first < most ? all - first : most;
        op *conv = derive(l, &op_conv, some_channels(l, x, x->shape.rank - 1, all, first, count));
        add_input(conv, some_channels(l, w, 1, all, first, count));
        copy_shared_attributes(conv, o);
        set_attr(conv, "direct")->flag = true;
        tensor *sums = cast(l, finish(l, conv), DT_i32);
        total = total ? binary(l, &op_add, total, sums) : sums;
    }
    return total;
}

const op_def op_conv_integer = {
    .name = "conv_integer",
    .min_inputs = 2,
    .max_inputs = 4,
    .results = 1,
    .attributes = ATTRIBUTES(CONV_ATTRIBUTES),
    .infer = infer_conv_integer,
    .lower = lower_conv_integer,
};
