/* The graph that every pass works on. docs/ptogen_internals.md explains it. */
#ifndef PTOGEN_GRAPH_H
#define PTOGEN_GRAPH_H

#include "dtype.h"
#include "shape.h"

enum { MAX_OPS = 200000, MAX_TILE_ELEMENTS = 1 << 16 };
enum { PACKING_ROWS = 12 }; /* fewer rows of a product do not repay packing b */

typedef struct op op;

typedef struct tensor {
    const char *name, *c_name;
    dtype dtype;
    shape shape;
    op *producer;   /* null for an input of the graph */
    list users;     /* of ops, once for each use */
    bool inout;     /* an input that may be updated in place, or the result of such an update */
    bool symmetric; /* an input that other ranks may read and write */
    bool is_output;
    const void *data;            /* the elements of a constant, dense and row-major; else null */
    const expr *const *elements; /* or what they will be, if that follows from the symbols */
    const char *location; /* where a copy put it: "memory", or a tile location such as "vec" */

    /* Its elements are in the buffer of `base`, which is the tensor itself unless it is a view. */
    struct tensor *base;
    const expr *offset;
    shape strides;
    bool may_overhang; /* if it is empty, its offset may lie past the end of the buffer */

    bool stored;           /* set by fuse: it is in memory, and not only in tiles */
    struct output *output; /* set by expand: its buffer is the caller's, for this output */
    struct slot *slot;     /* set by plan: its buffer is this part of the workspace */
} tensor;

/* An output of the graph. */
typedef struct output {
    const char *name, *c_name;
    tensor *tensor;
    place where;
} output;

/* An op's input: a tensor, a number as text, or an integer expression. Only one is set. */
typedef struct {
    tensor *tensor;
    const char *number;
    const expr *value;
} operand;

/* Ops that the user wants in one loop nest. */
typedef struct {
    const char *id;
    bool parallel_merge, cross_scope_merge;
    bool has_matmul, has_vector_op; /* for --split-cube-vector */
    struct step *last_nest;         /* used by fuse */
} scope;

/* A check for run time: that `value` is zero, or else that it is not negative. */
typedef struct {
    const expr *value;
    bool is_zero;
    const char *problem; /* what is wrong if it fails */
} condition;

struct op {
    const struct op_def *def;
    list in, out;                 /* of operands; of tensors */
    struct attribute *attributes; /* one for each in def->attributes; see attr() */
    list after;                   /* of ops that must finish first, though it takes no result */
    list conditions;

    place where;
    const char *label;
    scope *scope;
    int64_t tile[2]; /* the user's choice of rows and columns, or 0 */

    const expr *element; /* if it reads an element for expressions, the atom that holds it */
    op *partner;         /* of an op that starts an exchange, the one that ends it */

    int order;         /* from 1: where the user listed it, if that is not where it was added */
    int index;         /* in graph.ops */
    struct step *step; /* set by fuse */
    op *map_root;      /* set by fuse if it is part of a map: the last op of that */
    list map_ops;      /* of such a root: all the ops of its map, in order */
    int moe_plan;      /* set by plan, if def->moe_config is */
};

/* A loop of the generated code, from 0 to `extent`. */
typedef struct {
    const char *name;
    const expr *extent;
    int64_t step;
    bool runs_once; /* at least, even if the extent is 0 */
    /* If these are set, it covers only one step of an outer loop over the same extent. */
    const char *outer_name;
    int64_t outer_step;
} loop;

/* How a step loops. A tile spans `row_axis` of the domain and its last axis. */
typedef struct {
    shape domain; /* with at least two axes */
    bool is_flat; /* its tensors are dense and of one shape, so it treats them as one long row */
    int row_axis;
    int64_t rows, columns;
    loop loops[MAX_RANK + 2]; /* outermost first */
    int loop_count;
    int independent_loops; /* so many outer loops sum nothing, and could run on threads */
    int64_t parallel_from; /* they do if the domain has so many elements; 0 means never */
    bool has_few_rows;     /* an op with its own loops has fewer than PACKING_ROWS */
    int64_t scratch_rows;  /* of a convolution by Winograd's method */
    bool packs;            /* it copies each block of b into a tile */
    bool is_streamed; /* its product reads both factors where they lie, and so takes little stack */
    bool is_generic;  /* even constant extents are parameters, so that more steps share its code */
    bool spills;      /* its tiles are in the workspace, and not on the stack */
    int64_t tile_bytes, stack_bytes; /* for each thread; the second counts the library's own */
} schedule;

