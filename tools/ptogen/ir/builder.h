/* Builds a graph. An importer declares the symbols and inputs, adds each op after those that it
 * depends on, names the outputs, and calls finish_graph. Whatever returns a bool or a pointer
 * returns false or null after reporting an error. */
#ifndef PTOGEN_BUILDER_H
#define PTOGEN_BUILDER_H

#include "op.h"

/* A graph's name becomes that of a C function, so it must be ASCII, and not empty. */
bool is_usable_name(const char *name);

/* Forgets all earlier expressions, so only one graph exists at a time. */
graph *new_graph(const char *name, options chosen);

/* An int64_t argument of the generated function. Extents are never negative, and come first.
 * If the options give it a value, that constant is returned instead. */
const expr *add_symbol(graph *g, const char *name, bool is_extent);

typedef struct {
    const char *name;
    dtype dtype;
    shape shape;
    bool inout, symmetric;
    place where;
} input_spec;

tensor *add_graph_input(graph *g, input_spec spec);

/* Names the next result of an op that is not added yet. */
tensor *add_result(graph *g, op *o, const char *name);
/* Checks an op and infers its results. add_op also appends it to the graph. */
bool infer_op(graph *g, op *o);
bool add_op(graph *g, op *o);
bool check_input_count(const op_def *def, int count, place where);

bool add_graph_output(graph *g, const char *name, tensor *t, place where);
bool check_output(const char *name, const tensor *t, place where);

/* Checks what only the whole graph shows, and puts the ops that have effects in their `order`,
 * which is by default that in which they were added. False if any error has been reported. */
bool finish_graph(graph *g, place where);

#endif
