/* ONNX's reductions, and its other ops that run along an axis. */
#include "elementwise.h"
#include "families.h"
#include "pad.h"

#include <math.h>

/* If there are none, the op's other steps still apply, such as the squares of ReduceSumSquare. */
static unsigned reduced_axes(onnx_node *n)
{
    const int rank = input(n, 0)->shape.rank;
    const integers listed = constant_list(n, "axes", 1);
    return listed.count || int_attribute(n, "noop_with_empty_axes", 0) ? axes_in(n, listed, rank)
                                                                       : (1U << rank) - 1;
}

static tensor *reduce(onnx_node *n, const op_def *def, tensor *x)
{
    return reduce_over(n, def, x, reduced_axes(n));
}

/* Casts it to the input's dtype, and drops the reduced axes unless they are to be kept. */
static tensor *as_result(onnx_node *n, tensor *y)
{
    const unsigned dropped = int_attribute(n, "keepdims", 1) ? 0 : reduced_axes(n);
    shape left = {0};
    for (int k = 0; k < y->shape.rank; k++)
        if (!(dropped >> k & 1))
            add_axis(n, &left, y->shape.at[k]);
    return reshape_to(n, cast_to(n, y, input(n, 0)->dtype), left);
}

static tensor *import_reduction(onnx_node *n)
{
    tensor *y = reduce(n, n->op->def, input(n, 0));
    /* The minimum of no truth values is true, and not 255. */
    return as_result(n, input_is_bool(n, 0) ? apply_number(n, &op_min, y, 1) : y);
}

static tensor *import_mean(onnx_node *n)
{
    tensor *x = input(n, 0);
    if (is_float(x->dtype))
        return import_reduction(n);
    const unsigned axes = reduced_axes(n);
    const expr *count = constant(1);
    for (int k = 0; k < x->shape.rank; k++)
        count = axes >> k & 1 ? times(count, x->shape.at[k]) : count;
    tensor *sums = reduce(n, &op_reduce_sum, cast_to(n, x, is_signed(x->dtype) ? DT_i64 : DT_u64));
    return as_result(n, apply_expression(n, &op_div, sums, count));
}

static tensor *import_l1(onnx_node *n)
{
    return as_result(n, reduce(n, &op_reduce_sum, apply1(n, &op_abs, input(n, 0))));
}

static tensor *sum_of_squares(onnx_node *n, tensor *x)
{
    return reduce(n, &op_reduce_sum, apply2(n, &op_mul, x, x));
}

static tensor *import_l2(onnx_node *n)
{
    return as_result(n, apply1(n, &op_sqrt, sum_of_squares(n, in_floats(n, input(n, 0)))));
}

static tensor *import_sum_square(onnx_node *n)
{
    return as_result(n, sum_of_squares(n, in_full_precision(n, input(n, 0))));
}

static tensor *log_of_sum(onnx_node *n, tensor *x)
{
    return apply1(n, &op_log, reduce(n, &op_reduce_sum, x));
}

static tensor *import_log_sum(onnx_node *n)
{
    return as_result(n, log_of_sum(n, in_floats(n, input(n, 0))));
}

/* The largest is taken out so that no power overflows, unless it is infinite. */
static tensor *import_log_sum_exp(onnx_node *n)
{
    tensor *x = in_floats(n, input(n, 0)), *largest = reduce(n, &op_reduce_max, x);
    tensor *is_finite = apply_number(n, &op_less, apply1(n, &op_abs, largest), INFINITY);
    tensor *shift = choose(n, is_finite, tensor_operand(largest), number_operand(0));
    tensor *rest = log_of_sum(n, apply1(n, &op_exp, apply2(n, &op_sub, x, shift)));
    return as_result(n, apply2(n, &op_add, rest, shift));
}

/* The same places along an axis, counted from its other end. */
static tensor *mirrored(onnx_node *n, tensor *places, const expr *extent)
{
    return apply_operands(n, &op_sub, (operand){.value = minus(extent, constant(1))},
                          tensor_operand(places));
}

static tensor *reversed(onnx_node *n, tensor *x, int axis)
{
    const expr *extent = x->shape.at[axis];
    return take_along(n, x, mirrored(n, counting(n, constant(0), extent), extent), axis);
}

