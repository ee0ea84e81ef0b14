/* Exact products of bytes with zero points, as ONNX's MatMulInteger and ConvInteger. They lower to
 * sums of (x - its zero point) * w, less w's zero point times the sum of (x - its zero point). */
#include "../ir/infer.h"
#include "conv.h"
#include "quantised.h"

#include <string.h>

static bool check_bytes(const op *o)
{
    for (int k = 0; k < 2; k++) {
        if (!is_byte(input_of(o, k)->dtype))
            return error_at(o->where, "%s takes i8 or u8, but %s", o->def->name,
                            describe_tensor(input_of(o, k)));
        if (!check_same_dtype(o, input_of(o, k), input_of(o, k + 2)))
            return false;
    }
    return true;
}

static bool can_pack(const op *o, const expr *depth)
{
    return input_of(o, 1)->data && !equals(element_count(&input_of(o, 1)->shape), 0) &&
           is_constant(depth) && constant_value(depth) <= MOST_PACKED_DEPTH &&
           has_one_element(input_of(o, 2));
}

/* The factors as the library takes them, u8 and i8, with their zero points. */
typedef struct {
    tensor *x, *w, *x_zero, *w_zero;
} factors;

/* One that is left out is 0. */
static tensor *zero_point_of(const lowering *l, const op *o, int factor)
{
    tensor *given = input_of(o, factor + 2);
    return given ? given : new_constant(l, input_of(o, factor)->dtype, (shape){0}, "");
}

static factors factors_of(const lowering *l, const op *o)
{
    factors f;
    f.x = moved_into(l, input_of(o, 0), DT_u8);
    f.w = moved_into(l, input_of(o, 1), DT_i8);
    f.x_zero = moved_into(l, zero_point_of(l, o, 0), DT_u8);
    f.w_zero = moved_into(l, zero_point_of(l, o, 1), DT_i8);
    if (has_one_element(f.x_zero))
        f.x_zero = folded_reshape(l, f.x_zero, (shape){0});
    return f;
}

static tensor *minus_product(const lowering *l, tensor *sums, tensor *a, tensor *zero_point)
{
    tensor *product = folded_binary(l, &op_mul, a, folded_cast(l, zero_point, DT_i32));
    return binary(l, &op_sub, sums, product);
}

/* A factor's shape as a matrix, and that of its zero points, which are the same all along K. */
static shape as_matrix(const tensor *t, bool is_right)
{
    return t->shape.rank == 1 && is_right ? (shape){2, {t->shape.at[0], constant(1)}}
                                          : with_two_axes(t->shape);
}

static bool infer_matmul_integer(graph *g, op *o)
{
    if (!check_bytes(o))
        return false;
    tensor left = *input_of(o, 0), right = *input_of(o, 1);
    left.dtype = right.dtype = DT_i8;
    op *plain = new_op(&op_matmul, o->where);
    add_input(plain, &left);
    add_input(plain, &right);
    plain->out = o->out;
    plain->conditions = o->conditions;
    if (!op_matmul.infer(g, plain))
        return false;
    o->conditions = plain->conditions;
    for (int side = 0; side < 2; side++) {
        shape lines = as_matrix(input_of(o, side), side);
        lines.at[lines.rank - 1 - side] = constant(1);
        if (!check_broadcast(o, input_of(o, side + 2), &lines))
            return false;
    }
    return true;
}

static tensor *plain_sums(const lowering *l, const factors *f)
{
    tensor *sums = binary(l, &op_matmul, f->x, f->w);
    if (is_constant_zero(f->x_zero))
        return sums;
    tensor *columns =
        reduced(l, &op_reduce_sum, cast(l, f->w, DT_i32), 1U << (f->w->shape.rank - 2));
    return minus_product(l, sums, columns, f->x_zero);
}

