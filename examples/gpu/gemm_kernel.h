/* c = a * b, for row-major f16 matrices of m x k and k x n, into f32. m and n are multiples of 128,
 * and k of 64; the loads refuse any others. */
#include <pto/pto.h>

/* OpenCL keeps the sums in local memory too, and a device need have only 32 KiB of it. */
#ifdef __OPENCL_C_VERSION__
enum { GEMM_SIDE = 64, GEMM_DEPTH = 32, GEMM_WORKERS = 128 };
#else
enum { GEMM_SIDE = 128, GEMM_DEPTH = 64, GEMM_WORKERS = 128 };
#endif

/* One pair of factors is loaded while the other is multiplied. */
typedef struct {
    PTO_TILE_EX(f16, GEMM_SIDE, GEMM_DEPTH, PTO_LEFT | PTO_BOXED) a[2];
    PTO_TILE_EX(f16, GEMM_DEPTH, GEMM_SIDE, PTO_RIGHT | PTO_BOXED) b[2];
} gemm_tiles;

PTO_KERNEL void PTO_LAUNCH_BOUNDS(GEMM_WORKERS)
    gemm(PTO_GLOBAL float *c, PTO_GLOBAL const pto_f16 *a, PTO_GLOBAL const pto_f16 *b, int64_t m,
         int64_t n, int64_t k)
{
    PTO_DYNAMIC_SHARED(gemm_tiles, tiles);
    PTO_FRAGMENT(f32, GEMM_SIDE, GEMM_SIDE, GEMM_WORKERS) sums;
    const pto_layout of_a = pto_dense(m, k), of_b = pto_dense(k, n), of_c = pto_dense(m, n);
    const int64_t down = (m + GEMM_SIDE - 1) / GEMM_SIDE, across = (n + GEMM_SIDE - 1) / GEMM_SIDE;

    for (int64_t block = pto_group(); block < down * across; block += pto_groups()) {
        const int64_t i = block / across * GEMM_SIDE, j = block % across * GEMM_SIDE;
        int current = 0;
        pto_texpands(&sums, 0);
        if (k > 0) {
            pto_tload_async(&tiles->a[0], a, &of_a, i, 0);
            pto_tload_async(&tiles->b[0], b, &of_b, 0, j);
        }
        for (int64_t next = GEMM_DEPTH; next < k + GEMM_DEPTH; next += GEMM_DEPTH) {
            pto_wait_loads(0);
            if (next < k) {
                pto_tload_async(&tiles->a[1 - current], a, &of_a, i, next);
                pto_tload_async(&tiles->b[1 - current], b, &of_b, next, j);
            }
            pto_tmatmul_acc(&sums, &sums, &tiles->a[current], &tiles->b[current]);
            current = 1 - current;
        }
        pto_tstore(c, &of_c, &sums, i, j);
    }
}
