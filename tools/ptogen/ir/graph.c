#include "graph.h"

#define RULES(id, ...) {__VA_ARGS__},
const op_rules rules_of[] = {OP_TABLE(RULES){"read", OTHER, 1, 1, 0, "", ""}};

const char *dtype_name(dtype dt)
{
    static const char *const names[] = {"i8",  "u8",  "i16",  "u16", "i32", "u32",    "i64",
                                        "u64", "f16", "bf16", "f32", "f64", "signal", "nothing"};
    return names[dt];
}

int dtype_bytes(dtype dt)
{
    static const int sizes[] = {1, 1, 2, 2, 4, 4, 8, 8, 2, 2, 4, 8, 64, 0};
    return sizes[dt];
}

bool is_float(dtype dt)
{
    return dt >= F16 && dt <= F64;
}

bool is_half(dtype dt)
{
    return dt == F16 || dt == BF16;
}

bool same_shape(const shape *a, const shape *b)
{
    bool same = a->rank == b->rank;
    for (int k = 0; same && k < a->rank; k++)
        same = a->at[k] == b->at[k];
    return same;
}

const expr *element_count(const shape *s)
{
    const expr *count = constant(1);
    for (int k = 0; k < s->rank; k++)
        count = times(count, s->at[k]);
    return count;
}

shape dense_strides(const shape *s)
{
    shape strides = {.rank = s->rank};
    for (int k = s->rank - 1; k >= 0; k--)
        strides.at[k] = k == s->rank - 1 ? constant(1) : times(strides.at[k + 1], s->at[k + 1]);
    return strides;
}

const char *shape_text(const shape *s)
{
    text t = {0};
    for (int k = 0; k < s->rank; k++)
        appendf(&t, "%s%s", k ? ", " : "", expr_text(s->at[k]));
    return format("[%s]", string_of(&t));
}

const char *type_text(const tensor *t)
{
    return t->dtype == NO_DATA ? "no data"
                               : format("%s %s", dtype_name(t->dtype), shape_text(&t->shape));
}

const expr *extent_from_end(const shape *s, int axis)
{
    return axis < s->rank ? s->at[s->rank - 1 - axis] : constant(1);
}

tensor *new_tensor(graph *g, const char *name)
{
    tensor *t = NEW(tensor);
    t->name = name;
    for (size_t k = g->names.count; map_get(&g->names, t->name); k++)
        t->name = format("%s.%zu", name, k);
    *map_entry_named(&g->names, t->name) = t;
    t->dtype = NO_DATA;
    give_own_buffer(t);
    return t;
}

void give_own_buffer(tensor *t)
{
    t->base = t;
    t->offset = constant(0);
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

op *new_op(op_kind kind, place where)
{
    op *o = NEW(op);
    o->kind = kind;
    o->where = where;
    o->shape.rank = o->offset.rank = o->valid.rank = -1;
    o->dtype = NO_DATA;
    o->perm[0] = -1;
    return o;
}

void add_input(op *o, operand in)
{
    operand *kept = NEW(operand);
    *kept = in;
    append(&o->in, kept);
}

tensor *input_of(const op *o, int which)
{
    return which < o->in.count ? ((operand *)o->in.items[which])->tensor : NULL;
}

tensor *result_of(const op *o)
{
    return o->out.count ? o->out.items[0] : NULL;
}

bool communicates(const op *o)
{
    return rules_of[o->kind].family == POINT_TO_POINT || rules_of[o->kind].family == COLLECTIVE;
}

bool is_alias(const op *o)
{
    return o->kind == OP_VIEW || o->kind == OP_RESHAPE || o->kind == OP_NOP;
}

bool is_copy(const op *o)
{
    return o->kind == OP_COPY || o->kind == OP_CONVERT;
}

static void add_shape(list *all, const shape *s)
{
    for (int k = 0; k < s->rank; k++)
        append(all, s->at[k]);
}

list exprs_of(const op *o)
{
    const expr *const single[] = {o->rank, o->experts, o->max_tokens, o->shared_ranks,
                                  o->value.value};
    list all = {0};
    for (int k = 0; k < COUNT_OF(single); k++)
        if (single[k])
            append(&all, single[k]);
    add_shape(&all, &o->shape);
    add_shape(&all, &o->offset);
    add_shape(&all, &o->valid);
    EACH (shape, s, o->offsets)
        add_shape(&all, s);
    EACH (operand, in, o->in)
        if (in->value)
            append(&all, in->value);
    EACH (condition, c, o->conditions)
        append(&all, c->value);
    return all;
}

static void add_reads(list *needs, const expr *e)
{
    if (!e->reads)
        return;
    EACH_ATOM (a, e) {
        if (a->read) {
            append(needs, a->read);
        } else if (a->a) {
            add_reads(needs, a->a);
            add_reads(needs, a->b);
        }
    }
}

list dependencies_of(const op *o)
{
    const list exprs = exprs_of(o);
    list needs = {0};
    EACH (operand, in, o->in)
        if (in->tensor && in->tensor->producer)
            append(&needs, in->tensor->producer);
    EACH (op, earlier, o->after)
        append(&needs, earlier);
    EACH (const expr, e, exprs)
        add_reads(&needs, e);
    return needs;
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
