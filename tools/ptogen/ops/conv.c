/* conv, which chooses a method, lays out its weights for that, and becomes a packed_conv. */
#include "conv.h"

#include "../ir/infer.h"

enum { MOST_CHANNELS = 1 << 22 };

int64_t groups_of_conv(const op *o)
{
    return constant_value(attr(o, "groups")->expr);
}

bool check_groups(op *o, const expr *in, const expr *out)
{
    const expr *groups = attr(o, "groups")->is_set ? attr(o, "groups")->expr : constant(1);
    set_attr(o, "groups")->expr = groups;
    if (cap_extent(MOST_CHANNELS + 1, in) > MOST_CHANNELS || equals(in, 0) ||
        cap_extent(MOST_CHANNELS + 1, out) > MOST_CHANNELS || equals(out, 0))
        return error_at(o->where,
                        "%s goes from %s channels to %s, but both must be constants from 1 to %d",
                        o->def->name, expr_text(in), expr_text(out), MOST_CHANNELS);
    if (!is_constant(groups) || constant_value(groups) < 1 ||
        constant_value(in) % constant_value(groups) || constant_value(out) % constant_value(groups))
        return error_at(o->where, "%s groups do not divide both %s and %s channels",
                        expr_text(groups), expr_text(in), expr_text(out));
    return true;
}

bool check_conv_weights(op *o)
{
    const tensor *w = input_of(o, CONV_WEIGHTS);
    if (!check_sliding(o, w) || !check_groups(o, sliding_of(o).channels, w->shape.at[0]))
        return false;
    if (times(w->shape.at[1], attr(o, "groups")->expr) != sliding_of(o).channels)
        return error_at(o->where,
                        "%s and %s, but the weights' second extent must be the channels of one "
                        "group, of which there are %s",
                        describe_tensor(input_of(o, CONV_IMAGE)), describe_tensor(w),
                        expr_text(attr(o, "groups")->expr));
    return true;
}

bool check_conv_bias(op *o, const expr *channels)
{
    const tensor *bias = input_of(o, CONV_BIAS);
    EACH (operand, in, o->in)
        if (compute_dtype(in->tensor->dtype) != DT_f32)
            return error_at(o->where, "%s takes f32, f16 or bf16, but %s; cast it", o->def->name,
                            describe_tensor(in->tensor));
        else if (!check_same_dtype(o, input_of(o, CONV_IMAGE), in->tensor))
            return false;
    return !bias || same_shape(&bias->shape, &(shape){1, {channels}}) ||
           error_at(o->where, "%s, but the bias must be [%s]", describe_tensor(bias),
                    expr_text(channels));
}

bool check_conv_ending(op *o)
{
    const tensor *residual = input_of(o, CONV_RESIDUAL);
    if (residual && !same_shape(&residual->shape, &result_of(o)->shape))
        return error_at(o->where, "%s, but what is added must have the result's shape, %s",
                        describe_tensor(residual), shape_text(&result_of(o)->shape));
    return (!attr(o, "min")->is_set || check_scalar(o, &set_attr(o, "min")->scalar, DT_f32)) &&
           (!attr(o, "max")->is_set || check_scalar(o, &set_attr(o, "max")->scalar, DT_f32));
}

static bool infer_conv(graph *g, op *o)
{
    const tensor *w = input_of(o, CONV_WEIGHTS);
    (void)g;
    return check_conv_weights(o) && check_conv_bias(o, w->shape.at[0]) &&
           set_sliding_result(o, w->dtype, w->shape.at[0]) && check_conv_ending(o);
}

/* Winograd's method saves three quarters of the products, but transforms each pixel twice and reads
 * four times the weights. So it needs many channels, and many pixels unless the weights stay in the
 * cache. An extent that only run time tells is taken to be large. */
static bool winograd_pays(const op *o, const tensor *w)
{
    enum { FEWEST_CHANNELS = 16, CACHED_PAIRS = 64 * 64, MOST_PAIRS = 1024 * 1024, LARGE = 16 };
    const shape *result = &result_of(o)->shape;
    const int64_t in = constant_value(w->shape.at[1]), out = constant_value(w->shape.at[0]),
                  height = cap_extent(LARGE, extent_from_end(result, 2)),
                  width = cap_extent(LARGE, extent_from_end(result, 1));
    return in >= FEWEST_CHANNELS && out >= FEWEST_CHANNELS && in * out <= MOST_PAIRS &&
           height >= 4 && width >= 4 && height * width >= (in * out <= CACHED_PAIRS ? 49 : 144);
}

static const char *method_for(const graph *g, const op *o, const tensor *w)
{
    if (equals(w->shape.at[1], 1) && equals(w->shape.at[0], groups_of_conv(o)))
        return "depthwise";
    const bool may = !g->options.direct_conv && !attr(o, "direct")->flag;
    return may && suits_winograd(o) && winograd_pays(o, w) ? "winograd" : "direct";
}

static tensor *lower_conv(const lowering *l, const op *o)
{
    tensor *w = in_f32(l, input_of(o, CONV_WEIGHTS)), *bias = input_of(o, CONV_BIAS);
    const char *method = method_for(l->g, o, w);
    const expr *channels = w->shape.at[0];
    op *packed = derive(l, &op_packed_conv, in_f32(l, input_of(o, CONV_IMAGE)));
    copy_shared_attributes(packed, o);
    add_input(packed, packed_weights(l, w, groups_of_conv(o), &method));
    set_attr(packed, "method")->word = method;
    add_input(packed, bias ? in_f32(l, bias) : zero_bias(l, DT_f32, channels));
    if (input_of(o, CONV_RESIDUAL))
        add_input(packed, in_f32(l, input_of(o, CONV_RESIDUAL)));
    return cast(l, finish(l, packed), result_of(o)->dtype);
}

const op_def op_conv = {
    .name = "conv",
    .min_inputs = 2,
    .max_inputs = 4,
    .results = 1,
    .attributes = ATTRIBUTES(CONV_ATTRIBUTES, ENDING_ATTRIBUTES, {"direct", .kind = FLAG_ATTR}),
    .infer = infer_conv,
    .lower = lower_conv,
};
