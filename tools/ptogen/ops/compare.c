/* Comparisons, which broadcast and give 0 or 1 in u8. One input may be a number. */
#include "../emit/nest.h"
#include "../ir/infer.h"
#include "ops.h"

static bool infer_comparison(graph *g, op *o)
{
    const bool is_valid = op_add.infer(g, o);
    result_of(o)->dtype = DT_u8;
    return is_valid;
}

/* A map compares in f32, which does not hold every wide integer. */
static bool comparison_allows_map(const op *o)
{
    const dtype dt = operand_dtype(o);
    return is_float(dt) || dtype_bytes(dt) <= 2;
}

/* `mirrored` is the mode with its sides swapped, for a number on the left. */
static void emit_comparison(nest *n, const op *o, const char *mode, const char *mirrored)
{
    const form shaped = form_of(n, result_of(o));
    value *a = input_value(n, o, 0), *b = input_value(n, o, 1);
    a = a ? expanded_input(n, o, 0, a) : NULL;
    b = b ? expanded_input(n, o, 1, b) : NULL;
    value *mask = new_tile(n, DT_u8, shaped), *ones = new_tile(n, DT_u8, shaped);
    if (a && b)
        line(n->f, "pto_tcmp(%s, %s, %s, %s);", mask->ref, a->ref, b->ref, mode);
    else if (a || b)
        line(n->f, "pto_tcmps(%s, %s, %s, %s);", mask->ref, (a ? a : b)->ref,
             scalar_parameter(n->f, o->in.items[a ? 1 : 0], operand_dtype(o)), a ? mode : mirrored);
    release(n, a);
    release(n, b);
    const char *rows = valid_rows(n);
    line(n->f, "pto_texpands(%s, 1, %s, %s);", ones->ref, rows,
         shaped == COLUMN ? "1" : valid_columns(n));
    release(n, ones);
    line(n->f, "pto_tsels(%s, %s, %s, 0);", result_value(n, o)->ref, mask->ref, ones->ref);
    release(n, mask);
}

#define COMPARISON_OP(id, sign, mode, mirrored)                                                    \
    static void emit_##id(nest *n, const op *o)                                                    \
    {                                                                                              \
        emit_comparison(n, o, "PTO_" #mode, "PTO_" #mirrored);                                     \
    }                                                                                              \
    const op_def op_##id = {.name = #id,                                                           \
                            .min_inputs = 2,                                                       \
                            .max_inputs = 2,                                                       \
                            .results = 1,                                                          \
                            .takes_numbers = true,                                                 \
                            .pattern = ELEMENTWISE,                                                \
                            .lanes = "pto_vselect($0 " #sign " $1, 1, 0)",                         \
                            .allows_map = comparison_allows_map,                                   \
                            .compares = true,                                                      \
                            .infer = infer_comparison,                                             \
                            .emit_tile = emit_##id}

COMPARISON_OP(equal, ==, EQ, EQ);
COMPARISON_OP(not_equal, !=, NE, NE);
COMPARISON_OP(less, <, LT, GT);
COMPARISON_OP(less_equal, <=, LE, GE);
COMPARISON_OP(greater, >, GT, LT);
COMPARISON_OP(greater_equal, >=, GE, LE);
