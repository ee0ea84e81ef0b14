/* Ops that choose between two values: by a condition, as numpy.where does, or by position. */
#include "../emit/nest.h"
#include "../ir/infer.h"
#include "ops.h"

static bool infer_where(graph *g, op *o)
{
    const tensor *chooser = input_of(o, 0), *a = input_of(o, 1), *b = input_of(o, 2),
                 *either = a ? a : b;
    (void)g;
    if (!chooser || !either)
        return error_at(
            o->where, "where needs a tensor as its condition, and as at least one of its choices");
    if (a && b ? !check_same_dtype(o, a, b)
               : !check_scalar(o, o->in.items[a ? 2 : 1], either->dtype))
        return false;
    shape all = chooser->shape;
    for (int k = 1; k < o->in.count; k++) {
        const shape so_far = all;
        if (input_of(o, k) && !broadcast(o, &so_far, &input_of(o, k)->shape, &all))
            return error_at(o->where, "%s, which does not broadcast with %s",
                            describe_tensor(input_of(o, k)), shape_text(&so_far));
    }
    return set_result(o, 0, either->dtype, all);
}

/* A mask has a bit for each element, so a tile of u8 with the same capacity holds it. */
static void emit_where(nest *n, const op *o)
{
    value *inputs[3];
    for (int k = 0; k < COUNT_OF(inputs); k++)
        inputs[k] = expanded_input(n, o, k, input_value(n, o, k));
    value *mask = new_tile(n, DT_u8, inputs[0]->form);
    line(n->f, "pto_tcmps(%s, %s, 0, PTO_NE);", mask->ref, inputs[0]->ref);
    for (int k = 0; k < COUNT_OF(inputs); k++)
        release(n, inputs[k]);
    line(n->f, "pto_tsel(%s, %s, %s, %s);", result_value(n, o)->ref, mask->ref, inputs[1]->ref,
         inputs[2]->ref);
    release(n, mask);
}

const op_def op_where = {
    .name = "where",
    .min_inputs = 3,
    .max_inputs = 3,
    .results = 1,
    .takes_numbers = true,
    .pattern = ELEMENTWISE,
    .lanes = "pto_vselect($0 != 0, $1, $2)",
    .selects = true,
    .prefers_map = true,
    .infer = infer_where,
    .emit_tile = emit_where,
};

static bool check_matrix(const op *o)
{
    const tensor *x = input_of(o, 0);
    return x->shape.rank >= 2 ||
           error_at(o->where, "%s needs two axes, but %s", o->def->name, describe_tensor(x));
}

/* By default the last row sees every column, as new queries do the keys of a cache. */
static bool infer_causal_mask(graph *g, op *o)
{
    const tensor *x = input_of(o, 0);
    (void)g;
    if (!check_matrix(o))
        return false;
    if (!attr(o, "diagonal")->is_set)
        set_attr(o, "diagonal")->expr =
            minus(extent_from_end(&x->shape, 0), extent_from_end(&x->shape, 1));
    if (!attr(o, "value")->is_set)
        set_attr(o, "value")->scalar.number = "-inf";
    return check_float(o, x) && check_scalar(o, &set_attr(o, "value")->scalar, x->dtype) &&
           set_result(o, 0, x->dtype, x->shape);
}

static void emit_triangle(nest *n, const op *o)
{
    value *a = input_value(n, o, 0);
    const char *diagonal = number_parameter(n->f, attr(o, "diagonal")->expr);
    release(n, a);
    line(n->f, "pto_tmask_tri(%s, %s, i - j + %s, %s, %s);", result_value(n, o)->ref, a->ref,
         diagonal, o->def == &op_triu ? "true" : "false",
         has_attr(o, "value") ? scalar_code(&attr(o, "value")->scalar, a->dtype) : "0");
}

const op_def op_causal_mask = {
    .name = "causal_mask",
    .min_inputs = 1,
    .max_inputs = 1,
    .results = 1,
    .attributes = ATTRIBUTES({"diagonal", .kind = EXPR_ATTR}, {"value", .kind = NUMBER_ATTR}),
    .pattern = POSITIONAL,
    .infer = infer_causal_mask,
    .emit_tile = emit_triangle,
};

static bool infer_triangle(graph *g, op *o)
{
    (void)g;
    if (!attr(o, "diagonal")->is_set)
        set_attr(o, "diagonal")->expr = constant(0);
    return check_matrix(o) && set_result(o, 0, input_of(o, 0)->dtype, input_of(o, 0)->shape);
}

#define TRIANGLE_OP(id)                                                                            \
    const op_def op_##id = {.name = #id,                                                           \
                            .min_inputs = 1,                                                       \
                            .max_inputs = 1,                                                       \
                            .results = 1,                                                          \
                            .attributes = ATTRIBUTES({"diagonal", .kind = EXPR_ATTR}),             \
                            .pattern = POSITIONAL,                                                 \
                            .infer = infer_triangle,                                               \
                            .emit_tile = emit_triangle}

TRIANGLE_OP(tril);
TRIANGLE_OP(triu);
