/* Helpers for the `lower` function of an op. The ops that they add take the place, label, scope and
 * tile of the op that is being lowered, and are lowered in their turn. */
#ifndef PTOGEN_LOWERING_H
#define PTOGEN_LOWERING_H

#include "ops.h"

typedef struct lowering {
    graph *g;
    const op *source;
} lowering;

/* Appends an op to the graph, or the ops that it lowers to. Its results keep their tensors. */
void add_lowered(graph *g, op *o);

/* For an op with attributes: derive it, set them, and finish it, which returns its result. */
op *derive(const lowering *l, const op_def *def, tensor *first_input);
tensor *finish(const lowering *l, op *o);
/* Finishes it without lowering it, for the passes that come before that. It is computed at once if
 * its inputs are constants. */
tensor *add_unlowered(graph *g, op *o, const char *name);

tensor *unary(const lowering *l, const op_def *def, tensor *a);
tensor *binary(const lowering *l, const op_def *def, tensor *a, tensor *b);
tensor *with_scalar(const lowering *l, const op_def *def, tensor *a, operand b);
/* Whether a reduction over that axis is best left as it is. If rows may be short, it is faster to
 * join the later axes into one long row first, which is free for a dense tensor. */
bool reduces_in_place(const tensor *t, int axis);
/* These keep the axes that they reduce. */
tensor *reduced(const lowering *l, const op_def *def, tensor *a, unsigned axes);
tensor *mean(const lowering *l, tensor *a, unsigned axes);
/* Turns the sums over those axes of a shape into means. */
tensor *divided_by_count(const lowering *l, tensor *sums, const shape *summed, unsigned axes);

/* These add nothing if the tensor is already so. A half is widened to f32. */
tensor *cast(const lowering *l, tensor *a, dtype dt);
tensor *widened(const lowering *l, tensor *a);
tensor *reshaped(const lowering *l, tensor *a, shape s);

/* `t`, which is now a constant if its op had only constants. */
tensor *folded(const lowering *l, tensor *t);
tensor *folded_reshape(const lowering *l, tensor *a, shape s);
tensor *new_constant(const lowering *l, dtype dt, shape s, const void *data);

#endif
