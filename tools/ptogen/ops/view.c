/* Ops whose result is another view of their input's memory. They need no code. */
#include "../ir/infer.h"
#include "ops.h"

enum { SMALL_OFFSET = 1 << 20 };

/* Replaces an extent of -1 with what the others leave of `count`. */
static bool resolve_unknown_extent(op *o, shape *s, const expr *count)
{
    int unknown = -1;
    for (int k = 0; k < s->rank; k++) {
        if (equals(s->at[k], -1) && unknown >= 0)
            return error_at(o->where, "only one extent may be -1");
        unknown = equals(s->at[k], -1) ? k : unknown;
    }
    if (unknown < 0)
        return true;
    s->at[unknown] = constant(1);
    const expr *rest = element_count(s), *exact = exact_quotient(count, rest);
    if (!exact && is_constant(rest) && constant_value(rest) <= 0)
        return error_at(o->where, "the other extents do not tell what -1 stands for");
    s->at[unknown] = exact ? exact : apply_function(QUOTIENT, count, rest);
    return true;
}

static bool infer_reshape(graph *g, op *o)
{
    const tensor *a = input_of(o, 0);
    const expr *count = element_count(&a->shape);
    shape *to = &set_attr(o, "shape")->shape;
    (void)g;
    if (!resolve_unknown_extent(o, to, count) || !check_extents(o, to, "the shape"))
        return false;
    if (!unify(o, count, element_count(to)))
        return error_at(o->where, "%s, which has not as many elements as %s", describe_tensor(a),
                        shape_text(to));
    return set_alias_result(o, *to, constant(0), dense_strides(to));
}

const op_def op_reshape = {
    .name = "reshape",
    .min_inputs = 1,
    .max_inputs = 1,
    .results = 1,
    .attributes = ATTRIBUTES({"shape", SHAPE_ATTR, .required = true}),
    .first_input = ALIASES_FIRST,
    .needs_dense = true,
    .only_moves = true,
    .infer = infer_reshape,
};

static const expr *clamped(const expr *value, const expr *most)
{
    return apply_function(MINIMUM, most, apply_function(MAXIMUM, value, constant(0)));
}

static bool check_valid_extent(op *o, const expr *valid, const expr *available)
{
    const char *problem =
        format("the valid extent %s is not from 0 to %s", expr_text(valid), expr_text(available));
    return require_nonnegative(o, valid, problem) &&
           require_nonnegative(o, minus(available, valid), problem);
}

/* An offset past the end gives an empty view, whose address must still be valid. A small constant
 * offset is left as it is and the address is clamped, which keeps chains of views simple. Any other
 * is clamped here, so that multiplying it by a stride cannot overflow. */
static bool infer_view(graph *g, op *o)
{
    const tensor *a = input_of(o, 0);
    const int rank = a->shape.rank;
    const shape *window = &attr(o, "shape")->shape, *offsets = offset_or_zeros(o);
    const shape *valid = attr(o, "valid")->is_set ? &attr(o, "valid")->shape : NULL;
    const expr *start = constant(0);
    shape extents = {.rank = rank};
    bool may_overhang = false;
    (void)g;
    if (!check_rank(o, window, rank, "'shape'") || !check_rank(o, offsets, rank, "'offset'") ||
        (valid && !check_rank(o, valid, rank, "'valid'")) || !check_extents(o, window, "the shape"))
        return false;
    for (int k = 0; k < rank; k++) {
        const expr *offset = offsets->at[k], *left = minus(a->shape.at[k], offset);
        if (!require_nonnegative(o, offset,
                                 format("the offset %s is negative", expr_text(offset))) ||
            (offset->reads &&
             !require_nonnegative(o, left,
                                  format("the offset %s is past the end", expr_text(offset)))))
            return false;
        extents.at[k] = clamped(left, window->at[k]);
        if (is_constant(offset) && constant_value(offset) < SMALL_OFFSET)
            may_overhang |= !equals(offset, 0) && !is_nonnegative(left);
        else if (!offset->reads)
            offset = apply_function(MINIMUM, offset, a->shape.at[k]);
        start = plus(start, times(offset, a->strides.at[k]));
        if (valid && !check_valid_extent(o, valid->at[k], extents.at[k]))
            return false;
        if (valid) /* clamping gives an extent that is read from a tensor its bound */
            extents.at[k] =
                valid->at[k]->reads ? clamped(valid->at[k], window->at[k]) : valid->at[k];
    }
    if (!set_alias_result(o, extents, start, a->strides))
        return false;
    result_of(o)->may_overhang |= may_overhang;
    return true;
}

const op_def op_view = {
    .name = "view",
    .min_inputs = 1,
    .max_inputs = 1,
    .results = 1,
    .attributes = ATTRIBUTES({"shape", SHAPE_ATTR, .required = true},
                             {"offset", .kind = SHAPE_ATTR}, {"valid", .kind = SHAPE_ATTR}),
    .first_input = ALIASES_FIRST,
    .only_moves = true,
    .infer = infer_view,
};
