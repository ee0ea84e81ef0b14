/* Sums, products, maxima, minima and means. After lowering, a reduction is over one axis, which it
 * keeps, and its dtype is not a half. */
#include "../emit/nest.h"
#include "../ir/infer.h"
#include "lowering.h"

static bool infer_reduction(graph *g, op *o)
{
    const tensor *a = input_of(o, 0);
    shape left = {0};
    (void)g;
    if (!attr(o, "axis")->is_set)
        set_attr(o, "axis")->axes = (1U << a->shape.rank) - 1;
    for (int k = 0; k < a->shape.rank; k++) {
        const bool is_reduced = attr(o, "axis")->axes >> k & 1;
        if (!is_reduced || attr(o, "keepdims")->flag)
            left.at[left.rank++] = is_reduced ? constant(1) : a->shape.at[k];
    }
    return set_result(o, 0, a->dtype, left);
}

static bool infer_mean(graph *g, op *o)
{
    return check_float(o, input_of(o, 0)) && infer_reduction(g, o);
}

static tensor *as_result(const lowering *l, const op *o, tensor *t)
{
    return reshaped(l, cast(l, t, result_of(o)->dtype), result_of(o)->shape);
}

static tensor *lower_reduction(const lowering *l, const op *o)
{
    tensor *a = input_of(o, 0);
    const unsigned axes = attr(o, "axis")->axes;
    if (__builtin_popcount(axes) == 1 && reduces_in_place(a, __builtin_ctz(axes)) &&
        attr(o, "keepdims")->flag && !is_half(a->dtype))
        return NULL;
    return as_result(l, o, reduced(l, o->def, widened(l, a), axes));
}

static tensor *lower_mean(const lowering *l, const op *o)
{
    return as_result(l, o, mean(l, widened(l, input_of(o, 0)), attr(o, "axis")->axes));
}

static form result_form(const op *o)
{
    return reduced_axis(o) == 0 ? COLUMN : ROW;
}

static void start_with(nest *n, const op *o, const char *identity)
{
    value *total = new_view(n, result_of(o), NULL, result_form(o), true);
    set_value(n, result_of(o), total);
    line(n->f, "pto_texpands(%s, %s);", total->ref, identity);
}

/* A long sum of floats is added up as a tree, so that its error grows only with the logarithm of
 * its length. The total takes FAN_IN tiles, and is then carried into an array of partial sums. That
 * works as a counter in base FAN_IN does: a level is full when its digit wraps. */
enum { FAN_IN = 32 };

static const loop *summed_loop(const nest *n)
{
    return &n->schedule->loops[n->schedule->loop_count - 1];
}

/* No extent reaches 2^44 at run time. */
static int carry_levels(const nest *n, const op *o)
{
    const loop *l = summed_loop(n);
    const int64_t tiles = (cap_extent((int64_t)1 << 44, l->extent) + l->step - 1) / l->step;
    int levels = 0;
    for (int64_t rest = tiles / FAN_IN; rest && tiles > FAN_IN && is_float(result_of(o)->dtype);
         rest /= FAN_IN)
        levels++;
    return levels;
}

static void start_sum(nest *n, const op *o)
{
    const tensor *t = result_of(o);
    start_with(n, o, "0");
    if (carry_levels(n, o))
        value_of(n, t)->carries = new_tile_array(n, t->dtype, result_form(o), carry_levels(n, o));
}

static void emit_carry(nest *n, const value *total)
{
    const loop *l = summed_loop(n);
    const char *tiles = format("(%s / %lld + 1)", l->name, (long long)l->step);
    line(n->f, "if (%s %% %d == 0) {", tiles, FAN_IN);
    line(n->f, "int64_t level = 0, rest = %s / %d;", tiles, FAN_IN);
    line(n->f, "for (; rest %% %d != 1; level++, rest /= %d) {", FAN_IN, FAN_IN);
    line(n->f, "pto_tadd(%s, %s, &%s[level]);", total->ref, total->ref, total->carries);
    line(n->f, "if (rest %% %d)", FAN_IN);
    line(n->f, "    break;");
    line(n->f, "}");
    line(n->f, "pto_tmov(&%s[level], %s);", total->carries, total->ref);
    line(n->f, "pto_texpands(%s, 0);", total->ref);
    line(n->f, "}");
}

