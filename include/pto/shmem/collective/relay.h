/* Collectives in which ranks pass each other's parts on, so that a rank sends about log2(ranks)
 * messages where the direct algorithm sends one to every peer.
 *
 * Parts are only moved on the way, never combined. The rank that needs a reduction gets them all,
 * and combines them in the order of the ranks, so the bits are those of the direct algorithm.
 *
 * The parts are kept in the world's relay buffer. In the end, place j there holds the part that
 * came from the rank j ahead of this one. */
#ifndef PTO_SHMEM_COLLECTIVE_RELAY_H_
#define PTO_SHMEM_COLLECTIVE_RELAY_H_

#include "exchange.h"

/* An all-to-all passes each part on several times, which pays only for parts up to this size. */
#define PTO_RELAYED_PART_BYTES_ 1024

/* This rank's place in the binomial tree of a root. Its parent is `reach` ranks behind it, and its
 * children are ahead by the powers of two below `size`. */
typedef struct {
    bool is_root;
    int reach;
    int size; /* of its subtree, which is itself and the ranks that follow it */
} pto_subtree_;

PTO_INLINE_ pto_subtree_ pto_subtree_of_(const pto_world *w, int root)
{
    const int place = pto_rank_ahead_(w, -root);
    int reach = 1;
    while (reach < w->ranks_ && !(place & reach))
        reach *= 2;
    const pto_subtree_ tree = {place == 0, reach, (int)pto_min_(reach, w->ranks_ - place)};
    return tree;
}

/* The bytes of the parts of the child that is `distance` ahead. */
PTO_INLINE_ size_t pto_child_bytes_(pto_subtree_ tree, int distance, size_t part)
{
    return (size_t)pto_min_(distance, tree.size - distance) * part;
}

/* A chunk goes on to the children as soon as it has come, so a large one flows through the tree. */
PTO_INLINE_ void pto_relay_broadcast_(pto_world *w, const pto_call_ *call, char *data, size_t bytes)
{
    const pto_subtree_ tree = pto_subtree_of_(w, call->root);
    const size_t chunk = pto_slot_data_bytes_(w);
    for (size_t at = 0; (at == 0 || at < bytes) && !w->failure_; at += chunk) {
        const size_t some = bytes - at < chunk ? bytes - at : chunk;
        char *piece = some ? data + at : NULL;
        if (!tree.is_root)
            pto_hop_(w, call, 0, NULL, -tree.reach, piece, some);
        for (int distance = tree.reach / 2; distance > 0; distance /= 2)
            if (distance < tree.size)
                pto_hop_(w, call, distance, piece, 0, NULL, some);
    }
}

/* Starts with this rank's part at place 0, and ends with all parts on the root. */
PTO_INLINE_ void pto_relay_gather_(pto_world *w, const pto_call_ *call, size_t part)
{
    const pto_subtree_ tree = pto_subtree_of_(w, call->root);
    for (int distance = 1; distance < tree.size; distance *= 2)
        pto_hop_(w, call, 0, NULL, distance, w->relay_ + (size_t)distance * part,
                 pto_child_bytes_(tree, distance, part));
    if (!tree.is_root)
        pto_hop_(w, call, -tree.reach, w->relay_, 0, NULL, (size_t)tree.size * part);
}

/* The reverse. */
PTO_INLINE_ void pto_relay_scatter_(pto_world *w, const pto_call_ *call, size_t part)
{
    const pto_subtree_ tree = pto_subtree_of_(w, call->root);
    if (!tree.is_root)
        pto_hop_(w, call, 0, NULL, -tree.reach, w->relay_, (size_t)tree.size * part);
    for (int distance = tree.reach / 2; distance > 0; distance /= 2)
        if (distance < tree.size)
            pto_hop_(w, call, distance, w->relay_ + (size_t)distance * part, 0, NULL,
                     pto_child_bytes_(tree, distance, part));
}

/* Copies the places whose number has `bit` set to `packed`, or back. Returns their bytes. */
PTO_INLINE_ size_t pto_pack_places_(pto_world *w, int bit, size_t part, char *packed, bool back)
{
    size_t done = 0;
    for (int first = bit; first < w->ranks_; first += 2 * bit) {
        const size_t bytes = (size_t)pto_min_(bit, w->ranks_ - first) * part;
        char *run = w->relay_ + (size_t)first * part;
        memcpy(back ? run : packed + done, back ? packed + done : run, bytes);
        done += bytes;
    }
    return done;
}

/* Bruck's all-to-all. It starts with the part for the rank j behind at place j. A part keeps its
 * place, and makes one hop for each bit of j. */
PTO_NOINLINE_ void pto_relay_alltoall_(pto_world *w, const pto_call_ *call, size_t part)
{
    char *packed = w->relay_ + (size_t)w->ranks_ * part;
    for (int bit = 1; bit < w->ranks_; bit *= 2) {
        pto_hop_(w, call, -bit, packed, bit, packed, pto_pack_places_(w, bit, part, packed, false));
        pto_pack_places_(w, bit, part, packed, true);
    }
}

