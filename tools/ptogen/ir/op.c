#include "op.h"

enum { WIDEST_ROW_TILE = 8192 };

int attribute_count(const op_def *def)
{
    int count = 0;
    while (def->attributes && def->attributes[count].name)
        count++;
    return count;
}

op *new_op(const op_def *def, place where)
{
    const int count = attribute_count(def);
    op *o = NEW(op);
    o->def = def;
    o->where = where;
    o->attributes = allocate((size_t)count * sizeof(attribute));
    for (int k = 0; k < count; k++)
        if (def->attributes[k].kind == WORD_ATTR && !def->attributes[k].required)
            o->attributes[k] = (attribute){true, .word = word_at(def->attributes[k].words, 0)};
    return o;
}

void add_operand(op *o, operand in)
{
    operand *kept = NEW(operand);
    *kept = in;
    append(&o->in, kept);
}

void add_input(op *o, tensor *t)
{
    add_operand(o, (operand){.tensor = t});
}

tensor *input_of(const op *o, int which)
{
    return which < o->in.count ? ((operand *)o->in.items[which])->tensor : NULL;
}

tensor *result_of(const op *o)
{
    return o->out.count ? o->out.items[0] : NULL;
}

dtype operand_dtype(const op *o)
{
    return (!o->def->compares ? result_of(o) : input_of(o, input_of(o, 0) ? 0 : 1))->dtype;
}

static attribute *find_attribute(const op *o, const char *name)
{
    for (const attribute_def *a = o->def->attributes; a && a->name; a++)
        if (equal(a->name, name))
            return &o->attributes[a - o->def->attributes];
    return NULL;
}

bool has_attr(const op *o, const char *name)
{
    return find_attribute(o, name);
}

const attribute *attr(const op *o, const char *name)
{
    const attribute *a = find_attribute(o, name);
    if (!a)
        internal_error(o->where, format("%s has no attribute '%s'", o->def->name, name));
    return a;
}

attribute *set_attr(op *o, const char *name)
{
    attribute *a = (attribute *)attr(o, name);
    a->is_set = true;
    return a;
}

bool communicates(const op *o)
{
    return o->def->effect == COMMUNICATES || o->def->effect == SYNCHRONISES;
}

bool is_alias(const op *o)
{
    return o->def->first_input == ALIASES_FIRST;
}

bool updates_input(const op *o)
{
    return o->def->first_input == UPDATES_FIRST && input_of(o, 0)->inout;
}

shape domain_of(const op *o)
{
    if (o->def->domain)
        return o->def->domain(o);
    return o->def->loops_over_input ? input_of(o, o->in.count - 1)->shape : result_of(o)->shape;
}

int reduced_axis(const op *o)
{
    if (o->def->pattern != REDUCTION)
        return -1;
    return input_of(o, 0)->shape.rank - 1 - __builtin_ctz(attr(o, "axis")->axes);
}

bool can_hold_rows(const shape *domain, const int64_t *tile)
{
    const expr *width = extent_from_end(domain, 0);
    return is_constant(width) && constant_value(width) > 0 &&
           constant_value(width) <= (tile[1] ? tile[1] : WIDEST_ROW_TILE);
}

bool is_in_registers(const op *o)
{
    return o->map_root && o->map_root != o;
}

list map_sources(const op *root)
{
    list sources = {0};
    EACH (op, o, root->map_ops)
        EACH (operand, in, o->in)
            if (in->tensor && !contains(&root->map_ops, in->tensor->producer) &&
                !contains(&sources, in->tensor))
                append(&sources, in->tensor);
    return sources;
}

bool has_own_function(const step *s)
{
    return s->kind != LIBRARY_CALLS || ((const op *)s->ops.items[0])->def->is_outlined;
}

static void add_shape(list *all, const shape *s)
{
    for (int k = 0; k < s->rank; k++)
        append(all, s->at[k]);
}

static void add_attribute_exprs(list *all, attribute_kind kind, const attribute *a)
{
    if (kind == EXPR_ATTR && a->expr)
        append(all, a->expr);
    if (kind == SCALAR_ATTR && a->scalar.value)
        append(all, a->scalar.value);
    if (kind == SHAPE_ATTR)
        add_shape(all, &a->shape);
    if (kind == SHAPES_ATTR)
        EACH (shape, s, a->items)
            add_shape(all, s);
}

list exprs_of(const op *o)
{
    list all = {0};
    for (int k = 0; k < attribute_count(o->def); k++)
        add_attribute_exprs(&all, o->def->attributes[k].kind, &o->attributes[k]);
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
