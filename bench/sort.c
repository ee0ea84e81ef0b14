/* Sorting, merging, top-k and random bits, beside the C++ library and a scalar Philox.
 *
 * Each run takes many different inputs, as a branch predictor would learn one by heart.
 */
#include "../tests/support/support.h"
#include "shim.h"
#include "sort_peers.h"

#include <math.h>
#include <pto/pto.h>
#include <stdlib.h>
#include <string.h>

enum { ROWS = 16, WIDTH = 49152, ALL = ROWS * WIDTH, BLOCK = 32, TOP = 40, WORDS = 4096 };

static PTO_TILE(f32, ROWS, WIDTH) values;
static PTO_TILE(u32, 1, WIDTH) columns;
static PTO_TILE(f32, ROWS, 2L * WIDTH) runs, sorted;
static PTO_TILE(f32, ROWS, TOP) top_values;
static PTO_TILE(u32, ROWS, TOP) top_columns;
static PTO_TILE(u32, 1, WORDS) words;
static record scratch[WIDTH];

#define RECORDS(tile, row) ((record *)(void *)(tile).data[row])

static void number_row(record *records, int row)
{
    for (uint32_t col = 0; col < WIDTH; col++)
        records[col] = (record){values.data[row][col], col};
}

static int by_rank(const void *left, const void *right)
{
    const record *a = left, *b = right;
    return a->value != b->value ? (a->value < b->value ? 1 : -1) : a->index > b->index ? 1 : -1;
}

static void sort_runs(record *records, int row, size_t run)
{
    number_row(records, row);
    for (size_t start = 0; start < WIDTH; start += run)
        qsort(records + start, run, sizeof *records, by_rank);
}

typedef struct {
    int levels;         /* how many different values there are, or 0 for any */
    size_t run, result; /* the lengths of the sorted runs before and after */
} problem;

static void reset(void *data)
{
    const problem *p = data;
    for (int row = 0; row < ROWS; row++) {
        for (int col = 0; col < WIDTH; col++) {
            const double fraction = random_fraction();
            values.data[row][col] =
                (float)(p->levels ? floor(fraction * p->levels) : 20 * fraction - 12);
        }
        sort_runs(RECORDS(runs, row), row, p->run);
    }
    pto_tci(&columns, 0, false);
    memset(&sorted, 0xff, sizeof sorted);
    memset(&top_values, 0xff, sizeof top_values);
}

static bool is_sorted(void *data)
{
    const problem *p = data;
    for (int row = 0; row < ROWS; row++) {
        sort_runs(scratch, row, p->result);
        if (memcmp(scratch, sorted.data[row], sizeof scratch) != 0)
            return false;
    }
    return true;
}

static void our_sort(void *unused)
{
    (void)unused;
    pto_tsort32(&sorted, &values, &columns);
}

static void their_sort(void *unused)
{
    (void)unused;
    for (int row = 0; row < ROWS; row++) {
        number_row(RECORDS(sorted, row), row);
        for (int start = 0; start < WIDTH; start += BLOCK)
            std_sort(RECORDS(sorted, row) + start, BLOCK);
    }
}

static void their_network(void *unused)
{
    (void)unused;
    for (int row = 0; row < ROWS; row++) {
        number_row(RECORDS(sorted, row), row);
        for (int start = 0; start < WIDTH; start += BLOCK)
            network_sort(RECORDS(sorted, row) + start);
    }
}

static void our_merge(void *data)
{
    const problem *p = data;
    pto_tmrgsort(&sorted, &runs, 2 * p->run);
}

static void their_merge(void *data)
{
    const size_t run = ((const problem *)data)->run;
    for (int row = 0; row < ROWS; row++)
        for (size_t start = 0; start < WIDTH; start += 4 * run) {
            const record *in = RECORDS(runs, row) + start;
            std_merge(scratch, in, run, in + run, run);
            std_merge(scratch + 2 * run, in + 2 * run, run, in + 3 * run, run);
            std_merge(RECORDS(sorted, row) + start, scratch, 2 * run, scratch + 2 * run, 2 * run);
        }
}

static bool is_top(void *unused)
{
    (void)unused;
    for (int row = 0; row < ROWS; row++) {
        sort_runs(scratch, row, WIDTH);
        for (int k = 0; k < TOP; k++)
            if (top_values.data[row][k] != scratch[k].value ||
                top_columns.data[row][k] != scratch[k].index)
                return false;
    }
    return true;
}

