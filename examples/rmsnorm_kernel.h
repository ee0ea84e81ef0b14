/* RMSNorm of bf16 rows of any length, computed in f32. */
#include <pto/tmap.h>
#include <pto/tview.h>

/* y[i][j] = x[i][j] / sqrt(mean over j of x[i][j]^2 + epsilon) * weight[j] */
static void rmsnorm(pto_bf16 *y, const pto_bf16 *x, const pto_bf16 *weight, int64_t m, int64_t n,
                    float epsilon)
{
    enum { ROWS = 8, WIDEST = INT32_MAX }; /* a view's capacity takes no room */
    const pto_layout matrix = pto_dense(m, n), vector = pto_dense(n);
    PTO_CONST_VIEW(bf16, ROWS, WIDEST) in;
    PTO_CONST_VIEW(bf16, 1, WIDEST) weights;
    PTO_VIEW(bf16, ROWS, WIDEST) out;
    PTO_TILE_DYN(f32, ROWS, 1) scale;

    pto_tview(&weights, weight, &vector, 0);
    for (int64_t i = 0; i < m; i += ROWS) {
        pto_tview(&in, x, &matrix, i, 0);
        pto_tview(&out, y, &matrix, i, 0);
        pto_trowsum_map(&scale, (a, &in), a * a);
        pto_tmap(&scale, (sum, &scale), pto_vrsqrt(sum / pto_vof(n) + epsilon));
        pto_tmap(&out, (a, &in), (s, &scale), (w, &weights), a * s * w);
    }
}
