/* packed_conv: a convolution in f32 whose weights are the matrix that the library takes. */
#include "../ir/infer.h"
#include "conv.h"

#include <pto/core/conv_config.h>

int64_t panel_width(int64_t channels)
{
    return channels > 16 ? 32 : 16;
}

bool suits_winograd(const op *o)
{
    const sliding s = sliding_of(o);
    bool suits = s.axes == 2 && groups_of_conv(o) == 1;
    for (int k = 0; k < s.axes; k++)
        suits &= s.at[k].kernel == 3 && s.at[k].stride == 1 && s.at[k].dilation == 1;
    return suits;
}

static bool uses(const op *o, const char *method)
{
    return equal(attr(o, "method")->word, method);
}

/* The channels of one group, in the image and in the result. */
static int64_t channels_in(const op *o)
{
    return constant_value(sliding_of(o).channels) / groups_of_conv(o);
}

static int64_t channels_out(const op *o)
{
    return constant_value(element_count(&input_of(o, CONV_BIAS)->shape)) / groups_of_conv(o);
}

/* The rows of the weights that give that many channels of one group. */
static const expr *rows_for(const op *o, int64_t channels)
{
    const int64_t width = panel_width(channels_out(o));
    const expr *taps = constant(uses(o, "winograd") ? 36 : sliding_of(o).taps);
    return uses(o, "depthwise")
               ? taps
               : times(taps, constant((channels + width - 1) / width * channels_in(o)));
}

static bool infer_packed_conv(graph *g, op *o)
{
    const tensor *w = input_of(o, CONV_WEIGHTS);
    const expr *channels = element_count(&input_of(o, CONV_BIAS)->shape);
    (void)g;
    if (!check_sliding(o, NULL) || !check_groups(o, sliding_of(o).channels, channels) ||
        !check_conv_bias(o, channels))
        return false;
    if (uses(o, "depthwise") ? channels_in(o) * channels_out(o) != 1
                             : uses(o, "winograd") && !suits_winograd(o))
        return error_at(o->where, "the method %s does not suit this convolution",
                        attr(o, "method")->word);
    const expr *rows = rows_for(o, channels_out(o));
    const shape wanted = uses(o, "depthwise") ? (shape){2, {rows, channels}}
                                              : (shape){2,
                                                        {times(rows, attr(o, "groups")->expr),
                                                         constant(panel_width(channels_out(o)))}};
    if (w->dtype != DT_f32 || !same_shape(&w->shape, &wanted))
        return error_at(o->where, "%s, but these packed weights must be f32 %s", describe_tensor(w),
                        shape_text(&wanted));
    return require_nonnegative(o, minus(constant(INT32_MAX), rows),
                               "a convolution takes fewer than 2^31 weights in a group") &&
           set_sliding_result(o, DT_f32, channels) && check_conv_ending(o);
}

/* The blocks that Winograd's method transforms at a time. Few stay in the cache, but all the
 * weights are read again for each such batch. */
static int64_t scratch_rows(const op *o, const schedule *s, int64_t bytes)
{
    enum { SMALL_PAIRS = 64 * 64, FEW = 12, MANY = 32, PADDING = 128 };
    const int64_t across =
                      (cap_extent((int64_t)4 * MANY, extent_from_end(&result_of(o)->shape, 1)) +
                       3) /
                      4,
                  blocks = (s->rows + 3) / 4 * across,
                  fitting = (bytes - PADDING) / 4 / PTO_WINOGRAD_COLS(channels_in(o));
    int64_t rows = channels_in(o) * channels_out(o) <= SMALL_PAIRS ? FEW : MANY;
    rows = rows < blocks ? rows : blocks;
    return rows < fitting ? rows : fitting > 1 ? fitting : 1;
}

/* Many channels are split so that threads can share a small image. Each part of a Winograd
 * convolution transforms the image again, so it has only two. */
