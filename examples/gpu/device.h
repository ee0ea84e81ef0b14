/* The little that main.c needs of a device: CUDA under nvcc, OpenCL with -DUSE_OPENCL, and
 * otherwise the CPU. A pointer from to_device is only for passing to a kernel, and to from_device,
 * which copies the memory back and frees it. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#if defined(__CUDACC__)

#define DEVICE_NAME "CUDA"

static void check(cudaError_t error)
{
    if (error != cudaSuccess) {
        printf("CUDA error: %s\n", cudaGetErrorString(error));
        exit(1);
    }
}

static void open_device(void) {}

static void *to_device(void *host, size_t bytes)
{
    void *copy = NULL;
    check(cudaMalloc(&copy, bytes));
    check(cudaMemcpy(copy, host, bytes, cudaMemcpyHostToDevice));
    return copy;
}

static void from_device(void *host, void *copy, size_t bytes)
{
    check(cudaMemcpy(host, copy, bytes, cudaMemcpyDeviceToHost));
    check(cudaFree(copy));
}

/* A kernel must be allowed more than 48 KiB of dynamic shared memory before it is given that. */
#define LAUNCH(kernel, groups, workers, shared_bytes, ...)                                         \
    do {                                                                                           \
        check(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,            \
                                   shared_bytes));                                                 \
        kernel<<<groups, workers, shared_bytes>>>(__VA_ARGS__);                                    \
        check(cudaGetLastError());                                                                 \
        check(cudaDeviceSynchronize());                                                            \
    } while (0)

#elif defined(USE_OPENCL)

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#define DEVICE_NAME "OpenCL"

static cl_context context;
static cl_command_queue queue;
static cl_program program;
static cl_int status;

static void check(cl_int result)
{
    if (result != CL_SUCCESS) {
        printf("OpenCL error %d\n", result);
        exit(1);
    }
}

static void open_device(void)
{
    static char log[1 << 16];
    const char *source = "#include <attention_kernel.h>\n#include <gemm_kernel.h>\n"
                         "#include <softmax_kernel.h>\n";
    cl_platform_id platform = NULL;
    cl_device_id device = NULL;
    check(clGetPlatformIDs(1, &platform, NULL));
    check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL));
    context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
    check(status);
    queue = clCreateCommandQueue(context, device, 0, &status);
    check(status);
    program = clCreateProgramWithSource(context, 1, &source, NULL, &status);
    check(status);
    status =
        clBuildProgram(program, 1, &device, "-cl-std=CL1.2 -I include -I examples/gpu", NULL, NULL);
    clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, sizeof log, log, NULL);
    (void)fputs(log, stdout);
    check(status);
}

static void *to_device(void *host, size_t bytes)
{
    cl_mem copy = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, bytes, host, &status);
    check(status);
    return copy;
}

static void from_device(void *host, void *copy, size_t bytes)
{
    check(clEnqueueReadBuffer(queue, copy, CL_TRUE, 0, bytes, host, 0, NULL, NULL));
    check(clReleaseMemObject(copy));
}

/* These kernels have at most six arguments, and on a 64-bit host each has 8 bytes. */
static void launch(const char *name, size_t groups, size_t workers, const int64_t *arguments)
{
    const size_t all = groups * workers;
    cl_uint count = 0;
    cl_kernel kernel = clCreateKernel(program, name, &status);
    check(status);
    check(clGetKernelInfo(kernel, CL_KERNEL_NUM_ARGS, sizeof count, &count, NULL));
    for (cl_uint k = 0; k < count; k++)
        check(clSetKernelArg(kernel, k, sizeof *arguments, &arguments[k]));
    check(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &all, &workers, 0, NULL, NULL));
    check(clFinish(queue));
    check(clReleaseKernel(kernel));
}

#define SIX(a, b, c, d, e, f, ...)                                                                 \
    (int64_t)(a), (int64_t)(b), (int64_t)(c), (int64_t)(d), (int64_t)(e), (int64_t)(f)
#define LAUNCH(kernel, groups, workers, shared_bytes, ...)                                         \
    launch(#kernel, groups, workers, (const int64_t[]){SIX(__VA_ARGS__, 0, 0, 0)})

#else

#define DEVICE_NAME "the CPU"

static void open_device(void) {}

static void *to_device(void *host, size_t bytes)
{
    (void)bytes;
    return host;
}

static void from_device(void *host, void *copy, size_t bytes)
{
    (void)host, (void)copy, (void)bytes;
}

#define LAUNCH(kernel, groups, workers, shared_bytes, ...) kernel(__VA_ARGS__)

#endif
