/* Collectives. Every rank calls each, in one order, with the same count, dtype, root and combine.
 *
 * Buffers are dense, of any dtype and in any memory. `count` is the elements of one rank's part.
 * `combine` is PTO_ADD, PTO_MAX or PTO_MIN. */
#ifndef PTO_SHMEM_COLLECTIVE_COLLECTIVES_H_
#define PTO_SHMEM_COLLECTIVE_COLLECTIVES_H_

#include "../../core/variant.h"
#include "../copy.h"
#include "relay.h"
#include "two_shot.h"

/** PTO_ALLREDUCE_VARIANTS(X[, extra...]): X(variant[, extra...]) for each variant. */
#define PTO_ALLREDUCE_VARIANTS(...)                                                                \
    PTO_VARIANT_(PTO_ALLREDUCE_ONE_SHOT, __VA_ARGS__)                                              \
    PTO_VARIANT_(PTO_ALLREDUCE_TWO_SHOT, __VA_ARGS__)

enum { PTO_ALLREDUCE_DEFAULT = 0x300, PTO_ALLREDUCE_VARIANTS(PTO_ENUMERATOR_) PTO_ALLREDUCE_END_ };

/** Returns when every rank has called it, and all that they put or signalled before has landed. */
#define pto_shmem_barrier(w) pto_must_use_(pto_barrier_(PTO_SITE_("pto_shmem_barrier"), w))

/** Every rank's data becomes root's. */
#define pto_shmem_broadcast(w, root, data, count)                                                  \
    PTO_CHECKED_CALL_(PTO_ASSERT_WRITABLE_MEMORY_("pto_shmem_broadcast", data);                    \
                      PTO_ASSERT_TYPED_POINTER_("pto_shmem_broadcast", data);                      \
                      void *pto_data_ = PTO_IN_GLOBAL_(data); pto_run_collective_(                 \
                          PTO_SITE_("pto_shmem_broadcast"), w,                                     \
                          pto_make_call_(pto_call_broadcast_, (int)PTO_DTYPE_AT_(, data),          \
                                         (uint64_t)(count), root, PTO_SET),                        \
                          pto_data_, pto_data_, NULL))

/** Part r of dst becomes rank r's src: on root, or on every rank. src may be its own part of dst.
 */
#define pto_shmem_gather(w, root, dst, src, count)                                                 \
    PTO_COPYING_COLLECTIVE_(gather, w, root, dst, src, count)
#define pto_shmem_allgather(w, dst, src, count)                                                    \
    PTO_COPYING_COLLECTIVE_(allgather, w, PTO_ALL_RANKS, dst, src, count)

/** Rank r's dst becomes part r of root's src. dst may be its own part of src. */
#define pto_shmem_scatter(w, root, dst, src, count)                                                \
    PTO_COPYING_COLLECTIVE_(scatter, w, root, dst, src, count)

/** Part r of rank s's dst becomes part s of rank r's src. dst may be src. */
#define pto_shmem_alltoall(w, dst, src, count)                                                     \
    PTO_COPYING_COLLECTIVE_(alltoall, w, PTO_ALL_RANKS, dst, src, count)

/** dst becomes every rank's src, combined in the order of the ranks: on root, or on every rank. f16
 *  and bf16 are combined in f32 and rounded once. dst may be src. */
#define pto_shmem_reduce(w, root, combine, dst, src, count)                                        \
    PTO_REDUCING_COLLECTIVE_("pto_shmem_reduce", reduce, PTO_ALLREDUCE_ONE_SHOT, w, root, combine, \
                             dst, src, count)
#define pto_shmem_allreduce(w, combine, dst, src, count)                                           \
    PTO_REDUCING_COLLECTIVE_("pto_shmem_allreduce", allreduce, PTO_ALLREDUCE_DEFAULT, w,           \
                             PTO_ALL_RANKS, combine, dst, src, count)

/** The same, by one of PTO_ALLREDUCE_VARIANTS. All give the same bits. */
#define pto_shmem_allreduce_with(variant, w, combine, dst, src, count)                             \
    PTO_REDUCING_COLLECTIVE_("pto_shmem_allreduce_with", allreduce, variant, w, PTO_ALL_RANKS,     \
                             combine, dst, src, count)

/** Rank r's dst becomes part r of every rank's src, combined. dst may be its own part of src. */
#define pto_shmem_reduce_scatter(w, combine, dst, src, count)                                      \
    PTO_REDUCING_COLLECTIVE_("pto_shmem_reduce_scatter", reduce_scatter, PTO_ALLREDUCE_ONE_SHOT,   \
                             w, PTO_ALL_RANKS, combine, dst, src, count)

