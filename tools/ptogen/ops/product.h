/* What matmul, its loops and attention share. */
#ifndef PTOGEN_PRODUCT_H
#define PTOGEN_PRODUCT_H

#include "../emit/nest.h"

#define ACTIVATIONS(X) X(relu) X(gelu) X(gelu_tanh) X(silu) X(sigmoid) X(tanh)
#define ACTIVATION_WORD(name) " " #name
#define ACTIVATION_ATTRIBUTE                                                                       \
    {                                                                                              \
        "activation", WORD_ATTR, .words = "none" ACTIVATIONS(ACTIVATION_WORD),                     \
                                 .noun = "an activation"                                           \
    }

enum { WIDEST_PACKED_HEAD = 256 }; /* an attention reads wider keys where they lie */

/* A matmul's inputs are a and b, then scales if b is quantised, and then perhaps a bias. Each of
 * these is null if the op has none. */
tensor *scales_of(const op *o);
tensor *bias_of(const op *o);
const op_def *activation_of(const op *o);
/* Whether an op is one of ACTIVATIONS; and the activation of a product, as C on that pto_vf32. */
bool is_activation(const op *o);
const char *activation_code(const op *o, const char *sum);

const expr *depth_of(const op *o);
const expr *matmul_multiply_adds(const op *o);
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

/* The tensor as matrices of rows x columns, repeated over the batch axes of the op's domain. */
matrices matrices_parameter(function *f, const op *o, const tensor *t, const expr *rows,
                            const expr *columns);
matrices like_result(function *f, const op *o, const tensor *t);
/* Applies them to the view `sums`, which is the schedule's tile at (i, j). */
void emit_bias_and_activation(function *f, const op *o);

/* In panels.c. The same product with its b laid out, or null unless that is a constant matrix. */
tensor *lower_to_panels(const struct lowering *l, const op *o);

/* In matmul_loops.c. */
void schedule_matmul(const op *o, schedule *s, int64_t bytes);
void emit_matmul_loops(function *f, const op *o);
void emit_matmul_tile(nest *n, const op *o);

#endif
