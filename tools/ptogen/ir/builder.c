#include "builder.h"

#include "effects.h"
#include "infer.h"

bool is_usable_name(const char *name)
{
    bool is_ascii = *name;
    for (; *name; name++)
        is_ascii &= !(*name & 0x80);
    return is_ascii;
}

graph *new_graph(const char *name, options chosen)
{
    static const op_def prologue = {.name = "the inputs"};
    graph *g = NEW(graph);
    forget_exprs();
    g->name = chosen.name ? chosen.name : name;
    g->options = chosen;
    g->prologue.def = &prologue;
    g->rank = named_atom(SYMBOL, "rank", true);
    g->ranks = named_atom(SYMBOL, "ranks", true);
    return g;
}

const expr *add_symbol(graph *g, const char *name, bool is_extent)
{
    EACH (setting, s, g->options.settings)
        if (equal(s->name, name)) {
            s->is_used = true;
            return constant(s->value);
        }
    const expr *symbol = named_atom(SYMBOL, name, is_extent);
    append(&g->symbols, atom_of(symbol));
    g->shape_symbols += is_extent;
    return symbol;
}

tensor *add_graph_input(graph *g, input_spec spec)
{
    tensor *t = new_tensor(g, spec.name);
    t->dtype = spec.dtype;
    t->shape = spec.shape;
    t->inout = spec.inout;
    t->symmetric = spec.symmetric;
    g->prologue.where = spec.where;
    if (!check_extents(&g->prologue, &t->shape, quoted(t->name)))
        return NULL;
    give_own_buffer(t);
    g->communicates |= t->dtype == DT_signal;
    append(&g->inputs, t);
    return t;
}

tensor *add_result(graph *g, op *o, const char *name)
{
    tensor *t = new_tensor(g, name);
    append(&o->out, t);
    return t;
}

bool check_input_count(const op_def *def, int count, place where)
{
    const bool too_few = count < def->min_inputs;
    if (!too_few && count <= def->max_inputs)
        return true;
    const char *bound = too_few ? "at least " : "at most ";
    return error_at(where, "%s takes %s%d input%s in 'in', not %d", def->name,
                    def->min_inputs == def->max_inputs ? "" : bound,
                    too_few ? def->min_inputs : def->max_inputs, def->max_inputs == 1 ? "" : "s",
                    count);
}

static bool check_inputs(const op *o)
{
    EACH (operand, in, o->in) {
        if (!in->tensor && !o->def->takes_numbers)
            return error_at(o->where, "%s takes tensors, not a number", o->def->name);
        if (in->tensor && in->tensor->dtype == DT_none)
            return error_at(o->where, "%s holds no data; it can only be named in 'after'",
                            quoted(in->tensor->name));
        if (in->tensor && in->tensor->dtype == DT_signal && o->def->first_input != SIGNAL_FIRST)
            return error_at(o->where, "%s holds signals, which only the signal and wait ops take",
                            quoted(in->tensor->name));
    }
    return check_input_count(o->def, o->in.count, o->where);
}

static bool check_attributes(const op *o)
{
    for (int k = 0; k < attribute_count(o->def); k++)
        if (o->def->attributes[k].required && !o->attributes[k].is_set)
            return error_at(o->where, "%s needs the key '%s'", o->def->name,
                            o->def->attributes[k].name);
    return true;
}

bool infer_op(graph *g, op *o)
{
    expr_place = o->where;
    if (!check_inputs(o) || !check_attributes(o))
        return false;
    while (o->out.count < o->def->results)
        add_result(g, o, o->out.count ? result_of(o)->name : o->def->name);
    return o->def->infer(g, o);
}

bool add_op(graph *g, op *o)
{
    if (!infer_op(g, o))
        return false;
    EACH (tensor, t, o->out)
        t->producer = o;
    g->communicates |= communicates(o);
    o->index = g->ops.count;
    append(&g->ops, o);
    return true;
}

bool check_output(const char *name, const tensor *t, place where)
{
    return is_float(t->dtype) || is_integer(t->dtype) ||
           error_at(where, "%s holds no data, so it cannot be an output", quoted(name));
}

bool add_graph_output(graph *g, const char *name, tensor *t, place where)
{
    output *out = NEW(output);
    if (!check_output(name, t, where))
        return false;
    *out = (output){.name = name, .tensor = t, .where = where};
    t->is_output = true;
    append(&g->outputs, out);
    return true;
}

static void check_outputs(const graph *g, place where)
{
    bool has_effect = g->communicates;
    map seen = {0};
    EACH (output, out, g->outputs) {
        if (map_get(&seen, out->name))
            error_at(out->where, "the output %s is listed twice", quoted(out->name));
        *map_entry_named(&seen, out->name) = out;
    }
    EACH (op, o, g->ops)
        has_effect |= o->def->effect != NO_EFFECT || updates_input(o);
    if (!g->outputs.count && !has_effect && !error_count())
        error_at(where, "the graph has no 'outputs', and no other effect");
}

/* Two updates of one inout value would give two values that share the caller's buffer. */
static void check_updates(const graph *g)
{
    map first_update = {0};
    EACH (op, o, g->ops) {
        void **first = updates_input(o) ? map_entry_for(&first_update, input_of(o, 0)) : NULL;
        if (first && *first)
            error_at(o->where,
                     "%s is inout, and line %d already accumulates into it; give this op that "
                     "result instead",
                     quoted(input_of(o, 0)->name), ((const op *)*first)->where.line);
        else if (first)
            *first = o;
    }
}

static void check_cube_vector_split(const graph *g)
{
    EACH (op, o, g->ops) {
        scope *s = o->scope;
        if (!s || o->def->only_moves || (s->has_matmul && s->has_vector_op))
            continue;
        *(o->def->pattern == PRODUCT ? &s->has_matmul : &s->has_vector_op) = true;
        if (s->has_matmul && s->has_vector_op)
            error_at(o->where,
                     "the scope %s mixes matmul and vector ops, which --split-cube-vector forbids",
                     quoted(s->id));
    }
}

static void check_settings(const graph *g)
{
    text symbols = {0};
    EACH (const atom, symbol, g->symbols)
        append_item(&symbols, quoted(symbol->name));
    EACH (const setting, s, g->options.settings)
        if (!s->is_used)
            error_at(WHOLE_FILE, "--set names %s, which is not a symbol; %s%s", quoted(s->name),
                     symbols.length ? "those without a value are " : "none lacks a value",
                     string_of(&symbols));
}

bool finish_graph(graph *g, place where)
{
    check_settings(g);
    if (g->options.split_cube_vector)
        check_cube_vector_split(g);
    check_outputs(g, where);
    check_updates(g);
    EACH (op, o, g->ops)
        o->order = o->order ? o->order : o_index + 1;
    if (!error_count())
        order_effects(g);
    find_users(g);
    return !error_count();
}
