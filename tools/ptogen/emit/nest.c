/* Writes a loop nest. Memory is reached through views, and a stored result is computed straight
 * into its view, so only what lives between two ops takes a tile. */
#include "code.h"

#include <string.h>

enum { MATMUL_DEPTH = 256 };

/* A tile or a view, of the tile's shape or of one column or row of it. */
typedef enum { FULL, COLUMN, ROW } form;

typedef struct {
    const char *name;
    const tensor *tensor;
    dtype dtype;
    form form;
    int location, uses_left;
    bool is_tile;
} value;

typedef struct {
    function *f;
    step *s;
    shape domain;
    const char *outer; /* the leading coordinates */
    list spare_tiles;
    map by_tensor;
    int names;
} nest;

static const char *extents_of(const nest *n, form shaped)
{
    return format("%lld, %lld", shaped == ROW ? 1 : (long long)n->s->tile[0],
                  shaped == COLUMN ? 1 : (long long)n->s->tile[1]);
}

static shape domain_as(const nest *n, form shaped)
{
    shape s = n->domain;
    if (shaped != FULL)
        s.at[s.rank - (shaped == ROW ? 2 : 1)] = constant(1);
    return s;
}

static const char *coordinates_of(const nest *n, form shaped)
{
    return format("%s%s, %s", n->outer, shaped == ROW ? "0" : "i", shaped == COLUMN ? "0" : "j");
}

static const char *left_along(const nest *n, int axis)
{
    return format("ptogen_min(%s - %s, %lld)",
                  number_parameter(n->f, n->domain.at[n->domain.rank - 2 + axis]), axis ? "j" : "i",
                  (long long)n->s->tile[axis]);
}

static form form_of(const nest *n, const tensor *t)
{
    return !n->s->is_flat && equals(extent_from_end(&t->shape, 0), 1) &&
                   !equals(extent_from_end(&n->domain, 0), 1)
               ? COLUMN
               : FULL;
}

static value *new_view(nest *n, const tensor *t, const expr *offset, form shaped, bool writes)
{
    const shape extents = domain_as(n, shaped), strides = dense_strides(&extents);
    value *v = NEW(value);
    *v = (value){format("v%d", n->names++), t, t->dtype, shaped, VEC, 0, false};
    const char *pointer = pointer_parameter(n->f, t, offset, writes),
               *layout = n->s->is_flat ? layout_parameter(n->f, &extents, &strides)
                                       : broadcast_layout(n->f, t, &extents);
    line(n->f, "%s(%s, %s) %s;", writes ? "PTO_VIEW" : "PTO_CONST_VIEW", dtype_name(t->dtype),
         extents_of(n, shaped), v->name);
    line(n->f, "pto_tview(&%s, %s, &%s, %s);", v->name, pointer, layout, coordinates_of(n, shaped));
    return v;
}

static value *new_tile(nest *n, dtype dt, form shaped, int location)
{
    for (int k = n->spare_tiles.count - 1; k >= 0; k--) {
        value *spare = n->spare_tiles.items[k];
        if (spare->dtype == dt && spare->form == shaped && spare->location == location) {
            n->spare_tiles.items[k] = n->spare_tiles.items[--n->spare_tiles.count];
            return spare;
        }
    }
    value *v = NEW(value);
    *v = (value){format("t%d", n->names++), NULL, dt, shaped, location, 0, true};
    n->s->tile_bytes += dtype_bytes(dt) * (shaped == ROW ? 1 : n->s->tile[0]) *
                        (shaped == COLUMN ? 1 : n->s->tile[1]);
    if (location == VEC)
        line(n->f, "PTO_TILE_DYN(%s, %s) %s;", dtype_name(dt), extents_of(n, shaped), v->name);
    else
        line(n->f, "PTO_TILE_EX(%s, %s, PTO_DYNAMIC | %s) %s;", dtype_name(dt),
             extents_of(n, shaped), constant_code("PTO_", LOCATION_WORDS, location), v->name);
    return v;
}

static value **known(nest *n, const tensor *t)
{
    return (value **)map_entry(&n->by_tensor, &t, sizeof(void *));
}