static void our_top(void *unused)
{
    (void)unused;
    pto_ttopk(&top_values, &top_columns, &values);
}

static void keep_top(int row)
{
    for (int k = 0; k < TOP; k++) {
        top_values.data[row][k] = scratch[k].value;
        top_columns.data[row][k] = scratch[k].index;
    }
}

static void their_top(void *unused)
{
    (void)unused;
    for (int row = 0; row < ROWS; row++) {
        number_row(scratch, row);
        std_partial_sort(scratch, TOP, WIDTH);
        keep_top(row);
    }
}

static void their_top_in_place(void *unused)
{
    (void)unused;
    for (int row = 0; row < ROWS; row++) {
        std_partial_sort_copy(scratch, TOP, values.data[row], WIDTH);
        keep_top(row);
    }
}

static uint32_t key[2], counter[4];

static void reseed(void *unused)
{
    (void)unused;
    fill_random(key, sizeof key);
    counter[0] = (uint32_t)random_between(0, INT32_MAX);
    memset(&words, 0, sizeof words);
}

static bool is_philox(void *unused)
{
    static uint32_t expected[WORDS];
    (void)unused;
    scalar_philox(expected, WORDS / 4, key, counter[0]);
    return memcmp(expected, words.data, sizeof expected) == 0;
}

static void our_philox(void *unused)
{
    (void)unused;
    pto_trandom(&words, key, counter, 10);
}

static void their_scalar_philox(void *unused)
{
    (void)unused;
    scalar_philox(words.data[0], WORDS / 4, key, counter[0]);
}

static void their_plain_philox(void *unused)
{
    (void)unused;
    plain_philox(words.data[0], WORDS / 4, key, counter[0]);
}

static void add_sort(const char *name, problem *p)
{
    bench_case(name, (bench_work){(double)(p->result * sizeof(record)), p, reset, is_sorted, NULL});
    bench_batch((int)(ALL / p->result));
    bench_contender("pto", BENCH_OURS, p->run > 1 ? our_merge : our_sort, p);
    bench_contender(p->run > 1 ? "std::merge" : "std::sort", BENCH_PEER,
                    p->run > 1 ? their_merge : their_sort, p);
    if (p->run == 1)
        bench_contender("sorting network", BENCH_PEER, their_network, p);
}

int main(int argc, char **argv)
{
    static problem distinct = {0, 1, BLOCK}, tied = {16, 1, BLOCK}, short_runs = {0, 32, 128},
                   long_runs = {0, 512, 2048};
    bench_group("sorting, " PTO_BACKEND_NAME);
    add_sort("tsort32 f32, 32 pairs", &distinct);
    add_sort("tsort32 f32, 32 pairs of 16 values", &tied);
    bench_compare("pto", "std::sort", 4, 4);
    bench_compare("pto", "sorting network", 0, 0);

    bench_group("merging, " PTO_BACKEND_NAME);
    add_sort("tmrgsort f32, 4 runs of 32", &short_runs);
    add_sort("tmrgsort f32, 4 runs of 512", &long_runs);
    bench_compare("pto", "std::merge", 0, 0);

    bench_group("top-k, " PTO_BACKEND_NAME);
    bench_case("ttopk f32, 40 of 49152",
               (bench_work){sizeof values.data[0], &distinct, reset, is_top, NULL});
    bench_batch(ROWS);
    bench_contender("pto", BENCH_OURS, our_top, NULL);
    bench_contender("std::partial_sort", BENCH_PEER, their_top, NULL);
    bench_contender("std::partial_sort_copy", BENCH_PEER, their_top_in_place, NULL);
    bench_compare("pto", NULL, 1.5, 1.5);

    bench_group("random bits, " PTO_BACKEND_NAME);
    bench_case("trandom, 4096 words", (bench_work){sizeof words, NULL, reseed, is_philox, NULL});
    bench_contender("pto", BENCH_OURS, our_philox, NULL);
    bench_contender("scalar Philox", BENCH_PEER, their_scalar_philox, NULL);
    bench_contender("plain loop", BENCH_PLAIN, their_plain_philox, NULL);
    bench_compare("pto", "scalar Philox", 4, 4);
    bench_compare("pto", "plain loop", 0, 0);
    return bench_main(argc, argv);
}
