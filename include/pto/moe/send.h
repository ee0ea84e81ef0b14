/* The sending stages of dispatch. The three between pto_moe_route and pto_moe_set_flags may come
 * in any order. */
#ifndef PTO_MOE_SEND_H_
#define PTO_MOE_SEND_H_

#include "flags.h"

/** pto_moe_route(&plan, &tokens) starts a round. It checks the ids and the count; a bad one ends
 * the world before anything is sent. The rows must stay as they are until pto_moe_set_flags. */
#define pto_moe_route(...) PTO_MOE_CALL_(route, __VA_ARGS__)

/** The tokens go to routed experts on other ranks, to a shared rank, and to this rank's own. */
#define pto_moe_send_routed(plan) PTO_MOE_CALL_(send_routed, plan)
#define pto_moe_send_shared(plan) PTO_MOE_CALL_(send_shared, plan)
#define pto_moe_copy_local(plan) PTO_MOE_CALL_(copy_local, plan)

/** Tells every rank what this one has sent it. */
#define pto_moe_set_flags(plan) PTO_MOE_CALL_(set_flags, plan)

/** Room for the max_tokens rows of the next dispatch, unless that is in fp8. It is this rank's part
 *  of the table, so tokens that are written there need no local copy. It moves with each dispatch.
 */
PTO_INLINE_ void *pto_moe_token_buffer(const pto_moe *plan)
{
    return pto_moe_table_of_(plan, plan->round_ + 1) +
           (size_t)pto_moe_own_index_(plan) * plan->row_bytes_;
}

PTO_INLINE_ bool pto_moe_check_tokens_(pto_site_ site, const pto_moe *plan, const pto_moe_tokens *t,
                                       bool fp8)
{
    if (!pto_moe_check_plan_(site, plan))
        return false;
    const unsigned done = plan->done_;
    PTO_REQUIRE_(
        site,
        pto_world_status(plan->world_) || !done ||
            (done & PTO_MOE_COUNTED_ && (!(done & PTO_MOE_RETURNED_) || done & PTO_MOE_COMBINED_)),
        "the last round has sent and not received");
    PTO_REQUIRE_(site, t && t->count >= 0,
                 "the tokens are a null pointer, or their count is negative");
    PTO_REQUIRE_(site, t->count == 0 || (t->rows && t->ids),
                 "there are %ld tokens, but their rows or ids are a null pointer", t->count);
    PTO_REQUIRE_(site,
                 t->count == 0 || (!fp8 && t->rows == pto_moe_token_buffer(plan)) ||
                     (uintptr_t)t->rows - (uintptr_t)plan->block_ >=
                         pto_moe_heap_layout_of_(&plan->config_, pto_ranks(plan->world_)).all,
                 "the tokens are in the plan's memory, which peers overwrite; only this round's "
                 "pto_moe_token_buffer may hold them, and not for a dispatch in fp8");
    return true;
}

PTO_NOINLINE_ pto_status pto_moe_start_round_(pto_site_ site, pto_moe *plan,
                                              const pto_moe_tokens *t, bool fp8)
{
    if (!pto_moe_check_tokens_(site, plan, t, fp8))
        return pto_moe_bad_argument_(site, plan);
    const pto_moe_config *c = &plan->config_;
    pto_world *w = plan->world_;
    if (t->count > c->max_tokens)
        return pto_world_abort(w, PTO_OVER_CAPACITY,
                               "%s: rank %d has %lld tokens, but the plan takes at most %lld",
                               site.op, pto_rank(w), (long long)t->count, (long long)c->max_tokens);
    if (pto_world_status(w)) /* MPI may still be reading the routes of the round that failed */
        return pto_world_status(w);
    plan->routes_ = pto_moe_routes_from_(plan, plan->round_ + 1, pto_rank(w));
    plan->routes_[PTO_MOE_COUNT_] = (int32_t)t->count;
    plan->routes_[PTO_MOE_DTYPE_] = fp8 ? PTO_DTYPE_ID(e4m3) : c->dtype;
    int32_t *route = plan->routes_ + PTO_MOE_SLOTS_;
    for (int64_t token = 0; token < t->count; token++) {
        const bool active = !t->active || t->active[token];
        for (int k = 0; k < c->top_k; k++) {
            const int32_t id = active ? t->ids[token * c->top_k + k] : -1;
            if (id < -1 || id >= c->experts)
                return pto_world_abort(w, PTO_BAD_ARGUMENT,
                                       "%s: on rank %d, token %lld has the expert id %d at k = %d; "
                                       "ids are from -1 to %d",
                                       site.op, pto_rank(w), (long long)token, (int)id, k,
                                       c->experts - 1);
            *route++ = id < 0 ? -1 : id + c->shared_ranks * plan->experts_per_rank_;
        }
        if (c->shared_ranks > 0)
            *route++ = active ? pto_rank(w) % c->shared_ranks * plan->experts_per_rank_ : -1;
    }
    plan->tokens_ = (const char *)t->rows;
    plan->fp8_ = fp8;
    plan->round_++;
    plan->done_ = PTO_MOE_ROUTED_;
    return PTO_OK;
}

PTO_INLINE_ pto_status pto_moe_route_(pto_site_ site, pto_moe *plan, const pto_moe_tokens *t)
{
    return pto_moe_start_round_(site, plan, t, false);
}

