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
    value *x = input_value(n, o, 0);
    release(n, x);
    line(n->f, "pto_trowsoftmax(%s, %s);", result_value(n, o)->ref, x->ref);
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

static bool infer_norm(graph *g, op *o)
{
    if (!attr(o, "epsilon")->is_set)
        set_attr(o, "epsilon")->scalar.number = "1e-05";
    for (int k = 1; k < o->in.count; k++)
        if (!check_float(o, input_of(o, k)) ||
            !check_broadcast(o, input_of(o, k), &input_of(o, 0)->shape))
            return false;
    return infer_along_axes(g, o);
}

static tensor *centred(const lowering *l, tensor *x, tensor *centre)
{
    return centre ? binary(l, &op_sub, widened(l, x), centre) : widened(l, x);
}

/* If a tile cannot hold a row, computing the centred values again is cheaper than storing them. */
static tensor *lower_norm(const lowering *l, const op *o, bool subtracts_mean)
{
    const unsigned axes = attr(o, "axis")->axes;
    tensor *input = input_of(o, 0);
    const bool holds_rows =
        can_hold_rows(&input->shape, o->tile) && axes && axes == last_axis(input);
    input = holds_rows ? widened(l, input) : input;
    tensor *centre = subtracts_mean ? mean(l, widened(l, input), axes) : NULL;
    tensor *x = centred(l, input, centre);
    tensor *variance = mean(l, binary(l, &op_mul, x, x), axes);
    tensor *scale =
        unary(l, &op_rsqrt, with_scalar(l, &op_add, variance, attr(o, "epsilon")->scalar));
    x = binary(l, &op_mul, holds_rows ? x : centred(l, input, centre), scale);
    for (int k = 1; k < o->in.count; k++)
        x = binary(l, k == 1 ? &op_mul : &op_add, x, cast(l, input_of(o, k), x->dtype));
    return cast(l, x, result_of(o)->dtype);
}

static tensor *lower_rmsnorm(const lowering *l, const op *o)
{
    return lower_norm(l, o, false);
}

static tensor *lower_layernorm(const lowering *l, const op *o)
{
    return lower_norm(l, o, true);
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
