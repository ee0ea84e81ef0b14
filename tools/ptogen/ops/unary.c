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

/* Writes the library's op of the same name, pto_tNAME. */
static void emit_unary(nest *n, const op *o)
{
    value *a = input_value(n, o, 0);
    release(n, a);
    line(n->f, "pto_t%s(%s, %s);", o->def->name, result_value(n, o)->ref, a->ref);
}

#define UNARY_OP(id, ...)                                                                          \
    const op_def op_##id = {.name = #id,                                                           \
                            .min_inputs = 1,                                                       \
                            .max_inputs = 1,                                                       \
                            .results = 1,                                                          \
                            .pattern = ELEMENTWISE,                                                \
                            .emit_tile = emit_unary,                                               \
                            __VA_ARGS__}

UNARY_OP(abs, .infer = infer_unary);
UNARY_OP(neg, .infer = infer_unary);
UNARY_OP(relu, .infer = infer_unary);
UNARY_OP(exp, .infer = infer_float_unary, .is_costly = true);
UNARY_OP(log, .infer = infer_float_unary, .is_costly = true);
UNARY_OP(sqrt, .infer = infer_float_unary);
UNARY_OP(rsqrt, .infer = infer_float_unary);
UNARY_OP(recip, .infer = infer_float_unary);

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
    .infer = infer_cast,
    .emit_tile = emit_cast,
};
