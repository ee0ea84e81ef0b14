/* ONNX's convolutions and pooling. */
#include "window.h"

#include "../../ops/sliding.h"
#include "families.h"

static shape listed(onnx_node *n, const char *name)
{
    const integers given = ints_attribute(n, name);
    if (given.count > 2 * MAX_IMAGE_AXES)
        refuse(n, "'%s' has %d entries, but an image has at most %d axes of pixels", name,
               given.count, MAX_IMAGE_AXES);
    for (int k = 0; k < given.count; k++)
        if (given.at[k] < 0 || given.at[k] > INT32_MAX)
            refuse(n, "'%s' has the entry %lld, which is not from 0 to 2^31 - 1", name,
                   (long long)given.at[k]);
    return constant_shape(given);
}

static bool has_auto_pad(onnx_node *n, const char *kind)
{
    return equal(string_attribute(n, "auto_pad", "NOTSET"), kind);
}

static bool keeps_size(onnx_node *n)
{
    return has_auto_pad(n, "SAME_UPPER") || has_auto_pad(n, "SAME_LOWER");
}

/* The keys as the node gives them. It has no padding yet if auto_pad is set. */
static sliding read_sliding(onnx_node *n, op *o, const tensor *weights)
{
    if (has_attribute(n, "kernel_shape"))
        set_attr(o, "kernel")->shape = listed(n, "kernel_shape");
    else if (!weights)
        refuse(n, "it lacks the attribute 'kernel_shape'");
    set_attr(o, "strides")->shape = listed(n, "strides");
    set_attr(o, "dilations")->shape = listed(n, "dilations");
    if (has_auto_pad(n, "NOTSET"))
        set_attr(o, "pads")->shape = listed(n, "pads");
    if (!check_sliding(o, weights))
        longjmp(n->on_error, 1);
    return sliding_of(o);
}

/* Shares out the padding of an axis. Only SAME_UPPER puts an odd pixel at the end. */
static void split_padding(onnx_node *n, op *o, int axis, const expr *total)
{
    shape *pads = &set_attr(o, "pads")->shape;
    total = apply_function(MAXIMUM, total, constant(0));
    pads->at[axis] =
        apply_function(has_auto_pad(n, "SAME_UPPER") ? QUOTIENT : CEILING, total, constant(2));
    pads->at[pads->rank / 2 + axis] = minus(total, pads->at[axis]);
}

void set_sliding(onnx_node *n, op *o, const tensor *weights)
{
    const sliding s = read_sliding(n, o, weights);
    for (int k = 0; keeps_size(n) && k < s.axes; k++) {
        const slide *a = &s.at[k];
        const expr *stride = constant(a->stride),
                   *places = apply_function(CEILING, a->size, stride);
        split_padding(n, o, k,
                      minus(plus(times(places, stride), constant(a->reach - a->stride)), a->size));
    }
}

static op *start_with_weights(onnx_node *n, const op_def *def, tensor *x, tensor *w)
{
    const int64_t groups = int_attribute(n, "group", 1);
    op *o = start_op(n, def, x);
    if (groups < 1 || groups > INT32_MAX)
        refuse(n, "it cannot have %lld groups", (long long)groups);
    add_input(o, w);
    set_attr(o, "groups")->expr = constant(groups);
    return o;
}

op *start_conv(onnx_node *n, const op_def *def, tensor *x, tensor *w)
{
    op *o = start_with_weights(n, def, x, w);
    set_sliding(n, o, w);
    return o;
}

static tensor *end_with_bias(onnx_node *n, op *o)
{
    if (optional_input(n, 2))
        add_input(o, input(n, 2));
    return end_op(n, o);
}

static tensor *import_conv(onnx_node *n)
{
    return end_with_bias(n, start_conv(n, &op_conv, input(n, 0), input(n, 1)));
}

/* A result of a given size is cropped from the full one, or else has more pixels at its end. */
static tensor *import_conv_transpose(onnx_node *n)
{
    op *o = start_with_weights(n, &op_conv_transpose, input(n, 0), input(n, 1));
    const sliding s = read_sliding(n, o, input(n, 1));
    const shape wanted = listed(n, "output_shape"), given = listed(n, "output_padding");
    shape *extra = &set_attr(o, "output_padding")->shape;
    if ((wanted.rank && wanted.rank != s.axes && wanted.rank != s.axes + 2) ||
        (given.rank && given.rank != s.axes))
        refuse(n, "'output_shape' and 'output_padding' need an entry for each of %d axes", s.axes);
    extra->rank = s.axes;
    for (int k = 0; k < s.axes; k++) {
        const slide *a = &s.at[k];
        const expr *strided = times(a->size, constant(a->stride));
        extra->at[k] = given.rank ? given.at[k] : constant(0);
        if (!wanted.rank && !keeps_size(n))
            continue;
        const expr *full = plus(plus(strided, extra->at[k]), constant(a->reach - a->stride));
        const expr *size = wanted.rank ? wanted.at[wanted.rank - s.axes + k] : strided;
        split_padding(n, o, k, minus(full, size));
        extra->at[k] = plus(extra->at[k], apply_function(MAXIMUM, minus(size, full), constant(0)));
    }
    return end_with_bias(n, o);
}

