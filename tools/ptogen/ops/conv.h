/* What the convolutions share. */
#ifndef PTOGEN_CONV_H
#define PTOGEN_CONV_H

#include "lowering.h"
#include "product.h"
#include "sliding.h"

/* The inputs of conv and packed_conv. */
enum { CONV_IMAGE, CONV_WEIGHTS, CONV_BIAS, CONV_RESIDUAL };

/* clang-format off */
#define CONV_ATTRIBUTES SLIDING_ATTRIBUTES, {"groups", .kind = EXPR_ATTR}

#define CONV_ACTIVATION_WORD(name) " " #name
#define ENDING_ATTRIBUTES                                                                          \
    {"min", .kind = NUMBER_ATTR}, {"max", .kind = NUMBER_ATTR},                                    \
    {"activation", WORD_ATTR, .words = "none" ACTIVATIONS(CONV_ACTIVATION_WORD),                   \
     .noun = "an activation"}
/* clang-format on */

/* In conv.c. */
int64_t groups_of_conv(const op *o);
/* That "groups", by default 1, is a constant that divides both numbers of channels. */
bool check_groups(op *o, const expr *in, const expr *out);
/* That the weights are [M, C / groups, kernel...]. It checks all that check_sliding does too. */
bool check_conv_weights(op *o);
/* That the bias, if there is one, has an element for each of those channels. */
bool check_conv_bias(op *o, const expr *channels);
/* The keys and the residual of an op that has its result. */
bool check_conv_ending(op *o);

/* In packed_conv.c. */
bool suits_winograd(const op *o);
/* The columns of the packed weights, for that many channels in each group of the result. */
int64_t panel_width(int64_t channels);

/* In conv_weights.c. These compute at once what depends only on constants. */
tensor *in_f32(const lowering *l, tensor *t);
tensor *zero_bias(const lowering *l, dtype dt, const expr *channels);
/* Reshapes to `as`, transposes, and reshapes to `to`. */
tensor *rearranged(const lowering *l, tensor *t, shape as, const int *perm, shape to);
/* Its elements as a matrix of that many rows, each of which is filled up with zeros. */
tensor *padded_rows(const lowering *l, tensor *t, int64_t rows, int64_t columns);
/* From [M, C / groups, kernel...] to the matrix that packed_conv takes for a method. Only
 * constants are transformed for "winograd"; for others it changes the method to "direct". */
tensor *packed_weights(const lowering *l, tensor *w, int64_t groups, const char **method);

#endif
