/* Elementwise ops of two inputs, which broadcast. One of them may be a number. */
#include "../emit/nest.h"
#include "../ir/effects.h"
#include "../ir/infer.h"
#include "lowering.h"

static bool infer_binary(graph *g, op *o)
{
    const tensor *a = input_of(o, 0), *b = input_of(o, 1), *either = a ? a : b;
    shape both;
    (void)g;
    if (!either)
        return error_at(o->where, "%s needs a tensor, not two numbers", o->def->name);
    if (!a || !b)
        return check_scalar(o, o->in.items[a ? 1 : 0], either->dtype) &&
               set_result(o, 0, either->dtype, either->shape);
    if (!check_same_dtype(o, a, b))
        return false;
    if (!broadcast(o, &a->shape, &b->shape, &both))
        return error_at(o->where, "the shapes do not broadcast: %s and %s", describe_tensor(a),
                        describe_tensor(b));
    return set_result(o, 0, a->dtype, both);
}

static bool infer_float_binary(graph *g, op *o)
{
    const tensor *either = input_of(o, 0) ? input_of(o, 0) : input_of(o, 1);
    return (!either || check_float(o, either)) && infer_binary(g, o);
}

/* Whether an input is a half widened to f32, whose rows the op repeats, as a norm does a weight. */
static bool is_widened_row(const op *o, const tensor *t)
{
    const shape *whole = &result_of(o)->shape;
    if (!t || !t->producer || t->producer->def != &op_cast || t->producer->scope != o->scope)
        return false;
    const tensor *half = input_of(t->producer, 0);
    return t->dtype == DT_f32 && is_half(half->dtype) && !is_mutable(half) &&
           !same_shape(&t->shape, whole) &&
           extent_from_end(&t->shape, 0) == extent_from_end(whole, 0) &&
           !equals(extent_from_end(whole, 0), 1);
}

/* Such an input is repeated first and widened after, so that both can join the op's map. */
static tensor *repeat_widened_rows(const lowering *l, const op *o)
{
    tensor *inputs[] = {input_of(o, 0), input_of(o, 1)};
    if (!o->def->lanes || !(is_widened_row(o, inputs[0]) || is_widened_row(o, inputs[1])))
        return NULL;
    for (int k = 0; k < COUNT_OF(inputs); k++) {
        if (!is_widened_row(o, inputs[k]))
            continue;
        op *repeat = derive(l, &op_expand, input_of(inputs[k]->producer, 0));
        set_attr(repeat, "shape")->shape = result_of(o)->shape;
        EACH (op, earlier, inputs[k]->producer->after)
            append(&repeat->after, earlier);
        inputs[k] = widened(l, finish(l, repeat));
    }
    return binary(l, o->def, inputs[0], inputs[1]);
}

/* Squares and cubes are products, which are far cheaper and can join a map. */
static tensor *lower_pow(const lowering *l, const op *o)
{
    tensor *x = input_of(o, 0);
    const char *exponent = ((const operand *)o->in.items[1])->number;
    if (!exponent || index_among(exponent, "2 3") < 0)
        return NULL;
    x = widened(l, x);
    tensor *square = binary(l, &op_mul, x, x);
    return cast(l, equal(exponent, "2") ? square : binary(l, &op_mul, square, x),
                result_of(o)->dtype);
}

static tensor *lower_binary(const lowering *l, const op *o)
{
    return o->def == &op_pow ? lower_pow(l, o) : repeat_widened_rows(l, o);
}

/* The operands of one call. A number has no value, and is in `scalar`. */
typedef struct {
    value *a, *b;
    const char *scalar, *result;
} operands;

static operands finish_operands(nest *n, const op *o, value *a, value *b)
{
    operands x = {a, b, NULL, NULL};
    if (!a || !b)
        x.scalar = scalar_parameter(n->f, o->in.items[a ? 1 : 0], result_of(o)->dtype);
    release(n, a);
    release(n, b);
    x.result = result_value(n, o)->ref;
    return x;
}

static operands operands_of(nest *n, const op *o)
{
    value *a = input_value(n, o, 0), *b = input_value(n, o, 1);
    return finish_operands(n, o, a, b);
}

/* Writes pto_tNAME, pto_trowexpandNAME for a column, or pto_tNAMEs for a number, which goes last.
 */
static void emit_call(nest *n, const char *name, operands x)
{
    if (x.a && x.b)
        line(n->f, "pto_t%s%s(%s, %s, %s);", x.a->form != x.b->form ? "rowexpand" : "", name,
             x.result, x.a->ref, x.b->ref);
    else if (x.a || x.b)
        line(n->f, "pto_t%ss(%s, %s, %s);", name, x.result, (x.a ? x.a : x.b)->ref, x.scalar);
}

