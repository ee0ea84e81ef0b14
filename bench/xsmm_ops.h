/* libxsmm's kernel for each op that it has one for. Its rows are our columns. */
#ifndef BENCH_XSMM_OPS_H
#define BENCH_XSMM_OPS_H

#include "../tests/support/grid.h"
#include "xsmm.h"

#include <string.h>

#ifdef HAVE_LIBXSMM
#include <libxsmm.h>

#define UNARY_AS(op, type, flag)                                                                   \
    {                                                                                              \
#op, false, LIBXSMM_MELTW_TYPE_UNARY_##type, LIBXSMM_MELTW_FLAG_UNARY_##flag               \
    }
#define BINARY_AS(op, type, flag)                                                                  \
    {                                                                                              \
#op, true, LIBXSMM_MELTW_TYPE_BINARY_##type, LIBXSMM_MELTW_FLAG_BINARY_##flag              \
    }
#define EACH_FORM_AS(stem, type)                                                                   \
    BINARY_AS(t##stem, type, NONE), BINARY_AS(t##stem##s, type, BCAST_SCALAR_IN_1),                \
        BINARY_AS(trowexpand##stem, type, BCAST_ROW_IN_1),                                         \
        BINARY_AS(tcolexpand##stem, type, BCAST_COL_IN_1)
#define REDUCTIONS_AS(stem, type)                                                                  \
    UNARY_AS(trow##stem, REDUCE_X_OP_##type, REDUCE_ROWS),                                         \
        UNARY_AS(tcol##stem, REDUCE_X_OP_##type, REDUCE_COLS)

static const struct xsmm_match {
    const char *op;
    bool binary;
    int type;
    libxsmm_bitfield flags;
} xsmm_matches[] = {
    EACH_FORM_AS(add, ADD),
    EACH_FORM_AS(sub, SUB),
    EACH_FORM_AS(mul, MUL),
    EACH_FORM_AS(div, DIV),
    EACH_FORM_AS(max, MAX),
    EACH_FORM_AS(min, MIN),
    BINARY_AS(tmuladddst, MULADD, NONE),
    UNARY_AS(tneg, NEGATE, NONE),
    UNARY_AS(trelu, RELU, NONE),
    UNARY_AS(tsqrt, SQRT, NONE),
    UNARY_AS(texp, EXP, NONE),
    UNARY_AS(trsqrt, RECIPROCAL_SQRT, NONE),
    UNARY_AS(trecip, RECIPROCAL, NONE),
    UNARY_AS(tcvt, IDENTITY, NONE),
    UNARY_AS(tmov, IDENTITY, NONE),
    UNARY_AS(tload, IDENTITY, NONE),
    UNARY_AS(tstore, IDENTITY, NONE),
    UNARY_AS(tcolexpand, IDENTITY, BCAST_COL),
    UNARY_AS(trowexpand, IDENTITY, BCAST_ROW),
    UNARY_AS(ttrans, TRANSFORM_NORM_TO_NORMT, NONE),
    REDUCTIONS_AS(sum, ADD),
    REDUCTIONS_AS(max, MAX),
    REDUCTIONS_AS(min, MIN),
};

static const struct xsmm_match *xsmm_match_for(const char *op)
{
    for (size_t k = 0; k < sizeof xsmm_matches / sizeof *xsmm_matches; k++)
        if (strcmp(xsmm_matches[k].op, op) == 0)
            return &xsmm_matches[k];
    return NULL;
}

/* Moving needs only the width. Its I8 broadcast falls back to a slow kernel, so bytes go as BF8. */
static libxsmm_datatype xsmm_type(const char *op, enum dtype dt, bool moves)
{
    const int size = size_of(dt);
    if (!moves)
        return dt == f16    ? LIBXSMM_DATATYPE_F16
               : dt == bf16 ? LIBXSMM_DATATYPE_BF16
               : dt == f32  ? LIBXSMM_DATATYPE_F32
                            : LIBXSMM_DATATYPE_F64;
    return size == 8              ? LIBXSMM_DATATYPE_F64
           : size == 4            ? LIBXSMM_DATATYPE_F32
           : size == 2            ? LIBXSMM_DATATYPE_BF16
           : strstr(op, "expand") ? LIBXSMM_DATATYPE_BF8
                                  : LIBXSMM_DATATYPE_I8;
}

static int stride_of(const grid *g)
{
    return (int)(g->step / size_of(g->dt));
}

static void add_xsmm_kernel(bench_role role, void (*kernel)(void *), const void *param,
                            size_t bytes)
{
    if (kernel) /* which is called directly, with no wrapper */
        bench_contender("libxsmm", role, kernel, memcpy(bench_alloc(bytes), param, bytes));
}

/* It is column-major, so the factors change places. Narrow ones need b `paired`. */
static void add_xsmm_product(const grid *c, const grid *a, const grid *b)
{
    const libxsmm_datatype in = xsmm_type("", a->dt, a->dt == i8),
                           out = a->dt == i8 ? LIBXSMM_DATATYPE_I32 : xsmm_type("", c->dt, false);
    const libxsmm_gemm_param param = {
        .a.primary = b->data, .b.primary = a->data, .c.primary = c->data};
    add_xsmm_kernel(
        BENCH_PEER,
        (void (*)(void *))libxsmm_dispatch_gemm(
            libxsmm_create_gemm_shape((int)c->cols, (int)c->rows, (int)a->cols, stride_of(b),
                                      stride_of(a), stride_of(c), in, in, out, out),
            LIBXSMM_GEMM_FLAG_BETA_0 | (size_of(a->dt) >= 4 ? 0 : LIBXSMM_GEMM_FLAG_VNNI_A),
            LIBXSMM_GEMM_PREFETCH_NONE),
        &param, sizeof param);
}

/* g is the result and then the sources. It has no integer arithmetic, and converts f64 wrongly. */
static inline void add_xsmm(const char *op, const grid *g)
{
    const struct xsmm_match *match = xsmm_match_for(op);
    if ((!strcmp(op, "tmatmul") || !strcmp(op, "tgemv")) && size_of(g[1].dt) >= 4)
        add_xsmm_product(&g[0], &g[1], &g[2]);
    if (!match)
        return;
    const bool moves = !match->binary && g[0].dt == g[1].dt &&
                       (match->type == LIBXSMM_MELTW_TYPE_UNARY_IDENTITY || !strcmp(op, "ttrans"));
    if (!moves &&
        (!is_float(g[0].dt) || !is_float(g[1].dt) || (g[0].dt == f64) != (g[1].dt == f64)))
        return;
    const grid *whole = moves && match->flags ? &g[0] : &g[1];
    const int rows = (int)whole->rows, cols = (int)whole->cols;
    const libxsmm_datatype in = xsmm_type(op, g[1].dt, moves), out = xsmm_type(op, g[0].dt, moves),
                           compute = moves || g[1].dt == f64 ? in : LIBXSMM_DATATYPE_F32;
    if (match->binary) {
        const libxsmm_meltw_binary_param param = {
            .in0.primary = g[1].data, .in1.primary = g[2].data, .out.primary = g[0].data};
        add_xsmm_kernel(
            BENCH_PEER,
            (void (*)(void *))libxsmm_dispatch_meltw_binary(
                (libxsmm_meltw_binary_type)match->type,
                libxsmm_create_meltw_binary_shape(cols, rows, stride_of(&g[1]), stride_of(&g[2]),
                                                  stride_of(&g[0]), in, in, out, compute),
                match->flags),
            &param, sizeof param);
    } else {
        const libxsmm_meltw_unary_param param = {.in.primary = g[1].data, .out.primary = g[0].data};
        const bool per_row = !moves && match->flags == LIBXSMM_MELTW_FLAG_UNARY_REDUCE_ROWS;
        add_xsmm_kernel(xsmm_role(!strcmp(op, "ttrans"), size_of(g[0].dt)),
                        (void (*)(void *))libxsmm_dispatch_meltw_unary(
                            (libxsmm_meltw_unary_type)match->type,
                            libxsmm_create_meltw_unary_shape(cols, rows, stride_of(&g[1]),
                                                             per_row ? rows : stride_of(&g[0]), in,
                                                             out, compute),
                            match->flags),
                        &param, sizeof param);
    }
}
#else
#define xsmm_match_for(op) NULL
#define add_xsmm(op, g) (void)0
#define add_xsmm_product(c, a, b) (void)(c)
#endif

#endif
