/* One kernel for a CPU, CUDA and OpenCL: y = the transpose of 2 * x + 1. */
#include <pto/pto.h>

typedef PTO_TILE_DYN(f32, 4, 4) block;

PTO_FUNCTION void twice(PTO_LOCAL block *t)
{
    pto_tadd(t, t, t);
}

PTO_KERNEL void scale_and_transpose(PTO_GLOBAL float *y, PTO_GLOBAL const float *x, int64_t m,
                                    int64_t n)
{
    PTO_SHARED block t, turned;
    const pto_layout from = pto_dense(m, n), to = pto_dense(n, m);
    const int64_t down = (m + 3) / 4, across = (n + 3) / 4;
    for (int64_t k = pto_group(); k < down * across; k += pto_groups()) {
        const int64_t i = k / across * 4, j = k % across * 4;
        pto_tload(&t, x, &from, i, j);
        twice(&t);
        for (int r = pto_worker(); r < pto_valid_rows(&t); r += pto_workers())
            for (int c = 0; c < pto_valid_cols(&t); c++)
                PTO_AT(&t, r, c) += 1;
        pto_sync();
        pto_ttrans(&turned, &t);
        pto_tstore(y, &to, &turned, j, i);
    }
}
