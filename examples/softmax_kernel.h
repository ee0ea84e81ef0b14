/* The softmax of each row of an m x n matrix. This one source builds as C, CUDA and OpenCL C. */
#if defined(__CUDACC__) || defined(__OPENCL_C_VERSION__)

/* On a GPU the rows go through a tile in shared memory. */
#include "gpu/softmax_kernel.h"

#else

#include <pto/pto.h>

PTO_KERNEL void softmax(PTO_GLOBAL float *y, PTO_GLOBAL const float *x, int64_t m, int64_t n)
{
    const pto_layout matrix = pto_dense(m, n);
    enum { ROWS = 1 << 16, WIDEST = INT32_MAX }; /* a view's capacity takes no room */
    PTO_CONST_VIEW(f32, ROWS, WIDEST) in;
    PTO_VIEW(f32, ROWS, WIDEST) out;
    for (int64_t i = 0; i < m; i += ROWS) {
        pto_tview(&in, x, &matrix, i, 0);
        pto_tview(&out, y, &matrix, i, 0);
        pto_trowsoftmax(&out, &in);
    }
}

#endif
