/* Runs all the passes, from a file's bytes or a built graph to the text that is asked for. */
#ifndef PTOGEN_GENERATE_H
#define PTOGEN_GENERATE_H

#include "ir/graph.h"

typedef enum { AS_HEADER, AS_DUMP, AS_PICTURE, AS_REPORT } product;

typedef struct {
    product product;
    stage dump_after;
    options options;
} request;

/* Null after errors, which are printed unless `path` is null. The text lasts until release_all. */
const char *generate(const char *path, const char *source, size_t bytes, request wanted);

/* The same for a graph that the builder has finished. A fatal error jumps to on_fatal_error. */
const char *compile_graph(graph *g, request wanted);

#endif
