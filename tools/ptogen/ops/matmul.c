/* Matrix products. After lowering, both factors are matrices or batches of them, and the result has
 * the dtype that the library sums in. */
#include "../emit/nest.h"
#include "../ir/infer.h"
#include "../ir/loops.h"
#include "lowering.h"

enum { BLOCK_DEPTH = 256 }; /* how much of K one call of the library takes */

static dtype accumulator_dtype(const op *o)
{
    const dtype dt = input_of(o, 0)->dtype;
    return dt == DT_i8 ? DT_i32 : compute_dtype(dt);
}

static const expr *depth_of(const op *o)
{
    return extent_from_end(&input_of(o, 0)->shape, 0);
}

static shape batch_of(shape s)
{
    s.rank = s.rank < 2 ? 0 : s.rank - 2;
    return s;
}

static bool infer_matmul(graph *g, op *o)
{
    const tensor *a = input_of(o, 0), *b = input_of(o, 1);
    const shape left = batch_of(a->shape), right = batch_of(b->shape);
    shape result;
    (void)g;
    if (!check_same_dtype(o, a, b))
        return false;
    if (!is_float(a->dtype) && a->dtype != DT_i8)
        return error_at(o->where, "matmul takes floats or i8, but %s; cast it", describe_tensor(a));
    if (!a->shape.rank || !b->shape.rank ||
        !unify(o, depth_of(o), extent_from_end(&b->shape, b->shape.rank > 1)) ||
        !broadcast(o, &left, &right, &result))
        return error_at(o->where, "the shapes do not multiply: %s and %s", describe_tensor(a),
                        describe_tensor(b));
    if (a->shape.rank > 1)
        result.at[result.rank++] = extent_from_end(&a->shape, 1);
    if (b->shape.rank > 1)
        result.at[result.rank++] = extent_from_end(&b->shape, 0);
    const dtype usual = is_float(a->dtype) ? a->dtype : accumulator_dtype(o);
    return set_result(o, 0, attr(o, "dtype")->is_set ? attr(o, "dtype")->dtype : usual, result);
}

static tensor *lower_matmul(const lowering *l, const op *o)
{
    tensor *a = input_of(o, 0), *b = input_of(o, 1);
    const tensor *result = result_of(o);
    if (a->shape.rank > 1 && b->shape.rank > 1 && result->dtype == accumulator_dtype(o))
        return NULL;
    op *product = derive(l, &op_matmul, reshaped(l, a, with_two_axes(a->shape)));
    add_input(product,
              b->shape.rank > 1 ? b : reshaped(l, b, (shape){2, {b->shape.at[0], constant(1)}}));
    set_attr(product, "dtype")->dtype = accumulator_dtype(o);
    return reshaped(l, cast(l, finish(l, product), result->dtype), result->shape);
}

/* A factor's pointer, and its layout repeated over the result's batch axes. */
typedef struct {
    const char *pointer, *layout;
} factor;

static factor factor_parameters(function *f, const op *o, int which)
{
    const tensor *t = input_of(o, which);
    shape extents = result_of(o)->shape;
    extents.at[extents.rank - 1 - which] = depth_of(o);
    const shape strides = broadcast_strides(t, &extents);
    const char *pointer = pointer_parameter(f, t, NULL, false);
    return (factor){pointer, layout_parameter(f, &extents, &strides)};
}

/* In a nest, it sums over all of K into one tile. */
static void emit_matmul_tile(nest *n, const op *o)
{
    const char *dt = dtype_name(input_of(o, 0)->dtype), *sums = result_value(n, o)->ref;
    const char *outer = outer_coordinates(n->schedule);
    const factor a = factor_parameters(n->f, o, 0), b = factor_parameters(n->f, o, 1);
    const char *rows = valid_rows(n);
    line(n->f, "pto_texpands(%s, 0, %s, %s);", sums, rows, valid_columns(n));
    open_loop(n->f, (loop){.name = "k", .extent = depth_of(o), .step = BLOCK_DEPTH});
    line(n->f, "PTO_CONST_VIEW(%s, %lld, %d) left;", dt, (long long)n->schedule->rows, BLOCK_DEPTH);
    line(n->f, "PTO_CONST_VIEW(%s, %d, %lld) right;", dt, BLOCK_DEPTH,
         (long long)n->schedule->columns);
    line(n->f, "pto_tview(&left, %s, &%s, %si, k);", a.pointer, a.layout, outer);
    line(n->f, "pto_tview(&right, %s, &%s, %sk, j);", b.pointer, b.layout, outer);
    line(n->f, "pto_tmatmul_acc(%s, %s, &left, &right);", sums, sums);
    line(n->f, "}");
}

static void add_depth_loop(const op *o, schedule *s, int64_t depth)
{
    add_loop(s, "k", depth_of(o), depth);
    s->loops[s->loop_count - 1].runs_once = true; /* so that an empty product gives zeros */
}

/* With little room, the packed block is a narrow panel. The rows of a are then taken a band at a
 * time, which stays in the second-level cache while the panels pass. */
