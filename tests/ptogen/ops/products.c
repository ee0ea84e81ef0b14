/* Products with what is folded into them, attention, and the ops on indices, beside plain loops. */
#include "causal.h"
#include "folds.h"
#include "heads.h"
#include "indices.h"
#include "narrow_products.h"
#include "quantised.h"

#include <criterion/criterion.h>
#include <string.h>

enum { MOST = 1 << 19 };

static float x[MOST], w[MOST], v[MOST], out[4][MOST];
static pto_bf16 brain[2][MOST];
static pto_f16 half[MOST];
static int8_t bytes[MOST];
static max_align_t workspace[1 << 18];

static float ragged(int k)
{
    return (float)((int64_t)k * k % 1013 * 7919 % 1009 - 500) / 499;
}

static void fill(void)
{
    for (int k = 0; k < MOST; k++) {
        x[k] = ragged(k);
        w[k] = ragged(k + 17);
        v[k] = ragged(k + 101);
        brain[0][k] = pto_bf16_from_f32(ragged(k + 211));
        brain[1][k] = pto_bf16_from_f32(ragged(k + 307));
        half[k] = pto_f16_from_f32(ragged(k + 401));
        bytes[k] = (int8_t)(ragged(k + 503) * 125);
    }
}

static void spoil(void)
{
    memset(out, 0xff, sizeof out);
}

static void check_near(const char *what, int at, float got, double wanted, double error)
{
    if (!(fabs(got - wanted) <= error))
        cr_assert_fail("%s[%d] is %g, not %g", what, at, (double)got, wanted);
}

static void check_folds(int m, int depth, int n, void *memory)
{
    spoil();
    cr_assert_leq(folds_workspace(m, depth, n), sizeof workspace);
    cr_assert_eq(
        folds(x, w, brain[0], half, v, out[0], out[1], out[2], out[3], m, depth, n, memory),
        PTO_OK);
    for (int at = 0; at < 2 * m * n; at++) {
        const int i = at / n, j = at % n;
        double p = 0, q = 0, r = 0;
        for (int k = 0; k < depth; k++) {
            const double left = x[i * depth + k];
            p += left * w[j * depth + k];
            q += left * pto_bf16_to_f32(brain[0][j * depth + k]);
            r += left * pto_f16_to_f32(half[k * n + j]);
        }
        check_near("dense", at, out[0][at], fmax(p + v[j], 0), 3e-4);
        check_near("residual", at, out[1][at], q + fmax(p + v[j], 0), 3e-4);
        check_near("gated", at, out[2][at], r / (1 + exp(-r)), 3e-4);
        check_near("scoped", at, out[3][at], fmax(q + v[j], 0), 3e-4);
    }
}

Test(products, fold_transposes_casts_biases_and_activations, .init = fill)
{
    check_folds(1, 300, 1100, NULL);
    check_folds(7, 33, 1, NULL);
    check_folds(3, 1, 5, NULL);
    check_folds(0, 5, 5, NULL);
    check_folds(3, 0, 9, NULL);
    check_folds(101, 0, 9, workspace);
    check_folds(101, 259, 261, workspace);
    check_folds(101, 259, 37, NULL);
}

static void check_quantised(int m, int n)
{
    enum { K = 480 };
    spoil();
    cr_assert_eq(quantised_workspace(m, n), 0);
    cr_assert_eq(quantised(x, bytes, half, out[0], out[1], out[2], out[3], m, n, NULL), PTO_OK);
    for (int at = 0; at < m * n; at++) {
        const int i = at / n, j = at % n;
        double blocks = 0, groups = 0, rows = 0, columns = 0;
        for (int k = 0; k < K; k++) {
            const double left = x[i * K + k];
            blocks += left * bytes[j * K + k] * pto_f16_to_f32(half[j * 15 + k / 32]);
            groups += left * bytes[k * n + j] * pto_f16_to_f32(half[k / 96 * n + j]);
            rows += left * bytes[j * K + k] * pto_f16_to_f32(half[j]);
            columns += left * bytes[k * n + j] * pto_f16_to_f32(half[j]);
        }
        check_near("blocks", at, out[0][at], blocks, 0.02);
        check_near("groups", at, out[1][at], groups, 0.02);
        check_near("rows", at, out[2][at], fmax(rows, 0), 0.02);
        check_near("columns", at, out[3][at], columns, 0.02);
    }
}

Test(products, dequantise_their_weights_with_no_workspace, .init = fill)
{
    check_quantised(1, 531);
    check_quantised(9, 1);
    check_quantised(101, 45);
}

static float as_bf16(float value)
{
    return pto_bf16_to_f32(pto_bf16_from_f32(value));
}

/* The factors are small integers, so that the sums are exact and each rounding shows. */
Test(products, take_u8_and_round_a_half_before_its_bias, .init = fill)
{
    enum { K = 301, N = 37, MOST_ROWS = 101 };
    static int32_t whole[MOST_ROWS * N];
    static pto_bf16 a[MOST_ROWS * K], b[K * N], rounded[MOST_ROWS * N];
    const uint8_t *u = (const uint8_t *)bytes + 1;
    for (int k = 0; k < MOST_ROWS * K; k++) {
        a[k] = pto_bf16_from_f32(rintf(9 * x[k]));
        b[k % (K * N)] = pto_bf16_from_f32(rintf(9 * w[k]));
    }
    for (int m = 3; m <= MOST_ROWS; m += MOST_ROWS - 3) {
        cr_assert_leq(narrow_products_workspace(m, N), sizeof workspace);
        cr_assert_eq(narrow_products(u, bytes, a, b, brain[0], whole, rounded, m, N, workspace),
                     PTO_OK);
        for (int at = 0; at < m * N; at++) {
            int32_t exact = 0;
            float sum = 0;
            for (int k = 0; k < K; k++) {
                exact += u[at / N * K + k] * bytes[at % N * K + k];
                sum += pto_bf16_to_f32(a[at / N * K + k]) * pto_bf16_to_f32(b[k * N + at % N]);
            }
            sum = as_bf16(as_bf16(sum) + pto_bf16_to_f32(brain[0][at % N]));
            check_near("whole", at, (float)(whole[at] - exact), 0, 0);
            check_near("rounded", at, pto_bf16_to_f32(rounded[at]), fmaxf(sum, 0), 0);
        }
    }
}

