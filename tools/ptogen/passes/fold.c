/* The start of expand: folds into each matmul the ops that only prepare its b or finish its sums,
 * and finds attentions. */
#include "../ops/product.h"
#include "matching.h"
#include "passes.h"

static void set_right(op *product, tensor *b)
{
    ((operand *)product->in.items[1])->tensor = b;
}

static bool fold_transpose(op *product)
{
    const op *o = made_by(&op_transpose, input_of(product, 1), product);
    const int rank = input_of(product, 1)->shape.rank;
    if (!o || rank < 2)
        return false;
    for (int k = 0; k < rank; k++)
        if (attr(o, "perm")->perm[k] != (k < rank - 2 ? k : 2 * rank - 3 - k))
            return false;
    set_right(product, input_of(o, 0));
    set_attr(product, "transpose_b")->flag ^= true;
    take_over(product, o);
    return true;
}

/* The cast that widens a half or an i8 to `t`, which is exact. */
static const op *widening(const tensor *t, bool of_half, const op *user)
{
    const op *o = made_by(&op_cast, t, user);
    if (!o || t->dtype != DT_f32)
        return NULL;
    return (of_half ? is_half(input_of(o, 0)->dtype) : input_of(o, 0)->dtype == DT_i8) ? o : NULL;
}

static bool fold_cast(op *product)
{
    const op *o = widening(input_of(product, 1), true, product);
    if (!o)
        return false;
    set_right(product, input_of(o, 0));
    take_over(product, o);
    return true;
}

/* Whether weights and scales of these shapes multiply to b, in groups along K. That is so for
 * [G, S, N] by [G, 1, N] and for [K, N] by [N], or transposed, for [N, G, S] by [N, G, 1] and for
 * [N, K] by [N, 1]. It gives the shape of the scales as a matrix. */
static bool is_grouped(const op *product, const shape *weights, const shape *scales, shape *matrix)
{
    const shape *b = &input_of(product, 1)->shape;
    const int depth = attr(product, "transpose_b")->flag, within = !depth;
    if (b->rank != 2 || weights->rank < 2 || weights->rank > 3 || scales->rank > weights->rank)
        return false;
    for (int k = 0; k < weights->rank; k++)
        if (extent_from_end(scales, k) != (k == within ? constant(1) : extent_from_end(weights, k)))
            return false;
    *matrix = *b;
    matrix->at[depth] = weights->rank == 3 ? weights->at[depth] : constant(1);
    return weights->at[depth ? 0 : weights->rank - 1] == b->at[!depth] &&
           element_count(weights) == element_count(b) &&
           divides_depth(matrix->at[depth], depth_of(product));
}

/* b is a cast of i8 ratio scales, which may be reshaped. The scales may be a cast of a half. */
static void fold_dequantise(graph *g, op *product)
{
    const op *reshape = made_by(&op_reshape, input_of(product, 1), product);
    const op *mul =
        made_by(&op_mul, reshape ? input_of(reshape, 0) : input_of(product, 1), product);
    for (int side = 0; mul && side < 2; side++) {
        const op *to_float = widening(input_of(mul, side), false, product);
        tensor *scales = input_of(mul, !side);
        shape matrix;
        if (!to_float || !scales ||
            !is_grouped(product, &result_of(to_float)->shape, &scales->shape, &matrix))
            continue;
        const op *widened_scales = widening(scales, true, product);
        const op *const folded[] = {reshape, mul, to_float, widened_scales};
        for (int k = 0; k < COUNT_OF(folded); k++)
            if (folded[k])
                take_over(product, folded[k]);
        product->scope = NULL; /* it needs loops of its own */
        const lowering l = {g, product};
        tensor *bias = input_of(product, 2);
        set_right(product, reshaped(&l, input_of(to_float, 0), input_of(product, 1)->shape));
        product->in.count = 2;
        add_input(product,
                  reshaped(&l, widened_scales ? input_of(widened_scales, 0) : scales, matrix));
        if (bias)
            add_input(product, bias);
        return;
    }
}

static bool has_ending(const op *product)
{
    return bias_of(product) || activation_of(product);
}

/* An add or an activation becomes the matmul that it reads. In a scope they share a nest anyway. */
static bool fold_ending(op *o, int side)
{
    const tensor *sums = input_of(o, side);
    const op *product = o->scope ? NULL : made_only_for(&op_matmul, sums, o);
    tensor *bias = o->def == &op_add ? input_of(o, !side) : NULL;
    const char *name = o->def->name;
    if (!product || sums->dtype != DT_f32 || input_of(product, 0)->shape.rank < 2 ||
        input_of(product, 1)->shape.rank < 2 ||
        compute_dtype(input_of(product, 0)->dtype) != DT_f32)
        return false;
    if (o->def == &op_add ? !bias || has_ending(product) || !suits_as_bias(bias, sums)
                          : activation_of(product) != NULL)
        return false;
    turn_into(o, &op_matmul);
    EACH (operand, in, product->in)
        add_input(o, in->tensor);
    for (int k = 0; k < attribute_count(o->def); k++)
        o->attributes[k] = product->attributes[k];
    if (bias)
        add_input(o, bias);
    else
        set_attr(o, "activation")->word = name;
    o->where = product->where;
    o->tile[0] = product->tile[0];
    o->tile[1] = product->tile[1];
    take_over(o, product);
    return true;
}

void fold_products(graph *g)
{
    const list ops = g->ops;
    g->ops = (list){0};
    EACH (op, o, ops) {
        expr_place = o->where;
        if (o->def == &op_matmul && !scales_of(o)) {
            while (fold_transpose(o) || fold_cast(o))
                continue;
            fold_dequantise(g, o);
            fold_attention(g, o);
        } else if (o->def == &op_add) {
            (void)(fold_ending(o, 0) || fold_ending(o, 1));
        } else if (o->def == &op_transpose) {
            fold_heads(o);
        } else if (is_activation(o)) {
            fold_ending(o, 0);
        }
        append(&g->ops, o);
    }
    find_users(g);
}
