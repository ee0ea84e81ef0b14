/* Slices go in batches, which have long runs in the source. The next batch is prefetched run by
 * run. The kernels and the stores each ask for a few lines now and then, so that memory is read all
 * the while that they work. */
#ifndef PTO_KERNEL_CPU_TRANSPOSE_FETCHING_H_
#define PTO_KERNEL_CPU_TRANSPOSE_FETCHING_H_

#include "matrix.h"

#define PTO_BATCH_RUN_BYTES_ 512
#define PTO_BATCH_BYTES_ 24576 /* so that prefetches have time to arrive */
#define PTO_TURN_BYTES_ 512
#define PTO_MAX_SOURCE_RUNS_ 640

typedef struct {
    int64_t slices, period; /* a batch has so many slices, but ends at a multiple of the period */
    int runs;
    ptrdiff_t run_lines, run[PTO_MAX_SOURCE_RUNS_ + 1]; /* the fetcher looks one past the last */
} pto_batching_;

/* Addresses are numbers here, as they may lie outside the tensor. A prefetch never faults. */
typedef struct {
    uintptr_t line, run_end, corner, run_bytes;
    const ptrdiff_t *run;
    ptrdiff_t due; /* the lines still to fetch during this slice */
} pto_fetcher_;

/* Where each row is a run of its own, so are those of the overhang. */
PTO_INLINE_ void pto_list_overhanging_runs_(const pto_slicing_ *s, const pto_matrix_ *m,
                                            pto_batching_ *b)
{
    const ptrdiff_t extra = m->overhanging_groups * m->height;
    if (b->runs * m->element_bytes == s->run_bytes && b->runs + extra <= PTO_MAX_SOURCE_RUNS_)
        for (ptrdiff_t k = 0; k < extra; k++)
            b->run[b->runs++] = m->row[m->groups * m->height + k];
}

/* Returns false if the runs are too many for the list. */
PTO_NOINLINE_ bool pto_choose_batching_(const pto_permutation_ *p, const pto_slicing_ *s,
                                        const pto_matrix_ *m, uintptr_t src, pto_batching_ *b)
{
    ptrdiff_t run = p->size;
    bool grows = true;
    b->slices = b->period = b->runs = 1;
    b->run[0] = 0;
    for (int n = 0; n < p->rank; n++) {
        const int k = s->by_src[n];
        const pto_axis_ *const axis = &p->axis[k];
        int64_t slices = 1;
        grows = grows && axis->src == run;
        if (grows) {
            const int64_t for_runs = PTO_BATCH_RUN_BYTES_ / (run * s->side[k]);
            const int64_t for_lead = PTO_BATCH_BYTES_ / (b->slices * s->runs * s->run_bytes);
            slices = pto_even_side_(s->along[k], for_runs > for_lead ? for_runs : for_lead,
                                    PTO_LINE_BYTES_);
            b->slices *= slices;
            b->period *= s->along[k];
            grows = slices == s->along[k];
        }
        if (axis->src == run) {
            run *= (ptrdiff_t)pto_min_(slices * s->side[k], axis->extent);
        } else {
            b->runs =
                pto_extend_list_(b->run, b->runs, PTO_MAX_SOURCE_RUNS_, s->side[k], axis->src);
            src |= (uintptr_t)axis->src;
        }
    }
    pto_list_overhanging_runs_(s, m, b);
    b->run[b->runs] = 0;
    b->run_lines = (ptrdiff_t)pto_parts_of_(run, PTO_LINE_BYTES_) +
                   ((src | (uintptr_t)run) % PTO_LINE_BYTES_ != 0);
    return b->runs > 0;
}

/* The number of the first slice after the batch that this one is in. */
PTO_INLINE_ int64_t pto_end_of_batch_(const pto_batching_ *b, int64_t number)
{
    const int64_t in_period = number % b->period;
    return number + pto_min_(b->slices - in_period % b->slices, b->period - in_period);
}

PTO_INLINE_ pto_fetcher_ pto_start_fetching_(const pto_batching_ *b, uintptr_t corner)
{
    const uintptr_t run_bytes = (uintptr_t)b->run_lines * PTO_LINE_BYTES_;
    const pto_fetcher_ f = {corner, corner + run_bytes, corner, run_bytes, b->run, 0};
    return f;
}

/* To the second-level cache, which can have more misses in flight than the first. */
PTO_INLINE_ void pto_fetch_address_(uintptr_t address)
{
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    __builtin_prefetch((const void *)address, 0, 2);
}

PTO_INLINE_ void pto_fetch_line_(pto_fetcher_ *f)
{
    if (f->due == 0)
        return;
    f->due--;
    pto_fetch_address_(f->line);
    f->line += PTO_LINE_BYTES_;
    if (__builtin_expect(f->line == f->run_end, 0)) {
        f->line = f->corner + (uintptr_t) * ++f->run;
        f->run_end = f->line + f->run_bytes;
    }
}

PTO_NOINLINE_ void pto_fetch_lines_(pto_fetcher_ *fetcher, ptrdiff_t lines)
{
    pto_fetcher_ f = *fetcher;
    for (; lines > 0; lines--)
        pto_fetch_line_(&f);
    *fetcher = f;
}

/* A kernel fetches 5 lines for each 8 that it moves, and leaves the rest to the stores. Takes the
 * bytes that it has moved and not yet paid for so, and returns the same. */
PTO_INLINE_ size_t pto_keep_pace_(pto_fetcher_ *f, size_t moved)
{
    const size_t turn = PTO_TURN_BYTES_;
    if (moved >= turn)
        pto_fetch_lines_(f, (ptrdiff_t)(moved / turn * 5));
    return moved % turn;
}

#endif