static void release(nest *n, value *v)
{
    if (v && v->is_tile && --v->uses_left <= 0)
        append(&n->spare_tiles, v);
}

static value *moved_to(nest *n, value *v, int location)
{
    value *moved = new_tile(n, v->dtype, v->form, location);
    line(n->f, "pto_tmov(&%s, &%s);", moved->name, v->name);
    n->s->copies++;
    release(n, v);
    moved->uses_left = 1;
    return moved;
}

/* An input, in a location that vector ops take unless `anywhere`. Null for a number. */
static value *fetch(nest *n, const op *o, int which, bool anywhere)
{
    const tensor *t = input_of(o, which);
    if (!t)
        return NULL;
    if (!*known(n, t)) {
        value *view = new_view(n, t, NULL, form_of(n, t), false);
        *known(n, t) = view;
    }
    value *v = *known(n, t);
    return anywhere || v->location == VEC || v->location == ACC ? v : moved_to(n, v, VEC);
}

static void remember(nest *n, const tensor *t, value *v)
{
    v->uses_left = 0;
    EACH (op, user, t->users)
        v->uses_left += user->step == n->s;
    *known(n, t) = v;
}

static value *destination(nest *n, const op *o)
{
    const tensor *t = result_of(o);
    value *v = t->stored ? new_view(n, t, NULL, form_of(n, t), true)
                         : new_tile(n, t->dtype, form_of(n, t), VEC);
    remember(n, t, v);
    return v;
}

/* A number, or a column, as a tile of the form. */
static value *spread(nest *n, const op *o, int which, value *v, form shaped)
{
    const dtype dt = result_of(o)->dtype;
    if (v && v->form == shaped)
        return v;
    value *wide = new_tile(n, dt, shaped, VEC);
    if (v)
        line(n->f, "pto_trowexpand(&%s, &%s, %s);", wide->name, v->name, left_along(n, 1));
    else
        line(n->f, "pto_texpands(&%s, %s, %s, %s);", wide->name,
             scalar_code(o->in.items[which], dt, n->f), left_along(n, 0),
             shaped == COLUMN ? "1" : left_along(n, 1));
    release(n, v);
    wide->uses_left = 1;
    return wide;
}

/* e^(a - b) has only a form with a column, and then must be 0 where a is -infinity. */
static void write_expdif(nest *n, const op *o, value *a, value *b, form shaped)
{
    a = spread(n, o, 0, a, shaped);
    b = spread(n, o, 1, b, shaped);
    value *mask = new_tile(n, U8, shaped, VEC), *difference = new_tile(n, a->dtype, shaped, VEC);
    line(n->f, "pto_tcmps(&%s, &%s, -INFINITY, PTO_NE);", mask->name, a->name);
    line(n->f, "pto_tsub(&%s, &%s, &%s);", difference->name, a->name, b->name);
    line(n->f, "pto_tsel(&%s, &%s, &%s, &%s);", difference->name, mask->name, difference->name,
         a->name);
    release(n, a);
    release(n, b);
    line(n->f, "pto_texp(&%s, &%s);", destination(n, o)->name, difference->name);
    release(n, mask);
    release(n, difference);
}

