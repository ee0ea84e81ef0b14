/* ONNX's activations. Those that are no graph op are formulas, which fuse into one map. */
#include "elementwise.h"
#include "families.h"

static tensor *argument(onnx_node *n)
{
    return in_full_precision(n, input(n, 0));
}

static tensor *as_result(onnx_node *n, tensor *y)
{
    return cast_to(n, y, input(n, 0)->dtype);
}

static double alpha(onnx_node *n, float absent)
{
    return (double)float_attribute(n, "alpha", absent);
}

static tensor *scaled(onnx_node *n, tensor *x, double factor)
{
    return factor == 1 ? x : apply_number(n, &op_mul, x, factor);
}

/* x, but `other` where it is negative. */
static tensor *unless_negative(onnx_node *n, tensor *x, tensor *other)
{
    return choose(n, apply_number(n, &op_less, x, 0), tensor_operand(other), tensor_operand(x));
}

static tensor *import_leaky_relu(onnx_node *n)
{
    tensor *x = argument(n);
    return as_result(n, unless_negative(n, x, scaled(n, x, alpha(n, 0.01F))));
}

static tensor *import_prelu(onnx_node *n)
{
    tensor *x = input(n, 0);
    return unless_negative(n, x, combine(n, &op_mul, x, input(n, 1)));
}

/* Where x is negative, factor * (e^(rate * x) - 1). */
static tensor *exponential_unit(onnx_node *n, double factor, double rate)
{
    tensor *x = argument(n), *power = apply1(n, &op_exp, scaled(n, x, rate));
    return unless_negative(n, x, scaled(n, apply_number(n, &op_sub, power, 1), factor));
}

static tensor *import_elu(onnx_node *n)
{
    return as_result(n, exponential_unit(n, alpha(n, 1), 1));
}

static tensor *import_selu(onnx_node *n)
{
    const double gamma = (double)float_attribute(n, "gamma", 1.05070102F);
    return as_result(n, scaled(n, exponential_unit(n, alpha(n, 1.67326319F), 1), gamma));
}

static tensor *import_celu(onnx_node *n)
{
    const double factor = alpha(n, 1);
    if (factor == 0)
        refuse(n, "'alpha' may not be 0");
    return as_result(n, exponential_unit(n, factor, 1 / factor));
}

static tensor *import_gelu(onnx_node *n)
{
    const bool is_exact = equal(string_attribute(n, "approximate", "none"), "none");
    return apply1(n, is_exact ? &op_gelu : &op_gelu_tanh, input(n, 0));
}

static tensor *hard_sigmoid(onnx_node *n, tensor *x, double slope, double offset)
{
    tensor *line = apply_number(n, &op_add, scaled(n, x, slope), offset);
    return apply_number(n, &op_min, apply_number(n, &op_max, line, 0), 1);
}

static tensor *import_hard_sigmoid(onnx_node *n)
{
    const double slope = alpha(n, 0.2F), offset = (double)float_attribute(n, "beta", 0.5F);
    return as_result(n, hard_sigmoid(n, argument(n), slope, offset));
}

static tensor *import_hard_swish(onnx_node *n)
{
    tensor *x = argument(n);
    return as_result(n, apply2(n, &op_mul, x, hard_sigmoid(n, x, 1.0 / 6, 0.5)));
}

static tensor *import_swish(onnx_node *n)
{
    if (alpha(n, 1) == 1)
        return apply1(n, &op_silu, input(n, 0));
    tensor *x = argument(n), *gate = apply1(n, &op_sigmoid, scaled(n, x, alpha(n, 1)));
    return as_result(n, apply2(n, &op_mul, x, gate));
}

/* max(x, 0) + ln(1 + e^-|x|), which cannot overflow. What the sum with 1 rounds away is added back,
 * as it is the whole result for a very negative x. */
