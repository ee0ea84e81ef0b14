/* Pass 1: reads and checks a graph. Ops are built depth first, so that each follows what it needs
 * and otherwise keeps its place in the file. */
#include "parse_expr.h"
#include "reader.h"

#include <string.h>

enum { MAX_CALL_DEPTH = 32, FORMAT_VERSION = 1 };

#define COMMON_KEYS "op in out after tile label scope notes"

typedef struct pending {
    const node *source;
    op_kind kind;
    enum { WAITING, VISITING, DONE } state;
    list needs; /* of names */
    int next_need;
    list results; /* of nodes */
} pending;

static int ops_read;

static const char *our_word_for(const char *name)
{
    static const char *const pairs[][2] = {
        {"sum", "reduce_sum"},      {"mean", "reduce_mean"},  {"concat", "assemble"},
        {"pad", "assemble"},        {"permute", "transpose"}, {"slice", "view"},
        {"broadcast_to", "expand"}, {"gemm", "matmul"},       {"dot", "matmul"}};
    for (int k = 0; k < COUNT_OF(pairs); k++)
        if (equal_ignoring_case(name, pairs[k][0]))
            return pairs[k][1];
    return name;
}

static bool read_kind(const node *n, op_kind *kind)
{
    const node *named = n->kind == MAPPING ? needed_member(n, "op", "an op") : NULL;
    const char *name = text_of(named, "'op'");
    list names = {0};
    if (n->kind != MAPPING)
        error_at(n->where, "an op must be a mapping, such as {op: add, in: [a, b], out: c}");
    for (int k = 0; name && k < OP_READ; k++) {
        const bool has_short_name = rules_of[k].family == COLLECTIVE && k < OP_DISPATCH;
        if (equal_ignoring_case(name, rules_of[k].name) ||
            (has_short_name && equal_ignoring_case(name, rules_of[k].name + strlen("shmem_"))))
            return *kind = (op_kind)k, true;
    }
    for (int k = 0; name && k < OP_READ; k++)
        append(&names, rules_of[k].name);
    return name && error_at(named->where, "there is no op %s%s", quoted(name),
                            suggestion(our_word_for(name), &names));
}

static binding *bind(frame *f, const node *n)
{
    const char *name = text_of(n, "a name");
    if (!name || (!*name && !error_at(n->where, "a name may not be empty")))
        return NULL;
    void **found = map_entry_named(&f->tensors, name);
    if (*found) {
        error_at(n->where, "the name %s is already taken; each tensor is defined once",
                 quoted(name));
        return NULL;
    }
    append(&f->tensor_names, name);
    return *found = NEW(binding);
}

static void find_needs(const node *n, bool are_names, list *names)
{
    if (n && n->kind == SCALAR && are_names)
        append(names, n->value);
    else if (n && n->kind == SCALAR)
        find_reads(n->value, names);
    for (int k = 0; n && k < n->children.count; k++)
        find_needs(n->children.items[k], are_names && n->kind == SEQUENCE, names);
}

static bool check_op(const pending *p)
{
    const op_rules *rules = &rules_of[p->kind];
    const list needed = *rules->needed_keys ? words_of(rules->needed_keys) : (list){0};
    bool fine =
        check_keys(p->source,
                   format(COMMON_KEYS "%s%s%s%s", *rules->needed_keys ? " " : "",
                          rules->needed_keys, *rules->other_keys ? " " : "", rules->other_keys),
                   rules->name);
    EACH (const char, key, needed)
        fine = fine && needed_member(p->source, key, rules->name);
    if (fine && rules->results && p->kind != OP_CALL && !p->results.count)
        return needed_member(p->source, "out", rules->name) &&
               error_at(p->source->where, "'out' is empty");
    return fine && (p->results.count <= (rules->results ? rules->results : 1) ||
                    error_at(member(p->source, "out")->where, "%s has not %d results", rules->name,
                             p->results.count));
}

