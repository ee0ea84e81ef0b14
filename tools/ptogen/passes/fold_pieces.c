/* Finds the norms and GELU where a graph spells them out. Halves are left alone, as each of their
 * ops rounds. */
#include "matching.h"
#include "passes.h"

#include <math.h>

/* The ops that have been matched on the way up from `last`. */
typedef struct {
    op *last;
    list pieces;
} match;

static bool may_match(const op *o)
{
    return !o->scope && !o->tile[0] && is_float(result_of(o)->dtype) &&
           !is_half(result_of(o)->dtype);
}

static op *piece(match *m, const op_def *def, const tensor *t)
{
    op *o = made_by(def, t, m->last);
    if (o)
        append(&m->pieces, o);
    return o;
}

/* The input of such a piece. */
static tensor *under(match *m, const op_def *def, const tensor *t)
{
    const op *o = piece(m, def, t);
    return o ? input_of(o, 0) : NULL;
}

static void become(const match *m, const op_def *def, tensor *x)
{
    turn_into(m->last, def);
    add_input(m->last, x);
    EACH (op, o, m->pieces)
        take_over(m->last, o);
}

/* Whether it is that constant, rounded to five digits or more. */
static bool is_about(double value, double constant)
{
    return fabs(value - constant) <= 1e-5 * constant;
}

/* factor * x^power * gate^gates. The factor is NaN for anything else. */
typedef struct {
    double factor;
    int power, gates;
} monomial;

static monomial monomial_of(match *m, const tensor *t, const tensor *x, const tensor *gate,
                            int depth);

static monomial monomial_made_by(match *m, const op *o, const tensor *x, const tensor *gate,
                                 int depth)
{
    double number = 0;
    const tensor *other = tensor_and_number(o, &number);
    if (!other && o->def == &op_mul) {
        const monomial a = monomial_of(m, input_of(o, 0), x, gate, depth),
                       b = monomial_of(m, input_of(o, 1), x, gate, depth);
        return (monomial){a.factor * b.factor, a.power + b.power, a.gates + b.gates};
    }
    if (!other || (o->def != &op_mul && other != input_of(o, 0)))
        return (monomial){NAN, 0, 0};
    if (o->def == &op_pow)
        return other == x && (number == 2 || number == 3) ? (monomial){1, (int)number, 0}
                                                          : (monomial){NAN, 0, 0};
    monomial scaled = monomial_of(m, other, x, gate, depth);
    scaled.factor *= o->def == &op_mul ? number : 1 / number;
    return scaled;
}

static monomial monomial_of(match *m, const tensor *t, const tensor *x, const tensor *gate,
                            int depth)
{
    static const op_def *const defs[] = {&op_mul, &op_div, &op_pow};
    if (t && (t == x || t == gate))
        return (monomial){1, t == x, t == gate};
    for (int k = 0; t && depth > 0 && k < COUNT_OF(defs); k++)
        if (piece(m, defs[k], t))
            return monomial_made_by(m, t->producer, x, gate, depth - 1);
    return (monomial){NAN, 0, 0};
}

static bool is_multiple_of_power(match *m, const tensor *t, double factor, const tensor *x,
                                 int power)
{
    enum { DEEPEST = 3 };
    const monomial found = monomial_of(m, t, x, NULL, DEEPEST);
    return found.power == power && is_about(found.factor, factor);
}

/* If `t` is that multiple of a tensor, the tensor. */
static tensor *unscaled(match *m, const tensor *t, double factor)
{
    tensor *x = NULL;
    double found = 0;
    const op *o = made_by_scaling(t, m->last, &x, &found);
    return o && is_about(found, factor) && piece(m, o->def, t) ? x : NULL;
}

/* If the gate is 1 + erf(x / sqrt(2)), or 1 + tanh(sqrt(2 / pi) * (x + 0.044715 * x^3)), this gives
 * x and the op. */
