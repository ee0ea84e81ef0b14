/* Groups ops into steps. Tile ops of one shape share a loop nest, so that what passes between them
 * stays in tiles.
 *
 * It goes from the last op to the first, and each new step runs before all that exist. An op may
 * join any nest that runs no later than its first user, so the steps never form a cycle.
 */
#include "passes.h"

#include <string.h>

enum { MAX_FUSED = 48 }; /* ops in a nest, unless a scope asks for more */

/* What is known of an op from its users, which are already placed. Until the steps are reversed at
 * the end, one with a higher index runs earlier. */
typedef struct {
    step *first_user;
    int must_precede; /* the index of the first step that needs it finished, or -1 */
    op *scope_root;   /* a union-find link among the connected ops of a scope */
} placement;

typedef struct {
    graph *g;
    placement *placements; /* by the op's index */
    step *latest_nest;
} fuser;

static bool is_elementwise(const op *o)
{
    return o->def->pattern == ELEMENTWISE;
}

/* An op that has loops of its own is faster with them, so it joins a nest only in a scope. */
static step_kind kind_of_step(const op *o)
{
    if (o->def->emit_tile && (!o->def->emit_loops || o->scope))
        return LOOP_NEST;
    return o->def->emit_loops ? OWN_LOOPS : LIBRARY_CALLS;
}

/* Whether a user in a nest can take the tensor from a tile, rather than from memory. */
static bool takes_tile(const op *user, const tensor *t)
{
    return user->def->pattern != PRODUCT &&
           (user->def->first_input == READS_FIRST || input_of(user, 0) != t);
}

/* Whether an op in a nest can leave its result in a tile. */
static bool gives_tile(const op *o)
{
    const char *location = result_of(o)->location;
    return reduced_axis(o) <= 0 && o->def->first_input != UPDATES_FIRST &&
           !(location && equal(location, "memory"));
}

static op *scope_root(const fuser *f, op *o)
{
    for (placement *p = &f->placements[o->index]; p->scope_root != o; p = &f->placements[o->index])
        o = p->scope_root = f->placements[p->scope_root->index].scope_root;
    return o;
}

static void connect_scopes(const fuser *f)
{
    EACH (op, o, f->g->ops)
        EACH (operand, in, o->in) {
            op *producer = in->tensor ? in->tensor->producer : NULL;
            if (o->scope && producer && producer->scope == o->scope)
                f->placements[scope_root(f, producer)->index].scope_root = scope_root(f, o);
        }
}

static bool scopes_allow(const fuser *f, op *o, const step *s)
{
    if (o->scope && s->scope)
        return o->scope == s->scope &&
               (o->scope->parallel_merge || scope_root(f, o) == s->scope_root);
    const scope *either = o->scope ? o->scope : s->scope;
    return (!either || either->cross_scope_merge) && (o->scope || s->ops.count < MAX_FUSED);
}

/* Whether `column` is `whole` with one element in each row. */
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

/* Records what the op needs of the nest, and returns whether the nest can give that. `feeds_nest`
 * says that the nest uses its result. */
static bool admit(step *s, const op *o, bool feeds_nest)
{
    const shape domain = domain_of(o);
    const int axis = reduced_axis(o);
    if (o->tile[0] && s->tile[0] && memcmp(o->tile, s->tile, sizeof s->tile) != 0)
        return false;
    if (axis > 0 && s->column_axis && s->column_axis != axis)
        return false;
    if (o->tile[0])
        memcpy(s->tile, o->tile, sizeof s->tile);
    /* A nest that so far works only on the results of a row reduction grows to its input. */
    if (axis == 0 && feeds_nest && is_column_of(&s->domain, domain) && is_all_elementwise(s))
        s->domain = domain;
    const bool is_column = is_elementwise(o) && is_column_of(&domain, s->domain);
    s->reduces_rows |= axis == 0;
    s->column_axis = axis > 0 ? axis : s->column_axis;
    s->has_row_op |= o->def->pattern == ROW_WISE;
    s->has_product |= o->def->pattern == PRODUCT;
    s->column_unit = o->def->column_unit ? o->def->column_unit : s->column_unit;
    if (s->column_unit && s->tile[0])
        return false;
    s->spans_matrix |= s->has_product || o->def->pattern == POSITIONAL;
    s->is_serial |= o->def->effect != NO_EFFECT;
    s->whole_rows |= is_column || (axis == 0 && feeds_nest) || (s->has_row_op && s->ops.count);
    return (is_column ? feeds_nest : same_shape(&domain, &s->domain)) &&
           !(s->reduces_rows && s->column_axis) && !(s->spans_matrix && s->column_axis > 1) &&
           (!s->whole_rows || can_hold_rows(&s->domain, s->tile));
}

