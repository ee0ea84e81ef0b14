/* The softmax example beside oneDNN and a copy. */
#include "../examples/softmax_check.h"
#include "../examples/softmax_kernel.h"
#include "shim.h"

#include <stdio.h>
#include <string.h>

#ifdef HAVE_ONEDNN
#include <dnnl.h>
#endif

typedef struct {
    float *y, *x;
    int64_t m, n;
#ifdef HAVE_ONEDNN
    dnnl_primitive_t primitive;
    dnnl_stream_t stream;
    dnnl_exec_arg_t arguments[2];
#endif
} problem;

static size_t bytes_of(const problem *p)
{
    return (size_t)(p->m * p->n) * sizeof(float);
}

static void reset(void *data)
{
    const problem *p = data;
    fill_logits(p->x, p->m * p->n);
    memset(p->y, 0xff, bytes_of(p));
}

static bool is_right(void *data)
{
    const problem *p = data;
    return is_softmax(p->y, p->x, p->m, p->n);
}

static void ours(void *data)
{
    const problem *p = data;
    softmax(p->y, p->x, p->m, p->n);
}

static void copy(void *data)
{
    const problem *p = data;
    memcpy(p->y, p->x, bytes_of(p));
}

#ifdef HAVE_ONEDNN
static void onednn(void *data)
{
    const problem *p = data;
    dnnl_primitive_execute(p->primitive, p->stream, 2, p->arguments);
    dnnl_stream_wait(p->stream);
}

static void add_onednn(problem *p)
{
    const dnnl_dims_t shape = {p->m, p->n};
    dnnl_engine_t engine;
    dnnl_memory_desc_t matrix;
    dnnl_primitive_desc_t description;
    p->arguments[0].arg = DNNL_ARG_DST;
    p->arguments[1].arg = DNNL_ARG_SRC;
    if (dnnl_engine_create(&engine, dnnl_cpu, 0) ||
        dnnl_stream_create(&p->stream, engine, dnnl_stream_default_flags) ||
        dnnl_memory_desc_create_with_tag(&matrix, 2, shape, dnnl_f32, dnnl_ab) ||
        dnnl_memory_create(&p->arguments[0].memory, matrix, engine, p->y) ||
        dnnl_memory_create(&p->arguments[1].memory, matrix, engine, p->x) ||
        dnnl_softmax_forward_primitive_desc_create(&description, engine, dnnl_forward_inference,
                                                   dnnl_softmax_accurate, matrix, matrix, 1,
                                                   NULL) ||
        dnnl_primitive_create(&p->primitive, description))
        puts("oneDNN refused the softmax");
    else
        bench_contender("oneDNN", BENCH_PEER, onednn, p);
}
#else
#define add_onednn(p) (void)0
#endif

static void add_case(const char *name, int64_t m, int64_t n)
{
    problem *p = bench_alloc(sizeof *p);
    p->m = m;
    p->n = n;
    p->x = bench_alloc(bytes_of(p));
    p->y = bench_alloc(bytes_of(p));
    bench_case(name, (bench_work){2.0 * (double)bytes_of(p), p, reset, is_right, NULL});
    bench_contender("pto", BENCH_OURS, ours, p);
    add_onednn(p);
    bench_contender("memcpy", BENCH_LIMIT, copy, p);
}

int main(int argc, char **argv)
{
    bench_group("softmax, " PTO_BACKEND_NAME);
    add_case("softmax f32 64x128", 64, 128);
    add_case("softmax f32 4096x1024", 4096, 1024);
    bench_compare("pto", "oneDNN", 1.75, 1.75);
    bench_group("softmax at ragged sizes, " PTO_BACKEND_NAME);
    add_case("softmax f32 37x777", 37, 777);
    add_case("softmax f32 501x50", 501, 50);
    add_case("softmax f32 32x1000", 32, 1000);
    add_case("softmax f32 1x49152", 1, 49152);
    bench_compare("pto", "oneDNN", 0, 0);
    return bench_main(argc, argv);
}
