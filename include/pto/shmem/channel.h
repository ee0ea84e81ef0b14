/* Channels: the messages that collectives are made of, and the barrier.
 *
 * A rank's region has a ring of PTO_SLOTS_ slots for each sender. The receiver returns a credit
 * for each message that it has read, and the sender waits when it has none. So one collective
 * can follow another with no barrier between them. */
#ifndef PTO_SHMEM_CHANNEL_H_
#define PTO_SHMEM_CHANNEL_H_

#include "wait.h"

/* The wide members come first, so that 32-bit and 64-bit processes agree on the layout. */
typedef struct {
    pto_call_ call;
    uint64_t history; /* the sender's */
    int32_t sequence; /* the number of the message, which is written last */
} pto_slot_header_;

PTO_INLINE_ uint64_t pto_mix_hash_(uint64_t hash, uint64_t word)
{
    hash = (hash ^ word) * 0x9e3779b97f4a7c15U;
    return hash ^ hash >> 32;
}

PTO_INLINE_ uint64_t pto_hash_call_(uint64_t hash, const pto_call_ *call)
{
    hash = pto_mix_hash_(hash, call->count);
    hash = pto_mix_hash_(hash, (uint64_t)(uint32_t)call->root << 32 | (uint32_t)call->variant);
    return pto_mix_hash_(hash, (uint64_t)(call->kind << 20 | call->dtype << 12 | call->combine));
}

/* Gives a call its number, and makes it this rank's activity. The number is stored after the copy,
 * as a wide load right behind a narrow store would stall. */
PTO_INLINE_ void pto_enter_collective_(pto_world *w, pto_call_ *call)
{
    const uint64_t number = w->activity_.call.number + 1;
    w->activity_.call = *call;
    w->activity_.call.number = call->number = number;
    w->activity_.collective = w->activity_.flag_offset = 0;
    w->history_ = pto_hash_call_(w->history_, call);
}

/* The most that a message of a collective holds: whole lines, and so whole elements. */
PTO_INLINE_ size_t pto_slot_data_bytes_(const pto_world *w)
{
    return w->settings_.chunk_bytes / PTO_LINE_ * PTO_LINE_;
}

/* The ranks form a ring. `distance` may be negative, down to minus their number. */
PTO_INLINE_ int pto_rank_ahead_(const pto_world *w, int distance)
{
    return (w->rank_ + w->ranks_ + distance) % w->ranks_;
}

PTO_INLINE_ char *pto_channel_area_(const pto_world *w, int sender)
{
    return w->region_ + PTO_CHANNELS_START_ + (size_t)sender * pto_channel_bytes_(w->settings_);
}

/* The counter, in this rank's region, of how many of its messages `peer` has read. */
PTO_INLINE_ int32_t *pto_credit_from_(const pto_world *w, int peer)
{
    return (int32_t *)(void *)pto_channel_area_(w, peer);
}

PTO_INLINE_ pto_slot_header_ *pto_slot_(const pto_world *w, int sender, uint32_t message)
{
    const size_t slot_bytes = (pto_channel_bytes_(w->settings_) - PTO_LINE_) / PTO_SLOTS_;
    return (pto_slot_header_ *)(void *)(pto_channel_area_(w, sender) + PTO_LINE_ +
                                        message % PTO_SLOTS_ * slot_bytes);
}

PTO_NOINLINE_ pto_status pto_abort_different_calls_(pto_world *w, const pto_call_ *call, int peer,
                                                    const pto_call_ *peers_call)
{
    char mine[PTO_CALL_TEXT_BYTES_], theirs[PTO_CALL_TEXT_BYTES_];
    pto_describe_call_(mine, call);
    pto_describe_call_(theirs, peers_call);
    return pto_world_abort(w, PTO_MISMATCH,
                           "the ranks disagree: rank %d is in %s, but rank %d in %s", w->rank_,
                           mine, peer, theirs);
}

PTO_NOINLINE_ pto_status pto_abort_skipped_call_(pto_world *w, int absent, int caller,
                                                 const pto_call_ *call)
{
    char what[PTO_CALL_TEXT_BYTES_];
    pto_describe_call_(what, call);
    return pto_world_abort(w, PTO_MISMATCH,
                           "the ranks disagree: rank %d took no part in rank %d's %s", absent,
                           caller, what);
}

