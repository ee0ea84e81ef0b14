/* Part of expand: folds into each f32 convolution the ops that finish its sums. In their order
 * those are a constant factor or term for each channel, as of a batch norm; a residual; a clamp;
 * and an activation. */
#include "../ops/conv.h"
#include "matching.h"
#include "passes.h"

#include <math.h>
#include <stdlib.h>

static bool is_clamped(const op *conv)
{
    return attr(conv, "min")->is_set || attr(conv, "max")->is_set;
}

/* Makes `o` a copy of the convolution that it reads. */
static void become(op *o, const op *conv)
{
    turn_into(o, &op_conv);
    EACH (operand, in, conv->in)
        add_input(o, in->tensor);
    copy_shared_attributes(o, conv);
    o->where = conv->where;
    take_over(o, conv);
}

static void replace_input(op *o, int which, tensor *t)
{
    if (which < o->in.count)
        ((operand *)o->in.items[which])->tensor = t;
    else
        add_input(o, t);
}

static tensor *bias_or_zeros(const lowering *l, const op *conv)
{
    tensor *bias = input_of(conv, CONV_BIAS);
    return bias ? bias : zero_bias(l, DT_f32, extent_from_end(&result_of(conv)->shape, 0));
}

/* A number, or a constant that varies only with the channel. */
static bool is_per_channel(const operand *in)
{
    const tensor *t = in->tensor;
    return in->number ||
           (t && t->data && element_count(&t->shape) == extent_from_end(&t->shape, 0));
}

/* Applies the op to constants whose first axis is the channels. */
static tensor *per_channel(const lowering *l, tensor *t, operand by)
{
    op *o = derive(l, l->source->def, t);
    if (by.tensor) {
        op *reshape = derive(l, &op_reshape, by.tensor);
        shape *along = &set_attr(reshape, "shape")->shape;
        for (along->rank = 0; along->rank < t->shape.rank; along->rank++)
            along->at[along->rank] = along->rank ? constant(1) : element_count(&by.tensor->shape);
        by.tensor = add_unlowered(l->g, reshape, by.tensor->name);
    }
    add_operand(o, by);
    return add_unlowered(l->g, o, t->name);
}

static bool fold_affine(const lowering *l, op *o, const op *conv, int side)
{
    const operand by = *(const operand *)o->in.items[!side];
    const bool scales = o->def == &op_mul || o->def == &op_div;
    tensor *w = input_of(conv, CONV_WEIGHTS), *bias = input_of(conv, CONV_BIAS);
    if (!(o->def == &op_add || o->def == &op_mul || (!side && (scales || o->def == &op_sub))) ||
        !is_per_channel(&by) || is_clamped(conv) || (bias && !bias->data) ||
        (scales && (!w->data || input_of(conv, CONV_RESIDUAL))))
        return false;
    w = scales ? per_channel(l, w, by) : w;
    bias = per_channel(l, bias_or_zeros(l, conv), by);
    become(o, conv);
    replace_input(o, CONV_WEIGHTS, w);
    replace_input(o, CONV_BIAS, bias);
    return true;
}

static bool fold_residual(const lowering *l, op *o, const op *conv, int side)
{
    tensor *residual = input_of(o, !side);
    if (o->def != &op_add || !residual || !same_shape(&residual->shape, &result_of(conv)->shape) ||
        input_of(conv, CONV_RESIDUAL) || is_clamped(conv))
        return false;
    tensor *bias = bias_or_zeros(l, conv);
    become(o, conv);
    replace_input(o, CONV_BIAS, bias);
    add_input(o, residual);
    return true;
}

/* The library raises a sum to the minimum first, and then lowers it to the maximum. */
static bool fold_clamp(op *o, const op *conv, int side)
{
    const bool raises = o->def == &op_relu || o->def == &op_max;
    if (raises ? is_clamped(conv) : o->def != &op_min || attr(conv, "max")->is_set)
        return false;
    const char *limit = o->def == &op_relu ? "0" : ((const operand *)o->in.items[!side])->number;
    if (!limit || isnan(strtod(limit, NULL)))
        return false;
    become(o, conv);
    set_attr(o, raises ? "min" : "max")->scalar.number = limit;
    return true;
}

static bool fold_activation(op *o, const op *conv)
{
    const char *name = o->def->name;
    if (!is_activation(o))
        return false;
    become(o, conv);
    set_attr(o, "activation")->word = name;
    return true;
}

static bool fold_into(graph *g, op *o, int side)
{
    const tensor *sums = input_of(o, side);
    const op *conv = made_only_for(&op_conv, sums, o);
    const lowering l = {g, o};
    if (!conv || sums->dtype != DT_f32 || activation_of(conv) ||
        !same_shape(&sums->shape, &result_of(o)->shape))
        return false;
    return (o->in.count == 2 &&
            (fold_affine(&l, o, conv, side) || fold_residual(&l, o, conv, side))) ||
           fold_clamp(o, conv, side) || fold_activation(o, conv);
}

void fold_convolutions(graph *g)
{
    const list ops = g->ops;
    g->ops = (list){0};
    EACH (op, o, ops) {
        expr_place = o->where;
        if (o->def->pattern == ELEMENTWISE && !o->scope)
            (void)(fold_into(g, o, 0) || fold_into(g, o, 1));
        append(&g->ops, o);
    }
    find_users(g);
}
