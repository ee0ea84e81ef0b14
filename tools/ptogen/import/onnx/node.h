/* What the function that imports one ONNX op has to read: the node's inputs and attributes. build.h
 * has what it writes with. Whatever fails here reports the node and does not return, so those
 * functions are straight-line code. */
#ifndef PTOGEN_ONNX_NODE_H
#define PTOGEN_ONNX_NODE_H

#include "../../ir/op.h"
#include "model.h"

typedef struct onnx_node onnx_node;

/* A row in a family's table, which ends with a row of zeros. */
typedef struct {
    const char *name;
    /* Adds graph ops, and returns the first output. */
    tensor *(*import)(onnx_node *n);
    /* Those of any opset, as "axis mode=constant|edge training_mode=0 to=dtype". After "=" come the
     * only values that are supported. A model with any other attribute or value is refused before
     * anything is imported. */
    const char *attributes;
    const op_def *def; /* for a function that serves several ops */
} onnx_op;

/* A value of the model. ONNX's bool is u8 here, so the difference is kept beside it. */
typedef struct {
    tensor *tensor;
    bool is_bool;
} named_value;

struct onnx_node {
    graph *g;
    int opset;
    const onnx_op *op;
    const model_node *source;
    place where;
    int input_count, output_count; /* with those that are left out */
    const named_value *inputs;
    tensor **outputs;
    bool gives_bool; /* whether its u8 outputs are bool; at first, whether its first input is */
    jmp_buf on_error;
};

_Noreturn void refuse(onnx_node *n, const char *format, ...) PRINTF_LIKE(2, 3);

tensor *input(onnx_node *n, int which);
tensor *optional_input(const onnx_node *n, int which); /* null if it is left out */
bool input_is_bool(const onnx_node *n, int which);

/* For outputs after the first. It does no harm to set one that is not wanted. */
bool wants_output(const onnx_node *n, int which);
void set_output(onnx_node *n, int which, tensor *t);

bool has_attribute(const onnx_node *n, const char *name);
int64_t int_attribute(onnx_node *n, const char *name, int64_t absent);
int64_t required_int_attribute(onnx_node *n, const char *name);
float float_attribute(onnx_node *n, const char *name, float absent);
const char *string_attribute(onnx_node *n, const char *name, const char *absent);
integers ints_attribute(onnx_node *n, const char *name); /* empty if it is absent */
/* One that names an element type, which is marked "=dtype" in the table. 0 counts as absent. */
dtype dtype_attribute(onnx_node *n, const char *name, dtype absent);
/* Any attribute that holds numbers, as a constant. Null if it is absent. */
tensor *tensor_attribute(onnx_node *n, const char *name);

typedef struct {
    int count;
    const expr **at;
} expressions;

/* The elements of an integer tensor that sets a shape or an axis. They may depend on symbols, or
 * for the second on nothing. `what` is for the message, as "the axes". A magnitude past 2^60 is cut
 * to that. */
expressions known_integers(onnx_node *n, const tensor *t, const char *what);
integers constant_integers(onnx_node *n, const tensor *t, const char *what);
/* For a list that older opsets give as that attribute, and newer ones as that input. Both are empty
 * if there is neither. */
expressions known_list(onnx_node *n, const char *name, int which);
integers constant_list(onnx_node *n, const char *name, int which);
/* A tensor of extents, as a shape. */
shape known_shape(onnx_node *n, const tensor *t);
/* Whether it is a constant of one element, which it then gives. */
bool is_single_constant(const tensor *t, double *value);

/* An axis from 0, given one from -rank to rank - 1; and a bit for each of several. */
int axis_in(onnx_node *n, int64_t axis, int rank);
unsigned axes_in(onnx_node *n, integers axes, int rank);
/* Refuses a tensor whose rank is outside those bounds, and a result of too many axes. */
void require_rank(onnx_node *n, const tensor *t, int least, int most);
void add_axis(onnx_node *n, shape *s, const expr *extent);

#endif
