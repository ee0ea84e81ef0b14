/* Google Benchmark for C. A case is one piece of work, and its contenders are ways to do it.
 *
 * Contenders take turns in many short rounds, and a ratio is the median over the rounds, so that
 * a machine whose speed drifts slows both sides of it alike.
 */
#ifndef BENCH_SHIM_H
#define BENCH_SHIM_H

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum {
    BENCH_OURS,
    BENCH_PEER,
    BENCH_PLAIN,
    BENCH_LIMIT,   /* moves as many bytes, but need not give the result, so it is not checked */
    BENCH_FALLBACK /* a peer that has no real kernel for this case, so no mean counts it */
} bench_role;

typedef struct {
    double bytes; /* moved by one run, for GB/s */
    void *data;   /* passed to the three functions */
    void (*reset)(
        void *data); /* make the inputs and spoil the output, before each check; may be null */
    bool (*is_right)(void *data); /* after one run; null checks nothing */
    void (*release)(void *data);  /* after the last round; may be null */
} bench_work;

/** Starts a group of cases, which share targets and a summary. It is optional. */
void bench_group(const char *name);

/** Starts a case. Names are copied, and the other pointers must last until bench_main returns. */
void bench_case(const char *name, bench_work work);
void bench_contender(const char *name, bench_role role, void (*run)(void *), void *argument);

/** Says that each run of this case does its work so many times. Figures are then for one. */
void bench_batch(int times);

/** Says how many floating-point operations one run does. If not 0, the table has GFLOP/s. */
void bench_flops(double count);

/** Reports the speed of `subject` over that of `reference` (null: the fastest peer), across the
 *  group's cases that have both, against floors for the geometric mean and the worst case. A
 *  floor of 0 is no target. Cases where the reference is only a fallback are left out. */
void bench_compare(const char *subject, const char *reference, double mean_floor,
                   double worst_floor);

/** Runs the cases. It takes a part of a case's name, --json FILE, and Google Benchmark's flags,
 *  which --help lists. Returns 1 if an output was wrong, and 2 for bad arguments. */
int bench_main(int argc, char **argv);

/** Zeroed, 64-byte aligned memory for free(). Exits if there is none. */
void *bench_alloc(size_t bytes);

#ifdef __cplusplus
}
#endif

#endif
