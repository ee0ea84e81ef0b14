#include "expr.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_TERMS = 64, MAX_WEIGHT = 2000 };
#define MAX_MAGNITUDE ((int64_t)1 << 62)

place expr_place;
static map polynomials, atoms;
static int atom_count;

void forget_exprs(void)
{
    polynomials = atoms = (map){0};
    atom_count = 0;
}

static int64_t checked(bool overflowed, int64_t value)
{
    if (overflowed || value > MAX_MAGNITUDE || value < -MAX_MAGNITUDE)
        fatal_error(expr_place, "a size or an offset here is beyond 2^62");
    return value;
}

static _Noreturn void too_complex(void)
{
    fatal_error(expr_place, format("an expression here is too complex: the limits are %d terms, %d "
                                   "factors and %d parts in all",
                                   MAX_TERMS, MAX_FACTORS, MAX_WEIGHT));
}

/* Constants come last. */
static int compare_terms(const void *first, const void *second)
{
    const term *a = first, *b = second;
    for (int k = 0; k < MAX_FACTORS; k++)
        if (a->factors[k] != b->factors[k])
            return !a->factors[k] ? 1 : !b->factors[k] ? -1 : a->factors[k]->id - b->factors[k]->id;
    return 0;
}

const atom *next_atom(const expr *e, int *cursor)
{
    while (*cursor < e->count * MAX_FACTORS) {
        const atom *a = e->terms[*cursor / MAX_FACTORS].factors[*cursor % MAX_FACTORS];
        *cursor += a ? 1 : MAX_FACTORS - *cursor % MAX_FACTORS;
        if (a)
            return a;
    }
    return NULL;
}

bool is_division(atom_kind kind)
{
    return kind == QUOTIENT || kind == CEILING || kind == REMAINDER;
}

static const expr *polynomial(term *terms, int count)
{
    int kept = 0;
    qsort(terms, (size_t)count, sizeof *terms, compare_terms);
    for (int k = 0; k < count; k++) {
        if (kept && compare_terms(&terms[kept - 1], &terms[k]) == 0) {
            int64_t *sum = &terms[kept - 1].coefficient;
            const bool overflowed = __builtin_add_overflow(*sum, terms[k].coefficient, sum);
            checked(overflowed, *sum);
        } else {
            terms[kept++] = terms[k];
        }
        kept -= terms[kept - 1].coefficient == 0;
    }
    void **found = map_entry(&polynomials, terms, (size_t)kept * sizeof *terms);
    if (*found)
        return *found;
    expr *e = allocate(sizeof *e + (size_t)kept * sizeof *terms);
    memcpy(e->terms, terms, (size_t)kept * sizeof *terms);
    e->count = e->weight = kept;
    EACH_ATOM (a, e) {
        e->weight += a->a ? 1 + a->a->weight + a->b->weight : 1;
        e->reads |= a->kind == ELEMENT || (a->a && (a->a->reads || a->b->reads));
    }
    if (kept > MAX_TERMS || e->weight > MAX_WEIGHT)
        too_complex();
    return *found = e;
}

const expr *constant(int64_t value)
{
    term t = {checked(false, value), {0}};
    return polynomial(&t, 1);
}

const expr *expr_of_term(const term *t)
{
    term copy = *t;
    return polynomial(&copy, 1);
}

const expr *expr_of_atom(const atom *a)
{
    return expr_of_term(&(term){1, {a}});
}

const expr *named_atom(atom_kind kind, const char *name, bool nonnegative)
{
    atom *a = NEW(atom);
    *a = (atom){.kind = kind, .id = atom_count++, .nonnegative = nonnegative, .name = name};
    return expr_of_atom(a);
}

const expr *plus(const expr *a, const expr *b)
{
    term terms[2 * MAX_TERMS];
    memcpy(terms, a->terms, (size_t)a->count * sizeof *terms);
    memcpy(terms + a->count, b->terms, (size_t)b->count * sizeof *terms);
    return polynomial(terms, a->count + b->count);
}

static term product_of(const term *a, const term *b)
{
    term t = {0};
    const bool overflowed = __builtin_mul_overflow(a->coefficient, b->coefficient, &t.coefficient);
    checked(overflowed, t.coefficient);
    for (int i = 0, j = 0;;) {
        const atom *x = i < MAX_FACTORS ? a->factors[i] : NULL,
                   *y = j < MAX_FACTORS ? b->factors[j] : NULL;
        if (!x && !y)
            return t;
        if (i + j == MAX_FACTORS)
            too_complex();
        const bool first = x && (!y || x->id < y->id);
        t.factors[i + j] = first ? x : y;
        ++*(first ? &i : &j);
    }
}

const expr *times(const expr *a, const expr *b)
{
    term terms[2 * MAX_TERMS];
    if (a->count * b->count > 2 * MAX_TERMS)
        too_complex();
    for (int k = 0; k < a->count * b->count; k++)
        terms[k] = product_of(&a->terms[k / b->count], &b->terms[k % b->count]);
    return polynomial(terms, a->count * b->count);
}

const expr *minus(const expr *a, const expr *b)
{
    return plus(a, times(constant(-1), b));
}

bool is_constant(const expr *e)
{
    return e->count == 0 || (e->count == 1 && !e->terms[0].factors[0]);
}

int64_t constant_value(const expr *e)
{
    return e->count ? e->terms[0].coefficient : 0;
}

bool equals(const expr *e, int64_t value)
{
    return is_constant(e) && constant_value(e) == value;
}