/* A bad op still defines its names, so that its users report nothing more. */
static pending *declare_op(frame *f, const node *n)
{
    static const char *const with_exprs[] = {"shape",      "offset",      "offsets", "valid",
                                             "rank",       "value",       "args",    "experts",
                                             "max_tokens", "shared_ranks"};
    pending *p = NEW(pending);
    if (++ops_read > MAX_OPS)
        fatal_error(n->where,
                    format("with its calls expanded, the graph has more than %d ops", MAX_OPS));
    p->source = n;
    p->results = items_of(member(n, "out"));
    bool fine = read_kind(n, &p->kind) && check_op(p);
    EACH (const node, name, p->results) {
        binding *b = bind(f, name);
        fine &= b != NULL;
        if (b)
            b->definer = p;
    }
    p->state = fine ? WAITING : DONE;
    find_needs(member(n, "in"), true, &p->needs);
    find_needs(member(n, "after"), true, &p->needs);
    find_needs(member(n, "dispatch"), true, &p->needs);
    for (int k = 0; k < COUNT_OF(with_exprs); k++)
        find_needs(member(n, with_exprs[k]), false, &p->needs);
    return p;
}

static void check_scope(const graph *g, const op *o)
{
    if (!o->scope || is_alias(o) || is_copy(o) || !g->options.split_cube_vector)
        return;
    const bool was_mixed = o->scope->has_matmul && o->scope->has_vector_op;
    *(o->kind == OP_MATMUL ? &o->scope->has_matmul : &o->scope->has_vector_op) = true;
    if (!was_mixed && o->scope->has_matmul && o->scope->has_vector_op)
        error_at(o->where,
                 "the scope %s mixes matmul and vector ops, which --split-cube-vector forbids",
                 quoted(o->scope->id));
}

static list read_call(frame *f, const node *n, op *call);

static void build_op(frame *f, const pending *p)
{
    op *o = new_op(p->kind, p->source->where);
    if (!read_keys(f, p->source, o))
        return;
    if (o->kind == OP_CALL) {
        const int errors = error_count();
        o->out = read_call(f, p->source, o);
        if (error_count() > errors ||
            (o->out.count != p->results.count &&
             !error_at(o->where, "the function has %d outputs, but 'out' names %d", o->out.count,
                       p->results.count)))
            return;
    } else {
        EACH (const node, name, p->results)
            append(&o->out, new_tensor(f->g, format("%s%s", f->prefix, name->value)));
        while (o->kind == OP_DISPATCH && o->out.count < rules_of[OP_DISPATCH].results)
            append(&o->out, new_tensor(f->g, result_of(o)->name));
        f->g->communicates |= communicates(o);
        check_scope(f->g, o);
        if (!add_op(f->g, o))
            return;
    }
    for (int k = 0; k < p->results.count && k < o->out.count; k++) {
        const node *name = p->results.items[k];
        ((binding *)map_get(&f->tensors, name->value))->tensor = o->out.items[k];
    }
}

static const char *name_of(const pending *p)
{
    return p->results.count ? quoted(((const node *)p->results.items[0])->value) : "an op";
}

static void report_cycle(const list *stack, const pending *start)
{
    text path = {0};
    int first = stack->count - 1;
    while (stack->items[first] != start)
        first--;
    for (int k = first; k < stack->count && k < first + 8; k++)
        appendf(&path, "%s needs ", name_of(stack->items[k]));
    error_at(start->source->where, "the ops form a cycle: %s%s%s", path.data,
             stack->count - first > 8 ? "... " : "", name_of(start));
}

