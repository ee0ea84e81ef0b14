/* Writes the body of a graph's function, step by step, and the functions that it calls. */
#ifndef PTOGEN_STEPS_H
#define PTOGEN_STEPS_H

#include "checks.h"

typedef struct {
    const char *name;                              /* of the graph, in C */
    text definitions;                              /* of the steps' functions */
    function accepts, run;                         /* the early checks, and the steps */
    bool needs_workspace, needs_workspace_in_wasm; /* or it may be NULL */
} graph_code;

graph_code emit_steps(const graph *g);

/* Writes one step into a function that is thrown away, to find out what it costs. */
function trial_emit(const step *s, const schedule *plan);

#endif
