/* A seeded random graph, as text and as the values that it must give. The text depends only on the
 * seed. Its function takes the inputs, the i32 array {0, 1, 2}, the outputs, M, N and a workspace.
 */
#ifndef TESTS_RANDOM_GRAPH_H
#define TESTS_RANDOM_GRAPH_H

#include "naive.h"

#include <stdio.h>

enum { GRAPH_INPUTS = 3, GRAPH_OUTPUTS = 3, LARGEST_SYMBOL = 19 };

typedef struct {
    array inputs[GRAPH_INPUTS], outputs[GRAPH_OUTPUTS];
} example;

example random_graph(int seed, int64_t m, int64_t n, FILE *text);

#endif