/* With a stack of its own, as a chain may be very long. */
static void build_with_needs(frame *f, pending *root)
{
    list stack = {0};
    append(&stack, root);
    while (stack.count) {
        pending *p = stack.items[stack.count - 1];
        if (p->state != DONE && p->next_need < p->needs.count) {
            const binding *b = map_get(&f->tensors, p->needs.items[p->next_need++]);
            p->state = VISITING;
            if (b && b->definer && b->definer->state == VISITING)
                report_cycle(&stack, b->definer);
            else if (b && b->definer)
                append(&stack, b->definer);
            continue;
        }
        if (p->state != DONE)
            build_op(f, p);
        p->state = DONE;
        stack.count--;
    }
}

/* Returns the outputs, as outputs. */
static list read_body(frame *f)
{
    const list ops = items_of(member(f->definition, "ops")),
               names = items_of(member(f->definition, "outputs"));
    list declared = {0}, outputs = {0};
    EACH (const node, n, ops)
        append(&declared, declare_op(f, n));
    EACH (pending, p, declared)
        build_with_needs(f, p);
    EACH (const node, n, names) {
        const char *name = text_of(n, "an output");
        output *out = NEW(output);
        *out = (output){name, NULL, name ? find_tensor(f, name, n->where) : NULL, n->where};
        if (out->tensor &&
            (out->tensor->dtype < SIGNAL ||
             error_at(n->where, "%s holds no data, so it cannot be an output", quoted(name))))
            append(&outputs, out);
    }
    return outputs;
}

static bool check_input(const node *n)
{
    return check_keys(n, "name dtype shape inout symmetric notes", "an input") &&
           needed_member(n, "name", "an input") && needed_member(n, "dtype", "an input") &&
           needed_member(n, "shape", "an input");
}

/* A symbol that 'args' lacks takes the argument's extent where it stands alone. */
static void infer_symbols(frame *f, const node *declared, const tensor *argument)
{
    const list extents = items_of(member(declared, "shape"));
    EACH (const node, n, extents)
        if (n->kind == SCALAR && n_index < argument->shape.rank &&
            as_identifier(n->value) == n->value && !equal_ignoring_case(n->value, "rank") &&
            !equal_ignoring_case(n->value, "ranks") && !map_get(&f->symbols, n->value)) {
            *map_entry_named(&f->symbols, n->value) = (void *)argument->shape.at[n_index];
            append(&f->symbol_names, n->value);
        }
}

/* The parameter is a nop, which carries the checks of its shape. */
static bool pass_argument(frame *f, const op *call, const node *declared, tensor *argument)
{
    tensor wanted = {0};
    op *nop = new_op(OP_NOP, call->where);
    binding *b = check_input(declared) ? bind(f, member(declared, "name")) : NULL;
    if (!b || !read_dtype(member(declared, "dtype"), true, &wanted.dtype) ||
        !read_shape(f, member(declared, "shape"), "shape", &wanted.shape))
        return false;
    bool fits = wanted.dtype == argument->dtype && wanted.shape.rank == argument->shape.rank;
    for (int k = 0; fits && k < wanted.shape.rank; k++)
        fits = unify(nop, wanted.shape.at[k], argument->shape.at[k]);
    if (!fits)
        return error_at(call->where, "%s is %s, but the function's input %s is %s",
                        quoted(argument->name), type_text(argument),
                        quoted(member(declared, "name")->value), type_text(&wanted));
    b->tensor = argument;
    if (!nop->conditions.count || argument->dtype == SIGNAL)
        return true;
    add_input(nop, (operand){.tensor = argument});
    append(&nop->out, b->tensor = new_tensor(f->g, argument->name));
    return add_op(f->g, nop);
}

static const node *find_function(const frame *f, const node *named)
{
    const char *name = text_of(named, "'function'");
    const node *found = name ? map_get(&f->functions->by_name, name) : NULL;
    if (name && !found)
        error_at(named->where, "there is no function %s%s", quoted(name),
                 suggestion(name, &f->functions->names));
    for (const frame *outer = f; found && outer; outer = outer->caller)
        if (outer->definition == found || f->depth == MAX_CALL_DEPTH)
            fatal_error(named->where,
                        outer->definition == found
                            ? format("the function %s calls itself", quoted(name))
                            : format("calls are nested more than %d deep", MAX_CALL_DEPTH));
    return found;
}

