/* Each op's rules, and the dtypes, shapes and places of its results. */
#include "infer.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

bool require(op *o, const expr *value, bool is_zero, const char *problem)
{
    if (is_constant(value) && (is_zero ? constant_value(value) != 0 : constant_value(value) < 0))
        return error_at(o->where, "%s", problem);
    if (!is_constant(value) && (is_zero || !is_nonnegative(value))) {
        condition *c = NEW(condition);
        *c = (condition){value, is_zero};
        append(&o->conditions, c);
    }
    return true;
}

bool unify(op *o, const expr *a, const expr *b)
{
    const expr *difference = minus(a, b);
    if (a == b || is_constant(difference) || (has_only_symbols(a) && has_only_symbols(b)))
        return a == b;
    return require(o, difference, true, "");
}

bool check_extents(op *o, const shape *s, const char *what)
{
    for (int k = 0; k < s->rank; k++) {
        if (!upper_bound(s->at[k]))
            return error_at(o->where,
                            "the extent %s of %s reads a tensor, so no buffer can be sized for it; "
                            "bound it with min, or use a view's valid",
                            quoted(expr_text(s->at[k])), what);
        if (!require(o, s->at[k], false,
                     format("%s has the negative extent %s", what, expr_text(s->at[k]))))
            return false;
    }
    shape nonempty = *s;
    for (int k = 0; k < s->rank; k++)
        nonempty.at[k] = equals(s->at[k], 0) ? constant(1) : s->at[k];
    const expr *count = element_count(&nonempty);
    return !is_constant(count) || constant_value(count) < (int64_t)1 << 41 ||
           error_at(o->where, "%s has 2^41 elements or more", what);
}

const char *describe_tensor(const tensor *t)
{
    return format("%s is %s", quoted(t->name), type_text(t));
}

bool set_result(op *o, int which, dtype dt, shape s)
{
    if (which >= o->out.count)
        return true;
    tensor *t = o->out.items[which];
    t->dtype = dt;
    t->shape = s;
    if (!check_extents(o, &s, "the result"))
        return false;
    give_own_buffer(t);
    return true;
}

static bool set_alias_result(op *o, shape s, const expr *offset, shape strides)
{
    const tensor *of = input_of(o, 0);
    tensor *t = result_of(o);
    if (!t || !set_result(o, 0, of->dtype, s))
        return !t;
    t->base = of->base;
    t->offset = plus(of->offset, offset);
    t->strides = strides;
    return true;
}

static bool check_float(const op *o, const tensor *t)
{
    return is_float(t->dtype) ||
           error_at(o->where, "%s takes floats, but %s; cast it", NAME(o), describe_tensor(t));
}

static bool check_same_dtype(const op *o, const tensor *a, const tensor *b)
{
    return a->dtype == b->dtype || error_at(o->where, "%s needs one dtype, but %s and %s; cast one",
                                            NAME(o), describe_tensor(a), describe_tensor(b));
}

bool check_scalar(op *o, operand *scalar, dtype dt)
{
    const int bits = 8 * dtype_bytes(dt) - (dt % 2 == 0);
    if (is_float(dt) && (!scalar->number || dt == F64 || strchr(scalar->number, 'n') ||
                         isfinite(strtof(scalar->number, NULL))))
        return true;
    const char *problem =
        format("the number %s does not fit %s",
               scalar->number ? scalar->number : expr_text(scalar->value), dtype_name(dt));
    if (!scalar->number)
        return require(o,
                       dt % 2 || bits > 61 ? (dt % 2 ? scalar->value : constant(0))
                                           : plus(scalar->value, constant((int64_t)1 << bits)),
                       false, problem) &&
               (bits > 61 || require(o, minus(constant(((int64_t)1 << bits) - 1), scalar->value),
                                     false, problem));
    const long double value = strtold(scalar->number, NULL);
    if (is_float(dt) || !(value == floorl(value) && value < ldexpl(1, bits) &&
                          value >= (dt % 2 ? 0 : -ldexpl(1, bits))))
        return error_at(o->where, "%s", problem);
    scalar->number = format("%.0Lf", value + 0);
    return true;
}

