#include "build.h"

#include "../../ir/builder.h"
#include "../../ir/constant.h"
#include "../../ir/infer.h"
#include "../../ops/evaluate.h"

#include <string.h>

static const char *result_name(const onnx_node *n)
{
    return wants_output(n, 0) ? n->source->outputs.items[0] : n->op->name;
}

op *start_op(onnx_node *n, const op_def *def, tensor *first)
{
    op *o = new_op(def, n->where);
    if (first)
        add_input(o, first);
    return o;
}

tensor *end_op(onnx_node *n, op *o)
{
    if (n->g->ops.count >= MAX_OPS)
        fatal_error(n->where, format("the model becomes more than the limit of %d ops", MAX_OPS));
    if (!o->out.count)
        add_result(n->g, o, result_name(n));
    if (!add_op(n->g, o))
        longjmp(n->on_error, 1);
    fold_constant(n->g, o);
    return result_of(o);
}

tensor *apply1(onnx_node *n, const op_def *def, tensor *a)
{
    return end_op(n, start_op(n, def, a));
}

tensor *apply_operands(onnx_node *n, const op_def *def, operand a, operand b)
{
    op *o = start_op(n, def, NULL);
    add_operand(o, a);
    add_operand(o, b);
    return end_op(n, o);
}

tensor *apply2(onnx_node *n, const op_def *def, tensor *a, tensor *b)
{
    return apply_operands(n, def, (operand){.tensor = a}, (operand){.tensor = b});
}

operand number_operand(double value)
{
    return (operand){.number = canonical_number(format("%.17g", value))};
}

tensor *apply_number(onnx_node *n, const op_def *def, tensor *a, double b)
{
    return apply_operands(n, def, (operand){.tensor = a}, number_operand(b));
}

tensor *constant_tensor(onnx_node *n, dtype dt, shape s, const void *data)
{
    tensor *t = add_constant(n->g, result_name(n), dt, s, data ? data : "", n->where);
    if (!t)
        longjmp(n->on_error, 1);
    return t;
}

tensor *scalar_constant(onnx_node *n, dtype dt, double value)
{
    void *data = allocate((size_t)dtype_bytes(dt));
    store_element(data, dt, 0, number_operand(value).number);
    return constant_tensor(n, dt, (shape){0}, data);
}

shape constant_shape(integers extents)
{
    shape s = {.rank = extents.count};
    for (int k = 0; k < s.rank; k++)
        s.at[k] = constant(extents.at[k]);
    return s;
}

tensor *counting(onnx_node *n, const expr *start, const expr *count)
{
    op *o = start_op(n, &op_iota, NULL);
    set_attr(o, "start")->expr = start;
    set_attr(o, "count")->expr = count;
    return end_op(n, o);
}

tensor *cast_to(onnx_node *n, tensor *a, dtype dt)
{
    if (a->dtype == dt)
        return a;
    op *o = start_op(n, &op_cast, a);
    set_attr(o, "dtype")->dtype = dt;
    if (is_float(a->dtype) && is_integer(dt))
        set_attr(o, "round")->word = "trunc";
    return end_op(n, o);
}

static tensor *with_shape(onnx_node *n, const op_def *def, tensor *a, shape s)
{
    if (same_shape(&a->shape, &s))
        return a;
    op *o = start_op(n, def, a);
    set_attr(o, "shape")->shape = s;
    return end_op(n, o);
}

tensor *reshape_to(onnx_node *n, tensor *a, shape s)
{
    return with_shape(n, &op_reshape, a, s);
}

tensor *expand_to(onnx_node *n, tensor *a, shape s)
{
    return with_shape(n, &op_expand, a, s);
}

tensor *transpose_by(onnx_node *n, tensor *a, const int *perm)
{
    bool moves = false;
    for (int k = 0; k < a->shape.rank; k++)
        moves |= perm[k] != k;
    if (!moves)
        return a;
    op *o = start_op(n, &op_transpose, a);
    memcpy(set_attr(o, "perm")->perm, perm, (size_t)a->shape.rank * sizeof *perm);
    return end_op(n, o);
}

tensor *swap_with_last(onnx_node *n, tensor *a, int axis)
{
    const int last = a->shape.rank - 1;
    int perm[MAX_RANK] = {0};
    for (int k = 0; k <= last; k++)
        perm[k] = k == axis ? last : k == last ? axis : k;
    return transpose_by(n, a, perm);
}

tensor *slice_along(onnx_node *n, tensor *a, int axis, const expr *start, const expr *count)
{
    if (equals(start, 0) && count == a->shape.at[axis])
        return a;
    op *o = start_op(n, &op_view, a);
    shape window = a->shape;
    window.at[axis] = count;
    set_attr(o, "shape")->shape = set_attr(o, "valid")->shape = window;
    offset_or_zeros(o);
    set_attr(o, "offset")->shape.at[axis] = start;
    return end_op(n, o);
}

tensor *take_along(onnx_node *n, tensor *a, tensor *indices, int axis)
{
    op *o = start_op(n, &op_gather, a);
    add_input(o, indices);
    set_attr(o, "axis")->axes = 1U << axis;
    set_attr(o, "from_end")->flag = true;
    return end_op(n, o);
}
