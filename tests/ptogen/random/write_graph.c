/* Prints the random graph of a seed. */
#include "random_graph.h"

#include <stdlib.h>

int main(int argc, char **argv)
{
    if (argc == 2)
        random_graph((int)strtol(argv[1], NULL, 10), 1, 1, stdout);
    free_arrays();
    return argc != 2;
}
