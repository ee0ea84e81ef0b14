/* Writes the ops that are one or a few calls of the library, on whole tensors. */
#include "code.h"

static const char *address_of(const tensor *t)
{
    return address_code(t, NULL);
}

static void open_with_layouts(function *f, const shape *extents, const tensor *to,
                              const shape *source_extents, const tensor *from)
{
    line(f, "{");
    line(f, "const pto_layout to = %s;", layout_code(extents, &to->strides, NULL));
    if (from)
        line(f, "const pto_layout from = %s;", layout_code(source_extents, &from->strides, NULL));
}

/* With no perm, it is a strided copy. */
static void write_permute(function *f, const tensor *to, const shape *offset, const tensor *from,
                          const int *perm)
{
    text axes = {0};
    for (int k = 0; k < from->shape.rank; k++)
        appendf(&axes, "%s%d", k ? ", " : "", perm ? perm[k] : k);
    open_with_layouts(f, perm ? &to->shape : &from->shape, to, &from->shape, from);
    line(f, "const int perm[] = {%s};", from->shape.rank ? axes.data : "0");
    line(f, "pto_tpermute(%s, &to, %s, &from, perm);",
         address_code(to, offset ? offset_in(to, offset) : NULL), address_of(from));
    line(f, "}");
}

static void write_zeros(function *f, const tensor *t)
{
    line(f, "ptogen_zero(%s, %s);", address_of(t),
         expr_code(times(constant(dtype_bytes(t->dtype)), element_count(&t->shape))));
}

/* Whether the parts lie one after another along one axis, and so leave nothing to zero. */
static bool is_covered(const op *o)
{
    const shape *whole = &result_of(o)->shape;
    for (int axis = 0; axis < whole->rank; axis++) {
        const expr *reached = constant(0);
        bool tiles = true;
        for (int part = 0; tiles && part < o->in.count; part++) {
            const shape *offset = o->offsets.items[part], *extent = &input_of(o, part)->shape;
            for (int k = 0; k < whole->rank; k++)
                tiles &= k == axis ? offset->at[k] == reached : extent->at[k] == whole->at[k];
            reached = plus(reached, extent->at[axis]);
        }
        if (tiles && reached == whole->at[axis])
            return true;
    }
    return false;
}

static void write_assemble(function *f, step *s, const op *o)
{
    if (!is_covered(o))
        write_zeros(f, result_of(o));
    for (int k = 0; k < o->in.count; k++)
        write_permute(f, result_of(o), o->offsets.items[k], input_of(o, k), NULL);
    s->copies = o->in.count;
}

static const char *rank_code(const op *o)
{
    return !o->rank               ? "PTO_ALL_RANKS"
           : is_constant(o->rank) ? expr_code(o->rank)
                                  : format("(int)(%s)", expr_code(o->rank));
}

static void write_point_to_point(function *f, const op *o)
{
    const tensor *remote = input_of(o, 0),
                 *local = o->kind == OP_GET ? result_of(o) : input_of(o, 1);
    const char *there = address_code(remote, offset_in(remote, &o->offset)),
               *mode = constant_code("PTO_", MODE_WORDS, o->mode);
    const char *value = o->value.number || o->value.value
                            ? scalar_code(&o->value, o->kind == OP_SET ? remote->dtype : I32, NULL)
                            : NULL;
    if (o->kind >= OP_SIGNAL) {
        value = o->value.value ? format("(int32_t)(%s)", value) : value;
        if (o->kind == OP_SIGNAL)
            line(f, "PTOGEN_TRY(pto_shmem_signal(world, %s, %s, %s, %s));", rank_code(o), mode,
                 there, value);
        else if (o->kind == OP_WAIT_UNTIL)
            line(f, "PTOGEN_TRY(pto_shmem_wait_until(world, %s, %s, %s));", there,
                 constant_code("PTO_", COMPARISON_WORDS, o->comparison), value);
        else
            line(f, "PTOGEN_TRY(pto_shmem_wait_consume(world, %s, %s));", there, value);
        return;
    }
    if (o->kind == OP_GET && o->mode == ADD)
        write_permute(f, local, NULL, input_of(o, 1), NULL);
    const shape *extents = local ? &local->shape : &o->shape;
    open_with_layouts(f, extents, o->kind == OP_GET ? local : remote, extents,
                      o->kind == OP_GET ? remote : local);
    if (o->kind == OP_SET)
        line(f, "PTOGEN_TRY(pto_shmem_set(world, %s, %s, &to, %s));", rank_code(o), there, value);
    else
        line(f, "PTOGEN_TRY(pto_%s(world, %s, %s, %s, &to, %s, &from));", rules_of[o->kind].name,
             rank_code(o), mode, o->kind == OP_GET ? address_of(local) : there,
             o->kind == OP_GET ? there : address_of(local));
    line(f, "}");
}

