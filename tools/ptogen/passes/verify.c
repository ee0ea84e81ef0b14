/* What each pass promises. A breach is a fault of ptogen's, not of the graph. */
#include "passes.h"

static void insist(bool holds, const op *o, const char *what)
{
    if (!holds)
        internal_error(o->where, what);
}

static void verify_order(const graph *g, const op *o, int index, stage after)
{
    const list needs = dependencies_of(o);
    insist(o->index == index, o, "an op has lost its place");
    EACH (op, earlier, needs) {
        insist(earlier->index < index && g->ops.items[earlier->index] == earlier, o,
               "an op comes before one that it needs");
        insist(after < AFTER_FUSE || earlier->step->index <= o->step->index, o,
               "a step comes before one that it needs");
    }
    EACH (tensor, t, o->out)
        insist(t->producer == o, o, "a tensor has another producer");
}

static void verify_expanded(const op *o)
{
    insist(o->kind != OP_CALL && o->kind != OP_RMSNORM && o->kind != OP_LAYERNORM &&
               o->kind != OP_REDUCE_MEAN,
           o, "an op was not expanded");
    insist((o->kind != OP_RESHAPE && (rules_of[o->kind].family != COLLECTIVE || !o->in.count)) ||
               is_dense(input_of(o, 0)),
           o, "an input is not dense");
    insist(o->kind != OP_ATOMIC_RMW || input_of(o, 0)->base->producer ||
               input_of(o, 0)->base->inout,
           o, "an input would be overwritten");
}

static void verify_fused(const op *o)
{
    insist(!o->scope || !o->step->is_nest || o->scope == o->step->scope, o,
           "two scopes share a nest");
    EACH (operand, in, o->in)
        insist(!in->tensor || !in->tensor->producer || in->tensor->stored ||
                   in->tensor->producer->step == o->step,
               o, "a tile is needed outside its nest");
}

/* Replays the steps, and checks that each slot still holds what is read from it. */
static void verify_plan(const graph *g)
{
    const tensor **holds = allocate(((size_t)g->slots.count + 1) * sizeof(void *));
    EACH (step, s, g->steps) {
        EACH (op, o, s->ops)
            EACH (tensor, t, o->out)
                if (t->slot)
                    holds[t->slot->index] = t;
        EACH (op, o, s->ops) {
            EACH (tensor, t, o->out)
                insist(t->slot ? holds[t->slot->index] == t
                               : !t->stored || t->output || t->base != t,
                       o, "a result has no buffer of its own");
            EACH (operand, in, o->in)
                insist(!in->tensor || !in->tensor->base->slot ||
                           holds[in->tensor->base->slot->index] == in->tensor->base,
                       o, "a live tensor is overwritten");
        }
    }
}

void verify(const graph *g, stage after)
{
    EACH (op, o, g->ops) {
        verify_order(g, o, o_index, after);
        if (after >= AFTER_EXPAND)
            verify_expanded(o);
        if (after >= AFTER_FUSE)
            verify_fused(o);
    }
    if (after >= AFTER_PLAN)
        verify_plan(g);
}
