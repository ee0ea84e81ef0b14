/* Runs the three kernels of this folder, and checks them against plain C. From the project's
 * folder:
 *
 *   cc -O2 -Iinclude examples/gpu/main.c -lm && ./a.out
 *   cc -O2 -Iinclude -DUSE_OPENCL examples/gpu/main.c -lOpenCL -lm && ./a.out
 *   nvcc -O2 -arch=native -Iinclude -x cu examples/gpu/main.c && ./a.out
 */
#include "../softmax_check.h"
#include "attention_kernel.h"
#include "device.h"
#include "gemm_kernel.h"
#include "softmax_kernel.h"

#include <float.h>

enum { GROUPS = 3 };

#define TO_DEVICE(type, array) ((type *)to_device(array, sizeof(array)))
#define FROM_DEVICE(array, copy) from_device(array, copy, sizeof(array))

static void fill_halves(pto_f16 *x, int count, int seed)
{
    for (int k = 0; k < count; k++)
        x[k] = pto_f16_from_f32((float)(2 * sin((double)k * (k + seed))));
}

static double wide(pto_f16 x)
{
    return (double)pto_f16_to_f32(x);
}

static bool run_softmax(void)
{
    enum { M = 37, N = 776 };
    static float x[M * N], y[M * N];
    fill_logits(x, (int64_t)M * N);
    float *dx = TO_DEVICE(float, x), *dy = TO_DEVICE(float, y);
    LAUNCH(softmax, GROUPS, SOFTMAX_WORKERS, 0, dy, dx, M, N);
    FROM_DEVICE(x, dx);
    FROM_DEVICE(y, dy);
    return is_softmax(y, x, M, N);
}

static bool run_gemm(void)
{
    enum { M = 256, N = 256, K = 192 };
    static pto_f16 a[M * K], b[K * N];
    static float c[M * N];
    fill_halves(a, M * K, 1);
    fill_halves(b, K * N, 2);
    pto_f16 *da = TO_DEVICE(pto_f16, a), *db = TO_DEVICE(pto_f16, b);
    float *dc = TO_DEVICE(float, c);
    LAUNCH(gemm, GROUPS, GEMM_WORKERS, sizeof(gemm_tiles), dc, da, db, M, N, K);
    FROM_DEVICE(a, da);
    FROM_DEVICE(b, db);
    FROM_DEVICE(c, dc);

    bool right = true;
    for (int at = 0; at < M * N; at++) {
        double sum = 0, sizes = 0;
        for (int k = 0; k < K; k++) {
            const double term = wide(a[at / N * K + k]) * wide(b[k * N + at % N]);
            sum += term;
            sizes += fabs(term);
        }
        /* This bounds the rounding error of a sum of K terms, in any order. */
        right &= fabs((double)c[at] - sum) <= (double)FLT_EPSILON * K * sizes;
    }
    return right;
}

/* Whether row i of one head's result is right, but for the rounding of weights and results to f16.
 */
static bool attends(const pto_f16 *out, const pto_f16 *q, const pto_f16 *k, const pto_f16 *v, int i)
{
    double sums[HEAD_WIDTH] = {0}, total = 0;
    for (int j = 0; j <= i; j++) {
        double score = 0;
        for (int d = 0; d < HEAD_WIDTH; d++)
            score += wide(q[i * HEAD_WIDTH + d]) * wide(k[j * HEAD_WIDTH + d]);
        const double weight = exp(score / sqrt((double)HEAD_WIDTH));
        total += weight;
        for (int d = 0; d < HEAD_WIDTH; d++)
            sums[d] += weight * wide(v[j * HEAD_WIDTH + d]);
    }
    bool right = true;
    for (int d = 0; d < HEAD_WIDTH; d++)
        right &= fabs(wide(out[i * HEAD_WIDTH + d]) - sums[d] / total) < 2e-3;
    return right;
}

static bool run_attention(void)
{
    enum { HEADS = 2, LENGTH = 192, HEAD = LENGTH * HEAD_WIDTH, ALL = HEADS * HEAD };
    static pto_f16 q[ALL], k[ALL], v[ALL], out[ALL];
    fill_halves(q, ALL, 1);
    fill_halves(k, ALL, 3);
    fill_halves(v, ALL, 5);
    pto_f16 *dq = TO_DEVICE(pto_f16, q), *dk = TO_DEVICE(pto_f16, k), *dv = TO_DEVICE(pto_f16, v),
            *dout = TO_DEVICE(pto_f16, out);
    LAUNCH(attention, GROUPS, ATTENTION_WORKERS, 0, dout, dq, dk, dv, HEADS, LENGTH);
    FROM_DEVICE(q, dq);
    FROM_DEVICE(k, dk);
    FROM_DEVICE(v, dv);
    FROM_DEVICE(out, dout);

    bool right = true;
    for (int at = 0; at < ALL; at += HEAD)
        for (int i = 0; i < LENGTH; i++)
            right &= attends(out + at, q + at, k + at, v + at, i);
    return right;
}

static int report(const char *kernel, bool right)
{
    printf("%s on %s: %s\n", kernel, DEVICE_NAME, right ? "correct" : "WRONG");
    return !right;
}

int main(void)
{
    open_device();
    int wrong = report("softmax", run_softmax());
    wrong += report("gemm", run_gemm());
    wrong += report("attention", run_attention());
    return wrong;
}
