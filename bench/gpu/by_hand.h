/* Kernels as a CUDA programmer would write them without pto, for counts.cu to compare with. */
#include <pto/core.h>

#include <cmath>

/* A block of 32 x 8 threads for each 32 x 32 tile. */
__global__ void transpose_by_hand(float *y, const float *x, int m, int n)
{
    __shared__ float t[32][33];
    const int i = blockIdx.y * 32, j = blockIdx.x * 32;
    for (int r = 0; r < 32; r += 8)
        if (i + threadIdx.y + r < m && j + threadIdx.x < n)
            t[threadIdx.y + r][threadIdx.x] =
                x[(size_t)(i + threadIdx.y + r) * n + j + threadIdx.x];
    __syncthreads();
    for (int r = 0; r < 32; r += 8)
        if (j + threadIdx.y + r < n && i + threadIdx.x < m)
            y[(size_t)(j + threadIdx.y + r) * m + i + threadIdx.x] =
                t[threadIdx.x][threadIdx.y + r];
}

/* A warp for each row of 1024, which it keeps in registers. */
__global__ void softmax_by_hand(float *y, const float *x)
{
    const size_t row = blockIdx.x * 4 + threadIdx.x / 32;
    const int lane = threadIdx.x % 32;
    float4 v[8];
    float most = -INFINITY, sum = 0;
    for (int k = 0; k < 8; k++) {
        v[k] = ((const float4 *)(x + row * 1024))[k * 32 + lane];
        most = fmaxf(fmaxf(most, fmaxf(v[k].x, v[k].y)), fmaxf(v[k].z, v[k].w));
    }
    for (int d = 16; d; d /= 2)
        most = fmaxf(most, __shfl_xor_sync(~0U, most, d));
    for (int k = 0; k < 8; k++) {
        v[k] = make_float4(__expf(v[k].x - most), __expf(v[k].y - most), __expf(v[k].z - most),
                           __expf(v[k].w - most));
        sum += v[k].x + v[k].y + v[k].z + v[k].w;
    }
    for (int d = 16; d; d /= 2)
        sum += __shfl_xor_sync(~0U, sum, d);
    sum = 1 / sum;
    for (int k = 0; k < 8; k++)
        ((float4 *)(y + row * 1024))[k * 32 + lane] =
            make_float4(v[k].x * sum, v[k].y * sum, v[k].z * sum, v[k].w * sum);
}

#define SHARED_ADDRESS(p) (unsigned)__cvta_generic_to_shared(p)
#define COPY_16_BYTES(to, from)                                                                    \
    asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(SHARED_ADDRESS(to)), "l"(from))
#define LOAD_MATRICES(modifier, m, row)                                                            \
    asm volatile("ldmatrix.sync.aligned.m8n8.x4" modifier ".shared.b16 {%0,%1,%2,%3}, [%4];"       \
                 : "=r"(m[0]), "=r"(m[1]), "=r"(m[2]), "=r"(m[3])                                  \
                 : "r"(SHARED_ADDRESS(row)))

/* 64 x 64 sums, by four warps on tensor cores. The rows of the factors are padded. */
__global__ void matmul_by_hand(float *c, const pto_f16 *a, const pto_f16 *b, int n, int k)
{
    __shared__ __align__(16) pto_f16 ta[64][40], tb[32][72];
    float sums[8][4] = {};
    const int lane = threadIdx.x % 32, top = threadIdx.x / 32 * 16;
    for (int d = 0; d < k; d += 32) {
        for (int s = threadIdx.x; s < 256; s += 128) {
            COPY_16_BYTES(&ta[s / 4][s % 4 * 8], a + s / 4 * k + d + s % 4 * 8);
            COPY_16_BYTES(&tb[s / 8][s % 8 * 8], b + (d + s / 8) * n + s % 8 * 8);
        }
        asm volatile("cp.async.wait_all;" ::: "memory");
        __syncthreads();
#pragma unroll
        for (int e = 0; e < 32; e += 16) {
            unsigned fa[4], fb[4];
            LOAD_MATRICES("", fa, &ta[top + lane % 16][e + lane / 16 * 8]);
#pragma unroll
            for (int j = 0; j < 8; j++) {
                if (j % 2 == 0)
                    LOAD_MATRICES(".trans", fb, &tb[e + lane % 16][j * 8 + lane / 16 * 8]);
                asm("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0,%1,%2,%3}, "
                    "{%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3};"
                    : "+f"(sums[j][0]), "+f"(sums[j][1]), "+f"(sums[j][2]), "+f"(sums[j][3])
                    : "r"(fa[0]), "r"(fa[1]), "r"(fa[2]), "r"(fa[3]), "r"(fb[j % 2 * 2]),
                      "r"(fb[j % 2 * 2 + 1]));
            }
        }
        __syncthreads();
    }
#pragma unroll
    for (int j = 0; j < 16; j++)
        *(float2 *)&c[(top + lane / 4 + j % 2 * 8) * n + j / 2 * 8 + lane % 4 * 2] =
            make_float2(sums[j / 2][j % 2 * 2], sums[j / 2][j % 2 * 2 + 1]);
}
