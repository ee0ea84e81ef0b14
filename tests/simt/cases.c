/* Runs kernels.h on a device, against plain loops. It needs no test framework, as a GPU host may
 * have none. With a kernel's name as its argument, it runs only that one, to be listened to. */
#define _POSIX_C_SOURCE 200809L

#include "../support/support.h"
#include "device.h"
#include "expected.h"
#include "expected_narrow.h"
#include "expected_sorting.h"
#include "float_products.h"
#include "verdicts.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { BYTES = 1 << 18 };

static _Alignas(8) uint8_t in[BYTES], got[BYTES], want[BYTES];

static void add(void *sum, const void *a, const void *b, size_t size, char kind)
{
    union {
        uint64_t bits;
        uint16_t half;
        float f32;
    } x = {0}, y = {0};
    const int mantissa = kind == 'b' ? 7 : 10;
    memcpy(&x, a, size);
    memcpy(&y, b, size);
    if (kind == 'i')
        x.bits += y.bits;
    else if (size == 2)
        x.half =
            encode_half(decode_half(x.half, mantissa) + decode_half(y.half, mantissa), mantissa);
    else
        x.f32 += y.f32;
    memcpy(sum, &x, size);
}

typedef struct test_case {
    const char *kernel;
    void (*expect)(const struct test_case *t, size_t m, size_t n, size_t r, size_t c);
    size_t size;
    char kind; /* i for an integer, f for an IEEE float, b for bf16 */
} test_case;

static void biased(const test_case *t, size_t m, size_t n, size_t r, size_t c)
{
    const size_t at = (r * n + c) * t->size;
    add(want + at, in + at, in + (m * n + c) * t->size, t->size, t->kind);
}

static void turned(const test_case *t, size_t m, size_t n, size_t r, size_t c)
{
    memcpy(want + (c * m + r) * t->size, in + (r * n + c) * t->size, t->size);
}

static void halves(const test_case *t, size_t m, size_t n, size_t r, size_t c)
{
    const int32_t extra = c % 16 == 0;
    const size_t at = (r * n + c) * t->size;
    (void)m;
    if (c % 16 >= 8)
        add(want + at, in + at, in + ((r - r % 6) * n + c - 8) * t->size, t->size, 'i');
    else
        add(want + at, in + at, &extra, t->size, 'i');
}

static void quadrupled(const test_case *t, size_t m, size_t n, size_t r, size_t c)
{
    const size_t at = (r * n + c) * t->size;
    (void)m;
    add(want + at, in + at, in + at, t->size, 'i');
    add(want + at, want + at, want + at, t->size, 'i');
}

static void computed(const test_case *t, size_t m, size_t n, size_t r, size_t c)
{
    const uint32_t value = expected_of(t->kernel, in, (int)m, (int)n, (int)r, (int)c);
    memcpy(want + (r * n + c) * t->size, &value, t->size);
}

static void sorted(const test_case *t, size_t m, size_t n, size_t r, size_t c)
{
    const uint32_t value = expected_of_sorting(t->kernel, in, (int)m, (int)n, (int)r, (int)c);
    memcpy(want + (r * n + c) * t->size, &value, t->size);
}

static void mixed(const test_case *t, size_t m, size_t n, size_t r, size_t c)
{
    const int8_t *a = (const int8_t *)in + r * MIXED_DEPTH,
                 *b = (const int8_t *)in + (m + c) * MIXED_DEPTH;
    const uint8_t *pairs = in + m * MIXED_DEPTH + c * MIXED_DEPTH / 2;
    int32_t sum = 5;
    for (int k = 0; k < MIXED_DEPTH; k++) {
        const int nibble = pairs[k / 2] >> 4 * (k % 2) & 15, b_scale = b[k / 32] & 3;
        sum += a[k] * a[k / 32] * (nibble < 8 ? nibble : nibble - 16) * b_scale;
        sum += (a[k] * b_scale + a[k] + (uint8_t)a[k]) * b[k];
        sum += (uint8_t)a[k] * (int8_t)in[(size_t)(k / 4 * 64 + k % 4) + c * 4];
    }
    memcpy(want + (r * n + c) * t->size, &sum, t->size);
}

