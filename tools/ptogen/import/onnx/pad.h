/* Padding, for the ops whose formulas need it. */
#ifndef PTOGEN_ONNX_PAD_H
#define PTOGEN_ONNX_PAD_H

#include "node.h"

/* Adds zeros at the ends of one axis. */
tensor *pad_with_zeros(onnx_node *n, tensor *x, int axis, int64_t before, int64_t after);

#endif