static void write_collective(function *f, const op *o)
{
    const tensor *src = input_of(o, 0), *dst = result_of(o);
    shape part = o->kind == OP_SCATTER || o->kind == OP_REDUCE_SCATTER ? dst->shape : src->shape;
    if (o->kind == OP_ALLTOALL)
        part.at[0] = constant(1);
    if (o->kind == OP_GATHER || o->kind == OP_REDUCE) /* for the ranks that get nothing */
        write_zeros(f, dst);
    if (o->kind == OP_BROADCAST)
        write_permute(f, dst, NULL, src, NULL);
    line(f, "PTOGEN_TRY(pto_%s(world, %s%s%s, %s%s));", rules_of[o->kind].name,
         o->rank ? format("%s, ", rank_code(o)) : "",
         o->kind >= OP_REDUCE ? format("%s, ", constant_code("PTO_", MODE_WORDS, o->mode)) : "",
         address_of(dst), o->kind == OP_BROADCAST ? "" : format("%s, ", address_of(src)),
         expr_code(element_count(&part)));
}

/* The rows and the info past the batch's total are zeros. */
static void write_dispatch(function *f, const op *o)
{
    const tensor *x = input_of(o, 0), *rows = result_of(o), *counts = o->out.items[1],
                 *info = o->out.items[2];
    const char *capacity = expr_code(rows->shape.at[0]), *hidden = expr_code(x->shape.at[1]);
    write_zeros(f, counts);
    write_zeros(f, info);
    line(f, "{");
    line(f, "const pto_moe_tokens tokens = {%s, %s, %s, %s};", address_of(x),
         address_of(input_of(o, 1)), expr_code(x->shape.at[0]),
         input_of(o, 2) ? address_of(input_of(o, 2)) : "NULL");
    line(f, "pto_moe_batch batch = {%s, %s, %s, %s, 0};", address_of(rows), address_of(info),
         address_of(counts), capacity);
    line(f, "PTOGEN_TRY(pto_moe_dispatch(&plans[%d], &batch, &tokens));", o->plan);
    line(f, "ptogen_zero(%s + batch.total * (%s), (batch.capacity - batch.total) * (%s) * %d);",
         address_of(rows), hidden, hidden, dtype_bytes(x->dtype));
    line(f, "}");
}

/* Bounded, so that no arithmetic on it can overflow. */
static void write_read(function *f, const op *o)
{
    const tensor *t = input_of(o, 0);
    const char *name = atom_of(o->element)->c_name;
    line(f, "const int64_t %s = (int64_t)(%s)[%s];", name, address_of(t),
         expr_code(offset_in(t, &o->offset)));
    line(f, "PTOGEN_REQUIRE(%s);",
         t->dtype == U64 ? format("%s >= 0 && ptogen_size(%s) < PTOGEN_MOST", name, name)
                         : format("ptogen_size(%s) < PTOGEN_MOST", name));
}

void write_calls(function *f, step *s)
{
    const op *o = s->ops.items[0];
    switch (o->kind) {
    case OP_TRANSPOSE: write_permute(f, result_of(o), NULL, input_of(o, 0), o->perm); break;
    case OP_ASSEMBLE: write_assemble(f, s, o); break;
    case OP_READ: write_read(f, o); break;
    case OP_BARRIER: line(f, "PTOGEN_TRY(pto_shmem_barrier(world));"); break;
    case OP_DISPATCH: write_dispatch(f, o); break;
    case OP_COMBINE:
        line(f, "PTOGEN_TRY(pto_moe_combine(&plans[%d], %s, %s, %s));", o->dispatch->plan,
             address_of(result_of(o)), address_of(input_of(o, 0)), address_of(input_of(o, 1)));
        break;
    default:
        if (rules_of[o->kind].family == POINT_TO_POINT)
            write_point_to_point(f, o);
        else if (rules_of[o->kind].family == COLLECTIVE)
            write_collective(f, o);
    }
}