/* An earlier call may have left its messages unread, in channels that later calls do not use. */
PTO_NOINLINE_ pto_status pto_abort_different_histories_(pto_world *w, const pto_call_ *call,
                                                        int peer)
{
    char what[PTO_CALL_TEXT_BYTES_];
    pto_describe_call_(what, call);
    return pto_world_abort(w, PTO_MISMATCH,
                           "the ranks disagree: ranks %d and %d were in different collectives "
                           "before %s",
                           w->rank_, peer, what);
}

/* Ranks that disagree may exchange no message at all, as when each takes another for the root. So a
 * stalled rank asks what its peer is doing. The wait can never end if the peer is in another call
 * with the same number, or has gone on to a later one without moving the counter. */
PTO_NOINLINE_ pto_status pto_check_stalled_call_(pto_world *w, int peer, const pto_call_ *call,
                                                 const int32_t *counter, uint32_t least)
{
    const pto_call_ theirs = w->transport_->activity_of(w, peer).call;
    if (theirs.number == call->number && memcmp(&theirs, call, sizeof theirs) != 0)
        return pto_abort_different_calls_(w, call, peer, &theirs);
    if (theirs.number > call->number && !pto_has_reached_(counter, least))
        return pto_abort_skipped_call_(w, peer, w->rank_, call);
    return w->failure_;
}

/* A peer that relays may itself be waiting. This follows such waits to a rank that has not entered
 * the collective, and gives `peer` if it finds none. Under MPI each call gets one hop further. */
PTO_NOINLINE_ int pto_find_late_rank_(pto_world *w, int peer, uint64_t number)
{
    enum { pto_most_hops_ = 20 }; /* twice the depth of the deepest tree */
    for (int hop = 0, rank = peer; hop < pto_most_hops_ && rank != w->rank_; hop++) {
        const pto_activity_ theirs = w->transport_->activity_of(w, rank);
        if (theirs.call.number < number)
            return rank;
        if (theirs.call.number > number || !theirs.collective)
            break;
        rank = theirs.peer;
    }
    return peer;
}

/* Waits for a counter that `peer` moves as its part in `call`. */
PTO_INLINE_ pto_status pto_await_counter_(pto_world *w, int peer, const pto_call_ *call,
                                          const int32_t *counter, uint32_t least)
{
    pto_waiter_ waiter = pto_wait_for_(peer);
    w->activity_.peer = peer;
    w->activity_.collective = call->number;
    while (!pto_has_reached_(counter, least)) {
        const pto_status status = pto_back_off_(w, &waiter);
        if (!status && !pto_stall_check_is_due_(&waiter))
            continue;
        if (w->failure_ || pto_check_stalled_call_(w, peer, call, counter, least))
            return w->failure_;
        const int late = w->relays_ ? pto_find_late_rank_(w, peer, call->number) : peer;
        if (status) {
            char what[PTO_CALL_TEXT_BYTES_];
            pto_describe_call_(what, &w->activity_.call);
            return pto_abort_wait_(w, status, status == PTO_TIMED_OUT ? late : peer, what);
        }
    }
    return PTO_OK;
}

PTO_INLINE_ pto_status pto_put_bytes_(pto_world *w, int peer, void *dst, const void *src,
                                      size_t bytes)
{
    pto_transfer_ t;
    pto_start_transfer_(&t, PTO_SET, dst, pto_id_u8_, src, pto_id_u8_);
    t.shape[0] = (int64_t)bytes;
    return bytes ? w->transport_->put(w, peer, &t, true) : PTO_OK;
}

/* Sends one message of at most pto_slot_data_bytes_. If the ring is full, it first waits for the
 * peer to read the oldest message, which may be of an earlier call. */
PTO_NOINLINE_ pto_status pto_send_(pto_world *w, int peer, const pto_call_ *call, const char *data,
                                   size_t bytes)
{
    pto_channel_ *channel = &w->channels_[peer];
    pto_slot_header_ *slot = pto_slot_(w, w->rank_, channel->sent);
    pto_call_ *call_in_slot = &channel->calls[channel->sent % PTO_SLOTS_];
    if (channel->sent - channel->freed == PTO_SLOTS_) {
        if (pto_await_counter_(w, peer, call_in_slot, pto_credit_from_(w, peer),
                               channel->freed + 1))
            return w->failure_;
        channel->freed = (uint32_t)__atomic_load_n(pto_credit_from_(w, peer), __ATOMIC_ACQUIRE);
    }

    /* In a large collective, streaming stores reach another core sooner than cached ones do. */
    if (bytes && w->transport_->region_offset &&
        call->count * (uint64_t)pto_size_of_(call->dtype) >= PTO_STREAM_BYTES) {
        pto_copy_streaming_((char *)slot + PTO_LINE_ + w->transport_->region_offset(w, peer), data,
                            bytes, true);
        pto_finish_streaming_();
        bytes = 0;
    }
    const pto_slot_header_ header = {*call, w->history_, 0};
    if (pto_put_bytes_(w, peer, (char *)slot + PTO_LINE_, data, bytes) ||
        pto_put_bytes_(w, peer, slot, &header, offsetof(pto_slot_header_, sequence)))
        return w->failure_;
    const pto_status status =
        w->transport_->signal(w, peer, PTO_SET, &slot->sequence, (int32_t)++channel->sent, true);
    *call_in_slot = *call;
    return status;
}