/* As NumPy does. Only an extent that is the constant 1 stretches. */
static bool broadcast(op *o, const shape *a, const shape *b, shape *both)
{
    both->rank = a->rank > b->rank ? a->rank : b->rank;
    for (int k = 0; k < both->rank; k++) {
        const expr *x = extent_from_end(a, k), *y = extent_from_end(b, k);
        if (!equals(x, 1) && !equals(y, 1) && !unify(o, x, y))
            return false;
        both->at[both->rank - 1 - k] = equals(x, 1) ? y : x;
    }
    return true;
}

static bool check_broadcast(op *o, const tensor *t, const shape *s)
{
    shape both;
    return (broadcast(o, s, &t->shape, &both) && same_shape(&both, s)) ||
           error_at(o->where, "%s, which does not broadcast to %s", describe_tensor(t),
                    shape_text(s));
}

static bool infer_binary(op *o)
{
    const tensor *a = input_of(o, 0), *b = input_of(o, 1), *either = a ? a : b;
    shape both;
    if (!either)
        return error_at(o->where, "%s needs a tensor, not two numbers", NAME(o));
    if (o->kind == OP_EXPDIF && !check_float(o, either))
        return false;
    if (!a || !b)
        return check_scalar(o, o->in.items[a != NULL], either->dtype) &&
               set_result(o, 0, either->dtype, either->shape);
    if (!check_same_dtype(o, a, b))
        return false;
    if (!broadcast(o, &a->shape, &b->shape, &both))
        return error_at(o->where, "the shapes do not broadcast: %s and %s", describe_tensor(a),
                        describe_tensor(b));
    return set_result(o, 0, a->dtype, both);
}

static bool infer_unary(op *o)
{
    const tensor *a = input_of(o, 0);
    if (o->kind == OP_CAST && o->round && is_float(a->dtype) && o->dtype == a->dtype)
        return error_at(o->where, "'round' is to the new dtype, so here it does nothing; for whole "
                                  "numbers, cast to an integer and back");
    return (o->kind < OP_EXP || o->kind > OP_RECIP || check_float(o, a)) &&
           set_result(o, 0, o->kind == OP_CAST ? o->dtype : a->dtype, a->shape);
}

static bool infer_transpose(op *o)
{
    const tensor *a = input_of(o, 0);
    const bool reverses = o->perm[0] < 0;
    shape turned = a->shape;
    for (int k = 0; k < turned.rank; k++) {
        o->perm[k] = reverses ? turned.rank - 1 - k : o->perm[k];
        turned.at[k] = a->shape.at[o->perm[k]];
    }
    return set_result(o, 0, a->dtype, turned);
}

static bool infer_reshape(op *o)
{
    const tensor *a = input_of(o, 0);
    const expr *count = element_count(&a->shape);
    for (int k = 0; k < o->shape.rank; k++) {
        if (!equals(o->shape.at[k], -1))
            continue;
        for (int other = k + 1; other < o->shape.rank; other++)
            if (equals(o->shape.at[other], -1))
                return error_at(o->where, "only one extent may be -1");
        o->shape.at[k] = constant(1);
        const expr *rest = element_count(&o->shape), *exact = exact_quotient(count, rest);
        if (!exact && is_constant(rest) && constant_value(rest) <= 0)
            return error_at(o->where, "the other extents do not tell what -1 stands for");
        o->shape.at[k] = exact ? exact : apply_function(QUOTIENT, count, rest);
    }
    if (!check_extents(o, &o->shape, "the shape"))
        return false;
    if (!unify(o, count, element_count(&o->shape)))
        return error_at(o->where, "%s, which has not as many elements as %s", describe_tensor(a),
                        shape_text(&o->shape));
    return set_alias_result(o, o->shape, constant(0), dense_strides(&o->shape));
}

/* An absent offset is all zeros. */
bool check_rank(const op *o, shape *s, int rank, const char *key)
{
    for (int k = 0; s->rank < 0 && k < rank; k++)
        s->at[k] = constant(0);
    s->rank = s->rank < 0 ? rank : s->rank;
    return s->rank == rank ||
           error_at(o->where, "%s has %d entries, but the tensor has %d axes", key, s->rank, rank);
}