static tensor *import_arg_extreme(onnx_node *n)
{
    tensor *x = input(n, 0);
    const int axis = axis_in(n, int_attribute(n, "axis", 0), x->shape.rank);
    const bool takes_last = int_attribute(n, "select_last_index", 0);
    op *o = start_op(n, n->op->def, takes_last ? reversed(n, x, axis) : x);
    set_attr(o, "axis")->axes = 1U << axis;
    set_attr(o, "keepdims")->flag = int_attribute(n, "keepdims", 1);
    tensor *places = cast_to(n, end_op(n, o), DT_i64);
    return takes_last ? mirrored(n, places, x->shape.at[axis]) : places;
}

static tensor *import_cumsum(onnx_node *n)
{
    tensor *x = input(n, 0);
    const integers listed =
        constant_integers(n, reshape_to(n, input(n, 1), (shape){0}), "the axis");
    const int axis = axis_in(n, listed.at[0], x->shape.rank);
    const expr *extent = x->shape.at[axis];
    const bool reverses = int_attribute(n, "reverse", 0);
    x = reverses ? reversed(n, x, axis) : x;
    if (int_attribute(n, "exclusive", 0))
        x = slice_along(n, pad_with_zeros(n, x, axis, 1, 0), axis, constant(0), extent);
    op *o = start_op(n, &op_cumsum, x);
    set_attr(o, "axis")->axes = 1U << axis;
    x = end_op(n, o);
    return reverses ? reversed(n, x, axis) : x;
}

/* Values in the opposite order, in which NaN comes last. Negating an integer could overflow, so its
 * bits are inverted. */
static tensor *opposites(onnx_node *n, tensor *x)
{
    static const int64_t all_ones = -1;
    if (is_integer(x->dtype))
        return combine(n, &op_sub, constant_tensor(n, x->dtype, (shape){0}, &all_ones), x);
    tensor *negated = apply1(n, &op_neg, x);
    return choose(n, apply2(n, &op_equal, x, x), tensor_operand(negated),
                  number_operand(-INFINITY));
}

/* The results are always sorted, which sorted=0 allows. */
static tensor *import_topk(onnx_node *n)
{
    const int axis = axis_in(n, int_attribute(n, "axis", -1), input(n, 0)->shape.rank);
    const expressions k = known_list(n, "k", 1);
    const bool takes_largest = int_attribute(n, "largest", 1);
    if (k.count != 1)
        refuse(n, "it needs one value for 'k'");
    tensor *rows = swap_with_last(n, input(n, 0), axis);
    op *top = start_op(n, &op_topk, takes_largest ? rows : opposites(n, rows));
    set_attr(top, "k")->expr = k.at[0];
    tensor *values = end_op(n, top), *places = top->out.items[1];
    set_output(n, 1, swap_with_last(n, cast_to(n, places, DT_i64), axis));
    if (!takes_largest)
        values = apply2(n, &op_gather_elements, rows, places);
    return swap_with_last(n, values, axis);
}

#define REDUCTION_ATTRIBUTES "axes keepdims noop_with_empty_axes"

const onnx_op onnx_reduction_ops[] = {
    {"ReduceSum", import_reduction, REDUCTION_ATTRIBUTES, &op_reduce_sum},
    {"ReduceMean", import_mean, REDUCTION_ATTRIBUTES, &op_reduce_mean},
    {"ReduceMax", import_reduction, REDUCTION_ATTRIBUTES, &op_reduce_max},
    {"ReduceMin", import_reduction, REDUCTION_ATTRIBUTES, &op_reduce_min},
    {"ReduceProd", import_reduction, REDUCTION_ATTRIBUTES, &op_reduce_prod},
    {"ReduceL1", import_l1, REDUCTION_ATTRIBUTES, NULL},
    {"ReduceL2", import_l2, REDUCTION_ATTRIBUTES, NULL},
    {"ReduceSumSquare", import_sum_square, REDUCTION_ATTRIBUTES, NULL},
    {"ReduceLogSum", import_log_sum, REDUCTION_ATTRIBUTES, NULL},
    {"ReduceLogSumExp", import_log_sum_exp, REDUCTION_ATTRIBUTES, NULL},
    {"ArgMax", import_arg_extreme, "axis keepdims select_last_index", &op_argmax},
    {"ArgMin", import_arg_extreme, "axis keepdims select_last_index", &op_argmin},
    {"CumSum", import_cumsum, "exclusive reverse", NULL},
    {"TopK", import_topk, "axis k largest sorted", NULL},
    {0},
};
