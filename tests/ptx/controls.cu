/* Tests of the interpreter itself. It must catch each mistake, and pass the kernel without it. */
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_pipeline_primitives.h>

#include "counts.h"

#include <cmath>
#include <cstdio>
#include <cstring>

#define CONTROL(name) __global__ void name(int *out, bool mistaken)

CONTROL(read_after_write)
{
    __shared__ int t[64];
    t[threadIdx.x] = 1;
    if (!mistaken)
        __syncthreads();
    out[threadIdx.x] = t[63 - threadIdx.x];
}

/* The warps run in turn, so here the result is right even without the barrier. */
CONTROL(write_after_read)
{
    __shared__ volatile int t[64];
    t[threadIdx.x] = 1;
    __syncthreads();
    out[threadIdx.x] = t[32 + threadIdx.x % 32];
    if (!mistaken)
        __syncthreads();
    if (threadIdx.x >= 32)
        t[threadIdx.x] = 2;
}

CONTROL(within_a_warp)
{
    __shared__ volatile int t[64];
    t[threadIdx.x] = 1;
    if (!mistaken)
        __syncwarp();
    out[threadIdx.x] = t[threadIdx.x ^ 1];
}

CONTROL(between_blocks)
{
    __syncthreads();
    if (mistaken || blockIdx.x == 0)
        out[threadIdx.x] = 1;
}

CONTROL(waits_for_too_few)
{
    __shared__ int t[2][64];
    for (int k = 0; k < 2; k++) {
        __pipeline_memcpy_async(&t[k][threadIdx.x], &out[64], sizeof(int));
        __pipeline_commit();
    }
    __pipeline_wait_prior(1);
    __syncthreads();
    out[threadIdx.x] = t[mistaken][63 - threadIdx.x];
}

CONTROL(waits_without_a_barrier)
{
    __shared__ int t[64];
    __pipeline_memcpy_async(&t[threadIdx.x], &out[64], sizeof(int));
    __pipeline_commit();
    __pipeline_wait_prior(0);
    if (!mistaken)
        __syncthreads();
    out[threadIdx.x] = t[63 - threadIdx.x];
}

CONTROL(overruns_shared)
{
    __shared__ volatile int t[64];
    t[threadIdx.x + mistaken] = 1;
    out[threadIdx.x] = t[threadIdx.x + mistaken];
}

CONTROL(overruns_global)
{
    out[threadIdx.x] = out[64 + mistaken];
}

CONTROL(misaligns)
{
    if (threadIdx.x < 16)
        reinterpret_cast<int4 *>(out + mistaken)[threadIdx.x] = make_int4(1, 1, 1, 1);
}

CONTROL(leaves_early)
{
    out[threadIdx.x] = 1;
    if (mistaken && threadIdx.x == 40)
        return;
    __syncthreads();
}

CONTROL(shuffles_from_an_idle_lane)
{
    out[threadIdx.x] = 1;
    if (threadIdx.x < 16)
        out[threadIdx.x] = __shfl_sync(0xffff, static_cast<int>(threadIdx.x / 15), 15 + mistaken);
}

CONTROL(adds_without_atomics)
{
    __shared__ int sum;
    if (threadIdx.x == 0)
        sum = 0;
    __syncthreads();
    if (mistaken)
        sum++;
    else
        atomicAdd(&sum, 1);
    __syncthreads();
    out[threadIdx.x] = sum == 64;
}

CONTROL(uses_an_unknown_instruction)
{
    if (mistaken)
        asm volatile("pmevent 1;");
    out[threadIdx.x] = 1;
}

__global__ void reads_with_stride(int *out, int stride)
{
    __shared__ volatile int t[1024];
    out[threadIdx.x] = t[threadIdx.x * stride];
}

/* NVIDIA's headers do these with instructions on the device, and with plain C++ on the host. */
enum { RESULTS = 16, INPUTS = 4096 };

