/* Reads names, expressions, shapes, dtypes and tiles. */
#include "../ops/ops.h"
#include "parse_expr.h"
#include "reader.h"

#include <string.h>

binding *bind_name(frame *f, const node *n)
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
    binding *b = *found = NEW(binding);
    b->is_quoted = !n->plain;
    return b;
}

void bind_symbol(frame *f, const char *name, const expr *value)
{
    *map_entry_named(&f->symbols, name) = (void *)value;
    append(&f->symbol_names, name);
}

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
        f->r->g->communicates = true;
        return equal_ignoring_case(name, "rank") ? f->r->g->rank : f->r->g->ranks;
    }
    if (f->section == IN_OPS) {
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
    known = add_symbol(f->r->g, as_identifier(name), f->section == IN_INPUTS);
    bind_symbol(f, name, known);
    return known;
}

/* An element is read once, by an op of its own, and is then like a symbol. One in symmetric memory
 * is read again after each wait. */
static const expr *element_named(void *context, const char *name, const list *indices, place where)
{
    frame *f = context;
    shape index = {0};
    if (f->section != IN_OPS || indices->count > MAX_RANK) {
        error_at(where, f->section != IN_OPS ? "the shape of an input may not read a tensor"
                                             : "there are more than 8 indices");
        return NULL;
    }
    tensor *t = find_tensor(f, name, where);
    if (!t)
        return NULL;
    EACH (const expr, e, *indices)
        index.at[index.rank++] = e;
    const char *written = format("%s%s", as_identifier(t->name), shape_text(&index));
    if (strlen(written) > 4096)
        fatal_error(
            where,
            "an expression here is too complex: an element's indices take more than 4096 bytes");
    void **found = map_entry_named(
        &f->elements, format("%d %s", t->base->symmetric ? f->building->waits_before : 0, written));
    if (!*found)
        *found = (void *)add_element_read(f->r->g, written, t, index, f->defaults->after, where);
    if (*found)
        append(&f->building->built, atom_of(*found)->read);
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
    int unused = 0;
    *dt = n->kind == SCALAR ? dtype_named(n->value) : DT_none;
    if (*dt == DT_none) /* this reports the nearest name */
        return read_word(n, DTYPE_WORDS, "a dtype", &unused);
    return *dt != DT_signal || may_be_signal ||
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

bool check_input_keys(const node *n)
{
    return check_keys(n, "name dtype shape inout symmetric notes", "an input") &&
           needed_member(n, "name", "an input") && needed_member(n, "dtype", "an input") &&
           needed_member(n, "shape", "an input");
}
