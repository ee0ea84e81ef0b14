#include "../support/views.h"

#include <pto/trandom.h>

/* The known answers that Philox's authors publish with Random123, in its file kat_vectors. */
static const struct {
    int rounds;
    uint32_t counter[4], key[2], block[4];
} known[] = {
    {7, {0, 0, 0, 0}, {0, 0}, {0x5f6fb709, 0x0d893f64, 0x4f121f81, 0x4f730a48}},
    {7, {~0U, ~0U, ~0U, ~0U}, {~0U, ~0U}, {0x5207ddc2, 0x45165e59, 0x4d8ee751, 0x8c52f662}},
    {7,
     {0x243f6a88, 0x85a308d3, 0x13198a2e, 0x03707344},
     {0xa4093822, 0x299f31d0},
     {0x4dfccaba, 0x190a87f0, 0xc47362ba, 0xb6b5242a}},
    {10, {0, 0, 0, 0}, {0, 0}, {0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8}},
    {10, {~0U, ~0U, ~0U, ~0U}, {~0U, ~0U}, {0x408f276d, 0x41c83b0e, 0xa20bc7c6, 0x6d5451fd}},
    {10,
     {0x243f6a88, 0x85a308d3, 0x13198a2e, 0x03707344},
     {0xa4093822, 0x299f31d0},
     {0xd16cfe09, 0x94fdcceb, 0x5001e420, 0x24126ea1}},
};

Test(trandom, and_the_reference_give_the_known_answers)
{
    PTO_TILE_DYN(u32, 3, 5) words;
    for (size_t k = 0; k < sizeof known / sizeof *known; k++) {
        pto_trandom(&words, known[k].key, known[k].counter, known[k].rounds, 2, 2);
        cr_assert(pto_valid_rows(&words) == 2 && pto_valid_cols(&words) == 2);
        for (int n = 0; n < 4; n++) {
            cr_assert(words.data[n / 2][n % 2] == known[k].block[n], "answer %d, word %d", (int)k,
                      n);
            cr_assert(philox_word(known[k].key, known[k].counter, known[k].rounds, n) ==
                      known[k].block[n]);
        }
    }
}

Test(trandom, numbers_the_elements_row_by_row_and_carries_through_the_counter)
{
    EACH_SHAPE (run) {
        const grid dst = random_grid(0, i32, rows_of_run(run), cols_of_run(run), run);
        const int rounds = random_bits() % 2 ? 7 : 10;
        uint32_t key[2], counter[4];
        fill_random(key, sizeof key);
        fill_random(counter, sizeof counter);
        for (int k = 0; k < run % 5; k++)
            counter[k] =
                UINT32_MAX - (k ? 0 : (uint32_t)random_between(0, dst.rows * dst.cols / 4));
        pto_trandom(VIEW(i32, &dst), key, counter, rounds);
        EXPECT_INTACT(&dst);
        EACH_PLACE (dst, r, c)
            EXPECT_AT(r, c,
                      at(&dst, r, c) ==
                          (int32_t)philox_word(key, counter, rounds, r * dst.cols + c));
    }
}
