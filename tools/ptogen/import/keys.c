/* Reads the keys of one op, whose inputs are already built. */
#include "parse_expr.h"
#include "reader.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_TILE_ELEMENTS = 1 << 16 };

tensor *find_tensor(frame *f, const char *name, place where)
{
    const binding *b = map_get(&f->tensors, name);
    if (!b)
        error_at(where, "there is no tensor %s%s", quoted(name),
                 map_get(&f->symbols, name)
                     ? format("; for the symbol's value, write {value: %s}", name)
                     : suggestion(name, &f->tensor_names));
    return b ? b->tensor : NULL;
}

static const expr *symbol_named(void *context, const char *name, place where)
{
    frame *f = context;
    const expr *known = map_get(&f->symbols, name);
    if (known)
        return known;
    if (equal_ignoring_case(name, "rank") || equal_ignoring_case(name, "ranks")) {
        f->g->communicates = true;
        return equal_ignoring_case(name, "rank") ? f->g->rank : f->g->ranks;
    }
    if (!f->declares) {
        const char *near = suggestion(name, &f->symbol_names);
        error_at(
            where, "there is no symbol %s%s", quoted(name),
            map_get(&f->tensors, name)
                ? format("; for an element of that tensor, write \"%s[0]\"", as_identifier(name))
            : *near     ? near
            : f->caller ? "; give it in the call's 'args'"
                        : "; list it in 'scalars'");
        return NULL;
    }
    known = named_atom(SYMBOL, as_identifier(name), true);
    append(&f->g->symbols, atom_of(known));
    append(&f->symbol_names, name);
    return *map_entry_named(&f->symbols, name) = (void *)known;
}

/* An element is read once, by an op of its own, and is then like a symbol. */
static const expr *element_named(void *context, const char *name, const list *indices, place where)
{
    frame *f = context;
    if (f->declares || indices->count > MAX_RANK) {
        error_at(where, f->declares ? "the shape of an input may not read a tensor"
                                    : "there are more than 8 indices");
        return NULL;
    }
    tensor *t = find_tensor(f, name, where);
    op *read = new_op(OP_READ, where);
    if (!t)
        return NULL;
    read->offset.rank = indices->count;
    EACH (const expr, index, *indices)
        read->offset.at[index_index] = index;
    const char *written = format("%s%s", as_identifier(t->name), shape_text(&read->offset));
    if (strlen(written) > 4096)
        fatal_error(
            where,
            "an expression here is too complex: an element's indices take more than 4096 bytes");
    void **found = map_entry_named(&f->reads, written);
    add_input(read, (operand){.tensor = t});
    read->after = f->defaults->after;
    if (!*found && add_op(f->g, read)) {
        *found = (void *)(read->element = named_atom(ELEMENT, written, false));
        atom_of(read->element)->read = read;
    }
    return *found;
}

const expr *read_expr(frame *f, const node *n)
{
    const name_resolver names = {f, symbol_named, element_named};
    const char *source = text_of(n, "an expression");
    return source ? parse_expr(source, n->where, &names) : NULL;
}

bool read_shape(frame *f, const node *n, const char *what, shape *s)
{
    const list items = items_of(n);
    if (!n)
        return true;
    if (items.count > MAX_RANK)
        return error_at(n->where, "'%s' has %d entries, but a tensor has at most 8 axes", what,
                        items.count);
    s->rank = items.count;
    for (int k = 0; k < items.count; k++)
        if (!(s->at[k] = read_expr(f, items.items[k])))
            return false;
    return true;
}

