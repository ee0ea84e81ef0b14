/* ONNX's norms. Halves are normalised in f32 and f64 in f64, whatever stash_type says. */
#include "elementwise.h"
#include "families.h"
#include "pad.h"

#include <math.h>

static double epsilon(onnx_node *n)
{
    return (double)float_attribute(n, "epsilon", 1e-5F);
}

static tensor *normalised(onnx_node *n, tensor *x, unsigned axes, tensor *weight, tensor *bias)
{
    op *o = start_op(n, n->op->def, x);
    add_input(o, weight);
    if (bias)
        add_input(o, bias);
    set_attr(o, "axis")->axes = axes;
    set_attr(o, "epsilon")->scalar = number_operand(epsilon(n));
    return end_op(n, o);
}

static tensor *inverse_deviation(onnx_node *n, tensor *variance)
{
    return apply1(n, &op_rsqrt, apply_number(n, &op_add, variance, epsilon(n)));
}

static void set_statistics(onnx_node *n, unsigned axes)
{
    const dtype dt = dtype_attribute(n, "stash_type", DT_f32);
    tensor *x = in_full_precision(n, input(n, 0));
    tensor *mean = reduce_over(n, &op_reduce_mean, x, axes), *centred = apply2(n, &op_sub, x, mean);
    tensor *variance = reduce_over(n, &op_reduce_mean, apply2(n, &op_mul, centred, centred), axes);
    set_output(n, 1, cast_to(n, mean, dt));
    set_output(n, 2, cast_to(n, inverse_deviation(n, variance), dt));
}

static tensor *import_layer_norm(onnx_node *n)
{
    const unsigned axes = trailing_axes(n, -1);
    if (wants_output(n, 1) || wants_output(n, 2))
        set_statistics(n, axes);
    return normalised(n, input(n, 0), axes, input(n, 1), optional_input(n, 2));
}

/* The result has the weight's dtype. */
static tensor *import_rms_norm(onnx_node *n)
{
    const unsigned axes = trailing_axes(n, -1);
    tensor *x = input(n, 0), *weight = input(n, 1);
    x = x->dtype == weight->dtype ? x : in_full_precision(n, x);
    return cast_to(n, normalised(n, x, axes, weight, NULL), weight->dtype);
}

/* Lays a tensor along the channels, the second axis. In opset 7 it may go on over later axes. */
static tensor *per_channel(onnx_node *n, tensor *t, const tensor *x)
{
    shape placed = t->shape;
    while (placed.rank < x->shape.rank - 1)
        add_axis(n, &placed, constant(1));
    return reshape_to(n, cast_to(n, t, x->dtype), placed);
}

/* It is a product and a sum, with factors that are folded if the statistics are constants. */
static tensor *import_batch_norm(onnx_node *n)
{
    enum { WEIGHT = 1, BIAS, MEAN, VARIANCE };
    tensor *x = in_full_precision(n, input(n, 0)), *given[VARIANCE + 1];
    for (int k = WEIGHT; k <= VARIANCE; k++)
        given[k] = per_channel(n, input(n, k), x);
    tensor *factor = apply2(n, &op_mul, given[WEIGHT], inverse_deviation(n, given[VARIANCE]));
    tensor *shift = apply2(n, &op_sub, given[BIAS], apply2(n, &op_mul, given[MEAN], factor));
    tensor *product = apply2(n, &op_mul, x, factor);
    if (!same_shape(&product->shape, &x->shape))
        refuse(n, "%s, which does not fit the channels of %s", describe_tensor(input(n, WEIGHT)),
               type_text(input(n, 0)));
    return cast_to(n, apply2(n, &op_add, product, shift), input(n, 0)->dtype);
}

/* A layernorm of each group of channels. `weights` is how many a group has. */
static tensor *normalised_in_groups(onnx_node *n, const expr *groups, const expr *channels,
                                    const expr *weights)
{
    tensor *x = input(n, 0);
    const shape *whole = &x->shape, per_group = {3, {groups, weights, constant(1)}};
    const expr *points = count_between(whole, 2, whole->rank);
    const shape grouped = {4, {whole->at[0], groups, channels, points}};
    tensor *weight = reshape_to(n, input(n, 1), per_group),
           *bias = reshape_to(n, input(n, 2), per_group);
    const unsigned last_two = 3U << 2;
    return reshape_to(n, normalised(n, reshape_to(n, x, grouped), last_two, weight, bias), *whole);
}

