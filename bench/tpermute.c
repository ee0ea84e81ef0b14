/* pto_tpermute on whole tensors, beside oneDNN, OpenBLAS, libxsmm, a plain loop and memcpy.
 * The cases named "spread" are seeded, and have only memcpy and oneDNN beside them. */
#include "bare.h"
#include "shim.h"
#include "spread.h"

#include <pto/tpermute.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef HAVE_ONEDNN
#include <dnnl.h>
#endif
#ifdef HAVE_OPENBLAS
#include <cblas.h>
#endif
#include "xsmm.h"

/* Shapes that are in common use, and other dtypes. The spread has only f32. */
static const spec specs[] = {
    {"f32", 4, 2, {4096, 4096}, {1, 0}, 0},
    {"f32", 4, 4, {32, 64, 56, 56}, {0, 2, 3, 1}, 0},
    {"f32", 4, 4, {8, 512, 32, 128}, {0, 2, 1, 3}, 0},
    {"f32", 4, 6, {16, 15, 15, 15, 15, 32}, {5, 4, 3, 2, 1, 0}, 0},
    {"f32", 4, 2, {4096, 4096}, {1, 0}, 16},
    {"f32", 4, 2, {3001, 5003}, {1, 0}, 0},
    {"f32", 4, 4, {32, 56, 56, 64}, {0, 3, 1, 2}, 16},
    {"f32", 4, 4, {64, 3, 224, 224}, {0, 2, 3, 1}, 0},
    {"f32", 4, 3, {256, 256, 256}, {2, 1, 0}, 0},
    {"f32", 4, 8, {8, 8, 8, 8, 8, 8, 8, 8}, {3, 7, 1, 5, 0, 6, 2, 4}, 0},
    {"f32", 4, 2, {1000, 1000}, {1, 0}, 0},
    {"f64", 8, 2, {2048, 3072}, {1, 0}, 0},
    {"bf16", 2, 2, {8192, 4096}, {1, 0}, 0},
    {"bf16", 2, 4, {16, 2048, 16, 64}, {0, 2, 1, 3}, 0},
    {"u8", 1, 2, {8192, 8192}, {1, 0}, 0},
    {"u8", 1, 4, {8, 1080, 1920, 3}, {0, 3, 1, 2}, 0},
};

typedef struct {
    const spec *s;
    char *dst, *src;
    size_t bytes;
    pto_layout to, from;
    int64_t src_stride[PTO_MAX_RANK]; /* along each destination axis */
    int64_t batches, rows, cols;      /* if it is a batch of 2-D transposes; else batches is 0 */
#ifdef HAVE_ONEDNN
    dnnl_primitive_t reorder;
    dnnl_stream_t stream;
    dnnl_exec_arg_t arguments[2];
#endif
#ifdef HAVE_LIBXSMM
    libxsmm_meltwfunction_unary kernel;
#endif
} problem;

/* All cases share two buffers. */
enum { MAX_BYTES = 104 << 20 };

