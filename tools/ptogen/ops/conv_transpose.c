/* conv_transpose, as an ordinary convolution that never multiplies the gaps of a stride.
 *
 * Along an axis, the pixel q * stride + phase of the full result is the sum over j of
 * x[q - j] * w[j * stride + phase], where w is the dilated kernel. So each phase is a convolution
 * with a short kernel. One conv computes them all, as channels, and they are then interleaved. */
#include "../ir/infer.h"
#include "conv.h"

enum { MOST_TAPS = 1 << 16 }; /* of the kernels of all phases together */

static int64_t short_kernel(const slide *a)
{
    return (a->reach + a->stride - 1) / a->stride;
}

static const expr *channels_of_result(const op *o)
{
    const expr *groups = attr(o, "groups")->is_set ? attr(o, "groups")->expr : constant(1);
    return times(input_of(o, CONV_WEIGHTS)->shape.at[1], groups);
}

/* How far the result reaches past the start of the last pixel's window. */
static const expr *tail_of(const op *o, const slide *a, int axis)
{
    const shape *extra = &attr(o, "output_padding")->shape;
    return minus(plus(constant(a->reach), extra->rank ? extra->at[axis] : constant(0)), a->after);
}

static bool infer_conv_transpose(graph *g, op *o)
{
    const tensor *w = input_of(o, CONV_WEIGHTS);
    const shape *extra = &attr(o, "output_padding")->shape;
    const expr *extents[MAX_IMAGE_AXES] = {0};
    double taps = 1;
    (void)g;
    if (!check_sliding(o, w))
        return false;
    const sliding s = sliding_of(o);
    if (w->shape.at[0] != s.channels)
        return error_at(o->where, "%s and %s, but the weights' first extent must be the channels",
                        describe_tensor(input_of(o, CONV_IMAGE)), describe_tensor(w));
    if (extra->rank && extra->rank != s.axes)
        return error_at(o->where, "'output_padding' has %d entries, but needs %d", extra->rank,
                        s.axes);
    for (int k = 0; k < s.axes; k++) {
        const slide *a = &s.at[k];
        if (!is_constant(a->before) || !is_constant(tail_of(o, a, k)) ||
            (extra->rank && !is_nonnegative(extra->at[k])))
            return error_at(o->where, "the paddings of conv_transpose are constants, from 0");
        extents[k] = plus(times(minus(a->size, constant(1)), constant(a->stride)),
                          minus(tail_of(o, a, k), a->before));
        taps *= (double)(short_kernel(a) * a->stride);
    }
    if (taps > MOST_TAPS)
        return error_at(o->where,
                        "the dilated kernel, in whole strides, may cover at most %d pixels",
                        MOST_TAPS);
    return check_groups(o, s.channels, channels_of_result(o)) &&
           check_conv_bias(o, channels_of_result(o)) &&
           set_image_result(o, w->dtype, channels_of_result(o), extents);
}

/* The tap of the given kernel that a tap of a phase's kernel is, or s->taps for a zero. */
static int32_t source_tap(const sliding *s, int64_t phase, int64_t tap)
{
    int64_t source = 0, apart = 1;
    for (int k = s->axes - 1; k >= 0; k--) {
        const slide *a = &s->at[k];
        const int64_t length = short_kernel(a),
                      at = (length - 1 - tap % length) * a->stride + phase % a->stride;
        if (at % a->dilation || at >= a->reach)
            return (int32_t)s->taps;
        source += at / a->dilation * apart;
        apart *= a->kernel;
        tap /= length;
        phase /= a->stride;
    }
    return (int32_t)source;
}

/* From [C, M / groups, kernel...] to [groups * phases * M / groups, C / groups, short kernel...].
 */
