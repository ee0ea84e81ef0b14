/* The graph that every pass works on. Ops are in an order in which each follows what it needs. */
#ifndef PTOGEN_GRAPH_H
#define PTOGEN_GRAPH_H

#include "expr.h"

enum { MAX_RANK = 8, MAX_OPS = 200000 };

#define DTYPE_WORDS "i8 u8 i16 u16 i32 u32 i64 u64 f16 bf16 f32 f64 signal"
typedef enum { I8, U8, I16, U16, I32, U32, I64, U64, F16, BF16, F32, F64, SIGNAL, NO_DATA } dtype;

/* The words of the keys that take one, in the order of their values. */
#define ROUND_WORDS "none rint round floor ceil trunc odd"
#define LOCATION_WORDS "memory vec mat left right acc"
enum { MEMORY, VEC, MAT, LEFT, RIGHT, ACC };
#define MODE_WORDS "set add max min"
enum { SET, ADD, MAX, MIN };
#define COMPARISON_WORDS "ge eq ne lt le gt"

typedef enum {
    BINARY,
    UNARY,
    SHAPING,
    REDUCING,
    COMPOSITE,
    POINT_TO_POINT,
    COLLECTIVE,
    OTHER
} family;

/* X(id, name, family, fewest inputs, most inputs, results, keys that it needs, other keys).
 * With 0 results, `out` is optional and only a name for `after`. */
