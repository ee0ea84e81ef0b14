/* What the ops on quantised tensors and the pass that folds them share. */
#ifndef PTOGEN_QUANTISED_H
#define PTOGEN_QUANTISED_H

#include "lowering.h"

enum { PANEL_COLUMNS = 16, MOST_PACKED_DEPTH = 1 << 15 }; /* for pto_tmatmul_packed */
enum { MOST_INTEGER_TAPS = 256 }; /* f32 holds any sum of so many products of bytes */

bool is_byte(dtype dt);
bool is_constant_zero(const tensor *t);
bool has_one_element(const tensor *t);

/* As the helpers of lowering.h, but an op of constants is folded at once. */
tensor *folded_cast(const lowering *l, tensor *a, dtype dt);
/* If b is one constant, it becomes a number. */
tensor *folded_binary(const lowering *l, const op_def *def, tensor *a, tensor *b);

/* Bytes as `dt`, which is i8 or u8. If they had the other dtype, they move by 128. */
tensor *moved_into(const lowering *l, tensor *bytes, dtype dt);
/* Rounds numbers that are already scaled, adds the zero point, and saturates to its dtype. */
tensor *rounded_to(const lowering *l, tensor *scaled, tensor *zero_point);

/* Constant weights as a K x N matrix. Along K they are stored as [channels][taps], and are packed
 * as [taps][channels], as a patch of an image is. */
typedef struct {
    const int8_t *data;
    int64_t channels, taps, width, depth_stride, width_stride;
} weight_matrix;

/* Finishes a packed product that has only its first input, x. It gives the sums of (x - zero point)
 * times the weights. */
tensor *multiply_packed(const lowering *l, op *product, const weight_matrix *w, tensor *zero_point);

/* Whether a convolution of any kind could be a packed product, given these weights in bytes. */
bool can_pack_conv(const op *conv, const tensor *weights);
tensor *lower_to_packed_conv(const lowering *l, const op *o); /* of a conv_integer */

#endif
