/* Matrix products. After lowering, both factors are matrices or batches of them, and the result has
 * the dtype that the library sums in. */
#include "../ir/infer.h"
#include "lowering.h"
#include "product.h"

enum { GROUP_UNIT = 8 }; /* a group of scaled weights is a multiple of this */

static bool is_quantised(const op *o)
{
    return input_of(o, 0)->dtype == DT_f32 && input_of(o, 1)->dtype == DT_i8;
}

tensor *scales_of(const op *o)
{
    return is_quantised(o) ? input_of(o, 2) : NULL;
}

tensor *bias_of(const op *o)
{
    return input_of(o, 2 + is_quantised(o));
}

const op_def *activation_of(const op *o)
{
#define ACTIVATION_DEF(name) &op_##name,
    static const op_def *const all[] = {ACTIVATIONS(ACTIVATION_DEF)};
    for (int k = 0; k < COUNT_OF(all); k++)
        if (attr(o, "activation")->is_set && equal(attr(o, "activation")->word, all[k]->name))
            return all[k];
    return NULL;
}

bool is_activation(const op *o)
{
#define IS_ACTIVATION(name) || o->def == &op_##name
    return false ACTIVATIONS(IS_ACTIVATION);
}

const char *activation_code(const op *o, const char *sum)
{
    text formula = {0};
    for (const char *c = activation_of(o) ? activation_of(o)->lanes : "$0"; *c; c++)
        if (*c == '$' && c++)
            appendf(&formula, "%s", sum);
        else
            appendf(&formula, "%c", *c);
    return formula.data;
}

static dtype accumulator_dtype(const op *o)
{
    const dtype dt = input_of(o, 0)->dtype;
    return is_integer(dt) ? DT_i32 : compute_dtype(dt);
}

const expr *depth_of(const op *o)
{
    return extent_from_end(&input_of(o, 0)->shape, 0);
}

/* The axis of b, and of its scales, that is summed over. It counts from the last. */
static int depth_axis(const op *o)
{
    return input_of(o, 1)->shape.rank > 1 && !attr(o, "transpose_b")->flag;
}

int64_t group_of(const op *o)
{
    const expr *groups = extent_from_end(&scales_of(o)->shape, depth_axis(o));
    return equals(groups, 1) ? 0 : constant_value(exact_quotient(depth_of(o), groups));
}

bool divides_depth(const expr *groups, const expr *depth)
{
    const expr *group = equals(groups, 0) ? NULL : exact_quotient(depth, groups);
    return equals(groups, 1) || (group && is_constant(group) && constant_value(group) > 0 &&
                                 constant_value(group) % GROUP_UNIT == 0);
}

bool suits_as_bias(const tensor *t, const tensor *sums)
{
    bool suits = t->dtype == sums->dtype && t->shape.rank <= sums->shape.rank;
    for (int k = 0; k < sums->shape.rank; k++)
        suits &= extent_from_end(&t->shape, k) == extent_from_end(&sums->shape, k) ||
                 (k > 0 && equals(extent_from_end(&t->shape, k), 1));
    return suits;
}

shape batch_of(shape s)
{
    s.rank = s.rank < 2 ? 0 : s.rank - 2;
    return s;
}

static bool check_scales(const op *o)
{
    const tensor *b = input_of(o, 1), *scales = scales_of(o);
    const int axis = depth_axis(o);
    if (!scales)
        return error_at(o->where,
                        "%s, so to multiply f32 it needs scales as a third input, or a cast",
                        describe_tensor(b));
    if (compute_dtype(scales->dtype) != DT_f32)
        return error_at(o->where, "scales are f32, f16 or bf16, but %s", describe_tensor(scales));
    if (b->shape.rank != 2 || scales->shape.rank != 2 ||
        scales->shape.at[axis] != b->shape.at[axis] ||
        !divides_depth(extent_from_end(&scales->shape, axis), depth_of(o)))
        return error_at(o->where,
                        "%s and %s, but both must be matrices of one shape, except that a scale "
                        "stands for all of K or for a constant multiple of %d",
                        describe_tensor(b), describe_tensor(scales), GROUP_UNIT);
    return true;
}

