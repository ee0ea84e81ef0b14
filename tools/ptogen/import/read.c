/* Reads a graph. A file may list its ops in any order, so each is built after the ops that define
 * the names it uses, depth first, and otherwise in the order of the file. */
#include "../ops/ops.h"
#include "parse_expr.h"
#include "reader.h"

enum { FORMAT_VERSION = 1 };

#define COMMON_KEYS "op in out after tile label scope notes"

/* What other libraries call an op, to suggest ours. */
static const char *our_word_for(const char *name)
{
    static const char *const pairs[][2] = {{"sum", "reduce_sum"},      {"mean", "reduce_mean"},
                                           {"cat", "concat"},          {"pad", "assemble"},
                                           {"permute", "transpose"},   {"slice", "view"},
                                           {"broadcast_to", "expand"}, {"broadcast", "expand"},
                                           {"gemm", "matmul"},         {"dot", "matmul"}};
    for (int k = 0; k < COUNT_OF(pairs); k++)
        if (equal_ignoring_case(name, pairs[k][0]))
            return pairs[k][1];
    return name;
}

/* A collective's short name, such as gather, may mean something else too. So it is
 * taken for the collective only if the op has that one's keys. */
static bool is_short_for(const op_def *def, const char *name, const node *mapping)
{
    if (!def->short_name || !equal_ignoring_case(name, def->short_name))
        return false;
    for (const attribute_def *a = def->attributes; a && a->name; a++)
        if (a->required && !member(mapping, a->name))
            return false;
    return true;
}

static const op_def *find_op(const node *n)
{
    if (n->kind != MAPPING) {
        error_at(n->where, "an op must be a mapping, such as {op: add, in: [a, b], out: c}");
        return NULL;
    }
    const node *named = needed_member(n, "op", "an op");
    const char *name = text_of(named, "'op'");
    const char *hint = "";
    list names = {0};
    if (!name)
        return NULL;
    for (const op_def *const *def = all_ops; *def; def++)
        if (is_short_for(*def, name, n))
            return *def;
    for (const op_def *const *def = all_ops; *def; def++) {
        if (equal_ignoring_case(name, (*def)->name))
            return *def;
        append(&names, (*def)->name);
        if ((*def)->short_name && equal_ignoring_case(name, (*def)->short_name))
            hint = format("; %s is for communication between ranks, and needs the key 'rank'",
                          (*def)->name);
    }
    error_at(named->where, "there is no op %s%s%s", quoted(name),
             suggestion(our_word_for(name), &names), hint);
    return NULL;
}

static bool check_op_keys(const listed_op *p)
{
    const op_def *def = p->def;
    text keys = {0};
    appendf(&keys, COMMON_KEYS);
    for (const attribute_def *a = def->attributes; a && a->name; a++)
        appendf(&keys, " %s", a->name);
    if (!check_keys(p->mapping, keys.data, def->name))
        return false;
    for (const attribute_def *a = def->attributes; a && a->name; a++)
        if (a->required && !needed_member(p->mapping, a->name, def->name))
            return false;
    if (def->results && def != &op_call && !p->results.count)
        return needed_member(p->mapping, "out", def->name) &&
               error_at(p->mapping->where, "'out' is empty");
    return p->results.count <= (def->results ? def->results : 1) ||
           error_at(member(p->mapping, "out")->where, "%s has not %d results", def->name,
                    p->results.count);
}

/* Collects the tensors that a value uses, as names or in expressions. */
static void find_needs(const node *n, bool are_names, list *names)
{
    if (n && n->kind == SCALAR && are_names)
        append(names, n->value);
    else if (n && n->kind == SCALAR)
        find_reads(n->value, names);
    for (int k = 0; n && k < n->children.count; k++)
        find_needs(n->children.items[k], are_names && n->kind == SEQUENCE, names);
}

static void find_op_needs(const frame *f, listed_op *p)
{
    const list inputs = items_of(member(p->mapping, "in"));
    EACH (const node, n, inputs)
        if (!operand_from_text(f, p->def, n))
            find_needs(n, true, &p->needs);
    find_needs(member(p->mapping, "after"), true, &p->needs);
    for (const attribute_def *a = p->def->attributes; a && a->name; a++)
        if (a->kind != FUNCTION_ATTR)
            find_needs(member(p->mapping, a->name), a->kind == OP_ATTR, &p->needs);
}

/* A bad op still defines its names, so that its users report nothing more. */
static listed_op *declare_op(frame *f, const node *n)
{
    listed_op *p = NEW(listed_op);
    if (++f->r->op_count > MAX_OPS)
        fatal_error(n->where,
                    format("with its calls expanded, the graph has more than %d ops", MAX_OPS));
    *p = (listed_op){.mapping = n, .def = find_op(n), .results = items_of(member(n, "out"))};
    bool fine = p->def && check_op_keys(p);
    EACH (const node, name, p->results) {
        binding *b = bind_name(f, name);
        fine &= b != NULL;
        if (b)
            b->source = p;
    }
    p->state = fine ? WAITING : DONE;

    return p;
}

static bool build_call(frame *f, const listed_op *p, op *call)
{
    const int errors = error_count();
    call->out = read_call(f, p->mapping, call);
    return error_count() == errors &&
           (call->out.count == p->results.count ||
            error_at(call->where, "the function has %d outputs, but 'out' names %d",
                     call->out.count, p->results.count));
}

static bool build_plain_op(frame *f, const listed_op *p, op *o)
{
    EACH (const node, name, p->results)
        add_result(f->r->g, o, format("%s%s", f->prefix, name->value));
    append(&f->building->built, o);
    return add_op(f->r->g, o);
}