static tensor *import_instance_norm(onnx_node *n)
{
    require_rank(n, input(n, 0), 2, MAX_RANK);
    return normalised_in_groups(n, input(n, 0)->shape.at[1], constant(1), constant(1));
}

/* Before opset 21, a group has one weight for all its channels. */
static tensor *import_group_norm(onnx_node *n)
{
    tensor *x = input(n, 0);
    const int64_t groups = required_int_attribute(n, "num_groups");
    require_rank(n, x, 2, MAX_RANK);
    const expr *all = x->shape.at[1];
    if (groups < 1 || groups > INT32_MAX || (is_constant(all) && constant_value(all) % groups))
        refuse(n, "%s, whose channels do not make %lld groups", describe_tensor(x),
               (long long)groups);
    const expr *channels = apply_function(QUOTIENT, all, constant(groups));
    return normalised_in_groups(n, constant(groups), channels,
                                n->opset < 21 ? constant(1) : channels);
}

/* As a divisor, 1 takes the place of 0. */
static tensor *divided_unless_zero(onnx_node *n, tensor *x, tensor *divisor)
{
    return apply2(n, &op_div, x, choose(n, divisor, tensor_operand(divisor), number_operand(1)));
}

/* The values are first divided by the largest, so that their squares neither overflow nor vanish.
 */
static tensor *import_lp_norm(onnx_node *n)
{
    tensor *x = in_full_precision(n, input(n, 0));
    const unsigned axes = 1U << axis_in(n, int_attribute(n, "axis", -1), x->shape.rank);
    const bool squares = int_attribute(n, "p", 2) == 2;
    tensor *largest = reduce_over(n, &op_reduce_max, apply1(n, &op_abs, x), axes);
    tensor *is_finite = apply_number(n, &op_less, largest, INFINITY);
    x = divided_unless_zero(n, x, choose(n, is_finite, tensor_operand(largest), number_operand(1)));
    tensor *sums = reduce_over(n, &op_reduce_sum,
                               squares ? apply2(n, &op_mul, x, x) : apply1(n, &op_abs, x), axes);
    x = divided_unless_zero(n, x, squares ? apply1(n, &op_sqrt, sums) : sums);
    return cast_to(n, x, input(n, 0)->dtype);
}

/* The power is taken through a logarithm, so that it stays in the map. */
static tensor *import_lrn(onnx_node *n)
{
    tensor *x = in_full_precision(n, input(n, 0));
    const int64_t size = required_int_attribute(n, "size");
    require_rank(n, x, 2, MAX_RANK);
    if (size < 1 || size > MAX_OPS)
        refuse(n, "'size' must be from 1 to %d", MAX_OPS);
    tensor *squares = pad_with_zeros(n, apply2(n, &op_mul, x, x), 1, (size - 1) / 2, size / 2);
    tensor *y = slice_along(n, squares, 1, constant(0), x->shape.at[1]);
    for (int64_t k = 1; k < size; k++)
        y = apply2(n, &op_add, y, slice_along(n, squares, 1, constant(k), x->shape.at[1]));
    y = apply_number(n, &op_mul, y, (double)float_attribute(n, "alpha", 1e-4F) / (double)size);
    y = apply1(n, &op_log, apply_number(n, &op_add, y, (double)float_attribute(n, "bias", 1)));
    y = apply1(n, &op_exp, apply_number(n, &op_mul, y, -(double)float_attribute(n, "beta", 0.75F)));
    return cast_to(n, apply2(n, &op_mul, x, y), input(n, 0)->dtype);
}

const onnx_op onnx_norm_ops[] = {
    {"LayerNormalization", import_layer_norm, "axis epsilon stash_type=dtype", &op_layernorm},
    {"RMSNormalization", import_rms_norm, "axis epsilon stash_type=dtype", &op_rmsnorm},
    {"BatchNormalization", import_batch_norm, "epsilon momentum spatial training_mode=0", NULL},
    {"InstanceNormalization", import_instance_norm, "epsilon", &op_layernorm},
    {"GroupNormalization", import_group_norm, "epsilon num_groups stash_type=dtype", &op_layernorm},
    {"LpNormalization", import_lp_norm, "axis p=1|2", NULL},
    {"LRN", import_lrn, "alpha beta bias size", NULL},
    {0},
};