/* How much of a rank's part is inside a buffer of `bytes`. Only shards can be cut short. */
PTO_INLINE_ size_t pto_bytes_inside_(int rank, size_t part, size_t bytes)
{
    const size_t first = (size_t)rank * part;
    return first >= bytes ? 0 : bytes - first < part ? bytes - first : part;
}

/* Fills place j with the part of `src` for the rank that is `direction` * j ahead. */
PTO_NOINLINE_ void pto_load_parts_(pto_world *w, int direction, const char *src, size_t part,
                                   size_t bytes)
{
    for (int place = 0; place < w->ranks_; place++) {
        const int rank = pto_rank_ahead_(w, direction * place);
        const size_t inside = pto_bytes_inside_(rank, part, bytes);
        char *to = w->relay_ + (size_t)place * part;
        if (inside)
            memcpy(to, src + (size_t)rank * part, inside);
        memset(to + inside, 0, part - inside);
    }
}

PTO_NOINLINE_ void pto_store_parts_(const pto_world *w, char *dst, size_t part, size_t bytes)
{
    for (int rank = 0; rank < w->ranks_ && (size_t)rank * part < bytes; rank++)
        memcpy(dst + (size_t)rank * part,
               w->relay_ + (size_t)((rank + w->ranks_ - w->rank_) % w->ranks_) * part,
               pto_bytes_inside_(rank, part, bytes));
}

PTO_INLINE_ void pto_reduce_parts_(pto_world *w, const pto_call_ *call, char *dst, size_t part,
                                   pto_reducer_ *reducer)
{
    for (int place = 0; place < w->ranks_; place++)
        w->channels_[pto_rank_ahead_(w, place)].input = w->relay_ + (size_t)place * part;
    reducer(call->combine, w->channels_, w->ranks_, dst, part);
}

/* What is relayed as one part: in a two-shot all-reduce, a shard. */
PTO_INLINE_ size_t pto_relayed_part_(const pto_world *w, const pto_call_ *call)
{
    const uint64_t shards = call->variant ? (uint64_t)w->ranks_ : 1;
    return (size_t)((call->count + shards - 1) / shards) * (size_t)pto_size_of_(call->dtype);
}

PTO_INLINE_ bool pto_is_all_to_all_(const pto_call_ *call)
{
    return call->variant || call->kind == pto_call_alltoall_ ||
           call->kind == pto_call_reduce_scatter_;
}

/* It depends only on what the ranks must agree on. */
PTO_INLINE_ bool pto_is_relayed_(const pto_world *w, const pto_call_ *call)
{
    if (!w->relays_ || call->kind == pto_call_broadcast_)
        return w->relays_;
    const size_t part = pto_relayed_part_(w, call);
    return part <= w->settings_.staging_bytes / (size_t)w->ranks_ &&
           (part <= PTO_RELAYED_PART_BYTES_ || !pto_is_all_to_all_(call));
}

/* Brings the parts that this rank needs to its relay buffer. */
PTO_INLINE_ void pto_relay_parts_(pto_world *w, const pto_call_ *call, const pto_exchange_ *f,
                                  size_t part)
{
    const size_t all = call->variant ? f->bytes : (size_t)w->ranks_ * part;
    if (pto_is_all_to_all_(call)) {
        pto_load_parts_(w, -1, f->src, part, all);
        pto_relay_alltoall_(w, call, part);
    } else if (call->kind == pto_call_scatter_) {
        if (w->rank_ == call->root)
            pto_load_parts_(w, 1, f->src, part, all);
        pto_relay_scatter_(w, call, part);
    } else {
        if (part)
            memcpy(w->relay_, f->src, part);
        if (call->root == PTO_ALL_RANKS)
            pto_relay_allgather_(w, call, part);
        else
            pto_relay_gather_(w, call, part);
    }
}

/* With no `reducer` it copies the parts. */
PTO_NOINLINE_ void pto_relay_collective_(pto_world *w, const pto_call_ *call,
                                         const pto_exchange_ *f, pto_reducer_ *reducer)
{
    if (call->kind == pto_call_broadcast_) {
        pto_relay_broadcast_(w, call, f->dst, f->bytes);
        return;
    }
    const size_t part = pto_relayed_part_(w, call);
    pto_relay_parts_(w, call, f, part);
    if (w->failure_ || !part || !pto_is_among_(w->rank_, f->receiver))
        return;
    if (reducer && call->variant) {
        pto_reduce_parts_(w, call, w->relay_, part, reducer);
        if (!pto_relay_allgather_(w, call, part))
            pto_store_parts_(w, f->dst, part, f->bytes);
    } else if (reducer) {
        pto_reduce_parts_(w, call, f->dst, part, reducer);
    } else if (call->kind == pto_call_scatter_) {
        memcpy(f->dst, w->relay_, part);
    } else {
        pto_store_parts_(w, f->dst, part, (size_t)w->ranks_ * part);
    }
}

#endif
