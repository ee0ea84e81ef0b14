#include "lowering.h"

#include "../ir/builder.h"
#include "../ir/effects.h"
#include "evaluate.h"

#include <string.h>

static void insist_on(bool succeeded, const op *o)
{
    if (!succeeded)
        fatal_error(o->where, "this op could not be expanded");
}

op *derive(const lowering *l, const op_def *def, tensor *first_input)
{
    op *o = new_op(def, l->source->where);
    o->order = l->source->order;
    o->label = l->source->label;
    o->scope = l->source->scope;
    memcpy(o->tile, l->source->tile, sizeof o->tile);
    EACH (op, earlier, l->source->after)
        append(&o->after, earlier);
    add_input(o, first_input);
    return o;
}

tensor *finish(const lowering *l, op *o)
{
    add_result(l->g, o, result_of(l->source) ? result_of(l->source)->name : input_of(o, 0)->name);
    if (o->def->lower) /* which may look at the result's type */
        insist_on(infer_op(l->g, o), o);
    add_lowered(l->g, o);
    return result_of(o);
}

tensor *add_unlowered(graph *g, op *o, const char *name)
{
    add_result(g, o, name);
    insist_on(add_op(g, o), o);
    fold_constant(g, o);
    return result_of(o);
}

static tensor *made_dense(const lowering *l, tensor *a)
{
    return is_dense(a) ? a : unary(l, &op_copy, a);
}

/* Other ops point at a lowered op and at its result, so both stay. The op turns into the last one
 * that was added for it, or into a nop if that does not give the result. */
static void replace(const lowering *l, op *o, tensor *result, int ops_before)
{
    list *ops = &l->g->ops;
    const list out = o->out, conditions = o->conditions;
    const bool is_last = ops->count > ops_before && result->producer == ops->items[ops->count - 1];
    *o = *(is_last ? result->producer : derive(l, &op_nop, result));
    ops->count -= is_last;
    o->out = out;
    o->conditions = conditions;
    result_of(o)->data = is_last ? result->data : NULL;
}

void add_lowered(graph *g, op *o)
{
    const lowering l = {g, o};
    const int ops_before = g->ops.count;
    tensor *result = o->def->lower ? o->def->lower(&l, o) : NULL;
    /* A sum over one element is that element, but it must still be read now. */
    if (result && is_mutable(result) && !is_mutable(result_of(o)))
        result = unary(&l, &op_copy, result);
    if (result)
        replace(&l, o, result, ops_before);
    if (o->def->needs_dense)
        EACH (operand, in, o->in)
            in->tensor = made_dense(&l, in->tensor);
    insist_on(add_op(g, o), o);
}

tensor *unary(const lowering *l, const op_def *def, tensor *a)
{
    return finish(l, derive(l, def, a));
}

tensor *with_scalar(const lowering *l, const op_def *def, tensor *a, operand b)
{
    op *o = derive(l, def, a);
    add_operand(o, b);
    return finish(l, o);
}

tensor *binary(const lowering *l, const op_def *def, tensor *a, tensor *b)
{
    return with_scalar(l, def, a, (operand){.tensor = b});
}

tensor *cast(const lowering *l, tensor *a, dtype dt)
{
    if (a->dtype == dt)
        return a;
    op *o = derive(l, &op_cast, a);
    set_attr(o, "dtype")->dtype = dt;
    return finish(l, o);
}

tensor *widened(const lowering *l, tensor *a)
{
    return cast(l, a, compute_dtype(a->dtype));
}

tensor *reshaped(const lowering *l, tensor *a, shape s)
{
    if (same_shape(&a->shape, &s))
        return a;
    op *o = derive(l, &op_reshape, made_dense(l, a));
    set_attr(o, "shape")->shape = s;
    return finish(l, o);
}

tensor *folded(const lowering *l, tensor *t)
{
    if (t->producer && !t->data)
        fold_constant(l->g, t->producer);
    return t;
}

tensor *folded_reshape(const lowering *l, tensor *a, shape s)
{
    return folded(l, reshaped(l, a, s));
}

tensor *new_constant(const lowering *l, dtype dt, shape s, const void *data)
{
    tensor *t = add_constant(l->g, result_of(l->source)->name, dt, s, data, l->source->where);
    if (!t)
        fatal_error(l->source->where, "this op could not be expanded");
    return t;
}

static tensor *reduced_along(const lowering *l, const op_def *def, tensor *a, int axis)
{
    op *o = derive(l, def, a);
    set_attr(o, "axis")->axes = 1U << axis;
    set_attr(o, "keepdims")->flag = true;
    return finish(l, o);
}

/* Joins the axes before `axis` into one, and those after it into another unless that has one
 * element. */
static shape joined_around(const shape *s, int axis)
{
    shape three = {3, {constant(1), s->at[axis], constant(1)}};
    for (int k = 0; k < s->rank; k++)
        if (k != axis)
            three.at[k < axis ? 0 : 2] = times(three.at[k < axis ? 0 : 2], s->at[k]);
    three.rank -= equals(three.at[2], 1);
    return three;
}

bool reduces_in_place(const tensor *t, int axis)
{
    enum { SHORT_ROW = 64 };
    return axis >= t->shape.rank - 2 || !is_dense(t) ||
           (is_constant(extent_from_end(&t->shape, 0)) &&
            cap_extent(SHORT_ROW, extent_from_end(&t->shape, 0)) == SHORT_ROW);
}

tensor *reduced(const lowering *l, const op_def *def, tensor *a, unsigned axes)
{
    for (int axis = MAX_RANK - 1; axis >= 0; axis--) {
        shape kept = a->shape;
        if (!(axes >> axis & 1) || equals(kept.at[axis], 1))
            continue;
        kept.at[axis] = constant(1);
        if (reduces_in_place(a, axis))
            a = reduced_along(l, def, a, axis);
        else
            a = reshaped(
                l, reduced_along(l, def, reshaped(l, a, joined_around(&a->shape, axis)), 1), kept);
    }
    return a;
}

tensor *divided_by_count(const lowering *l, tensor *sums, const shape *summed, unsigned axes)
{
    const expr *count = constant(1);
    for (int k = 0; k < summed->rank; k++)
        count = axes >> k & 1 ? times(count, summed->at[k]) : count;
    return with_scalar(l, &op_div, sums, (operand){.value = count});
}

tensor *mean(const lowering *l, tensor *a, unsigned axes)
{
    return divided_by_count(l, reduced(l, &op_reduce_sum, a, axes), &a->shape, axes);
}
