/* OpenCL C 1.2 and later, on compilers based on clang. */
#ifndef PTO_CORE_TARGET_OPENCL_H_
#define PTO_CORE_TARGET_OPENCL_H_

typedef char int8_t;
typedef uchar uint8_t;
typedef short int16_t;
typedef ushort uint16_t;
typedef int int32_t;
typedef uint uint32_t;
typedef long int64_t;
typedef ulong uint64_t;

#define PTO_BACKEND_NAME "opencl"
#define PTO_SIMT_ 1
#define PTO_CUDA_ 0
#define PTO_PRINTS_ 1
#define PTO_ONE_SPACE_ 0

#if defined(cl_khr_fp64) || defined(__opencl_c_fp64)
#define PTO_HAS_F64_ 1
#else
#define PTO_HAS_F64_ 0
#endif

#define PTO_GLOBAL __global
#define PTO_LOCAL __local
#define PTO_SHARED __local
#define PTO_TABLE_ const /* OpenCL 1.2 has no static variables in functions */
#define PTO_PRIVATE_ __private
#define PTO_CONSTANT_ __constant
#define PTO_KERNEL __kernel
#define PTO_CALLABLE_
#define PTO_OVERLOAD_ __attribute__((overloadable))

#define PTO_FLAT_ID_(id, size) (id(0) + size(0) * (id(1) + size(1) * id(2)))
#define pto_group() ((int64_t)PTO_FLAT_ID_(get_group_id, get_num_groups))
#define pto_groups() ((int64_t)(get_num_groups(0) * get_num_groups(1) * get_num_groups(2)))
#define pto_worker() ((int)PTO_FLAT_ID_(get_local_id, get_local_size))
#define pto_workers() ((int)(get_local_size(0) * get_local_size(1) * get_local_size(2)))
#define pto_sync() barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)

#define pto_is_shared_(pointer) ((void)(pointer), true) /* the types see to it */
#define pto_prefetch_(pointer) prefetch(pointer, 1)
#define pto_same_space_(tensor, tile) false
#define PTO_SQRT_F32_ sqrt

/* PoCL 3 miscompiles a kernel that has both barriers and a call that never returns. */
#ifdef POCL_DEVICE_ADDRESS_BITS
#define pto_trap_() __builtin_debugtrap()
#else
#define pto_trap_() __builtin_trap()
#endif

#endif
