/* quantize and dequantize, as in ONNX. Each is a formula of other ops, but they stay whole until
 * passes/fold_quantised.c has seen them. */
#include "../ir/constant.h"
#include "../ir/infer.h"
#include "evaluate.h"
#include "quantised.h"

bool is_byte(dtype dt)
{
    return dt == DT_i8 || dt == DT_u8;
}

bool is_constant_zero(const tensor *t)
{
    const int64_t count = t->data ? constant_value(element_count(&t->shape)) : 0;
    for (int64_t k = 0; k < count; k++)
        if (element_bits(t, k))
            return false;
    return t->data;
}

bool has_one_element(const tensor *t)
{
    return equals(element_count(&t->shape), 1);
}

tensor *folded_cast(const lowering *l, tensor *a, dtype dt)
{
    return folded(l, cast(l, a, dt));
}

tensor *folded_binary(const lowering *l, const op_def *def, tensor *a, tensor *b)
{
    if (!b->data || !has_one_element(b) || b->shape.rank > a->shape.rank)
        return folded(l, binary(l, def, a, b));
    return folded(l, with_scalar(l, def, a, (operand){.number = element_number(b, 0)}));
}

/* Both the sum and the cast wrap. */
tensor *moved_into(const lowering *l, tensor *bytes, dtype dt)
{
    const operand half = {.number = dt == DT_u8 ? "-128" : "128"};
    if (bytes->dtype == dt)
        return bytes;
    return folded_cast(l, folded(l, with_scalar(l, &op_add, bytes, half)), dt);
}

tensor *rounded_to(const lowering *l, tensor *scaled, tensor *zero_point)
{
    tensor *whole = folded(l, unary(l, &op_rint, folded_cast(l, scaled, DT_f32)));
    if (!is_constant_zero(zero_point))
        whole = folded_binary(l, &op_add, whole, folded_cast(l, zero_point, DT_f32));
    if (whole->data) { /* the cast clamps too, but is then not folded */
        const dtype dt = zero_point->dtype;
        const int end = 1 << (8 * dtype_bytes(dt) - is_signed(dt));
        const operand least = {.number = format("%d", is_signed(dt) ? -end : 0)},
                      most = {.number = format("%d", end - 1)};
        whole = folded(l, with_scalar(l, &op_max, whole, least));
        whole = folded(l, with_scalar(l, &op_min, whole, most));
    }
    op *narrow = derive(l, &op_cast, whole);
    set_attr(narrow, "dtype")->dtype = zero_point->dtype;
    set_attr(narrow, "round")->word = "trunc";
    return folded(l, finish(l, narrow));
}

static bool check_parameters(op *o)
{
    const tensor *x = input_of(o, 0), *scale = input_of(o, 1);
    if (compute_dtype(scale->dtype) != DT_f32)
        return error_at(o->where, "a scale is f32, f16 or bf16, but %s", describe_tensor(scale));
    return check_broadcast(o, scale, &x->shape) && check_broadcast(o, input_of(o, 2), &x->shape);
}

static bool infer_quantize(graph *g, op *o)
{
    const tensor *x = input_of(o, 0), *zero_point = input_of(o, 2);
    (void)g;
    if (!is_integer(zero_point->dtype) || dtype_bytes(zero_point->dtype) > 2)
        return error_at(o->where, "quantize takes a zero point of 8 or 16 bits, but %s",
                        describe_tensor(zero_point));
    return check_parameters(o) && check_same_dtype(o, x, input_of(o, 1)) &&
           set_result(o, 0, zero_point->dtype, x->shape);
}

static tensor *lower_quantize(const lowering *l, const op *o)
{
    return rounded_to(l, folded_binary(l, &op_div, input_of(o, 0), input_of(o, 1)), input_of(o, 2));
}

const op_def op_quantize = {
    .name = "quantize",
    .min_inputs = 3,
    .max_inputs = 3,
    .results = 1,
    .pattern = ELEMENTWISE,
    .infer = infer_quantize,
    .lower = lower_quantize,
};

static bool infer_dequantize(graph *g, op *o)
{
    const tensor *x = input_of(o, 0);
    (void)g;
    if (!is_integer(x->dtype) || dtype_bytes(x->dtype) > 4)
        return error_at(o->where, "dequantize takes integers of up to 32 bits, but %s",
                        describe_tensor(x));
    return check_parameters(o) && check_same_dtype(o, x, input_of(o, 2)) &&
           set_result(o, 0, input_of(o, 1)->dtype, x->shape);
}

/* Whether it is the b of a matmul, perhaps once it is reshaped or transposed. */
static bool feeds_matmul(const tensor *t)
{
    for (int moves = 0; moves < 3 && t->users.count; moves++) {
        const op *user = t->users.items[0];
        if (user->def != &op_reshape && user->def != &op_transpose)
            return user->def == &op_matmul && input_of(user, 1) == t;
        t = result_of(user);
    }
    return false;
}

/* A matmul dequantises i8 weights as it goes, so those are not folded into floats. */
static tensor *lower_dequantize(const lowering *l, const op *o)
{
    tensor *x = input_of(o, 0), *zero_point = input_of(o, 2);
    tensor *scale = folded_cast(l, input_of(o, 1), DT_f32);
    if (x->data && x->dtype == DT_i8 && is_constant_zero(zero_point) &&
        result_of(o)->dtype == DT_f32 && x->shape.rank > 1 && feeds_matmul(result_of(o))) {
        if (scale->shape.rank == 0) {
            op *row = derive(l, &op_expand, scale);
            set_attr(row, "shape")->shape = (shape){1, {extent_from_end(&x->shape, 0)}};
            scale = folded(l, finish(l, row));
        }
        return binary(l, &op_mul, cast(l, x, DT_f32), scale);
    }
    x = folded_cast(l, x, DT_f32);
    if (!is_constant_zero(zero_point))
        x = folded_binary(l, &op_sub, x, folded_cast(l, zero_point, DT_f32));
    return folded_cast(l, folded_binary(l, &op_mul, x, scale), result_of(o)->dtype);
}

const op_def op_dequantize = {
    .name = "dequantize",
    .min_inputs = 3,
    .max_inputs = 3,
    .results = 1,
    .pattern = ELEMENTWISE,
    .infer = infer_dequantize,
    .lower = lower_dequantize,
};