static void emit_commutative(nest *n, const op *o)
{
    emit_call(n, o->def->name, operands_of(n, o));
}

static void emit_sub(nest *n, const op *o)
{
    const operands x = operands_of(n, o);
    if (x.a) {
        emit_call(n, "sub", x);
    } else {
        line(n->f, "pto_tneg(%s, %s);", x.result, x.b->ref);
        line(n->f, "pto_tadds(%s, %s, %s);", x.result, x.result, x.scalar);
    }
}

static void emit_div(nest *n, const op *o)
{
    const operands x = operands_of(n, o);
    if (x.a)
        emit_call(n, "div", x);
    else
        line(n->f, "pto_tdivs_rev(%s, %s, %s);", x.result, x.scalar, x.b->ref);
}

/* The library has no power or remainder of a number, and none with a column. */
static void emit_expanded(nest *n, const op *o)
{
    value *a = input_value(n, o, 0), *b = input_value(n, o, 1);
    a = expanded_input(n, o, 0, a);
    b = b ? expanded_input(n, o, 1, b) : NULL;
    emit_call(n, o->def == &op_mod ? "rem" : o->def->name, finish_operands(n, o, a, b));
}

/* The library has e^(a - b) only with a column. Like that, the general case must give 0 where a is
 * -infinity, even if b is too. */
static void emit_expdif(nest *n, const op *o)
{
    const form shaped = form_of(n, result_of(o));
    value *a = input_value(n, o, 0), *b = input_value(n, o, 1);
    if (a && b && (a->form == COLUMN || b->form == COLUMN)) {
        const operands x = finish_operands(n, o, a, b);
        line(n->f, "pto_trowexpandexpdif(%s, %s, %s);", x.result, a->ref, b->ref);
        return;
    }
    a = expanded_input(n, o, 0, a);
    b = expanded_input(n, o, 1, b);
    value *mask = new_tile(n, DT_u8, shaped), *difference = new_tile(n, a->dtype, shaped);
    line(n->f, "pto_tcmps(%s, %s, -INFINITY, PTO_NE);", mask->ref, a->ref);
    line(n->f, "pto_tsub(%s, %s, %s);", difference->ref, a->ref, b->ref);
    line(n->f, "pto_tsel(%s, %s, %s, %s);", difference->ref, mask->ref, difference->ref, a->ref);
    release(n, a);
    release(n, b);
    line(n->f, "pto_texp(%s, %s);", result_value(n, o)->ref, difference->ref);
    release(n, mask);
    release(n, difference);
}

#define BINARY_OP(id, ...)                                                                         \
    const op_def op_##id = {.name = #id,                                                           \
                            .min_inputs = 2,                                                       \
                            .max_inputs = 2,                                                       \
                            .results = 1,                                                          \
                            .takes_numbers = true,                                                 \
                            .pattern = ELEMENTWISE,                                                \
                            .lower = lower_binary,                                                 \
                            __VA_ARGS__}

BINARY_OP(add, .lanes = "$0 + $1", .infer = infer_binary, .emit_tile = emit_commutative);
BINARY_OP(sub, .lanes = "$0 - $1", .infer = infer_binary, .emit_tile = emit_sub);
BINARY_OP(mul, .lanes = "$0 * $1", .infer = infer_binary, .emit_tile = emit_commutative);
BINARY_OP(div, .lanes = "$0 / $1", .infer = infer_binary, .emit_tile = emit_div,
          .is_costly_for_integers = true);
BINARY_OP(max, .lanes = "pto_vmax($0, $1)", .selects = true, .infer = infer_binary,
          .emit_tile = emit_commutative);
BINARY_OP(min, .lanes = "pto_vmin($0, $1)", .selects = true, .infer = infer_binary,
          .emit_tile = emit_commutative);
BINARY_OP(pow, .infer = infer_binary, .emit_tile = emit_expanded, .is_costly = true);
BINARY_OP(mod, .infer = infer_binary, .emit_tile = emit_expanded, .is_costly = true);
BINARY_OP(fmod, .infer = infer_binary, .emit_tile = emit_expanded, .is_costly = true);
BINARY_OP(expdif, .lanes = "pto_vexpdif($0, $1)", .prefers_map = true, .infer = infer_float_binary,
          .emit_tile = emit_expdif, .is_costly = true);