static void windowed(const test_case *t, size_t m, size_t n, size_t r, size_t c)
{
    const int8_t *weights = (const int8_t *)in + m * n;
    int8_t image[IMAGE_HEIGHT * IMAGE_WIDTH * IMAGE_CHANNELS] = {0};
    int32_t sum = 3, best = -1;
    for (size_t k = 0; k < m * n; k++)
        image[k] = (int8_t)(in[k] / 8 - (in[k] < 128 ? 0 : 32));
    for (size_t tap = 0; tap < 9; tap++) {
        const size_t y = r / IMAGE_WIDTH + tap / 3 - 1, x = r % IMAGE_WIDTH + tap % 3 - 2;
        if (y >= IMAGE_HEIGHT || x >= IMAGE_WIDTH)
            continue;
        const int8_t *pixel = image + (y * IMAGE_WIDTH + x) * n;
        for (size_t k = 0; k < n; k++)
            sum += 2 * pixel[k] * weights[(tap * n + k) * 16 + c];
        sum += pixel[c] * (weights[tap * 16 + c] + 1);
        if (best < 0 || pixel[c] > image[(size_t)best * n + c])
            best = (int32_t)(y * IMAGE_WIDTH + x);
    }
    sum += best + image[(size_t)best * n + c];
    memcpy(want + (r * n + c) * t->size, &sum, t->size);
}

static const test_case cases[] = {
    {"functions", computed, 4, 'i'},
    {"reductions", computed, 4, 'i'},
    {"choices", computed, 4, 'i'},
    {"indexes", computed, 4, 'i'},
    {"scatters", computed, 4, 'i'},
    {"parts", computed, 4, 'i'},
    {"products", computed, 4, 'i'},
    {"calls_a_helper_twice", quadrupled, 4, 'i'},
    {"bias_i8", biased, 1, 'i'},
    {"bias_u64", biased, 8, 'i'},
    {"bias_f16", biased, 2, 'f'},
    {"bias_bf16", biased, 2, 'b'},
    {"bias_f32", biased, 4, 'f'},
    {"turn_u8", turned, 1, 'i'},
    {"turn_f16", turned, 2, 'f'},
    {"turn_f32", turned, 4, 'f'},
    {"turn_f64", turned, 8, 'f'},
    {"turn_in_place", turned, 2, 'i'},
    {"turn_through_layouts", turned, 4, 'f'},
    {"turn_by_permute", turned, 4, 'f'},
    {"halves_through_views", halves, 4, 'i'},
};

static const test_case sorting_cases[] = {
    {"sorts", sorted, 4, 'i'},      {"samples", sorted, 4, 'i'}, {"partials", sorted, 4, 'i'},
    {"pairs", sorted, 4, 'i'},      {"patches", sorted, 4, 'i'}, {"slots", sorted, 4, 'i'},
    {"prefetches", sorted, 4, 'i'},
};

/* Widths that allow 16-byte, 4-byte and only single-element accesses. */
static const int shapes[][2] = {{10, 36}, {1, 1}, {96, 160}, {44, 100}, {83, 151}};
static const int workers[][2] = {{7, 1}, {1, 1}, {32, 1}, {16, 4}, {256, 1}, {32, 32}};

static size_t sizes_of_group(void)
{
    return is_slow_device() ? 1 : sizeof workers / sizeof *workers;
}

static void check_on_groups(const test_case *t, size_t m, size_t n, size_t sizes)
{
    /* With this bit clear in each element's top byte, floats are finite and sums are defined. */
    fill_random(in, BYTES);
    for (size_t k = t->size - 1; k < BYTES; k += t->size)
        in[k] &= 0xbf;
    memset(want, CANARY, BYTES);
    for (size_t k = 0; k < m * n; k++)
        t->expect(t, m, n, k / n, k % n);

    for (size_t w = 0; w < sizes; w++) {
        const launch l = {t->kernel,
                          got,
                          in,
                          BYTES,
                          (int64_t)m,
                          (int64_t)n,
                          (int)(w + 1) % 3 + 1,
                          {workers[w][0], workers[w][1]}};
        memset(got, CANARY, BYTES);
        const bool ok = run_kernel(&l) && memcmp(got, want, BYTES) == 0;
        if (!ok)
            printf("FAILED: %s, %zux%zu, %dx%d workers\n", t->kernel, m, n, l.workers[0],
                   l.workers[1]);
        record(ok);
    }
}

