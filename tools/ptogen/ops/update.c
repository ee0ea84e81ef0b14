/* Ops that write their inputs into windows of a larger tensor. */
#include "../emit/nest.h"
#include "../ir/infer.h"
#include "lowering.h"
#include "window.h"

static bool infer_assemble(graph *g, op *o)
{
    const shape *whole = &attr(o, "shape")->shape;
    const list offsets = attr(o, "offsets")->items;
    (void)g;
    if (offsets.count != o->in.count)
        return error_at(o->where,
                        "assemble has %d inputs, but %d offsets; give a list for each input",
                        o->in.count, offsets.count);
    EACH (shape, offset, offsets) {
        const tensor *part = input_of(o, offset_index);
        if (!check_rank(o, offset, whole->rank, "a list in 'offsets'") ||
            !check_same_dtype(o, input_of(o, 0), part) ||
            !check_window(o, offset, &part->shape, whole))
            return false;
    }
    return set_result(o, 0, input_of(o, 0)->dtype, *whole);
}

/* Whether the parts lie one after another along that axis, and so leave nothing to zero. */
static bool is_concatenation(const op *o, int axis)
{
    const shape *whole = &result_of(o)->shape;
    const list offsets = attr(o, "offsets")->items;
    const expr *reached = constant(0);
    EACH (shape, offset, offsets) {
        const shape *part = &input_of(o, offset_index)->shape;
        for (int k = 0; k < whole->rank; k++)
            if (k == axis ? offset->at[k] != reached : part->at[k] != whole->at[k])
                return false;
        reached = plus(reached, part->at[axis]);
    }
    return reached == whole->at[axis];
}

static void emit_assemble(function *f, const op *o)
{
    const list offsets = attr(o, "offsets")->items;
    bool is_covered = false;
    for (int axis = 0; axis < result_of(o)->shape.rank; axis++)
        is_covered = is_covered || is_concatenation(o, axis);
    if (!is_covered)
        emit_zeros(f, result_of(o));
    EACH (shape, offset, offsets)
        emit_copy_into(f, result_of(o), offset, input_of(o, offset_index));
    f->copies += o->in.count;
}

const op_def op_assemble = {
    .name = "assemble",
    .min_inputs = 1,
    .max_inputs = MAX_OPS,
    .results = 1,
    .attributes = ATTRIBUTES({"shape", SHAPE_ATTR, .required = true},
                             {"offsets", SHAPES_ATTR, .required = true}),
    .infer = infer_assemble,
    .emit_calls = emit_assemble,
};

static bool infer_concat(graph *g, op *o)
{
    const tensor *first = input_of(o, 0);
    shape whole = first->shape;
    int axis = 0;
    (void)g;
    if (!check_one_axis(o, &axis))
        return false;
    for (int k = 1; k < o->in.count; k++) {
        const tensor *part = input_of(o, k);
        bool fits = part->shape.rank == whole.rank;
        for (int other = 0; fits && other < whole.rank; other++)
            fits = other == axis || unify(o, whole.at[other], part->shape.at[other]);
        if (!check_same_dtype(o, first, part))
            return false;
        if (!fits)
            return error_at(o->where, "the shapes may differ only along axis %d, but %s and %s",
                            axis, describe_tensor(first), describe_tensor(part));
        whole.at[axis] = plus(whole.at[axis], part->shape.at[axis]);
    }
    return set_result(o, 0, first->dtype, whole);
}

static tensor *lower_concat(const lowering *l, const op *o)
{
    const int axis = __builtin_ctz(attr(o, "axis")->axes);
    op *whole = derive(l, &op_assemble, input_of(o, 0));
    shape next = set_attr(whole, "shape")->shape = result_of(o)->shape;
    for (int k = 0; k < next.rank; k++)
        next.at[k] = constant(0);
    EACH (operand, in, o->in) {
        shape *offset = NEW(shape);
        *offset = next;
        append(&set_attr(whole, "offsets")->items, offset);
        next.at[axis] = plus(next.at[axis], in->tensor->shape.at[axis]);
        if (in_index)
            add_input(whole, in->tensor);
    }
    return finish(l, whole);
}

const op_def op_concat = {
    .name = "concat",
    .min_inputs = 1,
    .max_inputs = MAX_OPS,
    .results = 1,
    .attributes = ATTRIBUTES({"axis", AXES_ATTR, .required = true}),
    .infer = infer_concat,
    .lower = lower_concat,
};

static bool infer_atomic_rmw(graph *g, op *o)
{
    const tensor *target = input_of(o, 0), *part = input_of(o, 1);
    (void)g;
    if (!check_same_dtype(o, target, part) ||
        !check_window(o, offset_or_zeros(o), &part->shape, &target->shape))
        return false;
    if (target->base->inout && !target->inout)
        return error_at(o->where,
                        "%s is a view of the inout input %s, which this would not change; give "
                        "that and an 'offset', or a copy",
                        quoted(target->name), quoted(target->base->name));
    result_of(o)->inout = target->inout;
    return set_alias_result(o, target->shape, constant(0), target->strides);
}

static void emit_atomic_rmw(nest *n, const op *o)
{
    const tensor window = window_of(o);
    const char *mode = attr(o, "mode")->word;
    value *part = input_value(n, o, 1);
    const char *target = new_view(n, &window, NULL, FULL, true)->ref;
    if (equal(mode, "set"))
        line(n->f, "pto_tmov(%s, %s);", target, part->ref);
    else
        line(n->f, "pto_t%s(%s, %s, %s);", mode, target, target, part->ref);
    release(n, part);
}

const op_def op_atomic_rmw = {
    .name = "atomic_rmw",
    .min_inputs = 2,
    .max_inputs = 2,
    .results = 1,
    .attributes =
        ATTRIBUTES({"mode", WORD_ATTR, .words = "add max min set", .noun = "a mode of this op"},
                   {"offset", .kind = SHAPE_ATTR}),
    .first_input = UPDATES_FIRST,
    .loops_over_input = true,
    .infer = infer_atomic_rmw,
    .emit_tile = emit_atomic_rmw,
};