static bool join(const fuser *f, op *o, step *s)
{
    const placement *p = &f->placements[o->index];
    if (!s || s->kind != LOOP_NEST || s->index <= p->must_precede ||
        (p->first_user && s->index < p->first_user->index) || !scopes_allow(f, o, s))
        return false;
    step trial = *s;
    if (!admit(&trial, o, s == p->first_user))
        return false;
    *s = trial;
    o->step = s;
    return true;
}

static void start_step(graph *g, op *o)
{
    step *s = NEW(step);
    s->index = g->steps.count;
    s->kind = kind_of_step(o);
    if (s->kind != LIBRARY_CALLS)
        s->domain = domain_of(o);
    s->has_product = o->def->pattern == PRODUCT;
    if (s->kind == LOOP_NEST)
        admit(s, o, false);
    append(&g->steps, o->step = s);
}

static void place_op(fuser *f, op *o)
{
    const bool joined =
        kind_of_step(o) == LOOP_NEST &&
        (join(f, o, f->placements[o->index].first_user) ||
         (o->scope && join(f, o, o->scope->last_nest)) || join(f, o, f->latest_nest));
    if (!joined)
        start_step(f->g, o);
    step *s = o->step;
    append(&s->ops, o);
    if (s->kind != LOOP_NEST)
        return;
    if (o->scope && !s->scope) {
        s->scope = o->scope;
        s->scope_root = scope_root(f, o);
    }
    if (o->scope)
        o->scope->last_nest = s;
    if (s->index == f->g->steps.count - 1)
        f->latest_nest = s;
}

/* What a placed op depends on must run in an earlier step, unless a tile can carry it. */
static void constrain_dependencies(const fuser *f, const op *o)
{
    const list needs = dependencies_of(o);
    EACH (op, earlier, needs) {
        placement *p = &f->placements[earlier->index];
        const bool by_tile = result_of(earlier) && o->step->kind == LOOP_NEST &&
                             gives_tile(earlier) && takes_tile(o, result_of(earlier)) &&
                             !contains(&o->after, earlier);
        if (!p->first_user || o->step->index > p->first_user->index)
            p->first_user = o->step;
        if (!by_tile && o->step->index > p->must_precede)
            p->must_precede = o->step->index;
    }
}

static void mark_stored(const op *o)
{
    const step *s = o->step;
    EACH (tensor, t, o->out) {
        t->stored =
            t->dtype != DT_none && (s->kind != LOOP_NEST || !gives_tile(o) || t->is_output ||
                                    t->output || (reduced_axis(o) == 0 && !s->whole_rows));
        EACH (op, user, t->users)
            t->stored |= user->step != s;
    }
}

void fuse(graph *g)
{
    fuser f = {g, allocate(((size_t)g->ops.count + 1) * sizeof(placement)), NULL};
    EACH (op, o, g->ops)
        f.placements[o_index] = (placement){.must_precede = -1, .scope_root = o};
    connect_scopes(&f);
    for (int k = g->ops.count - 1; k >= 0; k--) {
        place_op(&f, g->ops.items[k]);
        constrain_dependencies(&f, g->ops.items[k]);
    }
    reverse(&g->steps);
    EACH (step, s, g->steps) {
        s->index = s_index;
        reverse(&s->ops);
        if (s->ops.count == 1 && ((const op *)s->ops.items[0])->def->emit_loops)
            s->kind = OWN_LOOPS; /* nothing in its scope has joined it */
        EACH (op, o, s->ops)
            mark_stored(o);
        if (s->kind == LOOP_NEST)
            form_maps(s);
    }
}
