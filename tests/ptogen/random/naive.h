/* Tensors of doubles, and each op as one plain loop. Nothing here uses pto or ptogen. */
#ifndef TESTS_NAIVE_H
#define TESTS_NAIVE_H

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    int rank;
    int64_t shape[8];
    double *data;
} array;

/* Zeroed. Each lives until free_arrays. */
array new_array(int rank, const int64_t *shape);
void free_arrays(void);
int64_t elements_of(array a);

/* By the op's name in a graph. Binary ops broadcast, and reductions keep their axes. */
array naive_unary(const char *op, array a);
array naive_binary(const char *op, array a, array b);
array naive_reduce(const char *op, array a, unsigned axes);
array naive_normalise(const char *op, array a, unsigned axes);
array naive_number(double value);
array naive_where(array condition, array a, array b);
array naive_cumsum(array a, int axis);
array naive_causal_mask(array a, double value);
array naive_transpose(array a, const int *perm);
array naive_matmul(array a, array b);
array naive_view(array a, const int64_t *offset, const int64_t *shape);
/* Combines `part` into a copy of `whole`; the op "set" replaces. */
array naive_insert(const char *op, array whole, array part, const int64_t *offset);

#endif