#define OP_TABLE(X)                                                                                \
    X(OP_ADD, "add", BINARY, 2, 2, 1, "", "")                                                      \
    X(OP_SUB, "sub", BINARY, 2, 2, 1, "", "")                                                      \
    X(OP_MUL, "mul", BINARY, 2, 2, 1, "", "")                                                      \
    X(OP_DIV, "div", BINARY, 2, 2, 1, "", "")                                                      \
    X(OP_MAX, "max", BINARY, 2, 2, 1, "", "")                                                      \
    X(OP_MIN, "min", BINARY, 2, 2, 1, "", "")                                                      \
    X(OP_POW, "pow", BINARY, 2, 2, 1, "", "")                                                      \
    X(OP_EXPDIF, "expdif", BINARY, 2, 2, 1, "", "")                                                \
    X(OP_ABS, "abs", UNARY, 1, 1, 1, "", "")                                                       \
    X(OP_NEG, "neg", UNARY, 1, 1, 1, "", "")                                                       \
    X(OP_RELU, "relu", UNARY, 1, 1, 1, "", "")                                                     \
    X(OP_EXP, "exp", UNARY, 1, 1, 1, "", "")                                                       \
    X(OP_LOG, "log", UNARY, 1, 1, 1, "", "")                                                       \
    X(OP_SQRT, "sqrt", UNARY, 1, 1, 1, "", "")                                                     \
    X(OP_RSQRT, "rsqrt", UNARY, 1, 1, 1, "", "")                                                   \
    X(OP_RECIP, "recip", UNARY, 1, 1, 1, "", "")                                                   \
    X(OP_CAST, "cast", UNARY, 1, 1, 1, "dtype", "round")                                           \
    X(OP_COPY, "copy", UNARY, 1, 1, 1, "", "to")                                                   \
    X(OP_CONVERT, "convert", UNARY, 1, 1, 1, "to", "")                                             \
    X(OP_EXPAND, "expand", SHAPING, 1, 1, 1, "shape", "")                                          \
    X(OP_TRANSPOSE, "transpose", SHAPING, 1, 1, 1, "", "perm")                                     \
    X(OP_RESHAPE, "reshape", SHAPING, 1, 1, 1, "shape", "")                                        \
    X(OP_VIEW, "view", SHAPING, 1, 1, 1, "shape", "offset valid")                                  \
    X(OP_ASSEMBLE, "assemble", SHAPING, 1, MAX_OPS, 1, "shape offsets", "")                        \
    X(OP_ATOMIC_RMW, "atomic_rmw", SHAPING, 2, 2, 1, "", "mode offset")                            \
    X(OP_NOP, "nop", SHAPING, 1, 1, 1, "", "")                                                     \
    X(OP_PRINT, "print", SHAPING, 1, 1, 0, "", "")                                                 \
    X(OP_REDUCE_SUM, "reduce_sum", REDUCING, 1, 1, 1, "", "axis keepdims")                         \
    X(OP_REDUCE_MAX, "reduce_max", REDUCING, 1, 1, 1, "", "axis keepdims")                         \
    X(OP_REDUCE_MIN, "reduce_min", REDUCING, 1, 1, 1, "", "axis keepdims")                         \
    X(OP_REDUCE_MEAN, "reduce_mean", REDUCING, 1, 1, 1, "", "axis keepdims")                       \
    X(OP_SOFTMAX, "softmax", COMPOSITE, 1, 1, 1, "", "axis")                                       \
    X(OP_RMSNORM, "rmsnorm", COMPOSITE, 1, 2, 1, "", "axis epsilon")                               \
    X(OP_LAYERNORM, "layernorm", COMPOSITE, 1, 3, 1, "", "axis epsilon")                           \
    X(OP_MATMUL, "matmul", OTHER, 2, 2, 1, "", "dtype")                                            \
    X(OP_CALL, "call", OTHER, 0, MAX_OPS, MAX_OPS, "function", "args")                             \
    X(OP_PUT, "shmem_put", POINT_TO_POINT, 2, 2, 0, "rank", "mode offset")                         \
    X(OP_STORE, "shmem_store", POINT_TO_POINT, 2, 2, 0, "rank", "mode offset")                     \
    X(OP_GET, "shmem_get", POINT_TO_POINT, 1, 2, 1, "rank", "mode offset shape dtype")             \
    X(OP_LOAD, "shmem_load", POINT_TO_POINT, 1, 1, 1, "rank", "offset shape dtype")                \
    X(OP_SET, "shmem_set", POINT_TO_POINT, 1, 1, 0, "rank value", "offset shape")                  \
    X(OP_SIGNAL, "shmem_signal", POINT_TO_POINT, 1, 1, 0, "rank value", "mode offset")             \
    X(OP_WAIT_UNTIL, "shmem_wait_until", POINT_TO_POINT, 1, 1, 0, "value", "cmp offset")           \
    X(OP_WAIT_CONSUME, "shmem_wait_consume", POINT_TO_POINT, 1, 1, 0, "value", "offset")           \
    X(OP_BARRIER, "shmem_barrier", COLLECTIVE, 0, 0, 0, "", "")                                    \
    X(OP_BROADCAST, "shmem_broadcast", COLLECTIVE, 1, 1, 1, "rank", "")                            \
    X(OP_GATHER, "shmem_gather", COLLECTIVE, 1, 1, 1, "rank", "")                                  \
    X(OP_SCATTER, "shmem_scatter", COLLECTIVE, 1, 1, 1, "rank", "")                                \
    X(OP_ALLGATHER, "shmem_allgather", COLLECTIVE, 1, 1, 1, "", "")                                \
    X(OP_ALLTOALL, "shmem_alltoall", COLLECTIVE, 1, 1, 1, "", "")                                  \
    X(OP_REDUCE, "shmem_reduce", COLLECTIVE, 1, 1, 1, "rank", "mode")                              \
    X(OP_REDUCE_SCATTER, "shmem_reduce_scatter", COLLECTIVE, 1, 1, 1, "", "mode")                  \
    X(OP_ALLREDUCE, "shmem_allreduce", COLLECTIVE, 1, 1, 1, "", "mode")                            \
    X(OP_DISPATCH, "moe_dispatch", COLLECTIVE, 2, 3, 3, "experts max_tokens", "shared_ranks")      \
    X(OP_COMBINE, "moe_combine", COLLECTIVE, 2, 2, 1, "dispatch", "")

#define OP_ID(id, ...) id,
typedef enum { OP_TABLE(OP_ID) OP_READ /* an element that an expression names */ } op_kind;

typedef struct {
    const char *name;
    family family;
    int fewest_inputs, most_inputs, results;
    const char *needed_keys, *other_keys;
} op_rules;

extern const op_rules rules_of[];

typedef struct {
    int rank;
    const expr *at[MAX_RANK];
} shape;

