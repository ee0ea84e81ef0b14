#include "infer.h"

#include "bounds.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static bool require(op *o, const expr *value, bool is_zero, const char *problem)
{
    if (is_constant(value) && (is_zero ? constant_value(value) != 0 : constant_value(value) < 0))
        return error_at(o->where, "%s", problem);
    if (!is_constant(value) && (is_zero || !is_nonnegative(value))) {
        condition *c = NEW(condition);
        *c = (condition){value, is_zero, problem};
        append(&o->conditions, c);
    }
    return true;
}

bool require_zero(op *o, const expr *value, const char *problem)
{
    return require(o, value, true, problem);
}

bool require_nonnegative(op *o, const expr *value, const char *problem)
{
    return require(o, value, false, problem);
}

bool unify(op *o, const expr *a, const expr *b)
{
    const expr *difference = minus(a, b);
    if (a == b || is_constant(difference) ||
        (has_only_strict_symbols(a) && has_only_strict_symbols(b)))
        return a == b;
    return require_zero(o, difference,
                        format("the extents %s and %s differ", expr_text(a), expr_text(b)));
}

/* An extent that is 0 or 1 at run time stretches if it is 1, and otherwise matches only 0. */
static bool stretch(op *o, const expr *from, const expr *to)
{
    if (equals(from, 1) || !is_repeated(from, to) || is_repeated(to, from))
        return equals(from, 1) || unify(o, to, from);
    return require_nonnegative(
        o, minus(from, apply_function(MINIMUM, constant(1), to)),
        format("the extent %s is 0, so it does not broadcast", expr_text(from)));
}

/* Whether an extent is made of a model's symbols alone, with no bound or division. */
static bool is_plain(const expr *extent)
{
    bool is = !is_constant(extent);
    EACH_ATOM (a, extent)
        is &= a->is_loose;
    return is;
}

/* Of two extents that must be equal, a plain one is kept rather than, say, that of a slice. */
static bool yields_to(const expr *x, const expr *y)
{
    return equals(x, 1) ||
           (!is_repeated(y, x) &&
            (is_repeated(x, y) || (is_plain(y) && !is_plain(x) && !is_constant(x))));
}

bool broadcast(op *o, const shape *a, const shape *b, shape *both)
{
    both->rank = a->rank > b->rank ? a->rank : b->rank;
    for (int k = 0; k < both->rank; k++) {
        const expr *x = extent_from_end(a, k), *y = extent_from_end(b, k);
        const bool takes_second = yields_to(x, y);
        if (!(takes_second ? stretch(o, x, y) : stretch(o, y, x)))
            return false;
        both->at[both->rank - 1 - k] = takes_second ? y : x;
    }
    return true;
}

bool check_extents(op *o, const shape *s, const char *what)
{
    for (int k = 0; k < s->rank; k++) {
        if (!upper_bound(s->at[k]))
            return error_at(o->where,
                            "the extent %s of %s reads a tensor, so no buffer can be sized for it; "
                            "bound it with min, or use a view's valid",
                            quoted(expr_text(s->at[k])), what);
        if (!require_nonnegative(
                o, s->at[k], format("%s has the negative extent %s", what, expr_text(s->at[k]))))
            return false;
    }
    shape nonempty = *s;
    for (int k = 0; k < s->rank; k++)
        nonempty.at[k] = equals(s->at[k], 0) ? constant(1) : s->at[k];
    const expr *count = element_count(&nonempty);
    return !is_constant(count) || constant_value(count) < (int64_t)1 << 41 ||
           error_at(o->where, "%s has 2^41 elements or more", what);
}

bool set_result(op *o, int which, dtype dt, shape s)
{

    tensor *t = o->out.items[which];
    t->dtype = dt;
    t->shape = s;
    if (!check_extents(o, &s, "the result"))
        return false;
    give_own_buffer(t);
    return true;
}

bool set_alias_result(op *o, shape s, const expr *offset, shape strides)
{
    const tensor *of = input_of(o, 0);
    tensor *t = result_of(o);
    if (!t || !set_result(o, 0, of->dtype, s))
        return !t;
    t->base = of->base;
    t->offset = plus(of->offset, offset);
    t->strides = strides;
    t->may_overhang = of->may_overhang;
    return true;
}