bool read_dtype(const node *n, bool may_be_signal, dtype *dt)
{
    static const char *const longer[] = {"int8",    "uint8",    "int16",   "uint16",
                                         "int32",   "uint32",   "int64",   "uint64",
                                         "float16", "bfloat16", "float32", "float64"};
    int index = (int)*dt;
    if (!n)
        return true;
    for (int k = 0; n->kind == SCALAR && k < COUNT_OF(longer); k++)
        if (equal_ignoring_case(n->value, longer[k]))
            return *dt = (dtype)k, true;
    if (!read_word(n, DTYPE_WORDS, "a dtype", &index))
        return false;
    *dt = (dtype)index;
    return *dt != SIGNAL || may_be_signal ||
           error_at(n->where, "only an input of the graph may have the dtype signal");
}

bool read_tile(const node *n, int64_t *tile)
{
    const list items = items_of(n);
    if (!n)
        return true;
    if (items.count != 2)
        return error_at(n->where, "a tile is [rows, columns]");
    return read_integer(items.items[0], 1, MAX_TILE_ELEMENTS, "a tile's extent", &tile[0]) &&
           read_integer(items.items[1], 1, MAX_TILE_ELEMENTS, "a tile's extent", &tile[1]) &&
           (tile[0] * tile[1] <= MAX_TILE_ELEMENTS ||
            error_at(n->where, "a tile lives on the stack, so it may have at most %d elements",
                     MAX_TILE_ELEMENTS));
}

/* The number in one spelling that C and JSON readers both take, or null. */
static const char *number_in(const char *written)
{
    const char *bare = written + (*written == '-' || *written == '+');
    char *end = NULL;
    if (equal_ignoring_case(bare, ".inf") || equal_ignoring_case(bare, ".nan"))
        return equal_ignoring_case(bare, ".nan") ? "nan" : *written == '-' ? "-inf" : "inf";
    const long double value = strtold(written, &end);
    if (end == written || *end || strpbrk(written, "xX( \t\n"))
        return NULL;
    if (!isfinite(value) || (value == floorl(value) && fabsl(value) < 0x1p64L))
        return isnan(value) ? "nan" : format("%.0Lf", value);
    const double near = strtod(written, NULL);
    const char *shortest = format("%.15g", near);
    return strtod(shortest, NULL) == near ? shortest : format("%.17g", near);
}

/* 1 / 8 would be 0, which nobody means by a scale. */
static const expr *read_scalar(frame *f, const node *n)
{
    const char *source = text_of(n, "an expression"), *number = source ? number_in(source) : NULL;
    bool in_name = false, divides = false;
    for (const char *c = source; c && *c; c++) {
        in_name ^= *c == '`';
        divides |= !in_name && *c == '/' && c[1] != '/' && (c == source || c[-1] != '/');
    }
    if (number && strpbrk(number, ".en"))
        error_at(n->where,
                 "'value' is an integer expression; put a fraction in 'in' as a bare number");
    else if (divides)
        error_at(n->where,
                 "'value' is an integer expression; write // to round down, or use the op div");
    else
        return read_expr(f, n);
    return NULL;
}

static bool read_operand(frame *f, const node *n, operand *in)
{
    if (n->kind == MAPPING)
        return check_keys(n, "value", "a scalar") &&
               (in->value = read_scalar(f, needed_member(n, "value", "a scalar")));
    const char *name = text_of(n, "an input");
    if (name && !map_get(&f->tensors, name) && (in->number = number_in(name)))
        return true;
    return name && (in->tensor = find_tensor(f, name, n->where));
}

static bool read_inputs(frame *f, const node *n, op *o)
{
    const op_rules *rules = &rules_of[o->kind];
    const list items = items_of(member(n, "in"));
    bool fine = true;
    if (items.count < rules->fewest_inputs || items.count > rules->most_inputs)
        return error_at(items.count ? member(n, "in")->where : n->where,
                        "%s takes %s%d input%s in 'in', not %d", rules->name,
                        rules->fewest_inputs == rules->most_inputs ? ""
                        : items.count < rules->fewest_inputs       ? "at least "
                                                                   : "at most ",
                        items.count < rules->fewest_inputs ? rules->fewest_inputs
                                                           : rules->most_inputs,
                        rules->most_inputs == 1 ? "" : "s", items.count);
    EACH (const node, item, items) {
        operand in = {0};
        fine &= read_operand(f, item, &in);
        add_input(o, in);
    }
    return fine;
}

