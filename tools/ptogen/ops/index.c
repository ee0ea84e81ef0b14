/* Ops that take or give indices. */
#include "../emit/code.h"
#include "../ir/constant.h"
#include "../ir/infer.h"
#include "ops.h"

#include <math.h>

static int gathered_axis(const op *o)
{
    return attr(o, "axis")->is_set ? __builtin_ctz(attr(o, "axis")->axes) : 0;
}

static bool check_constant_indices(const op *o, const tensor *table, const tensor *indices)
{
    const expr *extent = table->shape.at[gathered_axis(o)];
    const double rows = is_constant(extent) ? (double)constant_value(extent) : INFINITY;
    const double least = attr(o, "from_end")->flag ? -rows : 0;
    const int64_t count = constant_value(element_count(&indices->shape));
    for (int64_t k = 0; k < count; k++)
        if (element_value(indices, k) < least || element_value(indices, k) >= rows)
            return error_at(o->where, "%s, which has no %s %s", describe_tensor(table),
                            gathered_axis(o) ? "index" : "row", element_number(indices, k));
    return true;
}

static bool infer_gather(graph *g, op *o)
{
    const tensor *table = input_of(o, 0), *indices = input_of(o, 1);
    shape result = {0};
    (void)g;
    if (!is_integer(indices->dtype))
        return error_at(o->where, "gather takes a table and then integer indices, but %s",
                        describe_tensor(indices));
    if (!table->shape.rank)
        return error_at(o->where, "%s, which has no rows to gather", describe_tensor(table));
    if (attr(o, "axis")->is_set && __builtin_popcount(attr(o, "axis")->axes) != 1)
        return error_at(o->where, "gather runs along one axis");
    if (indices->shape.rank + table->shape.rank - 1 > MAX_RANK)
        return error_at(o->where, "the result would have more than %d axes", MAX_RANK);
    for (int k = 0; k < table->shape.rank; k++) {
        const shape part =
            k == gathered_axis(o) ? indices->shape : (shape){1, {table->shape.at[k]}};
        for (int j = 0; j < part.rank; j++)
            result.at[result.rank++] = part.at[j];
    }
    return (!indices->data || check_constant_indices(o, table, indices)) &&
           set_result(o, 0, table->dtype, result);
}

/* All the indices are checked before any row is written. */
static void emit_gather(function *f, const op *o)
{
    const tensor *table = input_of(o, 0), *indices = input_of(o, 1);
    const int axis = gathered_axis(o);
    const char *count = expr_code(element_count(&indices->shape)),
               *rows = expr_code(table->shape.at[axis]);
    const char *index = emit_index_checks(f, o, table->shape.at[axis]);
    if (axis)
        line(f, "for (int64_t ptogen_i = 0; ptogen_i < %s; ptogen_i++) {",
             expr_code(count_between(&table->shape, 0, axis)));
    line(f, "for (int64_t ptogen_k = 0; ptogen_k < %s; ptogen_k++)", count);
    line(f, "    ptogen_copy_row(%s, %sptogen_k, %s, %s%s, %d * (int64_t)(%s));",
         address_code(result_of(o), NULL), axis ? format("ptogen_i * (%s) + ", count) : "",
         address_code(table, NULL), axis ? format("ptogen_i * (%s) + ", rows) : "", index,
         dtype_bytes(table->dtype),
         expr_code(count_between(&table->shape, axis + 1, table->shape.rank)));
    if (axis)
        line(f, "}");
    f->copies++;
}

const op_def op_gather = {
    .name = "gather",
    .min_inputs = 2,
    .max_inputs = 2,
    .results = 1,
    .attributes = ATTRIBUTES({"axis", .kind = AXES_ATTR}, {"from_end", .kind = FLAG_ATTR}),
    .needs_dense = true,
    .only_moves = true,
    .infer = infer_gather,
    .emit_calls = emit_gather,
};

static bool infer_iota(graph *g, op *o)
{
    (void)g;
    if (!attr(o, "start")->is_set)
        set_attr(o, "start")->expr = constant(0);
    return set_result(o, 0, DT_i64, (shape){1, {attr(o, "count")->expr}});
}