static void ours(void *data)
{
    const problem *p = data;
#define PERMUTE_AS(dt)                                                                             \
    pto_tpermute((pto_##dt *)(void *)p->dst, &p->to, (pto_##dt *)(void *)p->src, &p->from,         \
                 p->s->perm)
    switch (p->s->size) {
    case 1: PERMUTE_AS(u8); break;
    case 2: PERMUTE_AS(bf16); break;
    case 4: PERMUTE_AS(f32); break;
    default: PERMUTE_AS(f64); break;
    }
}

/* Goes through the destination in order, and copies or compares each element. */
BARE bool visit(const problem *p, int64_t size, bool compare)
{
    const int last = p->to.rank - 1;
    const int64_t length = p->to.shape[last], stride = p->src_stride[last];
    char *to = p->dst;
    for (int64_t row = 0; row < (int64_t)p->bytes / size / length; row++) {
        const char *from = p->src;
        for (int64_t k = last - 1, rest = row; k >= 0; rest /= p->to.shape[k--])
            from += rest % p->to.shape[k] * p->src_stride[k] * size;
        for (int64_t c = 0; c < length; c++, to += size)
            if (!compare)
                memcpy(to, from + c * stride * size, (size_t)size);
            else if (memcmp(to, from + c * stride * size, (size_t)size) != 0)
                return false;
    }
    return true;
}

BARE bool visit_by_size(const problem *p, bool compare)
{
    switch (p->s->size) {
    case 1: return visit(p, 1, compare);
    case 2: return visit(p, 2, compare);
    case 4: return visit(p, 4, compare);
    default: return visit(p, 8, compare);
    }
}

static void plain_loop(void *data)
{
    visit_by_size(data, false);
}

static bool is_right(void *data)
{
    return visit_by_size(data, true);
}

static void limit(void *data)
{
    const problem *p = data;
    memcpy(p->dst, p->src, p->bytes);
}

/* Peers that compute on floats may flush subnormals, so no exponent is left at 0. */
static void reset(void *data)
{
    const problem *p = data;
    fill_noise(p->src, p->bytes);
    for (size_t k = (size_t)p->s->size - 1; k < p->bytes; k += (size_t)p->s->size)
        p->src[k] |= 0x20;
    memset(p->dst, 0xff, p->bytes);
}

#ifdef HAVE_ONEDNN
static void onednn(void *data)
{
    const problem *p = data;
    dnnl_primitive_execute(p->reorder, p->stream, 2, p->arguments);
    dnnl_stream_wait(p->stream);
}

static void add_onednn(problem *p)
{
    static const dnnl_data_type_t types[] = {
        [1] = dnnl_u8, dnnl_bf16, [4] = dnnl_f32, [8] = dnnl_f64};
    dnnl_engine_t engine;
    dnnl_memory_desc_t to, from;
    dnnl_primitive_desc_t reorder;
    const dnnl_data_type_t type = types[p->s->size];
    dnnl_dims_t shape = {0}, to_stride = {0}, from_stride = {0};
    memcpy(shape, p->to.shape, sizeof p->to.shape);
    memcpy(to_stride, p->to.stride, sizeof p->to.stride);
    memcpy(from_stride, p->src_stride, sizeof p->src_stride);
    p->arguments[0].arg = DNNL_ARG_TO;
    p->arguments[1].arg = DNNL_ARG_FROM;
    if (dnnl_engine_create(&engine, dnnl_cpu, 0) ||
        dnnl_stream_create(&p->stream, engine, dnnl_stream_default_flags) ||
        dnnl_memory_desc_create_with_strides(&to, p->to.rank, shape, type, to_stride) ||
        dnnl_memory_desc_create_with_strides(&from, p->to.rank, shape, type, from_stride) ||
        dnnl_memory_create(&p->arguments[0].memory, to, engine, p->dst) ||
        dnnl_memory_create(&p->arguments[1].memory, from, engine, p->src) ||
        dnnl_reorder_primitive_desc_create(&reorder, from, engine, to, engine, NULL) ||
        dnnl_primitive_create(&p->reorder, reorder))
        return; /* it has no such reorder */
    bench_contender("oneDNN", BENCH_PEER, onednn, p);
}
#endif

#ifdef HAVE_OPENBLAS
static void openblas(void *data)
{
    const problem *p = data;
    const int rows = (int)p->rows, cols = (int)p->cols;
    for (int64_t at = 0; at < p->batches * rows * cols; at += p->rows * cols)
        if (p->s->size == 4)
            cblas_somatcopy(CblasRowMajor, CblasTrans, rows, cols, 1, (float *)(void *)p->src + at,
                            cols, (float *)(void *)p->dst + at, rows);
        else
            cblas_domatcopy(CblasRowMajor, CblasTrans, rows, cols, 1, (double *)(void *)p->src + at,
                            cols, (double *)(void *)p->dst + at, rows);
}
#endif

#ifdef HAVE_LIBXSMM
static void xsmm(void *data)
{
    const problem *p = data;
    libxsmm_meltw_unary_param param = {0};
    for (size_t at = 0; at < p->bytes; at += p->bytes / (size_t)p->batches) {
        param.in.primary = p->src + at;
        param.out.primary = p->dst + at;
        p->kernel(&param);
    }
}
#endif

/* Finds whether perm keeps some leading axes and rotates the rest. */
static void find_batches(problem *p)
{
    const spec *s = p->s;
    int kept = 0;
    while (s->perm[kept] == kept)
        kept++;
    int64_t batches = 1;
    p->rows = p->cols = 1;
    for (int k = 0; k < s->rank; k++) {
        if (k > kept && s->perm[k] != (s->perm[k - 1] + 1 < s->rank ? s->perm[k - 1] + 1 : kept))
            return;
        *(k < kept ? &batches : k < s->perm[kept] ? &p->rows : &p->cols) *= s->shape[k];
    }
    p->batches = batches;
}

static void describe(char *name, size_t room, const char *prefix, const spec *s)
{
    size_t used = (size_t)snprintf(name, room, "%s%s ", prefix, s->dtype);
    for (int k = 0; k < s->rank; k++)
        used += (size_t)snprintf(name + used, room - used, k ? "x%d" : "%d", (int)s->shape[k]);
    for (int k = 0; k < s->rank; k++)
        used += (size_t)snprintf(name + used, room - used, k ? "%d" : " by %d", s->perm[k]);
    (void)snprintf(name + used, room - used, s->misalignment ? " misaligned" : "");
}

static void add_case(problem *p, const spec *s, bool of_spread, char *dst, char *src)
{
    char name[128];
    int64_t to_shape[PTO_MAX_RANK], to_stride[PTO_MAX_RANK], from_stride[PTO_MAX_RANK];
    int64_t to_count = 1, from_count = 1;
    for (int k = s->rank - 1; k >= 0; k--) {
        to_shape[k] = s->shape[s->perm[k]];
        to_stride[k] = to_count;
        from_stride[k] = from_count;
        to_count *= to_shape[k];
        from_count *= s->shape[k];
    }
    *p = (problem){.s = s,
                   .dst = dst + s->misalignment,
                   .src = src + s->misalignment,
                   .bytes = (size_t)(to_count * s->size),
                   .to = pto_strided(s->rank, to_shape, to_stride),
                   .from = pto_strided(s->rank, s->shape, from_stride)};
    for (int k = 0; k < s->rank; k++)
        p->src_stride[k] = from_stride[s->perm[k]];
    if (!of_spread)
        find_batches(p);

    describe(name, sizeof name, of_spread ? "spread " : "", s);
    bench_case(name, (bench_work){(double)p->bytes, p, reset, is_right, NULL});
    bench_contender("pto", BENCH_OURS, ours, p);
#ifdef HAVE_ONEDNN
    add_onednn(p);
#endif
#ifdef HAVE_OPENBLAS
    if (p->batches && s->size >= 4)
        bench_contender("OpenBLAS", BENCH_PEER, openblas, p);
#endif
#ifdef HAVE_LIBXSMM
    if (p->batches && (p->kernel = xsmm_kernel(true, s->size, (int)p->rows, (int)p->cols)))
        bench_contender("libxsmm", xsmm_role(true, s->size), xsmm, p);
#endif
    if (!of_spread)
        bench_contender("plain loop", BENCH_PLAIN, plain_loop, p);
    bench_contender("memcpy", BENCH_LIMIT, limit, p);
}

int main(int argc, char **argv)
{
    enum { SPREAD = 60 };
    static spec spread[SPREAD];
    static problem problems[sizeof specs / sizeof *specs + SPREAD];
    problem *next = problems;
    char *dst = bench_alloc(MAX_BYTES), *src = bench_alloc(MAX_BYTES);
    bench_group("tpermute, " PTO_BACKEND_NAME);
    for (size_t k = 0; k < sizeof specs / sizeof *specs; k++)
        add_case(next++, &specs[k], false, dst, src);
    bench_compare("pto", NULL, 1.3, 1.3);
    bench_compare("pto", "memcpy", 0, 0);

    bench_group("tpermute on a seeded spread of 64 MiB tensors, " PTO_BACKEND_NAME);
    for (int k = 0; k < SPREAD; k++) {
        spread[k] = spread_case(k);
        add_case(next++, &spread[k], true, dst, src);
    }
    bench_compare("pto", NULL, 0, 0);
    bench_compare("pto", "memcpy", 0.9, 0.7);
    return bench_main(argc, argv);
}