static bool read_after(frame *f, const node *n, op *o)
{
    const list items = items_of(n);
    EACH (op, earlier, f->defaults->after)
        append(&o->after, earlier);
    EACH (const node, item, items) {
        const char *name = text_of(item, "an entry of 'after'");
        const tensor *t = name ? find_tensor(f, name, item->where) : NULL;
        if (!t)
            return false;
        if (t->producer)
            append(&o->after, t->producer);
    }
    return true;
}

/* A flag that is left out agrees with any other op's. */
static bool read_scope_flag(frame *f, const node *n, const char *key, const char *id, bool *flag)
{
    const node *given = member(n, key);
    bool value = false;
    if (!given || !read_flag(given, &value))
        return !given;
    if (!id)
        return !value || error_at(given->where, "%s needs a scope 'id'", key);
    void **first = map_entry_named(f->scopes, format("%s %s", key, id));
    if (*first && *flag != value)
        return error_at(given->where, "the scope %s has another %s on line %d", quoted(id), key,
                        ((const node *)*first)->where.line);
    *first = (void *)given;
    *flag = value;
    return true;
}

static bool read_scope(frame *f, const node *n, op *o)
{
    scope none = {0}, *s = &none;
    if (!n ||
        (n->kind != SCALAR && !check_keys(n, "id parallel_merge cross_scope_merge", "a scope")))
        return !n;
    const node *named = n->kind == SCALAR ? n : member(n, "id");
    const char *id = text_of(named, "a scope's id");
    if (id) {
        void **found = map_entry_named(f->scopes, format("id %s", id));
        o->scope = s = *found = *found ? *found : NEW(scope);
        s->id = id;
    }
    return (id || !named) && read_scope_flag(f, n, "parallel_merge", id, &s->parallel_merge) &&
           read_scope_flag(f, n, "cross_scope_merge", id, &s->cross_scope_merge);
}

static bool read_axes(const node *n, int rank, const char *what, int *order, unsigned *set)
{
    const list items = items_of(n);
    EACH (const node, item, items) {
        int64_t axis = 0;
        if (rank == 0)
            return error_at(item->where, "the input has no axes");
        if (!read_integer(item, -rank, rank - 1, what, &axis))
            return false;
        axis += axis < 0 ? rank : 0;
        if (*set >> axis & 1)
            return error_at(item->where, "the axis %d is given twice", (int)axis);
        *set |= 1U << axis;
        order[item_index] = (int)axis;
    }
    return true;
}

static bool read_axis_keys(const node *n, op *o)
{
    const int rank = input_of(o, 0) ? input_of(o, 0)->shape.rank : 0;
    const node *perm = member(n, "perm");
    const unsigned all = (1U << rank) - 1;
    unsigned permuted = 0;
    int order[MAX_RANK];
    if (!member(n, "axis"))
        o->axes = rules_of[o->kind].family == REDUCING ? all : all - all / 2;
    return read_axes(member(n, "axis"), rank, "an axis", order, &o->axes) &&
           read_axes(perm, rank, "an entry of 'perm'", o->perm, &permuted) &&
           (!perm || permuted == all ||
            error_at(perm->where, "'perm' needs an entry for each of the %d axes", rank));
}

static bool read_mode(const node *n, op *o)
{
    const bool combines = o->kind == OP_ATOMIC_RMW || rules_of[o->kind].family == COLLECTIVE;
    const bool fine = read_word(n,
                                o->kind == OP_ATOMIC_RMW ? "add max min set"
                                : combines               ? "add max min"
                                                         : "set add",
                                "a mode of this op", &o->mode);
    o->mode = (o->mode + combines) % (MIN + 1);
    return fine;
}