static bool mentions(const node *n, const char *symbol)
{
    bool found = n && n->kind == SCALAR && strstr(n->value, symbol);
    for (int k = 0; n && !found && k < n->children.count; k++)
        found = mentions(n->children.items[k], symbol);
    return found;
}

static bool read_args(frame *caller, frame *f, const node *args)
{
    if (args && args->kind != MAPPING)
        return error_at(args->where, "'args' must be a mapping, such as {M: 2 * N}");
    for (int k = 0; args && k < args->children.count; k += 2) {
        const node *key = args->children.items[k];
        const char *name = text_of(key, "a symbol");
        const expr *value = name ? read_expr(caller, args->children.items[k + 1]) : NULL;
        if (!value)
            return false;
        if (!mentions(member(f->definition, "inputs"), name) &&
            !mentions(member(f->definition, "scalars"), name))
            return error_at(key->where, "the function has no symbol %s", quoted(name));
        *map_entry_named(&f->symbols, name) = (void *)value;
        append(&f->symbol_names, name);
    }
    return true;
}

static list read_call(frame *f, const node *n, op *call)
{
    frame inner = {.g = f->g,
                   .caller = f,
                   .functions = f->functions,
                   .scopes = f->scopes,
                   .defaults = call,
                   .depth = f->depth + 1};
    list results = {0};
    if (!(inner.definition = find_function(f, member(n, "function"))))
        return results;
    const list inputs = items_of(member(inner.definition, "inputs"));
    bool fine =
        read_args(f, &inner, member(n, "args")) &&
        read_tile(member(n, "tile") ? NULL : member(inner.definition, "tile"), call->tile) &&
        (inputs.count == call->in.count ||
         error_at(n->where, "the function takes %d inputs, not %d", inputs.count, call->in.count));
    inner.prefix = format("%s.%d.", member(inner.definition, "name")->value, ops_read);
    for (int k = 0; fine && k < inputs.count; k++)
        if ((fine = input_of(call, k) ||
                    error_at(n->where, "a function takes tensors; pass numbers in 'args'")))
            infer_symbols(&inner, inputs.items[k], input_of(call, k));
    for (int k = 0; fine && k < inputs.count; k++)
        fine = pass_argument(&inner, call, inputs.items[k], input_of(call, k));
    const list outputs = fine ? read_body(&inner) : results;
    EACH (output, out, outputs)
        append(&results, out->tensor);
    return results;
}

static void declare_functions(library *functions, const node *n)
{
    const list all = items_of(n);
    EACH (const node, function, all) {
        const char *name =
            check_keys(function, "name tile inputs scalars ops outputs notes", "a function")
                ? text_of(needed_member(function, "name", "a function"), "a name")
                : NULL;
        if (name && map_get(&functions->by_name, name))
            error_at(function->where, "there are two functions called %s", quoted(name));
        if (name) {
            *map_entry_named(&functions->by_name, name) = (void *)function;
            append(&functions->names, name);
        }
    }
}

static void read_input(frame *f, const node *n)
{
    const bool complete = check_input(n);
    binding *b = member(n, "name") ? bind(f, member(n, "name")) : NULL;
    if (!complete || !b)
        return;
    tensor *t = new_tensor(f->g, member(n, "name")->value);
    f->g->prologue.where = n->where;
    bool fine = read_dtype(member(n, "dtype"), true, &t->dtype);
    fine &= read_flag(member(n, "inout"), &t->inout) &&
            read_flag(member(n, "symmetric"), &t->symmetric);
    if (!read_shape(f, member(n, "shape"), "shape", &t->shape) || !fine ||
        !check_extents(&f->g->prologue, &t->shape, quoted(t->name)))
        return;
    give_own_buffer(t);
    f->g->communicates |= t->dtype == SIGNAL;
    append(&f->g->inputs, b->tensor = t);
}

