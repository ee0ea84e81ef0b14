/* The symmetric heap. Every rank runs the same first-fit allocator on the same requests, so a
 * block has the same offset on all of them. */
#ifndef PTO_SHMEM_HEAP_H_
#define PTO_SHMEM_HEAP_H_

#include "channel.h"

/** void *pto_shmem_alloc(w, bytes): collective. The block is zeroed, and takes a multiple of 64
 *  bytes of the heap, to which it is aligned. NULL if the heap is full or the world has failed;
 *  pto_world_error says which.
 */
#define pto_shmem_alloc(w, bytes) pto_alloc_(PTO_SITE_("pto_shmem_alloc"), w, (size_t)(bytes))

/** pto_shmem_free(w, block): collective. NULL is allowed. */
#define pto_shmem_free(w, block) pto_must_use_(pto_free_(PTO_SITE_("pto_shmem_free"), w, block))

PTO_INLINE_ size_t pto_end_of_block_(pto_heap_block_ block)
{
    return block.start + pto_round_up_(block.bytes ? block.bytes : 1, PTO_LINE_);
}

/* The last block that starts at or before an address, or null. */
PTO_INLINE_ const pto_heap_block_ *pto_block_at_(const pto_world *w, uintptr_t address)
{
    const size_t offset = address - (uintptr_t)w->heap_;
    size_t low = 0, high = offset < w->settings_.heap_bytes ? w->block_count_ : 0;
    while (low < high) {
        const size_t middle = (low + high) / 2;
        if (w->blocks_[middle].start <= offset)
            low = middle + 1;
        else
            high = middle;
    }
    return low ? &w->blocks_[low - 1] : NULL;
}

/* Checks that `pointer` is in a heap block, and that `range` stays inside that block. */
PTO_INLINE_ bool pto_check_remote_(pto_site_ site, const pto_world *w, const void *pointer,
                                   pto_range_ range)
{
    const pto_heap_block_ *block = PTO_CHECKED_ ? pto_block_at_(w, (uintptr_t)pointer) : NULL;
    PTO_REQUIRE_(site, pointer, "the pointer into the heap is null; did pto_shmem_alloc fail?");
    PTO_REQUIRE_(site,
                 block && (uintptr_t)pointer - (uintptr_t)w->heap_ < pto_end_of_block_(*block),
                 "the remote pointer is not in a block from this rank's pto_shmem_alloc");
    PTO_REQUIRE_(site,
                 range.first - (uintptr_t)w->heap_ - block->start < block->bytes &&
                     range.last - (uintptr_t)w->heap_ - block->start < block->bytes,
                 "the remote window covers the bytes %ld to %ld of a heap block of %ld",
                 (int64_t)(intptr_t)(range.first - (uintptr_t)w->heap_ - block->start),
                 (int64_t)(intptr_t)(range.last - (uintptr_t)w->heap_ - block->start),
                 (int64_t)block->bytes);
    return true;
}

/* Takes the first gap that is large enough. Returns null, with the error set, if there is none. */
PTO_INLINE_ char *pto_claim_block_(pto_world *w, size_t bytes)
{
    pto_heap_block_ block = {0, bytes};
    size_t place = 0, widest = 0;
    for (;; block.start = pto_end_of_block_(w->blocks_[place++])) {
        const size_t end =
            place < w->block_count_ ? w->blocks_[place].start : w->settings_.heap_bytes;
        const size_t gap = end > block.start ? end - block.start : 0;
        if (gap >= bytes && gap > 0)
            break;
        widest = gap > widest ? gap : widest;
        if (place == w->block_count_) {
            pto_set_error_(
                w, PTO_OVER_CAPACITY,
                "the heap of %zu bytes is full: %zu were asked for, and its largest gap is %zu",
                w->settings_.heap_bytes, bytes, widest);
            return NULL;
        }
    }
    pto_heap_block_ *blocks =
        (pto_heap_block_ *)realloc(w->blocks_, (w->block_count_ + 1) * sizeof *blocks);
    if (!blocks) {
        pto_world_abort(w, PTO_OVER_CAPACITY, "rank %d has no memory to list a heap block",
                        w->rank_);
        return NULL;
    }
    memmove(blocks + place + 1, blocks + place, (w->block_count_++ - place) * sizeof *blocks);
    blocks[place] = block;
    w->blocks_ = blocks;
    return w->heap_ + block.start;
}

/* Allocates call.count bytes. The barrier also checks that every rank asked for the same. */
PTO_NOINLINE_ void *pto_alloc_as_(pto_world *w, pto_call_ call)
{
    char *block = pto_claim_block_(w, (size_t)call.count);
    if (block) /* zeroed before the barrier, as peers may write to it right after */
        memset(block, 0, (size_t)call.count);
    return pto_run_barrier_(w, call) ? NULL : block;
}

PTO_INLINE_ void *pto_alloc_(pto_site_ site, pto_world *w, size_t bytes)
{
    return pto_check_world_(site, w)
               ? pto_alloc_as_(w, pto_make_call_(pto_call_alloc_, 0, bytes, PTO_ALL_RANKS, PTO_SET))
               : NULL;
}

PTO_INLINE_ bool pto_check_block_(pto_site_ site, const pto_world *w, const pto_heap_block_ *block,
                                  const void *pointer)
{
    PTO_REQUIRE_(site, !pointer || (block && w->heap_ + block->start == pointer),
                 "the pointer is not one that pto_shmem_alloc gave this rank, or is already free");
    return true;
}

PTO_NOINLINE_ pto_status pto_free_(pto_site_ site, pto_world *w, void *pointer)
{
    if (!pto_check_world_(site, w))
        return pto_bad_argument_(site, w);
    const pto_heap_block_ *block = pto_block_at_(w, (uintptr_t)pointer);
    if (!pto_check_block_(site, w, block, pointer))
        return pto_bad_argument_(site, w);
    const pto_call_ call = pto_make_call_(
        pto_call_free_, 0, block ? block->start : w->settings_.heap_bytes, PTO_ALL_RANKS, PTO_SET);
    if (block) {
        const size_t place = (size_t)(block - w->blocks_);
        memmove(w->blocks_ + place, block + 1, (--w->block_count_ - place) * sizeof *block);
    }
    return pto_run_barrier_(w, call);
}

#endif
