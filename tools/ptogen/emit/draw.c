/* One Graphviz cluster: the tensor graph, or the tile graph with a box around each loop nest. */
#include "emit.h"

#include <ctype.h>

static const char *escaped(const char *s)
{
    text t = {0};
    for (; *s; s++)
        appendf(&t,
                *s == '"' || *s == '\\' ? "\\%c"
                : *s == '&'             ? "%camp;"
                                        : "%c",
                iscntrl((unsigned char)*s) ? ' ' : *s);
    return string_of(&t);
}

static const char *node_of(map *inputs, const tensor *t, stage after)
{
    return t->producer ? format("op_%d_%d", after, t->producer->index)
                       : *map_entry(inputs, &t, sizeof(void *));
}

static void draw_op(text *out, const op *o, stage after)
{
    appendf(out, "    op_%d_%d [label=\"%s%s%s\", style=\"rounded,filled\", fillcolor=%s];\n",
            after, o->index, o->def->name, o->label ? "\\n" : "", o->label ? escaped(o->label) : "",
            communicates(o) ? "lightsalmon" : "white");
}

/* A dashed edge is a value that stays in tiles, and a dotted one only an order. */
static void draw_edges(text *out, map *inputs, const op *o, stage after)
{
    const list needs = dependencies_of(o);
    EACH (operand, in, o->in)
        if (in->tensor)
            appendf(
                out, "    %s -> op_%d_%d [label=\" %s\"%s];\n", node_of(inputs, in->tensor, after),
                after, o->index, in->tensor->producer ? escaped(type_text(in->tensor)) : "",
                after >= AFTER_FUSE && in->tensor->producer && in->tensor->producer->step == o->step
                    ? ", style=dashed"
                    : "");
    EACH (op, earlier, needs)
        if (earlier->element || contains(&o->after, earlier))
            appendf(out, "    op_%d_%d -> op_%d_%d [style=dotted];\n", after, earlier->index, after,
                    o->index);
}

const char *draw_graph(const graph *g, stage after)
{
    text out = {0};
    map inputs = {0};
    appendf(&out, "  subgraph cluster_%d {\n    label=\"%s graph\";\n", after,
            after == AFTER_READ ? "tensor" : "tile");
    EACH (tensor, t, g->inputs) {
        *map_entry(&inputs, &t, sizeof(void *)) = (void *)format("in_%d_%d", after, t_index);
        appendf(&out, "    in_%d_%d [label=\"%s\\n%s\", shape=plaintext];\n", after, t_index,
                escaped(t->name), escaped(type_text(t)));
    }
    for (int k = 0; after < AFTER_FUSE && k < g->ops.count; k++)
        draw_op(&out, g->ops.items[k], after);
    EACH (step, s, g->steps) {
        if (s->kind == LOOP_NEST)
            appendf(&out,
                    "    subgraph cluster_step_%d {\n    label=\"%s\"; labeljust=l; "
                    "style=filled; color=lightblue;\n",
                    s_index, tile_text(s));
        EACH (op, o, s->ops)
            draw_op(&out, o, after);
        appendf(&out, "%s", s->kind == LOOP_NEST ? "    }\n" : "");
    }
    EACH (op, o, g->ops)
        draw_edges(&out, &inputs, o, after);
    EACH (output, p, g->outputs)
        appendf(&out, "    out_%d_%d [label=\"%s\\n%s\", shape=plaintext];\n    %s -> out_%d_%d;\n",
                after, p_index, escaped(p->name), escaped(type_text(p->tensor)),
                node_of(&inputs, p->tensor, after), after, p_index);
    appendf(&out, "  }\n");
    return out.data;
}
