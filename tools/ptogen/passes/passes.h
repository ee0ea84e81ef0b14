/* The passes, in their order, and what can be printed of a graph. */
#ifndef PTOGEN_PASSES_H
#define PTOGEN_PASSES_H

#include "../import/document.h"
#include "../ir/graph.h"

/* Null after errors. Calls are replaced by their functions' ops. */
graph *read_graph(const node *document, options chosen);
/* Leaves only live ops that tile ops or one library call can do. */
void expand(graph *g);
/* Puts each op in a step. */
void fuse(graph *g);
/* Gives each stored tensor a buffer. */
void plan(graph *g);
const char *emit(graph *g);

typedef enum { AFTER_READ, AFTER_EXPAND, AFTER_FUSE, AFTER_PLAN } stage;
#define STAGE_WORDS "read expand fuse plan"

/* Gives up unless the graph is as that pass should leave it. */
void verify(const graph *g, stage after);

/* Checks an op, works out its results, and appends it. False after an error. */
bool add_op(graph *g, op *o);
/* Reports `problem` if the condition is false, or leaves it for run time. */
bool require(op *o, const expr *value, bool is_zero, const char *problem);
/* Whether two extents can be equal, which may be left for run time. */
bool unify(op *o, const expr *a, const expr *b);
bool check_extents(op *o, const shape *s, const char *what);

/* The shape that a tile op loops over. */
shape domain_of(const op *o);
bool reduces_rows(const op *o);
bool reduces_columns(const op *o);
/* Whether a tile can be as wide as the domain. `tile` may be the user's choice. */
bool can_hold_rows(const shape *domain, const int64_t *tile);
/* A tile's extent: `most`, or a smaller constant extent, but at least 1. */
int64_t cap_extent(int64_t most, const expr *extent);

const char *dump_json(const graph *g, stage after);
const char *draw_graph(const graph *g, stage after);
const char *describe_graph(const graph *g, stage after);

#endif
