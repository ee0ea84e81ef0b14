#include "../support/catch.h"
#include "../support/support.h"

#include <pto/tpermute.h>

static int16_t memory[600];

static void permute(int64_t dst, pto_layout to, int64_t src, pto_layout from, const int *perm)
{
    pto_tpermute(memory + dst, &to, memory + src, &from, perm);
}

#define REFUSED(text, ...) EXPECT_REFUSED(memory, text, permute(__VA_ARGS__))
#define STRIDED(...) pto_strided(2, (int64_t[]){3, 4}, (int64_t[]){__VA_ARGS__})

Test(tpermute_checks, say_what_is_wrong_before_any_write)
{
    const pto_layout from = pto_dense(4, 3), to = pto_dense(3, 4);
    const int swap[] = {1, 0};
    fill_random(memory, sizeof memory);
    REFUSED("pto_tpermute: perm is no permutation: perm[0] is 2, but the rank is 2", 0, to, 50,
            from, (int[]){2, 0});
    REFUSED("perm[1] is -3", 0, to, 50, from, (int[]){1, -3});
    REFUSED("it names axis 1 twice", 0, to, 50, from, (int[]){1, -1});
    REFUSED("perm is a null pointer", 0, to, 50, from, NULL);
    REFUSED(
        "the shapes do not match perm: destination axis 0 has extent 4, but source axis 1 has 3", 0,
        from, 50, from, swap);
    REFUSED("the destination has rank 1 and the source rank 2", 0, pto_dense(12), 50, from, swap);
    REFUSED("the destination has stride 0 on axis 1", 0, STRIDED(4, 0), 50, from, swap);
    REFUSED("the destination overlaps itself", 0, STRIDED(3, 1), 50, from, swap);
    REFUSED("the destination overlaps the source", 39, to, 50, from, swap);
    REFUSED("the destination overlaps the source", 50, to, 50, from, swap);
    REFUSED("rank 0", 0, (pto_layout){0}, 50, from, swap);
    EXPECT_REFUSED(memory, "perm has length 1, but the rank is 2",
                   pto_tpermute(memory, &to, memory + 50, &from, (int[]){1}));
    EXPECT_REFUSED(memory, "a tensor of 12 elements is a null pointer",
                   pto_tpermute(memory, &to, (int16_t *)NULL, &from, swap));
}

/* Marks a tensor's elements with `bit`. Returns the bits that it met, its own included. */
static int mark(uint8_t *marks, int bit, int64_t start, const pto_layout *l)
{
    int met = 0;
    for (int64_t i = 0; i < l->shape[0]; i++)
        for (int64_t j = 0; j < l->shape[1]; j++)
            for (int64_t k = 0; k < l->shape[2]; k++) {
                uint8_t *element =
                    &marks[start + i * l->stride[0] + j * l->stride[1] + k * l->stride[2]];
                met |= *element;
                *element |= (uint8_t)bit;
            }
    return met;
}

Test(tpermute_checks, refuse_exactly_when_elements_are_shared)
{
    int refused = 0;
    for (int run = 0; run < 50000; run++) {
        int64_t shape[3], to_stride[3], from_stride[3];
        for (int k = 0; k < 3; k++) {
            shape[k] = random_between(1, 4);
            to_stride[k] = random_between(-25, 25);
            from_stride[k] = random_between(-25, 25);
        }
        const int64_t dst = 300 + random_between(-40, 40);
        const pto_layout to = pto_strided(3, shape, to_stride),
                         from = pto_strided(3, shape, from_stride);
        uint8_t marks[600] = {0};
        mark(marks, 1, 300, &from);
        const bool shared = mark(marks, 2, dst, &to);
        failures = 0;
        permute(dst, to, 300, from, (int[]){0, 1, 2});
        cr_assert(failures == shared, "run %d: %s", run, failure);
        refused += shared;
    }
    cr_assert(refused > 10000 && refused < 40000);
}
