/* ONNX's ops that make constants, read shapes, or change only a shape. */
#include "../../ir/constant.h"
#include "../../ir/infer.h"
#include "build.h"
#include "families.h"

#include <math.h>

static tensor *import_constant(onnx_node *n)
{
    if (n->source->attributes.count != 1)
        refuse(n, "it needs exactly one attribute");
    const onnx_attribute *a = n->source->attributes.items[0];
    n->gives_bool = a->tensor && a->tensor->type == ONNX_BOOL;
    return tensor_attribute(n, a->name);
}

static tensor *import_constant_of_shape(onnx_node *n)
{
    tensor *value =
        n->source->attributes.count ? import_constant(n) : scalar_constant(n, DT_f32, 0);
    return expand_to(n, reshape_to(n, value, (shape){0}), known_shape(n, input(n, 0)));
}

/* A place along an axis of that extent, where a negative one counts from the end. */
static int clamped_place(int64_t at, int extent)
{
    at += at < 0 ? extent : 0;
    return at < 0 ? 0 : at > extent ? extent : (int)at;
}

static tensor *import_shape(onnx_node *n)
{
    const shape *s = &input(n, 0)->shape;
    const int start = clamped_place(int_attribute(n, "start", 0), s->rank),
              end = clamped_place(int_attribute(n, "end", s->rank), s->rank);
    if (end <= start)
        return counting(n, constant(0), constant(0));
    op *all = start_op(n, &op_concat, NULL);
    set_attr(all, "axis")->axes = 1;
    for (int k = start; k < end; k++)
        add_input(all, counting(n, s->at[k], constant(1)));
    return end_op(n, all);
}

static tensor *import_size(onnx_node *n)
{
    return reshape_to(n, counting(n, element_count(&input(n, 0)->shape), constant(1)), (shape){0});
}

static const expr *range_bound(onnx_node *n, int which)
{
    return known_integers(n, reshape_to(n, input(n, which), (shape){0}), "the range's bounds")
        .at[0];
}

static tensor *integer_range(onnx_node *n, int64_t delta)
{
    const expr *start = range_bound(n, 0), *limit = range_bound(n, 1);
    const expr *span = delta > 0 ? minus(limit, start) : minus(start, limit);
    const expr *count = apply_function(
        MAXIMUM, apply_function(CEILING, span, constant(delta > 0 ? delta : -delta)), constant(0));
    if (delta == 1)
        return counting(n, start, count);
    tensor *steps = apply_operands(n, &op_mul, (operand){.tensor = counting(n, constant(0), count)},
                                   (operand){.value = constant(delta)});
    return apply_operands(n, &op_add, (operand){.tensor = steps}, (operand){.value = start});
}

static tensor *float_range(onnx_node *n, double delta)
{
    double start = 0, limit = 0;
    if (!is_single_constant(input(n, 0), &start) || !is_single_constant(input(n, 1), &limit))
        refuse(n, "a range of floats needs constant bounds");
    const double count = fmax(ceil((limit - start) / delta), 0);
    if (!(count < 0x1p41))
        refuse(n, "the range has 2^41 elements or more");
    tensor *steps = cast_to(n, counting(n, constant(0), constant((int64_t)count)),
                            compute_dtype(input(n, 0)->dtype));
    return apply_number(n, &op_add, apply_number(n, &op_mul, steps, delta), start);
}

static tensor *import_range(onnx_node *n)
{
    const dtype dt = input(n, 0)->dtype;
    double delta = 0;
    if (!is_single_constant(input(n, 2), &delta) || delta == 0 || input(n, 2)->dtype != dt)
        refuse(n, "the step must be one constant of the start's dtype, and not 0");
    return cast_to(n,
                   is_float(dt) ? float_range(n, delta)
                                : integer_range(n, constant_value(range_bound(n, 2))),
                   dt);
}

static tensor *import_identity(onnx_node *n)
{
    return input(n, 0);
}

static tensor *import_dropout(onnx_node *n)
{
    tensor *x = input(n, 0), *training = optional_input(n, 2);
    double is_training = 0;
    if (training && (!is_single_constant(training, &is_training) || is_training != 0))
        refuse(n, "training is not supported; export the model for inference");
    n->gives_bool = true;
    if (wants_output(n, 1))
        set_output(n, 1,
                   expand_to(n, scalar_constant(n, n->opset < 10 ? x->dtype : DT_u8, 1), x->shape));
    return x;
}

static tensor *import_reshape(onnx_node *n)
{
    tensor *x = input(n, 0);
    shape to = known_shape(n, input(n, 1));
    for (int k = 0; k < to.rank && !int_attribute(n, "allowzero", 0); k++) {
        if (equals(to.at[k], 0) && k >= x->shape.rank)
            refuse(n, "a 0 in the shape copies axis %d, but %s", k, describe_tensor(x));
        to.at[k] = equals(to.at[k], 0) ? x->shape.at[k] : to.at[k];
    }
    return reshape_to(n, x, to);
}

