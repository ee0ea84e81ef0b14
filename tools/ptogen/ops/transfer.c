/* One-sided copies between this rank and a window of another's symmetric memory. Put, get and set
 * move a whole window in one call; store and load join a nest, and move a tile at a time. */
#include "../emit/nest.h"
#include "ops.h"
#include "ranks.h"
#include "window.h"

static bool check_remote(const graph *g, op *o)
{
    const tensor *remote = input_of(o, 0);
    if (!check_peer(g, o))
        return false;
    if (!remote->base->symmetric)
        return error_at(o->where,
                        "the first input of %s is the remote one, but %s is not an input marked "
                        "'symmetric: true'",
                        o->def->name, quoted(remote->name));
    return check_rank(o, offset_or_zeros(o), remote->shape.rank, "'offset'");
}

static bool check_remote_window(op *o, const shape *window)
{
    return check_extents(o, window, "the window") &&
           check_window(o, &attr(o, "offset")->shape, window, &input_of(o, 0)->shape);
}

/* The attribute "shape", which is by default all that lies past the offset. */
static const shape *window_or_rest(op *o)
{
    if (!attr(o, "shape")->is_set) {
        shape *rest = &set_attr(o, "shape")->shape;
        *rest = input_of(o, 0)->shape;
        for (int k = 0; k < rest->rank; k++)
            rest->at[k] = minus(rest->at[k], attr(o, "offset")->shape.at[k]);
    }
    return &attr(o, "shape")->shape;
}

static bool infer_put(graph *g, op *o)
{
    return check_remote(g, o) && check_remote_window(o, &input_of(o, 1)->shape);
}

static bool infer_load(graph *g, op *o)
{
    const dtype dt = attr(o, "dtype")->is_set ? attr(o, "dtype")->dtype : input_of(o, 0)->dtype;
    return check_remote(g, o) && check_remote_window(o, window_or_rest(o)) &&
           set_result(o, 0, dt, *window_or_rest(o));
}

static bool infer_get(graph *g, op *o)
{
    const tensor *addend = input_of(o, 1);
    if (equal(attr(o, "mode")->word, "add") != (addend != NULL))
        return error_at(o->where,
                        "shmem_get takes a second input, to add to, exactly if its mode is add");
    if (!addend)
        return infer_load(g, o);
    if (attr(o, "shape")->is_set && !same_shape(&attr(o, "shape")->shape, &addend->shape))
        return error_at(o->where, "%s, which is not the 'shape' given", describe_tensor(addend));
    return infer_put(g, o) && set_result(o, 0, addend->dtype, addend->shape);
}

static bool infer_set(graph *g, op *o)
{
    return check_remote(g, o) && check_remote_window(o, window_or_rest(o)) &&
           check_scalar(o, &set_attr(o, "value")->scalar, input_of(o, 0)->dtype);
}

static void emit_copy_call(function *f, const op *o, const shape *extents, const tensor *to,
                           const char *to_code, const tensor *from, const char *from_code)
{
    line(f, "{");
    line(f, "const pto_layout to = %s;", layout_code(NULL, extents, &to->strides));
    line(f, "const pto_layout from = %s;", layout_code(NULL, extents, &from->strides));
    line(f, "PTOGEN_TRY(pto_%s(world, %s, %s, %s, &to, %s, &from));", o->def->name, peer_code(o),
         mode_code(o), to_code, from_code);
    line(f, "}");
}

static void emit_put(function *f, const op *o)
{
    const tensor *local = input_of(o, 1);
    emit_copy_call(f, o, &local->shape, input_of(o, 0), remote_code(o), local,
                   address_code(local, NULL));
}

static void emit_get(function *f, const op *o)
{
    const tensor *local = result_of(o);
    if (input_of(o, 1))
        emit_copy_into(f, local, NULL, input_of(o, 1));
    emit_copy_call(f, o, &local->shape, local, address_code(local, NULL), input_of(o, 0),
                   remote_code(o));
}

static void emit_set(function *f, const op *o)
{
    const tensor *remote = input_of(o, 0);
    line(f, "{");
    line(f, "const pto_layout to = %s;",
         layout_code(NULL, &attr(o, "shape")->shape, &remote->strides));
    line(f, "PTOGEN_TRY(pto_shmem_set(world, %s, %s, &to, %s));", peer_code(o), remote_code(o),
         scalar_code(&attr(o, "value")->scalar, remote->dtype));
    line(f, "}");
}

/* The remote window as the arguments "pointer, &layout". */
static const char *window_arguments(nest *n, const op *o, bool writes)
{
    const tensor window = window_of(o);
    const char *pointer = pointer_parameter(n->f, &window, NULL, writes);
    n->f->returns_status = true;
    return format("%s, &%s", pointer, tile_layout(n, &window, FULL));
}

static void emit_store(nest *n, const op *o)
{
    value *tile = input_value_anywhere(n, o, 1);
    const char *rank = number_parameter(n->f, attr(o, "rank")->expr);
    line(n->f, "PTOGEN_TRY(pto_shmem_store(world, (int)%s, %s, %s, %s, %s));", rank, mode_code(o),
         window_arguments(n, o, true), tile->ref, tile_coordinates(n, FULL));
    release(n, tile);
}

static void emit_load(nest *n, const op *o)
{
    const char *rank = number_parameter(n->f, attr(o, "rank")->expr);
    const char *window = window_arguments(n, o, false);
    line(n->f, "PTOGEN_TRY(pto_shmem_load(world, (int)%s, %s, %s, %s));", rank,
         result_value(n, o)->ref, window, tile_coordinates(n, FULL));
}

#define TRANSFER_OP(id, ...)                                                                       \
    const op_def op_##id = {                                                                       \
        .name = #id, .first_input = REMOTE_FIRST, .effect = COMMUNICATES, __VA_ARGS__}

static const attribute_def put_attributes[] = {
    RANK_ATTRIBUTE, MODE_ATTRIBUTE("set add"), {"offset", .kind = SHAPE_ATTR}, {0}};

TRANSFER_OP(shmem_put, .min_inputs = 2, .max_inputs = 2, .attributes = put_attributes,
            .infer = infer_put, .emit_calls = emit_put);
TRANSFER_OP(shmem_store, .min_inputs = 2, .max_inputs = 2, .attributes = put_attributes,
            .loops_over_input = true, .infer = infer_put, .emit_tile = emit_store);
TRANSFER_OP(shmem_get, .min_inputs = 1, .max_inputs = 2, .results = 1,
            .attributes = ATTRIBUTES(RANK_ATTRIBUTE, MODE_ATTRIBUTE("set add"),
                                     {"offset", .kind = SHAPE_ATTR}, {"shape", .kind = SHAPE_ATTR},
                                     {"dtype", .kind = DTYPE_ATTR}),
            .infer = infer_get, .emit_calls = emit_get);
TRANSFER_OP(shmem_load, .min_inputs = 1, .max_inputs = 1, .results = 1,
            .attributes = ATTRIBUTES(RANK_ATTRIBUTE, {"offset", .kind = SHAPE_ATTR},
                                     {"shape", .kind = SHAPE_ATTR}, {"dtype", .kind = DTYPE_ATTR}),
            .infer = infer_load, .emit_tile = emit_load);
TRANSFER_OP(shmem_set, .min_inputs = 1, .max_inputs = 1,
            .attributes = ATTRIBUTES(RANK_ATTRIBUTE, {"value", SCALAR_ATTR, .required = true},
                                     {"offset", .kind = SHAPE_ATTR}, {"shape", .kind = SHAPE_ATTR}),
            .infer = infer_set, .emit_calls = emit_set);
