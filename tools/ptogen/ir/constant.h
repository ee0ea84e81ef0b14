/* The elements of constant tensors, to and from text. */
#ifndef PTOGEN_CONSTANT_H
#define PTOGEN_CONSTANT_H

#include "graph.h"

/* The number in one spelling that both C and JSON take, or "inf", "-inf" or "nan". It returns null
 * if the text is no number. Every number in the IR has this spelling. */
const char *canonical_number(const char *written);

/* Stores a number that the dtype holds as element `index` of `data`. */
void store_element(void *data, dtype dt, int64_t index, const char *number);
/* An element of a constant, as a number that gives the same value when it is stored again. */
const char *element_number(const tensor *t, int64_t index);
/* Its bits, in the low end of the result. */
uint64_t element_bits(const tensor *t, int64_t index);
/* The same, with the sign of a signed integer repeated above them. */
uint64_t widened_bits(const tensor *t, int64_t index);
double element_value(const tensor *t, int64_t index);

/* The bits of the nearest value that a float dtype has, and a store of any dtype's bits. */
uint64_t float_bits(double value, dtype dt);
void store_bits(void *data, dtype dt, int64_t index, uint64_t bits);

/* Whether its elements are known when generating, as numbers or as expressions. */
bool is_known(const tensor *t);
/* An element of such a tensor of integers. A magnitude past 2^60 is cut to that, and is then not
 * exact. */
const expr *element_expr(const tensor *t, int64_t index);
bool is_exact_constant(const expr *e);

#endif
