/* A transfer: a copy or an add between two strided windows of one shape. Transports carry
 * transfers out, in chunks that fit the staging buffer. */
#ifndef PTO_SHMEM_TRANSFER_H_
#define PTO_SHMEM_TRANSFER_H_

#include "../core/check/overlap.h"
#include "../core/dtype.h"
#include "../core/modes.h"
#include "system.h"

typedef struct {
    char *dst;
    const char *src;
    int mode;     /* PTO_SET or PTO_ADD */
    int to, from; /* the dtypes of dst and src */
    int rank;     /* the number of axes, 1 or more; no extent is 0 */
    int64_t shape[PTO_MAX_RANK];
    ptrdiff_t dst_stride_bytes[PTO_MAX_RANK], src_stride_bytes[PTO_MAX_RANK];
} pto_transfer_;

/* Makes a transfer of one element. pto_add_axis_ extends it. */
PTO_INLINE_ void pto_start_transfer_(pto_transfer_ *t, int mode, void *dst, int to, const void *src,
                                     int from)
{
    t->dst = (char *)dst;
    t->src = (const char *)src;
    t->mode = mode;
    t->to = to;
    t->from = from;
    t->rank = 1;
    t->shape[0] = 1;
    t->dst_stride_bytes[0] = pto_size_of_(to);
    t->src_stride_bytes[0] = pto_size_of_(from);
}

/* Adds an innermost axis, and merges it with the one before if both sides allow that. */
PTO_INLINE_ void pto_add_axis_(pto_transfer_ *t, int64_t extent, ptrdiff_t dst_stride_bytes,
                               ptrdiff_t src_stride_bytes)
{
    int k = t->rank - 1;
    if (extent == 1)
        return;
    if (t->shape[k] == 1 || (t->dst_stride_bytes[k] == extent * dst_stride_bytes &&
                             t->src_stride_bytes[k] == extent * src_stride_bytes))
        extent *= t->shape[k];
    else
        k = t->rank++;
    t->shape[k] = extent;
    t->dst_stride_bytes[k] = dst_stride_bytes;
    t->src_stride_bytes[k] = src_stride_bytes;
}

PTO_INLINE_ int64_t pto_count_of_(const pto_transfer_ *t)
{
    int64_t count = 1;
    for (int k = 0; k < t->rank; k++)
        count *= t->shape[k];
    return count;
}

/* The size of a transfer that one memcpy can do, or 0 for any other. */
PTO_INLINE_ size_t pto_contiguous_bytes_(const pto_transfer_ *t)
{
    const ptrdiff_t size = pto_size_of_(t->to);
    const bool contiguous = t->mode == PTO_SET && t->to == t->from && t->rank == 1 &&
                            t->dst_stride_bytes[0] == size && t->src_stride_bytes[0] == size;
    return contiguous ? (size_t)(t->shape[0] * size) : 0;
}

/* Sets `strides` to those of a dense buffer with the shape of the transfer, and returns its
 * size. */
PTO_INLINE_ size_t pto_set_packed_strides_(const pto_transfer_ *t, ptrdiff_t *strides, int dtype)
{
    ptrdiff_t bytes = pto_size_of_(dtype);
    for (int k = t->rank - 1; k >= 0; k--) {
        strides[k] = bytes;
        bytes *= (ptrdiff_t)t->shape[k];
    }
    return (size_t)bytes;
}

/* Sets `chunk` to the part of a transfer that follows its first `done` elements and has at most
 * `most` elements and `max_axes` axes. Returns how many elements it has. */
PTO_NOINLINE_ int64_t pto_next_chunk_(pto_transfer_ *chunk, const pto_transfer_ *t, int64_t done,
                                      int64_t most, int max_axes)
{
    int first = t->rank - 1;
    int64_t inner = 1;
    for (; first > 0 && t->rank - first < max_axes && inner * t->shape[first] <= most; first--)
        inner *= t->shape[first];
    pto_start_transfer_(chunk, t->mode, t->dst, t->to, t->src, t->from);
    chunk->rank = t->rank - first;
    for (int k = first; k < t->rank; k++) {
        chunk->shape[k - first] = t->shape[k];
        chunk->dst_stride_bytes[k - first] = t->dst_stride_bytes[k];
        chunk->src_stride_bytes[k - first] = t->src_stride_bytes[k];
    }
    done /= inner;
    for (int k = first; done > 0; done /= t->shape[k--]) {
        const int64_t at = done % t->shape[k];
        chunk->dst += at * t->dst_stride_bytes[k];
        chunk->src += at * t->src_stride_bytes[k];
        chunk->shape[0] -= k == first ? at : 0;
    }
    chunk->shape[0] = pto_min_(chunk->shape[0], most / inner);
    return chunk->shape[0] * inner;
}

/* The first and last byte that one side touches. */
PTO_INLINE_ pto_range_ pto_side_range_(const pto_transfer_ *t, bool of_dst)
{
    pto_range_ range = pto_element_range_((uintptr_t)(of_dst ? t->dst : t->src),
                                          pto_size_of_(of_dst ? t->to : t->from));
    for (int k = 0; k < t->rank; k++)
        range = pto_widen_range_(range, of_dst ? t->dst_stride_bytes[k] : t->src_stride_bytes[k],
                                 t->shape[k]);
    return range;
}

/* Whether the two sides share a byte. Windows that only interleave do not. */
PTO_NOINLINE_ bool pto_transfer_overlaps_(const pto_transfer_ *t)
{
    const pto_range_ to = pto_side_range_(t, true), from = pto_side_range_(t, false);
    if (!pto_ranges_overlap_(to, from))
        return false;
    pto_terms_ terms;
    terms.count = 0;
    pto_add_term_(&terms, 1, (uint64_t)(pto_size_of_(t->to) + pto_size_of_(t->from) - 2));
    for (int k = 0; k < t->rank; k++) {
        pto_add_term_(&terms, pto_magnitude_(t->dst_stride_bytes[k]), (uint64_t)t->shape[k] - 1);
        pto_add_term_(&terms, pto_magnitude_(t->src_stride_bytes[k]), (uint64_t)t->shape[k] - 1);
    }
    return pto_terms_reach_(&terms, from.last - to.first);
}

#endif
