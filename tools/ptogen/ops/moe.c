/* Mixture of experts: a dispatch sends tokens to their experts' ranks, and a combine brings the
 * results back by the same plan. */
#include "../emit/code.h"
#include "../ir/infer.h"
#include "ops.h"

static bool check_matrix(op *o, const tensor *t, dtype dt, const expr *rows, const expr *cols,
                         const char *what)
{
    return (t->dtype == dt && t->shape.rank == 2 && unify(o, t->shape.at[0], rows) &&
            unify(o, t->shape.at[1], cols)) ||
           error_at(o->where, "%s, but %s must be %s [%s, %s]", describe_tensor(t), what,
                    dtype_name(dt), expr_text(rows), expr_text(cols));
}

static bool check_dispatch_inputs(op *o)
{
    const tensor *x = input_of(o, 0), *ids = input_of(o, 1), *active = input_of(o, 2);
    if (x->shape.rank != 2 || compute_dtype(x->dtype) != DT_f32)
        return error_at(o->where, "%s, but tokens must be f32, f16 or bf16 [tokens, hidden]",
                        describe_tensor(x));
    const expr *tokens = x->shape.at[0];
    if (!check_matrix(o, ids, DT_i32, tokens, extent_from_end(&ids->shape, 0), "the ids"))
        return false;
    return !active ||
           (active->dtype == DT_u8 && active->shape.rank == 1 &&
            unify(o, active->shape.at[0], tokens)) ||
           error_at(o->where, "%s, but the mask must be u8 [%s]", describe_tensor(active),
                    expr_text(tokens));
}

static bool check_setting(op *o, const expr *value, const expr *most)
{
    return require_nonnegative(o, minus(value, constant(1)),
                               "experts, top_k, hidden and the routed ranks must be 1 or more") &&
           require_nonnegative(o, minus(most, value),
                               "experts, top_k, hidden or shared_ranks is out of range");
}

static bool infer_dispatch(graph *g, op *o)
{
    if (!attr(o, "shared_ranks")->is_set)
        set_attr(o, "shared_ranks")->expr = constant(0);
    if (!check_dispatch_inputs(o))
        return false;
    const expr *experts = attr(o, "experts")->expr, *max_tokens = attr(o, "max_tokens")->expr;
    const expr *hidden = input_of(o, 0)->shape.at[1], *top_k = input_of(o, 1)->shape.at[1];
    const expr *routed = minus(g->ranks, attr(o, "shared_ranks")->expr);
    if (experts->reads || max_tokens->reads || routed->reads || hidden->reads || top_k->reads)
        return error_at(
            o->where,
            "a plan is made before the graph runs, so its settings may not read a tensor");
    const expr *tokens = times(g->ranks, max_tokens), *rows = times(tokens, top_k);
    return check_setting(o, experts, constant(1 << 20)) &&
           check_setting(o, top_k, constant(1024)) && check_setting(o, hidden, constant(1 << 24)) &&
           check_setting(o, routed, g->ranks) &&
           require_zero(o, apply_function(REMAINDER, experts, routed),
                        "the experts do not divide over the ranks") &&
           require_nonnegative(o, minus(constant(INT32_MAX), plus(rows, tokens)),
                               "there are too many rows") &&
           set_result(o, 0, input_of(o, 0)->dtype, (shape){2, {rows, hidden}}) &&
           set_result(o, 1, DT_i32, (shape){1, {apply_function(QUOTIENT, experts, routed)}}) &&
           set_result(o, 2, DT_i32, (shape){2, {rows, constant(3)}});
}

static const char *dispatch_config(const op *o)
{
    const tensor *x = input_of(o, 0);
    return format("(pto_moe_config){(int)(%s), (int)(%s), %s, PTO_DTYPE_ID(%s), %s, (int)(%s)}",
                  expr_code(attr(o, "experts")->expr), expr_code(input_of(o, 1)->shape.at[1]),
                  expr_code(x->shape.at[1]), dtype_name(x->dtype),
                  expr_code(attr(o, "max_tokens")->expr), expr_code(attr(o, "shared_ranks")->expr));
}

/* The rows and the info past the batch's total are zeros. */
static void emit_dispatch(function *f, const op *o)
{
    const tensor *x = input_of(o, 0), *active = input_of(o, 2);
    const tensor *counts = o->out.items[1], *info = o->out.items[2];
    const char *rows = address_code(result_of(o), NULL), *hidden = expr_code(x->shape.at[1]);
    emit_zeros(f, counts);
    emit_zeros(f, info);
    line(f, "{");
    line(f, "const pto_moe_tokens tokens = {%s, %s, %s, %s};", address_code(x, NULL),
         address_code(input_of(o, 1), NULL), expr_code(x->shape.at[0]),
         active ? address_code(active, NULL) : "NULL");
    line(f, "pto_moe_batch batch = {%s, %s, %s, %s, 0};", rows, address_code(info, NULL),
         address_code(counts, NULL), expr_code(result_of(o)->shape.at[0]));
    line(f, "PTOGEN_TRY(pto_moe_dispatch(&plans[%d], &batch, &tokens));", o->moe_plan);
    line(f, "ptogen_zero(%s + batch.total * (%s), (batch.capacity - batch.total) * (%s) * %d);",
         rows, hidden, hidden, dtype_bytes(x->dtype));
    line(f, "}");
}

const op_def op_moe_dispatch = {
    .name = "moe_dispatch",
    .min_inputs = 2,
    .max_inputs = 3,
    .results = 3,
    .attributes = ATTRIBUTES({"experts", EXPR_ATTR, .required = true},
                             {"max_tokens", EXPR_ATTR, .required = true},
                             {"shared_ranks", .kind = EXPR_ATTR}),
    .effect = SYNCHRONISES,
    .needs_dense = true,
    .infer = infer_dispatch,
    .emit_calls = emit_dispatch,
    .moe_config = dispatch_config,
};

static bool infer_combine(graph *g, op *o)
{
    op *dispatch = attr(o, "dispatch")->op;
    (void)g;
    if (!dispatch || dispatch->def != &op_moe_dispatch)
        return error_at(o->where, "'dispatch' is not a result of moe_dispatch");
    if (dispatch->partner && dispatch->partner != o)
        return error_at(o->where, "that dispatch is already combined on line %d",
                        dispatch->partner->where.line);
    dispatch->partner = o;
    if (!contains(&o->after, dispatch))
        append(&o->after, dispatch);
    const tensor *x = input_of(dispatch, 0), *ids = input_of(dispatch, 1),
                 *rows = result_of(dispatch);
    return check_matrix(o, input_of(o, 0), x->dtype, rows->shape.at[0], rows->shape.at[1],
                        "the rows") &&
           check_matrix(o, input_of(o, 1), DT_f32, ids->shape.at[0], ids->shape.at[1],
                        "the weights") &&
           set_result(o, 0, x->dtype, x->shape);
}

static void emit_combine(function *f, const op *o)
{
    line(f, "PTOGEN_TRY(pto_moe_combine(&plans[%d], %s, %s, %s));",
         attr(o, "dispatch")->op->moe_plan, address_code(result_of(o), NULL),
         address_code(input_of(o, 0), NULL), address_code(input_of(o, 1), NULL));
}

const op_def op_moe_combine = {
    .name = "moe_combine",
    .min_inputs = 2,
    .max_inputs = 2,
    .results = 1,
    .attributes = ATTRIBUTES({"dispatch", OP_ATTR, .required = true}),
    .effect = SYNCHRONISES,
    .needs_dense = true,
    .infer = infer_combine,
    .emit_calls = emit_combine,
};
