/* What differs between a CPU, CUDA and OpenCL: qualifiers, address spaces and the work-group.
 *
 *  PTO_KERNEL     marks an entry point       PTO_GLOBAL  the space of tensors
 *  PTO_FUNCTION   marks a helper of kernels  PTO_LOCAL   the space of tiles, for pointers to them
 *  PTO_SHARED     declares a tile or view, at the top of a kernel
 */
#ifndef PTO_CORE_TARGET_H_
#define PTO_CORE_TARGET_H_

/* A device's OpenCL compiler may call itself any version of clang. */
#if defined(__OPENCL_C_VERSION__) && defined(__clang__)
#elif defined(__clang__) ? __clang_major__ < 8 : !defined(__GNUC__) || __GNUC__ < 9
#error "pto needs gcc 9, clang 8 or later, or a compiler based on one; for MSVC, use clang-cl"
#include <pto-stops-here> /* a missing file ends the compile, as #error does not */
#endif

#if defined(__OPENCL_C_VERSION__)
#include "target/opencl.h"
#elif defined(__CUDA_ARCH__)
#include "target/cuda.h"
#else
#include "target/cpu.h"
#endif

/* PoCL 3 miscompiles a static function that is given a tile and is not inlined. */
#ifdef __OPENCL_C_VERSION__
#define PTO_FUNCTION static inline __attribute__((always_inline))
#else
#define PTO_FUNCTION static inline PTO_CALLABLE_
#endif

#if PTO_CUDA_
#define PTO_IF_CUDA_(...) __VA_ARGS__
#else
#define PTO_IF_CUDA_(...)
#endif

/** Before a kernel's name: the most workers that it is launched with. nvcc then keeps its registers
 * within what a block of that size may have. */
#ifdef __CUDACC__
#define PTO_LAUNCH_BOUNDS(workers) __launch_bounds__(workers)
#else
#define PTO_LAUNCH_BOUNDS(workers)
#endif

/** The alignment of a tile. No op depends on it for its result, so a small device may lower it. */
#ifndef PTO_ALIGN
#define PTO_ALIGN 64
#endif

#endif
