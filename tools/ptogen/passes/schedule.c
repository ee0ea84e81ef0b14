/* Chooses the tile of each step, the axes that it spans, the order of the loops, and whether its
 * tiles are on the stack. The emitters print what is chosen here, and choose nothing themselves. */
#include "../emit/steps.h"
#include "../ir/infer.h"
#include "../ir/loops.h"
#include "passes.h"

#include <pto/core/stack.h>

enum {
    TILE_ELEMENTS = 1024, /* a few such tiles fit the first-level cache together */
    VIEW_ELEMENTS = 4096, /* and so does one such view, for a nest that has no tiles */
    USUAL_WIDTH = 256, /* narrow, so that the streams from memory take turns for the prefetcher */
    FLAT_BYTES = 256,  /* a few vectors, which can stay in registers from op to op */
    WIDEST_VIEW = INT32_MAX,
    PARALLEL_ELEMENTS = 65536, /* fewer are not worth starting threads for */
    FEWEST_PRODUCT_ROWS = 6,   /* a product of fewer rows does not fill the registers */
    FEWEST_PACKED_ROWS = 12,   /* nor do fewer repay reading packed weights once more */
    SPILLED_BYTES = 512 << 10, /* tiles in the workspace should fit the second-level cache */
    OP_STACK_BYTES = 6 << 10,  /* what any library op but a product takes */
    FRAME_BYTES = 1 << 10,
    LAYOUT_BYTES = 160,
    VIEW_BYTES = 32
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

/* A map or a long formula is a loop of its own, which needs more elements to pay. */
static int64_t flat_width(const step *s)
{
    int widest = 1;
    EACH (op, o, s->ops) {
        const dtype dt = result_of(o)->dtype;
        if (o->map_root || o->def->is_costly || (o->def->is_costly_for_integers && is_integer(dt)))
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
    for (int axis = domain->rank - 2; axis >= 0 && !s->spans_matrix && !s->tile[0]; axis--)
        if (!equals(domain->at[axis], 1))
            return axis;
    return domain->rank - 2;
}

/* The axis that a nest accumulates over is innermost, so that no two threads share a sum. */
static void set_tile(const step *s, schedule *plan, int64_t rows, int64_t columns)
{
    const int last = plan->domain.rank - 1;
    const bool accumulates = s->column_axis || (s->reduces_rows && !s->whole_rows);
    plan->rows = tile_extent(plan, rows, plan->domain.at[plan->row_axis]);
    plan->columns = tile_extent(plan, columns, plan->domain.at[last]);
    plan->loop_count = 0;
    add_outer_loops(plan);
    add_axis_loop(plan, s->column_axis ? last : plan->row_axis);
    add_axis_loop(plan, s->column_axis ? plan->row_axis : last);
    plan->independent_loops = plan->loop_count - accumulates;
}

static bool is_lone_row_op(const step *s)
{
    return s->has_row_op && s->ops.count == 1;
}

/* How many times a nest passes over each tile, if it reaches all its data through views, whose size
 * costs nothing. It is 0 if the nest needs a tile wider than a column. */
static int passes_over_views(const step *s, schedule plan)
{
    int passes = 0;
    set_tile(s, &plan, 1, 1);
    EACH (op, o, s->ops)
        passes += !is_in_registers(o);
    return s->is_serial || s->has_product || trial_emit(s, &plan).has_wide_tile ? 0 : passes;
}

static void choose_tile(const step *s, schedule *plan)
{
    const expr *width = extent_from_end(&plan->domain, 0);
    const int64_t columns =
        tile_extent(plan, s->whole_rows ? MAX_TILE_ELEMENTS : USUAL_WIDTH, width);
    const int passes = s->tile[0] ? 0 : passes_over_views(s, *plan);
    if (is_lone_row_op(s) && !(s->tile[0] && can_hold_rows(&s->domain, s->tile)))
        set_tile(s, plan, 4096, WIDEST_VIEW);
    else if (s->tile[0])
        set_tile(s, plan, s->tile[0], s->tile[1]);
    else if (passes == 1)
        set_tile(s, plan, 16, 4096);
    else if (plan->is_flat)
        set_tile(s, plan, 1, flat_width(s));
    else if (s->has_product)
        set_tile(s, plan, 24 * columns > MAX_TILE_ELEMENTS ? MAX_TILE_ELEMENTS / columns : 24,
                 columns);
    else if (s->column_axis)
        set_tile(s, plan, 16, columns);
    else if (passes && !s->whole_rows)
        set_tile(s, plan, 4, VIEW_ELEMENTS / 4);
    else if (passes)
        set_tile(s, plan,
                 columns > VIEW_ELEMENTS / 2 ? 2 : VIEW_ELEMENTS / (columns < 64 ? 64 : columns),
                 columns);
    else
        set_tile(s, plan, columns > TILE_ELEMENTS / 2 ? 2 : TILE_ELEMENTS / columns, columns);
}

/* Works out the memory that the schedule needs. */
static void measure(const step *s, schedule *plan)
{
    const function trial = trial_emit(s, plan);
    const int64_t fixed =
        (s->has_product && !plan->is_streamed ? PTO_MATMUL_STACK_BYTES : OP_STACK_BYTES) +
        FRAME_BYTES + (int64_t)trial.layouts.count * LAYOUT_BYTES +
        (int64_t)trial.pointers * VIEW_BYTES;
    plan->tile_bytes = trial.tile_footprint;
    plan->stack_bytes = fixed + (plan->spills ? 0 : plan->tile_bytes);
}

/* Halves the tile of a nest until its tiles take at most `bytes`, or it can be no smaller. */
static void shrink_nest(const step *s, schedule *plan, int64_t bytes)
{
    enum { NARROW = 64 };
    const bool may_narrow = !s->whole_rows && !s->has_row_op;
    const int64_t unit = s->column_unit ? s->column_unit : 1;
    while (plan->tile_bytes > bytes && (plan->rows > 1 || (may_narrow && plan->columns > unit))) {
        if (may_narrow && (plan->columns > NARROW || plan->rows == 1))
            set_tile(s, plan, plan->rows, (plan->columns + 2 * unit - 1) / (2 * unit) * unit);
        else
            set_tile(s, plan, plan->rows / 2, plan->columns);
        measure(s, plan);
    }
}

/* The best schedule whose tiles are on the stack. It may still be over the budget. */
static schedule on_stack(const step *s, int64_t budget)
{
    const op *first = s->ops.items[0];
    schedule plan = s->schedule;
    const int64_t room = budget - (plan.stack_bytes - plan.tile_bytes);
    if (s->kind == LOOP_NEST) {
        shrink_nest(s, &plan, room);
    } else {
        plan.loop_count = 0;
        first->def->schedule(first, &plan, room);
        measure(s, &plan);
    }
    return plan;
}

/* A smaller tile is taken if it costs nothing. Otherwise the tiles go to the workspace, and the
 * smaller one serves a caller that passes none. */
static void fit_stack(const graph *g, step *s)
{
    const op *first = s->ops.items[0];
    const int64_t budget = stack_budget(g);
    schedule *plan = &s->schedule;
    measure(s, plan);
    if (plan->stack_bytes > budget && plan->tile_bytes) {
        const schedule small = on_stack(s, budget);
        const bool starves_product =
            s->has_product && small.rows < plan->rows &&
            small.rows < (s->column_unit ? FEWEST_PACKED_ROWS : FEWEST_PRODUCT_ROWS);
        if (s->kind == LOOP_NEST && !s->tile[0] && !starves_product &&
            small.stack_bytes <= budget) {
            *plan = small;
            return;
        }
        *(s->without_workspace = NEW(schedule)) = small;
        if (s->kind == LOOP_NEST && !s->tile[0])
            shrink_nest(s, plan, SPILLED_BYTES);
        plan->spills = true;
        measure(s, plan);
    }
    if (plan->stack_bytes > budget && g->options.stack_bytes)
        error_at(
            first->where,
            "this %s needs %lld bytes of stack even with no tiles there, but --stack allows %lld",
            first->def->name, (long long)plan->stack_bytes, (long long)budget);
}

static void schedule_nest(const step *s, schedule *plan)
{
    op *first = s->ops.items[0];
    plan->is_flat = is_flat(s);
    if (plan->is_flat)
        plan->domain = (shape){2, {constant(1), element_count(&s->domain)}};
    plan->row_axis = choose_row_axis(s, &plan->domain);
    choose_tile(s, plan);
    if (is_lone_row_op(s))
        require_nonnegative(first, minus(constant(plan->columns), extent_from_end(&s->domain, 0)),
                            format("%s takes rows of fewer than 2^31 elements", first->def->name));
}

/* If only run time tells whether there are enough rows to pack for, the step gets both schedules.
 */
static void schedule_own_loops(const graph *g, step *s)
{
    const op *first = s->ops.items[0];
    const expr *rows = extent_from_end(&s->domain, 1);
    s->schedule.has_few_rows = cap_extent(PACKING_ROWS, rows) < PACKING_ROWS;
    first->def->schedule(first, &s->schedule, INT64_MAX);
    if (is_constant(rows) || !s->schedule.packs)
        return;
    step few = *s;
    measure(s, &few.schedule);
    few.schedule.has_few_rows = true;
    const schedule plan = on_stack(&few, stack_budget(g));
    if (plan.stack_bytes <= stack_budget(g))
        *(s->for_few_rows = NEW(schedule)) = plan;
}

/* Each element of a deep product is much work, so even one row of those is worth threads. */
static int64_t parallel_threshold(const step *s)
{
    enum { DEEP = 256, PARALLEL_SUMS = 4096 };
    const op *o = s->ops.items[0];
    const expr *sums = element_count(&s->domain);
    EACH (op, member, s->ops)
        o = member->def->column_unit ? member : o;
    const bool is_product = (s->kind == OWN_LOOPS || s->column_unit) && o->def->multiply_adds;
    const expr *depth =
        is_product && !equals(sums, 0) ? exact_quotient(o->def->multiply_adds(o), sums) : NULL;
    return depth && cap_extent(DEEP, depth) == DEEP ? PARALLEL_SUMS : PARALLEL_ELEMENTS;
}

static void schedule_step(const graph *g, step *s)
{
    const expr *work = element_count(&s->domain);
    const int64_t enough = parallel_threshold(s);
    schedule *plan = &s->schedule;
    plan->domain = with_two_axes(s->domain);
    plan->row_axis = plan->domain.rank - 2;
    if (!s->is_serial && (plan->is_generic || cap_extent(enough, work) == enough))
        plan->parallel_from = enough;
    if (s->kind == OWN_LOOPS)
        schedule_own_loops(g, s);
    else
        schedule_nest(s, plan);
    fit_stack(g, s);
}

/* Code for constant sizes is a little faster, but the C compiler takes a fifth of a second for each
 * distinct step. A graph with many gets generic code. */
static bool has_many_sizes(const graph *g)
{
    enum { MAX_SPECIALISED = 48 };
    map seen = {0};
    EACH (step, s, g->steps) {
        const op *first = s->ops.items[0];
        const tensor *t = input_of(first, 0);
        if (t && has_own_function(s))
            map_entry_named(
                &seen, format("%s %s %s", first->def->name, type_text(t), shape_text(&s->domain)));
        if (seen.count > MAX_SPECIALISED)
            return true;
    }
    return false;
}

void schedule_steps(graph *g)
{
    const bool is_generic = has_many_sizes(g);
    EACH (step, s, g->steps) {
        expr_place = ((const op *)s->ops.items[0])->where;
        s->schedule.is_generic = is_generic;
        if (s->kind != LIBRARY_CALLS)
            schedule_step(g, s);
        else
            s->schedule.stack_bytes = OP_STACK_BYTES + FRAME_BYTES;
    }
}