/* The local expert that a route names on `rank`, or -1. */
PTO_INLINE_ int pto_moe_expert_on_(const pto_moe *plan, int32_t route, int rank)
{
    const int expert = route - rank * plan->experts_per_rank_;
    return expert >= 0 && expert < plan->experts_per_rank_ ? expert : -1;
}

PTO_INLINE_ bool pto_moe_goes_to_(const pto_moe *plan, int64_t token, int rank)
{
    bool goes = false;
    const int32_t *routes = plan->routes_ + PTO_MOE_SLOTS_ + token * plan->routes_per_token_;
    for (int k = 0; k < plan->routes_per_token_; k++)
        goes |= pto_moe_expert_on_(plan, routes[k], rank) >= 0;
    return goes;
}

PTO_INLINE_ pto_status pto_moe_send_run_(const pto_moe *plan, int rank, int64_t first, size_t count)
{
    const int64_t index = pto_moe_own_index_(plan) + first;
    const size_t row = pto_moe_sent_bytes_(plan), scales = pto_moe_scale_bytes_(plan);
    PTO_MOE_TRY_(pto_moe_put_(plan, rank, pto_moe_table_row_(plan, index),
                              plan->tokens_ + (size_t)first * row, count * row));
    return plan->fp8_ ? pto_moe_put_(plan, rank, pto_moe_table_scales_(plan, index),
                                     plan->scales_ + (size_t)first * scales, count * scales)
                      : PTO_OK;
}

/* Puts the tokens that `rank` needs into its table. A token keeps its index there, so
 * consecutive tokens go in one put. */
PTO_NOINLINE_ pto_status pto_moe_send_to_(const pto_moe *plan, int rank)
{
    const int64_t count = plan->routes_[PTO_MOE_COUNT_];
    for (int64_t first = 0, end = 0; first < count; first = ++end) {
        while (end < count && pto_moe_goes_to_(plan, end, rank))
            end++;
        if (end > first)
            PTO_MOE_TRY_(pto_moe_send_run_(plan, rank, first, (size_t)(end - first)));
    }
    return PTO_OK;
}

PTO_INLINE_ pto_status pto_moe_send_routed_(pto_site_ site, pto_moe *plan)
{
    PTO_MOE_TRY_(pto_moe_enter_(site, plan, PTO_MOE_ROUTED_, PTO_MOE_SENT_ROUTED_));
    PTO_EACH_PEER_ (plan->world_, rank)
        if (rank >= plan->config_.shared_ranks)
            PTO_MOE_TRY_(pto_moe_send_to_(plan, rank));
    return PTO_OK;
}

PTO_INLINE_ pto_status pto_moe_send_shared_(pto_site_ site, pto_moe *plan)
{
    PTO_MOE_TRY_(pto_moe_enter_(site, plan, PTO_MOE_ROUTED_, PTO_MOE_SENT_SHARED_));
    const int count = plan->config_.shared_ranks, self = pto_rank(plan->world_);
    return count > 0 && self >= count ? pto_moe_send_to_(plan, self % count) : PTO_OK;
}

PTO_INLINE_ pto_status pto_moe_copy_local_(pto_site_ site, pto_moe *plan)
{
    PTO_MOE_TRY_(pto_moe_enter_(site, plan, PTO_MOE_ROUTED_, PTO_MOE_COPIED_));
    return plan->tokens_ == pto_moe_table_row_(plan, pto_moe_own_index_(plan))
               ? PTO_OK
               : pto_moe_send_to_(plan, pto_rank(plan->world_));
}

PTO_NOINLINE_ pto_status pto_moe_set_flags_(pto_site_ site, pto_moe *plan)
{
    PTO_MOE_TRY_(pto_moe_enter_(site, plan,
                                PTO_MOE_SENT_ROUTED_ | PTO_MOE_SENT_SHARED_ | PTO_MOE_COPIED_,
                                PTO_MOE_FLAGGED_));
    const size_t slots = (size_t)plan->routes_[PTO_MOE_COUNT_] * (size_t)plan->routes_per_token_;
    PTO_EACH_PEER_ (plan->world_, rank)
        PTO_MOE_TRY_(pto_moe_put_(plan, rank, plan->routes_, plan->routes_,
                                  (PTO_MOE_SLOTS_ + slots) * sizeof(int32_t)));
    return pto_moe_raise_flag_(plan, plan->round_ % 2);
}

/* The stages after the route. A caller that needs no local copy marks that one as done. */
PTO_NOINLINE_ pto_status pto_moe_send_all_(pto_site_ site, pto_moe *plan)
{
    PTO_MOE_TRY_(pto_moe_send_routed_(site, plan));
    PTO_MOE_TRY_(pto_moe_send_shared_(site, plan));
    if (!(plan->done_ & PTO_MOE_COPIED_))
        PTO_MOE_TRY_(pto_moe_copy_local_(site, plan));
    return pto_moe_set_flags_(site, plan);
}

PTO_INLINE_ pto_status pto_moe_dispatch_send_(pto_site_ site, pto_moe *plan,
                                              const pto_moe_tokens *tokens)
{
    PTO_MOE_TRY_(pto_moe_route_(site, plan, tokens));
    return pto_moe_send_all_(site, plan);
}

#endif
