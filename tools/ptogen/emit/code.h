/* Values of the IR as C, in the terms of the graph's own function. */
#ifndef PTOGEN_CODE_H
#define PTOGEN_CODE_H

#include "function.h"

/* Points `offset` elements into the tensor; null means 0. */
const char *address_code(const tensor *t, const expr *offset);
const char *scalar_code(const operand *s, dtype dt);
/* A library constant: ("PTO_", "add") gives PTO_ADD. */
const char *constant_code(const char *prefix, const char *word);
/* With a function, the extents and strides are its parameters. */
const char *layout_code(function *f, const shape *extents, const shape *strides);
/* The strides that repeat a tensor over `extents`. */
shape broadcast_strides(const tensor *t, const shape *extents);

/* Statements for an op's emit_calls. */
void emit_zeros(function *f, const tensor *t);
/* Copies `from` into `to` at `offset`, which may be null. */
void emit_copy_into(function *f, const tensor *to, const shape *offset, const tensor *from);
/* Checks each index, the op's second input, against an extent. Returns index `ptogen_k`, as C. */
const char *emit_index_checks(function *f, const op *o, const expr *extent);
/* Declares the array `perm`. A null order leaves the axes as they are. */
void emit_permutation(function *f, int rank, const int *perm);

#endif
