/* Ops that all ranks run together. Each is the library's call of the same name. */
#include "ops.h"
#include "ranks.h"

/* The input may have a leading axis with a part for each rank, and so may the result. */
static bool infer_collective(graph *g, op *o, bool input_has_parts, bool result_has_parts)
{
    const tensor *a = input_of(o, 0);
    shape result = {result_has_parts, {g->ranks}};
    if (has_attr(o, "rank") && !check_peer(g, o))
        return false;
    if (a->shape.rank - input_has_parts + result_has_parts > MAX_RANK ||
        a->shape.rank < input_has_parts)
        return error_at(o->where, "%s, which has %s axis for the ranks", describe_tensor(a),
                        input_has_parts ? "no" : "no room for an");
    for (int k = input_has_parts; k < a->shape.rank; k++)
        result.at[result.rank++] = a->shape.at[k];
    return (!input_has_parts || require_zero(o, minus(a->shape.at[0], g->ranks),
                                             "the first extent is not the number of ranks")) &&
           set_result(o, 0, a->dtype, result);
}

static bool infer_same(graph *g, op *o)
{
    return infer_collective(g, o, false, false);
}

static bool infer_gather(graph *g, op *o)
{
    return infer_collective(g, o, false, true);
}

static bool infer_scatter(graph *g, op *o)
{
    return infer_collective(g, o, true, false);
}

static bool infer_alltoall(graph *g, op *o)
{
    return infer_collective(g, o, true, true);
}

/* The library counts the elements of one rank's part. */
static void emit_call(function *f, const op *o, const shape *part)
{
    line(f, "PTOGEN_TRY(pto_%s(world, %s%s%s, %s, %s));", o->def->name,
         has_attr(o, "rank") ? format("%s, ", peer_code(o)) : "",
         has_attr(o, "mode") ? format("%s, ", mode_code(o)) : "", address_code(result_of(o), NULL),
         address_code(input_of(o, 0), NULL), expr_code(element_count(part)));
}

static void emit_to_all(function *f, const op *o)
{
    emit_call(f, o, &input_of(o, 0)->shape);
}

/* The other ranks' results are zeros. */
static void emit_to_root(function *f, const op *o)
{
    emit_zeros(f, result_of(o));
    emit_to_all(f, o);
}

static void emit_scatter(function *f, const op *o)
{
    emit_call(f, o, &result_of(o)->shape);
}

static void emit_alltoall(function *f, const op *o)
{
    shape part = input_of(o, 0)->shape;
    part.at[0] = constant(1);
    emit_call(f, o, &part);
}

/* The library broadcasts in place. */
static void emit_broadcast(function *f, const op *o)
{
    const tensor *result = result_of(o);
    emit_copy_into(f, result, NULL, input_of(o, 0));
    line(f, "PTOGEN_TRY(pto_shmem_broadcast(world, %s, %s, %s));", peer_code(o),
         address_code(result, NULL), expr_code(element_count(&result->shape)));
}

#define COLLECTIVE_OP(id, ...)                                                                     \
    const op_def op_shmem_##id = {.name = "shmem_" #id,                                            \
                                  .short_name = #id,                                               \
                                  .min_inputs = 1,                                                 \
                                  .max_inputs = 1,                                                 \
                                  .results = 1,                                                    \
                                  .effect = SYNCHRONISES,                                          \
                                  .needs_dense = true,                                             \
                                  __VA_ARGS__}
#define FOLD_ATTRIBUTE MODE_ATTRIBUTE("add max min")

COLLECTIVE_OP(broadcast, .attributes = ATTRIBUTES(RANK_ATTRIBUTE), .infer = infer_same,
              .emit_calls = emit_broadcast);
COLLECTIVE_OP(gather, .attributes = ATTRIBUTES(RANK_ATTRIBUTE), .infer = infer_gather,
              .emit_calls = emit_to_root);
COLLECTIVE_OP(scatter, .attributes = ATTRIBUTES(RANK_ATTRIBUTE), .infer = infer_scatter,
              .emit_calls = emit_scatter);
COLLECTIVE_OP(allgather, .infer = infer_gather, .emit_calls = emit_to_all);
COLLECTIVE_OP(alltoall, .infer = infer_alltoall, .emit_calls = emit_alltoall);
COLLECTIVE_OP(reduce, .attributes = ATTRIBUTES(RANK_ATTRIBUTE, FOLD_ATTRIBUTE), .infer = infer_same,
              .emit_calls = emit_to_root);
COLLECTIVE_OP(reduce_scatter, .attributes = ATTRIBUTES(FOLD_ATTRIBUTE), .infer = infer_scatter,
              .emit_calls = emit_scatter);
COLLECTIVE_OP(allreduce, .attributes = ATTRIBUTES(FOLD_ATTRIBUTE), .infer = infer_same,
              .emit_calls = emit_to_all);

static bool infer_barrier(graph *g, op *o)
{
    (void)g, (void)o;
    return true;
}

static void emit_barrier(function *f, const op *o)
{
    (void)o;
    line(f, "PTOGEN_TRY(pto_shmem_barrier(world));");
}

const op_def op_shmem_barrier = {
    .name = "shmem_barrier",
    .short_name = "barrier",
    .effect = SYNCHRONISES,
    .infer = infer_barrier,
    .emit_calls = emit_barrier,
};
