/* Pass 2: turns the tensor graph into one of ops that tiles can do.
 *
 * Afterwards a reduction is over the last axis or the one before, keeps it, and is of no half
 * dtype. A softmax is over the last axis, and a matmul is of matrices and gives its sums' dtype.
 * What needs dense or writable memory has it. The new ops keep their source's place, label, scope
 * and tile.
 */
#include "passes.h"

#include <string.h>

enum { WIDEST_ROW_TILE = 8192 };

typedef struct {
    graph *g;
    op *source;
} lowering;

bool can_hold_rows(const shape *domain, const int64_t *tile)
{
    const expr *width = extent_from_end(domain, 0);
    return is_constant(width) && constant_value(width) > 0 &&
           constant_value(width) <= (tile[1] ? tile[1] : WIDEST_ROW_TILE);
}

static bool has_effect(const graph *g, const op *o)
{
    return communicates(o) || (o->kind == OP_ATOMIC_RMW && result_of(o)->inout) ||
           (o->kind == OP_PRINT && g->options.keep_prints);
}

static void drop_dead_ops(graph *g)
{
    const list all = g->ops;
    EACH (output, out, g->outputs)
        if (out->tensor->producer)
            out->tensor->producer->live = true;
    for (int k = all.count - 1; k >= 0; k--) {
        op *o = all.items[k];
        o->live |= has_effect(g, o);
        const list needs = o->live ? dependencies_of(o) : (list){0};
        EACH (op, earlier, needs)
            earlier->live = true;
    }
    g->ops = (list){0};
    EACH (op, o, all)
        if (o->live)
            append(&g->ops, o);
    find_users(g);
}

static op *derive(const lowering *l, op_kind kind, tensor *first)
{
    op *o = new_op(kind, l->source->where);
    o->label = l->source->label;
    o->scope = l->source->scope;
    memcpy(o->tile, l->source->tile, sizeof o->tile);
    EACH (op, earlier, l->source->after)
        append(&o->after, earlier);
    add_input(o, (operand){.tensor = first});
    return o;
}

static void add_lowered(graph *g, op *o)
{
    if (!add_op(g, o))
        fatal_error(o->where, "this op could not be expanded");
}

static tensor *finish(const lowering *l, op *o)
{
    append(&o->out, new_tensor(l->g, result_of(l->source) ? result_of(l->source)->name
                                                          : input_of(o, 0)->name));
    add_lowered(l->g, o);
    return result_of(o);
}

static tensor *unary(const lowering *l, op_kind kind, tensor *a)
{
    return finish(l, derive(l, kind, a));
}

static tensor *combined(const lowering *l, op_kind kind, tensor *a, operand b)
{
    op *o = derive(l, kind, a);
    add_input(o, b);
    return finish(l, o);
}

static tensor *binary(const lowering *l, op_kind kind, tensor *a, tensor *b)
{
    return combined(l, kind, a, (operand){.tensor = b});
}

static tensor *cast(const lowering *l, tensor *a, dtype dt)
{
    op *o = a->dtype == dt ? NULL : derive(l, OP_CAST, a);
    return o ? (o->dtype = dt, finish(l, o)) : a;
}

static tensor *densely(const lowering *l, tensor *a)
{
    return is_dense(a) ? a : unary(l, OP_COPY, a);
}

static tensor *reshaped(const lowering *l, tensor *a, shape s)
{
    op *o = same_shape(&a->shape, &s) ? NULL : derive(l, OP_RESHAPE, densely(l, a));
    return o ? (o->shape = s, finish(l, o)) : a;
}

static tensor *reduced_along(const lowering *l, op_kind kind, tensor *a, unsigned axes)
{
    op *o = derive(l, kind, a);
    o->axes = axes;
    o->keepdims = true;
    return finish(l, o);
}

/* An early axis becomes the middle of three. */
static tensor *reduced(const lowering *l, op_kind kind, tensor *a, unsigned axes)
{
    for (int axis = MAX_RANK - 1; axis >= 0; axis--) {
        shape kept = a->shape, three = {3, {constant(1), a->shape.at[axis], constant(1)}};
        if (!(axes >> axis & 1) || equals(kept.at[axis], 1))
            continue;
        for (int k = 0; k < kept.rank; k++)
            if (k != axis)
                three.at[k < axis ? 0 : 2] = times(three.at[k < axis ? 0 : 2], kept.at[k]);
        kept.at[axis] = constant(1);
        three.rank -= equals(three.at[2], 1);
        a = axis >= kept.rank - 2
                ? reduced_along(l, kind, a, 1U << axis)
                : reshaped(l, reduced_along(l, kind, reshaped(l, a, three), 1U << 1), kept);
    }
    return a;
}