static tensor *gated_input(match *m, const tensor *gate, const op_def **def)
{
    double one = 0;
    const tensor *curve = tensor_and_number(piece(m, &op_add, gate), &one);
    tensor *x = unscaled(m, under(m, &op_erf, curve), 0.7071067811865476);
    const op *sum = piece(m, &op_add, unscaled(m, under(m, &op_tanh, curve), 0.7978845608028654));
    *def = x ? &op_gelu : &op_gelu_tanh;
    for (int side = 0; sum && side < 2; side++)
        if (is_multiple_of_power(m, input_of(sum, !side), 0.044715, input_of(sum, side), 3))
            x = input_of(sum, side);
    return one == 1 ? x : NULL;
}

static bool fold_gelu_gated_by(op *o, const tensor *gate)
{
    match m = {o, {0}};
    const op_def *def = NULL;
    tensor *x = gated_input(&m, gate, &def);
    const monomial whole = x ? monomial_made_by(&m, o, x, gate, 1) : (monomial){0};
    if (whole.factor != 0.5 || whole.power != 1 || whole.gates != 1)
        return false;
    become(&m, def, x);
    return true;
}

/* It is x, a half and the gate, multiplied in any order. */
static void fold_gelu(op *o)
{
    for (int side = 0; may_match(o) && side < 2; side++) {
        const op *inner = made_by(&op_mul, input_of(o, side), o);
        if (fold_gelu_gated_by(o, input_of(o, side)) ||
            (inner && (fold_gelu_gated_by(o, input_of(inner, 0)) ||
                       fold_gelu_gated_by(o, input_of(inner, 1)))))
            return;
    }
}

static const op *mean_piece(match *m, const tensor *t)
{
    const op *o = piece(m, &op_reduce_mean, t);
    return o && attr(o, "keepdims")->flag ? o : NULL;
}

/* What a product is divided by the square root of. */
static const tensor *radicand(match *m, const tensor *t)
{
    if (m->last->def == &op_div)
        return under(m, &op_sqrt, t);
    const tensor *inverted = under(m, &op_recip, t);
    return inverted ? under(m, &op_sqrt, inverted) : under(m, &op_rsqrt, t);
}

/* x over the root of its mean square and epsilon is an rmsnorm, or a layernorm if x was centred. */
static bool fold_norm_of(op *o, int side)
{
    match m = {o, {0}};
    tensor *x = input_of(o, side);
    double epsilon = 0;
    const op *guard = piece(&m, &op_add, radicand(&m, input_of(o, !side)));
    const op *variance = mean_piece(&m, tensor_and_number(guard, &epsilon));
    const monomial squares =
        variance ? monomial_of(&m, input_of(variance, 0), x, NULL, 1) : (monomial){0};
    if (!variance || squares.factor != 1 || squares.power != 2)
        return false;
    const unsigned axes = attr(variance, "axis")->axes;
    const op *centring = piece(&m, &op_sub, x);
    const op *mean = centring ? mean_piece(&m, input_of(centring, 1)) : NULL;
    const bool is_centred =
        mean && input_of(mean, 0) == input_of(centring, 0) && attr(mean, "axis")->axes == axes;
    become(&m, is_centred ? &op_layernorm : &op_rmsnorm, is_centred ? input_of(mean, 0) : x);
    set_attr(o, "axis")->axes = axes;
    set_attr(o, "epsilon")->scalar = *(const operand *)guard->in.items[input_of(guard, 0) != NULL];
    return true;
}

static void fold_norm(op *o)
{
    if (may_match(o) && !fold_norm_of(o, 0) && o->def == &op_mul)
        fold_norm_of(o, 1);
}

void fold_pieces(graph *g)
{
    EACH (op, o, g->ops) {
        if (o->def == &op_mul)
            fold_gelu(o);
        if (o->def == &op_mul || o->def == &op_div)
            fold_norm(o);
    }
}