static void write_binary(nest *n, const op *o)
{
    const char *name = rules_of[o->kind].name;
    const form shaped = form_of(n, result_of(o));
    const bool commutes =
        o->kind == OP_ADD || o->kind == OP_MUL || o->kind == OP_MAX || o->kind == OP_MIN;
    value *a = fetch(n, o, 0, false), *b = fetch(n, o, 1, false);
    const bool by_column = a && b && o->kind != OP_POW &&
                           (a->form != b->form || (o->kind == OP_EXPDIF && shaped == COLUMN));
    if (o->kind == OP_EXPDIF && !by_column) {
        write_expdif(n, o, a, b, shaped);
        return;
    }
    if (a && b && !by_column) {
        a = spread(n, o, 0, a, shaped);
        b = spread(n, o, 1, b, shaped);
    } else if (!a && o->kind == OP_POW) {
        a = spread(n, o, 0, a, shaped);
    }
    const char *scalar =
        a && b ? NULL : scalar_code(o->in.items[a != NULL], result_of(o)->dtype, n->f);
    release(n, a);
    release(n, b);
    const char *d = destination(n, o)->name;
    if (a && b) {
        line(n->f, "pto_t%s%s(&%s, &%s, &%s);", by_column ? "rowexpand" : "", name, d, a->name,
             b->name);
    } else if (a || commutes) {
        line(n->f, "pto_t%ss(&%s, &%s, %s);", name, d, (a ? a : b)->name, scalar);
    } else if (o->kind == OP_DIV) {
        line(n->f, "pto_tdivs_rev(&%s, %s, &%s);", d, scalar, b->name);
    } else {
        line(n->f, "pto_tneg(&%s, &%s);", d, b->name);
        line(n->f, "pto_tadds(&%s, &%s, %s);", d, d, scalar);
    }
}

static void write_copy(nest *n, const op *o)
{
    const tensor *t = result_of(o);
    value *a = fetch(n, o, 0, true);
    if (o->location != MEMORY) {
        a = moved_to(n, a, o->location);
        remember(n, t, a);
        a->uses_left++;
    }
    if (t->stored) {
        line(n->f, "pto_tmov(&%s, &%s);", new_view(n, t, NULL, a->form, true)->name, a->name);
        n->s->copies++;
    }
    release(n, a);
}

static void write_unary(nest *n, const op *o)
{
    value *a = fetch(n, o, 0, false);
    release(n, a);
    const value *d = destination(n, o);
    if (o->kind == OP_CAST)
        line(n->f, "pto_tcvt(&%s, &%s, %s);", d->name, a->name,
             constant_code("PTO_CAST_", ROUND_WORDS, o->round));
    else if (o->kind != OP_EXPAND)
        line(n->f, "pto_t%s(&%s, &%s);",
             o->kind == OP_SOFTMAX ? "rowsoftmax" : rules_of[o->kind].name, d->name, a->name);
    else if (a->form != d->form)
        line(n->f, "pto_trowexpand(&%s, &%s, %s);", d->name, a->name, left_along(n, 1));
    else if (equals(extent_from_end(&input_of(o, 0)->shape, 1), 1))
        line(n->f, "pto_tcolexpand(&%s, &%s, %s);", d->name, a->name, left_along(n, 0));
    else
        line(n->f, "pto_tmov(&%s, &%s);", d->name, a->name);
}

static bool accumulates(const nest *n, const op *o)
{
    return reduces_columns(o) || (reduces_rows(o) && !n->s->whole_rows);
}

static void start_sum(nest *n, const op *o)
{
    const tensor *t = result_of(o);
    const int bits = 8 * dtype_bytes(t->dtype);
    const bool largest = o->kind == OP_REDUCE_MAX, is_signed = t->dtype % 2 == 0;
    value *v = new_view(n, t, NULL, reduces_rows(o) ? COLUMN : ROW, true);
    *known(n, t) = v;
    line(n->f, "pto_texpands(&%s, %s);", v->name,
         o->kind == OP_REDUCE_SUM ? "0"
         : is_float(t->dtype)     ? (largest ? "-INFINITY" : "INFINITY")
         : largest && !is_signed
             ? "0"
             : format("%sINT%d_%s", is_signed ? "" : "U", bits, largest ? "MIN" : "MAX"));
}

static void write_reduction(nest *n, const op *o)
{
    const char *fold = rules_of[o->kind].name + strlen("reduce_");
    value *a = fetch(n, o, 0, false);
    value *d = accumulates(n, o) ? new_tile(n, a->dtype, reduces_rows(o) ? COLUMN : ROW, VEC)
                                 : destination(n, o);
    line(n->f, "pto_t%s%s(&%s, &%s);", reduces_rows(o) ? "row" : "col", fold, d->name, a->name);
    release(n, a);
    if (accumulates(n, o)) {
        const char *sums = (*known(n, result_of(o)))->name;
        line(n->f, "pto_t%s(&%s, &%s, &%s);", o->kind == OP_REDUCE_SUM ? "add" : fold, sums, sums,
             d->name);
        d->uses_left = 1;
        release(n, d);
    }
}

