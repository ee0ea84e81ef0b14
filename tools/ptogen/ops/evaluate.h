/* Constant folding. It also follows small integer tensors whose elements are expressions in the
 * symbols, which is how a model computes its shapes. */
#ifndef PTOGEN_EVALUATE_H
#define PTOGEN_EVALUATE_H

#include "../ir/op.h"

/* Turns an op that has been added into a `constant`, in place, if its inputs are constants and it
 * is arithmetic, a cast, a comparison, a sum or a move. It does not if the result would be large
 * and larger than the inputs, or once folding has taken its share of memory. If some inputs'
 * elements are only known as expressions, the op stays and its result gets `elements`. True if it
 * is now a constant. */
bool fold_constant(graph *g, op *o);

#endif
