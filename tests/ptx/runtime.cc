/* The part of libcudart that the tests call, and the part that nvcc's own host code calls. */
#include "warp.h"

#include <cstdio>
#include <cstdlib>

using namespace ptx;

namespace
{

/* The runtime's numbers. */
enum { SUCCESS = 0, INVALID_VALUE = 1, LAUNCH_FAILURE = 719, MAX_DYNAMIC_SHARED_ATTRIBUTE = 8 };

/* What a block may have on an H100. */
constexpr size_t DEFAULT_SHARED_BYTES = 48 << 10, MOST_SHARED_BYTES = 227 << 10;

struct Kernel {
    std::string name;
    size_t most_dynamic_shared_bytes = DEFAULT_SHARED_BYTES;
};

struct Runtime {
    std::vector<const char *> unparsed;
    std::map<const void *, Kernel> kernels;
    Dimensions grid = {}, block = {};
    size_t dynamic_shared_bytes = 0;
    int launch_error = SUCCESS, run_error = SUCCESS;
    std::string message;
};

/* nvcc registers kernels before main, and perhaps before this file's constructors. */
Runtime &runtime()
{
    static Runtime state;
    return state;
}

int take(int &error)
{
    const int taken = error;
    error = SUCCESS;
    return taken;
}

int refuse(const char *why)
{
    runtime().message = why;
    return runtime().launch_error = INVALID_VALUE;
}

} // namespace

extern "C" {

int cudaLaunchKernel(const void *handle, Dimensions grid, Dimensions block, void **arguments,
                     size_t dynamic_shared_bytes, void *)
{
    Runtime &r = runtime();
    const Kernel &kernel = r.kernels.at(handle);
    try {
        for (; !r.unparsed.empty(); r.unparsed.pop_back())
            parse(r.unparsed.back());
        if (!grid.count() || !block.count() ||
            block.count() > program.functions.at(kernel.name).most_threads)
            return refuse("the launch is empty, or its block is larger than the kernel allows");
        if (dynamic_shared_bytes > kernel.most_dynamic_shared_bytes)
            return refuse("the launch has more dynamic shared memory than the kernel allows");
        if (r.run_error == SUCCESS)
            launch(kernel.name, grid, block, arguments, dynamic_shared_bytes);
    } catch (const Fault &fault) {
        r.run_error = LAUNCH_FAILURE;
        r.message = fault.message.empty() ? "the kernel trapped" : fault.message;
        if (!fault.message.empty())
            (void)std::fprintf(stderr, "PTX interpreter: %s\n", fault.message.c_str());
    }
    return SUCCESS;
}

int cudaFuncSetAttribute(const void *handle, int attribute, int value)
{
    if (attribute != MAX_DYNAMIC_SHARED_ATTRIBUTE || static_cast<size_t>(value) > MOST_SHARED_BYTES)
        return refuse("the attribute is unknown, or its value too large");
    runtime().kernels.at(handle).most_dynamic_shared_bytes = static_cast<size_t>(value);
    return SUCCESS;
}

/* Unlike a GPU, the interpreter can go on after a launch has failed. */
int cudaDeviceSynchronize()
{
    return take(runtime().run_error);
}

int cudaGetLastError()
{
    return take(runtime().launch_error);
}

const char *cudaGetErrorString(int error)
{
    return error == SUCCESS ? "no error" : runtime().message.c_str();
}

int cudaGetDeviceCount(int *count)
{
    *count = 1;
    return SUCCESS;
}

int cudaMalloc(u64 *pointer, size_t bytes)
{
    *pointer = allocate_global(bytes, 0xff);
    return SUCCESS;
}

int cudaMallocManaged(u64 *pointer, size_t bytes, unsigned)
{
    return cudaMalloc(pointer, bytes);
}

int cudaFree(u64 pointer)
{
    free_global(pointer);
    return SUCCESS;
}

int cudaMemcpy(void *to, const void *from, size_t bytes, int)
{
    std::memcpy(to, from, bytes);
    return runtime().run_error;
}

int cudaMemset(void *to, int value, size_t bytes)
{
    std::memset(to, value, bytes);
    return SUCCESS;
}

/* The wrapper's second word points at a fat binary, whose second word is its size after 16 bytes.
 */
void **__cudaRegisterFatBinary(void **wrapper)
{
    const u64 *binary = static_cast<const u64 *>(wrapper[1]);
    const void *text = memmem(binary, 16 + binary[1], ".version", std::strlen(".version"));
    if (!text) {
        (void)std::fputs("PTX interpreter: the program has no PTX as text; build it with "
                         "-arch=compute_90 -code=compute_90 --no-compress\n",
                         stderr);
        std::exit(1);
    }
    runtime().unparsed.push_back(static_cast<const char *>(text));
    return wrapper;
}

void __cudaRegisterFunction(void **, const void *handle, char *, const char *name)
{
    runtime().kernels[handle].name = name;
}

void __cudaRegisterFatBinaryEnd() {}
void __cudaUnregisterFatBinary() {}
void __cudaRegisterVar() {}

char __cudaInitModule()
{
    return 1;
}

int __cudaPushCallConfiguration(Dimensions grid, Dimensions block, size_t dynamic_shared_bytes)
{
    runtime().grid = grid;
    runtime().block = block;
    runtime().dynamic_shared_bytes = dynamic_shared_bytes;
    return SUCCESS;
}

int __cudaPopCallConfiguration(Dimensions *grid, Dimensions *block, size_t *dynamic_shared_bytes)
{
    *grid = runtime().grid;
    *block = runtime().block;
    *dynamic_shared_bytes = runtime().dynamic_shared_bytes;
    return SUCCESS;
}

int __cudaGetKernel(const void **kernel, const void *handle)
{
    *kernel = handle;
    return SUCCESS;
}

int __cudaLaunchKernel(const void *kernel, Dimensions grid, Dimensions block, void **arguments,
                       size_t dynamic_shared_bytes, void *stream)
{
    return cudaLaunchKernel(kernel, grid, block, arguments, dynamic_shared_bytes, stream);
}

} // extern "C"
