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
    open_loop(n->f, (loop){"k", depth_of(o), BLOCK_DEPTH});
    line(n->f, "PTO_CONST_VIEW(%s, %lld, %d) left;", dt, (long long)n->schedule->rows, BLOCK_DEPTH);
    line(n->f, "PTO_CONST_VIEW(%s, %d, %lld) right;", dt, BLOCK_DEPTH,
         (long long)n->schedule->columns);
    line(n->f, "pto_tview(&left, %s, &%s, %si, k);", a.pointer, a.layout, outer);
    line(n->f, "pto_tview(&right, %s, &%s, %sk, j);", b.pointer, b.layout, outer);
    line(n->f, "pto_tmatmul_acc(%s, %s, &left, &right);", sums, sums);
    line(n->f, "}");
}

/* On its own, it packs a block of b once, and that stays in the cache while the rows of a stream
 * past. The library packs narrow dtypes on each call, so those take b as it lies, and many rows at
 * once. A few rows do not repay packing. */
static void schedule_matmul(const op *o, schedule *s)
{
    enum { PACKING_ROWS = 32 };
    const int bytes = dtype_bytes(input_of(o, 0)->dtype);
    const expr *m = extent_from_end(&s->domain, 1), *n = extent_from_end(&s->domain, 0);
    s->packs = bytes >= 4 && cap_extent(PACKING_ROWS, m) == PACKING_ROWS;
    s->rows = cap_extent(o->tile[0] ? o->tile[0] : s->packs ? 6 : 240, m);
    s->columns = cap_extent(o->tile[1] ? o->tile[1] : bytes == 8 ? 128 : 256, n);
    add_outer_loops(s);
    add_axis_loop(s, s->domain.rank - 1);
    s->independent_loops = s->loop_count;
    add_loop(
        s, "k", depth_of(o),
        cap_extent(s->columns > 256 ? MAX_TILE_ELEMENTS / s->columns : BLOCK_DEPTH, depth_of(o)));
    add_axis_loop(s, s->row_axis);
}

/* The loop over K runs at least once, so that an empty product gives zeros. */
static void emit_matmul_loops(function *f, const op *o, const schedule *s)
{
    const tensor *result = result_of(o);
    const dtype dt = input_of(o, 0)->dtype;
    const long long rows = s->rows, columns = s->columns,
                    depth = s->loops[s->independent_loops].step;
    const shape strides = broadcast_strides(result, &result->shape);
    const char *sums = pointer_parameter(f, result, NULL, true);
    const char *sums_layout = layout_parameter(f, &result->shape, &strides),
               *outer = outer_coordinates(s);
    const factor a = factor_parameters(f, o, 0), b = factor_parameters(f, o, 1);
    parallel_pragma(f, s);
    open_loops(f, s, 0, s->independent_loops);
    line(f, "PTO_VIEW(%s, %lld, %lld) sums;", dtype_name(result->dtype), rows, columns);
    line(f, "PTO_CONST_VIEW(%s, %lld, %lld) left;", dtype_name(dt), rows, depth);
    line(f,
         s->packs ? "PTO_TILE_EX(%s, %lld, %lld, PTO_DYNAMIC | PTO_RIGHT | PTO_BOXED) right;"
                  : "PTO_CONST_VIEW(%s, %lld, %lld) right;",
         dtype_name(dt), depth, columns);
    f->tile_bytes += s->packs ? depth * columns * dtype_bytes(dt) : 0;
    f->copies += s->packs;
    line(f, "for (int64_t k = 0; k == 0 || k < %s; k += %lld) {", number_parameter(f, depth_of(o)),
         depth);
    line(f, "pto_t%s(&right, %s, &%s, %sk, j);", s->packs ? "load" : "view", b.pointer, b.layout,
         outer);
    open_loops(f, s, s->independent_loops + 1, s->loop_count);
    line(f, "pto_tview(&left, %s, &%s, %si, k);", a.pointer, a.layout, outer);
    line(f, "pto_tview(&sums, %s, &%s, %si, j);", sums, sums_layout, outer);
    line(f, "if (k == 0)");
    line(f, "    pto_tmatmul(&sums, &left, &right);");
    line(f, "else");
    line(f, "    pto_tmatmul_acc(&sums, &sums, &left, &right);");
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
