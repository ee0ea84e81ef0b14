/* Adds a bias to every row of a matrix: a col-expand and an add, in one pass. */
#include <pto/tmap.h>
#include <pto/tview.h>

static void add_bias(float *y, const float *x, const float *bias, int64_t m, int64_t n)
{
    const pto_layout matrix = pto_dense(m, n), vector = pto_dense(n);
    PTO_CONST_VIEW(f32, 64, 4096) in;
    PTO_CONST_VIEW(f32, 1, 4096) row; /* one row, so a map repeats it: a col-expand */
    PTO_VIEW(f32, 64, 4096) out;
    for (int64_t i = 0; i < m; i += 64)
        for (int64_t j = 0; j < n; j += 4096) {
            pto_tview(&in, x, &matrix, i, j); /* views at an edge come out smaller */
            pto_tview(&row, bias, &vector, j);
            pto_tview(&out, y, &matrix, i, j);
            pto_tmap(&out, (a, &in), (b, &row), a + b);
        }
}
