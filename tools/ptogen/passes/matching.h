/* For the passes that match ops by name. A matched op stays in the graph, and is dropped unless
 * something else needs it. Matching makes a read happen later, so nothing matches that reads memory
 * that can change. */
#ifndef PTOGEN_MATCHING_H
#define PTOGEN_MATCHING_H

#include "../ops/lowering.h"

/* The op that makes `t`, if it is of that kind and may be folded into `user`. `t` may be null. */
op *made_by(const op_def *def, const tensor *t, const op *user);
/* The same, for an op that is too costly to do twice. */
op *made_only_for(const op_def *def, const tensor *t, const op *user);

/* If an op has a tensor and a number, returns the tensor and gives the number. `o` may be null. */
tensor *tensor_and_number(const op *o, double *number);
/* The op that makes `t` as a tensor times or over a number, if any. It gives those two. */
op *made_by_scaling(const tensor *t, const op *user, tensor **unscaled, double *factor);

/* What a folded op waits for and checks is now up to `o`. */
void take_over(op *o, const op *folded);
/* Makes `o` an op of another kind with no inputs, which keeps its result and its place. */
void turn_into(op *o, const op_def *def);

/* In fold_attention.c: for a matmul, and for a transpose. */
void fold_attention(graph *g, op *o);
void fold_heads(op *o);

#endif
