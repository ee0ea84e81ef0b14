/* ONNX's ops that join tensors, or take parts of one along an axis. */
#include "../../ir/bounds.h"
#include "../../ir/constant.h"
#include "build.h"
#include "families.h"

static tensor *import_concat(onnx_node *n)
{
    op *o = start_op(n, &op_concat, input(n, 0));
    set_attr(o, "axis")->axes =
        1U << axis_in(n, required_int_attribute(n, "axis"), input(n, 0)->shape.rank);
    for (int k = 1; k < n->input_count; k++)
        add_input(o, input(n, k));
    return n->input_count == 1 ? input(n, 0) : end_op(n, o);
}

/* With no sizes, the parts are equal but for a shorter last one. */
static tensor *import_split(onnx_node *n)
{
    tensor *x = input(n, 0);
    const int axis = axis_in(n, int_attribute(n, "axis", 0), x->shape.rank),
              parts = n->output_count;
    const expressions sizes = known_list(n, "split", 1);
    const expr *whole = x->shape.at[axis], *start = constant(0);
    if (!parts || parts != (sizes.count ? sizes.count : int_attribute(n, "num_outputs", parts)))
        refuse(n, "it has %d outputs, which is not the number of its parts", parts);
    const expr *usual = apply_function(CEILING, whole, constant(parts));
    for (int k = 0; k < parts; k++) {
        const expr *size = sizes.count ? sizes.at[k] : k < parts - 1 ? usual : minus(whole, start);
        set_output(n, k, slice_along(n, x, axis, start, size));
        start = plus(start, size);
    }
    if (is_never_zero(minus(whole, start)))
        refuse(n, "its parts add up to %s, but %s", expr_text(start), describe_tensor(x));
    return n->outputs[0];
}

/* No extent reaches this, so a bound past it means the very end. */
#define BEYOND ((int64_t)1 << 44)

static const expr *between(const expr *e, const expr *least, const expr *most)
{
    return apply_function(MINIMUM, most, apply_function(MAXIMUM, e, least));
}

/* A slice's bound as a place from `least` to `most`. A negative one counts from the end. Exporters
 * write "to the end" as the largest integer of 32 or 64 bits. */
static const expr *slice_bound(const expr *bound, const expr *extent, const expr *least,
                               const expr *most)
{
    if (is_constant(bound) && (constant_value(bound) >= BEYOND || equals(bound, INT32_MAX)))
        return most;
    if (is_constant(bound) && constant_value(bound) <= -BEYOND)
        return apply_function(MINIMUM, least, most);
    if (is_nonnegative(bound))
        return between(bound, least, most);
    /* This is 1 or 0, which perhaps only run time tells. */
    const expr *is_negative = between(minus(constant(0), bound), constant(0), constant(1));
    return between(plus(bound, times(is_negative, extent)), least, most);
}

static tensor *slice_axis(onnx_node *n, tensor *x, int axis, const expr *first, const expr *last,
                          int64_t delta)
{
    const expr *extent = x->shape.at[axis], *zero = constant(0);
    const expr *most = delta > 0 ? extent : minus(extent, constant(1));
    const expr *start = slice_bound(first, extent, zero, most);
    const expr *end = slice_bound(last, extent, constant(delta > 0 ? 0 : -1), most);
    const expr *span =
        apply_function(MAXIMUM, delta > 0 ? minus(end, start) : minus(start, end), zero);
    if (delta == 1)
        return slice_along(n, x, axis, start, span);
    delta = delta > BEYOND ? BEYOND : delta < -BEYOND ? -BEYOND : delta;
    tensor *places =
        counting(n, zero, apply_function(CEILING, span, constant(delta > 0 ? delta : -delta)));
    places = apply_operands(n, &op_mul, (operand){.tensor = places},
                            (operand){.value = constant(delta)});
    places = apply_operands(n, &op_add, (operand){.tensor = places}, (operand){.value = start});
    return take_along(n, x, places, axis);
}

static tensor *import_slice(onnx_node *n)
{
    tensor *x = input(n, 0);
    const expressions starts = known_list(n, "starts", 1), ends = known_list(n, "ends", 2);
    const integers axes = constant_list(n, "axes", 3), steps = constant_list(n, "steps", 4);
    if (ends.count != starts.count || (axes.count && axes.count != starts.count) ||
        (steps.count && steps.count != starts.count) || starts.count > x->shape.rank)
        refuse(n, "its starts, ends, axes and steps must be of one length, at most the rank");
    for (int k = 0; k < starts.count; k++) {
        if (steps.count && !steps.at[k])
            refuse(n, "a step may not be 0");
        x = slice_axis(n, x, axis_in(n, axes.count ? axes.at[k] : k, x->shape.rank), starts.at[k],
                       ends.at[k], steps.count ? steps.at[k] : 1);
    }
    return x;
}

/* One constant index needs no copy. */
static tensor *import_gather(onnx_node *n)
{
    tensor *x = input(n, 0), *indices = input(n, 1);
    const int axis = axis_in(n, int_attribute(n, "axis", 0), x->shape.rank);
    if (!indices->data || !is_integer(indices->dtype) || !equals(element_count(&indices->shape), 1))
        return take_along(n, x, indices, axis);
    const expr *index = element_expr(indices, 0), *extent = x->shape.at[axis];
    const expr *at = constant_value(index) < 0 ? plus(extent, index) : index;
    if (is_constant(extent) &&
        (constant_value(at) < 0 || constant_value(at) >= constant_value(extent)))
        refuse(n, "%s, which has no index %s along axis %d", describe_tensor(x), expr_text(index),
               axis);
    shape to = {0};
    for (int k = 0; k < x->shape.rank; k++)
        for (int times_over = k == axis ? indices->shape.rank : 1; times_over; times_over--)
            add_axis(n, &to, k == axis ? constant(1) : x->shape.at[k]);
    return reshape_to(n, slice_along(n, x, axis, at, constant(1)), to);
}

const onnx_op onnx_slice_ops[] = {
    {"Concat", import_concat, "axis", NULL},
    {"Split", import_split, "axis split num_outputs", NULL},
    {"Slice", import_slice, "starts ends axes", NULL},
    {"Gather", import_gather, "axis", NULL},
    {0},
};
