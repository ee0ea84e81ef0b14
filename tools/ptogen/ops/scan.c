/* The running sum along one axis, by default the last. */
#include "../emit/nest.h"
#include "../ir/infer.h"
#include "lowering.h"

static bool infer_cumsum(graph *g, op *o)
{
    const tensor *x = input_of(o, 0);
    int axis = 0;
    (void)g;
    return check_one_axis(o, &axis) && check_float(o, x) && set_result(o, 0, x->dtype, x->shape);
}

static tensor *swapped_with_last(const lowering *l, tensor *x, int axis)
{
    op *o = derive(l, &op_transpose, x);
    int *perm = set_attr(o, "perm")->perm;
    for (int k = 0; k < x->shape.rank; k++)
        perm[k] = k == axis ? x->shape.rank - 1 : k == x->shape.rank - 1 ? axis : k;
    return finish(l, o);
}

static tensor *lower_cumsum(const lowering *l, const op *o)
{
    tensor *x = input_of(o, 0);
    const int axis = __builtin_ctz(attr(o, "axis")->axes);
    if (axis == x->shape.rank - 1)
        return NULL;
    return swapped_with_last(l, unary(l, o->def, swapped_with_last(l, x, axis)), axis);
}

static void emit_cumsum(nest *n, const op *o)
{
    emit_unary_call(n, o, "rowcumsum");
}

const op_def op_cumsum = {
    .name = "cumsum",
    .min_inputs = 1,
    .max_inputs = 1,
    .results = 1,
    .attributes = ATTRIBUTES({"axis", .kind = AXES_ATTR}),
    .pattern = ROW_WISE,
    .infer = infer_cumsum,
    .lower = lower_cumsum,
    .emit_tile = emit_cumsum,
};
