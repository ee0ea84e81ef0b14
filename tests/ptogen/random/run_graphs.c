/* Runs the generated code of random graphs. random.sh supplies graphs.h, with GRAPHS(X). */
#include "random_graph.h"

#include <math.h>
#include <pto/core/status.h>
#include <stdlib.h>
#include <string.h>

#include "graphs.h"

typedef struct {
    int seed;
    pto_status (*run)(const double *, const double *, const double *, const int32_t *, double *,
                      double *, double *, int64_t, int64_t, void *);
    size_t (*workspace)(int64_t, int64_t);
} kernel;

/* Of exactly that size, so that ASan sees any access beyond it. */
static void *buffer(const void *content, size_t bytes)
{
    void *memory = malloc(bytes); // NOLINT(clang-analyzer-optin.portability.UnixAPI)
    return content ? memcpy(memory, content, bytes) : memset(memory, 0x7f, bytes);
}

static size_t bytes_of(array a)
{
    return (size_t)elements_of(a) * sizeof(double);
}

static bool agrees(const double *got, array wanted)
{
    for (int64_t k = 0; k < elements_of(wanted); k++)
        if (!(fabs(got[k] - wanted.data[k]) <= 1e-6 * (1 + fabs(wanted.data[k])))) {
            printf("element %lld is %g, not %g\n", (long long)k, got[k], wanted.data[k]);
            return false;
        }
    return true;
}

static bool is_right(const kernel *k, int64_t m, int64_t n, FILE *nowhere)
{
    const example e = random_graph(k->seed, m, n, nowhere);
    double *in[GRAPH_INPUTS], *out[GRAPH_OUTPUTS];
    void *workspace = buffer(NULL, k->workspace(m, n));
    for (int t = 0; t < GRAPH_INPUTS; t++)
        in[t] = buffer(e.inputs[t].data, bytes_of(e.inputs[t]));
    for (int t = 0; t < GRAPH_OUTPUTS; t++)
        out[t] = buffer(NULL, bytes_of(e.outputs[t]));
    const pto_status status =
        k->run(in[0], in[1], in[2], (int32_t[]){0, 1, 2}, out[0], out[1], out[2], m, n, workspace);
    bool right = status == PTO_OK;
    for (int t = 0; t < GRAPH_INPUTS; t++) {
        right = right && agrees(in[t], e.inputs[t]);
        free(in[t]);
    }
    for (int t = 0; t < GRAPH_OUTPUTS; t++) {
        right = right && agrees(out[t], e.outputs[t]);
        free(out[t]);
    }
    if (!right)
        printf("graph %d is wrong for M = %lld, N = %lld: %s\n", k->seed, (long long)m,
               (long long)n, pto_status_text(status));
    free(workspace);
    free_arrays();
    return right;
}

#define KERNEL(seed) {seed, graph##seed, graph##seed##_workspace},

int main(void)
{
    static const kernel kernels[] = {GRAPHS(KERNEL)};
    static const int64_t sizes[][2] = {
        {7, LARGEST_SYMBOL}, {LARGEST_SYMBOL, 8}, {1, 1}, {1, 3}, {3, 1}, {0, 2}, {2, 0}};
    FILE *nowhere = fopen("/dev/null", "w");
    int wrong = 0;
    for (size_t k = 0; k < sizeof kernels / sizeof *kernels; k++)
        for (size_t s = 0; s < sizeof sizes / sizeof *sizes; s++)
            if (!is_right(&kernels[k], sizes[s][0], sizes[s][1], nowhere)) {
                wrong++;
                break;
            }
    return fclose(nowhere) || wrong;
}
