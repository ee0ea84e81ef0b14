/* The softmax of each row of an m x n matrix, for n up to 1024. */
#include <pto/pto.h>

enum { SOFTMAX_ROWS = 4, SOFTMAX_WIDEST = 1024, SOFTMAX_WORKERS = 128 };

PTO_KERNEL void softmax(PTO_GLOBAL float *y, PTO_GLOBAL const float *x, int64_t m, int64_t n)
{
    PTO_SHARED PTO_TILE_DYN(f32, SOFTMAX_ROWS, SOFTMAX_WIDEST) t;
    const pto_layout matrix = pto_dense(m, n);
    pto_set_valid(&t, SOFTMAX_ROWS, n); /* refuses wider rows, which a load would clip */
    for (int64_t i = SOFTMAX_ROWS * pto_group(); i < m; i += SOFTMAX_ROWS * pto_groups()) {
        pto_tload(&t, x, &matrix, i, 0);
        pto_trowsoftmax(&t, &t);
        pto_tstore(y, &matrix, &t, i, 0);
    }
}
