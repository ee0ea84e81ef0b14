/* Calls one of many generated models; harness.py writes their table and runs this.
 *
 * usage: run_models MODEL [iBYTES | oBYTES | sVALUE]...
 *
 * Those are the model's inputs, outputs and symbols, in order. The inputs come from stdin and the
 * outputs go to stdout. Each buffer has just its size, so that ASan sees any access past it. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    size_t (*workspace)(const int64_t *symbols);
    int (*run)(void *const *tensors, const int64_t *symbols, void *workspace);
} model;

#include "models.h"

enum { MOST_ARGUMENTS = 256, REFUSED = 3 };

/* As floats these bytes are NaN, so whatever is read before it is written shows. */
static void *poisoned(size_t bytes)
{
    void *buffer = malloc(bytes);
    if (!buffer)
        abort();
    return memset(buffer, 0xff, bytes);
}

int main(int argc, char **argv)
{
    static void *tensors[MOST_ARGUMENTS];
    static int64_t symbols[MOST_ARGUMENTS];
    if (argc < 2 || argc > MOST_ARGUMENTS)
        return EXIT_FAILURE;
    const model *chosen = &models[strtol(argv[1], NULL, 10)];
    char **arguments = argv + 2;
    for (int k = 0, symbol_count = 0; arguments[k]; k++) {
        const int64_t value = strtoll(arguments[k] + 1, NULL, 10);
        if (*arguments[k] == 's')
            symbols[symbol_count++] = value;
        else
            tensors[k] = poisoned((size_t)value);
        if (*arguments[k] == 'i' && fread(tensors[k], 1, (size_t)value, stdin) != (size_t)value)
            return EXIT_FAILURE;
    }

    void *workspace = poisoned(chosen->workspace(symbols));
    const int status = chosen->run(tensors, symbols, workspace);
    free(workspace);
    for (int k = 0; arguments[k]; k++)
        if (*arguments[k] == 'o')
            fwrite(tensors[k], 1, strtoull(arguments[k] + 1, NULL, 10), stdout);
    return status ? REFUSED : EXIT_SUCCESS;
}
