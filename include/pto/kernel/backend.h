/* Chooses between the loops of a CPU and those of a GPU's work-group (SIMT).
 *
 * cpu/ and simt/ have headers of the same names, with the same entry points. An op includes only
 * the one that it needs, as in `#include PTO_COPY_KERNELS_`. The paths resolve from ops/ and
 * kernel/.
 */
#ifndef PTO_KERNEL_BACKEND_H_
#define PTO_KERNEL_BACKEND_H_

#include "../simd/select.h"
#include "order.h"

#if PTO_SIMT_
#include "simt/scatter.h"
#include "simt/sweep.h"
#define PTO_COPY_KERNELS_ "../kernel/simt/copy.h"
#define PTO_COLEXPAND_KERNELS_ "../kernel/simt/colexpand.h"
#define PTO_TRANSPOSE_KERNELS_ "../kernel/simt/transpose.h"
#define PTO_PERMUTE_KERNELS_ "../kernel/simt/permute.h"
#define PTO_REDUCE_KERNELS_ "../kernel/simt/reduce.h"
#define PTO_ARGREDUCE_KERNELS_ "../kernel/simt/argreduce.h"
#define PTO_SOFTMAX_KERNELS_ "../kernel/simt/softmax.h"
#define PTO_SORT_KERNELS_ "../kernel/simt/sort.h"
#define PTO_MATMUL_KERNELS_ "../kernel/simt/matmul.h"
#define PTO_MAP_KERNELS_ "../kernel/simt/map.h"
#else
#include "cpu/sweep.h"
#define PTO_COPY_KERNELS_ "../kernel/cpu/copy.h"
#define PTO_COLEXPAND_KERNELS_ "../kernel/cpu/colexpand.h"
#define PTO_TRANSPOSE_KERNELS_ "../kernel/cpu/transpose.h"
#define PTO_PERMUTE_KERNELS_ "../kernel/cpu/permute.h"
#define PTO_REDUCE_KERNELS_ "../kernel/cpu/reduce.h"
#define PTO_ARGREDUCE_KERNELS_ "../kernel/index/argreduce.h"
#define PTO_SOFTMAX_KERNELS_ "../kernel/cpu/softmax.h"
#define PTO_SORT_KERNELS_ "../kernel/cpu/sort.h"
#define PTO_MATMUL_KERNELS_ "../kernel/cpu/matmul.h"
#define PTO_MAP_KERNELS_ "../kernel/cpu/map.h"
#endif

/* `checks && loop`, for a loop with barriers. In OpenCL, where those must not be under a condition,
 * it runs even if the checks fail, but with `t` made empty. */
#if PTO_SIMT_ && !PTO_CUDA_
#define PTO_CHECK_THEN_(checks, t, loop)                                                           \
    __extension__({                                                                                \
        const bool passed_ = (checks);                                                             \
        (t).rows = passed_ ? (t).rows : 0;                                                         \
        (t).cols = passed_ ? (t).cols : 0;                                                         \
        (void)(loop);                                                                              \
        passed_;                                                                                   \
    })
#else
#define PTO_CHECK_THEN_(checks, t, loop) ((checks) && (loop))
#endif

/* Calls body(..., row, col, count) for each run of up to `lanes` columns, in any order. */
#define PTO_VISIT_(rows, cols, lanes, body, ...)                                                   \
    PTO_SWEEP_ROWS_(NONE_, false, rows, cols, lanes, PTO_NO_START_, body, __VA_ARGS__)
#define PTO_NO_START_(...) (void)0

#endif
