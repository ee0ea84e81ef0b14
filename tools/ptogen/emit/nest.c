#include "nest.h"

#include "../ir/bounds.h"

static int64_t rows_of(const nest *n, form shaped)
{
    return shaped == ROW ? 1 : n->schedule->rows;
}

static int64_t columns_of(const nest *n, form shaped)
{
    return shaped == COLUMN ? 1 : n->schedule->columns;
}

static const char *type_arguments(const nest *n, dtype dt, form shaped)
{
    return format("%s, %lld, %lld", dtype_name(dt), (long long)rows_of(n, shaped),
                  (long long)columns_of(n, shaped));
}

form form_of(const nest *n, const tensor *t)
{
    const expr *width = extent_from_end(&n->schedule->domain, 0);
    return !n->schedule->is_flat && !equals(width, 1) &&
                   is_repeated(extent_from_end(&t->shape, 0), width)
               ? COLUMN
               : FULL;
}

/* Tile ops span the last two axes of a layout, so the row axis moves to the second last place. */
static shape in_tile_order(const schedule *s, shape axes)
{
    const expr *rows = axes.at[s->row_axis];
    for (int k = s->row_axis; k < axes.rank - 2; k++)
        axes.at[k] = axes.at[k + 1];
    axes.at[axes.rank - 2] = rows;
    return axes;
}

const char *tile_layout(nest *n, const tensor *t, form shaped)
{
    const schedule *s = n->schedule;
    shape extents = s->domain;
    if (shaped != FULL)
        extents.at[shaped == ROW ? s->row_axis : extents.rank - 1] = constant(1);
    const shape strides =
        in_tile_order(s, s->is_flat ? dense_strides(&extents) : broadcast_strides(t, &extents));
    extents = in_tile_order(s, extents);
    return layout_parameter(n->f, &extents, &strides);
}

const char *tile_coordinates(const nest *n, form shaped)
{
    return format("%s%s, %s", outer_coordinates(n->schedule), shaped == ROW ? "0" : "i",
                  shaped == COLUMN ? "0" : "j");
}

const char *valid_rows(const nest *n)
{
    const schedule *s = n->schedule;
    return format("ptogen_min(%s - i, %lld)", number_parameter(n->f, s->domain.at[s->row_axis]),
                  (long long)s->rows);
}

const char *valid_columns(const nest *n)
{
    const schedule *s = n->schedule;
    return format("ptogen_min(%s - j, %lld)",
                  number_parameter(n->f, extent_from_end(&s->domain, 0)), (long long)s->columns);
}

value *new_view(nest *n, const tensor *t, const expr *offset, form shaped, bool writes)
{
    const char *name = format("v%d", n->value_count++);
    const char *pointer = pointer_parameter(n->f, t, offset, writes);
    const char *layout = tile_layout(n, t, shaped);
    value *v = NEW(value);
    *v = (value){.ref = format("&%s", name), .dtype = t->dtype, .form = shaped, .location = "vec"};
    line(n->f, "%s(%s) %s;", writes ? "PTO_VIEW" : "PTO_CONST_VIEW",
         type_arguments(n, t->dtype, shaped), name);
    line(n->f, "pto_tview(%s, %s, &%s, %s);", v->ref, pointer, layout, tile_coordinates(n, shaped));
    return v;
}

static value *tile_at(nest *n, dtype dt, form shaped, const char *location)
{
    for (int k = n->free_tiles.count - 1; k >= 0; k--) {
        value *spare = n->free_tiles.items[k];
        if (spare->dtype == dt && spare->form == shaped && equal(spare->location, location)) {
            n->free_tiles.items[k] = n->free_tiles.items[--n->free_tiles.count];
            spare->uses_left = 1;
            return spare;
        }
    }
    const char *flags = equal(location, "vec") ? NULL : constant_code("PTO_", location);
    const char *ref = declare_tiles(n->f, format("t%d", n->value_count++), dt, rows_of(n, shaped),
                                    columns_of(n, shaped), flags, 1);
    value *v = NEW(value);
    n->f->has_wide_tile |= shaped != COLUMN;
    *v = (value){ref, dt, shaped, location, .is_tile = true, .uses_left = 1};
    return v;
}

