/* The receiving stages of dispatch. pto_moe_batch_rows and pto_moe_write_info may come in either
 * order. */
#ifndef PTO_MOE_RECEIVE_H_
#define PTO_MOE_RECEIVE_H_

#include "send.h"

/** Waits for every rank's flag. */
#define pto_moe_wait_senders(plan) PTO_MOE_CALL_(wait_senders, plan)

/** pto_moe_count_rows(&plan, &batch) sets the batch's counts and total. */
#define pto_moe_count_rows(...) PTO_MOE_CALL_(count_rows, __VA_ARGS__)

/** pto_moe_batch_rows(&plan, &batch) writes its rows, and pto_moe_write_info(&plan, &batch) its
 * info. */
#define pto_moe_batch_rows(...) PTO_MOE_CALL_(batch_rows, __VA_ARGS__)
#define pto_moe_write_info(...) PTO_MOE_CALL_(write_info, __VA_ARGS__)

PTO_INLINE_ pto_status pto_moe_wait_senders_(pto_site_ site, pto_moe *plan)
{
    PTO_MOE_TRY_(pto_moe_enter_(site, plan, PTO_MOE_FLAGGED_, PTO_MOE_WAITED_));
    return pto_moe_await_flags_(site, plan, plan->round_ % 2);
}

/* A pass of a counting sort over the routes that end on this rank. Each advances its expert's
 * cursor. With `record`, it also takes the row that the cursor was at. */
PTO_NOINLINE_ void pto_moe_assign_rows_(pto_moe *plan, bool record)
{
    const int self = pto_rank(plan->world_);
    for (int source = 0; source < pto_ranks(plan->world_); source++) {
        const int32_t *routes = (const int32_t *)(void *)pto_moe_inbox_(plan, source);
        for (int64_t slot = 0, slots = (int64_t)routes[0] * plan->routes_per_token_; slot < slots;
             slot++) {
            const int expert = pto_moe_expert_on_(plan, routes[1 + slot], self);
            if (expert < 0)
                continue;
            const int32_t row = plan->cursors_[expert]++;
            if (record)
                plan->origins_[row] =
                    source * plan->config_.max_tokens * plan->routes_per_token_ + slot;
            if (record && source == self)
                plan->own_rows_[slot] = row;
        }
    }
}

typedef struct {
    int source, k;
    int64_t token;
} pto_moe_origin_;

PTO_INLINE_ pto_moe_origin_ pto_moe_origin_of_(const pto_moe *plan, int64_t row)
{
    const int64_t token = plan->origins_[row] / plan->routes_per_token_;
    const pto_moe_origin_ origin = {(int)(token / plan->config_.max_tokens),
                                    (int)(plan->origins_[row] % plan->routes_per_token_),
                                    token % plan->config_.max_tokens};
    return origin;
}

PTO_INLINE_ bool pto_moe_check_batch_(pto_site_ site, const pto_moe_batch *batch)
{
    PTO_REQUIRE_(site, batch && batch->counts && (batch->rows || batch->capacity <= 0),
                 "the batch, its counts or its rows are a null pointer");
    return true;
}

/* Begins a stage that writes to the batch. */
PTO_INLINE_ pto_status pto_moe_enter_batch_(pto_site_ site, pto_moe *plan,
                                            const pto_moe_batch *batch, unsigned before,
                                            unsigned stage)
{
    return pto_moe_check_batch_(site, batch) ? pto_moe_enter_(site, plan, before, stage)
                                             : pto_bad_argument_(site, plan ? plan->world_ : NULL);
}

PTO_INLINE_ pto_status pto_moe_check_room_(pto_site_ site, const pto_moe *plan,
                                           const pto_moe_batch *batch)
{
    if (plan->total_ <= batch->capacity)
        return PTO_OK;
    return pto_world_abort(plan->world_, PTO_OVER_CAPACITY,
                           "%s: rank %d is sent %lld rows, but its batch has room for %lld",
                           site.op, pto_rank(plan->world_), (long long)plan->total_,
                           (long long)batch->capacity);
}

PTO_NOINLINE_ pto_status pto_moe_count_rows_(pto_site_ site, pto_moe *plan, pto_moe_batch *batch)
{
    PTO_MOE_TRY_(pto_moe_enter_batch_(site, plan, batch, PTO_MOE_WAITED_, PTO_MOE_COUNTED_));
    const int experts = pto_moe_local_experts(plan);
    memset(plan->cursors_, 0, (size_t)experts * sizeof(int32_t));
    pto_moe_assign_rows_(plan, false);
    plan->total_ = 0;
    for (int expert = 0; expert < experts; expert++)
        plan->total_ += plan->cursors_[expert];
    PTO_MOE_TRY_(pto_moe_check_room_(site, plan, batch));
    for (int expert = 0, first = 0; expert < experts; first += batch->counts[expert++]) {
        batch->counts[expert] = plan->cursors_[expert];
        plan->cursors_[expert] = first;
    }
    pto_moe_assign_rows_(plan, true);
    batch->total = plan->total_;
    return PTO_OK;
}

PTO_NOINLINE_ pto_status pto_moe_batch_rows_(pto_site_ site, pto_moe *plan, pto_moe_batch *batch)
{
    PTO_MOE_TRY_(pto_moe_enter_batch_(site, plan, batch, PTO_MOE_COUNTED_, 0));
    PTO_MOE_TRY_(pto_moe_check_room_(site, plan, batch));
    const bool streams = (size_t)plan->total_ * plan->row_bytes_ >= PTO_STREAM_BYTES;
    for (int64_t row = 0; row < plan->total_; row++) {
        const pto_moe_origin_ origin = pto_moe_origin_of_(plan, row);
        pto_copy_streaming_((char *)batch->rows + (size_t)row * plan->row_bytes_,
                            pto_moe_inbox_row_(plan, origin.source, origin.token), plan->row_bytes_,
                            streams);
    }
    pto_finish_streaming_();
    return PTO_OK;
}

PTO_NOINLINE_ pto_status pto_moe_write_info_(pto_site_ site, pto_moe *plan, pto_moe_batch *batch)
{
    PTO_MOE_TRY_(pto_moe_enter_batch_(site, plan, batch, PTO_MOE_COUNTED_, 0));
    PTO_MOE_TRY_(pto_moe_check_room_(site, plan, batch));
    for (int64_t row = 0; batch->info && row < plan->total_; row++) {
        const pto_moe_origin_ origin = pto_moe_origin_of_(plan, row);
        batch->info[3 * row] = origin.source;
        batch->info[3 * row + 1] = (int32_t)origin.token;
        batch->info[3 * row + 2] = origin.k;
    }
    return PTO_OK;
}

#endif
