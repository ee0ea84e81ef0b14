/* --report: the form of a graph as it was read, and its form and cost after the passes. */
#include "emit.h"
#include "steps.h"

static int larger(int a, int b)
{
    return a > b ? a : b;
}

static void count_ops(text *out, const graph *g, const op_def *def)
{
    int count = 0;
    EACH (op, o, g->ops)
        count += o->def == def;
    if (count)
        appendf(out, "    %s: %d\n", def->name, count);
}

static void describe_form(text *out, const graph *g, const op_def *const *all_ops)
{
    int *depths = allocate(((size_t)g->ops.count + 1) * sizeof(int));
    int reads = 0, tensors = g->inputs.count, depth = 0, fan_in = 0, fan_out = 0;
    EACH (tensor, t, g->inputs)
        fan_out = larger(fan_out, t->users.count);
    EACH (op, o, g->ops) {
        const list needs = dependencies_of(o);
        EACH (op, earlier, needs)
            depths[o_index] = larger(depths[o_index], depths[earlier->index]);
        depth = larger(depth, ++depths[o_index]);
        fan_in = larger(fan_in, o->in.count);
        reads += o->element != NULL;

        EACH (tensor, t, o->out) {
            tensors += t->dtype != DT_none;
            fan_out = larger(fan_out, t->users.count);
        }
    }
    appendf(out, "  ops: %d\n", g->ops.count);
    for (; *all_ops; all_ops++)
        count_ops(out, g, *all_ops);
    if (reads)
        appendf(out, "    read: %d\n", reads);
    appendf(out, "  tensors: %d\n  depth: %d\n  most fan-in: %d\n  most fan-out: %d\n", tensors,
            depth, fan_in, fan_out);
}

/* Lists a step whose tile does not divide its domain, or may not. */
static void describe_ragged_tile(text *out, const step *s)
{
    const op *first = s->ops.items[0];
    const schedule *plan = &s->schedule;
    const expr *const extents[] = {plan->domain.at[plan->row_axis],
                                   extent_from_end(&plan->domain, 0)};
    const int64_t tile[] = {plan->rows, plan->columns};
    const shape domain = plan->is_flat ? (shape){1, {extents[1]}} : s->domain;
    bool ragged = false, known = true;
    for (int axis = 0; axis < 2; axis++) {
        const bool divides =
            exact_quotient(extents[axis], constant(tile[axis])) || (axis == 1 && s->has_row_op);
        ragged |= !divides && is_constant(extents[axis]);
        known &= divides;
    }
    if (!known)
        appendf(out, "    %s: %s %s %s\n", place_text(first->where), tile_text(s),
                ragged ? "does not divide" : "may not divide", shape_text(&domain));
}

/* A sum, which may have too many terms for one expression. Multiples of one unit are added up. */
typedef struct {
    map by_unit;
    list terms; /* of slots */
} total;

static void add_term(total *t, const expr *unit, int64_t factor)
{
    slot **like = (slot **)map_entry_for(&t->by_unit, unit);
    if (!*like)
        append(&t->terms, *like = NEW(slot));
    **like = (slot){unit, (*like)->factor + factor, 0};
}

static text total_text(const total *t)
{
    text out = {0};
    EACH (slot, s, t->terms)
        appendf(&out, "%s%s", s_index ? " + " : "", expr_text(times(constant(s->factor), s->unit)));
    return out;
}

static const char *multiply_adds_text(const graph *g)
{
    total all = {0};
    EACH (op, o, g->ops) {
        int64_t factor = 0;
        if (!o->def->multiply_adds)
            continue;
        expr_place = o->where;
        const expr *count = o->def->multiply_adds(o);
        if (!equals(count, 0)) {
            const expr *unit = primitive_part(count, &factor);
            add_term(&all, unit, factor);
        }
    }
    return all.terms.count ? total_text(&all).data : "0";
}

static void describe_cost(text *out, const graph *g)
{
    text edges = {0};
    total slots = {0};
    int nests = 0, copies = 0;
    int64_t tile_bytes = 0, stack_bytes = 0;
    EACH (step, s, g->steps) {
        const bool loops = s->kind != LIBRARY_CALLS;
        const function cost = trial_emit(s, &s->schedule);
        nests += loops;
        copies += cost.copies;
        tile_bytes = cost.tile_bytes > tile_bytes ? cost.tile_bytes : tile_bytes;
        stack_bytes = s->schedule.stack_bytes > stack_bytes ? s->schedule.stack_bytes : stack_bytes;
        if (s->for_few_rows && s->for_few_rows->stack_bytes > stack_bytes)
            stack_bytes = s->for_few_rows->stack_bytes;
        if (loops)
            describe_ragged_tile(&edges, s);
    }
    EACH (slot, s, g->slots)
        add_term(&slots, s->unit, s->factor);
    text workspace = total_text(&slots);
    if (g->spill_bytes)
        appendf(&workspace, "%s%lld for each thread", workspace.length ? " + " : "",
                (long long)g->spill_bytes);
    appendf(out, "  loop nests: %d\n  copies: %d\n", nests, copies);
    appendf(out, "  tile bytes: %lld\n  stack bytes: %lld\n", (long long)tile_bytes,
            (long long)stack_bytes);
    appendf(out, "  workspace slots: %d\n  workspace bytes: %s\n", g->slots.count,
            workspace.length ? workspace.data : "0");
    appendf(out, "  weight bytes: %lld\n  multiply-adds: %s\n", (long long)weight_bytes(g),
            multiply_adds_text(g));
    appendf(out, "  ragged tiles:%s\n%s", edges.length ? "" : " none", string_of(&edges));
}

const char *describe_graph(const graph *g, stage after, const op_def *const *all_ops)
{
    text out = {0};
    appendf(&out, "%s graph\n", after == AFTER_READ ? "tensor" : "tile");
    describe_form(&out, g, all_ops);
    if (after == AFTER_PLAN)
        describe_cost(&out, g);
    return out.data;
}
