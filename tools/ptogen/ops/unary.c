/* Elementwise ops of one input. */
#include "../emit/nest.h"
#include "../ir/infer.h"
#include "ops.h"

static bool infer_unary(graph *g, op *o)
{
    (void)g;
    return set_result(o, 0, input_of(o, 0)->dtype, input_of(o, 0)->shape);
}

static bool infer_float_unary(graph *g, op *o)
{
    return check_float(o, input_of(o, 0)) && infer_unary(g, o);
}

/* Writes the tile op of the same name. */
static void emit_unary(nest *n, const op *o)
{
    emit_unary_call(n, o, o->def->name);
}

#define UNARY_OP(id, ...)                                                                          \
    const op_def op_##id = {.name = #id,                                                           \
                            .min_inputs = 1,                                                       \
                            .max_inputs = 1,                                                       \
                            .results = 1,                                                          \
                            .pattern = ELEMENTWISE,                                                \
                            .emit_tile = emit_unary,                                               \
                            __VA_ARGS__}

UNARY_OP(abs, .infer = infer_unary, .lanes = "pto_vabs($0)", .selects = true);
UNARY_OP(neg, .infer = infer_unary, .lanes = "-$0", .selects = true);
UNARY_OP(relu, .infer = infer_unary, .lanes = "pto_vmax($0, 0)", .selects = true);
UNARY_OP(sqrt, .infer = infer_float_unary, .lanes = "pto_vsqrt($0)");
UNARY_OP(rsqrt, .infer = infer_float_unary, .lanes = "pto_vrsqrt($0)");
UNARY_OP(recip, .infer = infer_float_unary, .lanes = "1 / $0");

/* A function of floats that the library has as pto_tNAME and as pto_vNAME. */
#define MATH_OP(id)                                                                                \
    UNARY_OP(id, .infer = infer_float_unary, .lanes = "pto_v" #id "($0)", .is_costly = true)

MATH_OP(exp);
MATH_OP(log);
MATH_OP(tanh);
MATH_OP(sigmoid);
MATH_OP(erf);
MATH_OP(sin);
MATH_OP(cos);
MATH_OP(gelu);
MATH_OP(gelu_tanh);
MATH_OP(silu);

static bool infer_cast(graph *g, op *o)
{
    const tensor *a = input_of(o, 0);
    const dtype dt = attr(o, "dtype")->dtype;
    (void)g;
    if (is_float(dt) && dt == a->dtype && !equal(attr(o, "round")->word, "none"))
        return error_at(o->where, "'round' is to the new dtype, so here it does nothing; for whole "
                                  "numbers, cast to an integer and back");
    return set_result(o, 0, dt, a->shape);
}

/* A map widens its sources to f32 and rounds to nearest. That would round a wide integer twice on
 * its way to a half. */
static bool cast_allows_map(const op *o)
{
    const dtype from = input_of(o, 0)->dtype;
    return index_among(attr(o, "round")->word, "none rint") >= 0 &&
           !(is_integer(from) && dtype_bytes(from) > 2 && is_half(result_of(o)->dtype));
}

static void emit_cast(nest *n, const op *o)
{
    value *a = input_value(n, o, 0);
    release(n, a);
    line(n->f, "pto_tcvt(%s, %s, %s);", result_value(n, o)->ref, a->ref,
         constant_code("PTO_CAST_", attr(o, "round")->word));
}

const op_def op_cast = {
    .name = "cast",
    .min_inputs = 1,
    .max_inputs = 1,
    .results = 1,
    .attributes = ATTRIBUTES({"dtype", DTYPE_ATTR, .required = true},
                             {"round", WORD_ATTR, .words = "none rint round floor ceil trunc odd",
                              .noun = "a rounding mode"}),
    .pattern = ELEMENTWISE,
    .lanes = "$0",
    .allows_map = cast_allows_map,
    .infer = infer_cast,
    .emit_tile = emit_cast,
};
