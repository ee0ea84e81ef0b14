/* An op's descriptor, which holds all that ptogen knows about that kind of op. The passes and the
 * emitters read descriptors, and never ask which op they have, but for those in passes/matching.h.
 * The descriptors are in ops/. */
#ifndef PTOGEN_OP_H
#define PTOGEN_OP_H

#include "graph.h"

/* The comments name the member of `attribute` that holds the value. */
typedef enum {
    FLAG_ATTR,    /* flag */
    WORD_ATTR,    /* word: one of the definition's `words`, by default the first */
    DTYPE_ATTR,   /* dtype */
    NUMBER_ATTR,  /* scalar.number */
    SCALAR_ATTR,  /* scalar: a number or an integer expression */
    EXPR_ATTR,    /* expr */
    SHAPE_ATTR,   /* shape: extents or coordinates */
    SHAPES_ATTR,  /* items: shapes */
    NUMBERS_ATTR, /* items: numbers as text */
    AXES_ATTR,    /* axes: a bit for each chosen axis of the first input */
    PERM_ATTR,    /* perm: an order of the first input's axes */
    OP_ATTR,      /* op: an earlier op, which a file names by one of its results */
    /* These two belong to `call`, which the importer inlines, so they hold no value. */
    FUNCTION_ATTR,
    BINDINGS_ATTR
} attribute_kind;

typedef struct {
    const char *name;
    attribute_kind kind;
    bool required;
    const char *words;    /* the choices of a word; for an expression, a word that means none */
    const char *synonyms; /* more spellings of the first word */
    const char *noun;     /* for messages, as "a rounding mode" */
} attribute_def;

/* A list of attribute definitions, with the end marked. */
#define ATTRIBUTES(...) ((const attribute_def[]){__VA_ARGS__, {0}})

typedef struct attribute {
    bool is_set;
    union {
        bool flag;
        const char *word;
        dtype dtype;
        operand scalar;
        const expr *expr;
        shape shape;
        list items;
        unsigned axes;
        int perm[MAX_RANK];
        op *op;
    };
} attribute;

/* What an op does with its first input. It only reads the others. */
typedef enum {
    READS_FIRST,
    ALIASES_FIRST, /* the result is a view of it, and no element is touched */
    UPDATES_FIRST, /* it is changed in place, and the result is its new value */
    REMOTE_FIRST,  /* it names memory on some rank */
    SIGNAL_FIRST   /* it holds signals */
} first_input_role;

/* What an op does that shows outside the graph. ir/effects.h has the rules that follow from it. */
typedef enum {
    NO_EFFECT,
    PRINTS,
    COMMUNICATES, /* with another rank, without waiting for it */
    SYNCHRONISES  /* it waits for other ranks, so afterwards it sees what they have written */
} effect_kind;

/* Which elements of the inputs an element of the result depends on. This decides what can fuse. */
typedef enum {
    OTHER_PATTERN,
    ELEMENTWISE, /* the same one, after broadcasting */
    POSITIONAL,  /* the same one, and its place along the last two axes */
    REDUCTION,   /* all along the axis in its attribute "axis" */
    ROW_WISE,    /* its whole row, which must be in one tile */
    PRODUCT      /* a row and a column, which it reads from memory and never from tiles */
} access_pattern;

struct lowering; /* ops/lowering.h */
struct function; /* emit/function.h */
struct nest;     /* emit/nest.h */

