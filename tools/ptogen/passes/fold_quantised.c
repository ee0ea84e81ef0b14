/* Part of expand: a product of dequantised tensors becomes an integer product, whose sums are
 * dequantised. A dequantize sinks past ops that only move or pick elements, and cancels or joins
 * with a quantize that it meets. What is left of both is then lowered.
 *
 * An op that is rewritten stays as a nop of its replacement, which later ops read instead. */
#include "../ir/builder.h"
#include "../ir/constant.h"
#include "../ir/effects.h"
#include "../ops/conv.h"
#include "../ops/evaluate.h"
#include "../ops/quantised.h"
#include "matching.h"
#include "passes.h"

#include <math.h>

typedef struct {
    lowering l;
    map replacements;   /* by the result of a rewritten op */
    map unsigned_twins; /* by a quantised i8 tensor: the same as u8, which x86 multiplies faster */
} folder;

/* A real tensor, as what it is dequantised from. */
typedef struct {
    tensor *values, *scale, *zero_point;
} quantised;

static tensor *kept(const lowering *l, op *o)
{
    return add_unlowered(l->g, o, result_of(l->source)->name);
}

static tensor *with_parameters(const lowering *l, const op_def *def, quantised q)
{
    op *o = derive(l, def, q.values);
    add_input(o, q.scale);
    add_input(o, q.zero_point);
    return kept(l, o);
}

static quantised operands_of(const op *o)
{
    return (quantised){input_of(o, 0), input_of(o, 1), input_of(o, 2)};
}

/* Whether the op can run earlier or later than it is listed, or twice. */
static bool is_free(const op *o)
{
    bool is = !o->scope && !o->after.count && o->out.count == 1;
    EACH (operand, in, o->in)
        is &= in->tensor && !is_mutable(in->tensor);
    return is;
}

static bool is_dequantised(const tensor *t, quantised *q)
{
    const op *o = t ? t->producer : NULL;
    if (!o || o->def != &op_dequantize || t->dtype != DT_f32 || !is_free(o))
        return false;
    *q = operands_of(o);
    return true;
}

static bool is_per_tensor(const quantised *q)
{
    return q->scale->shape.rank == 0 && q->zero_point->shape.rank == 0;
}

static bool has_positive_scale(const quantised *q)
{
    return is_per_tensor(q) && q->scale->data && element_value(q->scale, 0) > 1e-30 &&
           element_value(q->scale, 0) < 1e30;
}

static bool is_same_scalar(const tensor *a, const tensor *b)
{
    return a == b || (a->data && b->data && a->dtype == b->dtype && has_one_element(a) &&
                      has_one_element(b) && element_bits(a, 0) == element_bits(b, 0));
}

static bool is_sums(const quantised *q)
{
    return q->values->dtype == DT_i32 && is_constant_zero(q->zero_point);
}

static tensor *dequantised_sums(const lowering *l, tensor *sums, tensor *scale)
{
    static const int32_t zero = 0;
    return with_parameters(l, &op_dequantize,
                           (quantised){sums, scale, new_constant(l, DT_i32, (shape){0}, &zero)});
}

/* Null if nothing is gained. Sums are rescaled by one multiplication, as ONNX's QLinear ops say. */
static tensor *requantised(const lowering *l, quantised to)
{
    quantised from;
    if (!is_dequantised(to.values, &from))
        return NULL;
    if (has_positive_scale(&from) && is_same_scalar(from.scale, to.scale) &&
        is_same_scalar(from.zero_point, to.zero_point))
        return from.values;
    if (!is_sums(&from))
        return NULL;
    tensor *factor = folded_binary(l, &op_div, from.scale, to.scale);
    tensor *scaled = folded_binary(l, &op_mul, folded_cast(l, from.values, DT_f32), factor);
    return rounded_to(l, scaled, to.zero_point);
}

static tensor *quantised_by(const lowering *l, quantised to)
{
    tensor *t = requantised(l, to);
    if (t || !to.values->data)
        return t ? t : with_parameters(l, &op_quantize, to);
    return rounded_to(l, folded_binary(l, &op_div, to.values, to.scale), to.zero_point);
}

/* Whichever twin is not used is dropped as dead. */
static tensor *fold_quantize(folder *f, const op *o)
{
    quantised to = operands_of(o);
    tensor *t = quantised_by(&f->l, to);
    if (t->dtype == DT_i8 && !t->data && !result_of(o)->is_output &&
        !(to.values->producer && t == input_of(to.values->producer, 0))) {
        to.zero_point = moved_into(&f->l, to.zero_point, DT_u8);
        *map_entry_for(&f->unsigned_twins, t) = quantised_by(&f->l, to);
    }
    return t;
}

