/* What the kernels of compute.h must give. Sums wrap. */
#include <stdint.h>
#include <string.h>

typedef struct {
    const uint8_t *corner;
    int step, rows, cols;
} input_tile;

static int32_t signed_at(input_tile t, int r, int c)
{
    int32_t value = 0;
    memcpy(&value, t.corner + sizeof value * (size_t)(r * t.step + c), sizeof value);
    return value;
}

static uint32_t element_at(input_tile t, int r, int c)
{
    return (uint32_t)signed_at(t, r, c);
}

static uint32_t column_sum(input_tile t, int c)
{
    uint32_t sum = 0;
    for (int r = 0; r < t.rows; r++)
        sum += element_at(t, r, c);
    return sum;
}

static uint32_t below_the_largest(input_tile t, int r, int c)
{
    int best = 0;
    for (int k = 1; k < t.cols; k++)
        best = signed_at(t, r, k) > signed_at(t, r, best) ? k : best;
    return element_at(t, r, c) - element_at(t, r, best) + (uint32_t)best;
}

static uint32_t bytes_so_far(input_tile t, int r, int c)
{
    int sum = 0;
    for (int k = 0; k <= c; k++)
        sum += (int8_t)element_at(t, r, k);
    return (uint32_t)sum;
}

static input_tile tile_around(const uint8_t *input, int m, int n, int row, int col)
{
    const int top = row - row % 6, left = col - col % 16;
    const input_tile t = {input + sizeof(int32_t) * (size_t)(top * n + left), n,
                          m - top < 6 ? m - top : 6, n - left < 16 ? n - left : 16};
    return t;
}

static uint32_t expected_of(const char *kernel, const uint8_t *input, int m, int n, int row,
                            int col)
{
    const int r = row % 6, c = col % 16;
    const input_tile t = tile_around(input, m, n, row, col);
    const uint32_t own = element_at(t, r, c), small = own % 64;
    const int evens = (t.cols + 1) / 2, bottom = t.rows - 1;
    if (strcmp(kernel, "functions") == 0)
        return small * small + small % 7;
    if (strcmp(kernel, "reductions") == 0)
        return below_the_largest(t, r, c) - below_the_largest(t, 0, c) + column_sum(t, c);
    if (strcmp(kernel, "choices") == 0)
        return c > r + 2 ? UINT32_MAX : signed_at(t, r, c) > 0 ? own : 5;
    if (strcmp(kernel, "indexes") == 0)
        return r > 0 ? element_at(t, bottom - r, c)
                     : element_at(t, bottom, c) + element_at(t, 0, t.cols - 1 - c);
    if (strcmp(kernel, "scatters") == 0)
        return own + (r == 0 ? column_sum(t, c) : 0);
    if (strcmp(kernel, "parts") == 0)
        return r == bottom && c == t.cols - 1
                   ? element_at(t, 0, 0)
                   : element_at(t, r, c < evens ? 2 * c : 2 * (c - evens) + 1);
    return own + bytes_so_far(t, r, c);
}
