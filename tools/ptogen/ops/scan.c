/* The running sum along one axis, by default the last. */
#include "../emit/nest.h"
#include "../ir/infer.h"
#include "lowering.h"

static bool infer_cumsum(graph *g, op *o)
{
    const tensor *x = input_of(o, 0);
    int axis = 0;
    (void)g;
    return check_one_axis(o, &axis) && set_result(o, 0, x->dtype, x->shape);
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

/* The library scans only floats. Integers are summed unsigned, so that they wrap. */
static void emit_integer_cumsum(nest *n, const op *o)
{
    emit_unary_call(n, o, "mov");
    const char *sums = value_of(n, result_of(o))->ref;
    line(n->f, "for (int64_t r = 0; r < %s; r++) {", valid_rows(n));
    line(n->f, "uint64_t total = 0;");
    line(n->f, "for (int64_t c = 0; c < %s; c++) {", valid_columns(n));
    line(n->f, "total += (uint64_t)PTO_AT(%s, r, c);", sums);
    line(n->f, "PTO_AT(%s, r, c) = (pto_%s)total;", sums, dtype_name(result_of(o)->dtype));
    close_loops(n->f, n->f->indent - 2);
}

static void emit_cumsum(nest *n, const op *o)
{
    if (is_integer(result_of(o)->dtype))
        emit_integer_cumsum(n, o);
    else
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
