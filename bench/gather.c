/* Gathers of elements beside a plain loop and, with AVX2, the CPU's own instruction. The peers
 * check no index. */
#include "../tests/support/support.h"
#include "shim.h"

#include <pto/mgather.h>
#include <string.h>

#ifdef __AVX2__
#include <immintrin.h>
#endif

enum { COUNT = 2048, LARGE = 65536 };

static PTO_TILE(f32, 1, COUNT) gathered;
static PTO_TILE(i32, 1, COUNT) indices;
static float table[LARGE];

typedef struct {
    int32_t size; /* of the table */
    bool clamps;
} problem;

static int32_t clamped(int32_t index, int32_t size)
{
    return index < 0 ? 0 : index < size ? index : size - 1;
}

static void reset(void *data)
{
    const problem *p = data;
    for (int k = 0; k < p->size; k++)
        table[k] = (float)random_fraction();
    for (int k = 0; k < COUNT; k++)
        indices.data[0][k] = (int32_t)(p->clamps ? random_between(-99, p->size + 99)
                                                 : random_between(0, p->size - 1));
    memset(&gathered, 0xff, sizeof gathered);
}

static bool is_right(void *data)
{
    const problem *p = data;
    for (int k = 0; k < COUNT; k++)
        if (gathered.data[0][k] != table[clamped(indices.data[0][k], p->size)])
            return false;
    return true;
}

static void ours(void *data)
{
    const problem *p = data;
    const pto_layout layout = pto_dense(p->size);
    pto_mgather_elem_mode(&gathered, table, &layout, &indices,
                          p->clamps ? PTO_RANGE_CLAMP : PTO_RANGE_CHECK);
}

static void plain(void *data)
{
    const problem p = *(const problem *)data;
    if (p.clamps)
        for (int k = 0; k < COUNT; k++)
            gathered.data[0][k] = table[clamped(indices.data[0][k], p.size)];
    else
        for (int k = 0; k < COUNT; k++)
            gathered.data[0][k] = table[indices.data[0][k]];
}

#ifdef __AVX2__
static void instruction(void *data)
{
    const problem p = *(const problem *)data;
    const __m256i first = _mm256_setzero_si256(), last = _mm256_set1_epi32(p.size - 1);
    for (int k = 0; k < COUNT; k += 8) {
        __m256i x = _mm256_load_si256((const __m256i *)(const void *)&indices.data[0][k]);
        if (p.clamps)
            x = _mm256_min_epi32(_mm256_max_epi32(x, first), last);
        _mm256_store_ps(&gathered.data[0][k], _mm256_i32gather_ps(table, x, 4));
    }
}
#endif

static void add_case(const char *name, problem *p)
{
    bench_case(name, (bench_work){sizeof gathered, p, reset, is_right, NULL});
    bench_contender("pto", BENCH_OURS, ours, p);
    bench_contender("plain loop", BENCH_PLAIN, plain, p);
#ifdef __AVX2__
    bench_contender("vgatherdps", BENCH_PEER, instruction, p);
#endif
}

int main(int argc, char **argv)
{
    static problem small = {COUNT, false}, small_clamped = {COUNT, true}, large = {LARGE, false};
    bench_group("gathers, " PTO_BACKEND_NAME);
    add_case("2048 f32 from 2048", &small);
    add_case("2048 f32 from 2048, clamped", &small_clamped);
    add_case("2048 f32 from 65536", &large);
    bench_compare("pto", "plain loop", 0, 0);
    bench_compare("pto", "vgatherdps", 0, 0);
    return bench_main(argc, argv);
}
