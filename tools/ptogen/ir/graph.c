#include "graph.h"

tensor *new_tensor(graph *g, const char *name)
{
    tensor *t = NEW(tensor);
    t->name = name;
    for (size_t k = g->names.count; map_get(&g->names, t->name); k++)
        t->name = format("%s.%zu", name, k);
    *map_entry_named(&g->names, t->name) = t;
    give_own_buffer(t);
    return t;
}

void give_own_buffer(tensor *t)
{
    t->base = t;
    t->offset = constant(0);
    t->may_overhang = false;
    t->strides = dense_strides(&t->shape);
}

bool is_dense(const tensor *t)
{
    const shape dense = dense_strides(&t->shape);
    bool is = true;
    for (int k = 0; k < t->shape.rank; k++)
        is &= t->strides.at[k] == dense.at[k] || equals(t->shape.at[k], 1);
    return is;
}

const expr *offset_in(const tensor *t, const shape *coordinates)
{
    const expr *offset = constant(0);
    for (int k = 0; k < coordinates->rank; k++)
        offset = plus(offset, times(coordinates->at[k], t->strides.at[k]));
    return offset;
}

const char *type_text(const tensor *t)
{
    return t->dtype == DT_none ? "no data"
                               : format("%s %s", dtype_name(t->dtype), shape_text(&t->shape));
}

const char *describe_tensor(const tensor *t)
{
    return format("%s is %s", quoted(t->name), type_text(t));
}

const char *tile_text(const step *s)
{
    const expr *width =
        s->has_row_op ? extent_from_end(&s->domain, 0) : constant(s->schedule.columns);
    return format(is_constant(width) || atom_of(width) ? "%lldx%s" : "%lldx(%s)",
                  (long long)s->schedule.rows, expr_text(width));
}

/* The default leaves the caller 8 KiB of WebAssembly's usual 64. */
int64_t stack_budget(const graph *g)
{
    return g->options.stack_bytes ? g->options.stack_bytes : 56 << 10;
}

void find_users(graph *g)
{
    EACH (tensor, t, g->inputs)
        t->users = (list){0};
    EACH (op, o, g->ops) {
        o->index = o_index;
        EACH (tensor, t, o->out)
            t->users = (list){0};
        EACH (operand, in, o->in)
            if (in->tensor)
                append(&in->tensor->users, o);
    }
}
