/* Checks what each pass promises. A failure is a bug in ptogen, not in the graph. */
#include "../ir/effects.h"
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
    const op_def *def = o->def;
    insist(def->emit_tile || def->emit_loops || def->emit_calls || !def->lower, o,
           "an op was not lowered");
    EACH (operand, in, o->in)
        insist(!def->needs_dense || is_dense(in->tensor), o, "an input is not dense");
    if (def->first_input == UPDATES_FIRST) {
        const tensor *base = input_of(o, 0)->base;
        insist(base->inout || (base->producer && !base->data), o, "an input would be overwritten");
    }
}

static void verify_fused(const op *o)
{
    insist(!o->scope || o->step->kind != LOOP_NEST || o->scope == o->step->scope, o,
           "two scopes share a nest");
    if (is_in_registers(o)) {
        insist(!result_of(o)->stored && o->map_root->step == o->step, o,
               "a map hides a stored result");
        EACH (op, user, result_of(o)->users)
            insist(user->map_root == o->map_root, o, "a register is needed outside its map");
    }
    EACH (operand, in, o->in)
        insist(!in->tensor || !in->tensor->producer || in->tensor->stored ||
                   in->tensor->producer->step == o->step,
               o, "a tile is needed outside its nest");
}

static void verify_scheduled(const op *o)
{
    const step *s = o->step;
    const schedule *plan = &s->schedule;
    if (s->kind == LIBRARY_CALLS)
        return;
    insist(plan->rows > 0 && plan->columns > 0 && plan->loop_count >= plan->domain.rank, o,
           "a step has no tile, or lacks a loop");
    insist(!s->whole_rows || constant_value(extent_from_end(&s->domain, 0)) <= plan->columns, o,
           "a tile does not hold whole rows");
    insist(reduced_axis(o) <= 0 || plan->row_axis == plan->domain.rank - 1 - reduced_axis(o), o,
           "a tile does not span the axis that it reduces");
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
                               : !t->stored || t->output || t->data || t->base != t,
                       o, "a result has no buffer of its own");
            EACH (operand, in, o->in)
                insist(!in->tensor || !in->tensor->base->slot ||
                           holds[in->tensor->base->slot->index] == in->tensor->base,
                       o, "a live tensor is overwritten");
        }
    }
}

static void verify_conflict(op *earlier, op *later)
{
    insist(contains(&later->after, earlier), later, "nothing keeps two conflicting ops in order");
    insist(!later->step || earlier->step->index < later->step->index, later,
           "two conflicting ops overlap or have changed places");
}

/* Replays the ops. Those that touch the world must be in the user's order, and none may read a
 * value of an inout tensor that has been overwritten. */
static void verify_effects(const graph *g, stage after)
{
    map overwritten = {0};
    int order = 0;
    EACH (op, o, g->ops) {
        insist(!touches_world(o) || o->order >= order, o, "an op with an effect has been moved");
        order = touches_world(o) ? o->order : order;
        EACH (operand, in, o->in)
            if (after >= AFTER_EXPAND && reads_input(o, in_index) && in->tensor->base->inout &&
                !in->tensor->base->symmetric)
                insist(!*map_entry_for(&overwritten, version_of(in->tensor)), o,
                       "an old value is read after its update");
        if (updates_input(o))
            *map_entry_for(&overwritten, input_of(o, 0)) = o;
    }
    if (after >= AFTER_EXPAND)
        for_each_conflict(g, verify_conflict);
}

void verify(const graph *g, stage after)
{
    EACH (op, o, g->ops) {
        verify_order(g, o, o_index, after);
        if (after >= AFTER_EXPAND)
            verify_expanded(o);
        if (after >= AFTER_FUSE)
            verify_fused(o);
        if (after >= AFTER_SCHEDULE)
            verify_scheduled(o);
    }
    verify_effects(g, after);
    if (after >= AFTER_PLAN)
        verify_plan(g);
}