static void emit_iota(function *f, const op *o)
{
    enum { AT_ONCE = 1 << 16 };
    const tensor *t = result_of(o);
    const shape row = with_two_axes(t->shape), strides = dense_strides(&row);
    const char *dst = pointer_parameter(f, t, NULL, true);
    open_loop(f, (loop){.name = "j", .extent = t->shape.at[0], .step = AT_ONCE});
    line(f, "PTO_VIEW(i64, 1, %d) numbers;", AT_ONCE);
    line(f, "pto_tview(&numbers, %s, &%s, 0, j);", dst, layout_parameter(f, &row, &strides));
    line(f, "pto_tci(&numbers, j + %s, false);", number_parameter(f, attr(o, "start")->expr));
    close_loops(f, 1);
}

const op_def op_iota = {
    .name = "iota",
    .results = 1,
    .attributes = ATTRIBUTES({"count", EXPR_ATTR, .required = true}, {"start", .kind = EXPR_ATTR}),
    .only_moves = true,
    .infer = infer_iota,
    .emit_calls = emit_iota,
    .is_outlined = true,
};

static bool infer_arg_extreme(graph *g, op *o)
{
    const tensor *x = input_of(o, 0);
    shape left = {0};
    int axis = 0;
    (void)g;
    if (!check_one_axis(o, &axis))
        return false;
    for (int k = 0; k < x->shape.rank; k++)
        if (k != axis || attr(o, "keepdims")->flag)
            left.at[left.rank++] = k == axis ? constant(1) : x->shape.at[k];
    const char *problem =
        format("%s needs an axis of at least 1 element, and fewer than 2^31", o->def->name);
    return require_nonnegative(o, minus(x->shape.at[axis], constant(1)), problem) &&
           require_nonnegative(o, minus(constant(INT32_MAX), x->shape.at[axis]), problem) &&
           set_result(o, 0, DT_i32, left);
}

/* The axes before and after the chosen one are each joined into one. */
static void emit_arg_extreme(function *f, const op *o)
{
    enum { AT_ONCE = 256 };
    const tensor *x = input_of(o, 0);
    const int axis = __builtin_ctz(attr(o, "axis")->axes);
    const expr *before = count_between(&x->shape, 0, axis),
               *after = count_between(&x->shape, axis + 1, x->shape.rank);
    const bool by_rows = equals(after, 1);
    const shape from = {3 - by_rows, {before, x->shape.at[axis], after}},
                to = {3 - by_rows, {before, constant(1), after}};
    const shape from_strides = dense_strides(&from), to_strides = dense_strides(&to);
    const char *dst = pointer_parameter(f, result_of(o), NULL, true),
               *src = pointer_parameter(f, x, NULL, false), *at = by_rows ? "i, 0" : "i, 0, j";
    open_loop(f, (loop){.name = "i", .extent = before, .step = by_rows ? AT_ONCE : 1});
    if (!by_rows)
        open_loop(f, (loop){.name = "j", .extent = after, .step = AT_ONCE});
    line(f, "PTO_CONST_VIEW(%s, %d, %d) values;", dtype_name(x->dtype),
         by_rows ? AT_ONCE : INT32_MAX, by_rows ? INT32_MAX : AT_ONCE);
    line(f, "PTO_VIEW(i32, %d, %d) indices;", by_rows ? AT_ONCE : 1, by_rows ? 1 : AT_ONCE);
    line(f, "pto_tview(&values, %s, &%s, %s);", src, layout_parameter(f, &from, &from_strides), at);
    line(f, "pto_tview(&indices, %s, &%s, %s);", dst, layout_parameter(f, &to, &to_strides), at);
    line(f, "pto_t%s%s(&indices, &values);", by_rows ? "row" : "col", o->def->name);
    close_loops(f, 1);
}

#define ARG_OP(id)                                                                                 \
    const op_def op_##id = {                                                                       \
        .name = #id,                                                                               \
        .min_inputs = 1,                                                                           \
        .max_inputs = 1,                                                                           \
        .results = 1,                                                                              \
        .attributes = ATTRIBUTES({"axis", .kind = AXES_ATTR}, {"keepdims", .kind = FLAG_ATTR}),    \
        .needs_dense = true,                                                                       \
        .infer = infer_arg_extreme,                                                                \
        .emit_calls = emit_arg_extreme,                                                            \
        .is_outlined = true}

ARG_OP(argmax);
ARG_OP(argmin);
