/* Integer products whose weights are laid out when generating. They are tile ops, so that whatever
 * rescales their sums shares their nest, and takes each tile while it is in the cache. */
#include "../emit/nest.h"
#include "../ir/infer.h"
#include "quantised.h"
#include "sliding.h"

enum { GROUP = 4, GROUP_BYTES = GROUP * PANEL_COLUMNS, LARGEST_I7 = 64 };

static shape packed_shape(int64_t depth, int64_t width)
{
    return (shape){2,
                   {constant((width + PANEL_COLUMNS - 1) / PANEL_COLUMNS),
                    constant((depth + GROUP - 1) / GROUP * GROUP_BYTES)}};
}

tensor *multiply_packed(const lowering *l, op *product, const weight_matrix *w, tensor *zero_point)
{
    const int64_t depth = w->channels * w->taps;
    const shape panels = packed_shape(depth, w->width);
    const int64_t panel_bytes = constant_value(panels.at[1]);
    int8_t *packed = allocate((size_t)constant_value(element_count(&panels)));
    int32_t *minus_sums = allocate((size_t)w->width * sizeof *minus_sums);
    for (int64_t k = 0; k < depth; k++)
        for (int64_t c = 0; c < w->width; c++) {
            const int64_t stored = k % w->channels * w->taps + k / w->channels;
            const int8_t weight = w->data[stored * w->depth_stride + c * w->width_stride];
            packed[c / PANEL_COLUMNS * panel_bytes + k / GROUP * GROUP_BYTES +
                   c % PANEL_COLUMNS * GROUP + k % GROUP] = weight;
            minus_sums[c] -= weight;
        }
    add_input(product, new_constant(l, DT_i8, panels, packed));
    tensor *start = new_constant(l, DT_i32, (shape){1, {constant(w->width)}}, minus_sums);
    add_input(product, folded_binary(l, &op_mul, start, folded_cast(l, zero_point, DT_i32)));
    product->tile[0] = product->tile[1] = 0;
    return finish(l, product);
}

static bool check_packed(const op *o, const expr *depth)
{
    const tensor *x = input_of(o, 0), *weights = input_of(o, 1), *bias = input_of(o, 2);
    if (x->dtype != DT_u8 || weights->dtype != DT_i8 || bias->dtype != DT_i32 ||
        bias->shape.rank != 1 || !is_constant(bias->shape.at[0]) || !is_constant(depth) ||
        constant_value(depth) < 1 || constant_value(depth) > MOST_PACKED_DEPTH || o->tile[0])
        return error_at(o->where,
                        "%s takes u8, packed i8 and a row of i32, with a constant N, a constant K "
                        "from 1 to %d and no tile, but %s, %s and %s",
                        o->def->name, MOST_PACKED_DEPTH, describe_tensor(x),
                        describe_tensor(weights), describe_tensor(bias));
    const shape wanted = packed_shape(constant_value(depth), constant_value(bias->shape.at[0]));
    return same_shape(&weights->shape, &wanted) ||
           error_at(o->where, "%s, but weights for these sizes are packed as %s",
                    describe_tensor(weights), shape_text(&wanted));
}

static bool are_i7(const tensor *weights)
{
    const int8_t *bytes = weights->data;
    const int64_t count = constant_value(element_count(&weights->shape));
    for (int64_t k = 0; bytes && k < count; k++)
        if (bytes[k] < -LARGEST_I7 || bytes[k] > LARGEST_I7)
            return false;
    return bytes;
}

/* Declares a view of a tensor. `offset` is C that is appended to its address. */
static const char *view_of(nest *n, const tensor *t, const char *offset, int64_t rows,
                           int64_t columns, const char *coordinates)
{
    const char *name = format("v%d", n->value_count++);
    const char *pointer = pointer_parameter(n->f, t, NULL, false);
    const char *layout = layout_parameter(n->f, &t->shape, &t->strides);
    line(n->f, "PTO_CONST_VIEW(%s, %lld, %lld) %s;", dtype_name(t->dtype), (long long)rows,
         (long long)columns, name);
    line(n->f, "pto_tview(&%s, %s%s, &%s, %s);", name, pointer, offset, layout, coordinates);
    return format("&%s", name);
}

static void emit_product(nest *n, const op *o, const char *left)
{
    const tensor *weights = input_of(o, 1);
    const int64_t columns = n->schedule->columns;
    const char *right =
        view_of(n, weights, "", (columns + PANEL_COLUMNS - 1) / PANEL_COLUMNS,
                constant_value(weights->shape.at[1]), format("j / %d, 0", PANEL_COLUMNS));
    const char *bias = view_of(n, input_of(o, 2), "", 1, columns, "j");
    line(n->f, "pto_tmatmul_packed%s(%s, %s, %s, %s);", are_i7(weights) ? "_i7" : "",
         result_value(n, o)->ref, left, right, bias);
}

