/* What the two halves of the reading pass share: read.c has graphs and calls, and keys.c an op's
 * keys. */
#ifndef PTOGEN_READER_H
#define PTOGEN_READER_H

#include "../passes/passes.h"

/* A name in a graph or in one call of a function. */
typedef struct {
    tensor *tensor; /* null until its op is built, or if that failed */
    struct pending *definer;
} binding;

typedef struct {
    map by_name;
    list names;
} library;

typedef struct frame {
    graph *g;
    struct frame *caller;
    const node *definition;
    const library *functions;
    const char *prefix; /* of its tensors' names */
    map tensors, symbols, *scopes, reads;
    list tensor_names, symbol_names;
    bool declares; /* an unknown symbol is a new one */
    op *defaults;  /* the tile, and a call's label, scope and `after` */
    int depth;
} frame;

/* These return null or false after an error, which a failed op has reported for its users. */
tensor *find_tensor(frame *f, const char *name, place where);
const expr *read_expr(frame *f, const node *n);
bool read_shape(frame *f, const node *n, const char *what, shape *s);
bool read_dtype(const node *n, bool may_be_signal, dtype *dt);
bool read_tile(const node *n, int64_t *tile);
bool read_keys(frame *f, const node *n, op *o);

#endif
