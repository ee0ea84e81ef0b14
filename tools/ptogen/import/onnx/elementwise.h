/* What the ops that are written as formulas share, beside build.h. C leaves the order of a call's
 * arguments open, so no call may add ops in more than one of them. */
#ifndef PTOGEN_ONNX_ELEMENTWISE_H
#define PTOGEN_ONNX_ELEMENTWISE_H

#include "build.h"

/* These import an op that is the graph op in its table's row. */
tensor *import_unary(onnx_node *n);
tensor *import_binary(onnx_node *n);

operand tensor_operand(tensor *t);
/* def(a, b). A constant of one element becomes a number, which needs no memory, and which the
 * passes look for. */
tensor *combine(onnx_node *n, const op_def *def, tensor *a, tensor *b);
tensor *apply_expression(onnx_node *n, const op_def *def, tensor *a, const expr *b);
/* a where the test holds, and b elsewhere. */
tensor *choose(onnx_node *n, tensor *test, operand a, operand b);

/* A formula of halves is computed in f32, and rounded once. The second also turns integers into
 * f64. */
tensor *in_full_precision(onnx_node *n, tensor *a);
tensor *in_floats(onnx_node *n, tensor *a);

/* It keeps the axes that it reduces, of which there may be none. */
tensor *reduce_over(onnx_node *n, const op_def *def, tensor *a, unsigned axes);
/* The bits of the axes from the attribute "axis" to the last. */
unsigned trailing_axes(onnx_node *n, int64_t absent);

#endif
