/* Ops that round floats to whole numbers, and keep their dtype. */
#include "../emit/nest.h"
#include "../ir/infer.h"
#include "lowering.h"

static bool infer_rounding(graph *g, op *o)
{
    const tensor *x = input_of(o, 0);
    (void)g;
    return check_float(o, x) && set_result(o, 0, x->dtype, x->shape);
}

static tensor *chosen(const lowering *l, tensor *chooser, tensor *a, tensor *b)
{
    op *o = derive(l, &op_where, chooser);
    add_input(o, a);
    add_input(o, b);
    return finish(l, o);
}

/* Only maps round a float, and they take no f64. That goes through i64, unless it is too large to
 * have a fraction. A zero gets its sign back from x. */
static tensor *lower_rounding(const lowering *l, const op *o)
{
    const operand zero = {.number = "0"}, whole_from = {.number = "4503599627370496"};
    tensor *x = input_of(o, 0);
    if (x->dtype != DT_f64)
        return NULL;
    op *to_integer = derive(l, &op_cast, x);
    set_attr(to_integer, "dtype")->dtype = DT_i64;
    set_attr(to_integer, "round")->word = o->def->name;
    tensor *whole = cast(l, finish(l, to_integer), DT_f64);
    whole = chosen(l, whole, whole, with_scalar(l, &op_mul, x, zero));
    return chosen(l, with_scalar(l, &op_less, unary(l, &op_abs, x), whole_from), whole, x);
}

#define ROUNDING_OP(id, formula)                                                                   \
    const op_def op_##id = {.name = #id,                                                           \
                            .min_inputs = 1,                                                       \
                            .max_inputs = 1,                                                       \
                            .results = 1,                                                          \
                            .pattern = ELEMENTWISE,                                                \
                            .lanes = formula,                                                      \
                            .prefers_map = true,                                                   \
                            .infer = infer_rounding,                                               \
                            .lower = lower_rounding,                                               \
                            .emit_tile = emit_map}

ROUNDING_OP(floor, "pto_vfloor($0)");
ROUNDING_OP(ceil, "-pto_vfloor(-$0)");
ROUNDING_OP(rint, "pto_vrint($0)");
