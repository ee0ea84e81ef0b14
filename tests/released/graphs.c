/* Calls what ptogen makes of each graph, as NAME.h on the include path. The function pointers fix
 * the signatures. */
#include "check.h"

#include "arithmetic.h"
#include "exchange.h"
#include "movement.h"
#include "products.h"
#include "utf16.h"

enum { M = 3, N = 5 };

static void check_row(const float *x, const float *w, const float *chain, const float *shares,
                      const float *rms, const float *normal, float total)
{
    double sum = 0, squares = 0, weights = 0;
    for (int c = 0; c < N; c++) {
        sum += x[c];
        squares += (double)x[c] * x[c];
        weights += exp(x[c]);
    }
    const double mean = sum / N, variance = squares / N - mean * mean;
    CHECK(near(total, sum));
    for (int c = 0; c < N; c++) {
        const double size = fabsf(x[c]) + 0.5, first = fmax(-(log(size) - w[c]) * 3, 0);
        const double second = fmin(fmax(exp(x[c]), pow(size, x[c] / 4)), 3) / exp(x[c] - w[c]);
        CHECK(near(chain[c], first + second + 8));
        CHECK(near(shares[c], exp(x[c]) / weights));
        CHECK(near(rms[c], x[c] / sqrt(squares / N + 1e-5) * w[c]));
        CHECK(near(normal[c], (x[c] - mean) / sqrt(variance + 1e-3) * w[c] + w[c]));
    }
}

static void computes(void)
{
    size_t (*const bytes)(int64_t, int64_t) = arithmetic_workspace;
    pto_status (*const run)(const pto_f32 *, const pto_f32 *, pto_f32 *, pto_f32 *, pto_f32 *,
                            pto_f32 *, pto_f32 *, pto_f32 *, pto_f32 *, pto_f32 *, int64_t, int64_t,
                            void *) = arithmetic;
    float x[M][N], w[N], chain[M][N], sums[M], maxima[N], least, mean, shares[M][N], rms[M][N],
        normal[M][N];
    char *memory = malloc(bytes(M, 7) + 1), *workspace = memory + 1; /* it needs no alignment */
    double total = 0, smallest = INFINITY;
    EACH (M, N) {
        x[r][c] = sample(1, r, c);
        w[c] = sample(2, 0, c);
        total += x[r][c];
        smallest = fmin(smallest, x[r][c]);
    }
    CHECK(run(x[0], w, chain[0], sums, maxima, &least, &mean, shares[0], rms[0], normal[0], -1, 7,
              workspace) == PTO_BAD_ARGUMENT);
    SUCCEEDS(run(x[0], w, chain[0], sums, maxima, &least, &mean, shares[0], rms[0], normal[0], M, 7,
                 workspace));
    for (int r = 0; r < M; r++)
        check_row(x[r], w, chain[r], shares[r], rms[r], normal[r], sums[r]);
    EACH (1, N)
        CHECK(maxima[c] == fmaxf(x[0][c], fmaxf(x[1][c], x[2][c])));
    CHECK(least == smallest && near(mean, total / (M * N)));
    free(memory);
}

static void moves(void)
{
    pto_status (*const run)(const pto_i32 *, pto_i32 *, const pto_i64 *, const pto_f32 *, pto_i32 *,
                            pto_i32 *, pto_i32 *, pto_i32 *, int64_t, int64_t, void *) = movement;
    const int32_t x[3][4] = {{1, 2, 3, 4}, {5, 6, 7, 8}, {9, 10, 11, 12}};
    const int32_t roundings[] = {2, -3, 2, -4, 3, -4, 2, -4, 3, -3, 2, -3, 3, -3, 0, 0};
    const int32_t after[] = {10, 50, 0, 11, 110, 211, 10, 11};
    const int64_t place = 2;
    const float reals[] = {2.5F, -3.5F};
    int32_t table[] = {0, 50, 0, 50, 100, 200, 0, 50}, flat[12], repeated[2][2], rounded[16],
            updated[8];
    void *workspace = malloc(movement_workspace(3, 2));
    SUCCEEDS(run(x[0], table, &place, reals, flat, repeated[0], rounded, updated, 3, 2, workspace));
    EACH (3, 4)
        CHECK(flat[3 * c + r] == x[r][c]);
    EACH (2, 2)
        CHECK(repeated[r][c] == 10 + c);
    CHECK(memcmp(rounded, roundings, sizeof rounded) == 0);
    CHECK(memcmp(table, after, sizeof after) == 0 && memcmp(updated, after, sizeof after) == 0);
    free(workspace);
}