static void prefer_unsigned(folder *f, const op *o, int zero_point_input)
{
    operand *values = o->in.items[0], *zero_point = o->in.items[zero_point_input];
    tensor *twin = *map_entry_for(&f->unsigned_twins, values->tensor);
    if (!twin)
        return;
    values->tensor = twin;
    zero_point->tensor = moved_into(&f->l, zero_point->tensor, DT_u8);
}

/* The same op on another tensor. */
static tensor *redone(const lowering *l, const op *o, tensor *t)
{
    op *again = derive(l, o->def, t);
    copy_shared_attributes(again, o);
    return kept(l, again);
}

static tensor *transposed_parameter(const lowering *l, const op *transpose, tensor *t)
{
    shape all = input_of(transpose, 0)->shape;
    for (int k = 0; k < all.rank; k++)
        all.at[k] = extent_from_end(&t->shape, all.rank - 1 - k);
    return t->shape.rank ? redone(l, transpose, folded_reshape(l, t, all)) : t;
}

static tensor *fold_move(const lowering *l, const op *o)
{
    quantised q;
    if (!is_dequantised(input_of(o, 0), &q) || !is_byte(q.values->dtype) ||
        (o->def != &op_transpose && !has_positive_scale(&q)))
        return NULL;
    q.values = redone(l, o, q.values);
    q.scale = transposed_parameter(l, o, q.scale);
    q.zero_point = transposed_parameter(l, o, q.zero_point);
    return with_parameters(l, &op_dequantize, q);
}

/* Whether both factors are dequantised bytes, whose scales can wait until after the sums. So w's
 * may vary only along one axis, which is counted from the last. */
static bool has_quantised_factors(const op *o, int axis, quantised *x, quantised *w)
{
    if (!is_dequantised(input_of(o, 0), x) || !is_dequantised(input_of(o, 1), w) ||
        !is_byte(x->values->dtype) || !is_byte(w->values->dtype) || !is_per_tensor(x))
        return false;
    return element_count(&w->scale->shape) == extent_from_end(&w->scale->shape, axis) &&
           element_count(&w->zero_point->shape) == extent_from_end(&w->zero_point->shape, axis);
}

static bool cannot_overflow(const expr *depth)
{
    return is_constant(depth) && constant_value(depth) <= INT32_MAX / (255 * 255);
}

static op *integer_product(const lowering *l, const op_def *def, quantised x, quantised w)
{
    op *o = derive(l, def, x.values);
    add_input(o, w.values);
    add_input(o, x.zero_point);
    add_input(o, w.zero_point);
    return o;
}

static tensor *fold_matmul(const lowering *l, const op *o)
{
    quantised a, b;
    if (o->in.count != 2 || attr(o, "transpose_b")->flag || activation_of(o) ||
        result_of(o)->dtype != DT_f32 || input_of(o, 0)->shape.rank < 2 ||
        input_of(o, 1)->shape.rank < 2 || !has_quantised_factors(o, 0, &a, &b) ||
        !cannot_overflow(extent_from_end(&a.values->shape, 0)))
        return NULL;
    tensor *sums = kept(l, integer_product(l, &op_matmul_integer, a, b));
    return dequantised_sums(l, sums, folded_binary(l, &op_mul, b.scale, a.scale));
}

/* Whether `t` is a bias that was quantised for sums of that scale, which it then gives. */
static bool is_bias_for(const tensor *t, const tensor *scale, quantised *bias)
{
    if (!is_dequantised(t, bias) || !is_sums(bias) || !scale->data || !bias->scale->data)
        return false;
    const int64_t count = constant_value(element_count(&scale->shape));
    bool is = equals(element_count(&bias->scale->shape), count) &&
              equals(extent_from_end(&bias->scale->shape, 0), count) &&
              equals(extent_from_end(&scale->shape, 0), count);
    for (int64_t k = 0; is && k < count; k++)
        is = fabs(element_value(bias->scale, k) / element_value(scale, k) - 1) < 1e-6;
    /* A larger one could make the sums wrap. */
    for (int64_t k = 0; is && bias->values->data && k < constant_value(element_count(&t->shape));
         k++)
        is = fabs(element_value(bias->values, k)) < 1 << 30;
    return is && bias->values->data;
}

