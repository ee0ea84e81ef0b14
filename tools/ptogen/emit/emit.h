/* Everything that ptogen can print of a graph. `all_ops` lists the descriptors, and ends in null.
 */
#ifndef PTOGEN_EMIT_H
#define PTOGEN_EMIT_H

#include "weights.h"

/* Gives the inputs, outputs and symbols their C names. */
void name_in_c(graph *g);
/* The C header, for a graph that has been through all passes and place_weights, and has its C
 * names. */
const char *emit_header(const graph *g, const weights *w);

const char *dump_json(const graph *g, stage after);
/* One Graphviz cluster. */
const char *draw_graph(const graph *g, stage after);
/* One half of --report. */
const char *describe_graph(const graph *g, stage after, const op_def *const *all_ops);
/* The JSON Schema of a graph file. */
const char *schema_json(const op_def *const *all_ops);

#endif
