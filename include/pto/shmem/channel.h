/* Channels: the messages that collectives are made of, and the barrier.
 *
 * A rank's region has a ring of PTO_SLOTS_ slots for each sender. The receiver returns a credit
 * for each message that it has read, and the sender waits when it has none. So one collective
 * can follow another with no barrier between them. */
#ifndef PTO_SHMEM_CHANNEL_H_
#define PTO_SHMEM_CHANNEL_H_

#include "wait.h"

/* clang-format off */
#define PTO_COLLECTIVES_(X)                                                                        \
    X(barrier) X(alloc) X(grid_alloc) X(free) X(broadcast) X(gather) X(scatter) X(allgather)       \
    X(alltoall) X(reduce) X(reduce_scatter) X(allreduce)
/* clang-format on */
#define PTO_COLLECTIVE_ID_(name) pto_call_##name##_,
#define PTO_COLLECTIVE_NAME_(name) "pto_shmem_" #name,
enum { PTO_COLLECTIVES_(PTO_COLLECTIVE_ID_) };

/* What a rank thinks it is doing. Every message carries it, so that a disagreement shows. */
typedef struct {
    uint64_t count;
    uint32_t number;
    int32_t kind, dtype, root, combine, variant; /* for a grid, the last is a hash of its shapes */
} pto_call_;

/* The call comes first, so that 32-bit and 64-bit processes agree on the layout. */
typedef struct {
    pto_call_ call;
    int32_t sequence; /* the number of the message, which is written last */
} pto_slot_header_;

PTO_INLINE_ pto_call_ pto_make_call_(int kind, int dtype, uint64_t count, int root, int combine)
{
    const pto_call_ call = {count, 0, kind, dtype, root, combine, 0};
    return call;
}

#define PTO_DTYPE_NAME_(unused, dt, id, ...) #dt,

PTO_NOINLINE_ void pto_describe_call_(char *text, size_t room, const pto_call_ *call)
{
    static const char *const names[] = {PTO_COLLECTIVES_(PTO_COLLECTIVE_NAME_)};
    static const char *const dtypes[] = {"", PTO_DTYPE_TABLE_(PTO_DTYPE_NAME_, ~)};
    static const char *const combines[] = {"", ", PTO_ADD", ", PTO_MAX", ", PTO_MIN"};
    char size[64] = "", detail[32] = "";
    if (call->kind != pto_call_barrier_)
        (void)snprintf(size, sizeof size,
                       call->kind == pto_call_free_ ? " at offset %llu%s" : " of %llu %s",
                       (unsigned long long)call->count,
                       call->kind < pto_call_free_ ? "bytes" : dtypes[call->dtype]);
    if (call->kind == pto_call_grid_alloc_)
        (void)snprintf(detail, sizeof detail, ", shapes hashed as %x", (unsigned)call->variant);
    else if (call->root != PTO_ALL_RANKS)
        (void)snprintf(detail, sizeof detail, ", root %d", call->root);
    else if (call->variant)
        (void)snprintf(detail, sizeof detail, ", in two shots");
    (void)snprintf(text, room, "%s%s%s%s (collective %u)", names[call->kind], size,
                   combines[call->combine - PTO_SET], detail, call->number);
}

PTO_INLINE_ char *pto_channel_area_(const pto_world *w, int sender)
{
    return w->region_ + (size_t)PTO_LOCKS_ * PTO_LINE_ +
           (size_t)sender * pto_channel_bytes_(w->settings_);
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

/* Waits for a count that wraps to reach `least`. */
PTO_INLINE_ pto_status pto_await_count_(pto_world *w, int peer, const pto_call_ *call,
                                        const int32_t *count, uint32_t least)
{
    pto_waiter_ waiter = pto_wait_for_(peer);
    while ((uint32_t)__atomic_load_n(count, __ATOMIC_ACQUIRE) - least > INT32_MAX) {
        const pto_status status = pto_back_off_(w, &waiter);
        if (status) {
            char what[128];
            pto_describe_call_(what, sizeof what, call);
            return pto_abort_wait_(w, status, peer, what);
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

PTO_NOINLINE_ pto_status pto_send_(pto_world *w, int peer, const pto_call_ *call, const char *data,
                                   size_t bytes)
{
    pto_channel_ *channel = &w->channels_[peer];
    pto_slot_header_ *slot = pto_slot_(w, w->rank_, channel->sent);
    if (channel->sent - channel->freed == PTO_SLOTS_) {
        if (pto_await_count_(w, peer, call, pto_credit_from_(w, peer), channel->freed + 1))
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
    if (pto_put_bytes_(w, peer, (char *)slot + PTO_LINE_, data, bytes) ||
        pto_put_bytes_(w, peer, &slot->call, call, sizeof *call))
        return w->failure_;
    return w->transport_->signal(w, peer, PTO_SET, &slot->sequence, (int32_t)++channel->sent, true);
}

/* Waits for a peer's next message, and checks that it is for the same call. The channel's
 * `input` points at its data until pto_release_. */
PTO_NOINLINE_ pto_status pto_receive_(pto_world *w, int peer, const pto_call_ *call)
{
    pto_channel_ *channel = &w->channels_[peer];
    const pto_slot_header_ *slot = pto_slot_(w, peer, channel->received);
    if (pto_await_count_(w, peer, call, &slot->sequence, channel->received + 1))
        return w->failure_;
    channel->input = (const char *)slot + PTO_LINE_;
    if (memcmp(&slot->call, call, sizeof *call) == 0)
        return PTO_OK;
    char mine[128], theirs[128];
    pto_describe_call_(mine, sizeof mine, call);
    pto_describe_call_(theirs, sizeof theirs, &slot->call);
    return pto_world_abort(w, PTO_MISMATCH,
                           "the ranks disagree: rank %d is in %s, but rank %d in %s", w->rank_,
                           mine, peer, theirs);
}

/* Frees the slot of the message last received, and returns the credit. */
PTO_INLINE_ pto_status pto_release_(pto_world *w, int peer)
{
    return w->transport_->signal(w, peer, PTO_SET, pto_credit_from_(w, w->rank_),
                                 (int32_t)++w->channels_[peer].received, false);
}

/* A barrier that also compares `call` between the ranks. Earlier puts must land first; with two
 * ranks that needs no wait, as the barrier's own message follows them. */
PTO_NOINLINE_ pto_status pto_run_barrier_(pto_world *w, pto_call_ call)
{
    call.number = ++w->collectives_;
    if (w->transport_->quiet(w, w->ranks_ == 2 ? 1 - w->rank_ : PTO_ALL_RANKS))
        return w->failure_;
    PTO_EACH_PEER_ (w, peer)
        if (pto_send_(w, peer, &call, NULL, 0))
            return w->failure_;
    PTO_EACH_PEER_ (w, peer)
        if (pto_receive_(w, peer, &call) || pto_release_(w, peer))
            return w->failure_;
    return w->transport_->flush(w);
}

#endif