enum { HEAD = 20, WIDTH = 11 };

static double score(int row, int key)
{
    double sum = 0;
    for (int k = 0; k < HEAD; k++)
        sum += (double)x[row * HEAD + k] * w[key * HEAD + k];
    return sum;
}

static void check_attends(const char *what, const float *got, int row, int keys, double scale)
{
    double total = 0, sums[WIDTH] = {0};
    for (int key = 0; key < keys; key++) {
        const double weight = exp(scale * score(row, key));
        total += weight;
        for (int k = 0; k < WIDTH; k++)
            sums[k] += weight * v[key * WIDTH + k];
    }
    for (int k = 0; k < WIDTH; k++)
        check_near(what, row, got[row * WIDTH + k], keys > 0 ? sums[k] / total : 0, 1e-5);
}

static void check_causal(int m, int n, int diagonal)
{
    spoil();
    cr_assert_leq(causal_workspace(m, n, diagonal), sizeof workspace);
    cr_assert_eq(causal(x, w, v, out[0], out[1], out[2], out[3], m, n, diagonal, workspace),
                 PTO_OK);
    for (int row = 0; row < 2 * m; row++) {
        const int i = row % m, seen = i + diagonal < n ? i + diagonal + 1 : n;
        check_attends("flash", out[0], row, i + n - m + 1, 1.0 / 3);
        check_attends("plain", out[1], row, seen, 1);
        check_attends("unmasked", out[2], row, n, 0.5);
        for (int key = 0; key < n; key++)
            if (key < seen)
                check_near("masked", row, out[3][row * n + key], score(row, key), 1e-5);
            else if (out[3][row * n + key] != -INFINITY)
                cr_assert_fail("row %d sees key %d", row, key);
    }
}

Test(attention, each_query_sees_the_keys_up_to_its_diagonal, .init = fill)
{
    check_causal(1, 401, 300);
    check_causal(29, 29, 0);
    check_causal(5, 0, 0);
    check_causal(0, 5, 0);
    check_causal(130, 70, -9); /* the first queries see nothing */
    check_causal(397, 410, 5);
}

Test(attention, takes_heads_of_any_size_and_no_workspace, .init = fill)
{
    enum { M = 61, N = 230 };
    for (int has_workspace = 0; has_workspace < 2; has_workspace++) {
        spoil();
        cr_assert_eq(
            heads(x, w, v, out[0], out[1], M, HEAD, N, WIDTH, has_workspace ? workspace : NULL),
            PTO_OK);
        for (int row = 0; row < M; row++) {
            check_attends("any", out[0], row, row + 8, 0.25);
            check_near("first", row, out[1][row], out[0][(ptrdiff_t)row * WIDTH], 1e-5);
        }
    }
}

enum { V = 150, T = 90, ROW = 15 };

static int16_t table[V * ROW], rows[T * ROW], joined[(2 * V + T) * ROW], twice[2 * T * ROW];
static int32_t down[ROW], across[3 * T];
static int64_t ids[T];

static pto_status run_indices(void)
{
    return indices(table, ids, rows, joined, down, twice, across, V, T, NULL);
}

static int first_largest(const int16_t *values, int count, ptrdiff_t stride)
{
    int best = 0;
    for (int k = 0; k < count; k++)
        best = values[k * stride] > values[best * stride] ? k : best;
    return best;
}

Test(indices, gather_concat_and_argmax)
{
    for (int k = 0; k < V * ROW; k++) {
        table[k] = (int16_t)(ragged(k) * 300);
        ids[k % T] = k * 37 % V;
    }
    cr_assert_eq(run_indices(), PTO_OK);
    for (int k = 0; k < T * ROW; k++) {
        const int16_t wanted = table[ids[k / ROW] * ROW + k % ROW];
        cr_assert(rows[k] == wanted && joined[V * ROW + k] == wanted, "at %d", k);
        cr_assert(twice[k / 5 * 10 + k % 5] == wanted && twice[k / 5 * 10 + 5 + k % 5] == wanted);
    }
    cr_assert_arr_eq(joined, table, sizeof table);
    cr_assert_arr_eq(&joined[(ptrdiff_t)(V + T) * ROW], table, sizeof table);
    for (int k = 0; k < ROW; k++)
        cr_assert_eq(down[k], first_largest(table + k, V, ROW));
    for (ptrdiff_t k = 0; k < (ptrdiff_t)3 * T; k++)
        cr_assert_eq(across[k], first_largest(rows + 5 * k, 5, 1));
}

Test(indices, a_row_outside_the_table_is_refused_before_any_is_written)
{
    const int64_t outside[] = {-1, V, INT64_MIN, (int64_t)1 << 32};
    table[0] = 1;
    for (int k = 0; k < 4; k++) {
        ids[T - 1] = outside[k];
        cr_assert_eq(run_indices(), PTO_BAD_ARGUMENT);
        cr_assert_eq(rows[0], 0);
    }
    cr_assert_eq(indices(table, ids, rows, joined, down, twice, across, 0, 0, NULL),
                 PTO_BAD_ARGUMENT, "an empty axis has no largest element");
}
