/* ONNX's ops that give or take truth values. */
#include "elementwise.h"
#include "families.h"

#include <math.h>

static tensor *import_where(onnx_node *n)
{
    tensor *test = input(n, 0), *a = input(n, 1), *b = input(n, 2);
    n->gives_bool = input_is_bool(n, 1);
    return choose(n, test, tensor_operand(a), tensor_operand(b));
}

static tensor *import_test(onnx_node *n)
{
    n->gives_bool = true;
    return import_binary(n);
}

/* a > b is b < a, which constant folding knows. */
static tensor *import_mirrored_test(onnx_node *n)
{
    tensor *a = input(n, 0);
    n->gives_bool = true;
    return combine(n, n->op->def, input(n, 1), a);
}

static tensor *import_not(onnx_node *n)
{
    return apply_number(n, &op_equal, input(n, 0), 0);
}

static tensor *import_is_nan(onnx_node *n)
{
    tensor *x = input(n, 0);
    n->gives_bool = true;
    return apply2(n, &op_not_equal, x, x);
}

static tensor *import_is_inf(onnx_node *n)
{
    tensor *x = input(n, 0);
    const bool negative = int_attribute(n, "detect_negative", 1),
               positive = int_attribute(n, "detect_positive", 1);
    const double wanted = positive ? INFINITY : negative ? -INFINITY : NAN;
    n->gives_bool = true;
    return apply_number(n, &op_equal, negative && positive ? apply1(n, &op_abs, x) : x, wanted);
}

const onnx_op onnx_logic_ops[] = {
    {"Where", import_where, "", NULL},
    {"Equal", import_test, "", &op_equal},
    {"Less", import_test, "", &op_less},
    {"LessOrEqual", import_test, "", &op_less_equal},
    {"Greater", import_mirrored_test, "", &op_less},
    {"GreaterOrEqual", import_mirrored_test, "", &op_less_equal},
    {"And", import_test, "", &op_min},
    {"Or", import_test, "", &op_max},
    {"Xor", import_test, "", &op_not_equal},
    {"Not", import_not, "", NULL},
    {"IsNaN", import_is_nan, "", NULL},
    {"IsInf", import_is_inf, "detect_negative detect_positive", NULL},
    {0},
};
