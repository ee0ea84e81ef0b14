/* A graph's health: its form as it was read, and its cost once it is emitted. */
#include "../passes/passes.h"

static int larger(int a, int b)
{
    return a > b ? a : b;
}

static void describe_form(text *out, const graph *g, const char *title)
{
    int *depths = allocate(((size_t)g->ops.count + 1) * sizeof(int)), counts[OP_READ + 1] = {0};
    int tensors = g->inputs.count, depth = 0, fan_in = 0, fan_out = 0;
    EACH (tensor, t, g->inputs)
        fan_out = larger(fan_out, t->users.count);
    EACH (op, o, g->ops) {
        const list needs = dependencies_of(o);
        EACH (op, earlier, needs)
            depths[o_index] = larger(depths[o_index], depths[earlier->index]);
        depth = larger(depth, ++depths[o_index]);
        fan_in = larger(fan_in, o->in.count);
        counts[o->kind]++;
        EACH (tensor, t, o->out) {
            tensors += t->dtype != NO_DATA;
            fan_out = larger(fan_out, t->users.count);
        }
    }
    appendf(out, "%s\n  ops: %d\n", title, g->ops.count);
    for (int kind = 0; kind <= OP_READ; kind++)
        if (counts[kind])
            appendf(out, "    %s: %d\n", rules_of[kind].name, counts[kind]);
    appendf(out, "  tensors: %d\n  depth: %d\n  most fan-in: %d\n  most fan-out: %d\n", tensors,
            depth, fan_in, fan_out);
}

static void describe_edges(text *out, const step *s)
{
    const op *first = s->ops.items[0];
    const shape domain = s->is_nest ? s->domain : result_of(first)->shape;
    bool ragged = false, known = true;
    for (int axis = 0; axis < 2; axis++) {
        const expr *extent = extent_from_end(&domain, 1 - axis);
        const bool divides =
            exact_quotient(extent, constant(s->tile[axis])) || (axis == 1 && s->has_softmax);
        ragged |= !divides && is_constant(extent);
        known &= divides;
    }
    if (!known)
        appendf(out, "    line %d: %lldx%lld %s %s\n", first->where.line, (long long)s->tile[0],
                (long long)s->tile[1], ragged ? "does not divide" : "may not divide",
                shape_text(&domain));
}

static void describe_cost(text *out, const graph *g)
{
    text edges = {0}, workspace = {0};
    int nests = 0, copies = 0;
    int64_t tile_bytes = 0;
    EACH (step, s, g->steps) {
        const bool loops = s->is_nest || ((op *)s->ops.items[0])->kind == OP_MATMUL;
        nests += loops;
        copies += s->copies;
        tile_bytes = s->tile_bytes > tile_bytes ? s->tile_bytes : tile_bytes;
        if (loops)
            describe_edges(&edges, s);
    }
    EACH (slot, s, g->slots)
        appendf(&workspace, "%s%s", s_index ? " + " : "",
                expr_text(times(constant(s->factor), s->unit)));
    appendf(
        out,
        "  loop nests: %d\n  copies: %d\n  tile bytes: %lld\n  workspace slots: %d\n  workspace "
        "bytes: %s\n  ragged tiles:%s\n%s",
        nests, copies, (long long)tile_bytes, g->slots.count, g->slots.count ? workspace.data : "0",
        edges.length ? "" : " none", string_of(&edges));
}

const char *describe_graph(const graph *g, stage after)
{
    text out = {0};
    describe_form(&out, g, after == AFTER_READ ? "tensor graph" : "tile graph");
    if (after == AFTER_PLAN)
        describe_cost(&out, g);
    return out.data;
}
