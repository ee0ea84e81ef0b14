/* What the parts of the emitting pass share. */
#ifndef PTOGEN_CODE_H
#define PTOGEN_CODE_H

#include "../passes/passes.h"

/* A function under construction. Whatever is not a constant becomes a parameter, so that steps that
 * differ only in that have the same text, and become one function. */
typedef struct {
    text body;
    int indent;
    list exprs, layouts;
    int pointers;
    text parameters, arguments, preamble;
    bool returns_status;
} function;

/* Appends an indented line. One that starts with "}" or ends with "{" changes the indent. */
void line(function *f, const char *format, ...) PRINTF_LIKE(2, 3);

const char *number_parameter(function *f, const expr *e);
const char *pointer_parameter(function *f, const tensor *t, const expr *offset, bool writes);
/* The name of a layout, as "l0". */
const char *layout_parameter(function *f, const shape *extents, const shape *strides);
/* The same for a tensor stretched to `extents`, which has two axes or more. */
const char *broadcast_layout(function *f, const tensor *t, const shape *extents);

/* Opens a loop for each leading axis, then those in `inner`, and returns their coordinates. */
typedef struct {
    const char *name;
    const expr *extent;
    int64_t step;
} loop;
const char *open_loops(function *f, const shape *domain, const loop *inner, int count,
                       bool parallel);
void open_loop(function *f, loop l);
void close_loops(function *f, int indent);

shape with_two_axes(shape s);
const expr *offset_in(const tensor *t, const shape *coordinates);

/* As C: a tensor's first element, a layout, a number for a dtype, and a constant such as PTO_ADD.
 */
const char *address_code(const tensor *t, const expr *offset);
const char *layout_code(const shape *extents, const shape *strides, function *f);
const char *scalar_code(const operand *s, dtype dt, function *f);
const char *constant_code(const char *prefix, const char *words, int index);

/* A user's text for a comment, and as an identifier that is not yet in `taken`. */
const char *comment_text(const char *source);
const char *identifier_for(const char *name, map *taken);
/* Only the letters, digits and underscores of that; it may still be reserved. */
const char *as_c_name(const char *name);
bool is_reserved(const char *name);
/* Those of its functions that a graph might be called after. */
bool is_in_libc(const char *name);

void write_nest(function *f, step *s);
void write_matmul(function *f, step *s);
/* Appends an op that is a few library calls to the graph's own function. */
void write_calls(function *f, step *s);

#endif