static tensor *phase_weights(const lowering *l, const op *o, const sliding *s)
{
    tensor *w = in_f32(l, input_of(o, CONV_WEIGHTS));
    const expr *groups = attr(o, "groups")->expr, *out = w->shape.at[1];
    shape to = w->shape;
    int64_t phases = 1, taps = 1;
    for (int k = 0; k < s->axes; k++) {
        phases *= s->at[k].stride;
        taps *= short_kernel(&s->at[k]);
        to.at[2 + k] = constant(short_kernel(&s->at[k]));
    }
    to.at[0] = times(channels_of_result(o), constant(phases));
    to.at[1] = exact_quotient(s->channels, groups);
    int32_t *sources = allocate((size_t)(phases * taps) * sizeof *sources);
    for (int64_t k = 0; k < phases * taps; k++)
        sources[k] = source_tap(s, k / taps, k % taps);
    op *pick = derive(l, &op_gather,
                      padded_rows(l, w, constant_value(times(s->channels, out)), phases * taps));
    add_input(pick, new_constant(l, DT_i32, (shape){1, {constant(phases * taps)}}, sources));
    set_attr(pick, "axis")->axes = 1U << 1;
    return rearranged(l, folded(l, finish(l, pick)),
                      (shape){5, {groups, to.at[1], out, constant(phases), constant(taps)}},
                      (const int[]){0, 3, 2, 1, 4}, to);
}

/* From [N, q..., groups, phase..., M / groups] to [N, q * stride + phase..., M]. The batch joins
 * the first q, to keep to 8 axes. */
static tensor *interleaved(const lowering *l, const op *o, const sliding *s, tensor *phases)
{
    const int n = s->axes;
    shape as = {.rank = 2 * n + 2}, to = phases->shape;
    int perm[MAX_RANK] = {0};
    for (int k = 0; k < n; k++) {
        as.at[k] = times(to.at[1 + k], k ? constant(1) : s->images);
        as.at[n + 1 + k] = constant(s->at[k].stride);
        to.at[1 + k] = times(to.at[1 + k], as.at[n + 1 + k]);
        perm[k + k] = k;
        perm[k + k + 1] = n + 1 + k;
    }
    as.at[n] = attr(o, "groups")->expr;
    as.at[n + n + 1] = input_of(o, CONV_WEIGHTS)->shape.at[1];
    to.at[n + 1] = channels_of_result(o);
    perm[n + n] = n;
    perm[n + n + 1] = n + n + 1;
    return rearranged(l, phases, as, perm, to);
}

static tensor *lower_conv_transpose(const lowering *l, const op *o)
{
    const sliding s = sliding_of(o);
    const shape *wanted = &result_of(o)->shape;
    op *conv = derive(l, &op_conv, in_f32(l, input_of(o, CONV_IMAGE)));
    shape *pads = &set_attr(conv, "pads")->shape, corner = {.rank = wanted->rank};
    add_input(conv, phase_weights(l, o, &s));
    set_attr(conv, "channels_last")->flag = true;
    set_attr(conv, "groups")->expr = attr(o, "groups")->expr;
    pads->rank = 2 * s.axes;
    corner.at[0] = corner.at[s.axes + 1] = constant(0);
    for (int k = 0; k < s.axes; k++) {
        const int64_t tail = constant_value(tail_of(o, &s.at[k], k));
        pads->at[k] = constant(short_kernel(&s.at[k]) - 1);
        pads->at[s.axes + k] = constant(tail > 0 ? (tail - 1) / s.at[k].stride : 0);
        corner.at[1 + k] = s.at[k].before;
    }
    op *crop = derive(l, &op_view, interleaved(l, o, &s, finish(l, conv)));
    set_attr(crop, "shape")->shape = set_attr(crop, "valid")->shape = *wanted;
    set_attr(crop, "offset")->shape = corner;
    tensor *sums = finish(l, crop), *bias = input_of(o, CONV_BIAS);
    return cast(l, bias ? binary(l, &op_add, sums, in_f32(l, bias)) : sums, result_of(o)->dtype);
}

const op_def op_conv_transpose = {
    .name = "conv_transpose",
    .min_inputs = 2,
    .max_inputs = 3,
    .results = 1,
    .attributes = ATTRIBUTES(CONV_ATTRIBUTES, {"output_padding", .kind = SHAPE_ATTR}),
    .infer = infer_conv_transpose,
    .lower = lower_conv_transpose,
};