static bool check_factors(const op *o)
{
    const tensor *a = input_of(o, 0), *b = input_of(o, 1);
    const bool is_mixed =
        (a->dtype == DT_f32 && is_half(b->dtype)) || (a->dtype == DT_u8 && b->dtype == DT_i8);
    if (attr(o, "transpose_b")->flag && b->shape.rank < 2)
        return error_at(o->where, "'transpose_b' needs two axes, but %s", describe_tensor(b));
    if (is_quantised(o))
        return check_scales(o);
    if (input_of(o, 3))
        return error_at(o->where, "matmul takes a fourth input only for f32 by i8, with scales");
    if (is_mixed)
        return true;
    return check_same_dtype(o, a, b) &&
           (is_float(a->dtype) || a->dtype == DT_i8 ||
            error_at(o->where, "matmul takes floats or i8, but %s; cast it", describe_tensor(a)));
}

static bool check_ending(op *o)
{
    const tensor *bias = bias_of(o), *result = result_of(o);
    if (activation_of(o) && activation_of(o) != &op_relu && !check_float(o, result))
        return false;
    return !bias || (check_same_dtype(o, result, bias) && check_broadcast(o, bias, &result->shape));
}

static bool infer_matmul(graph *g, op *o)
{
    const tensor *a = input_of(o, 0), *b = input_of(o, 1);
    const shape left = batch_of(a->shape), right = batch_of(b->shape);
    shape result;
    (void)g;
    if (!check_factors(o))
        return false;
    if (!a->shape.rank || !b->shape.rank ||
        !unify(o, depth_of(o), extent_from_end(&b->shape, depth_axis(o))) ||
        !broadcast(o, &left, &right, &result))
        return error_at(
            o->where,
            "the shapes do not multiply: %s and %s; b is [K, N], or with transpose_b [N, K]",
            describe_tensor(a), describe_tensor(b));
    if (a->shape.rank > 1)
        result.at[result.rank++] = extent_from_end(&a->shape, 1);
    if (b->shape.rank > 1)
        result.at[result.rank++] = extent_from_end(&b->shape, !depth_axis(o));
    const dtype usual = is_float(a->dtype) ? a->dtype : accumulator_dtype(o);
    return set_result(o, 0, attr(o, "dtype")->is_set ? attr(o, "dtype")->dtype : usual, result) &&
           check_ending(o);
}

/* Only a matmul's own loops dequantise, or end with a map. In a scope, the nest has that map. */
static bool is_lowered(const op *o)
{
    const tensor *result = result_of(o), *bias = bias_of(o);
    if (input_of(o, 0)->shape.rank < 2 || input_of(o, 1)->shape.rank < 2 ||
        result->dtype != accumulator_dtype(o) || (scales_of(o) && o->scope))
        return false;
    return (!bias && !activation_of(o)) ||
           (!o->scope && result->dtype == DT_f32 && (!bias || suits_as_bias(bias, result)));
}

static tensor *lower_matmul(const lowering *l, const op *o)
{
    tensor *a = input_of(o, 0), *b = input_of(o, 1);
    const tensor *result = result_of(o);
    if (is_lowered(o))
        return lower_to_panels(l, o);
    op *product = derive(l, &op_matmul, reshaped(l, a, with_two_axes(a->shape)));
    add_input(product,
              b->shape.rank > 1 ? b : reshaped(l, b, (shape){2, {b->shape.at[0], constant(1)}}));
    if (scales_of(o)) {
        add_input(product, scales_of(o));
        product->scope = NULL;
    }
    set_attr(product, "transpose_b")->flag = attr(o, "transpose_b")->flag;
    set_attr(product, "dtype")->dtype = accumulator_dtype(o);
    tensor *sums = reshaped(l, cast(l, finish(l, product), result->dtype), result->shape);
    sums = bias_of(o) ? binary(l, &op_add, sums, bias_of(o)) : sums;
    return activation_of(o) ? unary(l, activation_of(o), sums) : sums;
}

const expr *matmul_multiply_adds(const op *o)
{
    return times(element_count(&result_of(o)->shape), depth_of(o));
}

const op_def op_matmul = {
    .name = "matmul",
    .min_inputs = 2,
    .max_inputs = 4,
    .results = 1,
    .attributes = ATTRIBUTES({"dtype", .kind = DTYPE_ATTR}, {"transpose_b", .kind = FLAG_ATTR},
                             ACTIVATION_ATTRIBUTE),
    .pattern = PRODUCT,
    .infer = infer_matmul,
    .lower = lower_matmul,
    .emit_tile = emit_matmul_tile,
    .emit_loops = emit_matmul_loops,
    .schedule = schedule_matmul,
    .multiply_adds = matmul_multiply_adds,
};
