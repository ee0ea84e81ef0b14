/* The passes, in their order. Each file says what its pass leaves true. */
#ifndef PTOGEN_PASSES_H
#define PTOGEN_PASSES_H

#include "../ir/op.h"

/* Leaves only live ops that tile ops or a few library calls can do. It starts with the other two.
 */
void expand(graph *g);
void fold_pieces(graph *g);
void fold_products(graph *g);
/* Before that, if it quantises: these make integer products, and then lower what is left. */
bool quantises(const graph *g);
void fold_quantised(graph *g);
void lower_quantised(graph *g);
/* For images: these put the channels last, and fold later ops into convolutions. */
void choose_layout(graph *g);
void fold_convolutions(graph *g);
/* Puts each op in a step, and has form_maps group the ops of each nest. */
void fuse(graph *g);
void form_maps(step *s);
/* Chooses each step's tile and loops. */
void schedule_steps(graph *g);
/* Gives each stored tensor a buffer. */
void plan(graph *g);

/* Reports an internal error unless the graph is as that pass should leave it. */
void verify(const graph *g, stage after);

#endif
