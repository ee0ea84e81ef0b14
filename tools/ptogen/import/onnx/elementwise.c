#include "elementwise.h"

#include "../../ir/constant.h"

tensor *import_unary(onnx_node *n)
{
    return apply1(n, n->op->def, input(n, 0));
}

tensor *import_binary(onnx_node *n)
{
    tensor *a = input(n, 0);
    return combine(n, n->op->def, a, input(n, 1));
}

operand tensor_operand(tensor *t)
{
    return (operand){.tensor = t};
}

/* Makes it a number, if the other operand alone gives the result its dtype and rank. */
static void prefer_number(operand *in, const operand *other)
{
    const tensor *t = in->tensor, *rest = other->tensor;
    if (t && rest && t->data && equals(element_count(&t->shape), 1) && t->dtype == rest->dtype &&
        t->shape.rank <= rest->shape.rank)
        *in = (operand){.number = canonical_number(element_number(t, 0))};
}

static tensor *end_with(onnx_node *n, op *o, operand a, operand b)
{
    prefer_number(&b, &a);
    prefer_number(&a, &b);
    add_operand(o, a);
    add_operand(o, b);
    return end_op(n, o);
}

tensor *combine(onnx_node *n, const op_def *def, tensor *a, tensor *b)
{
    return end_with(n, start_op(n, def, NULL), tensor_operand(a), tensor_operand(b));
}

tensor *apply_expression(onnx_node *n, const op_def *def, tensor *a, const expr *b)
{
    return apply_operands(n, def, tensor_operand(a), (operand){.value = b});
}

tensor *choose(onnx_node *n, tensor *test, operand a, operand b)
{
    return end_with(n, start_op(n, &op_where, test), a, b);
}

tensor *in_full_precision(onnx_node *n, tensor *a)
{
    return cast_to(n, a, compute_dtype(a->dtype));
}

tensor *in_floats(onnx_node *n, tensor *a)
{
    return cast_to(n, a, is_float(a->dtype) ? compute_dtype(a->dtype) : DT_f64);
}

tensor *reduce_over(onnx_node *n, const op_def *def, tensor *a, unsigned axes)
{
    if (!axes)
        return a;
    op *o = start_op(n, def, a);
    set_attr(o, "axis")->axes = axes;
    set_attr(o, "keepdims")->flag = true;
    return end_op(n, o);
}

unsigned trailing_axes(onnx_node *n, int64_t absent)
{
    const int rank = input(n, 0)->shape.rank;
    return (1U << rank) - (1U << axis_in(n, int_attribute(n, "axis", absent), rank));
}
