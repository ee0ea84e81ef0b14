/* ONNX's ops on quantised tensors. */
#include "../../ir/infer.h"
#include "elementwise.h"
#include "families.h"
#include "window.h"

/* The scale and the zero point of a tensor, with shapes that broadcast to it. */
typedef struct {
    tensor *scale, *zero_point;
} parameters;

static bool is_single(const tensor *t)
{
    return equals(element_count(&t->shape), 1);
}

static tensor *zero_point_at(onnx_node *n, int which, dtype absent)
{
    return optional_input(n, which) ? input(n, which) : scalar_constant(n, absent, 0);
}

static tensor *per_tensor(onnx_node *n, tensor *t)
{
    if (!is_single(t))
        refuse(n, "it takes one value here for the whole tensor, but %s", describe_tensor(t));
    return reshape_to(n, t, (shape){0});
}

/* One value, or a vector that is to lie along an axis, which so many axes follow. */
static tensor *per_axis(onnx_node *n, tensor *t, int later_axes)
{
    if (is_single(t))
        return per_tensor(n, t);
    require_rank(n, t, 1, 1);
    shape s = t->shape;
    for (int k = 0; k < later_axes; k++)
        add_axis(n, &s, constant(1));
    return reshape_to(n, t, s);
}

static tensor *apply_parameters(onnx_node *n, const op_def *def, tensor *x, parameters p)
{
    op *o = start_op(n, def, x);
    add_input(o, p.scale);
    add_input(o, p.zero_point);
    return end_op(n, o);
}

/* Splits an axis in two, of which the second has that extent. */
static tensor *split_axis(onnx_node *n, tensor *t, int axis, const expr *outer, int64_t inner)
{
    shape s = {0};
    for (int k = 0; k < t->shape.rank; k++) {
        add_axis(n, &s, k == axis ? outer : t->shape.at[k]);
        if (k == axis)
            add_axis(n, &s, constant(inner));
    }
    return reshape_to(n, t, s);
}

/* Whole blocks get an axis of their own. If the last is short, each element looks its block up. */
static tensor *apply_by_blocks(onnx_node *n, const op_def *def, tensor *x, parameters p, int axis,
                               int64_t block)
{
    const expr *length = x->shape.at[axis];
    shape wanted = x->shape;
    wanted.at[axis] = apply_function(CEILING, length, constant(block));
    if (p.scale->shape.rank != wanted.rank ||
        (is_constant(length) && p.scale->shape.at[axis] != wanted.at[axis]) ||
        (!is_single(p.zero_point) && !same_shape(&p.zero_point->shape, &p.scale->shape)))
        refuse(n, "blocks of %lld need scales and zero points of the shape %s, but %s and %s",
               (long long)block, shape_text(&wanted), describe_tensor(p.scale),
               describe_tensor(p.zero_point));
    const bool is_whole = is_constant(length) && constant_value(length) % block == 0;
    tensor *places =
        is_whole ? NULL
                 : apply_expression(n, &op_div, counting(n, constant(0), length), constant(block));
    tensor **const both[] = {&p.scale, &p.zero_point};
    for (int k = 0; k < COUNT_OF(both); k++)
        *both[k] = is_single(*both[k]) ? per_tensor(n, *both[k])
                   : is_whole          ? split_axis(n, *both[k], axis, wanted.at[axis], 1)
                                       : take_along(n, *both[k], places, axis);
    tensor *blocks = is_whole ? split_axis(n, x, axis, wanted.at[axis], block) : x;
    return reshape_to(n, apply_parameters(n, def, blocks, p), x->shape);
}

static tensor *apply_linear(onnx_node *n, const op_def *def, tensor *x, parameters p)
{
    const int64_t block = int_attribute(n, "block_size", 0);
    int later_axes = 0;
    if (block < 0 || block > INT32_MAX)
        refuse(n, "block_size must be from 0 to 2^31 - 1, but is %lld", (long long)block);
    if (!is_single(p.scale) || !is_single(p.zero_point)) {
        const int axis =
            x->shape.rank == 1 ? 0 : axis_in(n, int_attribute(n, "axis", 1), x->shape.rank);
        if (block)
            return apply_by_blocks(n, def, x, p, axis, block);
        later_axes = x->shape.rank - 1 - axis;
    }
    p.scale = per_axis(n, p.scale, later_axes);
    p.zero_point = per_axis(n, p.zero_point, later_axes);
    return apply_parameters(n, def, x, p);
}

static tensor *import_quantize(onnx_node *n)
{
    const dtype given = input(n, 1)->dtype, to = dtype_attribute(n, "output_dtype", DT_none);
    const dtype precision = dtype_attribute(n, "precision", is_float(given) ? given : DT_f32);
    parameters p;
    p.scale = cast_to(n, input(n, 1), precision);
    p.zero_point = zero_point_at(n, 2, to ? to : DT_u8);
    if (to && to != p.zero_point->dtype)
        refuse(n, "output_dtype is %s, but %s", dtype_name(to), describe_tensor(p.zero_point));
    return apply_linear(n, &op_quantize, cast_to(n, input(n, 0), precision), p);
}

static tensor *import_dequantize(onnx_node *n)
{
    parameters p;
    p.scale = cast_to(n, input(n, 1), DT_f32);
    p.zero_point = zero_point_at(n, 2, input(n, 0)->dtype);
    return cast_to(n, apply_linear(n, &op_dequantize, input(n, 0), p),
                   dtype_attribute(n, "output_dtype", input(n, 1)->dtype));
}