static tensor *mean(const lowering *l, tensor *a, unsigned axes)
{
    const expr *count = constant(1);
    for (int k = 0; k < a->shape.rank; k++)
        count = axes >> k & 1 ? times(count, a->shape.at[k]) : count;
    return combined(l, OP_DIV, reduced(l, OP_REDUCE_SUM, a, axes), (operand){.value = count});
}

static tensor *widened(const lowering *l, tensor *a)
{
    return cast(l, a, is_half(a->dtype) ? F32 : a->dtype);
}

static tensor *lower_reduction(const lowering *l, const op *o)
{
    tensor *a = widened(l, input_of(o, 0));
    a = o->kind == OP_REDUCE_MEAN ? mean(l, a, o->axes) : reduced(l, o->kind, a, o->axes);
    return reshaped(l, cast(l, a, result_of(o)->dtype), result_of(o)->shape);
}

/* As in the fused op, a row that is all -infinity gives zeros. */
static tensor *lower_softmax(const lowering *l, const op *o)
{
    tensor *x = widened(l, input_of(o, 0)),
           *weights = binary(l, OP_EXPDIF, x, reduced(l, OP_REDUCE_MAX, x, o->axes));
    tensor *total =
        combined(l, OP_MAX, reduced(l, OP_REDUCE_SUM, weights, o->axes), (operand){.number = "1"});
    return cast(l, binary(l, OP_MUL, weights, unary(l, OP_RECIP, total)), result_of(o)->dtype);
}

static tensor *centred(const lowering *l, tensor *x, tensor *centre)
{
    return centre ? binary(l, OP_SUB, widened(l, x), centre) : widened(l, x);
}

/* If a tile cannot hold a row, working the values out again is cheaper than storing them. */
static tensor *lower_norm(const lowering *l, const op *o)
{
    tensor *input = input_of(o, 0);
    const bool holds =
        can_hold_rows(&input->shape, o->tile) && o->axes << 1 == 1U << input->shape.rank;
    input = holds ? widened(l, input) : input;
    tensor *centre = o->kind == OP_LAYERNORM ? mean(l, widened(l, input), o->axes) : NULL;
    tensor *x = centred(l, input, centre);
    tensor *spread = combined(l, OP_ADD, mean(l, binary(l, OP_MUL, x, x), o->axes),
                              (operand){.number = o->epsilon});
    tensor *scale = unary(l, OP_RSQRT, spread);
    x = binary(l, OP_MUL, holds ? x : centred(l, input, centre), scale);
    for (int k = 1; k < o->in.count; k++)
        x = binary(l, k == 1 ? OP_MUL : OP_ADD, x, cast(l, input_of(o, k), x->dtype));
    return cast(l, x, result_of(o)->dtype);
}

static dtype accumulator_dtype(const op *matmul)
{
    const dtype dt = input_of(matmul, 0)->dtype;
    return dt == I8 ? I32 : is_half(dt) ? F32 : dt;
}

static tensor *lower_matmul(const lowering *l, const op *o)
{
    tensor *a = input_of(o, 0), *b = input_of(o, 1);
    op *product =
        derive(l, OP_MATMUL,
               a->shape.rank > 1 ? a : reshaped(l, a, (shape){2, {constant(1), a->shape.at[0]}}));
    add_input(product,
              (operand){.tensor = b->shape.rank > 1
                                      ? b
                                      : reshaped(l, b, (shape){2, {b->shape.at[0], constant(1)}})});
    product->dtype = accumulator_dtype(o);
    return reshaped(l, cast(l, finish(l, product), result_of(o)->dtype), result_of(o)->shape);
}

static bool is_primitive(const op *o)
{
    const tensor *a = input_of(o, 0);
    if (!a)
        return true;
    const unsigned last = a->shape.rank ? 1U << (a->shape.rank - 1) : 0;
    if (rules_of[o->kind].family == REDUCING)
        return o->kind != OP_REDUCE_MEAN && o->keepdims && !is_half(a->dtype) && o->axes &&
               (o->axes == last || o->axes == last / 2);
    if (o->kind == OP_SOFTMAX)
        return o->axes == last && (!o->tile[1] || can_hold_rows(&a->shape, o->tile));
    if (o->kind == OP_MATMUL)
        return a->shape.rank > 1 && input_of(o, 1)->shape.rank > 1 &&
               result_of(o)->dtype == accumulator_dtype(o);
    return rules_of[o->kind].family != COMPOSITE;
}

/* The source takes the place of the last op that was made for it, as other ops point at it. */
static void replace_source(const lowering *l, tensor *result, int ops_before)
{
    op *o = l->source;
    const list out = o->out, conditions = o->conditions;
    const bool is_last =
        l->g->ops.count > ops_before && result->producer == l->g->ops.items[l->g->ops.count - 1];
    *o = *(is_last ? result->producer : derive(l, OP_NOP, result));
    l->g->ops.count -= is_last;
    o->out = out;
    o->conditions = conditions;
}

