/* Ops that set a signal on another rank, or wait for one on this. */
#include "ops.h"
#include "ranks.h"

static bool infer_wait(graph *g, op *o)
{
    const tensor *signals = input_of(o, 0);
    shape one = signals->shape;
    (void)g;
    if (signals->dtype != DT_signal)
        return error_at(o->where, "%s needs an input of the dtype signal, but %s", o->def->name,
                        describe_tensor(signals));
    for (int k = 0; k < one.rank; k++)
        one.at[k] = constant(1);
    return check_scalar(o, &set_attr(o, "value")->scalar, DT_i32) &&
           check_window(o, offset_or_zeros(o), &one, &signals->shape);
}

static bool infer_signal(graph *g, op *o)
{
    return check_peer(g, o) && infer_wait(g, o);
}

static const char *value_code(const op *o)
{
    const operand *value = &attr(o, "value")->scalar;
    return format(value->value ? "(int32_t)(%s)" : "%s", scalar_code(value, DT_i32));
}

static void emit_signal(function *f, const op *o)
{
    line(f, "PTOGEN_TRY(pto_shmem_signal(world, %s, %s, %s, %s));", peer_code(o), mode_code(o),
         remote_code(o), value_code(o));
}

static void emit_wait_until(function *f, const op *o)
{
    line(f, "PTOGEN_TRY(pto_shmem_wait_until(world, %s, %s, %s));", remote_code(o),
         constant_code("PTO_", attr(o, "cmp")->word), value_code(o));
}

static void emit_wait_consume(function *f, const op *o)
{
    line(f, "PTOGEN_TRY(pto_shmem_wait_consume(world, %s, %s));", remote_code(o), value_code(o));
}

#define VALUE_ATTRIBUTE                                                                            \
    {                                                                                              \
        "value", SCALAR_ATTR, .required = true                                                     \
    }
#define SIGNAL_OP(id, ...)                                                                         \
    const op_def op_##id = {                                                                       \
        .name = #id, .min_inputs = 1, .max_inputs = 1, .first_input = SIGNAL_FIRST, __VA_ARGS__}

SIGNAL_OP(shmem_signal,
          .attributes = ATTRIBUTES({"rank", EXPR_ATTR, .required = true, .words = "all"},
                                   VALUE_ATTRIBUTE, MODE_ATTRIBUTE("set add"),
                                   {"offset", .kind = SHAPE_ATTR}),
          .effect = COMMUNICATES, .infer = infer_signal, .emit_calls = emit_signal);
SIGNAL_OP(shmem_wait_until,
          .attributes = ATTRIBUTES(VALUE_ATTRIBUTE,
                                   {"cmp", WORD_ATTR, .words = "ge eq ne lt le gt",
                                    .noun = "a comparison"},
                                   {"offset", .kind = SHAPE_ATTR}),
          .effect = SYNCHRONISES, .infer = infer_wait, .emit_calls = emit_wait_until);
SIGNAL_OP(shmem_wait_consume,
          .attributes = ATTRIBUTES(VALUE_ATTRIBUTE, {"offset", .kind = SHAPE_ATTR}),
          .effect = SYNCHRONISES, .infer = infer_wait, .emit_calls = emit_wait_consume);
