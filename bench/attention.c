/* The flash attention example beside the bare multiply-adds of its unmasked half. */
#include "../examples/flash_attention_kernel.h"
#include "../tests/support/support.h"
#include "bare.h"
#include "shim.h"

enum { WIDTH = 64 };

typedef struct {
    float *out, *q, *k, *v;
    int64_t length;
} problem;

static int64_t multiply_adds(const problem *p)
{
    return p->length * (p->length + 1) * WIDTH;
}

static void reset(void *data)
{
    const problem *p = data;
    for (int64_t at = 0; at < p->length * WIDTH; at++) {
        p->q[at] = (float)(2 * random_fraction() - 1);
        p->k[at] = (float)(2 * random_fraction() - 1);
        p->v[at] = (float)(2 * random_fraction() - 1);
        p->out[at] = NAN;
    }
}

/* One element of every row. */
static bool is_right(void *data)
{
    const problem *p = data;
    for (int64_t i = 0; i < p->length; i++) {
        double sum = 0, total = 0;
        for (int64_t j = 0; j <= i; j++) {
            double score = 0;
            for (int d = 0; d < WIDTH; d++)
                score += (double)p->q[i * WIDTH + d] * p->k[j * WIDTH + d];
            total += exp(score / sqrt(WIDTH));
            sum += exp(score / sqrt(WIDTH)) * p->v[j * WIDTH + i % WIDTH];
        }
        if (!(fabs(p->out[i * WIDTH + i % WIDTH] - sum / total) < 1e-5))
            return false;
    }
    return true;
}

static void ours(void *data)
{
    const problem *p = data;
    attention(p->out, p->q, p->k, p->v, p->length, WIDTH);
}

static void peak(void *data)
{
    const problem *p = data;
    BARE_MULTIPLY_ADDS(float, p->q, multiply_adds(p));
}

static void add_case(const char *name, int64_t length)
{
    const size_t bytes = (size_t)length * WIDTH * sizeof(float);
    problem *p = bench_alloc(sizeof *p);
    *p = (problem){bench_alloc(bytes), bench_alloc(bytes), bench_alloc(bytes), bench_alloc(bytes),
                   length};
    bench_case(name, (bench_work){0, p, reset, is_right, NULL});
    bench_flops(2.0 * (double)multiply_adds(p));
    bench_contender("pto", BENCH_OURS, ours, p);
    bench_contender("peak", BENCH_LIMIT, peak, p);
}

int main(int argc, char **argv)
{
    bench_group("causal attention, " PTO_BACKEND_NAME);
    add_case("attention f32 512x64", 512);
    add_case("attention f32 2048x64", 2048);
    bench_compare("pto", "peak", 0.7, 0.7);
    return bench_main(argc, argv);
}
