/* What the parts of the importer share: read.c has the graph and the order of its ops, calls.c its
 * functions, keys.c the keys of one op, and values.c names, expressions and shapes. */
#ifndef PTOGEN_READER_H
#define PTOGEN_READER_H

#include "../ir/builder.h"
#include "import.h"

/* What a name stands for. */
typedef struct {
    tensor *tensor;           /* null until its op is built, or if that failed */
    struct listed_op *source; /* the op that defines it; null for an input */
    bool is_quoted;
} binding;

/* An op as the file lists it. */
typedef struct listed_op {
    const node *mapping;
    const op_def *def;
    list results; /* of nodes */
    list needs;   /* of the names that it uses */
    int next_need;
    enum { WAITING, VISITING, DONE } state;
    int waits_before; /* how many of the ops listed before it may wait for other ranks */
    list built;       /* its op and the reads of its expressions, or the ops of a call */
} listed_op;

/* The state of reading one file. */
typedef struct {
    graph *g;
    map functions, scopes;
    list function_names;
    int op_count; /* with calls expanded */
} reader;

/* The names of the graph itself, or of one call of a function. */
typedef struct frame {
    reader *r;
    struct frame *caller;
    int depth;
    const node *definition;
    const char *prefix; /* of its tensors' names */
    map tensors, symbols;
    map elements; /* those that its expressions have read */
    list tensor_names, symbol_names;
    enum { IN_INPUTS, IN_SCALARS, IN_OPS } section; /* in the first two, a new name is a symbol */
    op *defaults; /* its ops' tile, and a call's label, scope and `after` */

    struct listed_op *building;
    list listing; /* all the ops built for it, in the order of the file */
} frame;

/* These return null or false after an error. The users of an op that failed fail silently. */

/* values.c */
binding *bind_name(frame *f, const node *n);
void bind_symbol(frame *f, const char *name, const expr *value);
tensor *find_tensor(frame *f, const char *name, place where);
const expr *read_expr(frame *f, const node *n);
bool read_shape(frame *f, const node *n, const char *what, shape *s);
bool read_dtype(const node *n, bool may_be_signal, dtype *dt);
bool read_tile(const node *n, int64_t *tile);
bool check_input_keys(const node *n);

/* keys.c */
bool read_keys(frame *f, const node *n, op *o);
/* The number that an entry of `in` stands for, or null if it names a tensor. */
const char *operand_from_text(const frame *f, const op_def *def, const node *n);

/* calls.c. A call returns the function's outputs, as tensors. */
void declare_functions(reader *r, const node *n);
list read_call(frame *f, const node *n, op *call);

/* read.c. Builds the frame's ops, and returns its outputs. */
list read_body(frame *f);

#endif
