/* Chooses between two values by a condition, as numpy.where does. */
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
