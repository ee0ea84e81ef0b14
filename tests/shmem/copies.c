#include "scenario.h"

#include "../support/grid.h"

#include <pto/tmov.h>

enum { ELEMENTS = 4096 };

static any_number element_at(void *data, enum dtype dt, int64_t index)
{
    const grid g = {.dt = dt, .data = data};
    return at(&g, 0, index);
}

/* Small whole numbers, which every dtype holds, that tell ranks and places apart. */
static int value_of(int rank, int64_t index)
{
    return (int)((index * 7 + (int64_t)rank * 11) % 53);
}

static void fill(void *data, enum dtype dt, int rank)
{
    const grid g = {.dt = dt, .data = data};
    for (int k = 0; k < ELEMENTS; k++)
        set(&g, 0, k, value_of(rank, k));
}

/* Axes in any order, with gaps, and some reversed. A source may repeat along one. */
static pto_layout random_layout(int rank, const int64_t *shape, bool may_repeat)
{
    pto_layout layout = {.rank = rank};
    const int64_t first = agreed_between(0, 2) ? rank - 1 : agreed_between(0, rank - 1);
    int64_t span = 1, gaps = 2;
    for (int step = 0; step < rank; step++) {
        const int64_t k = (first - step + rank) % rank, kind = agreed_between(0, 9);
        span += kind == 0 && gaps-- > 0 ? (span + 3) / 4 : 0;
        layout.shape[k] = shape[k];
        layout.stride[k] = kind == 1 ? -span : kind == 2 && may_repeat ? 0 : span;
        layout.offset += kind == 1 ? span * (shape[k] - 1) : 0;
        span *= shape[k];
    }
    return layout;
}

static int64_t place_of(const pto_layout *layout, int64_t index)
{
    int64_t place = layout->offset;
    for (int k = layout->rank - 1; k >= 0; index /= layout->shape[k--])
        place += index % layout->shape[k] * layout->stride[k];
    return place;
}

typedef pto_status copier(pto_world *w, bool puts, int mode, void *dst, const pto_layout *to,
                          void *src, const pto_layout *from);

static void copy_random_windows(pto_world *w, copier *copy, enum dtype to, enum dtype from,
                                void *heap, void *own)
{
    for (int run = 0; run < 12; run++) {
        const int rank = (int)agreed_between(1, 8), mode = run % 4 < 2 ? PTO_SET : PTO_ADD;
        const bool puts = run % 2;
        int64_t shape[8], count = 1;
        for (int k = rank - 1; k >= 0; count *= shape[k--])
            shape[k] = count > 330 ? 1 : agreed_between(1, count == 1 ? 70 : 3);
        const pto_layout of_dst = random_layout(rank, shape, false),
                         of_src = random_layout(rank, shape, true);
        void *dst = puts ? heap : own, *src = puts ? own : heap;
        int want[ELEMENTS];
        fill(dst, to, 0);
        fill(src, from, pto_rank(w));
        MUST(pto_shmem_barrier(w));
        MUST(copy(w, puts, mode, dst, &of_dst, src, &of_src));
        MUST(pto_shmem_barrier(w));
        for (int k = 0; k < ELEMENTS; k++)
            want[k] = value_of(0, k);
        for (int64_t k = 0; k < count; k++) {
            int *place = &want[place_of(&of_dst, k)];
            *place = (mode == PTO_ADD ? *place : 0) +
                     value_of(puts ? previous_rank(w) : next_rank(w), place_of(&of_src, k));
        }
        for (int k = 0; k < ELEMENTS; k++)
            CHECK(element_at(dst, to, k) == want[k]);
    }
}

#define PAIRS(X)                                                                                   \
    X(f32, f32) X(i8, i8) X(f16, f16) X(u64, u64) X(bf16, f32) X(f64, u8) X(i16, f64) X(f32, i32)
