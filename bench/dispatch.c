/* Dispatched kernels beside the same source built for this CPU alone. For the AVX2 build on a CPU
 * that has more, run it with PTO_MAX_TARGET=avx2, and with CFLAGS for such a CPU. */
#include "../tests/support/support.h"
#include "dispatched/kernels.h"
#include "shim.h"

#include <pto/core.h>

#include <math.h>
#include <stdio.h>
#include <string.h>

enum { BYTES = 256 * 256 * 4, CALLS = 1000 };
typedef enum { AS_f32, AS_bf16, AS_i32, AS_u8 } element;

typedef struct {
    operands o;
    void (*native)(const operands *);
    int count;
    element as;
    char *wanted;
} problem;

static double element_of(const problem *p, const void *y, int k)
{
    switch (p->as) {
    case AS_f32: return ((const float *)y)[k];
    case AS_bf16: return decode_half(((const uint16_t *)y)[k], 7);
    case AS_i32: return ((const int32_t *)y)[k];
    case AS_u8: return ((const uint8_t *)y)[k];
    }
    return NAN;
}

static void reset(void *data)
{
    const problem *p = data;
    p->native(&(operands){p->wanted, p->o.x, p->o.w});
    memset(p->o.y, 0xff, BYTES);
}

/* The tests check each kernel. Here the two builds must agree. */
static bool is_right(void *data)
{
    const problem *p = data;
    const double slack = p->as == AS_f32 ? 1e-4 : p->as == AS_bf16 ? 0.01 : 0;
    for (int k = 0; k < p->count; k++) {
        const double want = element_of(p, p->wanted, k);
        if (!(fabs(element_of(p, p->o.y, k) - want) <= slack * (1 + fabs(want))))
            return false;
    }
    return true;
}

static const void *random_tensor(element as)
{
    void *tensor = bench_alloc(BYTES);
    for (int k = 0; k < BYTES / 4; k++) {
        const float value = (float)(2 * random_fraction() - 1);
        if (as == AS_bf16)
            ((pto_bf16 *)tensor)[k] = pto_bf16_from_f32(value);
        else
            ((float *)tensor)[k] = value;
    }
    return tensor;
}

static void add_case(const char *name, problem given, void (*dispatched)(void *),
                     void (*native)(void *))
{
    problem *p = bench_alloc(sizeof *p);
    *p = given;
    p->o = (operands){bench_alloc(BYTES), random_tensor(p->as), random_tensor(p->as)};
    p->wanted = bench_alloc(BYTES);
    const int size = p->as == AS_u8 ? 1 : p->as == AS_bf16 ? 2 : 4;
    bench_case(name, (bench_work){p->count * size, p, reset, is_right, NULL});
    bench_contender("dispatched", BENCH_OURS, dispatched, p);
    bench_contender("native", BENCH_PEER, native, p);
}

/* The calls are by name, as a program's are. */
#define RUN(function, times)                                                                       \
    static void run_##function(void *data)                                                         \
    {                                                                                              \
        for (int k = 0; k < (times); k++)                                                          \
            function(&((const problem *)data)->o);                                                 \
    }
#define RUN_BOTH(name, ...) RUN(dispatched_##name, 1) RUN(native_##name, 1)
KERNELS(RUN_BOTH)
RUN(dispatched_call, CALLS)
RUN(native_call, CALLS)

#define ADD_CASE(name, rows, cols, dt)                                                             \
    add_case(#name " " #dt " " #rows "x" #cols,                                                    \
             (problem){.native = native_##name, .count = (rows) * (cols), .as = AS_##dt},          \
             run_dispatched_##name, run_native_##name);

int main(int argc, char **argv)
{
    char title[96];
    bench_group("one call, which may take 2 ns more when it is dispatched");
    ADD_CASE(call, 1, 8, f32)
    bench_batch(CALLS);
    (void)snprintf(title, sizeof title, "dispatched to %s, beside %s", dispatched_target(),
                   PTO_BACKEND_NAME);
    bench_group(title);
    KERNELS(ADD_CASE)
    bench_compare("dispatched", "native", 0.97, 0.97);
    return bench_main(argc, argv);
}
