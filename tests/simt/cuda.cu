/* The first CUDA device, or the PTX interpreter. bench/gpu.sh builds this with nvcc alone. */
#include "device.h"
#include KERNEL_FILE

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

bool open_device(void)
{
    int devices = 0;
    const bool found = cudaGetDeviceCount(&devices) == cudaSuccess && devices > 0;
    if (!found)
        std::puts("skipped: there is no CUDA device");
    return found;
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