/* Waits for a peer's next message, and checks that it is for the same call. The channel's
 * `input` points at its data until pto_release_. */
PTO_NOINLINE_ pto_status pto_receive_(pto_world *w, int peer, const pto_call_ *call)
{
    pto_channel_ *channel = &w->channels_[peer];
    const pto_slot_header_ *slot = pto_slot_(w, peer, channel->received);
    if (pto_await_counter_(w, peer, call, &slot->sequence, channel->received + 1))
        return w->failure_;
    channel->input = (const char *)slot + PTO_LINE_;
    if (memcmp(&slot->call, call, sizeof *call) != 0)
        return pto_abort_different_calls_(w, call, peer, &slot->call);
    return slot->history == w->history_ ? PTO_OK : pto_abort_different_histories_(w, call, peer);
}

/* Frees the slot of the message last received, and returns the credit. */
PTO_INLINE_ pto_status pto_release_(pto_world *w, int peer)
{
    return w->transport_->signal(w, peer, PTO_SET, pto_credit_from_(w, w->rank_),
                                 (int32_t)++w->channels_[peer].received, false);
}

/* Sends `out` to the rank `to` ahead, and receives as many bytes from the rank `from` ahead. A
 * distance of 0 leaves that half out. The halves take turns by chunk, so a ring of ranks cannot
 * block, and `in` may be `out`. */
PTO_NOINLINE_ pto_status pto_hop_(pto_world *w, const pto_call_ *call, int to, const char *out,
                                  int from, char *in, size_t bytes)
{
    const int receiver = pto_rank_ahead_(w, to), sender = pto_rank_ahead_(w, from);
    const size_t chunk = pto_slot_data_bytes_(w);
    for (size_t at = 0; (at == 0 || at < bytes) && !w->failure_; at += chunk) {
        const size_t some = bytes - at < chunk ? bytes - at : chunk;
        if (to && pto_send_(w, receiver, call, some ? out + at : NULL, some))
            break;
        if (!from || pto_receive_(w, sender, call))
            continue;
        if (some)
            memcpy(in + at, w->channels_[sender].input, some);
        pto_release_(w, sender);
    }
    return w->failure_;
}

/* Bruck's all-gather, in the relay buffer: each round doubles the parts that a rank has, from its
 * own on. With empty parts it is the dissemination barrier. */
PTO_NOINLINE_ pto_status pto_relay_allgather_(pto_world *w, const pto_call_ *call, size_t part)
{
    for (int have = 1; have < w->ranks_; have *= 2)
        pto_hop_(w, call, -have, w->relay_, have, w->relay_ + (size_t)have * part,
                 (size_t)pto_min_(have, w->ranks_ - have) * part);
    return w->failure_;
}

/* A barrier that also compares `call` between the ranks. Earlier puts must land first; with two
 * ranks that needs no wait, as the barrier's own message follows them. */
PTO_NOINLINE_ pto_status pto_run_barrier_(pto_world *w, pto_call_ call)
{
    pto_enter_collective_(w, &call);
    if (w->transport_->quiet(w, w->ranks_ == 2 ? 1 - w->rank_ : PTO_ALL_RANKS))
        return w->failure_;
    if (w->relays_)
        return pto_relay_allgather_(w, &call, 0) ? w->failure_ : w->transport_->flush(w);
    PTO_EACH_PEER_ (w, peer)
        if (pto_send_(w, peer, &call, NULL, 0))
            return w->failure_;
    PTO_EACH_PEER_ (w, peer)
        if (pto_receive_(w, peer, &call) || pto_release_(w, peer))
            return w->failure_;
    return w->transport_->flush(w);
}

#endif
