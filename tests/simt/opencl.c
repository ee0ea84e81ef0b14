/* The first OpenCL device. SOURCE_ROOT is the project's folder, and the environment's PRELUDE
 * goes before the kernels. */
#define CL_TARGET_OPENCL_VERSION 120

#include "device.h"

#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>

static cl_context context;
static cl_command_queue queue;
static cl_program program;
static cl_int status;

static void check(cl_int result, int line)
{
    if (result != CL_SUCCESS) {
        printf("%s:%d: OpenCL error %d\n", __FILE__, line, result);
        exit(1);
    }
}
#define CHECK(result) check(result, __LINE__)

bool open_device(void)
{
    cl_platform_id platform;
    cl_device_id device;
    if (clGetPlatformIDs(1, &platform, NULL) != CL_SUCCESS ||
        clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL) != CL_SUCCESS) {
        puts("skipped: there is no OpenCL device");
        return false;
    }
    context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
    CHECK(status);
    queue = clCreateCommandQueue(context, device, 0, &status);
    CHECK(status);
    const char *prelude = getenv("PRELUDE");
    const char *sources[] = {prelude ? prelude : "", "\n#include <tests/simt/" KERNEL_FILE ">\n"};
    program = clCreateProgramWithSource(context, 2, sources, NULL, &status);
    CHECK(status);
    status = clBuildProgram(program, 1, &device,
                            "-cl-std=CL1.2 -Werror -I " SOURCE_ROOT " -I " SOURCE_ROOT "/include",
                            NULL, NULL);
    if (status != CL_SUCCESS) {
        static char log[1 << 20];
        clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, sizeof log, log, NULL);
        puts(log);
    }
    CHECK(status);
    return true;
}

static cl_mem upload(const void *memory, size_t bytes)
{
    cl_mem buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, bytes, (void *)memory, &status);
    CHECK(status);
    return buffer;
}

bool run_kernel(const launch *l)
{
    const size_t local[] = {(size_t)l->workers[0], (size_t)l->workers[1]};
    const size_t global[] = {local[0] * (size_t)l->groups, local[1]};
    cl_mem out = upload(l->out, l->bytes), in = upload(l->in, l->bytes);
    cl_kernel kernel = clCreateKernel(program, l->kernel, &status);
    CHECK(status);
    CHECK(clSetKernelArg(kernel, 0, sizeof(cl_mem), &out));
    CHECK(clSetKernelArg(kernel, 1, sizeof(cl_mem), &in));
    CHECK(clSetKernelArg(kernel, 2, sizeof l->m, &l->m));
    CHECK(clSetKernelArg(kernel, 3, sizeof l->n, &l->n));
    CHECK(clEnqueueNDRangeKernel(queue, kernel, 2, NULL, global, local, 0, NULL, NULL));
    CHECK(clEnqueueReadBuffer(queue, out, CL_TRUE, 0, l->bytes, l->out, 0, NULL, NULL));
    CHECK(clFinish(queue));
    CHECK(clReleaseKernel(kernel));
    CHECK(clReleaseMemObject(in));
    CHECK(clReleaseMemObject(out));
    return true;
}