bool check_window(op *o, shape *offset, const shape *part, const shape *whole)
{
    if (part->rank != whole->rank)
        return error_at(o->where, "a part %s needs the rank of the whole, %s; reshape it",
                        shape_text(part), shape_text(whole));
    if (!check_rank(o, offset, whole->rank, "'offset'"))
        return false;
    const char *problem = format("%s at the offset %s is not inside %s", shape_text(part),
                                 shape_text(offset), shape_text(whole));
    for (int k = 0; k < whole->rank; k++)
        if (!require(o, offset->at[k], false, problem) ||
            !require(o, minus(whole->at[k], plus(offset->at[k], part->at[k])), false, problem))
            return false;
    return true;
}

static bool infer_view(op *o)
{
    const tensor *a = input_of(o, 0);
    const int rank = a->shape.rank;
    const expr *start = constant(0);
    shape extent = {.rank = rank};
    if (!check_rank(o, &o->shape, rank, "'shape'") ||
        !check_rank(o, &o->offset, rank, "'offset'") ||
        (o->valid.rank >= 0 && !check_rank(o, &o->valid, rank, "'valid'")) ||
        !check_extents(o, &o->shape, "the shape"))
        return false;
    for (int k = 0; k < rank; k++) {
        const expr *offset = o->offset.at[k], *left = minus(a->shape.at[k], offset);
        if (!require(o, offset, false, format("the offset %s is negative", expr_text(offset))) ||
            (offset->reads && !require(o, left, false, "")))
            return false;
        extent.at[k] =
            apply_function(MINIMUM, o->shape.at[k], apply_function(MAXIMUM, left, constant(0)));
        start = plus(start,
                     times(offset->reads ? offset : apply_function(MINIMUM, offset, a->shape.at[k]),
                           a->strides.at[k]));
        if (o->valid.rank < 0)
            continue;
        const char *problem = format("the valid extent %s is not from 0 to %s",
                                     expr_text(o->valid.at[k]), expr_text(extent.at[k]));
        if (!require(o, o->valid.at[k], false, problem) ||
            !require(o, minus(extent.at[k], o->valid.at[k]), false, problem))
            return false;
        extent.at[k] = o->valid.at[k]->reads
                           ? apply_function(MINIMUM, o->shape.at[k],
                                            apply_function(MAXIMUM, o->valid.at[k], constant(0)))
                           : o->valid.at[k];
    }
    return set_alias_result(o, extent, start, a->strides);
}

static bool infer_assemble(op *o)
{
    if (o->offsets.count != o->in.count)
        return error_at(o->where,
                        "assemble has %d inputs, but %d offsets; give a list for each input",
                        o->in.count, o->offsets.count);
    for (int k = 0; k < o->in.count; k++)
        if (!check_rank(o, o->offsets.items[k], o->shape.rank, "a list in 'offsets'") ||
            !check_same_dtype(o, input_of(o, 0), input_of(o, k)) ||
            !check_window(o, o->offsets.items[k], &input_of(o, k)->shape, &o->shape))
            return false;
    return set_result(o, 0, input_of(o, 0)->dtype, o->shape);
}

static bool infer_shaping(op *o)
{
    const tensor *a = input_of(o, 0);
    switch (o->kind) {
    case OP_EXPAND:
        return check_extents(o, &o->shape, "the shape") && check_broadcast(o, a, &o->shape) &&
               set_result(o, 0, a->dtype, o->shape);
    case OP_TRANSPOSE: return infer_transpose(o);
    case OP_RESHAPE: return infer_reshape(o);
    case OP_VIEW: return infer_view(o);
    case OP_ASSEMBLE: return infer_assemble(o);
    case OP_ATOMIC_RMW:
        if (!check_same_dtype(o, a, input_of(o, 1)) ||
            !check_window(o, &o->offset, &input_of(o, 1)->shape, &a->shape))
            return false;
        if (a->base->inout && !a->inout)
            return error_at(o->where,
                            "%s is a view of the inout input %s, which this would not change; give "
                            "that and an 'offset', or a copy",
                            quoted(a->name), quoted(a->base->name));
        result_of(o)->inout = a->inout;
        return set_alias_result(o, a->shape, constant(0), a->strides);
    default: return set_alias_result(o, a->shape, constant(0), a->strides);
    }
}

