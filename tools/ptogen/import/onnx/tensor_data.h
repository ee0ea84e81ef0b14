/* The elements of a model's constants, from any of the places where ONNX keeps them. */
#ifndef PTOGEN_ONNX_TENSOR_DATA_H
#define PTOGEN_ONNX_TENSOR_DATA_H

#include "model.h"

#include <onnx.pb-c.h>

#define LFS_POINTER "version https://git-lfs"
#define LFS_ADVICE "a Git LFS pointer, not the file itself; fetch that with 'git lfs pull'"

typedef struct {
    const char *folder;
    int64_t constant_bytes; /* so far */
} data_source;

/* `what` names the tensor in messages, which are fatal. */
const onnx_value *read_constant(data_source *from, const Onnx__Tensor *t, const char *what);

/* Text of the model as a C string. A NUL in it is a fatal error. */
const char *text_in(ProtobufCBinaryData bytes);

#endif
