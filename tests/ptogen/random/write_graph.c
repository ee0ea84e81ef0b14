/* usage: write_graph graph|exchange SEED
 * Prints the random graph of that kind and seed. */
#include "random_exchange.h"
#include "random_graph.h"

#include <stdlib.h>
#include <string.h>

int main(int argc, char **argv)
{
    if (argc != 3)
        return 2;
    const int seed = (int)strtol(argv[2], NULL, 10);
    if (strcmp(argv[1], "graph") == 0)
        random_graph(seed, 1, 1, stdout);
    else
        random_exchange(seed, stdout);
    free_arrays();
    return 0;
}
