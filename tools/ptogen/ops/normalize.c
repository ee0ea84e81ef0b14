/* Softmax and the norms. Their axis is by default the last. */
#include "../emit/nest.h"
#include "../ir/infer.h"
#include "lowering.h"

static unsigned last_axis(const tensor *t)
{
    return t->shape.rank ? 1U << (t->shape.rank - 1) : 0;
}

static bool infer_along_axes(graph *g, op *o)
{
    const tensor *x = input_of(o, 0);
    (void)g;
    if (!attr(o, "axis")->is_set)
        set_attr(o, "axis")->axes = last_axis(x);
    return check_float(o, x) && set_result(o, 0, x->dtype, x->shape);
}

/* Like pto_trowsoftmax, this gives zeros for a row that is all -infinity. Any other row has a
 * weight of 1, so raising the total to 1 changes only that case. */
static tensor *lower_softmax(const lowering *l, const op *o)
{
    const unsigned axes = attr(o, "axis")->axes;
    tensor *x = input_of(o, 0);
    if (axes == last_axis(x) && (!o->tile[1] || can_hold_rows(&x->shape, o->tile)))
        return NULL;
    x = widened(l, x);
    tensor *weights = binary(l, &op_expdif, x, reduced(l, &op_reduce_max, x, axes));
    tensor *total = with_scalar(l, &op_max, reduced(l, &op_reduce_sum, weights, axes),
                                (operand){.number = "1"});
    return cast(l, binary(l, &op_mul, weights, unary(l, &op_recip, total)), result_of(o)->dtype);
}

static void emit_softmax(nest *n, const op *o)
{
    emit_unary_call(n, o, "rowsoftmax");
}

const op_def op_softmax = {
    .name = "softmax",
    .min_inputs = 1,
    .max_inputs = 1,
    .results = 1,
    .attributes = ATTRIBUTES({"axis", .kind = AXES_ATTR}),
    .pattern = ROW_WISE,
    .infer = infer_along_axes,
    .lower = lower_softmax,
    .emit_tile = emit_softmax,
};

/* A weight or a bias with just the extents of the normalised axes lies along those axes. This gives
 * its shape with the other axes put in. Any other broadcasts as it is. */
static shape parameter_shape(const op *o, const tensor *t)
{
    const shape *whole = &input_of(o, 0)->shape;
    shape placed = {.rank = whole->rank};
    int left = t->shape.rank;
    for (int k = whole->rank - 1; k >= 0; k--) {
        const bool takes_one = left > 0 && attr(o, "axis")->axes >> k & 1;
        placed.at[k] = takes_one ? t->shape.at[--left] : constant(1);
        if (takes_one && placed.at[k] != whole->at[k])
            return t->shape;
    }
    bool is_trailing = true;
    for (int k = 0; k < t->shape.rank; k++)
        is_trailing &= extent_from_end(&placed, k) == extent_from_end(&t->shape, k);
    return left || is_trailing ? t->shape : placed;
}

static bool infer_norm(graph *g, op *o)
{
    if (!attr(o, "epsilon")->is_set)
        set_attr(o, "epsilon")->scalar.number = "1e-05";
    if (!infer_along_axes(g, o))
        return false;
    for (int k = 1; k < o->in.count; k++) {
        tensor placed = *input_of(o, k);
        placed.shape = parameter_shape(o, input_of(o, k));
        if (!check_float(o, &placed) || !check_broadcast(o, &placed, &input_of(o, 0)->shape))
            return false;
    }
    return true;
}

static tensor *inverse_deviation(const lowering *l, const op *o, tensor *variance)
{
    return unary(l, &op_rsqrt, with_scalar(l, &op_add, variance, attr(o, "epsilon")->scalar));
}

/* The weight and the bias. They are reshaped first, so that no view splits the nest. */
static list placed_parameters(const lowering *l, const op *o)
{
    list all = {0};
    for (int k = 1; k < o->in.count; k++)
        append(&all, reshaped(l, input_of(o, k), parameter_shape(o, input_of(o, k))));
    return all;
}

static tensor *finish_norm(const lowering *l, const op *o, tensor *x, const list *parameters)
{
    EACH (tensor, t, *parameters)
        x = binary(l, t_index == 0 ? &op_mul : &op_add, x, cast(l, t, x->dtype));
    return cast(l, x, result_of(o)->dtype);
}

/* Each use widens the input anew, as that is cheaper than storing it. */
static tensor *lower_rmsnorm(const lowering *l, const op *o)
{
    const list parameters = placed_parameters(l, o);
    tensor *input = input_of(o, 0), *x = widened(l, input);
    tensor *scale =
        inverse_deviation(l, o, mean(l, binary(l, &op_mul, x, x), attr(o, "axis")->axes));
    return finish_norm(l, o, binary(l, &op_mul, widened(l, input), scale), &parameters);
}

static tensor *centred(const lowering *l, const op *o, tensor *centre)
{
    return binary(l, &op_sub, widened(l, input_of(o, 0)), centre);
}

/* The corrected two-pass formula. The mean is rounded, and where the values are large beside their
 * spread that error would swamp the result. It is the mean of the centred values, and is taken off
 * them and off their variance. Each use centres the values anew, in its own map. */
static tensor *lower_layernorm(const lowering *l, const op *o)
{
    const unsigned axes = attr(o, "axis")->axes;
    const list parameters = placed_parameters(l, o);
    tensor *centre = mean(l, widened(l, input_of(o, 0)), axes), *x = centred(l, o, centre);
    tensor *squares = reduced(l, &op_reduce_sum, binary(l, &op_mul, x, x), axes);
    tensor *error = mean(l, centred(l, o, centre), axes);
    tensor *mean_square = divided_by_count(l, squares, &x->shape, axes);
    tensor *variance = binary(l, &op_sub, mean_square, binary(l, &op_mul, error, error));
    tensor *scale = inverse_deviation(l, o, unary(l, &op_relu, variance));
    x = binary(l, &op_sub, centred(l, o, centre), error);
    return finish_norm(l, o, binary(l, &op_mul, x, scale), &parameters);
}

#define NORM_OP(id, inputs)                                                                        \
    const op_def op_##id = {                                                                       \
        .name = #id,                                                                               \
        .min_inputs = 1,                                                                           \
        .max_inputs = inputs,                                                                      \
        .results = 1,                                                                              \
        .attributes = ATTRIBUTES({"axis", .kind = AXES_ATTR}, {"epsilon", .kind = NUMBER_ATTR}),   \
        .infer = infer_norm,                                                                       \
        .lower = lower_##id}

NORM_OP(rmsnorm, 2);
NORM_OP(layernorm, 3);
