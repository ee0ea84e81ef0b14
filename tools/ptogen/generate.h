/* Runs all the passes, from a file's bytes or a built graph to the text that is asked for. */
#ifndef PTOGEN_GENERATE_H
#define PTOGEN_GENERATE_H

#include "emit/weights.h"

typedef enum { AS_HEADER, AS_DUMP, AS_PICTURE, AS_REPORT } product;

typedef struct {
    product product;
    stage dump_after;
    options options;
    weights *weights; /* says where they may go, and gets them; with null they are in the header */
} request;

#define STANDARD_INPUT "<stdin>" /* as a path */
#define NO_ONNX                                                                                    \
    "this ptogen was built without ONNX input, which needs protobuf-c (Debian: libprotobuf-c-dev " \
    "and protobuf-c-compiler)"

/* Whether a file is read as an ONNX model, and not as YAML or JSON. `path` may be null. */
bool is_model(const char *path, int first_byte);

/* Null after errors, which are printed unless `path` is null. The text lasts until release_all. */
const char *generate(const char *path, const char *source, size_t bytes, request wanted);

/* The same for a graph that the builder has finished. A fatal error jumps to on_fatal_error. */
const char *compile_graph(graph *g, request wanted);

#endif
