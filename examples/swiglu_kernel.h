/* SwiGLU, the activation of Llama's feed-forward layers. */
#include <pto/tmap.h>
#include <pto/tview.h>

/* y[k] = silu(gate[k]) * up[k] */
static void swiglu(float *y, const float *gate, const float *up, int64_t count)
{
    enum { RUN = 1 << 20 };
    const pto_layout line = pto_dense(count);
    PTO_CONST_VIEW(f32, 1, RUN) gates, ups;
    PTO_VIEW(f32, 1, RUN) out;
    for (int64_t k = 0; k < count; k += RUN) {
        pto_tview(&gates, gate, &line, k);
        pto_tview(&ups, up, &line, k);
        pto_tview(&out, y, &line, k);
        pto_tmap(&out, (g, &gates), (u, &ups), pto_vsilu(g) * u);
    }
}
