/* Ops that pick elements one by one: by their indices, or as the largest of a row. */
#include "../emit/code.h"
#include "../ir/infer.h"
#include "ops.h"

static bool infer_gather_elements(graph *g, op *o)
{
    const tensor *x = input_of(o, 0), *indices = input_of(o, 1);
    int axis = 0;
    (void)g;
    if (!check_one_axis(o, &axis))
        return false;
    if (!is_integer(indices->dtype) || indices->shape.rank != x->shape.rank)
        return error_at(o->where,
                        "gather_elements needs integer indices with the rank of its first input, "
                        "but %s and %s",
                        describe_tensor(x), describe_tensor(indices));
    const char *problem = format("the indices %s are larger than %s on an axis other than %d",
                                 shape_text(&indices->shape), shape_text(&x->shape), axis);
    for (int k = 0; k < x->shape.rank; k++)
        if (k != axis &&
            !require_nonnegative(o, minus(x->shape.at[k], indices->shape.at[k]), problem))
            return false;
    return set_result(o, 0, x->dtype, indices->shape);
}

/* All the indices are checked before any element is written. */
static void emit_gather_elements(function *f, const op *o)
{
    const tensor *x = input_of(o, 0), *indices = input_of(o, 1);
    const int axis = __builtin_ctz(attr(o, "axis")->axes), indent = f->indent;
    const char *index = emit_index_checks(f, o, x->shape.at[axis]);
    line(f, "{");
    line(f, "int64_t ptogen_k = 0;");
    text offset = {0};
    for (int k = 0; k < x->shape.rank; k++) {
        line(f, "for (int64_t ptogen_%d = 0; ptogen_%d < %s; ptogen_%d++) {", k, k,
             expr_code(indices->shape.at[k]), k);
        appendf(&offset, "%s(%s) * (%s)", k ? " + " : "",
                k == axis ? index : format("ptogen_%d", k), expr_code(x->strides.at[k]));
    }
    line(f, "(%s)[ptogen_k] = (%s)[%s];", address_code(result_of(o), NULL), address_code(x, NULL),
         offset.data);
    line(f, "ptogen_k++;");
    close_loops(f, indent);
    f->copies++;
}

const op_def op_gather_elements = {
    .name = "gather_elements",
    .min_inputs = 2,
    .max_inputs = 2,
    .results = 1,
    .attributes = ATTRIBUTES({"axis", .kind = AXES_ATTR}, {"from_end", .kind = FLAG_ATTR}),
    .needs_dense = true,
    .only_moves = true,
    .infer = infer_gather_elements,
    .emit_calls = emit_gather_elements,
};

static bool infer_topk(graph *g, op *o)
{
    const tensor *x = input_of(o, 0);
    const expr *width = extent_from_end(&x->shape, 0), *k = attr(o, "k")->expr;
    shape kept = x->shape;
    (void)g;
    if (!kept.rank)
        return error_at(o->where, "topk needs an axis, but %s", describe_tensor(x));
    kept.at[kept.rank - 1] = k;
    const char *problem =
        format("k is %s, but must be from 0 to %s", expr_text(k), expr_text(width));
    return require_nonnegative(o, k, problem) && require_nonnegative(o, minus(width, k), problem) &&
           require_nonnegative(o, minus(constant(INT32_MAX), width),
                               "topk takes rows of fewer than 2^31 elements") &&
           set_result(o, 0, x->dtype, kept) && set_result(o, 1, DT_i32, kept);
}

static void emit_rows_view(function *f, const char *name, const tensor *t, const expr *rows,
                           bool writes)
{
    const shape matrix = {2, {rows, extent_from_end(&t->shape, 0)}},
                strides = dense_strides(&matrix);
    const char *pointer = pointer_parameter(f, t, NULL, writes);
    line(f, "%s(%s, 1, %d) %s;", writes ? "PTO_VIEW" : "PTO_CONST_VIEW", dtype_name(t->dtype),
         INT32_MAX, name);
    line(f, "pto_tview(&%s, %s, &%s, i, 0);", name, pointer,
         layout_parameter(f, &matrix, &strides));
}

static void emit_topk(function *f, const op *o)
{
    shape leading = input_of(o, 0)->shape;
    leading.rank--;
    const expr *rows = element_count(&leading);
    line(f, "if (%s > 0) {", number_parameter(f, attr(o, "k")->expr));
    open_loop(f, (loop){.name = "i", .extent = rows, .step = 1});
    emit_rows_view(f, "values", result_of(o), rows, true);
    emit_rows_view(f, "indices", o->out.items[1], rows, true);
    emit_rows_view(f, "row", input_of(o, 0), rows, false);
    line(f, "pto_ttopk(&values, &indices, &row);");
    close_loops(f, 1);
}

const op_def op_topk = {
    .name = "topk",
    .min_inputs = 1,
    .max_inputs = 1,
    .results = 2,
    .attributes = ATTRIBUTES({"k", EXPR_ATTR, .required = true}),
    .needs_dense = true,
    .infer = infer_topk,
    .emit_calls = emit_topk,
    .is_outlined = true,
};