static void schedule_panels(const op *o, schedule *s, int64_t bytes)
{
    enum { PANEL_BYTES = 128, SHALLOWEST = 32, BAND_TILES = 32, PADDING = 128 };
    const int element = dtype_bytes(input_of(o, 0)->dtype);
    const int64_t depth = (bytes - PADDING) / PANEL_BYTES / SHALLOWEST * SHALLOWEST;
    s->packs = depth > 0;
    s->columns = tile_extent(s, PANEL_BYTES / element, extent_from_end(&s->domain, 0));
    add_outer_loops(s);
    add_loop(s, "band", s->domain.at[s->row_axis], BAND_TILES * s->rows);
    s->independent_loops = s->loop_count;
    add_depth_loop(
        o, s, tile_extent(s, s->packs && depth < BLOCK_DEPTH ? depth : BLOCK_DEPTH, depth_of(o)));
    add_axis_loop(s, s->domain.rank - 1);
    add_axis_loop(s, s->row_axis);
    s->loops[s->loop_count - 1].outer_name = "band";
    s->loops[s->loop_count - 1].outer_step = BAND_TILES * s->rows;
}

/* On its own, it packs a block of b once, and that stays in the cache while the rows of a stream
 * past. The library packs narrow dtypes on each call, so those take b as it lies, and many rows at
 * once. A few rows do not repay packing. */
static void schedule_matmul(const op *o, schedule *s, int64_t bytes)
{
    enum { PACKING_ROWS = 32 };
    const int element = dtype_bytes(input_of(o, 0)->dtype);
    const expr *m = extent_from_end(&s->domain, 1), *n = extent_from_end(&s->domain, 0);
    s->packs = element >= 4 && cap_extent(PACKING_ROWS, m) == PACKING_ROWS;
    s->rows = tile_extent(s, o->tile[0] ? o->tile[0] : s->packs ? 6 : 240, m);
    s->columns = tile_extent(s, o->tile[1] ? o->tile[1] : element == 8 ? 128 : 256, n);
    const int64_t depth = tile_extent(
        s, s->columns > 256 ? MAX_TILE_ELEMENTS / s->columns : BLOCK_DEPTH, depth_of(o));
    if (s->packs && bytes < INT64_MAX) {
        schedule_panels(o, s, bytes);
        return;
    }
    add_outer_loops(s);
    add_axis_loop(s, s->domain.rank - 1);
    s->independent_loops = s->loop_count;
    add_depth_loop(o, s, depth);
    add_axis_loop(s, s->row_axis);
}

/* The loop over K is the first that is not independent, and that over the rows is the last. */
static void emit_matmul_loops(function *f, const op *o)
{
    const schedule *s = f->schedule;
    const tensor *result = result_of(o);
    const dtype dt = input_of(o, 0)->dtype;
    const long long rows = s->rows, columns = s->columns,
                    depth = s->loops[s->independent_loops].step;
    const shape strides = broadcast_strides(result, &result->shape);
    const char *sums = pointer_parameter(f, result, NULL, true), *right = "&right";
    const char *sums_layout = layout_parameter(f, &result->shape, &strides),
               *outer = outer_coordinates(s);
    const factor a = factor_parameters(f, o, 0), b = factor_parameters(f, o, 1);
    open_independent_loops(f);
    line(f, "PTO_VIEW(%s, %lld, %lld) sums;", dtype_name(result->dtype), rows, columns);
    line(f, "PTO_CONST_VIEW(%s, %lld, %lld) left;", dtype_name(dt), rows, depth);
    if (s->packs)
        right = declare_tiles(f, "right", dt, depth, columns, "PTO_RIGHT | PTO_BOXED", 1);
    else
        line(f, "PTO_CONST_VIEW(%s, %lld, %lld) right;", dtype_name(dt), depth, columns);
    f->copies += s->packs;
    open_loops(f, s->independent_loops, s->loop_count - 1);
    line(f, "pto_t%s(%s, %s, &%s, %sk, j);", s->packs ? "load" : "view", right, b.pointer, b.layout,
         outer);
    open_loops(f, s->loop_count - 1, s->loop_count);
    line(f, "pto_tview(&left, %s, &%s, %si, k);", a.pointer, a.layout, outer);
    line(f, "pto_tview(&sums, %s, &%s, %si, j);", sums, sums_layout, outer);
    line(f, "if (k == 0)");
    line(f, "    pto_tmatmul(&sums, &left, %s);", right);
    line(f, "else");
    line(f, "    pto_tmatmul_acc(&sums, &sums, &left, %s);", right);
    close_loops(f, 1);
}

const op_def op_matmul = {
    .name = "matmul",
    .min_inputs = 2,
    .max_inputs = 2,
    .results = 1,
    .attributes = ATTRIBUTES({"dtype", .kind = DTYPE_ATTR}),
    .pattern = PRODUCT,
    .infer = infer_matmul,
    .lower = lower_matmul,
    .emit_tile = emit_matmul_tile,
    .emit_loops = emit_matmul_loops,
    .schedule = schedule_matmul,
};
