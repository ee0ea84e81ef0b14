/* What each kernel of sorting.h must give. It builds on expected.h. */
#ifndef TESTS_SIMT_EXPECTED_SORTING_H
#define TESTS_SIMT_EXPECTED_SORTING_H

#include "../support/support.h"

static int64_t sort_key(input_tile t, int r, int c, bool masked)
{
    return masked ? (signed_at(t, r, c) & 0x3f0) + c : (int64_t)signed_at(t, r, c) * 16 - c;
}

/* The column with `rank` larger keys in its row. */
static int column_of_rank(input_tile t, int r, int rank, bool masked)
{
    for (int c = 0;; c++) {
        int larger = 0;
        for (int other = 0; other < t.cols; other++)
            larger += sort_key(t, r, other, masked) > sort_key(t, r, c, masked);
        if (larger == rank)
            return c;
    }
}

static uint32_t expected_sort(input_tile t, int r, int c)
{
    const int best = column_of_rank(t, r, c, false);
    return element_at(t, r, best) + (uint32_t)(best + column_of_rank(t, r, c, true));
}

static uint32_t expected_sample(input_tile t, int top, int left, int r, int c)
{
    const uint32_t key[2] = {(uint32_t)top, (uint32_t)left}, counter[4] = {~0U - 2, ~0U, 5, 6};
    uint32_t total = 0;
    for (int k = 0; k < t.cols; k++)
        total += element_at(t, r, k) >> 24 <= (uint32_t)(130 + c);
    return total + philox_word(key, counter, 10, r * t.cols + c);
}

static uint32_t expected_partial(input_tile t, int r, int c)
{
    const int row = r + t.rows / 2, col = c + t.cols / 2;
    if (row >= t.rows || col >= t.cols)
        return 0;
    if (signed_at(t, row, col) >= signed_at(t, r, c))
        return element_at(t, row, col) ^ -element_at(t, row, col);
    return element_at(t, r, c) ^ (element_at(t, r, c) + element_at(t, row, col));
}

static uint32_t low_byte(input_tile t, int r, int c)
{
    return c < t.cols ? element_at(t, r, c) & 255 : 0;
}

static uint32_t expected_patch(input_tile t, int r, int c)
{
    const int element = c + t.cols / 2, pixel = r + element / t.cols - 1;
    return pixel >= 0 && pixel < t.rows ? element_at(t, pixel, element % t.cols) : 7;
}

static uint32_t expected_of_sorting(const char *kernel, const uint8_t *input, int m, int n, int row,
                                    int col)
{
    const int r = row % 6, c = col % 16;
    const input_tile t = tile_around(input, m, n, row, col);
    if (strcmp(kernel, "sorts") == 0)
        return expected_sort(t, r, c);
    if (strcmp(kernel, "samples") == 0)
        return expected_sample(t, row - r, col - c, r, c);
    if (strcmp(kernel, "partials") == 0)
        return expected_partial(t, r, c);
    if (strcmp(kernel, "pairs") == 0)
        return low_byte(t, r, 2 * c) + low_byte(t, r, 2 * c + 1) - low_byte(t, r, c);
    return strcmp(kernel, "patches") == 0 ? expected_patch(t, r, c) : element_at(t, r, c);
}

#endif
