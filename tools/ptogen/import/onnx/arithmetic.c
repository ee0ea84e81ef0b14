/* ONNX's elementwise arithmetic, and its casts. */
#include "elementwise.h"
#include "families.h"

/* The exponent may have any dtype, and the result has the base's. */
static tensor *import_pow(onnx_node *n)
{
    tensor *x = input(n, 0), *y = input(n, 1);
    const dtype dt = x->dtype;
    double exponent = 0;
    if (dt == y->dtype)
        return combine(n, &op_pow, x, y);
    const bool fits_f32 = is_single_constant(y, &exponent) ? (double)(float)exponent == exponent
                                                           : compute_dtype(y->dtype) == DT_f32;
    const dtype both = is_integer(dt) && is_integer(y->dtype) ? DT_i64
                       : is_float(dt) && fits_f32             ? compute_dtype(dt)
                                                              : DT_f64;
    x = cast_to(n, x, both);
    return cast_to(n, combine(n, &op_pow, x, cast_to(n, y, both)), dt);
}

static tensor *import_mod(onnx_node *n)
{
    tensor *a = input(n, 0);
    return combine(n, int_attribute(n, "fmod", 0) ? &op_fmod : &op_mod, a, input(n, 1));
}

static tensor *all_combined(onnx_node *n)
{
    tensor *result = in_full_precision(n, input(n, 0));
    for (int k = 1; k < n->input_count; k++)
        result = combine(n, n->op->def, result, in_full_precision(n, input(n, k)));
    return result;
}

static tensor *import_variadic(onnx_node *n)
{
    const dtype dt = input(n, 0)->dtype;
    return cast_to(n, all_combined(n), dt);
}

static tensor *import_mean(onnx_node *n)
{
    const dtype dt = input(n, 0)->dtype;
    return cast_to(n, apply_number(n, &op_div, all_combined(n), n->input_count), dt);
}

/* Zeros and NaN stay as they are. */
static tensor *import_sign(onnx_node *n)
{
    tensor *x = input(n, 0);
    if (is_integer(x->dtype))
        return apply_number(n, &op_min, is_signed(x->dtype) ? apply_number(n, &op_max, x, -1) : x,
                            1);
    x = choose(n, apply_number(n, &op_less, x, 0), number_operand(-1), tensor_operand(x));
    return choose(n, apply_number(n, &op_greater, x, 0), number_operand(1), tensor_operand(x));
}

/* Before opset 13 it also took integers. */
static tensor *import_erf(onnx_node *n)
{
    tensor *x = input(n, 0);
    return cast_to(n, apply1(n, &op_erf, is_float(x->dtype) ? x : in_floats(n, x)), x->dtype);
}

/* Before opset 11 a bound is an attribute. */
static tensor *clip_by(onnx_node *n, const op_def *def, tensor *x, const char *name, int which)
{
    tensor *bound = has_attribute(n, name)
                        ? scalar_constant(n, x->dtype, (double)float_attribute(n, name, 0))
                        : optional_input(n, which);
    return bound ? combine(n, def, x, reshape_to(n, bound, (shape){0})) : x;
}

static tensor *import_clip(onnx_node *n)
{
    return clip_by(n, &op_min, clip_by(n, &op_max, input(n, 0), "min", 1), "max", 2);
}

static tensor *converted(onnx_node *n, dtype dt, bool to_bool)
{
    tensor *x = input(n, 0);
    n->gives_bool = to_bool;
    return to_bool && !input_is_bool(n, 0) ? apply_number(n, &op_not_equal, x, 0)
                                           : cast_to(n, x, dt);
}

static tensor *import_cast(onnx_node *n)
{
    const int64_t type = required_int_attribute(n, "to");
    if (!type)
        refuse(n, "the attribute 'to' names no dtype");
    return converted(n, onnx_dtype(type), type == ONNX_BOOL);
}

static tensor *import_cast_like(onnx_node *n)
{
    return converted(n, input(n, 1)->dtype, input_is_bool(n, 1));
}

/* A cast's saturate and round_mode apply only to floats of 8 bits. */
const onnx_op onnx_arithmetic_ops[] = {
    {"Add", import_binary, "", &op_add},
    {"Sub", import_binary, "", &op_sub},
    {"Mul", import_binary, "", &op_mul},
    {"Div", import_binary, "", &op_div},
    {"Pow", import_pow, "", NULL},
    {"Mod", import_mod, "fmod=0|1", NULL},
    {"Sum", import_variadic, "", &op_add},
    {"Mean", import_mean, "", &op_add},
    {"Max", import_variadic, "", &op_max},
    {"Min", import_variadic, "", &op_min},
    {"Abs", import_unary, "", &op_abs},
    {"Neg", import_unary, "", &op_neg},
    {"Sign", import_sign, "", NULL},
    {"Sqrt", import_unary, "", &op_sqrt},
    {"Reciprocal", import_unary, "", &op_recip},
    {"Exp", import_unary, "", &op_exp},
    {"Log", import_unary, "", &op_log},
    {"Erf", import_erf, "", NULL},
    {"Sin", import_unary, "", &op_sin},
    {"Cos", import_unary, "", &op_cos},
    {"Floor", import_unary, "", &op_floor},
    {"Ceil", import_unary, "", &op_ceil},
    {"Round", import_unary, "", &op_rint},
    {"Clip", import_clip, "min max", NULL},
    {"Cast", import_cast, "to=dtype saturate round_mode", NULL},
    {"CastLike", import_cast_like, "saturate round_mode", NULL},
    {0},
};