typedef enum {
    LIBRARY_CALLS, /* one op, which is a few calls on whole tensors, or no code at all */
    LOOP_NEST,     /* ops that take turns on each tile */
    OWN_LOOPS      /* one op with loops of its own, as a matmul has */
} step_kind;

/* What runs as one unit. The generated function is a sequence of steps. */
typedef struct step {
    step_kind kind;
    list ops;
    int index;

    /* What fuse found out about a loop nest. */
    shape domain;    /* the shape that it loops over */
    int64_t tile[2]; /* as in an op */
    scope *scope;
    op *scope_root; /* stands for the connected ops of its scope */
    bool reduces_rows;
    int column_axis;   /* another axis that it reduces, counted from the last, or 0 */
    bool has_row_op;   /* such as a softmax */
    bool has_product;  /* a matmul */
    int column_unit;   /* as in an op's descriptor */
    bool spans_matrix; /* its tiles must span the last two axes */
    bool whole_rows;   /* a tile must be as wide as the domain */
    bool is_serial;    /* it prints or communicates, so threads may not share it */

    schedule schedule;
    schedule *for_few_rows;      /* if it packs, and only run time tells the rows: another */
    schedule *without_workspace; /* if it spills: another, for a caller that passes NULL */
} step;

/* A part of the workspace, of factor x unit bytes. */
typedef struct slot {
    const expr *unit;
    int64_t factor;
    int index;
} slot;

/* A symbol that the user has given a value. */
typedef struct {
    const char *name;
    int64_t value;
    bool is_used;
} setting;

typedef struct {
    const char *name; /* of the function, if not the graph's own */
    list settings;
    bool keep_prints, split_cube_vector, dispatch, direct_conv;
    int64_t stack_bytes; /* 0 for the default */
} options;

typedef struct {
    const char *name;
    options options;
    list inputs, outputs; /* of tensors; of outputs */
    list symbols;         /* of atoms: first those in the inputs' shapes, then the scalars */
    int shape_symbols;
    const expr *rank, *ranks;
    bool communicates; /* its function takes a pto_world */
    op prologue;       /* holds the conditions on the inputs' shapes */
    list ops;          /* each comes after all that it depends on */
    list steps, slots;
    int64_t spill_bytes;                        /* of workspace for each thread, beside the slots */
    list moe_plans;                             /* of the ops that need one */
    int64_t given_constant_bytes, folded_bytes; /* the first limits the second */
    map panels; /* of constant matrices that have been laid out for a product */
    map names;  /* of all tensors */
} graph;

/* The passes, in their order. */
typedef enum { AFTER_READ, AFTER_EXPAND, AFTER_FUSE, AFTER_SCHEDULE, AFTER_PLAN } stage;
#define STAGE_WORDS "read expand fuse schedule plan"

/* Makes a tensor with no type yet. A number is added to its name if the graph has that already. */
tensor *new_tensor(graph *g, const char *name);
void give_own_buffer(tensor *t);
bool is_dense(const tensor *t);
/* The offset of the element at those coordinates from the tensor's first. */
const expr *offset_in(const tensor *t, const shape *coordinates);
/* As "f32 [M, 4]", and as "'x' is f32 [M, 4]". */
const char *type_text(const tensor *t);
const char *describe_tensor(const tensor *t);

/* A step's tile, as "4x256". One that takes whole rows of any width has that of the domain: "4xN".
 */
const char *tile_text(const step *s);
/* The most stack that a call of the generated function should take. */
int64_t stack_budget(const graph *g);

/* Numbers the ops, and fills in each tensor's users. */
void find_users(graph *g);

#endif
