/* What the transports of threads and of processes share: one mapping that holds a header and
 * then every rank's region. It holds no pointers, as each process maps it at another address. */
#ifndef PTO_SHMEM_TRANSPORT_MAPPING_H_
#define PTO_SHMEM_TRANSPORT_MAPPING_H_

#include "apply.h"

enum { PTO_ABSENT_, PTO_PRESENT_, PTO_LEFT_ };

#define PTO_MAPPING_FORMAT_ 0x70746f03
#define PTO_HEADER_BYTES_ 8192

/* The header. Only the first failure is recorded. */
typedef struct {
    uint64_t format, ranks, heap_bytes, staging_bytes;
    int32_t failure_claimed; /* set by the rank that will write the next three */
    int32_t failure;         /* a pto_status, which is written last */
    int32_t failed_rank;
    char message[PTO_ERROR_BYTES_];
    int32_t members[PTO_MAX_RANKS]; /* PTO_ABSENT_, PTO_PRESENT_ or PTO_LEFT_ */
} pto_mapping_;

PTO_INLINE_ pto_mapping_ *pto_mapping_of_(const pto_world *w)
{
    return (pto_mapping_ *)w->state_;
}

PTO_INLINE_ size_t pto_mapping_bytes_(pto_settings_ s, int ranks)
{
    return PTO_HEADER_BYTES_ + (size_t)ranks * pto_region_bytes_(s, ranks);
}

PTO_INLINE_ void pto_enter_mapping_(pto_world *w, char *mapping)
{
    w->state_ = mapping;
    pto_place_region_(w, mapping + PTO_HEADER_BYTES_ +
                             (size_t)w->rank_ * pto_region_bytes_(w->settings_, w->ranks_));
}

PTO_INLINE_ int pto_member_state_(const pto_world *w, int rank)
{
    return __atomic_load_n(&pto_mapping_of_(w)->members[rank], __ATOMIC_ACQUIRE);
}

PTO_INLINE_ void pto_set_member_state_(pto_world *w, int state)
{
    __atomic_store_n(&pto_mapping_of_(w)->members[w->rank_], state, __ATOMIC_RELEASE);
}

PTO_INLINE_ ptrdiff_t pto_mapped_region_offset_(const pto_world *w, int rank)
{
    return (ptrdiff_t)(rank - w->rank_) * (ptrdiff_t)pto_region_bytes_(w->settings_, w->ranks_);
}

PTO_INLINE_ pto_status pto_read_failure_(pto_world *w)
{
    const pto_mapping_ *mapping = pto_mapping_of_(w);
    const int32_t failure = __atomic_load_n(&mapping->failure, __ATOMIC_ACQUIRE);
    if (PTO_UNLIKELY_(failure))
        pto_record_peer_failure_(w, mapping->failed_rank, (pto_status)failure, mapping->message);
    return w->failure_;
}

PTO_NOINLINE_ void pto_write_failure_(pto_world *w)
{
    pto_mapping_ *mapping = pto_mapping_of_(w);
    if (__atomic_exchange_n(&mapping->failure_claimed, 1, __ATOMIC_RELAXED))
        return;
    mapping->failed_rank = w->rank_;
    memcpy(mapping->message, w->error_, sizeof w->error_);
    __atomic_store_n(&mapping->failure, (int32_t)w->failure_, __ATOMIC_RELEASE);
}

PTO_NOINLINE_ pto_status pto_mapped_put_(pto_world *w, int rank, const pto_transfer_ *t,
                                         bool blocking)
{
    const ptrdiff_t distance = pto_mapped_region_offset_(w, rank);
    const size_t contiguous = pto_contiguous_bytes_(t);
    (void)blocking;
    if (pto_read_failure_(w))
        return w->failure_;
    if (contiguous) {
        memcpy(t->dst + distance, t->src, contiguous);
        return PTO_OK;
    }
    pto_transfer_ there = *t;
    there.dst += distance;
    return pto_apply_(w, w->region_ + distance, &there);
}

PTO_NOINLINE_ pto_status pto_mapped_get_(pto_world *w, int rank, const pto_transfer_ *t,
                                         bool blocking)
{
    const bool into_heap = (uintptr_t)t->dst - (uintptr_t)w->heap_ < w->settings_.heap_bytes;
    pto_transfer_ there = *t;
    (void)blocking;
    there.src += pto_mapped_region_offset_(w, rank);
    return pto_read_failure_(w) ? w->failure_
                                : pto_apply_(w, into_heap ? w->region_ : NULL, &there);
}

