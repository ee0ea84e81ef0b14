/* Part of expand: chooses the layout of images for the whole graph.
 *
 * Convolutions and pooling want the channels last. Each that has them first is redone on a
 * transposed input, and the old op becomes a transpose of its result. A later op that works as well
 * in either layout is then redone on the transposed tensors too. So transposes stay live only where
 * an image enters the network, and where something needs the given order. */
#include "../ir/builder.h"
#include "../ir/effects.h"
#include "../ops/evaluate.h"
#include "../ops/sliding.h"
#include "matching.h"
#include "passes.h"

#include <string.h>

typedef struct {
    graph *g;
    map computed_last; /* for a tensor that is now a transpose, what it is a transpose of */
    map copied_last;   /* the transposes that were added for other tensors */
} chooser;

typedef struct {
    int at[MAX_RANK];
} order;

/* The axis, of those with the channels first, that comes at place k with the channels last. */
static int given_axis(int k, int rank)
{
    return k == 0 ? 0 : k == rank - 1 ? 1 : k + 1;
}

static int moved_axis(int axis, int rank)
{
    return axis == 0 ? 0 : axis == 1 ? rank - 1 : axis - 1;
}

static shape moved_shape(const shape *s)
{
    shape moved = *s;
    for (int k = 0; k < s->rank; k++)
        moved.at[k] = s->at[given_axis(k, s->rank)];
    return moved;
}

/* Makes `o` a transpose of `t`, or a reshape if that moves only axes of one element. */
static void turn_into_transpose(op *o, tensor *t, order perm)
{
    shape to = t->shape;
    int latest = -1;
    bool moves = false;
    for (int k = 0; k < to.rank; k++) {
        to.at[k] = t->shape.at[perm.at[k]];
        moves |= !equals(to.at[k], 1) && perm.at[k] < latest;
        latest = equals(to.at[k], 1) ? latest : perm.at[k];
    }
    turn_into(o, moves ? &op_transpose : &op_reshape);
    add_input(o, t);
    if (moves)
        memcpy(set_attr(o, "perm")->perm, perm.at, sizeof perm.at);
    else
        set_attr(o, "shape")->shape = to;
}

/* An input of `user` with the channels last. One with fewer axes is broadcast. */
static tensor *with_channels_last(chooser *c, const op *user, tensor *t, int rank)
{
    const lowering l = {c->g, user};
    if (t->shape.rank < rank) {
        op *o = derive(&l, &op_reshape, t);
        shape *full = &set_attr(o, "shape")->shape;
        for (full->rank = 0; full->rank < rank; full->rank++)
            full->at[full->rank] = extent_from_end(&t->shape, rank - 1 - full->rank);
        t = add_unlowered(c->g, o, t->name);
    }
    tensor *known = *map_entry_for(&c->computed_last, t);
    known = known || is_mutable(t) ? known : *map_entry_for(&c->copied_last, t);
    if (known)
        return known;
    const op *earlier = made_by(&op_transpose, t, user);
    op *o = derive(&l, &op_transpose, t);
    order perm = {{0}};
    for (int k = 0; k < rank; k++)
        perm.at[k] =
            earlier ? attr(earlier, "perm")->perm[given_axis(k, rank)] : given_axis(k, rank);
    turn_into_transpose(o, earlier ? input_of(earlier, 0) : t, perm);
    if (earlier)
        take_over(o, earlier);
    known = add_unlowered(c->g, o, t->name);
    return *map_entry_for(&c->copied_last, t) = known;
}

static bool slides_over_channels_first(const op *o)
{
    return has_attr(o, "channels_last") && !attr(o, "channels_last")->flag;
}

/* Whether it does the same in any order of the axes, once its keys are in that order too. */
static bool suits_any_layout(const op *o)
{
    const op_def *def = o->def;
    if (o->scope || o->tile[0] || o->out.count != 1)
        return false;
    if (def->pattern == ELEMENTWISE)
        return !has_attr(o, "axis") && def->first_input == READS_FIRST && def->effect == NO_EFFECT;
    if (def->pattern == REDUCTION || def == &op_reduce_mean)
        return attr(o, "keepdims")->flag;
    return def == &op_concat || def == &op_assemble || def == &op_view || def == &op_nop ||
           def == &op_softmax;
}

static bool reads_channels_last(chooser *c, const op *o)
{
    EACH (operand, in, o->in)
        if (in->tensor && *map_entry_for(&c->computed_last, in->tensor) &&
            in->tensor->shape.rank == result_of(o)->shape.rank)
            return true;
    return false;
}

static void move_attribute(attribute *a, attribute_kind kind, int rank)
{
    const attribute given = *a;
    if (kind == SHAPE_ATTR)
        a->shape = moved_shape(&given.shape);
    if (kind == AXES_ATTR) {
        a->axes = 0;
        for (int k = 0; k < rank; k++)
            a->axes |= (given.axes >> given_axis(k, rank) & 1) << k;
    }
    if (kind == SHAPES_ATTR) {
        a->items = (list){0};
        EACH (shape, s, given.items) {
            shape *moved = NEW(shape);
            *moved = moved_shape(s);
            append(&a->items, moved);
        }
    }
}

/* Of an op that slides, only the first input is an image, and the residual of a convolution. */
static bool is_image(const op *o, int input)
{
    return !has_attr(o, "channels_last") || input == 0 ||
           (input == 3 && (o->def == &op_conv || o->def == &op_packed_conv));
}

static void redo_with_channels_last(chooser *c, op *o)
{
    const int rank = result_of(o)->shape.rank;
    op *moved = derive(&(lowering){c->g, o}, o->def, NULL);
    order back = {{0}};
    moved->in.count = 0;
    moved->conditions = o->conditions;
    o->conditions = (list){0};
    copy_shared_attributes(moved, o);
    EACH (operand, in, o->in)
        if (in->tensor && in->tensor->shape.rank && is_image(o, in_index))
            add_input(moved, with_channels_last(c, o, in->tensor, rank));
        else
            add_operand(moved, *in);
    if (slides_over_channels_first(o))
        set_attr(moved, "channels_last")->flag = true;
    else
        for (int k = 0; k < attribute_count(o->def); k++)
            move_attribute(&moved->attributes[k], o->def->attributes[k].kind, rank);
    tensor *t = add_unlowered(c->g, moved, result_of(o)->name);
    for (int k = 0; k < rank; k++)
        back.at[k] = moved_axis(k, rank);
    turn_into_transpose(o, t, back);
    *map_entry_for(&c->computed_last, result_of(o)) = t;
}

static void join_transposes(chooser *c, op *o)
{
    order perm = {{0}};
    for (int k = 0; k < result_of(o)->shape.rank; k++)
        perm.at[k] = moved_axis(attr(o, "perm")->perm[k], result_of(o)->shape.rank);
    turn_into_transpose(o, *map_entry_for(&c->computed_last, input_of(o, 0)), perm);
}

void choose_layout(graph *g)
{
    chooser c = {.g = g};
    const list ops = g->ops;
    g->ops = (list){0};
    EACH (op, o, ops) {
        expr_place = o->where;
        if (slides_over_channels_first(o) || (suits_any_layout(o) && reads_channels_last(&c, o)))
            redo_with_channels_last(&c, o);
        else if (o->def == &op_transpose && reads_channels_last(&c, o))
            join_transposes(&c, o);
        append(&g->ops, o);
    }
    find_users(g);
}
