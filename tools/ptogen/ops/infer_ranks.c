/* The rules of the ops that communicate. */
#include "infer.h"

static bool is_rank(graph *g, op *o)
{
    return !o->rank || (require(o, o->rank, false, "the rank is negative") &&
                        require(o, minus(minus(g->ranks, constant(1)), o->rank), false,
                                "the rank is beyond the last"));
}

static bool infer_signal(op *o)
{
    const tensor *signals = input_of(o, 0);
    shape one = signals->shape;
    if (signals->dtype != SIGNAL)
        return error_at(o->where, "%s needs an input of the dtype signal, but %s", NAME(o),
                        describe_tensor(signals));
    for (int k = 0; k < one.rank; k++)
        one.at[k] = constant(1);
    return check_scalar(o, &o->value, I32) && check_window(o, &o->offset, &one, &signals->shape);
}

static bool infer_transfer(op *o)
{
    const tensor *remote = input_of(o, 0), *local = input_of(o, 1);
    if (!remote->base->symmetric)
        return error_at(o->where,
                        "the first input of %s is the remote one, but %s is not an input marked "
                        "'symmetric: true'",
                        NAME(o), quoted(remote->name));
    if (o->kind == OP_GET && (o->mode == ADD) != (local != NULL))
        return error_at(o->where,
                        "shmem_get takes a second input, to add to, exactly if its mode is add");
    if (local && o->shape.rank >= 0 && !same_shape(&o->shape, &local->shape))
        return error_at(o->where, "%s, which is not the 'shape' given", describe_tensor(local));
    if (!check_rank(o, &o->offset, remote->shape.rank, "'offset'"))
        return false;
    shape window = local ? local->shape : o->shape.rank >= 0 ? o->shape : remote->shape;
    for (int k = 0; !local && o->shape.rank < 0 && k < window.rank; k++)
        window.at[k] = minus(window.at[k], o->offset.at[k]);
    if (!local)
        o->shape = window;
    if (!check_extents(o, &window, "the window") ||
        !check_window(o, &o->offset, &window, &remote->shape))
        return false;
    if (o->kind == OP_GET || o->kind == OP_LOAD)
        return set_result(o, 0,
                          local                 ? local->dtype
                          : o->dtype == NO_DATA ? remote->dtype
                                                : o->dtype,
                          window);
    return o->kind != OP_SET || check_scalar(o, &o->value, remote->dtype);
}

static bool is_matrix(op *o, const tensor *t, dtype dt, const expr *rows, const expr *cols,
                      const char *what)
{
    return (t->dtype == dt && t->shape.rank == 2 && unify(o, t->shape.at[0], rows) &&
            unify(o, t->shape.at[1], cols)) ||
           error_at(o->where, "%s, but %s must be %s [%s, %s]", describe_tensor(t), what,
                    dtype_name(dt), expr_text(rows), expr_text(cols));
}

static bool infer_dispatch(graph *g, op *o)
{
    const tensor *x = input_of(o, 0), *ids = input_of(o, 1), *active = input_of(o, 2);
    if (x->shape.rank != 2 || !is_float(x->dtype) || x->dtype == F64)
        return error_at(o->where, "%s, but tokens must be f32, f16 or bf16 [tokens, hidden]",
                        describe_tensor(x));
    const expr *tokens = x->shape.at[0], *hidden = x->shape.at[1],
               *top_k = extent_from_end(&ids->shape, 0), *one = constant(1);
    if (!is_matrix(o, ids, I32, tokens, top_k, "the ids"))
        return false;
    if (active &&
        !(active->dtype == U8 && active->shape.rank == 1 && unify(o, active->shape.at[0], tokens)))
        return error_at(o->where, "%s, but the mask must be u8 [%s]", describe_tensor(active),
                        expr_text(tokens));
    o->shared_ranks = o->shared_ranks ? o->shared_ranks : constant(0);
    if (o->experts->reads || o->max_tokens->reads || o->shared_ranks->reads || hidden->reads ||
        top_k->reads)
        return error_at(
            o->where,
            "a plan is made before the graph runs, so its settings may not read a tensor");
    const expr *routed = minus(g->ranks, o->shared_ranks),
               *rows = times(g->ranks, times(o->max_tokens, top_k));
    const expr *const limits[][2] = {{o->experts, constant(1 << 20)},
                                     {top_k, constant(1024)},
                                     {hidden, constant(1 << 24)},
                                     {routed, g->ranks}};
    for (int k = 0; k < COUNT_OF(limits); k++)
        if (!require(o, minus(limits[k][0], one), false,
                     "experts, top_k, hidden and the routed ranks must be 1 or more") ||
            !require(o, minus(limits[k][1], limits[k][0]), false,
                     "experts, top_k, hidden or shared_ranks is out of range"))
            return false;
    return require(o, apply_function(REMAINDER, o->experts, routed), true,
                   "the experts do not divide over the ranks") &&
           require(o, minus(constant(INT32_MAX), plus(rows, times(g->ranks, o->max_tokens))), false,
                   "there are too many rows") &&
           set_result(o, 0, x->dtype, (shape){2, {rows, hidden}}) &&
           set_result(o, 1, I32, (shape){1, {apply_function(QUOTIENT, o->experts, routed)}}) &&
           set_result(o, 2, I32, (shape){2, {rows, constant(3)}});
}

static bool infer_combine(op *o)
{
    const tensor *x = input_of(o->dispatch, 0), *ids = input_of(o->dispatch, 1),
                 *rows = result_of(o->dispatch);
    return is_matrix(o, input_of(o, 0), x->dtype, rows->shape.at[0], rows->shape.at[1],
                     "the rows") &&
           is_matrix(o, input_of(o, 1), F32, ids->shape.at[0], ids->shape.at[1], "the weights") &&
           set_result(o, 0, x->dtype, x->shape);
}

static bool infer_collective(graph *g, op *o)
{
    if (o->kind == OP_BARRIER || o->kind >= OP_DISPATCH)
        return o->kind == OP_BARRIER ||
               (o->kind == OP_DISPATCH ? infer_dispatch(g, o) : infer_combine(o));
    const tensor *a = input_of(o, 0);
    const int splits =
        o->kind == OP_SCATTER || o->kind == OP_REDUCE_SCATTER || o->kind == OP_ALLTOALL;
    const int joins = o->kind == OP_GATHER || o->kind == OP_ALLGATHER || o->kind == OP_ALLTOALL;
    shape result = {joins, {g->ranks}};
    if (a->shape.rank - splits + joins > MAX_RANK || a->shape.rank < splits)
        return error_at(o->where, "%s, which has %s axis for the ranks", describe_tensor(a),
                        splits ? "no" : "no room for an");
    for (int k = splits; k < a->shape.rank; k++)
        result.at[result.rank++] = a->shape.at[k];
    return (!splits || require(o, minus(a->shape.at[0], g->ranks), true,
                               "the first extent is not the number of ranks")) &&
           set_result(o, 0, a->dtype, result);
}

bool infer_communication(graph *g, op *o)
{
    if (!is_rank(g, o))
        return false;
    if (rules_of[o->kind].family == COLLECTIVE)
        return infer_collective(g, o);
    return o->kind >= OP_SIGNAL ? infer_signal(o) : infer_transfer(o);
}
