/* usage: one_op.host COUNT LIBRARY... [the shim's options]
 * Gives each case of the libraries its operands, its peer and a check, and runs them all. */
#include "../xsmm_ops.h"
#include "case.h"

#include <dlfcn.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define EACH_OPERAND(k, j) for (int k = 0; k < MOST_OPERANDS && (j)->of->operands[k].rows; k++)

enum { PAGE = 4096, VIEW_BYTES = 64 };

static void fill_indices(const grid *x, int64_t stride)
{
    const int64_t count = x->rows * x->cols;
    int64_t *order = bench_alloc((size_t)count * sizeof *order);
    for (int64_t k = 0; k < count; k++) {
        const int64_t other = random_between(0, k);
        order[k] = order[other];
        order[other] = k;
    }
    for (int64_t k = 0; k < count; k++) {
        const int64_t partner = order[count - 1 - k],
                      index = partner / x->cols * stride + partner % x->cols;
        set(x, order[k] / x->cols, order[k] % x->cols, index);
    }
    free(order);
}

/* An element of a run of `length` records, whose values fall by random steps. */
static any_number next_in_run(const grid *g, int64_t r, int64_t c, int64_t length)
{
    const int64_t width = 8 / size_of(g->dt);
    if (c % width)
        return 0;
    return (c / width % length ? at(g, r, c - width) : 0) - (any_number)random_between(0, 7) / 4;
}

static any_number some_value(const job *j, int k, int64_t r, int64_t c)
{
    const grid *source = &j->grids[1];
    switch (j->of->operands[k].content) {
    case NUMBERS:
        if (is_storage(j->grids[k].dt)) /* positive and near 1, in each of them */
            return 16 * random_between(3, 4) + random_between(0, 7);
        return is_float(j->grids[k].dt) ? (any_number)random_between(16, 127) / 32
                                        : random_between(1, 7);
    case FACTORS: return 1 + (r == c);
    case SCALARS: return SCALAR;
    case EXPONENTS: return random_between(126, 128);
    case MASK: return random_between(0, 255);
    case COLUMNS: return c;
    case ZEROS: return 0;
    case RUNS: return next_in_run(&j->grids[k], r, c, 32);
    case LIST: return next_in_run(&j->grids[k], r, c, j->grids[k].cols);
    case LENGTHS: return source->cols;
    case OFFSETS: {
        const int64_t first = random_between(0, source->rows - 1) * j->of->operands[k].index_stride;
        return first * size_of(source->dt) + 32 * random_between(0, j->grids[k].cols - 1);
    }
    default: return 1;
    }
}

static void reset(void *data)
{
    job *j = data;
    EACH_OPERAND (k, j) {
        EACH_PLACE (j->grids[k], r, c)
            set(&j->grids[k], r, c, some_value(j, k, r, c));
        if (j->of->operands[k].content == INDICES)
            fill_indices(&j->grids[k], j->of->operands[k].index_stride);
    }
    j->of->bind(j);
}

/* Loosely, as some of libxsmm's kernels are estimates. The tests have the exact bounds. */
static bool is_near(enum dtype dt, any_number got, any_number exact)
{
    return is_float(dt)
               ? fabsl(got - exact) <= fabsl(exact) / 100 || ulps_between(dt, got, exact) <= 1
               : got == wrapped(dt, (any_integer)rintl(exact));
}

static bool is_right(void *data)
{
    const job *j = data;
    EACH_OPERAND (k, j)
        EACH_PLACE (j->grids[k], r, c)
            if (j->of->operands[k].content == RESULT &&
                !is_near(j->grids[k].dt, at(&j->grids[k], r, c),
                         j->of->expected(j->grids, k, r, c)))
                return false;
    return true;
}

/* With room for a dynamic tile's region, and to start each at another place in a page. */
static size_t room_for(const operand *o)
{
    const size_t bytes = (size_t)((o->most_rows * o->stride + o->offset) * size_of(o->dt));
    return (bytes + 256) / PAGE * PAGE + PAGE + 13 * 64UL;
}

static size_t room_for_case(const op_case *c)
{
    size_t room = (size_t)MOST_OPERANDS * VIEW_BYTES;
    for (int k = 0; k < MOST_OPERANDS; k++)
        room += room_for(&c->operands[k]);
    return room;
}

static void add_case(const op_case *c, char *memory)
{
    job *j = bench_alloc(sizeof *j);
    double bytes = 0;
    char *views = memory;
    memory += (size_t)MOST_OPERANDS * VIEW_BYTES;
    *j = (job){.scalar = SCALAR, .of = c};
    EACH_OPERAND (k, j) {
        const operand *o = &c->operands[k];
        const int64_t size = size_of(o->dt);
        j->grids[k] = (grid){.dt = o->dt,
                             .rows = o->rows,
                             .cols = o->cols,
                             .step = o->stride * size,
                             .data = memory + o->offset * size};
        j->operands[k] = views + (ptrdiff_t)k * VIEW_BYTES; /* until `bind` says otherwise */
        bytes += (double)(o->rows * o->cols * size);
        memory += room_for(o);
    }
    bench_case(c->name, (bench_work){bytes, j, reset, is_right, NULL});
    bench_flops(c->flops);
    for (const contender *next = c->contenders; next->name; next++) {
        if (next->role == BENCH_LIMIT)
            add_xsmm(c->op, j->grids);
        bench_contender(next->name, (bench_role)next->role, next->run, j);
    }
}

int main(int argc, char **argv)
{
    const int count = argc > 1 ? (int)strtol(argv[1], NULL, 10) : 0;
    const op_case *const **libraries = bench_alloc((size_t)argc * sizeof *libraries);
    size_t room = 0;
    if (count < 1 || count > argc - 2)
        return 2;
    for (int k = 0; k < count; k++) {
        void *library = dlopen(argv[2 + k], RTLD_NOW);
        if (!library || !(libraries[k] = dlsym(library, "cases"))) {
            (void)fprintf(stderr, "%s\n", dlerror());
            return 1;
        }
        for (const op_case *const *c = libraries[k]; *c; c++)
            room = room_for_case(*c) > room ? room_for_case(*c) : room;
    }
    char *memory = bench_alloc(room);
    for (int k = 0; k < count; k++)
        for (const op_case *const *c = libraries[k]; *c; c++)
            add_case(*c, memory);
    argv[count + 1] = argv[0];
    return bench_main(argc - count - 1, argv + count + 1);
}