bool is_nonnegative(const expr *e)
{
    bool nonnegative = true;
    for (int k = 0; k < e->count; k++)
        nonnegative &= e->terms[k].coefficient > 0;
    EACH_ATOM (a, e)
        nonnegative &= a->nonnegative;
    return nonnegative;
}

bool has_only_strict_symbols(const expr *e)
{
    bool only = true;
    EACH_ATOM (a, e)
        only &= a->kind == SYMBOL && !a->is_loose;
    return only;
}

atom *atom_of(const expr *e)
{
    return e->count == 1 && e->terms[0].coefficient == 1 && !e->terms[0].factors[1]
               ? (atom *)e->terms[0].factors[0]
               : NULL;
}

static bool remove_factor(term *t, const atom *a)
{
    int k = 0;
    while (k < MAX_FACTORS && t->factors[k] != a)
        k++;
    if (k == MAX_FACTORS)
        return false;
    for (; k < MAX_FACTORS; k++)
        t->factors[k] = k + 1 < MAX_FACTORS ? t->factors[k + 1] : NULL;
    return true;
}

const expr *exact_quotient(const expr *a, const expr *b)
{
    term terms[MAX_TERMS];
    if (b->count != 1)
        return a == b && b->count ? constant(1) : NULL;
    for (int k = 0; k < a->count; k++) {
        terms[k] = a->terms[k];
        if (terms[k].coefficient % b->terms[0].coefficient)
            return NULL;
        terms[k].coefficient /= b->terms[0].coefficient;
        EACH_ATOM (factor, b)
            if (!remove_factor(&terms[k], factor))
                return NULL;
    }
    return polynomial(terms, a->count);
}

static const expr *divided(atom_kind kind, const expr *a, const expr *b)
{
    if (!is_constant(b))
        return NULL; /* the division stays, so that its divisor is checked at run time */
    const int64_t divisor = constant_value(b);
    if (divisor <= 0)
        fatal_error(expr_place,
                    format("an expression here divides by %lld; a divisor must be positive",
                           (long long)divisor));
    const expr *exact = exact_quotient(a, b);
    if (exact || !is_constant(a))
        return exact && kind == REMAINDER ? constant(0) : exact;
    const int64_t rest = constant_value(a) % divisor + (constant_value(a) < 0 ? divisor : 0);
    return constant(kind == REMAINDER ? rest
                                      : constant_value(a) / divisor - (constant_value(a) < 0) +
                                            (kind == CEILING));
}

static bool is_at_most(const expr *a, const expr *b)
{
    const atom *x = atom_of(a);
    return is_nonnegative(minus(b, a)) ||
           (x && x->kind == MINIMUM &&
            (is_nonnegative(minus(b, x->a)) || is_nonnegative(minus(b, x->b))));
}

/* Simplifies kind(e, limit), where the limit is a constant and e is another such minimum or maximum
 * plus a constant. So however many views of views are taken, an extent stays min(a, max(M - b, c)).
 * It returns null for any other e. */
static const expr *merged_limits(atom_kind kind, const expr *e, const expr *limit)
{
    const bool is_shifted = e->count == 2 && !e->terms[1].factors[0];
    const atom *inner = atom_of(is_shifted ? expr_of_term(&e->terms[0]) : e);
    if (!inner || !inner->a || is_division(inner->kind) ||
        (kind == MINIMUM && inner->kind == MAXIMUM) ||
        !(is_constant(inner->a) || is_constant(inner->b)))
        return NULL;
    const expr *shift = minus(e, expr_of_atom(inner));
    const expr *rest = plus(is_constant(inner->a) ? inner->b : inner->a, shift);
    const expr *both =
        apply_function(kind, plus(is_constant(inner->a) ? inner->a : inner->b, shift), limit);
    if (kind == MINIMUM)
        return apply_function(MINIMUM, both, rest);
    return inner->kind == MAXIMUM
               ? apply_function(MAXIMUM, rest, both)
               : apply_function(MINIMUM, both, apply_function(MAXIMUM, rest, limit));
}

const expr *apply_function(atom_kind kind, const expr *a, const expr *b)
{
    const expr *simpler = NULL;
    if (is_division(kind))
        simpler = divided(kind, a, b);
    else if (is_at_most(a, b))
        return kind == MINIMUM ? a : b;
    else if (is_at_most(b, a))
        return kind == MINIMUM ? b : a;
    else if (is_constant(a) || is_constant(b))
        simpler = is_constant(a) ? merged_limits(kind, b, a) : merged_limits(kind, a, b);
    if (simpler)
        return simpler;
    const uintptr_t key[] = {kind, (uintptr_t)a, (uintptr_t)b};
    void **found = map_entry(&atoms, key, sizeof key);
    if (!*found) {
        const bool nonnegative =
            kind == REMAINDER ||
            (kind == MAXIMUM ? is_nonnegative(a) || is_nonnegative(b)
                             : is_nonnegative(a) && (kind != MINIMUM || is_nonnegative(b)));
        atom *fresh = *found = NEW(atom);
        *fresh =
            (atom){.kind = kind, .id = atom_count++, .nonnegative = nonnegative, .a = a, .b = b};
    }
    return expr_of_atom(*found);
}

const expr *primitive_part(const expr *e, int64_t *factor)
{
    *factor = 0;
    for (int k = 0; k < e->count; k++)
        for (int64_t other = llabs(e->terms[k].coefficient); other;) {
            const int64_t rest = *factor % other;
            *factor = other;
            other = rest;
        }
    return *factor ? exact_quotient(e, constant(*factor)) : constant(1);
}
