#include "case.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

any_number stretched_at(const grid *g, int64_t r, int64_t c)
{
    return g->data ? at(g, r % g->rows, c % g->cols) : 0;
}

any_number by_formula(const char *op, const grid *g, int64_t r, int64_t c)
{
    return formula_value(op, (operands){g[1].dt, at(&g[1], r, c), stretched_at(&g[2], r, c),
                                        stretched_at(&g[3], r, c), 1});
}

static int64_t length_of_line(const char *op, const grid *a)
{
    return op[1] == 'r' ? a->cols : a->rows;
}

static any_number along(const char *op, const grid *a, int64_t line, int64_t k)
{
    return op[1] == 'r' ? at(a, line, k) : at(a, k, line);
}

int64_t best_place(const char *op, const grid *a, int64_t r, int64_t c)
{
    const int sign = strstr(op, "max") ? 1 : -1;
    int64_t best = 0;
    for (int64_t k = 1; k < length_of_line(op, a); k++)
        best = sign * along(op, a, r + c, k) > sign * along(op, a, r + c, best) ? k : best;
    return best;
}

any_number folded(const char *op, const grid *a, int64_t r, int64_t c)
{
    const bool multiplies = strstr(op, "prod");
    any_number so_far = multiplies;
    if (!multiplies && !strstr(op, "sum"))
        return along(op, a, r + c, best_place(op, a, r, c));
    for (int64_t k = 0; k < length_of_line(op, a); k++)
        so_far = multiplies ? so_far * along(op, a, r + c, k) : so_far + along(op, a, r + c, k);
    return so_far;
}

any_number softmax_at(const grid *a, int64_t r, int64_t c)
{
    static double total; /* of the row, as places come in order */
    if (c == 0) {
        total = 0;
        for (int64_t k = 0; k < a->cols; k++)
            total += exp((double)at(a, r, k));
    }
    return exp((double)at(a, r, c)) / total;
}

any_number running_sum_at(const grid *a, int64_t r, int64_t c)
{
    static any_number sum; /* of the row so far, as places come in order */
    sum = (c ? sum : 0) + at(a, r, c);
    return sum;
}

any_number product_at(const grid *a, const grid *b, bool turned, int64_t r, int64_t c)
{
    any_number sum = 0;
    for (int64_t k = 0; k < a->cols; k++)
        sum += at(a, r, k) * (turned ? at(b, c, k) : at(b, k, c));
    return sum;
}

any_number mask_byte(const grid *a, const grid *b, int64_t r, int64_t c)
{
    int byte = 0;
    for (int64_t k = 8 * c; k < 8 * c + 8 && k < a->cols; k++)
        byte |= (at(a, r, k) < stretched_at(b, r, k)) << k % 8;
    return byte;
}

int64_t passing(const grid *a, const grid *b, int64_t r, int64_t c)
{
    int64_t count = 0;
    for (int64_t k = 0; k < a->cols; k++)
        if (at(a, r, k) < stretched_at(b, r, k) && count++ == c)
            return k;
    return c < 0 ? count : -1;
}

any_number padded_at(const grid *a, int64_t r, int64_t c)
{
    return r >= 0 && r < a->rows && c < a->cols ? at(a, r, c) : 0;
}

int64_t count_up_to(const grid *a, int64_t r, int64_t most)
{
    int64_t count = 0;
    for (int64_t c = 0; c < a->cols; c++)
        count += at(a, r, c) <= most;
    return count;
}

typedef struct {
    any_number value;
    int64_t col;
} entry;

static entry *sorted; /* what sort_columns last made */

static int by_rank(const void *left, const void *right)
{
    const entry *a = left, *b = right;
    return sorts_before(b->value, b->col, a->value, a->col) -
           sorts_before(a->value, a->col, b->value, b->col);
}

/* Sorts every `step`th of up to `span` columns from `first`, of several grids together. */
static void sort_columns(const grid *g, int count, int64_t r, int64_t first, int64_t span,
                         int64_t step)
{
    size_t length = 0;
    free(sorted);
    sorted = malloc((size_t)(count * span) * sizeof *sorted);
    if (!sorted)
        abort();
    for (int k = 0; k < count; k++)
        for (int64_t c = first; c < first + span && c < g[k].cols; c += step)
            sorted[length++] = (entry){at(&g[k], r, c), c};
    qsort(sorted, length, sizeof *sorted, by_rank);
}

int64_t ranked(const grid *a, int64_t r, int64_t rank)
{
    if (rank == 0)
        sort_columns(a, 1, r, 0, a->cols, 1);
    return sorted[rank].col;
}

any_number sorted_at(const grid *a, int64_t r, int64_t c)
{
    const int64_t width = 8 / size_of(a->dt);
    if (c % (32 * width) == 0)
        sort_columns(a, 1, r, c / width, 32, 1);
    const entry *e = &sorted[c / width % 32];
    uint32_t record[2] = {0, (uint32_t)e->col};
    const grid parts = dense_grid(a->dt, record, 1, width);
    return c % width ? at(&parts, 0, c % width) : e->value;
}

