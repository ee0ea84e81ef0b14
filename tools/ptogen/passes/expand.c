/* Drops dead ops, and lowers the rest to ops that tiles or a few library calls can do. Afterwards
 * an op that needs dense or writable memory has it, each output has a buffer of its own, and each
 * op comes after those that it conflicts with (see ir/effects.h). */
#include "../ir/bounds.h"
#include "../ir/effects.h"
#include "../ops/lowering.h"
#include "passes.h"

#include <limits.h>
#include <string.h>

/* A copy of an inout tensor, made just before it was updated. */
typedef struct {
    tensor *copy;
    int waits_before;
} snapshot;

typedef struct {
    graph *g;
    map snapshots; /* by the version that was updated */
    int waits;     /* how many ops have synchronised with other ranks so far */
} expander;

static bool has_effect(const graph *g, const op *o)
{
    return communicates(o) || updates_input(o) ||
           (o->def->effect == PRINTS && g->options.keep_prints);
}

static void drop_dead_ops(graph *g)
{
    const list all = g->ops;
    bool *is_live = allocate((size_t)all.count + 1);
    EACH (output, out, g->outputs)
        if (out->tensor->producer)
            is_live[out->tensor->producer->index] = true;
    for (int k = all.count - 1; k >= 0; k--) {
        is_live[k] |= has_effect(g, all.items[k]);
        const list needs = is_live[k] ? dependencies_of(all.items[k]) : (list){0};
        EACH (op, earlier, needs)
            is_live[earlier->index] = true;
    }
    g->ops = (list){0};
    EACH (op, o, all)
        if (is_live[o_index])
            append(&g->ops, o);
    find_users(g);
}

/* With such a condition, the generated function could only ever fail. */
static void check_conditions(const op *o)
{
    expr_place = o->where;
    EACH (condition, c, o->conditions)
        if (c->is_zero ? is_never_zero(c->value) : is_always_negative(c->value)) {
            error_at(o->where, "%s, whatever the sizes are at run time", c->problem);
            return;
        }
}

/* A copy that is in no scope, made when `beside` runs. */
static tensor *copy_beside(graph *g, const op *beside, tensor *t)
{
    const op source = {.where = beside->where, .label = beside->label, .order = beside->order};
    return unary(&(lowering){g, &source}, &op_copy, t);
}

/* Takes the views that lead from an inout tensor to `t` again, from a copy of that tensor. */
static tensor *same_view_of(graph *g, tensor *copy, tensor *t)
{
    list views = {0};
    for (; !t->inout; t = input_of(t->producer, 0))
        append(&views, t->producer);
    while (views.count) {
        const op *view = views.items[--views.count];
        const lowering l = {g, view};
        op *again = derive(&l, view->def, copy);
        memcpy(again->attributes, view->attributes,
               (size_t)attribute_count(view->def) * sizeof(attribute));
        EACH (condition, c, view->conditions)
            append(&again->conditions, c);
        copy = finish(&l, again);
    }
    return copy;
}

/* Where the value of `t` is now. Once an inout tensor is updated, that is its snapshot. But after a
 * wait, a symmetric one means what is in the memory again, which other ranks may have written. */
static tensor *current_place(expander *x, tensor *t)
{
    const snapshot *old = t->base->inout ? *map_entry_for(&x->snapshots, version_of(t)) : NULL;
    if (!old || (t->base->symmetric && x->waits > old->waits_before))
        return t;
    return same_view_of(x->g, old->copy, t);
}

/* Whether its one user may overwrite it. */
static bool is_writable(const tensor *t)
{
    return t->inout || (t->producer && !is_alias(t->producer) && !t->data && t->users.count == 1 &&
                        !t->is_output);
}

/* The snapshot is dropped as dead if no later op needs the old value. */
static void prepare_update(expander *x, op *o)
{
    operand *target = o->in.items[0];
    if (!is_writable(target->tensor))
        target->tensor = unary(&(lowering){x->g, o}, &op_copy, target->tensor);
    if (!target->tensor->inout)
        return;
    EACH (operand, in, o->in)
        if (in != target && in->tensor && in->tensor->base == target->tensor->base)
            in->tensor = copy_beside(x->g, o, in->tensor);
    snapshot *old = NEW(snapshot);
    *old = (snapshot){copy_beside(x->g, o, target->tensor), x->waits};
    *map_entry_for(&x->snapshots, target->tensor) = old;
}

static void move_outputs(graph *g, tensor *from, tensor *to)
{
    from->is_output = false;
    to->is_output = true;
    EACH (output, out, g->outputs)
        out->tensor = out->tensor == from ? to : out->tensor;
}

static void lower(expander *x, op *o)
{
    /* A view stays one of the memory itself, and whoever reads through it finds the value. */
    const bool copies_view = is_alias(o) && o->def->needs_dense && !is_dense(input_of(o, 0));
    EACH (operand, in, o->in)
        if (is_alias(o) ? copies_view : reads_input(o, in_index))
            in->tensor = current_place(x, in->tensor);
    if (o->def->first_input == UPDATES_FIRST)
        prepare_update(x, o);
    add_lowered(x->g, o);
    x->waits += o->def->effect == SYNCHRONISES;
    /* An output that is a view of memory that can change is copied out where it is listed. */
    tensor *t = result_of(o);
    if (t && t->is_output && is_mutable(t))
        move_outputs(x->g, t, copy_beside(x->g, o, current_place(x, t)));
}

/* An output is computed straight into the caller's buffer, unless it is only a part of its own
 * buffer, or that is taken. */
static void give_output_buffer(expander *x, output *out)
{
    tensor *t = out->tensor = current_place(x, out->tensor);
    if (!t->base->producer || t->base->data || t->base->output || !is_dense(t) ||
        !equals(t->offset, 0) || element_count(&t->shape) != element_count(&t->base->shape))
        out->tensor = copy_beside(x->g, &(op){.where = out->where, .order = INT_MAX}, t);
    out->tensor->is_output = true;
    out->tensor->base->output = out;
}

static void keep_in_order(op *earlier, op *later)
{
    if (!contains(&later->after, earlier))
        append(&later->after, earlier);
}

void expand(graph *g)
{
    expander x = {.g = g};
    drop_dead_ops(g);
    check_conditions(&g->prologue);
    EACH (op, o, g->ops)
        check_conditions(o);
    fold_pieces(g);
    drop_dead_ops(g);
    if (quantises(g)) {
        fold_quantised(g);
        drop_dead_ops(g);
        lower_quantised(g);
    }
    choose_layout(g);
    drop_dead_ops(g);
    fold_convolutions(g);
    fold_products(g);
    drop_dead_ops(g);
    const list ops = g->ops;
    g->ops = (list){0};
    EACH (op, o, ops)
        lower(&x, o);
    EACH (output, out, g->outputs)
        give_output_buffer(&x, out);
    drop_dead_ops(g);
    for_each_conflict(g, keep_in_order);
}
