/* The flags with which a rank tells all ranks that it has sent its part of a round.
 *
 * Dispatch and combine are not numbered as collectives are, since ranks may put other calls between
 * their halves in different orders. So ranks that disagree are found only once they wait for each
 * other. */
#ifndef PTO_MOE_FLAGS_H_
#define PTO_MOE_FLAGS_H_

#include "plan.h"

PTO_INLINE_ pto_status pto_moe_raise_flag_(const pto_moe *plan, int64_t flag)
{
    const int64_t one = 1;
    return pto_shmem_grid_signal(plan->world_, PTO_ALL_RANKS, PTO_SET, &plan->flags_, &flag, &one,
                                 (int32_t)plan->round_);
}

PTO_INLINE_ const pto_signal *pto_moe_flag_(const pto_moe *plan, int source, int64_t flag)
{
    return plan->flags_.signals_ + ((int64_t)source * PTO_MOE_FLAGS_ + flag);
}

PTO_INLINE_ bool pto_moe_flag_is_up_(const pto_moe *plan, int source, int64_t flag)
{
    return (uint32_t)__atomic_load_n(&pto_moe_flag_(plan, source, flag)->value_,
                                     __ATOMIC_ACQUIRE) == plan->round_;
}

/* Whether a peer waits for something that this rank has not done, and cannot do while it waits. A
 * rank raises a flag on itself too, so its own copy shows whether it has. That offset means the
 * same on both ranks only if no collective, which could be a free, lies between them. */
PTO_INLINE_ bool pto_moe_is_awaited_by_(const pto_world *w, int peer, const pto_activity_ *theirs)
{
    /* In a collective that relays, it may need this rank without waiting for it directly. */
    if (theirs->call.number > w->activity_.call.number &&
        pto_needs_part_of_(&theirs->call, peer, w->rank_))
        return true;
    if (theirs->peer != w->rank_)
        return false;
    if (!theirs->flag_offset)
        return theirs->collective > w->activity_.call.number;
    return theirs->call.number == w->activity_.call.number &&
           !pto_has_reached_((const int32_t *)(void *)(w->region_ + theirs->flag_offset),
                             theirs->round);
}

/* Ends the world if a rank whose flag is missing is itself waiting for this one. */
PTO_NOINLINE_ pto_status pto_moe_check_stall_(pto_site_ site, const pto_moe *plan, int64_t flag)
{
    pto_world *w = plan->world_;
    PTO_EACH_PEER_ (w, peer) {
        if (pto_moe_flag_is_up_(plan, peer, flag))
            continue;
        const pto_activity_ theirs = w->transport_->activity_of(w, peer);
        if (!pto_moe_is_awaited_by_(w, peer, &theirs) || pto_moe_flag_is_up_(plan, peer, flag))
            continue;
        char what[PTO_CALL_TEXT_BYTES_];
        if (theirs.flag_offset)
            (void)snprintf(what, sizeof what, "another dispatch or combine (round %u)",
                           (unsigned)theirs.round);
        else
            pto_describe_call_(what, &theirs.call);
        return pto_world_abort(w, PTO_MISMATCH,
                               "the ranks disagree: rank %d is in %s (round %u), but rank %d in %s",
                               w->rank_, site.op, (unsigned)plan->round_, peer, what);
    }
    return w->failure_;
}

/* Waits for one flag of every rank. A round cannot be resumed, so any error ends the world. */
PTO_NOINLINE_ pto_status pto_moe_await_flags_(pto_site_ site, const pto_moe *plan, int64_t flag)
{
    pto_world *w = plan->world_;
    pto_waiter_ waiter = pto_wait_for_(0);
    w->activity_.collective = 0;
    w->activity_.round = plan->round_;
    for (int source = 0; source < w->ranks_; source++) {
        waiter.peer = w->activity_.peer = source;
        waiter.peer_left = false;
        w->activity_.flag_offset =
            (uint64_t)((const char *)pto_moe_flag_(plan, source, flag) - w->region_);
        while (!pto_moe_flag_is_up_(plan, source, flag)) {
            const pto_status status = pto_back_off_(w, &waiter);
            if ((status || pto_stall_check_is_due_(&waiter)) &&
                (w->failure_ || pto_moe_check_stall_(site, plan, flag)))
                return w->failure_;
            if (status) {
                char what[PTO_CALL_TEXT_BYTES_];
                (void)snprintf(what, sizeof what, "%s (round %u), which every rank must do in full",
                               site.op, (unsigned)plan->round_);
                return pto_abort_wait_(w, status, source, what);
            }
        }
    }
    return w->failure_;
}

#endif
