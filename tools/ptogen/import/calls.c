/* Inlines calls of a graph's functions. */
#include "../ir/infer.h"
#include "../ops/ops.h"
#include "parse_expr.h"
#include "reader.h"

#include <string.h>

enum { MAX_CALL_DEPTH = 32 };

void declare_functions(reader *r, const node *n)
{
    const list all = items_of(n);
    EACH (const node, function, all) {
        const char *name =
            check_keys(function, "name tile inputs scalars ops outputs notes", "a function")
                ? text_of(needed_member(function, "name", "a function"), "a name")
                : NULL;
        if (name && map_get(&r->functions, name))
            error_at(function->where, "there are two functions called %s", quoted(name));
        if (name) {
            *map_entry_named(&r->functions, name) = (void *)function;
            append(&r->function_names, name);
        }
    }
}

/* A symbol that 'args' lacks takes the argument's extent where it stands alone. */
static void infer_symbols(frame *f, const node *declared, const tensor *argument)
{
    const list extents = items_of(member(declared, "shape"));
    EACH (const node, n, extents)
        if (n->kind == SCALAR && n_index < argument->shape.rank &&
            as_identifier(n->value) == n->value && !equal_ignoring_case(n->value, "rank") &&
            !equal_ignoring_case(n->value, "ranks") && !map_get(&f->symbols, n->value))
            bind_symbol(f, n->value, argument->shape.at[n_index]);
}

/* If the shapes must be compared at run time, a nop on the argument carries that check. */
static bool pass_argument(frame *f, const op *call, const node *declared, tensor *argument)
{
    tensor wanted = {0};
    op *nop = new_op(&op_nop, call->where);
    binding *b = check_input_keys(declared) ? bind_name(f, member(declared, "name")) : NULL;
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
    if (!nop->conditions.count || argument->dtype == DT_signal)
        return true;
    add_input(nop, argument);
    b->tensor = add_result(f->r->g, nop, argument->name);
    append(&f->building->built, nop);
    return add_op(f->r->g, nop);
}

static const node *find_function(const frame *f, const node *named)
{
    const char *name = text_of(named, "'function'");
    const node *found = name ? map_get(&f->r->functions, name) : NULL;
    if (name && !found)
        error_at(named->where, "there is no function %s%s", quoted(name),
                 suggestion(name, &f->r->function_names));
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
        bind_symbol(f, name, value);
    }
    return true;
}

list read_call(frame *f, const node *n, op *call)
{
    frame inner = {.r = f->r,
                   .caller = f,
                   .depth = f->depth + 1,
                   .section = IN_OPS,
                   .defaults = call,
                   .building = f->building};
    list results = {0};
    if (!(inner.definition = find_function(f, member(n, "function"))))
        return results;
    const list inputs = items_of(member(inner.definition, "inputs"));
    bool fine =
        read_args(f, &inner, member(n, "args")) &&
        read_tile(member(n, "tile") ? NULL : member(inner.definition, "tile"), call->tile) &&
        (inputs.count == call->in.count ||
         error_at(n->where, "the function takes %d inputs, not %d", inputs.count, call->in.count));
    inner.prefix = format("%s.%d.", member(inner.definition, "name")->value, f->r->op_count);
    for (int k = 0; fine && k < inputs.count; k++)
        if ((fine = input_of(call, k) ||
                    error_at(n->where, "a function takes tensors; pass numbers in 'args'")))
            infer_symbols(&inner, inputs.items[k], input_of(call, k));
    for (int k = 0; fine && k < inputs.count; k++)
        fine = pass_argument(&inner, call, inputs.items[k], input_of(call, k));
    if (fine)
        results = read_body(&inner);
    EACH (op, o, inner.listing)
        append(&f->building->built, o);
    return results;
}
