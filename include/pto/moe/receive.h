/* The receiving stages of dispatch. pto_moe_batch_rows and pto_moe_write_info may come in either
 * order. */
#ifndef PTO_MOE_RECEIVE_H_
#define PTO_MOE_RECEIVE_H_

#include "fan_out.h"
#include "send.h"

/** Waits for every rank's flag. */
#define pto_moe_wait_senders(plan) PTO_MOE_CALL_(wait_senders, plan)

/** pto_moe_count_rows(&plan, &batch) sets the batch's counts and total. */
#define pto_moe_count_rows(...) PTO_MOE_CALL_(count_rows, __VA_ARGS__)

/** pto_moe_batch_rows(&plan, &batch) writes its rows, and pto_moe_write_info(&plan, &batch) its
 * info. */
#define pto_moe_batch_rows(...) PTO_MOE_CALL_(batch_rows, __VA_ARGS__)
#define pto_moe_write_info(...) PTO_MOE_CALL_(write_info, __VA_ARGS__)

PTO_NOINLINE_ pto_status pto_moe_wait_senders_(pto_site_ site, pto_moe *plan)
{
    PTO_MOE_TRY_(pto_moe_enter_(site, plan, PTO_MOE_FLAGGED_, PTO_MOE_WAITED_));
    PTO_MOE_TRY_(pto_moe_await_flags_(site, plan, plan->round_ % 2));
    PTO_EACH_PEER_ (plan->world_, source) {
        const int mine = plan->routes_[PTO_MOE_DTYPE_],
                  theirs = pto_moe_routes_from_(plan, plan->round_, source)[PTO_MOE_DTYPE_];
        if (theirs != mine)
            return pto_world_abort(
                plan->world_, PTO_MISMATCH,
                "the ranks disagree: rank %d dispatches %s in round %u, but rank %d %s",
                pto_rank(plan->world_), pto_name_of_dtype_(mine), (unsigned)plan->round_, source,
                pto_name_of_dtype_(theirs));
    }
    return PTO_OK;
}

/* A pass of a counting sort over the routes that end on this rank. Each advances its expert's
 * cursor. With `record`, it also takes the row that the cursor was at. */
PTO_NOINLINE_ void pto_moe_assign_rows_(pto_moe *plan, bool record)
{
    const int self = pto_rank(plan->world_);
    int32_t *arrival = plan->arrivals_;
    for (int source = 0; source < pto_ranks(plan->world_); source++) {
        const int32_t *routes = pto_moe_routes_from_(plan, plan->round_, source);
        const int32_t slots = routes[PTO_MOE_COUNT_] * plan->routes_per_token_,
                      first = source * (int32_t)plan->config_.max_tokens * plan->routes_per_token_;
        for (int32_t slot = 0; slot < slots; slot++) {
            const int expert = pto_moe_expert_on_(plan, routes[PTO_MOE_SLOTS_ + slot], self);
            if (expert < 0)
                continue;
            const int32_t row = plan->cursors_[expert]++;
            if (!record)
                continue;
            plan->origins_[row] = first + slot;
            *arrival++ = row;
            if (source == self)
                plan->own_rows_[slot] = row;
        }
    }
}

typedef struct {
    int source, k;
    int64_t token, index; /* among the source's tokens, and in the table */
} pto_moe_origin_;

PTO_INLINE_ pto_moe_origin_ pto_moe_origin_of_(const pto_moe *plan, int64_t row)
{
    const int32_t index = plan->origins_[row] / plan->routes_per_token_,
                  tokens = (int32_t)plan->config_.max_tokens;
    const pto_moe_origin_ origin = {index / tokens, plan->origins_[row] % plan->routes_per_token_,
                                    index % tokens, index};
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
                                             : pto_moe_bad_argument_(site, plan);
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

/* The token of the row that arrived at `position`. This rank's own are read from `own_tokens`,
 * unless that is null. */
PTO_INLINE_ const char *pto_moe_arrived_token_(const pto_moe *plan, int64_t position,
                                               const char *own_tokens)
{
    const pto_moe_origin_ origin = pto_moe_origin_of_(plan, plan->arrivals_[position]);
    return own_tokens && origin.source == pto_rank(plan->world_)
               ? own_tokens + (size_t)origin.token * pto_moe_sent_bytes_(plan)
               : pto_moe_table_row_(plan, origin.index);
}

/* Copies a token to all its rows at once. The rows of the first experts, which are read first, stay
 * in the cache, and the rest of a large batch streams to memory. */
PTO_NOINLINE_ void pto_moe_copy_rows_(const pto_moe *plan, char *rows, const char *own_tokens)
{
    pto_fan_ fan;
    fan.bytes = pto_moe_sent_bytes_(plan);
    fan.misses = (size_t)plan->total_ * fan.bytes >= PTO_STREAM_BYTES;
    fan.count = 0;
    fan.next_src = plan->total_ ? pto_moe_arrived_token_(plan, 0, own_tokens) : NULL;
    for (int64_t k = 0; k < plan->total_; k++) {
        const size_t offset = (size_t)plan->arrivals_[k] * fan.bytes;
        const bool is_last = k + 1 == plan->total_;
        fan.src = fan.next_src;
        fan.dst[fan.count] = rows + offset;
        fan.streams[fan.count++] = offset >= PTO_STREAM_BYTES;
        if (!is_last)
            fan.next_src = pto_moe_arrived_token_(plan, k + 1, own_tokens);
        if (is_last || fan.next_src != fan.src || fan.count == PTO_FAN_WIDTH_) {
            pto_fan_out_(&fan);
            fan.count = 0;
        }
    }
    pto_finish_streaming_();
}

/* Checks that a round is received in the form in which it was sent. */
PTO_INLINE_ bool pto_moe_check_format_(pto_site_ site, const pto_moe *plan, bool fp8)
{
    if (!pto_moe_check_plan_(site, plan))
        return false;
    PTO_REQUIRE_(site, fp8 || !plan->fp8_,
                 "this round was sent in fp8; use pto_moe_dispatch_receive_fp8");
    PTO_REQUIRE_(site, !fp8 || plan->fp8_,
                 "this round was not sent in fp8; start it with pto_moe_dispatch_send_fp8");
    return true;
}

PTO_NOINLINE_ pto_status pto_moe_batch_rows_(pto_site_ site, pto_moe *plan, pto_moe_batch *batch)
{
    if (!pto_moe_check_format_(site, plan, false))
        return pto_moe_bad_argument_(site, plan);
    PTO_MOE_TRY_(pto_moe_enter_batch_(site, plan, batch, PTO_MOE_COUNTED_, 0));
    PTO_MOE_TRY_(pto_moe_check_room_(site, plan, batch));
    pto_moe_copy_rows_(plan, (char *)batch->rows, NULL);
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