static tensor *import_softplus(onnx_node *n)
{
    tensor *x = argument(n);
    tensor *small = apply1(n, &op_exp, apply1(n, &op_neg, apply1(n, &op_abs, x)));
    tensor *sum = apply_number(n, &op_add, small, 1);
    tensor *lost = apply2(n, &op_sub, small, apply_number(n, &op_sub, sum, 1));
    tensor *logarithm = apply2(n, &op_add, apply1(n, &op_log, sum), lost);
    return as_result(n, apply2(n, &op_add, apply1(n, &op_relu, x), logarithm));
}

static tensor *import_softsign(onnx_node *n)
{
    tensor *x = argument(n), *size = apply_number(n, &op_add, apply1(n, &op_abs, x), 1);
    return as_result(n, apply2(n, &op_div, x, size));
}

/* tanh(softplus(x)) is p / (p + 2), where p = e^x (e^x + 2). Past 20 that is 1, even in f64. */
static tensor *import_mish(onnx_node *n)
{
    tensor *x = argument(n), *power = apply1(n, &op_exp, apply_number(n, &op_min, x, 20));
    tensor *p = apply2(n, &op_mul, power, apply_number(n, &op_add, power, 2));
    tensor *gate = apply2(n, &op_div, p, apply_number(n, &op_add, p, 2));
    return as_result(n, apply2(n, &op_mul, x, gate));
}

static tensor *import_thresholded_relu(onnx_node *n)
{
    tensor *x = argument(n), *passes = apply_number(n, &op_greater, x, alpha(n, 1));
    return as_result(n, choose(n, passes, tensor_operand(x), number_operand(0)));
}

/* Before opset 13, the axis and all those after it count as one. */
static unsigned softmax_axes(onnx_node *n)
{
    return n->opset < 13 ? trailing_axes(n, 1)
                         : 1U << axis_in(n, int_attribute(n, "axis", -1), input(n, 0)->shape.rank);
}

static tensor *import_softmax(onnx_node *n)
{
    tensor *x = input(n, 0);
    const shape *whole = &x->shape;
    const unsigned axes = softmax_axes(n);
    const int first = __builtin_ctz(axes);
    shape rows = *whole;
    if (axes >> first > 1) {
        rows.rank = first + 1;
        rows.at[first] = count_between(whole, first, whole->rank);
    }
    op *o = start_op(n, &op_softmax, reshape_to(n, x, rows));
    set_attr(o, "axis")->axes = 1U << first;
    return reshape_to(n, end_op(n, o), *whole);
}

/* The largest is taken off anew for each use, as that is cheaper than storing the difference. */
static tensor *import_log_softmax(onnx_node *n)
{
    const unsigned axes = softmax_axes(n);
    tensor *x = argument(n), *largest = reduce_over(n, &op_reduce_max, x, axes);
    tensor *total = reduce_over(n, &op_reduce_sum, apply2(n, &op_expdif, x, largest), axes);
    tensor *logarithm = apply1(n, &op_log, total);
    return as_result(n, apply2(n, &op_sub, apply2(n, &op_sub, x, largest), logarithm));
}

const onnx_op onnx_activation_ops[] = {
    {"Relu", import_unary, "", &op_relu},
    {"LeakyRelu", import_leaky_relu, "alpha", NULL},
    {"PRelu", import_prelu, "", NULL},
    {"Elu", import_elu, "alpha", NULL},
    {"Selu", import_selu, "alpha gamma", NULL},
    {"Celu", import_celu, "alpha", NULL},
    {"Gelu", import_gelu, "approximate=none|tanh", NULL},
    {"Tanh", import_unary, "", &op_tanh},
    {"Sigmoid", import_unary, "", &op_sigmoid},
    {"HardSigmoid", import_hard_sigmoid, "alpha beta", NULL},
    {"HardSwish", import_hard_swish, "", NULL},
    {"Swish", import_swish, "alpha", NULL},
    {"Softplus", import_softplus, "", NULL},
    {"Softsign", import_softsign, "", NULL},
    {"Mish", import_mish, "", NULL},
    {"ThresholdedRelu", import_thresholded_relu, "alpha", NULL},
    {"Softmax", import_softmax, "axis", NULL},
    {"LogSoftmax", import_log_softmax, "axis", NULL},
    {0},
};
