/* Pooling: the maximum of each window, its place, or the average. */
#include "../ir/infer.h"
#include "ops.h"
#include "sliding.h"

static bool infer_pool(op *o, dtype dt)
{
    return check_sliding(o, NULL) && set_sliding_result(o, dt, sliding_of(o).channels);
}

static bool infer_max_pool(graph *g, op *o)
{
    (void)g;
    return infer_pool(o, input_of(o, 0)->dtype);
}

static bool infer_average_pool(graph *g, op *o)
{
    return check_float(o, input_of(o, 0)) && infer_max_pool(g, o);
}

static bool infer_argmax_pool(graph *g, op *o)
{
    (void)g;
    if (input_of(o, 0)->dtype != DT_f32)
        return error_at(o->where, "argmax_pool takes f32, but %s; cast it",
                        describe_tensor(input_of(o, 0)));
    return infer_pool(o, DT_i32);
}

static void schedule_pool(const op *o, schedule *s, int64_t bytes)
{
    const sliding w = sliding_of(o);
    (void)bytes;
    schedule_lines(o, s, w.taps, cap_extent(INT32_MAX, w.channels));
}

static const char *flag_setting(const op *o, const char *name)
{
    return has_attr(o, name) && attr(o, name)->flag ? format(", .%s = true", name) : "";
}

static void emit_pool(function *f, const op *o)
{
    const char *kind = o->def == &op_max_pool      ? "max"
                       : o->def == &op_argmax_pool ? "argmax"
                                                   : "average";
    open_line_loops(
        f, o, format("%s%s", flag_setting(o, "ceil_mode"), flag_setting(o, "counts_padding")));
    view_image(f, o, "image", f->schedule->columns, "j");
    view_lines(f, o, result_of(o), "lines");
    line(f, "pto_tpool_%s(&lines, &image, i, &config);", kind);
    close_loops(f, 1);
}

#define POOL_OP(id, ...)                                                                           \
    const op_def op_##id = {                                                                       \
        .name = #id,                                                                               \
        .min_inputs = 1,                                                                           \
        .max_inputs = 1,                                                                           \
        .results = 1,                                                                              \
        .attributes = ATTRIBUTES(SLIDING_ATTRIBUTES, __VA_ARGS__),                                 \
        .needs_dense = true,                                                                       \
        .infer = infer_##id,                                                                       \
        .emit_loops = emit_pool,                                                                   \
        .schedule = schedule_pool,                                                                 \
    }

POOL_OP(max_pool, {"ceil_mode", .kind = FLAG_ATTR});
POOL_OP(argmax_pool, {"ceil_mode", .kind = FLAG_ATTR});
POOL_OP(average_pool, {"ceil_mode", .kind = FLAG_ATTR}, {"counts_padding", .kind = FLAG_ATTR});
