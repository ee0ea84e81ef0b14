/* Whatever is simplified or proved of a random expression holds for every value of its symbols. */
#include <criterion/criterion.h>

#include "../../../tools/ptogen/ir/bounds.h"

/* M and N are extents, and e is an element of a tensor, so it may be negative. */
enum { VARIABLES = 3, SIDE = 7, POINTS = SIDE * SIDE * SIDE, ROUNDS = 4000 };

typedef struct {
    const expr *e;
    int64_t values[POINTS]; /* worked out without it */
} sample;

static uint64_t state;
static const expr *variables[VARIABLES];

static int below(int limit)
{
    state = state * 6364136223846793005U + 1442695040888963407U;
    return (int)((state >> 33) % (uint64_t)limit);
}

static int64_t variable_at(int which, int point)
{
    return which == 0   ? point % SIDE
           : which == 1 ? point / SIDE % SIDE
                        : point / SIDE / SIDE * 2 - 5;
}

static int64_t function_of(atom_kind kind, int64_t a, int64_t b)
{
    if (kind == MINIMUM || kind == MAXIMUM)
        return (a < b) == (kind == MINIMUM) ? a : b;
    const int64_t rest = (a % b + b) % b;
    return kind == REMAINDER ? rest : (a - rest) / b + (kind == CEILING && rest);
}

static int64_t evaluate(const expr *e, int point)
{
    int64_t sum = 0;
    for (const term *t = e->terms; t < e->terms + e->count; t++) {
        int64_t product = t->coefficient;
        for (const atom *const *a = t->factors; a < t->factors + MAX_FACTORS && *a; a++)
            product *= (*a)->a ? function_of((*a)->kind, evaluate((*a)->a, point),
                                             evaluate((*a)->b, point))
                               : variable_at((*a)->id, point);
        sum += product;
    }
    return sum;
}

static sample leaf(int which, int64_t number)
{
    sample s = {which < VARIABLES ? variables[which] : constant(number), {0}};
    for (int p = 0; p < POINTS; p++)
        s.values[p] = which < VARIABLES ? variable_at(which, p) : number;
    return s;
}

static sample random_sample(int depth)
{
    static const atom_kind kinds[] = {MINIMUM,  MAXIMUM, MINIMUM,  MAXIMUM,
                                      QUOTIENT, CEILING, REMAINDER};
    const int choice = below(COUNT_OF(kinds) + 4) - 4, which = below(VARIABLES + 2);
    if (depth == 0)
        return leaf(which, below(9) - 3);
    sample a = random_sample(depth - 1);
    const sample b = choice >= 0 && is_division(kinds[choice])
                         ? leaf(VARIABLES, 1 + below(3))
                         : random_sample(below(2) * below(depth));
    a.e = choice >= 0 ? apply_function(kinds[choice], a.e, b.e)
                      : (choice == -1   ? times
                         : choice == -2 ? plus
                                        : minus)(a.e, b.e);
    for (int p = 0; p < POINTS; p++) {
        const int64_t x = a.values[p], y = b.values[p];
        a.values[p] = choice >= 0    ? function_of(kinds[choice], x, y)
                      : choice == -1 ? x * y
                      : choice == -2 ? x + y
                                     : x - y;
    }
    return a;
}

typedef struct {
    const expr *bound;
    bool negative, nonzero, at_most_one;
} claims;

static bool holds_at(const sample *s, const claims *c, int point)
{
    const int64_t value = s->values[point];
    return evaluate(s->e, point) == value && (!is_nonnegative(s->e) || value >= 0) &&
           (!c->bound || evaluate(c->bound, point) >= value) && (!c->negative || value < 0) &&
           (!c->nonzero || value != 0) && (!c->at_most_one || value <= 1);
}

Test(expr, simplifications_and_bounds_are_true, .fini = release_all)
{
    int bounded = 0, negative = 0;
    forget_exprs();
    variables[0] = named_atom(SYMBOL, "M", true);
    variables[1] = named_atom(SYMBOL, "N", true);
    variables[2] = named_atom(ELEMENT, "e", false);
    for (int round = 0; round < ROUNDS; round++) {
        const sample s = random_sample(1 + round % 5);
        const expr *bound = upper_bound(s.e);
        const claims c = {bound, is_always_negative(s.e), is_never_zero(s.e),
                          is_repeated(s.e, NULL)};
        int point = 0;
        while (point < POINTS && holds_at(&s, &c, point))
            point++;
        cr_assert(point == POINTS && !(bound && bound->reads), "%s, with the bound %s, at point %d",
                  expr_text(s.e), bound ? expr_text(bound) : "none", point);
        bounded += bound && s.e->reads;
        negative += c.negative && !is_constant(s.e);
    }
    cr_expect_gt(bounded, ROUNDS / 20);
    cr_expect_gt(negative, ROUNDS / 100);
}
