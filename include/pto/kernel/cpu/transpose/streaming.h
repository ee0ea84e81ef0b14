/* Large permutations go slice by slice through a buffer, and from there past the caches. Whole
 * lines of the destination then need not be read first.
 *
 *   slicing.h                the shape of a slice
 *   matrix.h                 where its elements lie
 *   matrix.inc, elements.h   the kernels that move them to the buffer
 *   fetching.h               the prefetches of the source
 */
#ifndef PTO_KERNEL_CPU_TRANSPOSE_STREAMING_H_
#define PTO_KERNEL_CPU_TRANSPOSE_STREAMING_H_

#include "../../../simd/stream.h"
#include "blocking.h"

#if PTO_STREAMS_

#include "elements.h"

typedef struct {
    pto_slicing_ slicing;
    pto_matrix_ matrix;
    pto_batching_ batching;
} pto_stream_plan_;

/* Streaming pays only where both sides have a contiguous axis, and the destination has runs of
 * several whole lines. */
PTO_NOINLINE_ bool pto_plan_streaming_(const pto_permutation_ *p, uintptr_t dst, uintptr_t src,
                                       pto_stream_plan_ *plan)
{
    pto_slicing_ *const s = &plan->slicing;
    pto_sort_by_source_(p, s->by_src);
    if (p->axis[0].dst != p->size || p->axis[s->by_src[0]].src != p->size)
        return false;
    /* A small slice stays in the first-level cache, but its runs must be long to make up for its
     * size. A large one is only for runs that would otherwise be short. */
    int64_t room = PTO_SLICE_BYTES_ / 2;
    for (; room < 2 * PTO_SLICE_BYTES_; room *= 2) {
        pto_choose_sides_(p, room, s);
        if (s->run_bytes > (room < PTO_SLICE_BYTES_ ? 2 * PTO_LONG_RUN_ : PTO_LONG_RUN_ / 3))
            break;
    }
    /* Then shrink it until it fits the buffer and the lists. */
    for (; room >= PTO_SLICE_BYTES_ / 32; room -= room / 4)
        if (pto_choose_slicing_(p, dst, src, room, s) && pto_list_matrix_(p, s, &plan->matrix) &&
            pto_choose_batching_(p, s, &plan->matrix, src, &plan->batching))
            return s->run_bytes >= (ptrdiff_t)2 * PTO_LINE_BYTES_;
    return false;
}

/* Touches the pages that a slice will write and prefetch, and the lines that it writes in part.
 * Misses of the TLB overlap only if they come together. */
PTO_NOINLINE_ void pto_touch_pages_(uintptr_t dst, const pto_slicing_ *s, const pto_slice_ *slice,
                                    const pto_fetcher_ *f)
{
    for (ptrdiff_t run = slice->old_runs; run < s->runs; run++) {
        const uintptr_t corner = dst + (uintptr_t)(slice->dst + s->run[run]);
        const uintptr_t first = corner + (uintptr_t)slice->old_bytes,
                        last = corner + (uintptr_t)s->run_bytes - 1;
        pto_fetch_address_(last);
        if ((first ^ last) >= PTO_PAGE_BYTES_ || (first % PTO_LINE_BYTES_ && !slice->is_overhung))
            pto_fetch_address_(first);
    }
    const ptrdiff_t runs = f->due * PTO_LINE_BYTES_ / (ptrdiff_t)f->run_bytes;
    for (ptrdiff_t run = 1; run < runs; run++)
        pto_fetch_address_(f->corner + (uintptr_t)f->run[run]);
}

/* Part of a cache line. Ordinary stores hold up the streaming ones after them, which matters where
 * a slice has many runs. A lone run may be continued by the next slice, and then they are faster.
 */
PTO_NOINLINE_ void pto_write_part_(const pto_slicing_ *s, char *dst, const char *src,
                                   ptrdiff_t bytes)
{
    ptrdiff_t at = 0;
    (void)s;
#ifdef PTO_STREAMS_WORDS_
    for (; s->runs > 1 && at + 4 <= bytes; at += 4)
        pto_stream_word_(dst + at, src + at);
#endif
    pto_copy_short_(dst + at, src + at, bytes - at);
}

/* Copies a slice from the buffer to the destination. */
PTO_NOINLINE_ void pto_flush_slice_(char *dst, const char *buffer, const pto_slicing_ *s,
                                    const pto_slice_ *slice, pto_fetcher_ *fetcher)
{
    const ptrdiff_t bytes = s->run_bytes - slice->old_bytes;
    const ptrdiff_t streamed_below = slice->overhangs ? bytes : bytes - PTO_LINE_BYTES_ + 1;
    pto_fetcher_ f = *fetcher;
    for (ptrdiff_t run = slice->old_runs; run < s->runs; run++) {
        char *const to = dst + (slice->dst + s->run[run] + slice->old_bytes);
        const char *const from = buffer + (run * s->run_pitch + slice->old_bytes);
        ptrdiff_t at = (ptrdiff_t)(-(uintptr_t)to % PTO_LINE_BYTES_);
        if (at > 0 && !slice->is_overhung)
            pto_write_part_(s, to, from, slice->overhangs || at < bytes ? at : bytes);
        for (; at < streamed_below; at += PTO_LINE_BYTES_) {
            pto_fetch_line_(&f);
            pto_stream_line_(to + at, from + at);
        }
        if (at < bytes)
            pto_write_part_(s, to + at, from + at, bytes - at);
    }
    *fetcher = f;
    pto_fetch_lines_(fetcher, f.due);
}

#endif

#endif
