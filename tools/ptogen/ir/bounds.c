#include "bounds.h"

#include <stdlib.h>

enum { MAX_CASE_SPLITS = 6, SMALL_TERMS = 16, SMALL_COEFFICIENT = 1 << 30 };

static const expr *bound(const expr *e, bool upper);

static const expr *atom_bound(const atom *a, bool upper)
{
    if (!expr_of_atom(a)->reads)
        return expr_of_atom(a);
    if (!upper && a->nonnegative)
        return constant(0);
    if (a->kind == ELEMENT)
        return NULL;
    if (a->kind == REMAINDER)
        return bound(a->b, true);
    const expr *first = bound(a->a, upper);
    if (is_division(a->kind)) /* which moves a number towards 0 */
        return !first || a->nonnegative
                   ? first
                   : apply_function(upper ? MAXIMUM : MINIMUM, first, constant(0));
    const expr *second = bound(a->b, upper);
    if (first && second)
        return apply_function(a->kind, first, second);
    return upper != (a->kind == MINIMUM) ? NULL : first ? first : second;
}

/* A product is bounded factor by factor if no factor is negative, or if only one reads a tensor and
 * none of the others is negative. */
static const expr *term_bound(const term *t, bool upper)
{
    const expr *whole = expr_of_term(t), *product = constant(t->coefficient);
    int reading = 0, signed_reading = 0, signed_others = 0;
    EACH_ATOM (a, whole) {
        const bool reads = expr_of_atom(a)->reads;
        reading += reads;
        *(reads ? &signed_reading : &signed_others) += !a->nonnegative;
    }
    if (!reading)
        return whole;
    if (signed_others || (signed_reading && reading > 1))
        return NULL;
    EACH_ATOM (a, whole) {
        const expr *factor = atom_bound(a, upper == (t->coefficient > 0));
        if (!factor)
            return NULL;
        product = times(product, factor);
    }
    return product;
}

static const expr *bound(const expr *e, bool upper)
{
    const expr *sum = e->reads ? constant(0) : e;
    for (int k = 0; e->reads && k < e->count; k++) {
        const expr *part = term_bound(&e->terms[k], upper);
        if (!part)
            return NULL;
        sum = plus(sum, part);
    }
    return sum;
}

const expr *upper_bound(const expr *e)
{
    return bound(e, true);
}

/* Arithmetic on these cannot pass the limits of an expression. */
static bool is_small(const expr *e)
{
    for (int k = 0; k < e->count; k++)
        if (llabs(e->terms[k].coefficient) > SMALL_COEFFICIENT)
            return false;
    return e->count <= SMALL_TERMS;
}

static const expr *substituted(const expr *e, const term *t, const expr *value)
{
    return plus(minus(e, expr_of_term(t)), times(constant(t->coefficient), value));
}

/* Replaces a minimum or a maximum with each of its arguments in turn. Both cases must hold, unless
 * the replacement can only lower the sum. */
static bool proves_nonnegative(const expr *e, int splits_left)
{
    if (is_nonnegative(e) || !splits_left || !is_small(e))
        return is_nonnegative(e);
    const term *last = NULL; /* a later atom may hold an earlier one, so it is split first */
    for (const term *t = e->terms; t < e->terms + e->count; t++) {
        const atom *a = t->factors[1] ? NULL : t->factors[0];
        if (a && a->a && is_small(a->a) && is_small(a->b) &&
            (!is_division(a->kind) ||
             (t->coefficient < 0 && (a->kind == REMAINDER || a->nonnegative))))
            last = t;
    }
    if (!last)
        return false;
    const atom *a = last->factors[0];
    if (is_division(a->kind)) {
        const expr *most = a->kind == REMAINDER ? minus(a->b, constant(1)) : a->a;
        return proves_nonnegative(substituted(e, last, most), splits_left - 1);
    }
    const bool needs_both = (last->coefficient > 0) == (a->kind == MINIMUM);
    const bool first = proves_nonnegative(substituted(e, last, a->a), splits_left - 1);
    return first == needs_both ? proves_nonnegative(substituted(e, last, a->b), splits_left - 1)
                               : first;
}

static bool is_always_at_most(const expr *e, int64_t most)
{
    return is_small(e) && proves_nonnegative(minus(constant(most), e), MAX_CASE_SPLITS);
}

bool is_always_negative(const expr *e)
{
    return is_always_at_most(e, -1);
}

bool is_never_zero(const expr *e)
{
    const term *last = e->count ? &e->terms[e->count - 1] : NULL;
    const int64_t offset = last && !last->factors[0] ? last->coefficient : 0;
    int64_t divisor = 0;
    primitive_part(minus(e, constant(offset)), &divisor);
    return (divisor && offset % divisor) || is_always_negative(e) ||
           is_always_negative(minus(constant(0), e));
}

bool is_repeated(const expr *extent, const expr *to)
{
    return is_constant(extent) ? equals(extent, 1) : extent != to && is_always_at_most(extent, 1);
}