/* The part of a tensor that the domain covers from an op's offset. */
static tensor window_of(const op *o)
{
    tensor window = *input_of(o, 0);
    window.shape = domain_of(o);
    return window;
}

static void write_accumulation(nest *n, const op *o)
{
    const tensor window = window_of(o);
    value *a = fetch(n, o, 1, false);
    const char *d = new_view(n, &window, offset_in(&window, &o->offset), FULL, true)->name;
    if (o->mode == SET)
        line(n->f, "pto_tmov(&%s, &%s);", d, a->name);
    else
        line(n->f, "pto_t%s(&%s, &%s, &%s);", word_at(MODE_WORDS, o->mode), d, d, a->name);
    release(n, a);
}

static void write_remote(nest *n, const op *o)
{
    const tensor window = window_of(o);
    value *a = fetch(n, o, 1, true);
    const char *rank = number_parameter(n->f, o->rank),
               *pointer =
                   pointer_parameter(n->f, &window, offset_in(&window, &o->offset), a != NULL);
    const char *layout = broadcast_layout(n->f, &window, &n->domain);
    n->f->returns_status = true;
    if (a)
        line(n->f, "PTOGEN_TRY(pto_shmem_store(world, (int)%s, %s, %s, &%s, &%s, %s));", rank,
             constant_code("PTO_", MODE_WORDS, o->mode), pointer, layout, a->name,
             coordinates_of(n, FULL));
    else
        line(n->f, "PTOGEN_TRY(pto_shmem_load(world, (int)%s, &%s, %s, &%s, %s));", rank,
             destination(n, o)->name, pointer, layout, coordinates_of(n, FULL));
    release(n, a);
}

/* The pointers and layouts of a product's factors, stretched to the result's leading axes. */
static void find_factors(function *f, const op *o, const char **pointers, const char **layouts)
{
    for (int k = 0; k < 2; k++) {
        shape extents = result_of(o)->shape;
        extents.at[extents.rank - 1 - k] = extent_from_end(&input_of(o, 0)->shape, 0);
        pointers[k] = pointer_parameter(f, input_of(o, k), NULL, false);
        layouts[k] = broadcast_layout(f, input_of(o, k), &extents);
    }
}

static void write_product(nest *n, const op *o)
{
    const char *pointers[2], *layouts[2], *dt = dtype_name(input_of(o, 0)->dtype),
                                          *d = destination(n, o)->name;
    find_factors(n->f, o, pointers, layouts);
    line(n->f, "pto_texpands(&%s, 0, %s, %s);", d, left_along(n, 0), left_along(n, 1));
    open_loop(n->f, (loop){"k", extent_from_end(&input_of(o, 0)->shape, 0), MATMUL_DEPTH});
    line(n->f, "PTO_CONST_VIEW(%s, %lld, %d) left;", dt, (long long)n->s->tile[0], MATMUL_DEPTH);
    line(n->f, "PTO_CONST_VIEW(%s, %d, %lld) right;", dt, MATMUL_DEPTH, (long long)n->s->tile[1]);
    line(n->f, "pto_tview(&left, %s, &%s, %si, k);", pointers[0], layouts[0], n->outer);
    line(n->f, "pto_tview(&right, %s, &%s, %sk, j);", pointers[1], layouts[1], n->outer);
    line(n->f, "pto_tmatmul_acc(&%s, &%s, &left, &right);", d, d);
    line(n->f, "}");
}

static void write_op(nest *n, const op *o)
{
    if (rules_of[o->kind].family == BINARY) {
        write_binary(n, o);
    } else if (rules_of[o->kind].family == REDUCING) {
        write_reduction(n, o);
    } else if (is_copy(o)) {
        write_copy(n, o);
    } else if (o->kind == OP_ATOMIC_RMW) {
        write_accumulation(n, o);
    } else if (communicates(o)) {
        write_remote(n, o);
    } else if (o->kind == OP_MATMUL) {
        write_product(n, o);
    } else if (o->kind == OP_PRINT) {
        value *a = fetch(n, o, 0, true);
        line(n->f, "pto_tprint(&%s);", a->name);
        release(n, a);
    } else {
        write_unary(n, o);
    }
}