static bool infer_packed_matmul(graph *g, op *o)
{
    const tensor *a = input_of(o, 0);
    shape result = a->shape;
    (void)g;
    if (result.rank < 2)
        return error_at(o->where, "packed_matmul needs two axes, but %s", describe_tensor(a));
    if (!check_packed(o, extent_from_end(&result, 0)))
        return false;
    result.at[result.rank - 1] = input_of(o, 2)->shape.at[0];
    return set_result(o, 0, DT_i32, result);
}

static void emit_packed_matmul(nest *n, const op *o)
{
    const tensor *a = input_of(o, 0);
    emit_product(n, o,
                 view_of(n, a, "", n->schedule->rows, constant_value(extent_from_end(&a->shape, 0)),
                         format("%si, 0", outer_coordinates(n->schedule))));
}

static const expr *packed_matmul_multiply_adds(const op *o)
{
    return times(element_count(&result_of(o)->shape), extent_from_end(&input_of(o, 0)->shape, 0));
}

const op_def op_packed_matmul = {
    .name = "packed_matmul",
    .min_inputs = 3,
    .max_inputs = 3,
    .results = 1,
    .pattern = PRODUCT,
    .needs_dense = true,
    .column_unit = PANEL_COLUMNS,
    .infer = infer_packed_matmul,
    .emit_tile = emit_packed_matmul,
    .multiply_adds = packed_matmul_multiply_adds,
};

static const expr *patch_length(const op *o)
{
    const sliding s = sliding_of(o);
    return times(s.channels, constant(s.taps));
}

static bool infer_packed_conv_integer(graph *g, op *o)
{
    (void)g;
    if (!check_sliding(o, NULL))
        return false;
    const sliding s = sliding_of(o);
    for (int k = 0; k < s.axes; k++)
        if (!equals(s.at[k].before, 0) || !equals(s.at[k].after, 0))
            return error_at(o->where, "packed_conv_integer takes no pads; pad its image first");
    return check_packed(o, patch_length(o)) &&
           set_sliding_result(o, DT_i32, input_of(o, 2)->shape.at[0]);
}

/* A tile's rows are neighbours in one line of the result, so what each reads under a row of the
 * kernel is a view of the image, in which rows may overlap. Those views are copied side by side,
 * unless there is only one. */
static void emit_packed_conv_integer(nest *n, const op *o)
{
    const sliding s = sliding_of(o);
    const slide *across = &s.at[s.axes - 1];
    const tensor *image = input_of(o, 0);
    const long long length = constant_value(patch_length(o)), rows = n->schedule->rows,
                    run = constant_value(s.channels) * (across->dilation == 1 ? across->kernel : 1);
    const char *corner = format("%si, 0", outer_coordinates(n->schedule));
    tensor runs = *image;
    runs.shape = result_of(o)->shape;
    runs.shape.at[s.axes + 1] = constant(run);
    for (int k = 0; k < s.axes; k++)
        runs.strides.at[k + 1] = times(image->strides.at[k + 1], constant(s.at[k].stride));
    if (run == length) {
        emit_product(n, o, view_of(n, &runs, "", rows, run, corner));
        return;
    }
    const char *patches =
        declare_tiles(n->f, format("t%d", n->value_count++), DT_u8, rows, length, NULL, 1);
    const int indent = n->f->indent;
    text offset = {0}, column = {0};
    int64_t later = length;
    line(n->f, "pto_set_valid(%s, %s, %lld);", patches, valid_rows(n), length);
    for (int k = 0; later > run; k++) {
        later /= s.at[k].kernel;
        line(n->f, "for (int64_t k%d = 0; k%d < %lld; k%d++) {", k, k, (long long)s.at[k].kernel,
             k);
        appendf(
            &offset, " + k%d * %s", k,
            number_parameter(n->f, times(image->strides.at[k + 1], constant(s.at[k].dilation))));
        appendf(&column, "%sk%d * %lld", k ? " + " : "", k, (long long)later);
    }
    const char *from = view_of(n, &runs, offset.data, rows, run, corner);
    line(n->f, "PTO_VIEW(u8, %lld, %lld) part;", rows, run);
    line(n->f, "pto_tsubview(&part, %s, 0, %s);", patches, column.data);
    line(n->f, "pto_tmov(&part, %s);", from);
    n->f->copies++;
    close_loops(n->f, indent);
    emit_product(n, o, patches);
}

static const expr *packed_conv_multiply_adds(const op *o)
{
    return times(element_count(&result_of(o)->shape), patch_length(o));
}

const op_def op_packed_conv_integer = {
    .name = "packed_conv_integer",
    .min_inputs = 3,
    .max_inputs = 3,
    .results = 1,
    .attributes = ATTRIBUTES(SLIDING_ATTRIBUTES),
    .pattern = PRODUCT,
    .needs_dense = true,
    .column_unit = PANEL_COLUMNS,
    .infer = infer_packed_conv_integer,
    .emit_tile = emit_packed_conv_integer,
    .multiply_adds = packed_conv_multiply_adds,
};
