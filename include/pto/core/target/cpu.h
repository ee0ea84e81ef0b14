/* A CPU, CUDA's host side included: one work-group of one worker. */
#ifndef PTO_CORE_TARGET_CPU_H_
#define PTO_CORE_TARGET_CPU_H_

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define PTO_SIMT_ 0
#define PTO_CUDA_ 0
#define PTO_PRINTS_ __STDC_HOSTED__
#define PTO_HAS_F64_ 1
#define PTO_ONE_SPACE_ 1

#define PTO_GLOBAL
#define PTO_LOCAL
#define PTO_SHARED
#define PTO_TABLE_ static const
#define PTO_PRIVATE_
#define PTO_CONSTANT_

#ifdef __NVCC__
#pragma nv_diag_suppress 1675 /* it passes "GCC unroll" on to the host compiler, with a warning */
#endif

#ifdef __CUDACC__
#define PTO_KERNEL __global__
#define PTO_CALLABLE_ __host__ __device__
#else
#define PTO_KERNEL
#define PTO_CALLABLE_
#endif

#define pto_group() ((int64_t)0)
#define pto_groups() ((int64_t)1)
#define pto_worker() 0
#define pto_workers() 1
#define pto_sync() ((void)0)

#define pto_is_shared_(pointer) ((void)(pointer), true)
#define pto_prefetch_(pointer) __builtin_prefetch(pointer)
#define pto_same_space_(tensor, tile) true
#define pto_trap_() __builtin_trap()

#endif
