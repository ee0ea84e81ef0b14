/* libxsmm's unary kernels as contenders, where it is installed. */
#ifndef BENCH_XSMM_H
#define BENCH_XSMM_H

#include "shim.h"

#ifdef HAVE_LIBXSMM
#include <libxsmm.h>

/* Without AVX-512 it transposes 8-bit and 16-bit elements, and repeats bytes, one at a time. */
static inline bench_role xsmm_role(bool transpose, int size)
{
    return size < (transpose ? 4 : 2) && libxsmm_get_target_archid() < LIBXSMM_X86_AVX512_VL128_SKX
               ? BENCH_FALLBACK
               : BENCH_PEER;
}

/* A transpose of dense rows x cols, or a broadcast to them. Row-major rows x cols is its cols x
 * rows. */
static inline libxsmm_meltwfunction_unary xsmm_kernel(bool transpose, int size, int rows, int cols)
{
    /* Its I8 broadcast falls back to a slow kernel, so bytes go as BF8. */
    const libxsmm_datatype bytes = transpose ? LIBXSMM_DATATYPE_I8 : LIBXSMM_DATATYPE_BF8;
    const libxsmm_datatype type = size == 1   ? bytes
                                  : size == 2 ? LIBXSMM_DATATYPE_BF16
                                  : size == 4 ? LIBXSMM_DATATYPE_F32
                                              : LIBXSMM_DATATYPE_F64;
    return libxsmm_dispatch_meltw_unary(
        transpose ? LIBXSMM_MELTW_TYPE_UNARY_TRANSFORM_NORM_TO_NORMT
                  : LIBXSMM_MELTW_TYPE_UNARY_IDENTITY,
        libxsmm_create_meltw_unary_shape(cols, rows, cols, transpose ? rows : cols, type, type,
                                         type),
        transpose ? LIBXSMM_MELTW_FLAG_UNARY_NONE : LIBXSMM_MELTW_FLAG_UNARY_BCAST_COL);
}

/* The kernel is called directly, with no wrapper. */
static inline void xsmm_contender(bool transpose, int size, int rows, int cols, void *dst,
                                  void *src)
{
    const libxsmm_meltwfunction_unary kernel = xsmm_kernel(transpose, size, rows, cols);
    libxsmm_meltw_unary_param *param = bench_alloc(sizeof *param);
    param->in.primary = src;
    param->out.primary = dst;
    if (kernel)
        bench_contender("libxsmm", xsmm_role(transpose, size), (void (*)(void *))kernel, param);
}
#else
#define xsmm_contender(...) (void)0
#endif

#endif
