#include "kernels.h"

#include <pto/dispatch.h>

#define softmax PTO_PER_TARGET(softmax) /* the example's is not static */

#include "../../examples/gemm_kernel.h"
#include "../../examples/rmsnorm_kernel.h"
#include "../../examples/softmax_kernel.h"
#include "../../examples/swiglu_kernel.h"

#ifdef NATIVE
#define KERNEL(name) void native_##name(const operands *o)
#else
#define KERNEL(name) PTO_DISPATCH(void, dispatched_##name, (const operands *o), (o))

PTO_DISPATCH(const char *, dispatched_target, (void), ())
{
    return PTO_TARGET_NAME;
}
#endif

KERNEL(call)
{
    typedef PTO_TILE(f32, 1, 8) row;
    pto_tadd((row *)o->y, (const row *)o->x, (const row *)o->w);
}

KERNEL(gemm)
{
    static gemm_block packed;
    gemm(o->y, o->x, o->w, gemm_rows, gemm_cols, gemm_cols, &packed);
}

KERNEL(product)
{
    typedef PTO_TILE(i32, product_rows, product_cols) sums;
    typedef PTO_TILE(i8, product_rows, 256) left;
    typedef PTO_TILE(i8, product_cols, 256) right;
    pto_tmatmul_nt((sums *)o->y, (const left *)o->x, (const right *)o->w);
}

KERNEL(softmax)
{
    softmax(o->y, o->x, softmax_rows, softmax_cols);
}

KERNEL(swiglu)
{
    swiglu(o->y, o->x, o->w, (int64_t)swiglu_rows * swiglu_cols);
}

KERNEL(rmsnorm)
{
    rmsnorm(o->y, o->x, o->w, rmsnorm_rows, rmsnorm_cols, 1e-5F);
}

KERNEL(colexpand)
{
    typedef PTO_TILE(f32, colexpand_rows, colexpand_cols) tile;
    typedef PTO_TILE(f32, 1, colexpand_cols) row;
    pto_tcolexpand((tile *)o->y, (const row *)o->x);
}

KERNEL(transpose)
{
    typedef PTO_TILE(f32, transpose_rows, transpose_cols) square;
    pto_ttrans((square *)o->y, (const square *)o->x);
}

KERNEL(transpose_bytes)
{
    typedef PTO_TILE(u8, transpose_bytes_rows, transpose_bytes_cols) square;
    pto_ttrans((square *)o->y, (const square *)o->x);
}
