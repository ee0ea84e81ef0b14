/* Chooses the tile of each step, the axes that it spans, and the order of the loops. The emitters
 * print what is chosen here, and choose nothing themselves. */
#include "../ir/infer.h"
#include "../ir/loops.h"
#include "passes.h"

enum {
    TILE_ELEMENTS = 1024, /* a few such tiles fit the first-level cache together */
    USUAL_WIDTH = 256, /* narrow, so that the streams from memory take turns for the prefetcher */
    FLAT_BYTES = 256,  /* a few vectors, which can stay in registers from op to op */
    WIDEST_VIEW = INT32_MAX
};

static bool lies_flat(const tensor *t, const step *s)
{
    return !t || (same_shape(&t->shape, &s->domain) && is_dense(t));
}

/* Whether the nest can treat its tensors as one long row. */
static bool is_flat(const step *s)
{
    EACH (op, o, s->ops) {
        if (o->def->pattern != ELEMENTWISE || !lies_flat(result_of(o), s))
            return false;
        EACH (operand, in, o->in)
            if (!lies_flat(in->tensor, s))
                return false;
    }
    return !s->tile[0];
}

/* Such a nest has only views, whose size costs nothing. */
static bool is_one_plain_op(const step *s)
{
    const op *o = s->ops.items[0];
    return s->ops.count == 1 && o->def->pattern == ELEMENTWISE && !o->def->may_need_tiles &&
           (!result_of(o)->location || equal(result_of(o)->location, "memory"));
}

/* A long formula is a call of a function, which needs more elements to pay. */
static int64_t flat_width(const step *s)
{
    int widest = 1;
    EACH (op, o, s->ops) {
        const dtype dt = result_of(o)->dtype;
        if (o->def->is_costly || (o->def->is_costly_for_integers && is_integer(dt)))
            return USUAL_WIDTH;
        widest = dtype_bytes(dt) > widest ? dtype_bytes(dt) : widest;
    }
    return FLAT_BYTES / widest;
}

/* A tile's columns lie along the last axis, where memory is contiguous. Its rows lie along the axis
 * that the nest reduces, or else along the innermost other one that has more than one element. */
static int choose_row_axis(const step *s, const shape *domain)
{
    if (s->column_axis)
        return domain->rank - 1 - s->column_axis;
    for (int axis = domain->rank - 2; axis >= 0 && !s->has_product && !s->tile[0]; axis--)
        if (!equals(domain->at[axis], 1))
            return axis;
    return domain->rank - 2;
}

static void set_tile(schedule *plan, int64_t rows, int64_t columns)
{
    plan->rows = cap_extent(rows, plan->domain.at[plan->row_axis]);
    plan->columns = cap_extent(columns, extent_from_end(&plan->domain, 0));
}

static void choose_tile(const step *s, schedule *plan)
{
    const expr *width = extent_from_end(&plan->domain, 0);
    const int64_t columns = s->whole_rows ? constant_value(width) : cap_extent(USUAL_WIDTH, width);
    if (s->tile[0])
        set_tile(plan, s->tile[0], s->tile[1]);
    else if (s->has_row_op && s->ops.count == 1)
        set_tile(plan, 4096, WIDEST_VIEW);
    else if (is_one_plain_op(s))
        set_tile(plan, 16, 4096);
    else if (plan->is_flat)
        set_tile(plan, 1, flat_width(s));
    else if (s->has_product)
        set_tile(plan, 24, columns);
    else if (s->column_axis)
        set_tile(plan, 16, columns);
    else
        set_tile(plan, columns > TILE_ELEMENTS / 2 ? 2 : TILE_ELEMENTS / columns, columns);
}

/* The axis that a nest accumulates over is innermost, so that no two threads share a sum. */
static void order_loops(const step *s, schedule *plan)
{
    const int last = plan->domain.rank - 1;
    const bool accumulates = s->column_axis || (s->reduces_rows && !s->whole_rows);
    add_outer_loops(plan);
    add_axis_loop(plan, s->column_axis ? last : plan->row_axis);
    add_axis_loop(plan, s->column_axis ? plan->row_axis : last);
    plan->independent_loops = plan->loop_count - accumulates;
}

static void schedule_nest(const step *s, schedule *plan)
{
    op *first = s->ops.items[0];
    plan->is_flat = is_flat(s);
    if (plan->is_flat)
        plan->domain = (shape){2, {constant(1), element_count(&s->domain)}};
    plan->row_axis = choose_row_axis(s, &plan->domain);
    choose_tile(s, plan);
    order_loops(s, plan);
    if (s->has_row_op && s->ops.count == 1)
        require_nonnegative(first, minus(constant(plan->columns), extent_from_end(&s->domain, 0)),
                            format("%s takes rows of fewer than 2^31 elements", first->def->name));
}

void schedule_steps(graph *g)
{
    EACH (step, s, g->steps) {
        const op *first = s->ops.items[0];
        if (s->kind == LIBRARY_CALLS)
            continue;
        expr_place = first->where;
        s->schedule.domain = with_two_axes(s->domain);
        s->schedule.row_axis = s->schedule.domain.rank - 2;
        if (s->kind == OWN_LOOPS)
            first->def->schedule(first, &s->schedule);
        else
            schedule_nest(s, &s->schedule);
    }
}