static tensor *lower_matmul_integer(const lowering *l, const op *o)
{
    factors f = factors_of(l, o);
    f.x = folded_reshape(l, f.x, as_matrix(f.x, false));
    f.w = folded_reshape(l, f.w, as_matrix(f.w, true));
    tensor *sums;
    if (f.w->data && f.w->shape.rank == 2 && can_pack(o, extent_from_end(&f.x->shape, 0))) {
        const int64_t width = constant_value(f.w->shape.at[1]);
        const weight_matrix w = {f.w->data, constant_value(f.w->shape.at[0]), 1, width, width, 1};
        sums = multiply_packed(l, derive(l, &op_packed_matmul, f.x), &w, f.x_zero);
    } else {
        sums = plain_sums(l, &f);
    }
    if (!is_constant_zero(f.w_zero)) {
        tensor *wide = cast(l, f.x, DT_i32);
        tensor *centred = folded_binary(l, &op_sub, wide, folded_cast(l, f.x_zero, DT_i32));
        tensor *rows = reduced(l, &op_reduce_sum, centred, 1U << (f.x->shape.rank - 1));
        sums = minus_product(l, sums, rows, f.w_zero);
    }
    return reshaped(l, sums, result_of(o)->shape);
}

const op_def op_matmul_integer = {
    .name = "matmul_integer",
    .min_inputs = 4,
    .max_inputs = 4,
    .results = 1,
    .infer = infer_matmul_integer,
    .lower = lower_matmul_integer,
};

bool can_pack_conv(const op *conv, const tensor *weights)
{
    const sliding s = sliding_of(conv);
    return weights->data && groups_of_conv(conv) == 1 && s.taps <= MOST_INTEGER_TAPS &&
           constant_value(s.channels) * s.taps <= MOST_PACKED_DEPTH;
}

/* The image, with a border of its zero point. */
static tensor *padded(const lowering *l, const op *o, const factors *f)
{
    const sliding s = sliding_of(o);
    shape whole = f->x->shape, *origin = NEW(shape), *corner = NEW(shape);
    for (; origin->rank < whole.rank; origin->rank++)
        origin->at[origin->rank] = constant(0);
    *corner = *origin;
    for (int k = 0; k < s.axes; k++) {
        corner->at[k + 1] = s.at[k].before;
        whole.at[k + 1] = plus(plus(s.at[k].before, s.at[k].size), s.at[k].after);
    }
    if (same_shape(&whole, &f->x->shape))
        return f->x;
    op *join = derive(l, &op_assemble, f->x);
    set_attr(join, "shape")->shape = whole;
    if (!is_constant_zero(f->x_zero)) {
        op *fill = derive(l, &op_expand, f->x_zero);
        set_attr(fill, "shape")->shape = whole;
        add_input(join, finish(l, fill));
        reverse(&join->in);
        append(&set_attr(join, "offsets")->items, origin);
    }
    append(&set_attr(join, "offsets")->items, corner);
    return finish(l, join);
}

static tensor *packed_conv_sums(const lowering *l, const op *o, const factors *f,
                                const int8_t *weights, int64_t width)
{
    const sliding s = sliding_of(o);
    const int64_t channels = constant_value(s.channels);
    op *product = derive(l, &op_packed_conv_integer, f->x);
    copy_shared_attributes(product, o);
    set_attr(product, "pads")->shape = (shape){0};
    return multiply_packed(l, product,
                           &(weight_matrix){weights, channels, s.taps, width, 1, channels * s.taps},
                           f->x_zero);
}

/* Null if folding has no memory left for the weights as i8. */
tensor *lower_to_packed_conv(const lowering *l, const op *o)
{
    factors f = factors_of(l, o);
    const int64_t width = constant_value(f.w->shape.at[0]);
    if (!f.w->data)
        return NULL;
    f.x = padded(l, o, &f);
    tensor *sums = packed_conv_sums(l, o, &f, f.w->data, width);
    if (is_constant_zero(f.w_zero))
        return sums;
    const size_t depth = (size_t)(constant_value(element_count(&f.w->shape)) / width);
    tensor *patch_sums = packed_conv_sums(l, o, &f, memset(allocate(depth), 1, depth), 1);
    const shape row = {1, {element_count(&f.w_zero->shape)}};
    return minus_product(l, sums, patch_sums, folded_reshape(l, f.w_zero, row));
}
