/* Small enough that the tests reach the streaming path. */
#define PTO_STREAM_BYTES 200000

#include "../support/tensor.h"

#include <criterion/criterion.h>
#include <pto/tpermute.h>
#include <stdlib.h>
#include <string.h>

static void permute(size_t size, char *dst, const tensor *to, const char *src, const tensor *from,
                    const int *perm)
{
    const pto_layout dst_layout = LAYOUT_OF(*to), src_layout = LAYOUT_OF(*from);
#define PERMUTE_AS(dt)                                                                             \
    pto_tpermute((pto_##dt *)(void *)dst + to->origin, &dst_layout,                                \
                 (const pto_##dt *)(const void *)src + from->origin, &src_layout, perm)
    switch (size) {
    case 1: PERMUTE_AS(i8); break;
    case 2: PERMUTE_AS(f16); break;
    case 4: PERMUTE_AS(f32); break;
    default: PERMUTE_AS(u64); break;
    }
}

static void permute_by_hand(size_t size, char *dst, const tensor *to, const char *src,
                            const tensor *from, const int *perm)
{
    int64_t index[MAX_AXES] = {0}, source_index[MAX_AXES] = {0};
    for (int k = 0; k >= 0;) {
        memcpy(dst + (size_t)place_of(to, index) * size,
               src + (size_t)place_of(from, source_index) * size, size);
        for (k = to->rank - 1; k >= 0 && ++index[k] == to->shape[k]; k--)
            index[k] = source_index[perm[k]] = 0;
        if (k >= 0)
            source_index[perm[k]] = index[k];
    }
}

static void dense_strides(tensor *t)
{
    t->origin = 0;
    t->length = 1;
    for (int k = t->rank - 1; k >= 0; t->length *= t->shape[k--])
        t->stride[k] = t->length;
}

/* With random alignments, in memory of just the right length. */
static void check_permute(size_t size, tensor from, const int *perm, void (*lay_out)(tensor *))
{
    tensor to = from;
    for (int k = 0; k < from.rank; k++)
        to.shape[k] = from.shape[perm[k]];
    lay_out(&from);
    lay_out(&to);
    if (lay_out == random_strides && random_bits() % 8 == 0) {
        const int64_t axis = random_between(0, from.rank - 1);
        from.stride[axis] = 0;
    }
    const int64_t lead = random_between(0, 20);
    to.origin += lead;
    const size_t src_bytes = (size_t)from.length * size,
                 dst_bytes = (size_t)(to.length + lead) * size;
    char *src = malloc(src_bytes), *got = calloc(dst_bytes, 1), *want = calloc(dst_bytes, 1);
    fill_random(src, src_bytes);
    permute(size, got, &to, src, &from, perm);
    permute_by_hand(size, want, &to, src, &from, perm);
    cr_assert(memcmp(got, want, dst_bytes) == 0, "rank %d, %d bytes", from.rank, (int)dst_bytes);
    free(src);
    free(got);
    free(want);
}

static void check_random_permutes(int runs, int64_t bytes)
{
    for (int run = 0; run < runs; run++) {
        const size_t size = (size_t)1 << run % 4;
        tensor from = {.rank = run / 4 % MAX_AXES + 1};
        int perm[MAX_AXES];
        random_order(perm, from.rank);
        int64_t count = 1;
        for (int k = 0; k < from.rank; k++)
            from.shape[k] = 1;
        while (count * (int64_t)size < bytes) {
            const int64_t axis = random_between(0, from.rank - 1);
            count /= from.shape[axis];
            from.shape[axis] += random_bits() % 2 ? from.shape[axis] : from.shape[axis] / 2 + 1;
            count *= from.shape[axis];
        }
        check_permute(size, from, perm, random_strides);
    }
}

Test(tpermute, moves_one_element)
{
    check_random_permutes(32, 1);
}

Test(tpermute, matches_a_plain_loop_within_one_block)
{
    check_random_permutes(640, 1500);
}

Test(tpermute, matches_a_plain_loop_over_several_blocks)
{
    check_random_permutes(96, 70000);
}

Test(tpermute, matches_a_plain_loop_when_streaming)
{
    check_random_permutes(64, 200000);
}

/* Short axes pick the kernel, and one long axis is cut into slices. */
Test(tpermute, streams_dense_tensors_with_any_short_axes)
{
    static const int64_t extents[] = {2, 2, 3, 3, 4, 5, 8, 9, 16, 19, 32, 75};
    for (int run = 0; run < 128; run++) {
        const size_t size = (size_t)1 << run % 4;
        tensor from = {.rank = run / 4 % 4 + 2};
        int perm[MAX_AXES];
        int64_t rest = PTO_STREAM_BYTES / (int64_t)size;
        const int64_t longest = random_between(0, from.rank - 1);
        random_order(perm, from.rank);
        for (int k = 0; k < from.rank; k++)
            if (k != longest)
                rest /= from.shape[k] = extents[random_between(0, rest < 200 ? 4 : 11)];
        from.shape[longest] = rest + 1;
        check_permute(size, from, perm, dense_strides);
    }
}

/* Slices then shift to start on cache lines, or overhang each other, or their rows collide. */
Test(tpermute, streams_matrices_that_are_many_slices_each_way)
{
    static const int64_t shapes[][2] = {{2064, 272}, {1031, 133}, {520, 1024}};
    for (int run = 0; run < 3 * 4; run++) {
        const size_t size = (size_t)1 << run % 4;
        const int64_t rows = shapes[run / 4][0] * (size == 1 ? 2 : 1), cols = shapes[run / 4][1];
        check_permute(size, (tensor){.rank = 2, .shape = {rows, size == 8 ? cols / 2 : cols}},
                      (int[]){1, 0}, dense_strides);
    }
}

Test(tpermute, matches_a_plain_loop_when_large_enough_for_threads)
{
    for (int run = 0; run < 4; run++)
        check_permute(8, (tensor){.rank = 3, .shape = {2, 401, 723}}, (int[]){0, 2, 1},
                      random_strides);
}

Test(tpermute, counts_negative_axes_from_the_end)
{
    const int32_t x[2][3] = {{1, 2, 3}, {4, 5, 6}}, want[3][2] = {{1, 4}, {2, 5}, {3, 6}};
    int32_t y[3][2];
    const pto_layout from = pto_dense(2, 3), to = pto_dense(3, 2);
    pto_tpermute(y[0], &to, x[0], &from, (int[]){-1, -2});
    cr_assert(memcmp(y, want, sizeof y) == 0);
}

Test(tpermute, does_nothing_with_an_empty_tensor)
{
    float y = 5;
    const pto_layout from = pto_dense(4, 0, 3), to = pto_dense(3, 4, 0);
    pto_tpermute(&y, &to, (const float *)NULL, &from, (int[]){2, 0, 1});
    cr_assert(y == 5);
}

#if SIZE_MAX > UINT32_MAX
Test(tpermute, reaches_offsets_past_32_bits)
{
    enum { ROWS = 70, COLS = 3000 };
    const int64_t far = (int64_t)1 << 26;
    uint8_t *sparse = map_sparse((size_t)(ROWS * far));
    static uint8_t x[COLS][ROWS], back[COLS][ROWS];
    const pto_layout dense = pto_dense(COLS, ROWS);
    const pto_layout spread = pto_strided(2, (int64_t[]){ROWS, COLS}, (int64_t[]){far, 1});
    fill_random(x, sizeof x);
    pto_tpermute(sparse, &spread, x[0], &dense, (int[]){1, 0});
    for (int r = 0; r < ROWS; r++)
        for (int c = 0; c < COLS; c++)
            cr_assert(sparse[r * far + c] == x[c][r]);
    pto_tpermute(back[0], &dense, sparse, &spread, (int[]){1, 0});
    cr_assert(memcmp(back, x, sizeof x) == 0);
}
#endif