bool check_float(const op *o, const tensor *t)
{
    return is_float(t->dtype) ||
           error_at(o->where, "%s takes floats, but %s; cast it", o->def->name, describe_tensor(t));
}

bool check_same_dtype(const op *o, const tensor *a, const tensor *b)
{
    return a->dtype == b->dtype || error_at(o->where, "%s needs one dtype, but %s and %s; cast one",
                                            o->def->name, describe_tensor(a), describe_tensor(b));
}

bool check_broadcast(op *o, const tensor *t, const shape *to)
{
    bool fits = t->shape.rank <= to->rank;
    for (int k = 0; fits && k < t->shape.rank; k++)
        fits = stretch(o, extent_from_end(&t->shape, k), extent_from_end(to, k));
    return fits || error_at(o->where, "%s, which does not broadcast to %s", describe_tensor(t),
                            shape_text(to));
}

bool check_scalar(op *o, operand *scalar, dtype dt)
{
    if (is_float(dt) && (!scalar->number || dt == DT_f64 || strchr(scalar->number, 'n') ||
                         isfinite(strtof(scalar->number, NULL))))
        return true;
    const int bits = 8 * dtype_bytes(dt) - is_signed(dt);
    const char *problem =
        format("the number %s does not fit %s",
               scalar->number ? scalar->number : expr_text(scalar->value), dtype_name(dt));
    if (!scalar->number && dtype_bytes(dt) == 8) /* no expression is too large for it */
        return is_signed(dt) || require_nonnegative(o, scalar->value, problem);
    if (!scalar->number) {
        const int64_t end = (int64_t)1 << bits;
        return require_nonnegative(o, plus(scalar->value, constant(is_signed(dt) ? end : 0)),
                                   problem) &&
               require_nonnegative(o, minus(constant(end - 1), scalar->value), problem);
    }
    const long double value = strtold(scalar->number, NULL), end = ldexpl(1, bits);
    if (is_float(dt) ||
        !(value == floorl(value) && value < end && value >= (is_signed(dt) ? -end : 0)))
        return error_at(o->where, "%s", problem);
    scalar->number = format("%.0Lf", value + 0); /* adding 0 turns -0 into 0 */
    return true;
}

bool check_rank(const op *o, const shape *s, int rank, const char *what)
{
    return s->rank == rank ||
           error_at(o->where, "%s has %d entries, but the tensor has %d axes", what, s->rank, rank);
}

bool check_one_axis(op *o, int *axis)
{
    const int rank = input_of(o, 0)->shape.rank;
    if (!attr(o, "axis")->is_set && rank)
        set_attr(o, "axis")->axes = 1U << (rank - 1);
    if (__builtin_popcount(attr(o, "axis")->axes) != 1)
        return error_at(o->where, "%s runs along one axis, of a tensor that has one", o->def->name);
    *axis = __builtin_ctz(attr(o, "axis")->axes);
    return true;
}

bool check_window(op *o, const shape *offset, const shape *part, const shape *whole)
{
    if (part->rank != whole->rank)
        return error_at(o->where, "a part %s needs the rank of the whole, %s; reshape it",
                        shape_text(part), shape_text(whole));
    if (!check_rank(o, offset, whole->rank, "'offset'"))
        return false;
    const char *problem = format("%s at the offset %s is not inside %s", shape_text(part),
                                 shape_text(offset), shape_text(whole));
    for (int k = 0; k < whole->rank; k++)
        if (!require_nonnegative(o, offset->at[k], problem) ||
            !require_nonnegative(o, minus(whole->at[k], plus(offset->at[k], part->at[k])), problem))
            return false;
    return true;
}

const shape *offset_or_zeros(op *o)
{
    if (!attr(o, "offset")->is_set) {
        shape *zeros = &set_attr(o, "offset")->shape;
        while (zeros->rank < input_of(o, 0)->shape.rank)
            zeros->at[zeros->rank++] = constant(0);
    }
    return &attr(o, "offset")->shape;
}
