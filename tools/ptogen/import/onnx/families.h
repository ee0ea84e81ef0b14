/* The tables of ONNX ops. X(name, kind) stands for onnx_NAME_ops in NAME.c, and `kind` heads its
 * row in the docs. Neighbours of one kind share a row. */
#ifndef PTOGEN_ONNX_FAMILIES_H
#define PTOGEN_ONNX_FAMILIES_H

#include "node.h"

/* clang-format off */
#define ONNX_FAMILIES(X)                                                                           \
    /* Elementwise ops, reductions and norms */                                                    \
    X(arithmetic, "Arithmetic")                                                                    \
    X(logic, "Logic")                                                                              \
    X(activation, "Activations")                                                                   \
    X(reduction, "Reductions")                                                                     \
    X(norm, "Norms")                                                                               \
                                                                                                   \
    /* Products */                                                                                 \
    X(product, "Products")                                                                         \
                                                                                                   \
    /* Windows */                                                                                  \
    X(window, "Products")                                                                          \
                                                                                                   \
    /* Integers with scales */                                                                     \
    X(quantised, "Quantised")                                                                      \
                                                                                                   \
    /* Ops that compute nothing */                                                                 \
    X(shape, "Shapes")                                                                             \
    X(slice, "Movement")                                                                           \
    X(pad, "Movement")                                                                             \
    X(rearrange, "Movement")
/* clang-format on */

#define DECLARE_FAMILY(name, kind) extern const onnx_op onnx_##name##_ops[];
ONNX_FAMILIES(DECLARE_FAMILY)

/* Null if it is not supported. */
const onnx_op *onnx_op_for(const model_node *n);

/* Reports, in one fatal error, every op, attribute and dtype of the model that is not supported. */
void check_support(const onnx_model *m);

#endif