/* The release's products_workspace gave 0, so this caller passes NULL without asking. */
static void multiplies_without_a_workspace(void)
{
    enum { ROWS = 270, DEPTH = 600, COLS = 520 };
    static float a[ROWS][DEPTH], b[DEPTH][COLS], product[ROWS][COLS];
    static int8_t p[80][DEPTH], q[DEPTH][COLS];
    static int32_t sums[80][COLS];
    size_t (*const bytes)(int64_t, int64_t, int64_t) = products_workspace;
    (void)bytes;
    EACH (ROWS, DEPTH)
        p[r % 80][c] = (int8_t)(60 * (a[r][c] = sample(1, r, c)));
    EACH (DEPTH, COLS)
        q[r][c] = (int8_t)(60 * (b[r][c] = sample(2, r, c)));
    SUCCEEDS(products(a[0], b[0], p[0], q[0], product[0], sums[0], ROWS, DEPTH, COLS, NULL));
    for (int at = ROWS * COLS - 1; at >= 0; at -= 37) {
        const int r = at / COLS, c = at % COLS;
        double sum = 0, sizes = 0;
        int32_t whole = 0;
        for (int k = 0; k < DEPTH; k++) {
            sum += (double)a[r][k] * b[k][c];
            sizes += fabs((double)a[r][k] * b[k][c]);
            whole += p[r % 80][k] * q[k][c];
        }
        CHECK(fabs(product[r][c] - sum) <= DEPTH * 0x1p-24 * sizes && sums[r % 80][c] == whole);
    }
}

static void converts(void)
{
    size_t (*const bytes)(void) = t_2_dtypes_workspace;
    const pto_i8 x[] = {1, 2, 3, -1}; /* -1 becomes 255 */
    pto_f64 y[4];
    void *workspace = malloc(bytes());
    SUCCEEDS(t_2_dtypes(x, y, workspace));
    CHECK(y[0] == 7 && y[1] == 512 && y[2] == 768 && y[3] == 65031);
    free(workspace);
}

enum { RANKS = 3, TOKENS = 2 };

static pto_status communicates(pto_world *w, void *unused)
{
    size_t (*const bytes)(const pto_world *, int64_t) = exchange_workspace;
    const int32_t me = pto_rank(w), previous = (me + RANKS - 1) % RANKS;
    const int32_t x[RANKS] = {10 * me, 10 * me + 1, 10 * me + 2}, ids[TOKENS] = {1, 0};
    const uint8_t active[TOKENS] = {1, 0};
    const float tokens[TOKENS][2] = {{(float)me, 2}, {3, 4}}, weights[TOKENS] = {0.5F, 1};
    int32_t *inbox = pto_shmem_alloc(w, sizeof(int32_t[3 * RANKS]));
    pto_signal *flags = pto_shmem_alloc(w, 2 * sizeof *flags);
    int32_t got[3 * RANKS], doubled[RANKS], broadcast[RANKS], gathered[RANKS][RANKS], parts[RANKS],
        swapped[RANKS], largest[RANKS], smallest[RANKS], sum, count;
    float loaded, y[TOKENS][2];
    void *workspace = malloc(bytes(w, TOKENS));
    (void)unused;
    SUCCEEDS(exchange(w, x, inbox, flags, tokens[0], ids, active, weights, got, doubled, &loaded,
                      broadcast, gathered[0], parts, swapped, largest, smallest, &sum, &count, y[0],
                      TOKENS, workspace));
    EACH (RANKS, RANKS)
        CHECK(gathered[r][c] == (me == 0 ? 10 * r + c : 0));
    for (int k = 0; k < RANKS; k++) {
        CHECK(got[k] == 10 * previous + k && got[RANKS + k] == got[k] + 5 &&
              got[2 * RANKS + k] == 0);
        CHECK(doubled[k] == 2 * x[k] && broadcast[k] == 10 + k && parts[k] == 20 + k);
        CHECK(swapped[k] == 10 * k + me && largest[k] == (me == 1 ? 20 + k : 0) &&
              smallest[k] == k);
    }
    CHECK((int)loaded == x[0] + 5 && sum == 30 + 3 * me && count == (me == 1 ? 0 : RANKS));
    EACH (TOKENS, 2)
        CHECK(y[r][c] == (r == 0 ? (0.5F * 3 + 1) * tokens[r][c] : 0));
    free(workspace);
    return pto_shmem_barrier(w);
}

int main(void)
{
    size_t (*const heap)(int64_t, int64_t) = exchange_heap;
    computes();
    moves();
    multiplies_without_a_workspace();
    converts();
    SUCCEEDS(pto_world_run(RANKS, heap(RANKS, TOKENS) + 1024, communicates, NULL));
    return 0;
}
