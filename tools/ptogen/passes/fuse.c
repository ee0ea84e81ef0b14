/* Pass 3: groups tile ops into loop nests, so that what passes between them stays in tiles.
 *
 * It goes from the last op to the first, and each new step runs before all that exist. An op may
 * join any nest that runs no later than its first user, so the steps never form a cycle.
 */
#include "passes.h"

#include <string.h>

/* With narrow tiles, the streams from memory take turns often enough for the prefetcher. */
enum {
    MAX_FUSED = 48,
    TILE_ELEMENTS = 1024,
    USUAL_WIDTH = 256,
    FLAT_BYTES = 256,
    WIDEST_VIEW = INT32_MAX
};

bool reduces_rows(const op *o)
{
    return rules_of[o->kind].family == REDUCING && o->axes >> (input_of(o, 0)->shape.rank - 1);
}

bool reduces_columns(const op *o)
{
    return rules_of[o->kind].family == REDUCING && !reduces_rows(o);
}

shape domain_of(const op *o)
{
    if (o->kind == OP_ATOMIC_RMW || o->kind == OP_STORE)
        return input_of(o, 1)->shape;
    return rules_of[o->kind].family == REDUCING || o->kind == OP_PRINT ? input_of(o, 0)->shape
                                                                       : result_of(o)->shape;
}

static bool is_elementwise(const op *o)
{
    return rules_of[o->kind].family == BINARY || rules_of[o->kind].family == UNARY ||
           o->kind == OP_EXPAND;
}

/* A matmul on its own has a better order of loops, so it joins a nest only in a scope. */
static bool is_tile_op(const op *o)
{
    return is_elementwise(o) || rules_of[o->kind].family == REDUCING || o->kind == OP_SOFTMAX ||
           o->kind == OP_ATOMIC_RMW || o->kind == OP_STORE || o->kind == OP_LOAD ||
           o->kind == OP_PRINT || (o->kind == OP_MATMUL && o->scope);
}

static bool takes_tile(const op *user, const tensor *t)
{
    const bool first_is_memory =
        user->kind == OP_ATOMIC_RMW || user->kind == OP_STORE || user->kind == OP_LOAD;
    return user->kind != OP_MATMUL && !(first_is_memory && input_of(user, 0) == t);
}

static bool gives_tile(const op *o)
{
    return !reduces_columns(o) && o->kind != OP_ATOMIC_RMW &&
           !(is_copy(o) && o->location == MEMORY);
}

static op *root_of(op *o)
{
    while (o->group != o)
        o = o->group = o->group->group;
    return o;
}

static void connect_scopes(const graph *g)
{
    EACH (op, o, g->ops) {
        o->group = o;
        EACH (operand, in, o->in) {
            op *producer = in->tensor ? in->tensor->producer : NULL;
            if (o->scope && producer && producer->scope == o->scope)
                root_of(producer)->group = root_of(o);
        }
    }
}

static bool scopes_allow(op *o, const step *s)
{
    if (o->scope && s->scope)
        return o->scope == s->scope && (o->scope->parallel_merge || root_of(o) == s->group);
    const scope *either = o->scope ? o->scope : s->scope;
    return (!either || either->cross_scope_merge) && (o->scope || s->ops.count < MAX_FUSED);
}

static bool is_column_of(const shape *column, shape whole)
{
    if (whole.rank == 0 || equals(whole.at[whole.rank - 1], 1))
        return false;
    whole.at[whole.rank - 1] = constant(1);
    return same_shape(column, &whole);
}

static bool is_all_elementwise(const step *s)
{
    bool all = true;
    EACH (op, o, s->ops)
        all &= is_elementwise(o);
    return all;
}

/* Adds what the op needs to the nest. False if it cannot have that. */
static bool admit(step *s, const op *o, bool feeds_nest)
{
    const shape domain = domain_of(o);
    if (o->tile[0] && s->tile[0] && memcmp(o->tile, s->tile, sizeof s->tile) != 0)
        return false;
    if (o->tile[0])
        memcpy(s->tile, o->tile, sizeof s->tile);
    if (reduces_rows(o) && feeds_nest && is_column_of(&s->domain, domain) && is_all_elementwise(s))
        s->domain = domain;
    const bool is_column = is_elementwise(o) && is_column_of(&domain, s->domain);
    s->sums_rows |= reduces_rows(o);
    s->sums_columns |= reduces_columns(o);
    s->has_softmax |= o->kind == OP_SOFTMAX;
    s->is_serial |= communicates(o) || o->kind == OP_PRINT;
    s->whole_rows |=
        is_column || (reduces_rows(o) && feeds_nest) || (s->has_softmax && s->ops.count);
    return (is_column ? feeds_nest : same_shape(&domain, &s->domain)) &&
           !(s->sums_rows && s->sums_columns) &&
           (!s->whole_rows || can_hold_rows(&s->domain, s->tile));
}

/* Until the steps are put in order, a higher index runs earlier. */
typedef struct {
    step *first_user;
    int must_precede; /* the index of the first step that needs it finished */
} demand;

static bool join(op *o, step *s, demand d)
{
    if (!s || !s->is_nest || s->index <= d.must_precede ||
        (d.first_user && s->index < d.first_user->index) || !scopes_allow(o, s))
        return false;
    step trial = *s;
    if (!admit(&trial, o, s == d.first_user))
        return false;
    *s = trial;
    o->step = s;
    return true;
}

static void start_step(graph *g, op *o)
{
    step *s = NEW(step);
    s->index = g->steps.count;
    s->is_nest = is_tile_op(o);
    memcpy(s->tile, o->tile, sizeof s->tile);
    if (s->is_nest) {
        s->domain = domain_of(o);
        admit(s, o, false);
    }
    append(&g->steps, o->step = s);
}

