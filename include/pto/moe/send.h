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

PTO_INLINE_ bool pto_moe_check_tokens_(pto_site_ site, const pto_moe *plan, const pto_moe_tokens *t)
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
    return true;
}

PTO_NOINLINE_ pto_status pto_moe_route_(pto_site_ site, pto_moe *plan, const pto_moe_tokens *t)
{
    if (!pto_moe_check_tokens_(site, plan, t))
        return pto_bad_argument_(site, plan ? plan->world_ : NULL);
    const pto_moe_config *c = &plan->config_;
    pto_world *w = plan->world_;
    if (t->count > c->max_tokens)
        return pto_world_abort(w, PTO_OVER_CAPACITY,
                               "%s: rank %d has %lld tokens, but the plan takes at most %lld",
                               site.op, pto_rank(w), (long long)t->count, (long long)c->max_tokens);
    int32_t *route = plan->routes_;
    *route++ = (int32_t)t->count;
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
    plan->round_++;
    plan->done_ = PTO_MOE_ROUTED_;
    return pto_world_status(w);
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
    for (int k = 0; k < plan->routes_per_token_; k++)
        goes |= pto_moe_expert_on_(plan, plan->routes_[1 + token * plan->routes_per_token_ + k],
                                   rank) >= 0;
    return goes;
}

/* Puts the tokens that `rank` needs into its inbox. A token keeps its index there, so
 * consecutive tokens go in one put. */
PTO_NOINLINE_ pto_status pto_moe_send_to_(const pto_moe *plan, int rank)
{
    const int64_t count = plan->routes_[0];
    for (int64_t first = 0, end = 0; first < count; first = ++end) {
        while (end < count && pto_moe_goes_to_(plan, end, rank))
            end++;
        if (end > first)
            PTO_MOE_TRY_(pto_moe_put_(plan, rank,
                                      pto_moe_inbox_row_(plan, pto_rank(plan->world_), first),
                                      plan->tokens_ + (size_t)first * plan->row_bytes_,
                                      (size_t)(end - first) * plan->row_bytes_));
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
    const int shared = plan->config_.shared_ranks, self = pto_rank(plan->world_);
    return shared > 0 && self >= shared ? pto_moe_send_to_(plan, self % shared) : PTO_OK;
}

PTO_INLINE_ pto_status pto_moe_copy_local_(pto_site_ site, pto_moe *plan)
{
    PTO_MOE_TRY_(pto_moe_enter_(site, plan, PTO_MOE_ROUTED_, PTO_MOE_COPIED_));
    return pto_moe_send_to_(plan, pto_rank(plan->world_));
}

PTO_NOINLINE_ pto_status pto_moe_set_flags_(pto_site_ site, pto_moe *plan)
{
    PTO_MOE_TRY_(pto_moe_enter_(site, plan,
                                PTO_MOE_SENT_ROUTED_ | PTO_MOE_SENT_SHARED_ | PTO_MOE_COPIED_,
                                PTO_MOE_FLAGGED_));
    const size_t bytes =
        (1 + (size_t)plan->routes_[0] * (size_t)plan->routes_per_token_) * sizeof(int32_t);
    for (int rank = 0; rank < pto_ranks(plan->world_); rank++)
        PTO_MOE_TRY_(pto_moe_put_(plan, rank, pto_moe_inbox_(plan, pto_rank(plan->world_)),
                                  plan->routes_, bytes));
    return pto_moe_raise_flag_(plan, plan->round_ % 2);
}

#endif
