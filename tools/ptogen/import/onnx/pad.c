/* ONNX's ops that fill part of a tensor with a value, or with its own elements. */
#include "pad.h"

#include "../../ir/bounds.h"
#include "../../ir/constant.h"
#include "elementwise.h"
#include "families.h"

/* The elements that each axis gains at its start and at its end. */
typedef struct {
    shape before, after;
} margins;

static margins no_margins(const tensor *x)
{
    shape zeros = {0};
    while (zeros.rank < x->shape.rank)
        zeros.at[zeros.rank++] = constant(0);
    return (margins){zeros, zeros};
}

static tensor *among_zeros(onnx_node *n, tensor *x, const margins *m)
{
    shape whole = x->shape, *offset = NEW(shape);
    for (int k = 0; k < whole.rank; k++)
        whole.at[k] = plus(whole.at[k], plus(m->before.at[k], m->after.at[k]));
    if (same_shape(&whole, &x->shape))
        return x;
    op *o = start_op(n, &op_assemble, x);
    *offset = m->before;
    set_attr(o, "shape")->shape = whole;
    append(&set_attr(o, "offsets")->items, offset);
    return end_op(n, o);
}

tensor *pad_with_zeros(onnx_node *n, tensor *x, int axis, int64_t before, int64_t after)
{
    margins m = no_margins(x);
    m.before.at[axis] = constant(before);
    m.after.at[axis] = constant(after);
    return among_zeros(n, x, &m);
}

static margins listed_margins(onnx_node *n, const tensor *x)
{
    const expressions pads = known_list(n, "pads", 1);
    const integers axes = constant_list(n, "axes", 3);
    const int count = optional_input(n, 3) ? axes.count : x->shape.rank;
    margins m = no_margins(x);
    if (pads.count != 2 * count)
        refuse(n, "it has %d pads for %d axes, but needs two for each", pads.count, count);
    for (int k = 0; k < count; k++) {
        const int axis = axes.count ? axis_in(n, axes.at[k], x->shape.rank) : k;
        m.before.at[axis] = pads.at[k];
        m.after.at[axis] = pads.at[count + k];
    }
    return m;
}

static const expr *positive_part(const expr *e)
{
    return apply_function(MAXIMUM, e, constant(0));
}

/* A negative margin removes elements. This does so, and leaves the margins that are then to add. */
static tensor *cropped(onnx_node *n, tensor *x, margins *m)
{
    for (int k = 0; k < x->shape.rank; k++) {
        const expr *before = m->before.at[k], *after = m->after.at[k], *extent = x->shape.at[k];
        if (is_nonnegative(before) && is_nonnegative(after))
            continue;
        const expr *start = minus(positive_part(before), before),
                   *end = minus(extent, minus(positive_part(after), after));
        const expr *kept = positive_part(minus(end, start));
        const expr *added = minus(plus(extent, plus(before, after)), kept);
        if (is_always_negative(added))
            refuse(n, "it removes more than there is along axis %d: %s", k, describe_tensor(x));
        x = slice_along(n, x, k, start, kept);
        m->before.at[k] = apply_function(MINIMUM, positive_part(before), added);
        m->after.at[k] = minus(added, m->before.at[k]);
    }
    return x;
}

/* What lies at `count` places of an axis from `start`, all of which are outside the tensor. */
static tensor *border(onnx_node *n, tensor *x, int axis, const expr *start, const expr *count)
{
    const char *mode = string_attribute(n, "mode", "constant");
    const expr *extent = x->shape.at[axis], *last = minus(extent, constant(1));
    tensor *places = counting(n, start, count);
    if (equal(mode, "edge")) {
        places = apply_expression(n, &op_min, apply_number(n, &op_max, places, 0), last);
    } else if (equal(mode, "wrap")) {
        places = apply_expression(n, &op_mod, places, extent);
    } else {
        const expr *period = plus(last, last);
        places = apply_expression(n, &op_mod, places, period);
        tensor *back =
            apply_operands(n, &op_sub, (operand){.value = period}, tensor_operand(places));
        places = apply2(n, &op_min, places, back);
    }
    return take_along(n, x, places, axis);
}

/* With no value, the borders repeat the tensor's elements. */
static tensor *pad_axis(onnx_node *n, tensor *x, int axis, const margins *m, tensor *value)
{
    op *joined = start_op(n, &op_concat, NULL);
    set_attr(joined, "axis")->axes = 1U << axis;
    for (int is_after = 0; is_after < 2; is_after++) {
        shape part = x->shape;
        const expr *count = part.at[axis] = (is_after ? m->after : m->before).at[axis];
        const expr *start = is_after ? x->shape.at[axis] : minus(constant(0), count);
        if (is_after)
            add_input(joined, x);
        if (!equals(count, 0))
            add_input(joined, value ? expand_to(n, value, part) : border(n, x, axis, start, count));
    }
    return joined->in.count == 1 ? x : end_op(n, joined);
}

/* Null if the mode takes none. Before opset 11 it is an attribute. */
static tensor *pad_value(onnx_node *n, dtype dt)
{
    if (!equal(string_attribute(n, "mode", "constant"), "constant"))
        return NULL;
    return optional_input(n, 2) ? reshape_to(n, input(n, 2), (shape){0})
                                : scalar_constant(n, dt, (double)float_attribute(n, "value", 0));
}

static tensor *import_pad(onnx_node *n)
{
    tensor *x = input(n, 0), *value = pad_value(n, x->dtype);
    margins m = listed_margins(n, x);
    x = cropped(n, x, &m);
    /* Constant folding knows only the general way. */
    if (value && value->data && !element_bits(value, 0) && !is_known(x))
        return among_zeros(n, x, &m);
    for (int k = 0; k < x->shape.rank; k++)
        x = pad_axis(n, x, k, &m, value);
    return x;
}

/* It may be known only at run time. No extent reaches 2^43, so a diagonal is cut to that. */
static const expr *diagonal_of(onnx_node *n, tensor *k)
{
    const int64_t far = (int64_t)1 << 43;
    k = cast_to(n, reshape_to(n, k, (shape){1, {constant(1)}}), DT_i64);
    k = apply_number(n, &op_min, apply_number(n, &op_max, k, (double)-far), (double)far);
    if (is_known(k))
        return element_expr(k, 0);
    const expr *read = add_element_read(n->g, format("%s[0]", k->name), k,
                                        (shape){1, {constant(0)}}, (list){0}, n->where);
    if (!read)
        longjmp(n->on_error, 1);
    return read;
}

static tensor *import_trilu(onnx_node *n)
{
    op *o = start_op(n, int_attribute(n, "upper", 1) ? &op_triu : &op_tril, input(n, 0));
    if (optional_input(n, 1))
        set_attr(o, "diagonal")->expr = diagonal_of(n, input(n, 1));
    return end_op(n, o);
}

const onnx_op onnx_pad_ops[] = {
    {"Pad", import_pad, "mode=constant|reflect|edge|wrap pads value", NULL},
    {"Trilu", import_trilu, "upper", NULL},
    {0},
};