static void check_results(const test_case *t, size_t m, size_t n)
{
    check_on_groups(t, m, n, sizes_of_group());
}

static void check_float_products(const char *kernel, int format)
{
    for (size_t w = 0; w < sizes_of_group(); w++) {
        const launch l = {kernel,        got, in, BYTES,
                          ADDEND_OFFSET, 0,   1,  {workers[w][0], workers[w][1]}};
        fill_floats(in, format, 2 * SQUARE);
        fill_floats(in + ADDEND_OFFSET, format == F64 ? F64 : F32, SQUARE);
        memset(got, CANARY, BYTES);
        const bool finished = run_kernel(&l);
        for (int form = 0; form < PRODUCT_FORMS; form++) {
            const bool ok = finished && product_is_precise(got, in, format, form);
            if (!ok)
                printf("FAILED: %s, form %d, %dx%d workers\n", kernel, form, l.workers[0],
                       l.workers[1]);
            record(ok);
        }
    }
}

static void check_narrow_formats(void)
{
    for (size_t w = 0; w < sizes_of_group(); w++) {
        const launch l = {"narrow_formats", got,         in, BYTES,
                          NARROW_ROWS,      NARROW_COLS, 1,  {workers[w][0], workers[w][1]}};
        fill_for_narrowing(in);
        memset(got, CANARY, BYTES);
        const int wrong = run_kernel(&l) ? wrong_narrow_result(got, in) : 0;
        if (wrong >= 0)
            printf("FAILED: %s, result %d, %dx%d workers\n", l.kernel, wrong, l.workers[0],
                   l.workers[1]);
        record(wrong < 0);
    }
}

static void run_aloud(const char *kernel)
{
    const int64_t values[] = {1, 2, 3, 4, 5, -6000000000};
    const launch l = {kernel, got, in, BYTES, 2, 3, 1, {32, 1}};
    memcpy(in, values, sizeof values);
    memset(got, CANARY, BYTES);
    const bool finished = run_kernel(&l);
    puts(finished && !is_canary(got, BYTES) ? "written" : "not written");
}

int main(int argc, char **argv)
{
    if (!open_device())
        return MESON_SKIP;
    if (argc > 1) {
        run_aloud(argv[1]);
        return 0;
    }
    for (size_t k = 0; k < sizeof cases / sizeof *cases; k++)
        for (size_t s = 0; s < (is_slow_device() ? 1 : sizeof shapes / sizeof *shapes); s++)
            check_results(&cases[k], (size_t)shapes[s][0], (size_t)shapes[s][1]);
    for (size_t k = 0; k < sizeof sorting_cases / sizeof *sorting_cases; k++) {
        check_results(&sorting_cases[k], 1, 1);
        check_results(&sorting_cases[k], 17, 39);
    }
    check_results(&(test_case){"mixed_products", mixed, 4, 'i'}, MIXED_ROWS, MIXED_COLS);
    /* These ops share nothing between workers, so one size of group is enough. */
    check_on_groups(&(test_case){"windows", windowed, 4, 'i'}, (size_t)IMAGE_HEIGHT * IMAGE_WIDTH,
                    IMAGE_CHANNELS, 1);
    check_float_products("products_f16", F16);
    check_float_products("products_bf16", BF16);
    check_float_products("products_f32", F32);
    check_float_products("products_f64", F64);
    check_narrow_formats();
    if (is_slow_device())
        return report();
    check_output(argv[0], "prints", "i64 4x8, valid 2x3\n1 2 3\n4 5 -6000000000\nwritten\n");
    check_output(argv[0], "adds_unequal_regions",
                 ": pto_tadd: the sources' valid regions differ: 2x3 and 2x2\nnot written\n");
    check_output(argv[0], "stores_past_the_edge",
                 ": pto_tstore: the 2x3 tile overhangs the tensor, which has 1x3 left at these "
                 "coordinates\nnot written\n");
    return report();
}
