/* An ONNX model as plain structs. Only model.c and tensor_data.c know of protobuf. */
#ifndef PTOGEN_ONNX_MODEL_H
#define PTOGEN_ONNX_MODEL_H

#include "../../ir/dtype.h"
#include "../../support/errors.h"

enum { FIRST_OPSET = 7, LAST_OPSET = 29 };

/* ONNX's numbers for element types. onnx_dtype has the others. */
enum { ONNX_NO_TENSOR = 0, ONNX_BOOL = 9 };

/* DT_none if ptogen lacks it. bool is u8. */
dtype onnx_dtype(int64_t type);
const char *onnx_type_name(int64_t type);

typedef struct {
    int count;
    const int64_t *at;
} integers;

/* A constant, an input or an output of the model. */
typedef struct {
    const char *name;
    int type;
    bool has_shape;
    integers extents;           /* negative for one that is known only at run time */
    const char *const *symbols; /* of an input: each extent's name, or "" */
    const void *data;           /* of a constant, unless ptogen lacks its type or rank */
} onnx_value;

/* ONNX's numbers for them. */
typedef enum {
    FLOAT_KIND = 1,
    INT_KIND = 2,
    STRING_KIND = 3,
    TENSOR_KIND = 4,
    FLOATS_KIND = 6,
    INTS_KIND = 7
} onnx_kind;

/* A single number is held as a list of one. */
typedef struct {
    const char *name;
    int kind;
    integers ints;
    const float *floats;
    int float_count;
    const char *string;
    const onnx_value *tensor;
} onnx_attribute;

typedef struct {
    const char *op;
    const char *domain;   /* "" for ONNX's own */
    list inputs, outputs; /* of names, which are "" where one is left out */
    list attributes;
    const char *label; /* for messages, as "node 'fc1' (Gemm)" */
} model_node;

typedef struct {
    int opset;
    list inputs, outputs, initialisers; /* of onnx_values */
    list nodes;
    int64_t constant_bytes;
} onnx_model;

/* Any fault in the file is a fatal error. External data is looked for in `folder`, and refused if
 * that is null. */
const onnx_model *read_model(const char *source, size_t bytes, const char *folder);

#endif