value *new_tile(nest *n, dtype dt, form shaped)
{
    return tile_at(n, dt, shaped, "vec");
}

const char *new_tile_array(nest *n, dtype dt, form shaped, int count)
{
    return declare_tiles(n->f, format("t%d", n->value_count++), dt, rows_of(n, shaped),
                         columns_of(n, shaped), NULL, count > 1 ? count : 2);
}

void release(nest *n, value *v)
{
    if (v && v->is_tile && --v->uses_left <= 0)
        append(&n->free_tiles, v);
}

void release_all_values(nest *n, const list *values)
{
    EACH (value, v, *values)
        release(n, v);
}

value *moved_to(nest *n, value *v, const char *location)
{
    value *moved = tile_at(n, v->dtype, v->form, location);
    line(n->f, "pto_tmov(%s, %s);", moved->ref, v->ref);
    n->f->copies++;
    release(n, v);
    return moved;
}

void set_value(nest *n, const tensor *t, value *v)
{
    v->uses_left = 0;
    for (int k = 0; v->is_tile && k < t->users.count; k++)
        v->uses_left += ((const op *)t->users.items[k])->step == n->step;
    *map_entry_for(&n->values, t) = v;
}

value *value_of(nest *n, const tensor *t)
{
    return *map_entry_for(&n->values, t);
}

value *input_value_anywhere(nest *n, const op *o, int which)
{
    const tensor *t = input_of(o, which);
    if (t && !value_of(n, t))
        set_value(n, t, new_view(n, t, NULL, form_of(n, t), false));
    return t ? value_of(n, t) : NULL;
}

value *input_value(nest *n, const op *o, int which)
{
    value *v = input_value_anywhere(n, o, which);
    return !v || equal(v->location, "vec") || equal(v->location, "acc") ? v : moved_to(n, v, "vec");
}

value *expanded_input(nest *n, const op *o, int which, value *v)
{
    const form shaped = form_of(n, result_of(o));
    if (v && v->form == shaped)
        return v;
    value *wide = new_tile(n, v ? v->dtype : result_of(o)->dtype, shaped);
    if (v) {
        line(n->f, "pto_trowexpand(%s, %s, %s);", wide->ref, v->ref, valid_columns(n));
    } else {
        const char *number = scalar_parameter(n->f, o->in.items[which], wide->dtype);
        const char *rows = valid_rows(n);
        line(n->f, "pto_texpands(%s, %s, %s, %s);", wide->ref, number, rows,
             shaped == COLUMN ? "1" : valid_columns(n));
    }
    release(n, v);
    return wide;
}

value *result_value(nest *n, const op *o)
{
    const tensor *t = result_of(o);
    value *v = t->stored ? new_view(n, t, NULL, form_of(n, t), true)
                         : new_tile(n, t->dtype, form_of(n, t));
    set_value(n, t, v);
    return v;
}

void emit_unary_call(nest *n, const op *o, const char *name)
{
    value *a = input_value(n, o, 0);
    release(n, a);
    line(n->f, "pto_t%s(%s, %s);", name, result_value(n, o)->ref, a->ref);
}

bool accumulates(const step *s, const op *o)
{
    return reduced_axis(o) > 0 || (reduced_axis(o) == 0 && !s->whole_rows);
}

void emit_nest(function *f, const step *s)
{
    const schedule *plan = f->schedule;
    nest n = {.f = f, .step = s, .schedule = plan};
    open_independent_loops(f);
    const int indent = f->indent;
    EACH (op, o, s->ops)
        if (accumulates(s, o))
            o->def->emit_start(&n, o);
    open_loops(f, plan->independent_loops, plan->loop_count);
    EACH (op, o, s->ops) {
        if (is_in_registers(o))
            continue;
        if (o->map_root && o->def->pattern == ELEMENTWISE)
            emit_map(&n, o);
        else
            o->def->emit_tile(&n, o);
    }
    close_loops(f, indent);
    EACH (op, o, s->ops)
        if (accumulates(s, o) && o->def->emit_end)
            o->def->emit_end(&n, o);
    close_loops(f, 1);
}
