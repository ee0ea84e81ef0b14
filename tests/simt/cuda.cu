/* The first CUDA device. With nvcc alone, from the project's folder:
 *
 *   nvcc -O2 -Iinclude tests/simt/cuda.cu tests/simt/cases.c tests/support/{grid,narrow,support}.c
 *   ./a.out
 */
#include "device.h"
#include "kernels.h"

#include <cstdio>
#include <cstdlib>
#include <cstring>

#define CHECK(call) check(call, __LINE__)

static void check(cudaError_t error, int line)
{
    if (error != cudaSuccess) {
        std::printf("%s:%d: %s\n", __FILE__, line, cudaGetErrorString(error));
        std::exit(1);
    }
}

/* Only CUDA lets a view point at global memory. */
PTO_FUNCTION void double_and_turn(float *memory)
{
    PTO_SHARED PTO_VIEW(f32, 2, 2) v;
    const pto_layout layout = pto_dense(2, 2);
    pto_tview(&v, memory, &layout, 0, 0);
    pto_tadd(&v, &v, &v);
    pto_ttrans(&v, &v);
}

__global__ void views_global_memory(float *memory)
{
    double_and_turn(memory);
}

static void expect_doubled_and_turned(const float *x, const char *where)
{
    if (x[0] != 2 || x[1] != 6 || x[2] != 4 || x[3] != 8) {
        std::printf("FAILED: a view on the %s\n", where);
        std::exit(1);
    }
}

bool open_device(void)
{
    float on_host[] = {1, 2, 3, 4}, *on_device = nullptr;
    int devices = 0;
    double_and_turn(on_host);
    expect_doubled_and_turned(on_host, "host");
    if (cudaGetDeviceCount(&devices) != cudaSuccess || devices == 0) {
        std::printf("skipped: there is no CUDA device; host code ran on %s\n", PTO_BACKEND_NAME);
        return false;
    }
    CHECK(cudaMallocManaged(&on_device, sizeof on_host));
    for (int k = 0; k < 4; k++)
        on_device[k] = static_cast<float>(k + 1);
    views_global_memory<<<1, 32>>>(on_device);
    CHECK(cudaDeviceSynchronize());
    expect_doubled_and_turned(on_device, "device");
    CHECK(cudaFree(on_device));
    return true;
}

bool run_kernel(const launch *l)
{
    uint8_t *out = nullptr, *in = nullptr;
    const dim3 block(static_cast<unsigned>(l->workers[0]), static_cast<unsigned>(l->workers[1]));
    CHECK(cudaMalloc(&out, l->bytes));
    CHECK(cudaMalloc(&in, l->bytes));
    CHECK(cudaMemcpy(out, l->out, l->bytes, cudaMemcpyHostToDevice));
    CHECK(cudaMemcpy(in, l->in, l->bytes, cudaMemcpyHostToDevice));
#define RUN(name)                                                                                  \
    if (std::strcmp(l->kernel, #name) == 0)                                                        \
        name<<<static_cast<unsigned>(l->groups), block>>>(out, in, l->m, l->n);
    KERNELS(RUN)
    CHECK(cudaGetLastError());
    if (cudaDeviceSynchronize() != cudaSuccess)
        return false;
    CHECK(cudaMemcpy(l->out, out, l->bytes, cudaMemcpyDeviceToHost));
    CHECK(cudaFree(in));
    CHECK(cudaFree(out));
    return true;
}
