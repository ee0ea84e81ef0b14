/* Two-shot all-reduce: a reduce-scatter, in which each rank reduces one shard of the data, and
 * then an all-gather of the shards. */
#ifndef PTO_SHMEM_COLLECTIVE_TWO_SHOT_H_
#define PTO_SHMEM_COLLECTIVE_TWO_SHOT_H_

#include "exchange.h"

/* Small enough to stay in the L1 cache between being reduced and being copied to the peers. */
#define PTO_DIRECT_CHUNK_BYTES_ 8192

typedef struct {
    size_t at, bytes;
} pto_shard_;

/* A rank's shard of the bytes from `at` on. Shards are whole cache lines, so the last may be
 * short or empty. */
PTO_INLINE_ pto_shard_ pto_shard_of_(const pto_world *w, int rank, size_t at, size_t bytes)
{
    const size_t each =
        pto_round_up_((bytes + (size_t)w->ranks_ - 1) / (size_t)w->ranks_, PTO_LINE_);
    const size_t first = each * (size_t)rank < bytes ? each * (size_t)rank : bytes;
    const pto_shard_ shard = {at + first, bytes - first < each ? bytes - first : each};
    return shard;
}

/* All-reduces one chunk through the channels. */
PTO_INLINE_ pto_status pto_two_shot_chunk_(pto_world *w, const pto_call_ *call,
                                           const pto_exchange_ *f, size_t at, size_t bytes,
                                           pto_reducer_ *reducer)
{
    const pto_shard_ mine = pto_shard_of_(w, w->rank_, at, bytes);
    PTO_EACH_PEER_ (w, peer) {
        const pto_shard_ shard = pto_shard_of_(w, peer, at, bytes);
        if (pto_send_(w, peer, call, f->src + shard.at, shard.bytes))
            return w->failure_;
    }
    PTO_EACH_PEER_ (w, peer)
        if (pto_receive_(w, peer, call))
            return w->failure_;
    w->channels_[w->rank_].input = f->src + mine.at;
    reducer(call->combine, w->channels_, w->ranks_, f->dst + mine.at, mine.bytes);
    PTO_EACH_PEER_ (w, peer)
        if (pto_release_(w, peer) || pto_send_(w, peer, call, f->dst + mine.at, mine.bytes))
            return w->failure_;
    PTO_EACH_PEER_ (w, peer) {
        const pto_shard_ shard = pto_shard_of_(w, peer, at, bytes);
        if (pto_receive_(w, peer, call))
            return w->failure_;
        memcpy(f->dst + shard.at, w->channels_[peer].input, shard.bytes);
        pto_release_(w, peer);
    }
    return w->failure_;
}

/* A buffer's offset in the heap, or SIZE_MAX if any of it is outside. */
PTO_INLINE_ size_t pto_heap_offset_(const pto_world *w, const void *data, size_t bytes)
{
    const size_t offset = (uintptr_t)data - (uintptr_t)w->heap_, heap = w->settings_.heap_bytes;
    return offset <= heap && bytes <= heap - offset ? offset : SIZE_MAX;
}

/* Tells the peers where this rank's buffers are. True if every rank's are in its heap. */
PTO_INLINE_ bool pto_publish_buffers_(pto_world *w, const pto_call_ *call, const pto_exchange_ *f)
{
    size_t offsets[] = {pto_heap_offset_(w, f->src, f->bytes),
                        pto_heap_offset_(w, f->dst, f->bytes)};
    bool all_there = true;
    PTO_EACH_PEER_ (w, peer)
        pto_send_(w, peer, call, (const char *)offsets, sizeof offsets);
    for (int k = 0, rank = w->rank_; k < w->ranks_; k++, rank = (rank + 1) % w->ranks_) {
        if (k > 0) {
            if (pto_receive_(w, rank, call))
                return false;
            memcpy(offsets, w->channels_[rank].input, sizeof offsets);
            pto_release_(w, rank);
        }
        w->channels_[rank].src = offsets[0];
        w->channels_[rank].dst = offsets[1];
        all_there &= offsets[0] != SIZE_MAX && offsets[1] != SIZE_MAX;
    }
    return all_there && !w->failure_;
}

/* Reduces this rank's shard straight from the peers' heaps, and writes the result to all of
 * them. No other rank touches that shard of any buffer, so dst may be src. */
PTO_INLINE_ void pto_reduce_in_heaps_(pto_world *w, const pto_call_ *call, const pto_exchange_ *f,
                                      pto_reducer_ *reducer)
{
    const pto_shard_ mine = pto_shard_of_(w, w->rank_, 0, f->bytes);
    const bool streams = f->bytes >= PTO_STREAM_BYTES;
    char chunk[PTO_DIRECT_CHUNK_BYTES_] __attribute__((aligned(PTO_LINE_)));
    for (size_t at = mine.at, end = mine.at + mine.bytes; at < end; at += sizeof chunk) {
        const size_t bytes = end - at < sizeof chunk ? end - at : sizeof chunk;
        for (int rank = 0; rank < w->ranks_; rank++)
            w->channels_[rank].input =
                w->heap_ + w->transport_->region_offset(w, rank) + w->channels_[rank].src + at;
        reducer(call->combine, w->channels_, w->ranks_, chunk, bytes);
        for (int rank = 0; rank < w->ranks_; rank++)
            pto_copy_streaming_(w->heap_ + w->transport_->region_offset(w, rank) +
                                    w->channels_[rank].dst + at,
                                chunk, bytes, streams);
    }
    pto_finish_streaming_();
}

#endif