static bool infer_reduction(op *o)
{
    const tensor *a = input_of(o, 0);
    shape left = {0};
    for (int k = 0; k < a->shape.rank; k++)
        if (!(o->axes >> k & 1) || o->keepdims)
            left.at[left.rank++] = o->axes >> k & 1 ? constant(1) : a->shape.at[k];
    return (o->kind != OP_REDUCE_MEAN || check_float(o, a)) && set_result(o, 0, a->dtype, left);
}

static bool infer_composite(op *o)
{
    const tensor *a = input_of(o, 0);
    for (int k = 1; k < o->in.count; k++)
        if (!check_float(o, input_of(o, k)) || !check_broadcast(o, input_of(o, k), &a->shape))
            return false;
    return check_float(o, a) && set_result(o, 0, a->dtype, a->shape);
}

static bool infer_matmul(op *o)
{
    const tensor *a = input_of(o, 0), *b = input_of(o, 1);
    shape left = a->shape, right = b->shape, both;
    if (!check_same_dtype(o, a, b))
        return false;
    if (!is_float(a->dtype) && a->dtype != I8)
        return error_at(o->where, "matmul takes floats or i8, but %s; cast it", describe_tensor(a));
    left.rank = left.rank < 2 ? 0 : left.rank - 2;
    right.rank = right.rank < 2 ? 0 : right.rank - 2;
    if (!a->shape.rank || !b->shape.rank ||
        !unify(o, extent_from_end(&a->shape, 0), extent_from_end(&b->shape, b->shape.rank > 1)) ||
        !broadcast(o, &left, &right, &both))
        return error_at(o->where, "the shapes do not multiply: %s and %s", describe_tensor(a),
                        describe_tensor(b));
    if (a->shape.rank > 1)
        both.at[both.rank++] = extent_from_end(&a->shape, 1);
    if (b->shape.rank > 1)
        both.at[both.rank++] = extent_from_end(&b->shape, 0);
    return set_result(o, 0, o->dtype != NO_DATA ? o->dtype : a->dtype == I8 ? I32 : a->dtype, both);
}

static bool infer_read(op *o)
{
    const tensor *t = input_of(o, 0);
    if (t->dtype > U64)
        return error_at(o->where, "an expression reads only integers, but %s", describe_tensor(t));
    if (o->offset.rank != t->shape.rank)
        return error_at(o->where, "%s, but it is given %d indices", describe_tensor(t),
                        o->offset.rank);
    const char *problem =
        format("the index %s is outside %s", shape_text(&o->offset), shape_text(&t->shape));
    for (int k = 0; k < t->shape.rank; k++)
        if (!require(o, o->offset.at[k], false, problem) ||
            !require(o, minus(minus(t->shape.at[k], constant(1)), o->offset.at[k]), false, problem))
            return false;
    return true;
}

static bool check_inputs(const op *o)
{
    const bool signals = o->kind >= OP_SIGNAL && o->kind <= OP_WAIT_CONSUME;
    EACH (operand, in, o->in) {
        if (!in->tensor && rules_of[o->kind].family != BINARY)
            return error_at(o->where, "%s takes tensors, not a number", NAME(o));
        if (in->tensor && in->tensor->dtype == NO_DATA)
            return error_at(o->where, "%s holds no data; it can only be named in 'after'",
                            quoted(in->tensor->name));
        if (in->tensor && in->tensor->dtype == SIGNAL && !signals)
            return error_at(o->where, "%s holds signals, which only the signal and wait ops take",
                            quoted(in->tensor->name));
    }
    return true;
}

static bool infer(graph *g, op *o)
{
    switch (rules_of[o->kind].family) {
    case BINARY: return infer_binary(o);
    case UNARY: return infer_unary(o);
    case SHAPING: return infer_shaping(o);
    case REDUCING: return infer_reduction(o);
    case COMPOSITE: return infer_composite(o);
    case POINT_TO_POINT:
    case COLLECTIVE: return infer_communication(g, o);
    default: return o->kind == OP_MATMUL ? infer_matmul(o) : infer_read(o);
    }
}

bool add_op(graph *g, op *o)
{
    expr_place = o->where;
    if (!check_inputs(o) || !infer(g, o))
        return false;
    EACH (tensor, t, o->out)
        t->producer = o;
    o->index = g->ops.count;
    append(&g->ops, o);
    return true;
}
