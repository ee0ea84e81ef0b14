/* How every wait passes time: it spins, then yields, then sleeps. Meanwhile it serves the peers,
 * watches for their failure, and keeps a deadline. */
#ifndef PTO_SHMEM_WAIT_H_
#define PTO_SHMEM_WAIT_H_

#include "world.h"

#define PTO_YIELD_SECONDS_ 0.005
#define PTO_LIVENESS_SECONDS_ 0.002
#define PTO_STALL_SECONDS_ 0.02

typedef struct {
    int peer; /* the rank that can end the wait, or PTO_ALL_RANKS if any can */
    unsigned spins;
    double start, last_busy;         /* 0 while it spins, which reads no clock */
    double waited, next_stall_check; /* in seconds since the start */
    bool peer_left;
} pto_waiter_;

/* A wait that does not depend on one peer staying passes the caller's own rank. */
PTO_INLINE_ pto_waiter_ pto_wait_for_(int peer)
{
    const pto_waiter_ waiter = {peer, 0, 0, 0, 0, PTO_STALL_SECONDS_, false};
    return waiter;
}

/* Polls the transport, with a liveness check every PTO_LIVENESS_SECONDS_. True if data is
 * moving. */
PTO_INLINE_ bool pto_progress_(pto_world *w, double now)
{
    const bool check_liveness = now - w->last_liveness_check_ > PTO_LIVENESS_SECONDS_;
    if (check_liveness)
        w->last_liveness_check_ = now;
    return w->transport_->poll(w, check_liveness);
}

/* For PTO_ALL_RANKS, whether all the others have. */
PTO_INLINE_ bool pto_peer_has_left_(const pto_world *w, int peer)
{
    if (peer != PTO_ALL_RANKS)
        return w->transport_->has_left(w, peer);
    for (int rank = 0; rank < w->ranks_; rank++)
        if (rank != w->rank_ && !w->transport_->has_left(w, rank))
            return false;
    return w->ranks_ > 1;
}

/* Call this in a loop while a condition is false. After PTO_OK, test the condition again. Any
 * other result ends the wait, and goes to pto_set_wait_error_ or pto_abort_wait_. */
PTO_NOINLINE_ pto_status pto_back_off_(pto_world *w, pto_waiter_ *waiter)
{
    if (w->failure_)
        return w->failure_;
    /* The condition was still false after the peer had left. Look once for its reason. */
    if (waiter->peer_left) {
        w->transport_->poll(w, false);
        return w->failure_ ? w->failure_ : PTO_PEER_DIED;
    }
    if (waiter->spins < w->spins_) {
        waiter->spins++;
        w->transport_->poll(w, false);
        return PTO_OK;
    }
    const double now = pto_seconds_();
    if (waiter->start == 0)
        waiter->start = waiter->last_busy = now;
    else if (!(now - waiter->start < w->settings_.timeout))
        return PTO_TIMED_OUT;
    waiter->waited = now - waiter->start;
    if (pto_progress_(w, now))
        waiter->last_busy = now;
    waiter->peer_left = pto_peer_has_left_(w, waiter->peer);
    const double idle = now - waiter->last_busy;
    if (idle < PTO_YIELD_SECONDS_)
        sched_yield();
    else
        pto_sleep_((idle < 0.1 ? idle / 100 : 0.001) * w->sleep_scale_);
    return PTO_OK;
}

/* Whether it is time to ask what the awaited peer is doing. That can cost a message, so the pauses
 * in between double, up to a second. */
PTO_INLINE_ bool pto_stall_check_is_due_(pto_waiter_ *waiter)
{
    if (waiter->waited < waiter->next_stall_check)
        return false;
    waiter->next_stall_check = waiter->waited + (waiter->waited < 1 ? waiter->waited : 1);
    return true;
}

/* Whether a counter that wraps has reached `least`. */
PTO_INLINE_ bool pto_has_reached_(const int32_t *counter, uint32_t least)
{
    return (uint32_t)__atomic_load_n(counter, __ATOMIC_ACQUIRE) - least <= INT32_MAX;
}

/* Writes the message of a failed wait. `what` follows the words "waiting for". */
PTO_NOINLINE_ pto_status pto_set_wait_error_(pto_world *w, pto_status status, int peer,
                                             const char *what)
{
    char who[48] = "";
    peer = peer == PTO_ALL_RANKS && w->ranks_ == 2 ? 1 - w->rank_ : peer;
    if (peer != PTO_ALL_RANKS)
        (void)snprintf(who, sizeof who, "; rank %d %s", peer,
                       status == PTO_TIMED_OUT ? "is late" : "has left");
    if (status == PTO_TIMED_OUT)
        return pto_set_error_(w, status, "rank %d timed out after %g s waiting for %s%s", w->rank_,
                              w->settings_.timeout, what, who);
    return pto_set_error_(w, status, "rank %d is waiting in vain for %s%s", w->rank_, what,
                          *who ? who : "; all the others have left");
}

/* The same for a wait in the middle of an op. That op is left half done, so this ends the world. */
PTO_NOINLINE_ pto_status pto_abort_wait_(pto_world *w, pto_status status, int peer,
                                         const char *what)
{
    status = pto_set_wait_error_(w, status, peer, what);
    return pto_world_abort(w, status, "%s", w->error_);
}

#endif
