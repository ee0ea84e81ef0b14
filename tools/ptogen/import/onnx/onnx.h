/* Reads an ONNX model, and builds its graph. The rest of this folder is built only with protobuf-c,
 * and then PTOGEN_ONNX is defined. */
#ifndef PTOGEN_ONNX_H
#define PTOGEN_ONNX_H

#include "../../ir/graph.h"

/* A model starts with the tag of its version, which is a control character that YAML forbids. */
enum { MODEL_FIRST_BYTE = 0x08 };
#define MAX_MODEL_BYTES ((size_t)INT32_MAX) /* protobuf's own limit */

/* Null after errors. `path` gives the default name and the folder of external data; it is null for
 * standard input. */
graph *import_model(const char *source, size_t bytes, const char *path, options chosen);

/* The supported ops, as a Markdown table. */
const char *onnx_op_table(void);

#endif