/* Whether the op may write into the tensor's buffer. */
static bool owns(const tensor *t)
{
    return t->inout || (t->producer && !is_alias(t->producer) && t->producer->kind != OP_PRINT &&
                        t->users.count == 1 && !t->is_output);
}

static void prepare_inputs(const lowering *l, op *o)
{
    const bool needs_dense = o->kind == OP_RESHAPE || rules_of[o->kind].family == COLLECTIVE;
    EACH (operand, in, o->in) {
        if (needs_dense)
            in->tensor = densely(l, in->tensor);
        if (o->kind == OP_ATOMIC_RMW && in_index == 0 && !owns(in->tensor))
            in->tensor = unary(l, OP_COPY, in->tensor);
    }
}

/* Whoever else needs an inout tensor gets a copy, made before it is accumulated into. */
static void keep_old_value(graph *g, tensor *t)
{
    op *writer = NULL;
    tensor *copy = NULL;
    EACH (op, user, t->users)
        writer = t->inout && user->kind == OP_ATOMIC_RMW && input_of(user, 0) == t ? user : writer;
    if (!writer)
        return;
    op source = {.where = writer->where, .label = writer->label};
    const lowering l = {g, &source};
    EACH (op, user, t->users)
        EACH (operand, in, user->in)
            if (in->tensor == t && !(user == writer && in_index == 0) &&
                !(user->kind == OP_COPY && contains(&writer->after, user)))
                in->tensor = copy = copy ? copy : unary(&l, OP_COPY, t);
    for (int k = 0; t->is_output && k < g->outputs.count; k++) {
        output *out = g->outputs.items[k];
        if (out->tensor == t)
            (out->tensor = copy = copy ? copy : unary(&l, OP_COPY, t))->is_output = true;
    }
    if (copy)
        append(&writer->after, copy->producer);
}

static void lower(graph *g, op *o)
{
    const lowering l = {g, o};
    const int before = g->ops.count;
    if (o->kind == OP_PRINT) {
        if (g->options.keep_prints)
            add_lowered(g, derive(&l, OP_PRINT, input_of(o, 0)));
        o->kind = OP_NOP;
        if (!o->out.count)
            return;
    } else if (!is_primitive(o)) {
        replace_source(&l,
                       o->kind == OP_MATMUL                   ? lower_matmul(&l, o)
                       : o->kind == OP_SOFTMAX                ? lower_softmax(&l, o)
                       : rules_of[o->kind].family == REDUCING ? lower_reduction(&l, o)
                                                              : lower_norm(&l, o),
                       before);
    }
    prepare_inputs(&l, o);
    add_lowered(g, o);
    if (o->out.count)
        keep_old_value(g, result_of(o));
}

/* An output is computed straight into the caller's buffer, unless it is only a part or an input. */
static void house_output(graph *g, output *out)
{
    tensor *t = out->tensor;
    op source = {.where = out->where};
    const lowering l = {g, &source};
    if (!t->base->producer || t->base->output || !is_dense(t) || !equals(t->offset, 0) ||
        element_count(&t->shape) != element_count(&t->base->shape))
        out->tensor = unary(&l, OP_COPY, t);
    out->tensor->is_output = true;
    out->tensor->base->output = out;
}

static void follow(op *o, const op *earlier)
{
    if (earlier && !contains(&o->after, earlier))
        append(&o->after, earlier);
}

/* Every rank must communicate in one order, and prints must keep theirs. What reads memory that
 * other ranks write keeps its place among those. */
static void keep_order_of_effects(const graph *g)
{
    const op *last_effect = NULL;
    list readers = {0};
    EACH (op, o, g->ops) {
        bool reads_heap = false;
        EACH (operand, in, o->in)
            reads_heap |= in->tensor && in->tensor->base->symmetric && !is_alias(o);
        if (communicates(o) || o->kind == OP_PRINT) {
            follow(o, last_effect);
            EACH (op, reader, readers)
                follow(o, reader);
            last_effect = o;
            readers = (list){0};
        } else if (reads_heap) {
            follow(o, last_effect);
            append(&readers, o);
        }
    }
}

void expand(graph *g)
{
    drop_dead_ops(g);
    const list ops = g->ops;
    EACH (output, out, g->outputs)
        out->tensor->is_output = true;
    g->ops = (list){0};
    EACH (tensor, t, g->inputs)
        keep_old_value(g, t);
    EACH (op, o, ops)
        lower(g, o);
    EACH (output, out, g->outputs)
        house_output(g, out);
    keep_order_of_effects(g);
    find_users(g);
}
