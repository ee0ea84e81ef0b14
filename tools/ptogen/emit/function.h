/* Writes the lines of one generated C function. */
#ifndef PTOGEN_FUNCTION_H
#define PTOGEN_FUNCTION_H

#include "../ir/op.h"

/* A step's function takes all that is not a constant as a parameter. So steps that differ only in
 * their buffers and sizes have the same text, and share one function. */
typedef struct function {
    text body;
    int indent;
    text parameters, arguments; /* as it declares them, and as the step passes them */
    text preamble;              /* the declarations of its layouts */
    list exprs, layouts;        /* those that it has names for */
    int pointers;
    bool returns_status;

    /* What the code costs. Whoever writes a tile or a copy adds to these. */
    int64_t tile_bytes;
    int copies;
} function;

/* Appends a line. One that starts with "}" or ends with "{" changes the indent. */
void line(function *f, const char *format, ...) PRINTF_LIKE(2, 3);

/* Each returns the C for a value, and adds a parameter or a declaration if that needs one. */
const char *number_parameter(function *f, const expr *e);
const char *scalar_parameter(function *f, const operand *s, dtype dt);
/* Points `offset` elements into the tensor; null means 0. */
const char *pointer_parameter(function *f, const tensor *t, const expr *offset, bool writes);
const char *layout_parameter(function *f, const shape *extents, const shape *strides);

/* Opens the loops of a schedule from `first` up to `end`, and closes those back to an indent. */
void open_loops(function *f, const schedule *s, int first, int end);
void open_loop(function *f, loop l);
void close_loops(function *f, int indent);
/* Shares the schedule's independent loops among OpenMP threads, if the domain is large. */
void parallel_pragma(function *f, const schedule *s);
/* The loop variables of the axes that a tile does not span, as "b0, b1, ". */
const char *outer_coordinates(const schedule *s);

#endif
