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

    const schedule *schedule;
    int64_t tile_bytes, tile_footprint; /* of its tiles' elements, and with their padding */
    bool has_wide_tile;                 /* one with more than one column */
    int copies;                         /* whoever writes a copy adds to this, for the report */
} function;

/* Appends a line. One that starts with "}" or ends with "{" changes the indent. */
void line(function *f, const char *format, ...) PRINTF_LIKE(2, 3);

/* Each returns the C for a value, and adds a parameter or a declaration if that needs one. */
const char *number_parameter(function *f, const expr *e);
const char *scalar_parameter(function *f, const operand *s, dtype dt);
/* Points `offset` elements into the tensor; null means 0. */
const char *pointer_parameter(function *f, const tensor *t, const expr *offset, bool writes);
const char *layout_parameter(function *f, const shape *extents, const shape *strides);

/* Declares `count` dynamic tiles, on the stack or in the workspace as the schedule says. It returns
 * the address of the first. `flags` are as for PTO_TILE_EX, or null. */
const char *declare_tiles(function *f, const char *name, dtype dt, int64_t rows, int64_t columns,
                          const char *flags, int count);

/* Opens the independent loops, which OpenMP's threads share if the schedule says so. */
void open_independent_loops(function *f);
/* Opens the loops of the schedule from `first` up to `end`, and closes those back to an indent. */
void open_loops(function *f, int first, int end);
void open_loop(function *f, loop l);
void close_loops(function *f, int indent);
/* The loop variables of the axes that a tile does not span, as "b0, b1, ". */
const char *outer_coordinates(const schedule *s);

#endif