static tensor *import_flatten(onnx_node *n)
{
    tensor *x = input(n, 0);
    const int rank = x->shape.rank;
    const int64_t written = int_attribute(n, "axis", 1);
    const int axis = written == rank ? rank : axis_in(n, written, rank);
    return reshape_to(
        n, x,
        (shape){2, {count_between(&x->shape, 0, axis), count_between(&x->shape, axis, rank)}});
}

static tensor *import_squeeze(onnx_node *n)
{
    tensor *x = input(n, 0);
    const unsigned axes = axes_in(n, constant_list(n, "axes", 1), x->shape.rank);
    shape to = {0};
    for (int k = 0; k < x->shape.rank; k++) {
        if (!axes && !is_constant(x->shape.at[k]))
            refuse(n, "with no axes, the result's rank would depend on %s; --set gives it a value",
                   quoted(expr_text(x->shape.at[k])));
        if (axes ? !(axes >> k & 1) : !equals(x->shape.at[k], 1))
            add_axis(n, &to, x->shape.at[k]);
    }
    return reshape_to(n, x, to);
}

static tensor *import_unsqueeze(onnx_node *n)
{
    tensor *x = input(n, 0);
    const integers listed = constant_list(n, "axes", 1);
    shape to = x->shape;
    for (int k = 0; k < listed.count; k++)
        add_axis(n, &to, NULL);
    const unsigned axes = axes_in(n, listed, to.rank);
    if (__builtin_popcount(axes) != listed.count)
        refuse(n, "an axis is listed twice");
    for (int k = 0, old = 0; k < to.rank; k++)
        to.at[k] = axes >> k & 1 ? constant(1) : x->shape.at[old++];
    return reshape_to(n, x, to);
}

static tensor *import_transpose(onnx_node *n)
{
    tensor *x = input(n, 0);
    const int rank = x->shape.rank;
    const integers listed = ints_attribute(n, "perm");
    int perm[MAX_RANK];
    if (listed.count && (listed.count != rank || axes_in(n, listed, rank) != (1U << rank) - 1))
        refuse(n, "'perm' must name each of the %d axes once", rank);
    for (int k = 0; k < rank; k++)
        perm[k] = listed.count ? axis_in(n, listed.at[k], rank) : rank - 1 - k;
    return transpose_by(n, x, perm);
}

/* Both shapes broadcast, so an extent of 1 in the second leaves that axis as it is. */
static tensor *import_expand(onnx_node *n)
{
    tensor *x = input(n, 0);
    shape to = known_shape(n, input(n, 1)), both = x->shape.rank > to.rank ? x->shape : to;
    for (int k = 0; k < both.rank; k++)
        both.at[both.rank - 1 - k] =
            extent_from_end(equals(extent_from_end(&to, k), 1) ? &x->shape : &to, k);
    return expand_to(n, x, both);
}

/* An axis at a time, so that no step needs more than three. */
static tensor *import_tile(onnx_node *n)
{
    tensor *x = input(n, 0);
    const shape repeats = known_shape(n, input(n, 1));
    if (repeats.rank != x->shape.rank)
        refuse(n, "it has %d repeats, but %s", repeats.rank, describe_tensor(x));
    for (int k = repeats.rank - 1; k >= 0; k--) {
        if (equals(repeats.at[k], 1))
            continue;
        shape to = x->shape;
        shape parts = {3, {count_between(&to, 0, k), constant(1), count_between(&to, k, to.rank)}};
        x = reshape_to(n, x, parts);
        parts.at[1] = repeats.at[k];
        to.at[k] = times(to.at[k], repeats.at[k]);
        x = reshape_to(n, expand_to(n, x, parts), to);
    }
    return x;
}

const onnx_op onnx_shape_ops[] = {
    {"Constant", import_constant, "value value_float value_floats value_int value_ints", NULL},
    {"ConstantOfShape", import_constant_of_shape, "value", NULL},
    {"Shape", import_shape, "start end", NULL},
    {"Size", import_size, "", NULL},
    {"Range", import_range, "stash_type=dtype", NULL},
    {"Identity", import_identity, "", NULL},
    {"Dropout", import_dropout, "ratio seed", NULL},
    {"Reshape", import_reshape, "allowzero", NULL},
    {"Flatten", import_flatten, "axis", NULL},
    {"Squeeze", import_squeeze, "axes", NULL},
    {"Unsqueeze", import_unsqueeze, "axes", NULL},
    {"Transpose", import_transpose, "perm", NULL},
    {"Expand", import_expand, "", NULL},
    {"Tile", import_tile, "", NULL},
    {0},
};