static tensor *extreme_of(onnx_node *n, const op_def *reduction, tensor *x)
{
    return apply1(n, reduction, reshape_to(n, x, (shape){1, {element_count(&x->shape)}}));
}

/* Each row's extremes are found first, which the loops that make x can do. A tensor of zeros gets
 * the scale 1, as in ONNX Runtime. */
static tensor *import_dynamic_quantize(onnx_node *n)
{
    tensor *x = input(n, 0);
    if (x->dtype != DT_f32)
        refuse(n, "it takes f32, but %s", describe_tensor(x));
    const unsigned last = x->shape.rank ? 1U << (x->shape.rank - 1) : 0;
    tensor *least = reduce_over(n, &op_reduce_min, x, last);
    tensor *most = reduce_over(n, &op_reduce_max, x, last);
    least = extreme_of(n, &op_reduce_min, least);
    most = extreme_of(n, &op_reduce_max, most);
    least = apply_number(n, &op_min, least, 0);
    tensor *range = apply2(n, &op_sub, apply_number(n, &op_max, most, 0), least);
    parameters p;
    p.scale = choose(n, range, tensor_operand(apply_number(n, &op_div, range, UINT8_MAX)),
                     number_operand(1));
    tensor *zero = apply2(n, &op_div, apply1(n, &op_neg, least), p.scale);
    p.zero_point = cast_to(n, apply1(n, &op_rint, zero), DT_u8);
    set_output(n, 1, p.scale);
    set_output(n, 2, p.zero_point);
    return apply_parameters(n, &op_quantize, x, p);
}

/* A vector for a matrix `a` has a value for each row. */
static tensor *per_line(onnx_node *n, tensor *t, bool of_a)
{
    return t->shape.rank > 1 && !is_single(t) ? t : per_axis(n, t, of_a);
}

static tensor *integer_matmul(onnx_node *n, tensor *a, tensor *b, int a_zero, int b_zero)
{
    op *o = start_op(n, &op_matmul_integer, a);
    add_input(o, b);
    add_input(o, per_line(n, zero_point_at(n, a_zero, a->dtype), true));
    add_input(o, per_line(n, zero_point_at(n, b_zero, b->dtype), false));
    return end_op(n, o);
}

static tensor *import_matmul_integer(onnx_node *n)
{
    return integer_matmul(n, input(n, 0), input(n, 1), 2, 3);
}

static tensor *scale_at(onnx_node *n, int which)
{
    return cast_to(n, input(n, which), DT_f32);
}

/* Both QLinear ops have the result's scale and zero point as their inputs 6 and 7. */
static tensor *requantised(onnx_node *n, tensor *sums, tensor *x_scale, tensor *w_scale)
{
    parameters p;
    p.scale = apply2(n, &op_mul, x_scale, w_scale);
    p.zero_point = scalar_constant(n, DT_i32, 0);
    tensor *real = apply_parameters(n, &op_dequantize, sums, p);
    p.scale = per_line(n, scale_at(n, 6), true);
    p.zero_point = per_line(n, input(n, 7), true);
    return apply_parameters(n, &op_quantize, real, p);
}

static tensor *import_qlinear_matmul(onnx_node *n)
{
    tensor *sums = integer_matmul(n, input(n, 0), input(n, 3), 2, 5);
    tensor *a_scale = per_line(n, scale_at(n, 1), true);
    return requantised(n, sums, a_scale, per_line(n, scale_at(n, 4), false));
}

static tensor *integer_conv(onnx_node *n, tensor *x, tensor *w, int x_zero, int w_zero)
{
    op *o = start_conv(n, &op_conv_integer, x, w);
    add_input(o, zero_point_at(n, x_zero, x->dtype));
    add_input(o, zero_point_at(n, w_zero, w->dtype));
    return end_op(n, o);
}

static tensor *import_conv_integer(onnx_node *n)
{
    return integer_conv(n, input(n, 0), input(n, 1), 2, 3);
}

static tensor *import_qlinear_conv(onnx_node *n)
{
    tensor *sums = integer_conv(n, input(n, 0), input(n, 3), 2, 5);
    const int pixel_axes = sums->shape.rank - 2;
    if (optional_input(n, 8))
        sums = apply2(n, &op_add, sums, per_axis(n, input(n, 8), pixel_axes));
    tensor *x_scale = per_tensor(n, scale_at(n, 1));
    return requantised(n, sums, x_scale, per_axis(n, scale_at(n, 4), pixel_axes));
}

const onnx_op onnx_quantised_ops[] = {
    {"QuantizeLinear", import_quantize,
     "axis block_size output_dtype=dtype precision=dtype saturate", NULL},
    {"DequantizeLinear", import_dequantize, "axis block_size output_dtype=dtype", NULL},
    {"DynamicQuantizeLinear", import_dynamic_quantize, "", NULL},
    {"MatMulInteger", import_matmul_integer, "", NULL},
    {"ConvInteger", import_conv_integer, CONV_ATTRIBUTE_NAMES, NULL},
    {"QLinearConv", import_qlinear_conv, CONV_ATTRIBUTE_NAMES, NULL},
    {"QLinearMatMul", import_qlinear_matmul, "", NULL},
    {0},
};