__host__ __device__ void calculate(unsigned *out, unsigned bits, unsigned other)
{
    float x = 0;
    memcpy(&x, &bits, sizeof x);
    x = isnan(x) ? 1 : x;
    const __half half = __float2half_rn(x);
    const long long wide = static_cast<long long>(bits * 0x100000001ULL);
    const float converted[] = {__half2float(half), static_cast<float>(wide), sqrtf(fabsf(x)),
                               x / static_cast<float>(other | 1)};
    memcpy(out, converted, sizeof converted);
    out[4] = __half_as_ushort(half);
    out[5] = __half_as_ushort(__float2half_rz(x));
    out[6] = __half_as_ushort(__float2half_rd(x));
    out[7] = __half_as_ushort(__float2half_ru(x));
    out[8] = __bfloat16_as_ushort(__float2bfloat16_rn(x));
    out[9] = __bfloat16_as_ushort(__float2bfloat16_rz(x));
    out[10] = static_cast<unsigned>(__half2int_rz(half));
    out[11] = __half_as_ushort(__high2half(__floats2half2_rn(1, x)));
    out[12] = static_cast<unsigned>(wide / static_cast<int>(other | 2));
    out[13] = static_cast<unsigned>(wide % 1000003);
    out[14] = static_cast<unsigned>(static_cast<int>(bits) >> other % 32);
    out[15] = bits << other % 32 | bits >> (32 - other) % 32;
}

/* Every other input is in the range of an f16. */
__host__ __device__ unsigned input(unsigned k)
{
    const unsigned bits = k * 2654435761U;
    return k % 2 ? bits : (bits & 0x807ff000) | (100 + k / 2 % 46) << 23;
}

__global__ void calculates(unsigned *out)
{
    for (unsigned k = threadIdx.x; k < INPUTS; k += blockDim.x)
        calculate(out + k * RESULTS, input(k), input(k + 7));
}

static int failed;

static void expect(bool ok, const char *name, const char *what)
{
    if (!ok)
        std::printf("FAILED: %s: %s\n", name, what);
    failed += !ok;
}

static void check(const char *name, void (*kernel)(int *, bool), const char *message,
                  int blocks = 1)
{
    int *out = nullptr;
    cudaMallocManaged(&out, 65 * sizeof *out);
    out[64] = 1;
    kernel<<<blocks, 64>>>(out, false);
    expect(cudaDeviceSynchronize() == cudaSuccess, name, "the sound kernel faults");
    for (int k = 0; k < 64; k++)
        expect(out[k] == 1, name, "the sound kernel gives a wrong result");
    kernel<<<blocks, 64>>>(out, true);
    expect(std::strstr(cudaGetErrorString(cudaDeviceSynchronize()), message), name,
           "the mistake is not reported as it should be");
    cudaFree(out);
}
#define CHECK(kernel, ...) check(#kernel, kernel, __VA_ARGS__)

int main()
{
    CHECK(read_after_write, "a race with a read");
    CHECK(write_after_read, "a race with a read");
    CHECK(within_a_warp, "a race with a write");
    CHECK(between_blocks, "of an earlier block", 2);
    CHECK(waits_for_too_few, "a race with an unfinished cp.async");
    CHECK(waits_without_a_barrier, "a race");
    CHECK(overruns_shared, "a stray access to shared memory");
    CHECK(overruns_global, "a stray access to global memory");
    CHECK(misaligns, "a misaligned access");
    CHECK(leaves_early, "some threads have ended");
    CHECK(shuffles_from_an_idle_lane, "a shuffle reads lane 16");
    CHECK(adds_without_atomics, "a race");
    CHECK(uses_an_unknown_instruction, "the interpreter lacks 'pmevent'");

    unsigned *out = nullptr, want[RESULTS];
    cudaMallocManaged(&out, INPUTS * sizeof want);
    const int passes_by_stride[][2] = {{0, 1}, {1, 1}, {2, 2}, {3, 1}, {8, 8}, {32, 32}};
    for (const auto &[stride, passes] : passes_by_stride) {
        reads_with_stride<<<1, 32>>>(reinterpret_cast<int *>(out), stride);
        expect(ptx::counts.passes == static_cast<unsigned>(passes) && ptx::counts.least_passes == 1,
               "reads_with_stride", "the bank conflicts are miscounted");
    }

    calculates<<<1, 32>>>(out);
    expect(cudaDeviceSynchronize() == cudaSuccess, "calculates", "it faults");
    for (unsigned k = 0; k < INPUTS && !failed; k++) {
        calculate(want, input(k), input(k + 7));
        for (int j = 0; j < RESULTS; j++)
            if (out[k * RESULTS + j] != want[j]) {
                std::printf("FAILED: result %d of %08x is %08x, not %08x\n", j, input(k),
                            out[k * RESULTS + j], want[j]);
                failed++;
            }
    }
    std::printf("controls: %d failed\n", failed);
    return failed > 0;
}
