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

#endif