PTO_NOINLINE_ pto_status pto_mapped_signal_(pto_world *w, int rank, int mode, int32_t *signal,
                                            int32_t value, bool urgent)
{
    (void)urgent;
    if (!pto_read_failure_(w))
        pto_apply_signal_(
            mode, (int32_t *)(void *)((char *)signal + pto_mapped_region_offset_(w, rank)), value);
    return w->failure_;
}

/* A put is done when it returns, so there is nothing to flush. */
PTO_NOINLINE_ pto_status pto_mapped_flush_(pto_world *w)
{
    return w->failure_;
}

/* Signals are release stores, so no put that came before can be overtaken. */
PTO_NOINLINE_ pto_status pto_mapped_quiet_(pto_world *w, int except)
{
    (void)except;
    return pto_read_failure_(w);
}

/* A rank's activity in its region, behind a sequence lock: `version` is odd during a write. */
#define PTO_ACTIVITY_WORDS_ (sizeof(pto_activity_) / sizeof(uint32_t))
typedef struct {
    uint32_t version, words[PTO_ACTIVITY_WORDS_];
} pto_published_activity_;
PTO_ASSERT_(sizeof(pto_published_activity_) <= PTO_LINE_, "an activity must fit in its line");

PTO_INLINE_ pto_published_activity_ *pto_activity_line_(const pto_world *w, int rank)
{
    return (pto_published_activity_ *)(void *)(w->region_ + pto_mapped_region_offset_(w, rank) +
                                               PTO_ACTIVITY_START_);
}

PTO_NOINLINE_ void pto_publish_activity_(const pto_world *w)
{
    pto_published_activity_ *line = pto_activity_line_(w, w->rank_);
    const uint32_t version = __atomic_load_n(&line->version, __ATOMIC_RELAXED);
    uint32_t words[PTO_ACTIVITY_WORDS_];
    memcpy(words, &w->activity_, sizeof words);
    if (memcmp(words, line->words, sizeof words) == 0) /* a write would only spoil a peer's read */
        return;
    __atomic_store_n(&line->version, version + 1, __ATOMIC_RELAXED);
    for (size_t k = 0; k < PTO_ACTIVITY_WORDS_; k++)
        __atomic_store_n(&line->words[k], words[k], __ATOMIC_RELEASE);
    __atomic_store_n(&line->version, version + 2, __ATOMIC_RELEASE);
}

/* A read that meets a write gives zeros. Trying again could hang, if the writer has been stopped.
 */
PTO_NOINLINE_ pto_activity_ pto_mapped_activity_of_(pto_world *w, int rank)
{
    const pto_published_activity_ *line = pto_activity_line_(w, rank);
    const uint32_t version = __atomic_load_n(&line->version, __ATOMIC_ACQUIRE);
    uint32_t words[PTO_ACTIVITY_WORDS_];
    pto_activity_ activity;
    for (size_t k = 0; k < PTO_ACTIVITY_WORDS_; k++)
        words[k] = __atomic_load_n(&line->words[k], __ATOMIC_ACQUIRE);
    if (version % 2 || __atomic_load_n(&line->version, __ATOMIC_RELAXED) != version)
        memset(words, 0, sizeof words);
    memcpy(&activity, words, sizeof activity);
    return activity;
}

/* A rank publishes its activity only while it waits, so calls that need no wait pay nothing. */
PTO_NOINLINE_ bool pto_mapped_poll_(pto_world *w, bool check_liveness)
{
    if (check_liveness)
        pto_publish_activity_(w);
    pto_read_failure_(w);
    pto_spin_once_();
    return false;
}

PTO_NOINLINE_ bool pto_mapped_has_left_(const pto_world *w, int rank)
{
    return pto_member_state_(w, rank) == PTO_LEFT_;
}

PTO_NOINLINE_ void pto_leave_mapping_(pto_world *w)
{
    pto_publish_activity_(w);
    pto_set_member_state_(w, PTO_LEFT_);
}

#define PTO_MAPPED_TRANSPORT_(poll, close)                                                         \
    {                                                                                              \
        pto_mapped_put_, pto_mapped_get_, pto_mapped_signal_, pto_mapped_flush_,                   \
            pto_mapped_quiet_, poll, pto_mapped_has_left_, pto_mapped_activity_of_,                \
            pto_mapped_region_offset_, pto_write_failure_, close                                   \
    }

#endif