typedef struct op op;

typedef struct tensor {
    const char *name, *c_name;
    dtype dtype;
    shape shape;
    op *producer; /* null for an input */
    bool inout;   /* such an input, or what was accumulated into one */
    bool symmetric;
    list users; /* of ops, once per use */
    bool is_output;

    /* Where its elements are: in its own buffer, or in that of `base`. */
    struct tensor *base;
    const expr *offset;
    shape strides;
    bool stored;           /* or it lives only in tiles */
    struct output *output; /* the output whose buffer it has */
    struct slot *slot;     /* or its part of the workspace */
} tensor;

/* An output of the graph. */
typedef struct output {
    const char *name, *c_name;
    tensor *tensor;
    place where;
} output;

/* A tensor, a number as it was written, or an integer expression. */
typedef struct {
    tensor *tensor;
    const char *number;
    const expr *value;
} operand;

typedef struct {
    const char *id;
    bool parallel_merge, cross_scope_merge, has_matmul, has_vector_op;
    struct step *last_nest;
} scope;

/* What must hold at run time. */
typedef struct {
    const expr *value;
    bool is_zero; /* or else not negative */
} condition;

struct op {
    op_kind kind;
    place where;
    const char *label;
    scope *scope;
    int64_t tile[2]; /* 0 leaves it to the generator */
    list in, out;    /* of operands; of tensors */
    list after;      /* of ops that it follows without taking their results */
    list conditions;

    /* The keys. A shape of rank -1 is absent. */
    shape shape, offset, valid;
    list offsets; /* of shapes */
    int perm[MAX_RANK];
    unsigned axes; /* a bit for each */
    bool keepdims;
    dtype dtype;
    int round, location, mode, comparison;
    const char *epsilon;
    const expr *rank, *experts, *max_tokens, *shared_ranks,
        *element; /* a signal to all has no rank */
    operand value;
    op *dispatch;

    int index, plan; /* the second numbers the dispatches */
    bool live;
    op *group; /* towards the root of the connected ops of its scope */
    struct step *step;
};

/* One op that is a call or nothing at all, or a loop nest of tile ops. */
typedef struct step {
    list ops;
    int index;
    bool is_nest;
    shape domain;
    int64_t tile[2];
    scope *scope;
    op *group;
    bool is_flat; /* its tensors are alike and dense, so the domain is one long row */
    bool whole_rows, sums_rows, sums_columns, has_softmax, is_serial;
    int64_t tile_bytes;
    int copies;
} step;

typedef struct slot {
    const expr *unit; /* it has `factor` times so many bytes */
    int64_t factor;
    int index;
} slot;

typedef struct {
    bool keep_prints, split_cube_vector;
} options;

typedef struct {
    const char *name;
    options options;
    list inputs, outputs, symbols; /* of tensors; of outputs; of atoms */
    int shape_symbols;             /* the rest are scalars */
    op prologue;                   /* holds the conditions of the inputs */
    list ops, steps, slots;
    const expr *rank, *ranks;
    bool communicates;
    map names;
} graph;

const char *dtype_name(dtype dt);
int dtype_bytes(dtype dt);
bool is_float(dtype dt);
bool is_half(dtype dt);

bool same_shape(const shape *a, const shape *b);
const expr *element_count(const shape *s);
shape dense_strides(const shape *s);
const char *shape_text(const shape *s);
const char *type_text(const tensor *t);
/* Counts from the last axis, which is 0. One that is missing has the extent 1. */
const expr *extent_from_end(const shape *s, int axis);

/* The name is changed if the graph has it already. */
tensor *new_tensor(graph *g, const char *name);
void give_own_buffer(tensor *t);
bool is_dense(const tensor *t);

op *new_op(op_kind kind, place where);
void add_input(op *o, operand in);
tensor *input_of(const op *o, int which);
tensor *result_of(const op *o);
bool communicates(const op *o);
bool is_alias(const op *o);
bool is_copy(const op *o);

/* The ops that must come before this one. */
list dependencies_of(const op *o);
/* Every expression in the op's keys and conditions. */
list exprs_of(const op *o);
void find_users(graph *g);

#endif
