/* Drops dead ops, and lowers the rest to ops that tiles or a few library calls can do. Afterwards
 * an op that needs dense or writable memory has it, and each output has a buffer of its own. */
#include "../ops/lowering.h"
#include "passes.h"

static bool has_effect(const graph *g, const op *o)
{
    return communicates(o) || updates_input(o) ||
           (o->def->effect == PRINTS && g->options.keep_prints);
}

static list live_ops(const graph *g)
{
    bool *is_live = allocate((size_t)g->ops.count + 1);
    list live = {0};
    EACH (output, out, g->outputs)
        if (out->tensor->producer)
            is_live[out->tensor->producer->index] = true;
    for (int k = g->ops.count - 1; k >= 0; k--) {
        is_live[k] |= has_effect(g, g->ops.items[k]);
        const list needs = is_live[k] ? dependencies_of(g->ops.items[k]) : (list){0};
        EACH (op, earlier, needs)
            is_live[earlier->index] = true;
    }
    EACH (op, o, g->ops)
        if (is_live[o_index])
            append(&live, o);
    return live;
}

/* Whether its one user may overwrite it. */
static bool is_writable(const tensor *t)
{
    return t->inout || (t->producer && !is_alias(t->producer) && !t->data && t->users.count == 1 &&
                        !t->is_output);
}

/* Whoever else needs an inout tensor gets a copy, made before it is accumulated into. */
static void keep_old_value(graph *g, tensor *t)
{
    op *writer = NULL;
    tensor *copy = NULL;
    EACH (op, user, t->users)
        writer = t->inout && updates_input(user) && input_of(user, 0) == t ? user : writer;
    if (!writer)
        return;
    op source = {.where = writer->where, .label = writer->label};
    const lowering l = {g, &source};
    EACH (op, user, t->users)
        EACH (operand, in, user->in)
            if (in->tensor == t && !(user == writer && in_index == 0) &&
                !(user->def == &op_copy && contains(&writer->after, user)))
                in->tensor = copy = copy ? copy : unary(&l, &op_copy, t);
    for (int k = 0; t->is_output && k < g->outputs.count; k++) {
        output *out = g->outputs.items[k];
        if (out->tensor == t)
            (out->tensor = copy = copy ? copy : unary(&l, &op_copy, t))->is_output = true;
    }
    if (copy)
        append(&writer->after, copy->producer);
}

static void lower(graph *g, op *o)
{
    operand *first = o->def->first_input == UPDATES_FIRST ? o->in.items[0] : NULL;
    if (first && !is_writable(first->tensor))
        first->tensor = unary(&(lowering){g, o}, &op_copy, first->tensor);
    add_lowered(g, o);
    if (o->out.count)
        keep_old_value(g, result_of(o));
}

/* An output is computed straight into the caller's buffer, unless it is only a part or an input. */
static void give_output_buffer(graph *g, output *out)
{
    tensor *t = out->tensor;
    op source = {.where = out->where};
    const lowering l = {g, &source};
    if (!t->base->producer || t->base->data || t->base->output || !is_dense(t) ||
        !equals(t->offset, 0) || element_count(&t->shape) != element_count(&t->base->shape))
        out->tensor = unary(&l, &op_copy, t);
    out->tensor->is_output = true;
    out->tensor->base->output = out;
}

static void follow(op *o, const op *earlier)
{
    if (earlier && !contains(&o->after, earlier))
        append(&o->after, earlier);
}

/* Every rank must communicate in one order, and prints must keep theirs. What reads memory that
 * other ranks write keeps its place among those. */
static void keep_order_of_effects(const graph *g)
{
    const op *last_effect = NULL;
    list readers = {0};
    EACH (op, o, g->ops) {
        bool reads_heap = false;
        EACH (operand, in, o->in)
            reads_heap |= in->tensor && in->tensor->base->symmetric && !is_alias(o);
        if (o->def->effect != NO_EFFECT) {
            follow(o, last_effect);
            EACH (op, reader, readers)
                follow(o, reader);
            last_effect = o;
            readers = (list){0};
        } else if (reads_heap) {
            follow(o, last_effect);
            append(&readers, o);
        }
    }
}

void expand(graph *g)
{
    g->ops = live_ops(g);
    find_users(g);
    const list ops = g->ops;
    EACH (output, out, g->outputs)
        out->tensor->is_output = true;
    g->ops = (list){0};
    EACH (tensor, t, g->inputs)
        keep_old_value(g, t);
    EACH (op, o, ops)
        lower(g, o);
    EACH (output, out, g->outputs)
        give_output_buffer(g, out);
    keep_order_of_effects(g);
    find_users(g);
}