static void schedule_packed_conv(const op *o, schedule *s, int64_t bytes)
{
    enum { MANY = 256, PART = 64, DEEP = 512 };
    const int64_t out = channels_out(o), work = sliding_of(o).taps * channels_in(o);
    int64_t columns = uses(o, "depthwise") ? groups_of_conv(o) : out;
    if (groups_of_conv(o) == 1 && out >= MANY && work >= DEEP)
        columns = uses(o, "winograd") ? (out + PART - 1) / PART * PART / 2 : PART;
    schedule_lines(o, s, work, columns);
    s->scratch_rows = uses(o, "winograd") ? scratch_rows(o, s, bytes) : 0;
}

static const char *limit(const op *o, const char *key, const char *absent)
{
    return attr(o, key)->is_set ? format("(float)%s", scalar_code(&attr(o, key)->scalar, DT_f32))
                                : absent;
}

static void view_matrix(function *f, const tensor *t, const char *name, int64_t rows,
                        int64_t columns, const char *corner)
{
    const shape extents = with_two_axes(t->shape), strides = dense_strides(&extents);
    const char *pointer = pointer_parameter(f, t, NULL, false);
    line(f, "PTO_CONST_VIEW(f32, %lld, %lld) %s;", (long long)rows, (long long)columns, name);
    line(f, "pto_tview(&%s, %s, &%s, %s);", name, pointer, layout_parameter(f, &extents, &strides),
         corner);
}

static void emit_packed_conv(function *f, const op *o)
{
    const schedule *s = f->schedule;
    const tensor *w = input_of(o, CONV_WEIGHTS), *residual = input_of(o, CONV_RESIDUAL);
    const long long columns = s->columns, in = uses(o, "depthwise") ? columns : channels_in(o),
                    rows = constant_value(rows_for(o, columns));
    open_line_loops(f, o,
                    attr(o, "min")->is_set || attr(o, "max")->is_set
                        ? format(", .clamps = true, .low = %s, .high = %s",
                                 limit(o, "min", "-INFINITY"), limit(o, "max", "INFINITY"))
                        : "");
    view_image(f, o, "image", in,
               groups_of_conv(o) > 1 ? format("j / %lld * %lld", columns, in) : "0");
    view_matrix(f, w, "weights", rows, constant_value(w->shape.at[1]),
                format("j / %lld * %lld, 0", columns, rows));
    view_matrix(f, input_of(o, CONV_BIAS), "bias", 1, columns, "0, j");
    view_lines(f, o, result_of(o), "lines");
    if (residual)
        view_lines(f, o, residual, "residual");
    const char *scratch = s->scratch_rows ? declare_tiles(f, "scratch", DT_f32, s->scratch_rows,
                                                          PTO_WINOGRAD_COLS(in), NULL, 1)
                                          : NULL;
    line(f, "pto_tconv%s%s(&lines, %s&image, &weights, &bias, %si, &config);",
         uses(o, "direct") ? "" : format("_%s", attr(o, "method")->word), residual ? "_acc" : "",
         residual ? "&residual, " : "", scratch ? format("%s, ", scratch) : "");
    if (activation_of(o))
        line(f, "pto_tmap(&lines, (x0, &lines), %s);", activation_code(o, "x0"));
    close_loops(f, 1);
}

/* Those on padding count too, and so do those that Winograd's method saves. */
static const expr *conv_multiply_adds(const op *o)
{
    return times(element_count(&result_of(o)->shape),
                 constant(sliding_of(o).taps * channels_in(o)));
}

const op_def op_packed_conv = {
    .name = "packed_conv",
    .min_inputs = 3,
    .max_inputs = 4,
    .results = 1,
    .attributes =
        ATTRIBUTES(CONV_ATTRIBUTES, ENDING_ATTRIBUTES,
                   {"method", WORD_ATTR, .words = "direct depthwise winograd", .noun = "a method"}),
    .needs_dense = true,
    .infer = infer_packed_conv,
    .emit_loops = emit_packed_conv,
    .schedule = schedule_packed_conv,
    .multiply_adds = conv_multiply_adds,
};
