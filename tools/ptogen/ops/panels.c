/* A matmul whose b is a constant. ptogen cuts b into panels of columns, and stores one after
 * another, so that a call packs nothing and reads its weights from first to last. */
#include "../ir/infer.h"
#include "../ir/loops.h"
#include "lowering.h"
#include "product.h"

#include <string.h>

enum {
    PANEL_BYTES = 128, /* of a row, as PTO_TMATMUL_STREAMED wants */
    HALF_PANEL_BYTES = 256,
    BLOCK_COLUMNS = 64,     /* what a thread takes, and then the bias and the activation */
    BAND_BYTES = 448 << 10, /* of a, which stays in the second-level cache while the panels pass */
    ROW_UNIT = 24,
    FEWEST_ROWS = 2 * ROW_UNIT,
    MOST_ROWS = 8 * ROW_UNIT
};

static int64_t width_of(const op *o)
{
    return constant_value(input_of(o, 1)->shape.at[2]);
}

static bool has_panels(const tensor *b, const expr *columns)
{
    return b->shape.rank == 3 && is_constant(element_count(&b->shape)) &&
           !equals(element_count(&b->shape), 0) && constant_value(b->shape.at[1]) <= INT32_MAX &&
           constant_value(b->shape.at[2]) <= MAX_TILE_ELEMENTS && is_constant(columns) &&
           apply_function(CEILING, columns, b->shape.at[2]) == b->shape.at[0];
}

static bool infer_panels(graph *g, op *o)
{
    const tensor *a = input_of(o, 0), *b = input_of(o, 1);
    const expr *columns = attr(o, "columns")->expr;
    shape result = a->shape;
    (void)g;
    if (!check_float(o, a) ||
        !((a->dtype == DT_f32 && is_half(b->dtype)) || check_same_dtype(o, a, b)))
        return false;
    if (a->shape.rank < 2 || !has_panels(b, columns) || !unify(o, depth_of(o), b->shape.at[1]))
        return error_at(o->where,
                        "matmul_panels takes [..., M, K] and [ceildiv(columns, W), K, W], of which "
                        "the second has constant extents, but %s and %s",
                        describe_tensor(a), describe_tensor(b));
    result.at[result.rank - 1] = columns;
    if (!set_result(o, 0, compute_dtype(a->dtype), result))
        return false;
    if ((bias_of(o) || activation_of(o)) && result_of(o)->dtype != DT_f32)
        return error_at(o->where, "only f32 sums take a bias or an activation");
    return !bias_of(o) || suits_as_bias(bias_of(o), result_of(o)) ||
           error_at(o->where, "%s, which is no bias for %s", describe_tensor(bias_of(o)),
                    type_text(result_of(o)));
}

static void schedule_panels(const op *o, schedule *s, int64_t bytes)
{
    const int64_t width = width_of(o), depth = constant_value(input_of(o, 1)->shape.at[1]);
    const int64_t fit =
        BAND_BYTES / dtype_bytes(input_of(o, 0)->dtype) / depth / ROW_UNIT * ROW_UNIT;
    (void)bytes;
    s->is_streamed = !is_half(input_of(o, 1)->dtype);
    s->rows = tile_extent(s,
                          fit < FEWEST_ROWS ? FEWEST_ROWS
                          : fit < MOST_ROWS ? fit
                                            : MOST_ROWS,
                          extent_from_end(&s->domain, 1));
    s->columns = width < BLOCK_COLUMNS ? BLOCK_COLUMNS / width * width : width;
    add_outer_loops(s);
    add_axis_loop(s, s->row_axis);
    add_axis_loop(s, s->domain.rank - 1);
    s->independent_loops = s->loop_count;
}