typedef struct op_def {
    /* How a graph file writes it. With 0 results, `out` is optional and only a name for `after`. */
    const char *name, *short_name;
    int min_inputs, max_inputs, results;
    const attribute_def *attributes;
    bool takes_numbers; /* as inputs, beside tensors */

    first_input_role first_input;
    effect_kind effect;
    access_pattern pattern;
    bool loops_over_input; /* a nest covers its last input, not its result */
    bool needs_dense;      /* expand copies any input that is a strided view */
    bool only_moves;       /* --split-cube-vector allows it beside either kind of op */
    int column_unit;       /* if it is set, a tile starts only at a multiple of so many columns */
    bool is_costly, is_costly_for_integers; /* a long formula, which wants a wider tile */

    /* Optional, and lets it join a map: its formula on pto_vf32, where $0 is the first input. */
    const char *lanes;
    bool (*allows_map)(const op *o); /* null if it always does, for f32, f16 and bf16 */
    bool selects;     /* its result is one of its inputs but for the sign, so it is never rounded */
    bool compares;    /* its result is 0 or 1 in u8, which a map can use but cannot store */
    bool prefers_map; /* even alone, as it is several tile ops */

    /* Checks the op, fills in absent attributes and gives each result its type. It returns false
     * after reporting an error. It may run more than once. */
    bool (*infer)(graph *g, op *o);
    /* Optional. Adds simpler ops that compute the result, and returns the tensor that holds it, or
     * null if the op can stay as it is. */
    tensor *(*lower)(const struct lowering *l, const op *o);

    /* An op that stays has one of these three, or none if it needs no code. With both of the first
     * two, it joins a nest only in a scope. */
    void (*emit_tile)(struct nest *n, const op *o); /* its work on one tile, in a loop nest */
    void (*emit_loops)(struct function *f, const op *o);
    void (*emit_calls)(struct function *f, const op *o);

    bool is_outlined; /* emit_calls writes a function of its own, with parameters */

    /* Optional with emit_loops: the shape that those cover, if it is not the result's. */
    shape (*domain)(const op *o);
    /* Goes with emit_loops: chooses the tile and the loops, with at most `bytes` of tiles. */
    void (*schedule)(const op *o, schedule *s, int64_t bytes);
    /* For a reduction: the code before the loop that it accumulates in, and any after it. */
    void (*emit_start)(struct nest *n, const op *o);
    void (*emit_end)(struct nest *n, const op *o);
    /* For --report, if it is a product: how many multiply-adds its formula has. */
    const expr *(*multiply_adds)(const op *o);
    /* If it needs a MoE plan: the pto_moe_config, as C. */
    const char *(*moe_config)(const op *o);
} op_def;

/* Makes an op with no inputs or results. Word attributes start at their defaults. */
op *new_op(const op_def *def, place where);
void add_operand(op *o, operand in);
void add_input(op *o, tensor *t);

/* Null if there is no such input or result, or if the input is a number. */
tensor *input_of(const op *o, int which);
tensor *result_of(const op *o);

/* The dtype in which an elementwise op takes its numbers. */
dtype operand_dtype(const op *o);

int attribute_count(const op_def *def);
bool has_attr(const op *o, const char *name); /* whether the descriptor lists it */
/* The value of an attribute that the descriptor lists. It is zero if it is not set. */
const attribute *attr(const op *o, const char *name);
/* Marks it as set, and returns it to be written. */
attribute *set_attr(op *o, const char *name);

bool communicates(const op *o);
bool is_alias(const op *o);
/* Whether it changes an inout input of the graph. */
bool updates_input(const op *o);

/* The shape that a nest loops over for this op. */
shape domain_of(const op *o);
/* The axis that a reduction folds, counted from the last, or -1 for any other op. */
int reduced_axis(const op *o);
/* Whether a tile can be as wide as the domain. `tile` is the user's choice, or zeros. */
bool can_hold_rows(const shape *domain, const int64_t *tile);

/* Whether it is computed as part of a later op's map. */
bool is_in_registers(const op *o);
/* The distinct tensors that a map takes from outside itself, in the order of their first use. */
list map_sources(const op *root);

/* Whether a step becomes a function, rather than lines of the graph's own. */
bool has_own_function(const step *s);

/* The ops that must come before this one. */
list dependencies_of(const op *o);
/* Every expression in its attributes, inputs and conditions. */
list exprs_of(const op *o);

#endif
