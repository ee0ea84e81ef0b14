/* Runs kernels.h on a device and on the CPU, whose loops tests/ops checks against plain ones. Build
 * it with a device's file and -DKERNEL_FILE='"parity/kernels.h"'. With a kernel's name as its
 * argument, it runs only that one, to be listened to. */
#define _POSIX_C_SOURCE 200809L

#include "../../support/support.h"
#include "../device.h"
#include "../verdicts.h"
#include "kernels.h"

#include <float.h>
#include <math.h>

enum { BYTES = PARTS * PART_BYTES };

static _Alignas(8) uint8_t in[BYTES], got[BYTES], want[BYTES];

typedef struct {
    const char *name;
    void (*on_cpu)(uint8_t *out, const uint8_t *in, int64_t m, int64_t n);
    const int (*shapes)[2]; /* m and n, until an m of 0 */
    int workers;            /* 0 for any */
    int groups;
} test_case;

static const int wide[][2] = {{2, 1099}, {1, 1100}, {5, 1024}, {3, 131}, {4, 3}, {0}};
static const int tall[][2] = {{299, 3}, {300, 24}, {64, 1}, {3, 17}, {0}};
static const int medium[][2] = {{37, 61}, {40, 70}, {1, 5}, {33, 1}, {0}};
static const int mapped[][2] = {{2, 299}, {39, 5}, {40, 300}, {1, 1}, {0}};
static const int once[][2] = {{1, 1}, {0}};
/* K is 10, 14, 64, 0, 33 and 2. */
static const int products[][2] = {{37, 39}, {48, 32}, {16, 48}, {17, 49}, {1, 32}, {1, 1}, {0}};
static const int depths[][2] = {{1, 43}, {8, 64}, {2, 0}, {0}};
static const int corners[][2] = {{4, 16}, {8, 4}, {3, 7}, {0}};
static const int widths[][2] = {{3, 96}, {1, 37}, {0}};
static const int tensors[][2] = {{70, 45}, {2, 1500}, {1400, 3}, {1, 1}, {0}};

#define ANY_BLOCK(kernel, shapes) #kernel, kernel, shapes, 0, 1
#define OF_FRAGMENTS(kernel) {#kernel, kernel, depths, 64, 1},
#define OF_PRODUCTS(kernel) {ANY_BLOCK(kernel, products)},

static const test_case cases[] = {{ANY_BLOCK(fold_rows, wide)},
                                  {ANY_BLOCK(fold_bytes, wide)},
                                  {ANY_BLOCK(fold_columns, tall)},
                                  {ANY_BLOCK(sum_equal_terms, once)},
                                  {ANY_BLOCK(softmax_f32, wide)},
                                  {ANY_BLOCK(softmax_bf16, wide)},
                                  {ANY_BLOCK(maps, mapped)},
                                  {ANY_BLOCK(expand_in_place, medium)},
                                  {ANY_BLOCK(scatter_in_order, medium)},
                                  {ANY_BLOCK(whole_tiles, corners)},
                                  {ANY_BLOCK(boxed_widths, widths)},
                                  {"permute_grid", permute_grid, tensors, 0, 3},
                                  PRODUCT_KERNELS(OF_PRODUCTS) FRAGMENT_KERNELS(OF_FRAGMENTS)};

/* Less than a warp, a partial last warp, and the most that CUDA allows. */
static const int workers[][2] = {{7, 1}, {1, 1}, {100, 1}, {32, 4}, {256, 1}, {32, 32}};

static void fill_input(void)
{
    fill_random(in, BYTES);
    for (size_t k = 0; k < PART_BYTES / 2; k++) {
        const float value = (float)(4 * random_fraction() - 2);
        const uint16_t half = encode_half(value, 10), brain = encode_half(value, 7);
        if (k < PART_BYTES / sizeof value)
            memcpy(in + (size_t)PART_f32 * PART_BYTES + k * sizeof value, &value, sizeof value);
        memcpy(in + (size_t)PART_f16 * PART_BYTES + k * sizeof half, &half, sizeof half);
        memcpy(in + (size_t)PART_bf16 * PART_BYTES + k * sizeof brain, &brain, sizeof brain);
    }
}

static float float_at(const uint8_t *bytes, size_t offset)
{
    float value = 0;
    memcpy(&value, bytes + offset, sizeof value);
    return value;
}

/* The floats are sums of up to a thousand terms of about 1, in different orders. */
static size_t first_difference(void)
{
    for (size_t at = 0; at < BYTES; at += sizeof(float)) {
        const float a = float_at(got, at), b = float_at(want, at);
        if (memcmp(got + at, want + at, sizeof(float)) != 0 &&
            (at < BYTES / 2 || !(fabsf(a - b) <= (16 * fabsf(b) + 256) * FLT_EPSILON)))
            return at;
    }
    return BYTES;
}

static void check(const test_case *t, int m, int n, int across, int down)
{
    const launch l = {t->name, got, in, BYTES, m, n, t->groups, {across, down}};
    memset(got, CANARY, BYTES);
    const size_t at = run_kernel(&l) ? first_difference() : 0;
    if (at < BYTES)
        printf("FAILED: %s, %dx%d, %dx%d workers: byte %zu of part %zu starts %g, not %g\n",
               t->name, m, n, across, down, at % PART_BYTES, at / PART_BYTES,
               (double)float_at(got, at), (double)float_at(want, at));
    record(at == BYTES);
}

static void check_case(const test_case *t)
{
    for (size_t s = 0; t->shapes[s][0] && (s == 0 || !is_slow_device()); s++) {
        const int m = t->shapes[s][0], n = t->shapes[s][1];
        memset(want, CANARY, BYTES);
        t->on_cpu(want, in, m, n);
        if (t->on_cpu == sum_equal_terms) {
            const float exact[] = {7000 * 1000.1F, 7000 * 1000.1F};
            memcpy(want + BYTES / 2, exact, sizeof exact);
        }
        if (t->workers)
            check(t, m, n, t->workers / 2, 2);
        for (size_t w = 0; !t->workers && w < sizeof workers / sizeof *workers; w++)
            if (w == 0 || !is_slow_device())
                check(t, m, n, workers[w][0], workers[w][1]);
    }
}

int main(int argc, char **argv)
{
    if (!open_device())
        return MESON_SKIP;
    fill_input();
    if (argc > 1) {
        const launch l = {argv[1], got, in, BYTES, 16, 64, 1, {32, 1}};
        memset(got, CANARY, BYTES);
        puts(run_kernel(&l) && !is_canary(got, BYTES) ? "written" : "not written");
        return 0;
    }
    for (size_t k = 0; k < sizeof cases / sizeof *cases; k++)
        check_case(&cases[k]);
    if (getenv("UNCHECKED")) /* the kernels were built with PTO_NO_CHECKS */
        return report();
    check_output(argv[0], "fragment_maps",
                 "a fragment is declared for 64 workers, but the work-group has 32\nnot written\n");
    check_output(argv[0], "loads_before_the_start", "neither may be negative\nnot written\n");
    check_output(argv[0], "loads_past_the_end", "7x64 left at these coordinates\nnot written\n");
    check_output(argv[0], "stores_rows_onto_each_other", "8x32 tile in one place\nnot written\n");
    return report();
}