static void end_sum(nest *n, const op *o)
{
    const loop *l = summed_loop(n);
    const value *total = value_of(n, result_of(o));
    if (!total->carries)
        return;
    line(n->f,
         "for (int64_t level = 0, rest = ptogen_ceildiv(%s, %lld) / %d; rest; level++, rest /= %d)",
         number_parameter(n->f, l->extent), (long long)l->step, FAN_IN, FAN_IN);
    line(n->f, "    if (rest %% %d)", FAN_IN);
    line(n->f, "        pto_tadd(%s, %s, &%s[level]);", total->ref, total->ref, total->carries);
}

static void start_prod(nest *n, const op *o)
{
    start_with(n, o, "1");
}

static void start_max(nest *n, const op *o)
{
    const dtype dt = result_of(o)->dtype;
    start_with(n, o,
               is_float(dt)    ? "-INFINITY"
               : is_signed(dt) ? format("INT%d_MIN", 8 * dtype_bytes(dt))
                               : "0");
}

static void start_min(nest *n, const op *o)
{
    const dtype dt = result_of(o)->dtype;
    start_with(n, o,
               is_float(dt) ? "INFINITY"
                            : format("%sINT%d_MAX", is_signed(dt) ? "" : "U", 8 * dtype_bytes(dt)));
}

/* Reduces a tile with pto_trowFOLD or pto_tcolFOLD, or their _map forms, and joins tiles with
 * pto_tCOMBINE. */
static void emit_reduction(nest *n, const op *o, const char *fold, const char *combine)
{
    const bool spans_tiles = accumulates(n->step, o);
    const char *name = format("pto_t%s%s", result_form(o) == COLUMN ? "row" : "col", fold);
    list inputs = o->map_root ? map_inputs(n, o) : (list){0};
    if (!o->map_root)
        append(&inputs, input_value(n, o, 0));
    value *part =
        spans_tiles ? new_tile(n, result_of(o)->dtype, result_form(o)) : result_value(n, o);
    if (o->map_root)
        emit_map_call(n, o, format("%s_map", name), part, &inputs);
    else
        line(n->f, "%s(%s, %s);", name, part->ref, ((const value *)inputs.items[0])->ref);
    release_all_values(n, &inputs);
    if (spans_tiles) {
        const char *total = value_of(n, result_of(o))->ref;
        line(n->f, "pto_t%s(%s, %s, %s);", combine, total, total, part->ref);
        release(n, part);
    }
}

static void emit_sum(nest *n, const op *o)
{
    emit_reduction(n, o, "sum", "add");
    if (accumulates(n->step, o) && value_of(n, result_of(o))->carries)
        emit_carry(n, value_of(n, result_of(o)));
}

static void emit_prod(nest *n, const op *o)
{
    emit_reduction(n, o, "prod", "mul");
}

static void emit_max(nest *n, const op *o)
{
    emit_reduction(n, o, "max", "max");
}

static void emit_min(nest *n, const op *o)
{
    emit_reduction(n, o, "min", "min");
}

#define REDUCE_OP(id, ...)                                                                         \
    const op_def op_##id = {                                                                       \
        .name = #id,                                                                               \
        .min_inputs = 1,                                                                           \
        .max_inputs = 1,                                                                           \
        .results = 1,                                                                              \
        .attributes = ATTRIBUTES({"axis", .kind = AXES_ATTR}, {"keepdims", .kind = FLAG_ATTR}),    \
        .pattern = REDUCTION,                                                                      \
        .loops_over_input = true,                                                                  \
        __VA_ARGS__}

REDUCE_OP(reduce_sum, .lanes = "$0", .infer = infer_reduction, .lower = lower_reduction,
          .emit_start = start_sum, .emit_tile = emit_sum, .emit_end = end_sum);
REDUCE_OP(reduce_prod, .infer = infer_reduction, .lower = lower_reduction, .emit_start = start_prod,
          .emit_tile = emit_prod);
REDUCE_OP(reduce_max, .lanes = "$0", .infer = infer_reduction, .lower = lower_reduction,
          .emit_start = start_max, .emit_tile = emit_max);
REDUCE_OP(reduce_min, .infer = infer_reduction, .lower = lower_reduction, .emit_start = start_min,
          .emit_tile = emit_min);
REDUCE_OP(reduce_mean, .infer = infer_mean, .lower = lower_mean);
