/* Gives each stored tensor a slot of the workspace, from the step that writes it to the
 * last that reads it or any view of it. A slot is reused by tensors whose sizes are multiples of
 * one expression, as only those can be compared before run time. */
#include "../ir/bounds.h"
#include "passes.h"

typedef struct {
    graph *g;
    map free_slots; /* lists, by unit */
    list *dying;    /* for each step, the tensors that it is the last to touch */
} planner;

static bool needs_slot(const tensor *t)
{
    return t->stored && t->base == t && t->producer && !t->output && !t->data;
}

static list *free_slots_of(planner *p, const expr *unit)
{
    void **found = map_entry_for(&p->free_slots, unit);
    return *found = *found ? *found : NEW(list);
}

static const expr *most_bytes(const tensor *t)
{
    const expr *bytes = constant(dtype_bytes(t->dtype));
    for (int k = 0; k < t->shape.rank; k++) {
        const expr *bound = upper_bound(t->shape.at[k]);
        bytes = times(bytes,
                      t->shape.at[k]->reads ? apply_function(MAXIMUM, bound, constant(0)) : bound);
    }
    return bytes;
}

/* Picks the smallest slot that is large enough, or else the largest. It looks only at the 16 that
 * were freed last, to keep the pass linear. */
static int best_fit(const list *candidates, int64_t factor)
{
    int best = candidates->count - 1;
    for (int k = best - 1; k >= 0 && k >= candidates->count - 16; k--) {
        const int64_t size = ((slot *)candidates->items[k])->factor,
                      so_far = ((slot *)candidates->items[best])->factor;
        if (so_far < factor ? size > so_far : size >= factor && size < so_far)
            best = k;
    }
    return best;
}

static void take_slot(planner *p, tensor *t)
{
    int64_t factor = 0;
    expr_place = t->producer->where;
    const expr *unit = primitive_part(most_bytes(t), &factor);
    list *candidates = free_slots_of(p, unit);
    if (candidates->count) {
        const int best = best_fit(candidates, factor);
        t->slot = candidates->items[best];
        candidates->items[best] = candidates->items[--candidates->count];
    } else {
        *(t->slot = NEW(slot)) = (slot){unit, 0, p->g->slots.count};
        append(&p->g->slots, t->slot);
    }
    t->slot->factor = factor > t->slot->factor ? factor : t->slot->factor;
}

static void note_use(planner *p, map *seen, const tensor *t, const step *s)
{
    void **known = t && needs_slot(t->base) ? map_entry_for(seen, t->base) : NULL;
    if (known && !*known)
        append(&p->dying[s->index], *known = t->base);
}

static void find_last_uses(planner *p)
{
    map seen = {0};
    for (int k = p->g->steps.count - 1; k >= 0; k--) {
        const step *s = p->g->steps.items[k];
        EACH (op, o, s->ops) {
            EACH (operand, in, o->in)
                note_use(p, &seen, in->tensor, s);
            EACH (tensor, t, o->out)
                note_use(p, &seen, t, s);
        }
    }
}

void plan(graph *g)
{
    planner p = {g, {0}, allocate(((size_t)g->steps.count + 1) * sizeof(list))};
    find_last_uses(&p);
    EACH (op, o, g->ops)
        if (o->def->moe_config) {
            o->moe_plan = g->moe_plans.count;
            append(&g->moe_plans, o);
        }
    EACH (step, s, g->steps) {
        if (s->schedule.spills && s->schedule.tile_bytes > g->spill_bytes)
            g->spill_bytes = s->schedule.tile_bytes;
        EACH (op, o, s->ops)
            EACH (tensor, t, o->out)
                if (needs_slot(t))
                    take_slot(&p, t);
        EACH (tensor, t, p.dying[s_index])
            append(free_slots_of(&p, t->slot->unit), t->slot);
    }
}