#define DEFINE_COPIER(to, from)                                                                    \
    static pto_status copy_##to##_##from(pto_world *w, bool puts, int mode, void *dst,             \
                                         const pto_layout *a, void *src, const pto_layout *b)      \
    {                                                                                              \
        return puts ? pto_shmem_put(w, next_rank(w), mode, (pto_##to *)dst, a, (pto_##from *)src,  \
                                    b)                                                             \
                    : pto_shmem_get(w, next_rank(w), mode, (pto_##to *)dst, a, (pto_##from *)src,  \
                                    b);                                                            \
    }
PAIRS(DEFINE_COPIER)

static void copy_every_pair(pto_world *w)
{
    void *heap = shared_block(w, (size_t)8 * ELEMENTS), *own = private_block((size_t)8 * ELEMENTS);
#define RUN_COPIER(to, from) copy_random_windows(w, copy_##to##_##from, to, from, heap, own);
    PAIRS(RUN_COPIER)
}

SCENARIO(copies_any_window, ANY_RANKS, USUAL_STAGING)
{
    copy_every_pair(w);
}

SCENARIO(copies_any_window_through_a_tiny_buffer, 2, 72)
{
    copy_every_pair(w);
}

SCENARIO(copies_long_runs_without_blocking, ANY_RANKS, 4096)
{
    enum { RUNS = 20, LENGTH = 30011 };
    int32_t *heap = shared_block(w, sizeof(int32_t) * RUNS * LENGTH),
            *own = private_block(sizeof(int32_t) * RUNS * LENGTH),
            *back = private_block(sizeof(int32_t) * RUNS * LENGTH);
    const pto_layout run = pto_dense(LENGTH);
    for (int k = 0; k < RUNS * LENGTH; k++)
        own[k] = k + pto_rank(w);
    for (ptrdiff_t k = 0; k < RUNS; k++)
        MUST(pto_shmem_put_nbi(w, next_rank(w), PTO_SET, heap + k * LENGTH, &run, own + k * LENGTH,
                               &run));
    MUST(pto_shmem_quiet(w));
    for (ptrdiff_t k = 0; k < RUNS; k++)
        MUST(pto_shmem_get_nbi(w, next_rank(w), PTO_SET, back + k * LENGTH, &run, heap + k * LENGTH,
                               &run));
    MUST(pto_shmem_quiet(w));
    CHECK(memcmp(back, own, sizeof(int32_t) * RUNS * LENGTH) == 0);
    MUST(pto_shmem_barrier(w));
    CHECK(heap[RUNS * LENGTH - 1] == RUNS * LENGTH - 1 + previous_rank(w));
}

SCENARIO(stores_and_loads_ragged_tiles_of_any_layout, ANY_RANKS, 256)
{
    enum { M = 11, N = 45 };
    pto_bf16 *heap = shared_block(w, sizeof(pto_bf16) * 2 * M * N);
    const pto_layout tensor = pto_dense(2, M, N);
    PTO_TILE_EX(f32, 4, 20, PTO_DYNAMIC | PTO_BOXED) boxed;
    PTO_TILE_EX(i32, 4, 20, PTO_DYNAMIC | PTO_COL_MAJOR) columns;
    for (int k = 0; k < M * N; k++)
        heap[k].bits = encode_half(value_of(pto_rank(w), k), 7);
    MUST(pto_shmem_barrier(w));
    for (int i = 0; i < M + 4; i += 4)
        for (int j = 0; j < N; j += 20) {
            MUST(pto_shmem_load(w, next_rank(w), &boxed, heap, &tensor, 0, i, j));
            MUST(pto_shmem_load(w, pto_rank(w), &columns, heap, &tensor, 0, i, j));
            CHECK(pto_valid_cols(&boxed) == (j < 40 ? 20 : 5));
            MUST(pto_shmem_store(w, next_rank(w), PTO_SET, heap, &tensor, &columns, 1, i, j));
            MUST(pto_shmem_store(w, next_rank(w), PTO_ADD, heap, &tensor, &boxed, 1, i, j));
        }
    MUST(pto_shmem_barrier(w));
    for (int k = 0; k < M * N; k++)
        CHECK(decode_half(heap[M * N + k].bits, 7) ==
              value_of(pto_rank(w), k) + value_of(previous_rank(w), k));
}

SCENARIO(loads_and_stores_a_boxed_tile_in_k_groups, ANY_RANKS, 256)
{
    enum { M = 7, N = 21 };
    pto_i8 *heap = shared_block(w, (size_t)2 * M * N);
    const pto_layout tensor = pto_dense(2, M, N);
    PTO_TILE_EX(i8, 8, 24, PTO_DYNAMIC | PTO_BOXED) boxed;
    PTO_TILE(i8, M, N) plain;
    for (int k = 0; k < M * N; k++)
        heap[k] = (pto_i8)(k - 100 + pto_rank(w));
    MUST(pto_shmem_barrier(w));
    MUST(pto_shmem_load(w, previous_rank(w), &boxed, heap, &tensor, 0, 0, 0));
    pto_tmov(&plain, &boxed);
    MUST(pto_shmem_store(w, previous_rank(w), PTO_SET, heap, &tensor, &boxed, 1, 0, 0));
    MUST(pto_shmem_barrier(w));
    for (int k = 0; k < M * N; k++)
        CHECK(plain.data[k / N][k % N] == k - 100 + previous_rank(w) && heap[M * N + k] == heap[k]);
}

SCENARIO(sets_a_window, ANY_RANKS, 256)
{
    pto_f16 *heap = shared_block(w, sizeof(pto_f16) * 9 * 101);
    const pto_layout matrix = pto_dense(9, 101),
                     part = pto_window(&matrix, (int64_t[]){2, 3}, (int64_t[]){5, 97});
    MUST(pto_shmem_set(w, next_rank(w), heap, &part, 0.5 + pto_rank(w)));
    MUST(pto_shmem_barrier(w));
    for (int r = 0; r < 9; r++)
        for (int c = 0; c < 101; c++)
            CHECK(decode_half(heap[r * 101 + c].bits, 10) ==
                  (r >= 2 && r < 7 && c >= 3 && c < 100 ? 0.5 + previous_rank(w) : 0));
}

/* All ranks add to one tensor at once, forwards or backwards, across several locks. */
#define ADDS(dt)                                                                                   \
    {                                                                                              \
        pto_##dt *sums = shared_block(w, sizeof(pto_##dt) * LENGTH);                               \
        for (int round = 0; round < 15; round++)                                                   \
            MUST(pto_shmem_put(w, 0, PTO_ADD, sums, round % 5 ? &all : &backwards, ones, &all));   \
        MUST(pto_shmem_barrier(w));                                                                \
        for (int k = 0; pto_rank(w) == 0 && k < LENGTH; k++)                                       \
            CHECK(element_at(sums, dt, k) == 15 * pto_ranks(w));                                   \
        MUST(pto_shmem_free(w, sums));                                                             \
    }

SCENARIO(adds_atomically_in_every_dtype, ANY_RANKS, USUAL_STAGING)
{
    enum { LENGTH = 9001 };
    const pto_layout all = pto_dense(LENGTH), backwards = {1, {LENGTH}, {-1}, LENGTH - 1};
    uint8_t *ones = memset(private_block(LENGTH), 1, LENGTH);
    PTO_DTYPES(ADDS)
}

/* In e4m3, 0x38 is 1, 0x44 is 3, 0xb0 is -0.5 and 0x7e is 448. */
SCENARIO(copies_dtypes_that_are_only_for_storage, 2, 64)
{
    enum { COUNT = 101 };
    const uint8_t codes[] = {0x38, 0x44, 0xb0, 0x7e};
    const float values[] = {1, 3, -0.5F, 448};
    const pto_layout all = pto_dense(COUNT), backwards = {1, {COUNT}, {-1}, COUNT - 1};
    pto_e4m3 *narrow = shared_block(w, COUNT);
    pto_i4x2 *pairs = shared_block(w, COUNT), own_pairs[COUNT], gathered[2 * COUNT];
    float wide[COUNT];
    for (int k = 0; k < COUNT; k++) {
        wide[k] = values[k % 4];
        own_pairs[k].bits = (uint8_t)(2 * k + pto_rank(w));
    }
    REFUSED("PTO_ADD cannot add",
            pto_shmem_put(w, next_rank(w), PTO_ADD, narrow, &all, wide, &all));
    REFUSED("does not convert 4-bit pairs",
            pto_shmem_put(w, next_rank(w), PTO_SET, pairs, &all, wide, &all));
    REFUSED("does not convert 4-bit pairs",
            pto_shmem_get(w, next_rank(w), PTO_SET, wide, &all, pairs, &all));
    MUST(pto_shmem_put(w, next_rank(w), PTO_SET, narrow, &all, wide, &all));
    MUST(pto_shmem_put(w, next_rank(w), PTO_SET, pairs, &backwards, own_pairs, &all));
    MUST(pto_shmem_barrier(w));
    MUST(pto_shmem_get(w, next_rank(w), PTO_ADD, wide, &all, narrow, &all));
    MUST(pto_shmem_allgather(w, gathered, own_pairs, COUNT));
    for (int k = 0; k < COUNT; k++) {
        CHECK(narrow[k].bits == codes[k % 4] && wide[k] == 2 * values[k % 4]);
        CHECK(pairs[COUNT - 1 - k].bits == 2 * k + previous_rank(w));
        CHECK(gathered[k].bits == 2 * k && gathered[COUNT + k].bits == 2 * k + 1);
    }
    MUST(pto_shmem_barrier(w));
    MUST(pto_shmem_set(w, next_rank(w), narrow, &all, -0.51));
    MUST(pto_shmem_set(w, next_rank(w), pairs, &all, -2));
    MUST(pto_shmem_barrier(w));
    CHECK(narrow[COUNT - 1].bits == 0xb0 && pairs[COUNT - 1].bits == 0xee);
}

/* In e5m2, 0x3c is 1 and 0x3d is 1.25. The doubles are just above the tie between them. */
SCENARIO(converts_long_rows_of_fp8_with_one_rounding, 2, USUAL_STAGING)
{
    enum { ROWS = 2, COLS = 300 };
    const pto_layout matrix = pto_dense(ROWS, COLS), gapped = {2, {ROWS, COLS}, {COLS + 1, 1}, 0};
    pto_e5m2 *narrow = shared_block(w, sizeof(pto_e5m2[ROWS][COLS + 1]));
    double wide[ROWS * COLS];
    pto_e4m3 other[ROWS * COLS];
    for (int k = 0; k < ROWS * COLS; k++)
        wide[k] = k % 7 ? 1.125 + 0x1p-40 : 1.125;
    MUST(pto_shmem_put(w, next_rank(w), PTO_SET, narrow, &gapped, wide, &matrix));
    MUST(pto_shmem_barrier(w));
    MUST(pto_shmem_get(w, next_rank(w), PTO_SET, other, &matrix, narrow, &gapped));
    for (int k = 0; k < ROWS * COLS; k++)
        CHECK(narrow[k + k / COLS].bits == (k % 7 ? 0x3d : 0x3c) &&
              other[k].bits == (k % 7 ? 0x3a : 0x38));
}

SCENARIO(reuses_and_zeroes_the_heap, ANY_RANKS, USUAL_STAGING)
{
    char *first = shared_block(w, 100), *rest = shared_block(w, HEAP_BYTES - 128);
    CHECK((uintptr_t)first % 64 == 0 && rest == first + 128);
    CHECK(!pto_shmem_alloc(w, 1) && strstr(pto_world_error(w), "is full: 1 were asked for"));
    CHECK(!pto_shmem_alloc(w, SIZE_MAX) && pto_world_status(w) == PTO_OK);
    memset(first, 1, 100);
    MUST(pto_shmem_free(w, first));
    MUST(pto_shmem_free(w, NULL));
    CHECK(shared_block(w, 128) == first && first[0] == 0 && first[99] == 0);
}

SCENARIO(refuses_bad_arguments_before_any_write, 2, USUAL_STAGING)
{
    float *heap = shared_block(w, 8 * sizeof(float)), *after = shared_block(w, 128),
          own[9] = {1, 1, 1, 1, 1, 1, 1, 1, 1};
    const pto_layout eight = pto_dense(8), nine = pto_dense(9), two_by_four = pto_dense(2, 4),
                     repeated = {1, {8}, {0}, 0}, before = {1, {8}, {1}, -1};
    const int peer = next_rank(w);
    PTO_TILE(f32, 1, 4) tile = {{{1, 1, 1, 1}}};
    pto_signal *signal = (pto_signal *)(void *)after;
    REFUSED("pto_shmem_put: there is no rank 2 in a world of 2",
            pto_shmem_put(w, 2, PTO_SET, heap, &eight, own, &eight));
    REFUSED("there is no rank -1",
            pto_shmem_get(w, PTO_ALL_RANKS, PTO_SET, own, &eight, heap, &eight));
    REFUSED("covers the bytes 0 to 35 of a heap block of 32",
            pto_shmem_put(w, peer, PTO_SET, heap, &nine, own, &nine));
    REFUSED("covers the bytes -4 to 27", pto_shmem_set(w, peer, after, &before, 1));
    REFUSED("not in a block", pto_shmem_put(w, peer, PTO_SET, own, &eight, heap, &eight));
    REFUSED("an extent of 8 where the source has 2",
            pto_shmem_put(w, peer, PTO_SET, heap, &eight, own, &two_by_four));
    REFUSED("overlaps itself", pto_shmem_put(w, peer, PTO_ADD, heap, &repeated, own, &eight));
    REFUSED("the two sides overlap",
            pto_shmem_put(w, pto_rank(w), PTO_SET, after + 1, &eight, after, &eight));
    REFUSED("is no mode", pto_shmem_put(w, peer, PTO_MAX, heap, &eight, own, &eight));
    REFUSED("a pointer is null",
            pto_shmem_put(w, peer, PTO_SET, heap, &eight, (float *)NULL, &eight));
    REFUSED("overhangs", pto_shmem_store(w, peer, PTO_SET, heap, &eight, &tile, 5));
    REFUSED("the scalar 300 does not fit", pto_shmem_set(w, peer, (uint8_t *)heap, &eight, 300));
    REFUSED("pto_shmem_signal: there is no rank 7", pto_shmem_signal(w, 7, PTO_SET, signal, 1));
    REFUSED("not in a block", pto_shmem_signal(w, peer, PTO_SET, signal + 2, 1));
    REFUSED("there is no rank -1", pto_shmem_signal(w, -1, PTO_ADD, signal, 1));
    REFUSED("is no comparison", pto_shmem_wait_until(w, signal, 0, 0));
    REFUSED("not one that pto_shmem_alloc gave", pto_shmem_free(w, heap + 1));
    REFUSED("there is no rank 2", pto_shmem_broadcast(w, 2, own, 1));
    REFUSED("-1 is no count", pto_shmem_allgather(w, own, own, -1));
    REFUSED("the buffers overlap", pto_shmem_allreduce(w, PTO_ADD, own + 1, own, 8));
    REFUSED("is no way to combine", pto_shmem_allreduce(w, PTO_SET, own, own, 8));
    REFUSED("the world is a null pointer", pto_shmem_barrier(NULL));
    MUST(pto_shmem_barrier(w));
    for (int k = 0; k < 8; k++)
        CHECK(heap[k] == 0 && after[k] == 0 && own[k] == 1);
}