static void build_op(frame *f, const listed_op *p)
{
    op *o = new_op(p->def, p->mapping->where);
    if (!read_keys(f, p->mapping, o) ||
        !(p->def == &op_call ? build_call : build_plain_op)(f, p, o))
        return;
    EACH (const node, name, p->results)
        ((binding *)map_get(&f->tensors, name->value))->tensor = o->out.items[name_index];
}

static const char *name_of(const listed_op *p)
{
    return p->results.count ? quoted(((const node *)p->results.items[0])->value) : "an op";
}

static void report_cycle(const list *stack, const listed_op *start)
{
    text path = {0};
    int first = stack->count - 1;
    while (stack->items[first] != start)
        first--;
    for (int k = first; k < stack->count && k < first + 8; k++)
        appendf(&path, "%s needs ", name_of(stack->items[k]));
    error_at(start->mapping->where, "the ops form a cycle: %s%s%s", path.data,
             stack->count - first > 8 ? "... " : "", name_of(start));
}

/* A depth-first search with a stack of its own, as a chain of ops may be too long to recurse. */
static void build_with_needs(frame *f, listed_op *root)
{
    list stack = {0};
    append(&stack, root);
    while (stack.count) {
        listed_op *p = stack.items[stack.count - 1];
        if (p->state != DONE && p->next_need < p->needs.count) {
            const binding *b = map_get(&f->tensors, p->needs.items[p->next_need++]);
            p->state = VISITING;
            if (b && b->source && b->source->state == VISITING)
                report_cycle(&stack, b->source);
            else if (b && b->source)
                append(&stack, b->source);
            continue;
        }
        f->building = p;
        if (p->state != DONE)
            build_op(f, p);
        p->state = DONE;
        stack.count--;
    }
}

list read_body(frame *f)
{
    const list ops = items_of(member(f->definition, "ops")),
               names = items_of(member(f->definition, "outputs"));
    list listed = {0}, outputs = {0};
    int waits = 0;
    EACH (const node, n, ops)
        append(&listed, declare_op(f, n));
    EACH (listed_op, p, listed) {
        if (p->state == DONE)
            continue;
        find_op_needs(f, p);
        p->waits_before = waits;
        waits += p->def->effect == SYNCHRONISES || p->def == &op_call;
    }
    EACH (listed_op, p, listed)
        build_with_needs(f, p);
    EACH (listed_op, p, listed)
        EACH (op, o, p->built)
            append(&f->listing, o);
    EACH (const node, n, names) {
        const char *name = text_of(n, "an output");
        tensor *t = name ? find_tensor(f, name, n->where) : NULL;
        if (t && check_output(name, t, n->where)) {
            append(&outputs, t);
            if (!f->caller)
                add_graph_output(f->r->g, name, t, n->where);
        }
    }
    return outputs;
}

static void read_input(frame *f, const node *n)
{
    const bool complete = check_input_keys(n);
    binding *b = member(n, "name") ? bind_name(f, member(n, "name")) : NULL;
    if (!complete || !b)
        return;
    input_spec spec = {.name = member(n, "name")->value, .where = n->where};
    bool fine = read_dtype(member(n, "dtype"), true, &spec.dtype);
    fine &= read_flag(member(n, "inout"), &spec.inout) &&
            read_flag(member(n, "symmetric"), &spec.symmetric);
    if (read_shape(f, member(n, "shape"), "shape", &spec.shape) && fine)
        b->tensor = add_graph_input(f->r->g, spec);
}

static void read_scalars(frame *f, const node *n)
{
    const list names = items_of(n);
    EACH (const node, item, names) {
        const expr *e = read_expr(f, item);
        const bool is_set = e && is_constant(e) && item->kind != MAPPING && item->value &&
                            map_get(&f->symbols, item->value);
        if (e && !is_set && (!atom_of(e) || atom_of(e)->kind != SYMBOL))
            error_at(item->where, "an entry of 'scalars' is the name of an integer");
    }
}

static const char *read_name(const node *n)
{
    const char *name = n ? text_of(n, "'name'") : "graph";
    if (n && name && !is_usable_name(name))
        error_at(
            n->where,
            "the graph's name becomes that of a C function, so it must be ASCII, and not empty");
    return name;
}

static bool check_version(const node *n)
{
    int64_t version = FORMAT_VERSION;
    return read_integer(n, 1, INT32_MAX, "'version'", &version) &&
           (version <= FORMAT_VERSION ||
            error_at(n->where, "this graph has version %d, but this ptogen reads up to %d",
                     (int)version, FORMAT_VERSION));
}

graph *read_graph(const node *document, options chosen)
{
    if (!check_version(member(document, "version")))
        return NULL;
    check_keys(document, "version name tile inputs scalars ops outputs functions notes $schema",
               "the graph");
    if (document->kind != MAPPING)
        return NULL;
    reader r = {.g = new_graph(read_name(member(document, "name")), chosen)};
    frame f = {.r = &r,
               .definition = document,
               .prefix = "",
               .section = IN_INPUTS,
               .defaults = new_op(&op_call, document->where)};
    read_tile(member(document, "tile"), f.defaults->tile);
    declare_functions(&r, member(document, "functions"));
    const list inputs = items_of(member(document, "inputs"));
    EACH (const node, n, inputs)
        read_input(&f, n);
    f.section = IN_SCALARS;
    read_scalars(&f, member(document, "scalars"));
    f.section = IN_OPS;
    read_body(&f);
    EACH (op, o, f.listing)
        o->order = o->order ? o->order : o_index + 1;
    return finish_graph(r.g, document->where) ? r.g : NULL;
}
