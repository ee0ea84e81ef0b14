/* CUDA's device side. A work-group is a thread block. */
#ifndef PTO_CORE_TARGET_CUDA_H_
#define PTO_CORE_TARGET_CUDA_H_

#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#define PTO_BACKEND_NAME "cuda"
#define PTO_SIMT_ 1
#define PTO_CUDA_ 1
#define PTO_PRINTS_ 1
#define PTO_HAS_F64_ 1
#define PTO_ONE_SPACE_ 1

#define PTO_GLOBAL
#define PTO_LOCAL
#define PTO_SHARED __shared__
#define PTO_TABLE_ static const
#define PTO_PRIVATE_
#define PTO_CONSTANT_
#define PTO_KERNEL __global__
#define PTO_CALLABLE_ __host__ __device__ /* host code is parsed in this pass too */
#define PTO_OVERLOAD_

#define pto_group()                                                                                \
    ((int64_t)blockIdx.x + (int64_t)gridDim.x * (blockIdx.y + (int64_t)gridDim.y * blockIdx.z))
#define pto_groups() ((int64_t)gridDim.x * gridDim.y * gridDim.z)
#define pto_worker() ((int)(threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z)))
#define pto_workers() ((int)(blockDim.x * blockDim.y * blockDim.z))
#define pto_sync() __syncthreads()

#define pto_is_shared_(pointer) (__isShared(pointer) != 0)
#define pto_prefetch_(pointer) asm volatile("prefetch.L2 [%0];" : : "l"(pointer))
#define pto_same_space_(tensor, tile) (pto_is_shared_(tensor) == pto_is_shared_(tile))
#define pto_trap_() __trap()
#define PTO_SQRT_F32_ sqrtf

#endif