static tensor *fold_bias(const lowering *l, const op *o, int side)
{
    quantised sums, bias;
    if (!is_dequantised(input_of(o, side), &sums) || !is_sums(&sums) || !sums.values->producer ||
        sums.values->producer->def != &op_matmul_integer ||
        !is_bias_for(input_of(o, !side), sums.scale, &bias))
        return NULL;
    return dequantised_sums(l, binary(l, &op_add, sums.values, bias.values), sums.scale);
}

/* A value for each channel of a convolution's result, as it broadcasts to that. */
static tensor *along_channels(const lowering *l, const op *conv, tensor *t)
{
    shape s = {attr(conv, "channels_last")->flag ? 1 : sliding_of(conv).axes + 1, {0}};
    for (int k = 0; k < s.rank; k++)
        s.at[k] = k ? constant(1) : element_count(&t->shape);
    return folded_reshape(l, t, s);
}

/* Other convolutions stay in f32, which is faster for them. */
static tensor *fold_conv(const lowering *l, const op *o)
{
    tensor *bias = input_of(o, CONV_BIAS);
    quantised x, w, whole;
    if (input_of(o, CONV_RESIDUAL) || attr(o, "min")->is_set || attr(o, "max")->is_set ||
        activation_of(o) || !has_quantised_factors(o, sliding_of(o).axes + 1, &x, &w) ||
        !can_pack_conv(o, w.values))
        return NULL;
    op *product = integer_product(l, &op_conv_integer, x, w);
    copy_shared_attributes(product, o);
    tensor *sums = kept(l, product), *scale = folded_binary(l, &op_mul, w.scale, x.scale);
    scale = folded_reshape(l, scale, (shape){1, {element_count(&scale->shape)}});
    const bool is_whole = is_bias_for(bias, scale, &whole);
    if (is_whole)
        sums = binary(l, &op_add, sums, along_channels(l, o, whole.values));
    tensor *real = dequantised_sums(l, sums, along_channels(l, o, scale));
    return !bias || is_whole ? real : binary(l, &op_add, real, along_channels(l, o, bias));
}

/* The tensor that replaces the op's result, or null. */
static tensor *rewritten(folder *f, const op *o)
{
    const lowering *l = &f->l;
    if (o->def == &op_dequantize || o->def == &op_matmul_integer ||
        (o->def == &op_conv_integer && o->in.count > 2))
        prefer_unsigned(f, o, 2);
    if (o->def == &op_quantize)
        return fold_quantize(f, o);
    if (o->def == &op_reshape || o->def == &op_transpose || o->def == &op_max_pool)
        return fold_move(l, o);
    if (o->def == &op_conv)
        return fold_conv(l, o);
    if (o->def == &op_matmul)
        return fold_matmul(l, o);
    if (o->def != &op_add)
        return NULL;
    tensor *sum = fold_bias(l, o, 0);
    return sum ? sum : fold_bias(l, o, 1);
}

static void read_replacements(folder *f, const op *o)
{
    EACH (operand, in, o->in) {
        tensor *t = in->tensor ? *map_entry_for(&f->replacements, in->tensor) : NULL;
        in->tensor = t ? t : in->tensor;
    }
}

/* An op is inferred again, as a view of a replacement lies in another buffer. */
static void keep(graph *g, op *o)
{
    if (!add_op(g, o))
        fatal_error(o->where, "this op could not be expanded");
}

bool quantises(const graph *g)
{
    EACH (op, o, g->ops)
        if (o->def == &op_quantize || o->def == &op_dequantize)
            return true;
    return false;
}

void fold_quantised(graph *g)
{
    folder f = {.l.g = g};
    const list ops = g->ops;
    g->ops = (list){0};
    EACH (op, o, ops) {
        expr_place = o->where;
        f.l.source = o;
        read_replacements(&f, o);
        tensor *t = is_free(o) ? rewritten(&f, o) : NULL;
        if (t) {
            *map_entry_for(&f.replacements, result_of(o)) = t;
            turn_into(o, &op_nop);
            add_input(o, t);
        }
        keep(g, o);
    }
    find_users(g);
}

void lower_quantised(graph *g)
{
    const list ops = g->ops;
    g->ops = (list){0};
    EACH (op, o, ops) {
        if (o->def == &op_quantize || o->def == &op_dequantize) {
            add_lowered(g, o);
        } else {
            keep(g, o);
            if (input_of(o, 0) && input_of(o, 0)->data)
                fold_constant(g, o);
        }
    }
    find_users(g);
}
