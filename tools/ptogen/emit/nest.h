/* What an op's emit_tile has to work with. Memory is reached through views, and a stored result is
 * computed straight into its view, so only what passes between two ops takes a tile. */
#ifndef PTOGEN_NEST_H
#define PTOGEN_NEST_H

#include "code.h"

/* The size of a value: the schedule's whole tile, or one column or one row of it. */
typedef enum { FULL, COLUMN, ROW } form;

/* A tile or a view in the generated code. */
typedef struct {
    const char *ref; /* its address, as "&t0" */
    dtype dtype;
    form form;
    const char *location;
    bool is_tile;
    int uses_left;       /* at 0, a tile is free for another value */
    const char *carries; /* of a long sum: its array of partial sums */
} value;

typedef struct nest {
    function *f;
    const step *step;
    const schedule *schedule;
    list free_tiles;
    map values; /* by tensor */
    int value_count;
} nest;

/* The usual op calls input_value for each input, then release for each, then result_value, and
 * then writes its line. Releasing first lets the result take the tile of an input. */

/* An input, in a location that vector ops take. It is null if the input is a number. */
value *input_value(nest *n, const op *o, int which);
value *input_value_anywhere(nest *n, const op *o, int which);
/* An input with the form of the result: a number or a column is expanded into a new tile. */
value *expanded_input(nest *n, const op *o, int which, value *v);
value *result_value(nest *n, const op *o);
/* Ends one use of a value, which may be null. */
void release(nest *n, value *v);

void release_all_values(nest *n, const list *values);
/* All of that, for an op that is pto_tNAME(&result, &input). */
void emit_unary_call(nest *n, const op *o, const char *name);

/* Maps, in map.c. A reduction that is the root of one gets its inputs and writes its call itself.
 */
list map_inputs(nest *n, const op *root); /* of values */
void emit_map_call(nest *n, const op *root, const char *function_name, const value *result,
                   const list *inputs);
void emit_map(nest *n, const op *root);

/* A tile for one use. */
value *new_tile(nest *n, dtype dt, form shaped);
/* The name of an array of at least `count` tiles, which no other op gets. */
const char *new_tile_array(nest *n, dtype dt, form shaped, int count);
/* A view of a tensor from `offset`, which may be null. */
value *new_view(nest *n, const tensor *t, const expr *offset, form shaped, bool writes);
/* Copies a value into a tile of that location, and releases it. */
value *moved_to(nest *n, value *v, const char *location);
/* Records the value that later ops of the nest get for a tensor, and looks it up. */
void set_value(nest *n, const tensor *t, value *v);
value *value_of(nest *n, const tensor *t);

form form_of(const nest *n, const tensor *t);
/* The layout that repeats a tensor over the domain, and this tile's coordinates in it. */
const char *tile_layout(nest *n, const tensor *t, form shaped);
const char *tile_coordinates(const nest *n, form shaped);
/* The valid rows and columns of this tile, which are fewer at the domain's edge. */
const char *valid_rows(const nest *n);
const char *valid_columns(const nest *n);

/* Whether a reduction spans several tiles, so that its result accumulates in memory. */
bool accumulates(const step *s, const op *o);

void emit_nest(function *f, const step *s);

#endif