/* With auto_pad, the standard's sizes are the same whatever ceil_mode is. */
static op *start_pool(onnx_node *n, const op_def *def, tensor *x)
{
    op *o = start_op(n, def, x);
    set_sliding(n, o, NULL);
    set_attr(o, "ceil_mode")->flag = int_attribute(n, "ceil_mode", 0) && has_auto_pad(n, "NOTSET");
    return o;
}

static tensor *with_value(onnx_node *n, const op_def *def, tensor *t, const expr *value)
{
    return apply_operands(n, def, (operand){.tensor = t}, (operand){.value = value});
}

/* Numbers the pixels with the first axis running fastest, rather than the last. */
static tensor *in_column_order(onnx_node *n, tensor *pixels, const shape *image)
{
    tensor *number = NULL;
    for (int k = image->rank - 1; k >= 2; k--) {
        tensor *along = with_value(n, &op_mod, pixels, image->at[k]);
        number = number ? apply2(n, &op_add, with_value(n, &op_mul, number, image->at[k]), along)
                        : along;
        pixels = with_value(n, &op_div, pixels, image->at[k]);
    }
    return number;
}

/* ONNX counts through the whole tensor. */
static tensor *places_of_maxima(onnx_node *n, tensor *x)
{
    if (dtype_bytes(x->dtype) > 2 && x->dtype != DT_f32)
        refuse(n, "it gives indices only for dtypes that f32 holds, but %s", describe_tensor(x));
    tensor *pixels =
        cast_to(n, end_op(n, start_pool(n, &op_argmax_pool, cast_to(n, x, DT_f32))), DT_i64);
    shape planes = x->shape, image = x->shape;
    image.at[0] = image.at[1] = constant(1);
    for (int k = 2; k < planes.rank; k++)
        planes.at[k] = constant(1);
    if (int_attribute(n, "storage_order", 0))
        pixels = in_column_order(n, pixels, &image);
    tensor *plane = reshape_to(n, counting(n, constant(0), element_count(&planes)), planes);
    return apply2(n, &op_add, pixels, with_value(n, &op_mul, plane, element_count(&image)));
}

static tensor *import_max_pool(onnx_node *n)
{
    tensor *maxima = end_op(n, start_pool(n, &op_max_pool, input(n, 0)));
    if (wants_output(n, 1))
        set_output(n, 1, places_of_maxima(n, input(n, 0)));
    return maxima;
}

/* With ceil_mode, a last window may overhang the padding. ONNX's reference and its tests count the
 * overhang as padding, but ONNX Runtime and PyTorch do not. PyTorch always writes "pads", so only a
 * node without it follows the reference. */
static tensor *import_average_pool(onnx_node *n)
{
    op *o = start_pool(n, &op_average_pool, input(n, 0));
    const sliding s = sliding_of(o);
    set_attr(o, "counts_padding")->flag = int_attribute(n, "count_include_pad", 0);
    if (attr(o, "ceil_mode")->flag && !has_attribute(n, "pads")) {
        set_attr(o, "ceil_mode")->flag = false;
        for (int k = 0; k < s.axes; k++)
            set_attr(o, "pads")->shape.at[s.axes + k] =
                constant((s.at[k].stride < s.at[k].reach ? s.at[k].stride : s.at[k].reach) - 1);
    }
    return end_op(n, o);
}

static tensor *import_global_pool(onnx_node *n)
{
    require_rank(n, input(n, 0), 3, MAX_RANK);
    op *o = start_op(n, n->op->def, input(n, 0));
    set_attr(o, "axis")->axes = (1U << input(n, 0)->shape.rank) - 4;
    set_attr(o, "keepdims")->flag = true;
    return end_op(n, o);
}

const onnx_op onnx_window_ops[] = {
    {"Conv", import_conv, CONV_ATTRIBUTE_NAMES, NULL},
    {"ConvTranspose", import_conv_transpose, CONV_ATTRIBUTE_NAMES " output_padding output_shape",
     NULL},
    {"MaxPool", import_max_pool, WINDOW_ATTRIBUTE_NAMES " ceil_mode storage_order=0|1", NULL},
    {"AveragePool", import_average_pool, WINDOW_ATTRIBUTE_NAMES " ceil_mode count_include_pad",
     NULL},
    {"GlobalAveragePool", import_global_pool, "", &op_reduce_mean},
    {"GlobalMaxPool", import_global_pool, "", &op_reduce_max},
    {0},
};
