/* For the ONNX ops that slide a window over images. */
#ifndef PTOGEN_ONNX_WINDOW_H
#define PTOGEN_ONNX_WINDOW_H

#include "build.h"

#define WINDOW_ATTRIBUTE_NAMES                                                                     \
    "auto_pad=NOTSET|SAME_UPPER|SAME_LOWER|VALID dilations kernel_shape pads strides"
#define CONV_ATTRIBUTE_NAMES WINDOW_ATTRIBUTE_NAMES " group"

/* Gives a graph op that has its image the node's kernel, strides, dilations and pads. The kernel is
 * that of `weights`, unless that is null. */
void set_sliding(onnx_node *n, op *o, const tensor *weights);
/* Starts a convolution, with all those and its groups. */
op *start_conv(onnx_node *n, const op_def *def, tensor *x, tensor *w);

#endif