static void emit_panels(function *f, const op *o)
{
    const schedule *s = f->schedule;
    const tensor *b = input_of(o, 1);
    const expr *depth = b->shape.at[1];
    const long long rows = s->rows, width = width_of(o),
                    most_depth = tile_extent(s, INT32_MAX, depth);
    const char *outer = outer_coordinates(s), *sums = dtype_name(result_of(o)->dtype);
    const char *columns = number_parameter(f, attr(o, "columns")->expr);
    const matrices a =
        matrices_parameter(f, o, input_of(o, 0), extent_from_end(&s->domain, 1), depth);
    const matrices out = like_result(f, o, result_of(o));
    const char *panels = pointer_parameter(f, b, NULL, false);
    open_independent_loops(f);
    line(f, "PTO_CONST_VIEW(%s, %lld, %lld) left;", dtype_name(input_of(o, 0)->dtype), rows,
         most_depth);
    line(f, "pto_tview(&left, %s, &%s, %si, 0);", a.pointer, a.layout, outer);
    line(f, "for (int64_t at = j; at < ptogen_min(j + %lld, %s); at += %lld) {",
         (long long)s->columns, columns, width);
    line(f, "PTO_CONST_VIEW(%s, %lld, %lld) panel;", dtype_name(b->dtype), most_depth, width);
    line(f, "PTO_VIEW(%s, %lld, %lld) part;", sums, rows, width);
    line(f, "pto_tview(&panel, %s, &%s, at / %lld, 0, 0);", panels,
         layout_parameter(f, &b->shape, &b->strides), width);
    if (constant_value(attr(o, "columns")->expr) % width)
        line(f, "pto_set_valid(&panel, %s, ptogen_min(%s - at, %lld));", number_parameter(f, depth),
             columns, width);
    line(f, "pto_tview(&part, %s, &%s, %si, at);", out.pointer, out.layout, outer);
    line(f, "pto_tmatmul_with(PTO_TMATMUL_STREAMED, &part, &left, &panel);");
    line(f, "}");
    if (bias_of(o) || activation_of(o)) {
        line(f, "PTO_VIEW(f32, %lld, %lld) sums;", rows, (long long)s->columns);
        line(f, "pto_tview(&sums, %s, &%s, %si, j);", out.pointer, out.layout, outer);
        emit_bias_and_activation(f, o);
    }
    close_loops(f, 1);
}

const op_def op_matmul_panels = {
    .name = "matmul_panels",
    .min_inputs = 2,
    .max_inputs = 3,
    .results = 1,
    .attributes = ATTRIBUTES({"columns", EXPR_ATTR, .required = true}, ACTIVATION_ATTRIBUTE),
    .pattern = PRODUCT,
    .infer = infer_panels,
    .emit_loops = emit_panels,
    .schedule = schedule_panels,
    .multiply_adds = matmul_multiply_adds,
};

/* The last panel is padded with zeros. */
static tensor *cut_into_panels(const lowering *l, const tensor *b, bool is_transposed)
{
    const int64_t depth = constant_value(b->shape.at[is_transposed]),
                  columns = constant_value(b->shape.at[!is_transposed]);
    const int64_t size = dtype_bytes(b->dtype);
    const int64_t width =
        cap_extent((is_half(b->dtype) ? HALF_PANEL_BYTES : PANEL_BYTES) / size, constant(columns));
    const int64_t count = (columns + width - 1) / width;
    char *data = allocate((size_t)(count * depth * width * size));
    for (int64_t k = 0; k < depth; k++)
        for (int64_t n = 0, run = 0; n < columns; n += run) {
            run = is_transposed ? 1 : columns - n < width ? columns - n : width;
            memcpy(data + ((n / width * depth + k) * width + n % width) * size,
                   (const char *)b->data + (is_transposed ? n * depth + k : k * columns + n) * size,
                   (size_t)(run * size));
        }
    return add_constant(l->g, b->name, b->dtype,
                        (shape){3, {constant(count), constant(depth), constant(width)}}, data,
                        l->source->where);
}

/* The batch axes of a join its rows, if that copies nothing and the bias can follow. */
static shape joined_rows(const op *o, const tensor *t)
{
    const tensor *bias = bias_of(o);
    const shape *s = &t->shape;
    if (!is_dense(input_of(o, 0)) ||
        (bias &&
         !(is_dense(bias) && (same_shape(&bias->shape, &result_of(o)->shape) ||
                              equals(count_between(&bias->shape, 0, bias->shape.rank - 1), 1)))))
        return *s;
    return (shape){2, {count_between(s, 0, s->rank - 1), extent_from_end(s, 0)}};
}

tensor *lower_to_panels(const lowering *l, const op *o)
{
    tensor *a = input_of(o, 0), *b = input_of(o, 1), *bias = bias_of(o);
    const bool is_transposed = attr(o, "transpose_b")->flag;
    if (!b->data || !is_float(b->dtype) || b->shape.rank != 2 ||
        equals(element_count(&b->shape), 0) || o->scope || o->tile[0])
        return NULL;
    const uintptr_t key[] = {(uintptr_t)b->data, (uintptr_t)b->shape.at[0],
                             (uintptr_t)b->shape.at[1], b->dtype, is_transposed};
    tensor **panels = (tensor **)map_entry(&l->g->panels, key, sizeof key);
    if (!*panels && !(*panels = cut_into_panels(l, b, is_transposed)))
        return NULL;
    op *product = derive(l, &op_matmul_panels, reshaped(l, a, joined_rows(o, a)));
    add_input(product, *panels);
    if (bias)
        add_input(product, reshaped(l, bias, joined_rows(o, bias)));
    set_attr(product, "columns")->expr = b->shape.at[!is_transposed];
    if (activation_of(o))
        set_attr(product, "activation")->word = activation_of(o)->name;
    return reshaped(l, finish(l, product), result_of(o)->shape);
}
