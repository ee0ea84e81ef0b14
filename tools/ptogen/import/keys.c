/* Reads the keys of one op, whose inputs are already built. Its descriptor says which it has. */
#include "../ir/constant.h"
#include "reader.h"

#include <ctype.h>
#include <string.h>

/* A single / is refused, as 1 / 8 would be 0, which nobody means by a scale. */
static const expr *read_integer_scalar(frame *f, const node *n)
{
    const char *source = text_of(n, "an expression"),
               *number = source ? canonical_number(source) : NULL;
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

/* A tensor may have a name such as 2. If that is defined in quotes, as JSON must, then a bare 2 is
 * still the number, wherever a number may stand. */
const char *operand_from_text(const frame *f, const op_def *def, const node *n)
{
    if (n->kind != SCALAR)
        return NULL;
    const binding *b = map_get(&f->tensors, n->value);
    const bool is_literal = n->plain && (!isalpha((unsigned char)*n->value) ||
                                         equal(n->value, "NaN") || equal(n->value, "Infinity"));
    return !b || (b->is_quoted && is_literal && def->takes_numbers) ? canonical_number(n->value)
                                                                    : NULL;
}

static bool read_operand(frame *f, const op *o, const node *n, operand *in)
{
    if (n->kind == MAPPING)
        return check_keys(n, "value", "a scalar") &&
               (in->value = read_integer_scalar(f, needed_member(n, "value", "a scalar")));
    const char *name = text_of(n, "an input");
    in->number = operand_from_text(f, o->def, n);
    return in->number || (name && (in->tensor = find_tensor(f, name, n->where)));
}

static bool read_inputs(frame *f, const node *n, op *o)
{
    const list items = items_of(member(n, "in"));
    bool fine = true;
    if (!check_input_count(o->def, items.count, items.count ? member(n, "in")->where : n->where))
        return false;
    EACH (const node, item, items) {
        operand in = {0};
        fine &= read_operand(f, o, item, &in);
        add_operand(o, in);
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
    void **first = map_entry_named(&f->r->scopes, format("%s %s", key, id));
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
        void **found = map_entry_named(&f->r->scopes, format("id %s", id));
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

static bool read_axis_attribute(const node *n, const op *o, attribute_kind kind, attribute *a)
{
    const int rank = input_of(o, 0) ? input_of(o, 0)->shape.rank : 0;
    unsigned seen = 0;
    int order[MAX_RANK];
    if (kind == AXES_ATTR)
        return read_axes(n, rank, "an axis", order, &a->axes);
    return read_axes(n, rank, "an entry of 'perm'", a->perm, &seen) &&
           (seen == (1U << rank) - 1 ||
            error_at(n->where, "'perm' needs an entry for each of the %d axes", rank));
}

static bool is_among(const node *n, const char *words)
{
    return words && n->kind == SCALAR && index_among(n->value, words) >= 0;
}

static bool read_choice(const node *n, const attribute_def *def, const char **word)
{
    int index = 0;
    if (!is_among(n, def->synonyms) && !read_word(n, def->words, def->noun, &index))
        return false;
    *word = word_at(def->words, index);
    return true;
}

static const char *number_in(const node *n)
{
    return n->kind == SCALAR ? canonical_number(n->value) : NULL;
}

static bool read_scalar(frame *f, const node *n, operand *scalar)
{
    if (n->kind == SCALAR && !map_get(&f->symbols, n->value))
        scalar->number = number_in(n);
    return scalar->number || (scalar->value = read_integer_scalar(f, n));
}

/* Lists within the list are flattened. */
static bool read_numbers(const node *n, const char *key, list *numbers)
{
    if (n->kind == SEQUENCE) {
        EACH (const node, item, n->children)
            if (!read_numbers(item, key, numbers))
                return false;
        return true;
    }
    const char *number = number_in(n);
    if (number)
        append(numbers, number);
    return number || error_at(n->where, "'%s' may hold only numbers", key);
}

static bool read_shapes(frame *f, const node *n, const char *key, list *shapes)
{
    const list items = items_of(n);
    EACH (const node, item, items) {
        append(shapes, NEW(shape));
        if (!read_shape(f, item, key, shapes->items[item_index]))
            return false;
    }
    return true;
}

static bool read_op_reference(frame *f, const node *n, const char *key, op **producer)
{
    const char *name = text_of(n, format("'%s'", key));
    const tensor *t = name ? find_tensor(f, name, n->where) : NULL;
    *producer = t ? t->producer : NULL;
    return t;
}

static bool read_attribute(frame *f, const node *n, op *o, const attribute_def *def)
{
    attribute *a = set_attr(o, def->name);
    switch (def->kind) {
    case FLAG_ATTR: return read_flag(n, &a->flag);
    case WORD_ATTR: return read_choice(n, def, &a->word);
    case DTYPE_ATTR: return read_dtype(n, false, &a->dtype);
    case NUMBER_ATTR:
        return (a->scalar.number = number_in(n)) ||
               error_at(n->where, "'%s' must be a number", def->name);
    case SCALAR_ATTR: return read_scalar(f, n, &a->scalar);
    case EXPR_ATTR: return is_among(n, def->words) || (a->expr = read_expr(f, n));
    case SHAPE_ATTR: return read_shape(f, n, def->name, &a->shape);
    case SHAPES_ATTR: return read_shapes(f, n, def->name, &a->items);
    case NUMBERS_ATTR: return read_numbers(n, def->name, &a->items);
    case AXES_ATTR:
    case PERM_ATTR: return read_axis_attribute(n, o, def->kind, a);
    case OP_ATTR: return read_op_reference(f, n, def->name, &a->op);
    case FUNCTION_ATTR:
    case BINDINGS_ATTR: break; /* read_call reads these */
    }
    return true;
}

/* Axes are checked against the first input, so they are read after the inputs. */
static bool read_attributes(frame *f, const node *n, op *o, bool axes)
{
    bool fine = true;
    for (const attribute_def *def = o->def->attributes; def && def->name; def++)
        if (member(n, def->name) && axes == (def->kind == AXES_ATTR || def->kind == PERM_ATTR))
            fine &= read_attribute(f, member(n, def->name), o, def);
    return fine;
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
    fine &= read_attributes(f, n, o, false);
    fine &= read_after(f, member(n, "after"), o);
    return read_inputs(f, n, o) && read_attributes(f, n, o, true) && fine;
}