/* The loop that is summed over is the innermost, and no thread shares it. */
void write_nest(function *f, step *s)
{
    nest n = {.f = f, .s = s, .domain = with_two_axes(s->domain)};
    const loop down = {"i", extent_from_end(&n.domain, 1), s->tile[0]},
               across = {"j", extent_from_end(&n.domain, 0), s->tile[1]};
    const loop loops[] = {s->sums_columns ? across : down, s->sums_columns ? down : across};
    const bool sums = s->sums_columns || (s->sums_rows && !s->whole_rows);
    n.outer = open_loops(f, &n.domain, loops, sums ? 1 : 2, !s->is_serial);
    EACH (op, o, s->ops)
        if (accumulates(&n, o))
            start_sum(&n, o);
    if (sums)
        open_loop(f, loops[1]);
    EACH (op, o, s->ops)
        write_op(&n, o);
    close_loops(f, 1);
}

/* A block of b is packed once, and stays in the cache while the rows of a stream past. Narrow
 * dtypes are packed by each call, so they take b as it lies and many rows at once. */
void write_matmul(function *f, step *s)
{
    const op *o = s->ops.items[0];
    const tensor *d = result_of(o);
    const dtype dt = input_of(o, 0)->dtype;
    const expr *m = extent_from_end(&d->shape, 1), *n = extent_from_end(&d->shape, 0),
               *depth = extent_from_end(&input_of(o, 0)->shape, 0);
    const bool packs = dtype_bytes(dt) >= 4 && cap_extent(32, m) == 32;
    const long long rows = cap_extent(s->tile[0] ? s->tile[0]
                                      : packs    ? 6
                                                 : 240,
                                      m),
                    cols = cap_extent(s->tile[1]  ? s->tile[1]
                                      : dt == F64 ? 128
                                                  : 256,
                                      n);
    const long long deep = cap_extent(cols > 256 ? 65536 / cols : MATMUL_DEPTH, depth);
    const char *pointers[2], *layouts[2], *sums = pointer_parameter(f, d, NULL, true),
                                          *of_sums = broadcast_layout(f, d, &d->shape);
    find_factors(f, o, pointers, layouts);
    const char *outer = open_loops(f, &d->shape, &(loop){"j", n, cols}, 1, true);
    s->tile[0] = rows;
    s->tile[1] = cols;
    s->tile_bytes = packs ? deep * cols * dtype_bytes(dt) : 0;
    s->copies = packs;
    line(f, "PTO_VIEW(%s, %lld, %lld) sums;", dtype_name(d->dtype), rows, cols);
    line(f, "PTO_CONST_VIEW(%s, %lld, %lld) left;", dtype_name(dt), rows, deep);
    line(f,
         packs ? "PTO_TILE_EX(%s, %lld, %lld, PTO_DYNAMIC | PTO_RIGHT | PTO_BOXED) right;"
               : "PTO_CONST_VIEW(%s, %lld, %lld) right;",
         dtype_name(dt), deep, cols);
    line(f, "for (int64_t k = 0; k == 0 || k < %s; k += %lld) {", number_parameter(f, depth), deep);
    line(f, "pto_t%s(&right, %s, &%s, %sk, j);", packs ? "load" : "view", pointers[1], layouts[1],
         outer);
    open_loop(f, (loop){"i", m, rows});
    line(f, "pto_tview(&left, %s, &%s, %si, k);", pointers[0], layouts[0], outer);
    line(f, "pto_tview(&sums, %s, &%s, %si, j);", sums, of_sums, outer);
    line(f, "if (k == 0)");
    line(f, "    pto_tmatmul(&sums, &left, &right);");
    line(f, "else");
    line(f, "    pto_tmatmul_acc(&sums, &sums, &left, &right);");
    close_loops(f, 1);
}
