/* What matmul, its loops and attention share. */
#ifndef PTOGEN_PRODUCT_H
#define PTOGEN_PRODUCT_H

#include "../emit/nest.h"

#define ACTIVATIONS(X) X(relu) X(gelu) X(gelu_tanh) X(silu) X(sigmoid) X(tanh)

/* A matmul's inputs are a and b, then scales if b is quantised, and then perhaps a bias. Each of
 * these is null if the op has none. */
tensor *scales_of(const op *o);
tensor *bias_of(const op *o);
const op_def *activation_of(const op *o);

const expr *depth_of(const op *o);
/* How many of K share a scale, or 0 if all do. */
int64_t group_of(const op *o);
/* Whether `groups` scales can share that depth, in groups that a matmul takes. */
bool divides_depth(const expr *groups, const expr *depth);
/* Whether a tensor broadcasts to the sums as it is, and has their dtype and width. */
bool suits_as_bias(const tensor *t, const tensor *sums);

/* All but the last two axes. */
shape batch_of(shape s);

/* A pointer and a layout in the generated code. */
typedef struct {
    const char *pointer, *layout;
} matrices;

/* The tensor as matrices of rows x columns, repeated over the batch axes of the op's result. */
matrices matrices_parameter(function *f, const op *o, const tensor *t, const expr *rows,
                            const expr *columns);

/* In matmul_loops.c. */
void schedule_matmul(const op *o, schedule *s, int64_t bytes);
void emit_matmul_loops(function *f, const op *o);
void emit_matmul_tile(nest *n, const op *o);

#endif