static void read_scalars(frame *f, const node *n)
{
    const list names = items_of(n);
    f->g->shape_symbols = f->g->symbols.count;
    EACH (const node, item, names) {
        const int before = f->g->symbols.count;
        const expr *e = read_expr(f, item);
        if (e && (!atom_of(e) || atom_of(e)->kind != SYMBOL))
            error_at(item->where, "an entry of 'scalars' is the name of an integer");
        else if (e && f->g->symbols.count > before)
            atom_of(e)->nonnegative = false;
    }
}

static void check_outputs(const graph *g, const node *document)
{
    bool has_effect = g->communicates;
    map seen = {0};
    EACH (output, out, g->outputs) {
        if (map_get(&seen, out->name))
            error_at(out->where, "the output %s is listed twice", quoted(out->name));
        *map_entry_named(&seen, out->name) = out;
    }
    EACH (op, o, g->ops)
        has_effect |= o->kind == OP_PRINT || (o->kind == OP_ATOMIC_RMW && result_of(o)->inout);
    if (!g->outputs.count && !has_effect && !error_count())
        error_at(document->where, "the graph has no 'outputs', and no other effect");
}

/* Otherwise two values would share the caller's buffer. */
static void check_accumulations(graph *g)
{
    find_users(g);
    EACH (op, o, g->ops) {
        const tensor *target = o->kind == OP_ATOMIC_RMW ? input_of(o, 0) : NULL;
        for (int k = 0; target && target->inout && target->users.items[k] != o; k++) {
            const op *other = target->users.items[k];
            if (other->kind == OP_ATOMIC_RMW && input_of(other, 0) == target)
                error_at(o->where,
                         "%s is inout, and line %d already accumulates into it; give this op that "
                         "result instead",
                         quoted(target->name), other->where.line);
        }
    }
}

static const char *read_name(const node *n)
{
    const char *name = n ? text_of(n, "'name'") : "graph";
    bool is_ascii = name && *name;
    for (const char *c = name; c && *c; c++)
        is_ascii &= !(*c & 0x80);
    if (name && !is_ascii)
        error_at(
            n->where,
            "the graph's name becomes that of a C function, so it must be ASCII, and not empty");
    return name;
}

graph *read_graph(const node *document, options chosen)
{
    graph *g = NEW(graph);
    library functions = {0};
    map scopes = {0};
    frame f = {.g = g,
               .definition = document,
               .functions = &functions,
               .prefix = "",
               .scopes = &scopes,
               .declares = true,
               .defaults = new_op(OP_CALL, document->where)};
    int64_t version = FORMAT_VERSION;
    forget_exprs();
    ops_read = 0;
    if (!read_integer(member(document, "version"), 1, INT32_MAX, "'version'", &version))
        return NULL;
    if (version > FORMAT_VERSION)
        fatal_error(member(document, "version")->where,
                    format("this graph has version %d, but this ptogen reads up to %d",
                           (int)version, FORMAT_VERSION));
    check_keys(document, "version name tile inputs scalars ops outputs functions notes $schema",
               "the graph");
    if (document->kind != MAPPING)
        return NULL;
    g->options = chosen;
    g->name = read_name(member(document, "name"));
    g->rank = named_atom(SYMBOL, "rank", true);
    g->ranks = named_atom(SYMBOL, "ranks", true);
    read_tile(member(document, "tile"), f.defaults->tile);
    declare_functions(&functions, member(document, "functions"));
    const list inputs = items_of(member(document, "inputs"));
    EACH (const node, n, inputs)
        read_input(&f, n);
    read_scalars(&f, member(document, "scalars"));
    f.declares = false;
    g->outputs = read_body(&f);
    check_outputs(g, document);
    check_accumulations(g);
    return error_count() ? NULL : g;
}