any_number merged_at(const grid *lists, int ways, int64_t span, int64_t r, int64_t c)
{
    const int64_t width = 8 / size_of(lists->dt);
    if (c % span == 0)
        sort_columns(lists, ways, r, c, span, width);
    return c % width ? 0 : sorted[c % span / width].value;
}

bool mask_bit(const grid *mask, int64_t r, int64_t c)
{
    return (int)at(mask, r, c / 8) >> c % 8 & 1;
}

any_number flat_at(const grid *a, int64_t stride, any_number index)
{
    return at(a, (int64_t)index / stride, (int64_t)index % stride);
}

/* The scale of a block that is being quantised. */
static any_number block_scale(const grid *g, int64_t r, int64_t c)
{
    const any_number extreme = block_extreme(&g[1], r, c);
    if (is_minifloat(g[0].dt))
        return mx_scale(g[0].dt, extreme, false);
    return g[0].dt == i8 ? fabsl(extreme) / 127 : extreme / -8;
}

static any_number before_rounding(const char *op, const grid *g, int64_t r, int64_t c)
{
    const any_number x = value_at(&g[1], r, c);
    if (strstr(op, "tcvt"))
        return x;
    if (strstr(op, "_fp"))
        return x * at(&g[2], 0, c);
    if (strcmp(op, "tquant_mx") == 0)
        return x / decode_e8m0(block_scale(g, r, c));
    if (strcmp(op, "tquant_block") == 0)
        return (float)x * (float)(1 / block_scale(g, r, c));
    const any_number scale = at(&g[2], r, strchr(op, '_') ? c / 32 : 0);
    return x * (g[2].dt == u8 ? decode_e8m0(scale) : scale);
}

any_number quantised_at(const char *op, const grid *g, int result, int64_t r, int64_t c)
{
    const enum dtype dt = g[0].dt;
    const int count = values_per_element(dt);
    unsigned bits = 0;
    if (result)
        return block_scale(g, r, 32 * c);
    if (!is_storage(dt))
        return before_rounding(op, g, r, c);
    for (int k = 0; k < count; k++)
        bits |= encode_narrow(dt, rounded_to(dt, before_rounding(op, g, r, count * c + k),
                                             TIES_TO_EVEN, true))
                << 4 * k;
    return bits;
}

/* The row of `a` under a tap of a pixel's window, or -1. */
static int64_t row_under(const grid *a, int64_t height, int64_t pixel, int tap)
{
    const int64_t width = a->rows / height, y = pixel / width + tap / 3 - 1,
                  x = pixel % width + tap % 3 - 1;
    return y < 0 || y >= height || x < 0 || x >= width ? -1 : y * width + x;
}

any_number convolved_at(const grid *a, const grid *w, int64_t height, int64_t r, int64_t c)
{
    any_number sum = 0;
    for (int tap = 0; tap < 9; tap++) {
        const int64_t row = row_under(a, height, r, tap);
        if (row >= 0 && w->cols == a->cols && w->rows == 9)
            sum += at(a, row, c) * at(w, tap, c);
        else
            for (int64_t k = 0; row >= 0 && k < a->cols; k++)
                sum += at(a, row, k) * at(w, (c / 32 * 9 + tap) * a->cols + k, c % 32);
    }
    return sum;
}

any_number pooled_at(const char *op, const grid *a, int64_t height, int64_t r, int64_t c)
{
    any_number sum = 0;
    int64_t best = -1, count = 0;
    for (int tap = 0; tap < 9; tap++) {
        const int64_t row = row_under(a, height, r, tap);
        if (row < 0)
            continue;
        best = best < 0 || at(a, row, c) > at(a, best, c) ? row : best;
        sum += at(a, row, c);
        count++;
    }
    return strstr(op, "argmax") ? best : strstr(op, "max") ? at(a, best, c) : sum / count;
}

/* What a tap's weight counts for at one of six points, by Lagrange's formula. */
static any_number winograd_factor(int64_t point, int tap)
{
    static const any_number points[] = {0, 0.625, -0.625, 1.5, -1.5};
    if (point == 5)
        return tap == 2;
    any_number factor = powl(points[point], tap);
    for (int other = 0; other < 5; other++)
        factor /= other == point ? 1 : points[point] - points[other];
    return factor;
}

any_number winograd_weight_at(const grid *w, int64_t r, int64_t c)
{
    const int64_t channels = w->rows / 9, point = r / channels;
    any_number sum = 0;
    for (int tap = 0; tap < 9; tap++)
        sum += winograd_factor(point / 6, tap / 3) * winograd_factor(point % 6, tap % 3) *
               at(w, tap * channels + r % channels, c);
    return sum;
}
