/* The direct algorithm, which can run every collective: each sender sends each receiver its
 * part, a chunk at a time, and the receiver copies or reduces what it gets. */
#ifndef PTO_SHMEM_COLLECTIVE_EXCHANGE_H_
#define PTO_SHMEM_COLLECTIVE_EXCHANGE_H_

#include "../../ops/reduce.h"
#include "../channel.h"

#define PTO_REDUCER_IF_(wanted, dt, id, ...) (wanted) == (id) ? pto_reduce_inputs_##dt##_:

typedef void pto_reducer_(int combine, const pto_channel_ *channels, int ranks, char *dst,
                          size_t bytes);

PTO_WARNINGS_OFF_
#define PTO_BODY_ "../../shmem/collective/reduce.inc"
#include "../../core/instantiate/each_dtype.h"
PTO_WARNINGS_ON_

PTO_INLINE_ pto_reducer_ *pto_reducer_for_(int dtype)
{
    return PTO_ARITHMETIC_TABLE_(PTO_REDUCER_IF_, dtype) NULL;
}

/* A collective's pattern. `sender` and `receiver` are each one rank or PTO_ALL_RANKS. A part has
 * `bytes` bytes, and a stride is the distance between the parts of two ranks, or 0 if the buffer
 * holds only one. */
typedef struct {
    int sender, receiver;
    char *dst;
    const char *src;
    size_t bytes, dst_stride, src_stride;
} pto_exchange_;

PTO_INLINE_ bool pto_is_among_(int rank, int chosen)
{
    return chosen == PTO_ALL_RANKS || chosen == rank;
}

PTO_INLINE_ pto_exchange_ pto_exchange_of_(const pto_call_ *call, void *dst, const void *src)
{
    const int kind = call->kind;
    const size_t bytes = (size_t)call->count * (size_t)pto_size_of_(call->dtype);
    const bool from_root = kind == pto_call_broadcast_ || kind == pto_call_scatter_;
    const pto_exchange_ exchange = {
        from_root ? call->root : PTO_ALL_RANKS,
        from_root ? PTO_ALL_RANKS : call->root,
        (char *)dst,
        (const char *)src,
        bytes,
        kind == pto_call_gather_ || kind == pto_call_allgather_ || kind == pto_call_alltoall_
            ? bytes
            : 0,
        kind == pto_call_scatter_ || kind == pto_call_reduce_scatter_ || kind == pto_call_alltoall_
            ? bytes
            : 0};
    return exchange;
}

/* Whether `rank` cannot finish a call before `other` has entered it. */
PTO_INLINE_ bool pto_needs_part_of_(const pto_call_ *call, int rank, int other)
{
    const pto_exchange_ exchange = pto_exchange_of_(call, NULL, NULL);
    return pto_is_among_(rank, exchange.receiver) && pto_is_among_(other, exchange.sender);
}

PTO_INLINE_ bool pto_check_exchange_(pto_site_ site, const pto_world *w, const pto_call_ *call,
                                     const pto_exchange_ *f)
{
    const int kind = call->kind;
    if (!pto_check_peer_(site, w, call->root,
                         kind != pto_call_broadcast_ && kind != pto_call_gather_ &&
                             kind != pto_call_scatter_ && kind != pto_call_reduce_))
        return false;
    PTO_REQUIRE_(site,
                 call->count < (uint64_t)1 << 50 &&
                     call->count * (uint64_t)pto_size_of_(call->dtype) *
                             (f->dst_stride || f->src_stride ? (uint64_t)w->ranks_ : 1) <=
                         SIZE_MAX / 2,
                 "%ld is no count of elements", (int64_t)call->count);
    const bool sends = pto_is_among_(w->rank_, f->sender) && f->bytes,
               receives = pto_is_among_(w->rank_, f->receiver) && f->bytes;
    PTO_REQUIRE_(site, (f->src || !sends) && (f->dst || !receives),
                 "a buffer that this rank needs is a null pointer");
    const uintptr_t dst = (uintptr_t)f->dst, src = (uintptr_t)f->src, rank = (uintptr_t)w->rank_,
                    others = (uintptr_t)w->ranks_ - 1;
    PTO_REQUIRE_(site,
                 !sends || !receives || dst + rank * f->dst_stride == src + rank * f->src_stride ||
                     dst >= src + others * f->src_stride + f->bytes ||
                     src >= dst + others * f->dst_stride + f->bytes,
                 "the buffers overlap, and this rank's own parts of them are not at one address");
    return true;
}

/* Exchanges the bytes from `at` to `at + bytes` of every part. With no `reducer` it copies them. */
PTO_INLINE_ pto_status pto_exchange_chunk_(pto_world *w, const pto_call_ *call,
                                           const pto_exchange_ *f, size_t at, size_t bytes,
                                           pto_reducer_ *reducer)
{
    const int self = w->rank_;
    const bool sends = pto_is_among_(self, f->sender), receives = pto_is_among_(self, f->receiver);
    PTO_EACH_PEER_ (w, peer)
        if (sends && pto_is_among_(peer, f->receiver) &&
            pto_send_(w, peer, call, bytes ? f->src + (at + (size_t)peer * f->src_stride) : NULL,
                      bytes))
            return w->failure_;
    if (!receives)
        return PTO_OK;
    if (sends && bytes) {
        w->channels_[self].input = f->src + (at + (size_t)self * f->src_stride);
        if (!reducer && f->dst + (at + (size_t)self * f->dst_stride) != w->channels_[self].input)
            memcpy(f->dst + (at + (size_t)self * f->dst_stride), w->channels_[self].input, bytes);
    }
    PTO_EACH_PEER_ (w, peer) {
        if (pto_is_among_(peer, f->sender) && pto_receive_(w, peer, call))
            return w->failure_;
        if (pto_is_among_(peer, f->sender) && !reducer && bytes)
            memcpy(f->dst + (at + (size_t)peer * f->dst_stride), w->channels_[peer].input, bytes);
    }
    if (reducer && bytes)
        reducer(call->combine, w->channels_, w->ranks_, f->dst + at, bytes);
    PTO_EACH_PEER_ (w, peer)
        if (pto_is_among_(peer, f->sender))
            pto_release_(w, peer);
    return w->failure_;
}

#endif
