/* CUDA's own elementwise loops. On fragments, each of a worker's slots is a job of one element. */
#ifndef PTO_KERNEL_SIMT_ELEMENTWISE_H_
#define PTO_KERNEL_SIMT_ELEMENTWISE_H_

#include "../elementwise/job.h"

/* Fills a tile by chunks, and says so, if its region is all of it. `bits` are an element's. */
PTO_INLINE_ bool pto_try_whole_fill_(const pto_operand_ *t, uint64_t bits)
{
    if (!pto_has_whole_chunks_(t) || t->rows != t->max_rows || t->cols != t->max_cols)
        return false;
    const uint64_t ones = ~(uint64_t)0, mask = ones >> (64 - 8 * t->size),
                   word = (bits & mask) * (ones / mask);
    const uint32_t bytes = (uint32_t)(t->max_rows * t->row_stride_bytes);
    for (uint32_t at = (uint32_t)pto_worker() * PTO_CHUNK_BYTES_; at < bytes;
         at += (uint32_t)pto_workers() * PTO_CHUNK_BYTES_)
        *(ulonglong2 *)(t->data + at) = {word, word};
    return true;
}

/* A fragment gives the extents that it spans, as they must be constants. */
PTO_INLINE_ pto_spread_ pto_join_spread_(pto_spread_ spread, const pto_source_ *s)
{
    if (s->spread.warps) {
        spread.warps = s->spread.warps;
        spread.rows = s->row_stride_bytes ? s->spread.rows : spread.rows;
        spread.cols = s->form == PTO_PER_ELEMENT_ ? s->spread.cols : spread.cols;
    }
    return spread;
}

PTO_INLINE_ pto_spread_ pto_spread_of_plan_(const pto_plan_ *plan)
{
    if (PTO_IN_REGISTERS_(plan->dst.kind))
        return pto_spread_of_(&plan->dst);
    const pto_spread_ region = {(uint32_t)plan->dst.rows, (uint32_t)plan->dst.cols, 0};
    return pto_join_spread_(pto_join_spread_(pto_join_spread_(region, &plan->x), &plan->y),
                            &plan->z);
}

PTO_INLINE_ bool pto_is_in_memory_(const pto_source_ *s)
{
    return s->form != PTO_ONE_VALUE_ && !s->spread.warps;
}

PTO_INLINE_ pto_source_ pto_source_at_(pto_source_ s, ptrdiff_t size, pto_slot_ at)
{
    const ptrdiff_t step = s.form != PTO_PER_ELEMENT_ ? 0 : s.dtype ? pto_size_of_(s.dtype) : size;
    s.data += s.spread.warps ? at.i * s.row_stride_bytes + at.j * step
                             : at.row * s.row_stride_bytes + at.col * step;
    return s;
}

PTO_INLINE_ pto_job_ pto_job_at_(const pto_plan_ *plan, pto_slot_ at)
{
    const ptrdiff_t size = plan->dst.size;
    const pto_job_ job = {pto_slot_address_(&plan->dst, at),
                          0,
                          1,
                          1,
                          pto_source_at_(plan->x, size, at),
                          pto_source_at_(plan->y, size, at),
                          pto_source_at_(plan->z, size, at),
                          PTO_ANY_ORDER_};
    return job;
}

/* A shared destination may hold the row or column that is being broadcast. That is written in a
 * second pass, after a barrier. */
PTO_INLINE_ int pto_pass_of_slot_(const pto_plan_ *plan, pto_slot_ at)
{
    return plan->order != PTO_ANY_ORDER_ && (plan->upwards ? at.row : at.col) == 0;
}

/* Calls body(..., job, slot) for each of this worker's slots. */
#define PTO_SWEEP_PLAN_SLOTS_(plan, body, ...)                                                     \
    do {                                                                                           \
        for (int pass_ = 0; pass_ <= ((plan)->order != PTO_ANY_ORDER_); pass_++) {                 \
            if (pass_)                                                                             \
                pto_sync();                                                                        \
            PTO_SWEEP_SLOTS_(pto_spread_of_plan_(plan), &(plan)->dst, 1, PTO_SLOT_IN_PASS_, plan,  \
                             pass_, body, (__VA_ARGS__));                                          \
        }                                                                                          \
        pto_finish_reading_(&(plan)->dst, pto_is_in_memory_(&(plan)->x) ||                         \
                                              pto_is_in_memory_(&(plan)->y) ||                     \
                                              pto_is_in_memory_(&(plan)->z));                      \
    } while (0)
#define PTO_SLOT_IN_PASS_(plan, pass, body, arguments, at)                                         \
    (pto_pass_of_slot_(plan, at) == (pass) ? body(PTO_OPEN_ arguments, pto_job_at_(plan, at), at)  \
                                           : (void)0)

#endif
