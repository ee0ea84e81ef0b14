/* MatMul and Gemm. */
#include "../../ir/infer.h"
#include "build.h"
#include "families.h"

#include <math.h>

static tensor *with_unit_axis(onnx_node *n, tensor *t, int from_end)
{
    shape s = {0};
    for (int k = 0; k <= t->shape.rank; k++) {
        if (k == t->shape.rank - from_end)
            add_axis(n, &s, constant(1));
        if (k < t->shape.rank)
            add_axis(n, &s, t->shape.at[k]);
    }
    return reshape_to(n, t, s);
}

/* The library multiplies no matrices of wide integers, so this is the formula itself. */
static tensor *sum_of_products(onnx_node *n, tensor *a, tensor *b)
{
    const bool has_columns = b->shape.rank > 1;
    op *products = start_op(n, &op_mul, has_columns ? with_unit_axis(n, a, 0) : a);
    if (!unify(products, extent_from_end(&a->shape, 0), extent_from_end(&b->shape, has_columns)))
        refuse(n, "the shapes do not multiply: %s and %s", describe_tensor(a), describe_tensor(b));
    add_input(products, has_columns && a->shape.rank > 1 ? with_unit_axis(n, b, 2) : b);
    op *sum = start_op(n, &op_reduce_sum, end_op(n, products));
    set_attr(sum, "axis")->axes = 1U << (result_of(products)->shape.rank - 1 - has_columns);
    return end_op(n, sum);
}

/* For floats, the result has the dtype `sums`. */
static tensor *product_of(onnx_node *n, tensor *a, tensor *b, dtype sums)
{
    require_rank(n, a, 1, MAX_RANK);
    require_rank(n, b, 1, MAX_RANK);
    if (!is_float(a->dtype))
        return sum_of_products(n, a, b);
    op *o = start_op(n, &op_matmul, a);
    add_input(o, b);
    set_attr(o, "dtype")->dtype = sums;
    return end_op(n, o);
}

static tensor *import_matmul(onnx_node *n)
{
    return product_of(n, input(n, 0), input(n, 1), input(n, 0)->dtype);
}

/* From opset 29 the first may have any number of axes. The flag swaps the last two. */
static tensor *factor_of(onnx_node *n, int which, const char *flag)
{
    tensor *t = input(n, which);
    const int rank = t->shape.rank;
    if (which || n->opset < 29)
        require_rank(n, t, 2, 2);
    return rank > 1 && int_attribute(n, flag, 0) ? swap_with_last(n, t, rank - 2) : t;
}

static tensor *scaled_as(onnx_node *n, tensor *t, dtype dt, float factor)
{
    return factor == 1 ? cast_to(n, t, dt) : apply_number(n, &op_mul, cast_to(n, t, dt), factor);
}

static bool is_count(float factor)
{
    return factor >= 0 && factor <= INT8_MAX && factor == floorf(factor);
}

/* Halves are rounded once, at the end. Integers stay exact unless a factor is no small count. */
static tensor *import_gemm(onnx_node *n)
{
    const float alpha = float_attribute(n, "alpha", 1), beta = float_attribute(n, "beta", 1);
    const dtype dt = input(n, 0)->dtype;
    const dtype wide = is_float(dt)                        ? compute_dtype(dt)
                       : is_count(alpha) && is_count(beta) ? dt
                                                           : DT_f64;
    tensor *a = factor_of(n, 0, "transA"), *b = factor_of(n, 1, "transB");
    tensor *y = scaled_as(n, product_of(n, a, b, wide), wide, alpha);
    if (optional_input(n, 2) && beta != 0)
        y = apply2(n, &op_add, y, scaled_as(n, input(n, 2), wide, beta));
    return cast_to(n, y, dt);
}

const onnx_op onnx_product_ops[] = {
    {"MatMul", import_matmul, "", NULL},
    {"Gemm", import_gemm, "alpha beta transA transB", NULL},
    {0},
};
