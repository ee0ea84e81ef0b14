/* Adds the graph ops for an ONNX node. Each is folded at once if its inputs are constants. As in
 * node.h, whatever fails reports the node and does not return. */
#ifndef PTOGEN_ONNX_BUILD_H
#define PTOGEN_ONNX_BUILD_H

#include "../../ops/ops.h"
#include "node.h"

/* Start an op, give it more inputs and its attributes, and end it, which returns its first result.
 * The others are in `o->out`. `first` may be null. */
op *start_op(onnx_node *n, const op_def *def, tensor *first);
tensor *end_op(onnx_node *n, op *o);

tensor *apply1(onnx_node *n, const op_def *def, tensor *a);
tensor *apply2(onnx_node *n, const op_def *def, tensor *a, tensor *b);
/* For an op that takes numbers: def(a, b), where either may be one. */
tensor *apply_operands(onnx_node *n, const op_def *def, operand a, operand b);
tensor *apply_number(onnx_node *n, const op_def *def, tensor *a, double b);
operand number_operand(double value);

/* `data` must last as long as the graph. */
tensor *constant_tensor(onnx_node *n, dtype dt, shape s, const void *data);
tensor *scalar_constant(onnx_node *n, dtype dt, double value); /* of rank 0 */
shape constant_shape(integers extents);                        /* at most MAX_RANK of them */
/* start, start + 1, and so on, as i64. */
tensor *counting(onnx_node *n, const expr *start, const expr *count);

/* These add nothing if the tensor is already so. A float is cast to an integer by truncating. */
tensor *cast_to(onnx_node *n, tensor *a, dtype dt);
tensor *reshape_to(onnx_node *n, tensor *a, shape s);
tensor *expand_to(onnx_node *n, tensor *a, shape s);
tensor *transpose_by(onnx_node *n, tensor *a, const int *perm);
tensor *swap_with_last(onnx_node *n, tensor *a, int axis);
/* `count` elements along an axis, from `start`. They must exist, which may be checked at run time.
 */
tensor *slice_along(onnx_node *n, tensor *a, int axis, const expr *start, const expr *count);
/* As numpy.take: a negative index counts from the end. */
tensor *take_along(onnx_node *n, tensor *a, tensor *indices, int axis);

#endif