static bool read_optional_expr(frame *f, const node *n, const expr **e)
{
    return !n || (*e = read_expr(f, n));
}

static bool read_numbers(frame *f, const node *n, op *o)
{
    const node *value = member(n, "value"), *epsilon = member(n, "epsilon"),
               *rank = member(n, "rank");
    o->epsilon = epsilon && epsilon->kind == SCALAR ? number_in(epsilon->value)
                 : epsilon                          ? NULL
                                                    : "1e-05";
    if (!o->epsilon)
        return error_at(epsilon->where, "'epsilon' must be a number");
    const bool to_all = rank && rank->kind == SCALAR && equal_ignoring_case(rank->value, "all") &&
                        o->kind == OP_SIGNAL;
    o->value.number = value && value->kind == SCALAR && !map_get(&f->symbols, value->value)
                          ? number_in(value->value)
                          : NULL;
    return (!value || o->value.number || (o->value.value = read_scalar(f, value))) &&
           (to_all || read_optional_expr(f, rank, &o->rank)) &&
           read_optional_expr(f, member(n, "experts"), &o->experts) &&
           read_optional_expr(f, member(n, "max_tokens"), &o->max_tokens) &&
           read_optional_expr(f, member(n, "shared_ranks"), &o->shared_ranks);
}

static bool read_shapes(frame *f, const node *n, op *o)
{
    const list offsets = items_of(member(n, "offsets"));
    EACH (const node, item, offsets) {
        append(&o->offsets, NEW(shape));
        if (!read_shape(f, item, "offsets", o->offsets.items[item_index]))
            return false;
    }
    return read_shape(f, member(n, "shape"), "shape", &o->shape) &&
           read_shape(f, member(n, "offset"), "offset", &o->offset) &&
           read_shape(f, member(n, "valid"), "valid", &o->valid);
}

static bool read_dispatch(frame *f, const node *n, op *o)
{
    const char *name = text_of(n, "'dispatch'");
    const tensor *t = name ? find_tensor(f, name, n->where) : NULL;
    if (!t)
        return !n;
    if (!t->producer || t->producer->kind != OP_DISPATCH)
        return error_at(n->where, "%s is not a result of moe_dispatch", quoted(name));
    if (t->producer->dispatch)
        return error_at(n->where, "that dispatch is already combined on line %d",
                        t->producer->dispatch->where.line);
    t->producer->dispatch = o;
    append(&o->after, o->dispatch = t->producer);
    return true;
}

static bool read_location(const node *n, op *o)
{
    const bool global =
        n && n->kind == SCALAR &&
        (equal_ignoring_case(n->value, "global") || equal_ignoring_case(n->value, "gm"));
    return global || read_word(n, LOCATION_WORDS, "a location", &o->location);
}

bool read_keys(frame *f, const node *n, op *o)
{
    const node *label = member(n, "label");
    memcpy(o->tile, f->defaults->tile, sizeof o->tile);
    o->scope = f->defaults->scope;
    o->label = label ? text_of(label, "a label") : f->defaults->label;
    bool fine = !label || o->label;
    fine &= read_tile(member(n, "tile"), o->tile);
    fine &= read_scope(f, member(n, "scope"), o);
    fine &= read_dtype(member(n, "dtype"), false, &o->dtype);
    fine &= read_word(member(n, "round"), ROUND_WORDS, "a rounding mode", &o->round);
    fine &= read_word(member(n, "cmp"), COMPARISON_WORDS, "a comparison", &o->comparison);
    fine &= read_location(member(n, "to"), o);
    fine &= read_mode(member(n, "mode"), o);
    fine &= read_flag(member(n, "keepdims"), &o->keepdims);
    fine &= read_numbers(f, n, o);
    fine &= read_shapes(f, n, o);
    fine &= read_after(f, member(n, "after"), o);
    fine &= read_dispatch(f, member(n, "dispatch"), o);
    return read_inputs(f, n, o) && read_axis_keys(n, o) && fine;
}