static void place_op(graph *g, op *o, demand d, step **latest_nest)
{
    if (!is_tile_op(o) ||
        !(join(o, d.first_user, d) || (o->scope && join(o, o->scope->last_nest, d)) ||
          join(o, *latest_nest, d)))
        start_step(g, o);
    append(&o->step->ops, o);
    if (!o->step->is_nest)
        return;
    if (o->scope && !o->step->scope) {
        o->step->scope = o->scope;
        o->step->group = root_of(o);
    }
    if (o->scope)
        o->scope->last_nest = o->step;
    if (o->step->index == g->steps.count - 1)
        *latest_nest = o->step;
}

static void raise_demands(const op *o, demand *demands)
{
    const list needs = dependencies_of(o);
    EACH (op, earlier, needs) {
        demand *d = &demands[earlier->index];
        const tensor *t = result_of(earlier);
        const bool by_tile = t && earlier->kind != OP_READ && o->step->is_nest &&
                             gives_tile(earlier) && takes_tile(o, t) &&
                             !contains(&o->after, earlier);
        if (!d->first_user || o->step->index > d->first_user->index)
            d->first_user = o->step;
        if (!by_tile && o->step->index > d->must_precede)
            d->must_precede = o->step->index;
    }
}

int64_t cap_extent(int64_t most, const expr *extent)
{
    return is_constant(extent) && constant_value(extent) < most
               ? (constant_value(extent) > 0 ? constant_value(extent) : 1)
               : most;
}

static bool lies_flat(const tensor *t, const step *s)
{
    return !t || (same_shape(&t->shape, &s->domain) && is_dense(t));
}

static void try_to_flatten(step *s)
{
    s->is_flat = !s->tile[0];
    EACH (op, o, s->ops)
        s->is_flat = s->is_flat && is_elementwise(o) && o->kind != OP_EXPAND &&
                     lies_flat(result_of(o), s) && lies_flat(input_of(o, 0), s) &&
                     lies_flat(input_of(o, 1), s);
    if (s->is_flat)
        s->domain = (shape){1, {element_count(&s->domain)}};
}

/* Such a nest has only views, whose size costs nothing. */
static bool is_one_plain_op(const step *s)
{
    const op *o = s->ops.items[0];
    return s->ops.count == 1 && is_elementwise(o) && o->kind != OP_POW && o->kind != OP_EXPDIF &&
           o->location == MEMORY;
}

/* A few vectors, which stay in registers from op to op. Long formulas are calls, and need more. */
static int64_t flat_width(const step *s)
{
    int widest = 1;
    EACH (op, o, s->ops) {
        const dtype dt = result_of(o)->dtype;
        if (o->kind == OP_EXP || o->kind == OP_EXPDIF || o->kind == OP_LOG || o->kind == OP_POW ||
            (o->kind == OP_DIV && !is_float(dt)))
            return USUAL_WIDTH;
        widest = dtype_bytes(dt) > widest ? dtype_bytes(dt) : widest;
    }
    return FLAT_BYTES / widest;
}

/* A few tiles should fit the first-level cache together. A lone softmax needs only views. */
static void choose_tile(step *s)
{
    try_to_flatten(s);
    const expr *height = extent_from_end(&s->domain, 1), *width = extent_from_end(&s->domain, 0);
    bool multiplies = false;
    EACH (op, o, s->ops)
        multiplies |= o->kind == OP_MATMUL;
    if (!s->tile[0] && s->has_softmax && s->ops.count == 1) {
        s->tile[0] = 4096;
        s->tile[1] = WIDEST_VIEW;
    } else if (!s->tile[0] && is_one_plain_op(s)) {
        s->tile[0] = 16;
        s->tile[1] = 4096;
    } else if (s->is_flat) {
        s->tile[0] = 1;
        s->tile[1] = flat_width(s);
    } else if (!s->tile[0]) {
        s->tile[1] = s->whole_rows ? constant_value(width) : cap_extent(USUAL_WIDTH, width);
        s->tile[0] = multiplies                       ? 24
                     : s->sums_columns                ? 16
                     : s->tile[1] > TILE_ELEMENTS / 2 ? 2
                                                      : TILE_ELEMENTS / s->tile[1];
    }
    s->tile[0] = cap_extent(s->tile[0], height);
    s->tile[1] = cap_extent(s->tile[1], width);
}

static void reverse(list *l)
{
    for (int first = 0, last = l->count - 1; first < last; first++, last--) {
        void *item = l->items[first];
        l->items[first] = l->items[last];
        l->items[last] = item;
    }
}

static void mark_stored(const op *o)
{
    EACH (tensor, t, o->out) {
        t->stored = t->dtype != NO_DATA && (!o->step->is_nest || !gives_tile(o) || t->is_output ||
                                            t->output || (reduces_rows(o) && !o->step->whole_rows));
        EACH (op, user, t->users)
            t->stored |= user->step != o->step;
    }
}

void fuse(graph *g)
{
    demand *demands = allocate(((size_t)g->ops.count + 1) * sizeof *demands);
    step *latest_nest = NULL;
    connect_scopes(g);
    for (int k = 0; k < g->ops.count; k++)
        demands[k].must_precede = -1;
    for (int k = g->ops.count - 1; k >= 0; k--) {
        place_op(g, g->ops.items[k], demands[k], &latest_nest);
        raise_demands(g->ops.items[k], demands);
    }
    reverse(&g->steps);
    EACH (step, s, g->steps) {
        s->index = s_index;
        reverse(&s->ops);
        if (s->is_nest)
            choose_tile(s);
        EACH (op, o, s->ops)
            mark_stored(o);
    }
}