#define PTO_ASSERT_BUFFERS_(op, dst, src)                                                          \
    PTO_ASSERT_WRITABLE_MEMORY_(op, dst);                                                          \
    PTO_ASSERT_TYPED_POINTER_(op, src);                                                            \
    PTO_ASSERT_(                                                                                   \
        PTO_DTYPE_AT_(, dst) == PTO_DTYPE_AT_(, src) || PTO_DTYPE_AT_(, src) == pto_no_dtype_,     \
        op ": " #dst " and " #src " point at different types; pass two pointers to one dtype")
#define PTO_COPYING_COLLECTIVE_(kind, w, root, dst, src, count)                                    \
    PTO_CHECKED_CALL_(PTO_ASSERT_BUFFERS_("pto_shmem_" #kind, dst, src); pto_run_collective_(      \
                          PTO_SITE_("pto_shmem_" #kind), w,                                        \
                          pto_make_call_(pto_call_##kind##_, (int)PTO_DTYPE_AT_(, src),            \
                                         (uint64_t)(count), root, PTO_SET),                        \
                          PTO_IN_GLOBAL_(dst), src, NULL))
#define PTO_REDUCING_COLLECTIVE_(op, kind, variant, w, root, combine, dst, src, count)             \
    PTO_CHECKED_CALL_(                                                                             \
        PTO_ASSERT_BUFFERS_(op, dst, src); PTO_ASSERT_ARITHMETIC_POINTER_(op, src);                \
        pto_reduce_ranks_(PTO_SITE_(op), w, variant,                                               \
                          pto_make_call_(pto_call_##kind##_, (int)PTO_DTYPE_AT_(, src),            \
                                         (uint64_t)(count), root, combine),                        \
                          PTO_IN_GLOBAL_(dst), src, pto_reducer_for_((int)PTO_DTYPE_AT_(, src))))

/* A count of 0 still exchanges one empty chunk, so that ranks that disagree on the count find
 * out. */
PTO_NOINLINE_ pto_status pto_run_collective_(pto_site_ site, pto_world *w, pto_call_ call,
                                             void *dst, const void *src, pto_reducer_ *reducer)
{
    const pto_exchange_ exchange = pto_exchange_of_(&call, dst, src);
    if (!pto_check_exchange_(site, w, &call, &exchange))
        return pto_bad_argument_(site, w);
    const size_t chunk = pto_slot_data_bytes_(w) * (call.variant ? (size_t)w->ranks_ : 1);
    pto_enter_collective_(w, &call);
    if (pto_is_relayed_(w, &call)) {
        pto_relay_collective_(w, &call, &exchange, reducer);
        return w->failure_ ? w->failure_ : w->transport_->flush(w);
    }
    if (call.variant && reducer && w->transport_->region_offset &&
        pto_publish_buffers_(w, &call, &exchange)) {
        pto_reduce_in_heaps_(w, &call, &exchange, reducer);
        /* An empty exchange waits until every rank has written its shard. */
        return pto_exchange_chunk_(w, &call, &exchange, 0, 0, NULL);
    }
    for (size_t at = 0; (at == 0 || at < exchange.bytes) && !w->failure_; at += chunk) {
        const size_t bytes = exchange.bytes - at < chunk ? exchange.bytes - at : chunk;
        if (call.variant && reducer && bytes)
            pto_two_shot_chunk_(w, &call, &exchange, at, bytes, reducer);
        else
            pto_exchange_chunk_(w, &call, &exchange, at, bytes, reducer);
    }
    return w->transport_->flush(w);
}

PTO_INLINE_ bool pto_check_reduction_of_ranks_(pto_site_ site, const pto_world *w, int variant,
                                               int combine)
{
    PTO_REQUIRE_(site, combine >= PTO_ADD && combine <= PTO_MIN,
                 "that is no way to combine; pass PTO_ADD, PTO_MAX or PTO_MIN");
    return pto_check_world_(site, w) &&
           pto_check_variant_(site, variant, PTO_ALLREDUCE_DEFAULT, PTO_ALLREDUCE_END_);
}

/* Two shots wait twice but move less. They are the default once one shot would send this many
 * bytes from each rank. */
#define PTO_TWO_SHOT_BYTES_ 16384

PTO_INLINE_ pto_status pto_reduce_ranks_(pto_site_ site, pto_world *w, int variant, pto_call_ call,
                                         void *dst, const void *src, pto_reducer_ *reducer)
{
    if (!pto_check_reduction_of_ranks_(site, w, variant, call.combine))
        return pto_bad_argument_(site, w);
    const uint64_t saved =
        call.count * (uint64_t)pto_size_of_(call.dtype) * (uint64_t)(w->ranks_ - 1);
    call.variant = variant == PTO_ALLREDUCE_DEFAULT ? saved >= PTO_TWO_SHOT_BYTES_
                                                    : variant == PTO_ALLREDUCE_TWO_SHOT;
    return pto_run_collective_(site, w, call, dst, src, reducer);
}

PTO_INLINE_ pto_status pto_barrier_(pto_site_ site, pto_world *w)
{
    return pto_check_world_(site, w) ? pto_run_barrier_(w, pto_make_call_(pto_call_barrier_, 0, 0,
                                                                          PTO_ALL_RANKS, PTO_SET))
                                     : pto_bad_argument_(site, w);
}

#endif
