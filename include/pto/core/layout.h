/* pto_layout: how a tensor's elements lie in memory. */
#ifndef PTO_CORE_LAYOUT_H_
#define PTO_CORE_LAYOUT_H_

#include "check/fail.h"

#define PTO_MAX_RANK 8

/** Element (i, j, ...) is at pointer[offset + i * stride[0] + j * stride[1] + ...]. */
typedef struct pto_layout {
    int rank;
    int64_t shape[PTO_MAX_RANK];
    int64_t stride[PTO_MAX_RANK];
    int64_t offset;
} pto_layout;

/** A row-major layout of 1 to 8 extents. */
#define pto_dense(...)                                                                             \
    (PTO_ASSERT_EXPR_(PTO_ARE_INDICES_(__VA_ARGS__),                                               \
                      "pto_dense: (" #__VA_ARGS__ ") is no shape; pass 1 to 8 integers"),          \
     PTO_DENSE_(PTO_SITE_("pto_dense"), PTO_COUNT_(__VA_ARGS__), PTO_INDICES_(__VA_ARGS__)))

/** pto_strided(rank, shape, stride): any layout, from two int64_t arrays. */
#define pto_strided(...) pto_strided_(PTO_SITE_("pto_strided"), __VA_ARGS__)

/** pto_window(&layout, start, shape): a part of a layout, for use with the same pointer. */
#define pto_window(...) pto_window_(PTO_SITE_("pto_window"), __VA_ARGS__)

/* The arguments as eight int64_t, padded with zeros. */
#define PTO_INDICES_(...) PTO_CAST_EIGHT_(__VA_ARGS__, 0, 0, 0, 0, 0, 0, 0, 0)
#define PTO_CAST_EIGHT_(a, b, c, d, e, f, g, h, ...)                                               \
    (int64_t)(a), (int64_t)(b), (int64_t)(c), (int64_t)(d), (int64_t)(e), (int64_t)(f),            \
        (int64_t)(g), (int64_t)(h)
#define PTO_ARE_INDICES_(...)                                                                      \
    (PTO_COUNT_(__VA_ARGS__) <= PTO_MAX_RANK &&                                                    \
     PTO_EIGHT_INTEGERS_(__VA_ARGS__, 0, 0, 0, 0, 0, 0, 0, 0))
#define PTO_EIGHT_INTEGERS_(a, b, c, d, e, f, g, h, ...)                                           \
    (PTO_IS_INTEGER_(a) & PTO_IS_INTEGER_(b) & PTO_IS_INTEGER_(c) & PTO_IS_INTEGER_(d) &           \
     PTO_IS_INTEGER_(e) & PTO_IS_INTEGER_(f) & PTO_IS_INTEGER_(g) & PTO_IS_INTEGER_(h))

/* With fewer elements than this, sums of byte offsets fit 64 bits. */
#define PTO_MAX_SPAN_ ((uint64_t)1 << 58)

/* Saturates at PTO_MAX_SPAN_. */
PTO_INLINE_ uint64_t pto_span_product_(uint64_t a, uint64_t b)
{
    uint64_t product = a * b;
#ifdef __CUDA_ARCH__
    const bool overflows = __umul64hi(a, b) != 0;
#elif defined(__OPENCL_C_VERSION__)
    const bool overflows = mul_hi(a, b) != 0;
#elif defined(__wasm__) /* The builtin would call the compiler's support library. */
    const bool overflows = (a | b) >> 32 && b != 0 && a > PTO_MAX_SPAN_ / b;
#else
    const bool overflows = __builtin_mul_overflow(a, b, &product);
#endif
    return overflows || product > PTO_MAX_SPAN_ ? PTO_MAX_SPAN_ : product;
}

PTO_INLINE_ bool pto_check_rank_(pto_site_ site, int rank)
{
    PTO_REQUIRE_(site, rank >= 1 && rank <= PTO_MAX_RANK, "the layout has rank %ld, not 1 to 8",
                 (int64_t)rank);
    return true;
}

PTO_INLINE_ bool pto_check_extent_(pto_site_ site, int axis, int64_t extent)
{
    PTO_REQUIRE_(site, extent >= 0, "axis %ld has the negative extent %ld", (int64_t)axis, extent);
    return true;
}

PTO_INLINE_ bool pto_check_layout_(pto_site_ site, const pto_layout *layout)
{
    PTO_REQUIRE_(site, layout, "the layout is a null pointer");
    if (!pto_check_rank_(site, layout->rank))
        return false;
    uint64_t span = pto_span_product_(pto_magnitude_(layout->offset), 1);
    bool empty = false;
    PTO_UNROLL_ALL_
    for (int k = 0; k < PTO_MAX_RANK; k++) {
        if (k >= layout->rank)
            continue;
        if (!pto_check_extent_(site, k, layout->shape[k]))
            return false;
        empty |= layout->shape[k] == 0;
        span +=
            pto_span_product_(pto_magnitude_(layout->stride[k]), (uint64_t)layout->shape[k] - 1);
    }
    PTO_REQUIRE_(site, empty || span < PTO_MAX_SPAN_, "the layout spans 2^58 elements or more");
    return true;
}

/* Field by field: a copy of the whole would be a call to memcpy, which bare metal may lack. */
#define PTO_EIGHT_OF_(array)                                                                       \
    array[0], array[1], array[2], array[3], array[4], array[5], array[6], array[7]
#define PTO_RETURN_LAYOUT_(l)                                                                      \
    const pto_layout result = {                                                                    \
        l.rank, {PTO_EIGHT_OF_(l.shape)}, {PTO_EIGHT_OF_(l.stride)}, l.offset};                    \
    return result

/* If PTO_FAIL returns, a constructor gives a layout of rank 0, which every op refuses. */

PTO_INLINE_ pto_layout pto_dense_(pto_site_ site, int rank, int64_t d0, int64_t d1, int64_t d2,
                                  int64_t d3, int64_t d4, int64_t d5, int64_t d6, int64_t d7)
{
    const int64_t shape[PTO_MAX_RANK] = {d0, d1, d2, d3, d4, d5, d6, d7};
    pto_layout layout;
    uint64_t stride = 1;
    layout.rank = rank;
    layout.offset = 0;
    PTO_UNROLL_ALL_
    for (int k = PTO_MAX_RANK - 1; k >= 0; k--) {
        layout.shape[k] = shape[k];
        layout.stride[k] = k < rank ? (int64_t)stride : 0;
        if (shape[k] > 0)
            stride = pto_span_product_(stride, (uint64_t)shape[k]);
    }
    if (!pto_check_layout_(site, &layout))
        layout.rank = 0;
    PTO_RETURN_LAYOUT_(layout);
}

#if PTO_CUDA_
/* Every worker makes its own layouts, so extents too small to overflow skip the tests for that. */
PTO_INLINE_ pto_layout pto_quick_dense_(pto_site_ site, int rank, int64_t d0, int64_t d1,
                                        int64_t d2, int64_t d3, int64_t d4, int64_t d5, int64_t d6,
                                        int64_t d7)
{
    pto_layout layout = {rank, {d0, d1, d2, d3, d4, d5, d6, d7}, {0}, 0};
    uint64_t stride = 1, all_extents = 0;
    PTO_UNROLL_ALL_
    for (int k = PTO_MAX_RANK - 1; k >= 0; k--)
        if (k < rank) {
            layout.stride[k] = (int64_t)stride;
            stride *= layout.shape[k] > 1 ? (uint64_t)layout.shape[k] : 1;
            all_extents |= (uint64_t)layout.shape[k];
        }
    if (PTO_UNLIKELY_(all_extents >> 56 / rank))
        layout.rank = pto_dense_(site, rank, d0, d1, d2, d3, d4, d5, d6, d7).rank;
    return layout;
}
#define PTO_DENSE_ pto_quick_dense_
#else
#define PTO_DENSE_ pto_dense_
#endif

PTO_INLINE_ bool pto_check_arrays_(pto_site_ site, int rank, const int64_t *a, const int64_t *b)
{
    PTO_REQUIRE_(site, a && b, "an array argument is a null pointer");
    return pto_check_rank_(site, rank);
}

PTO_WARNINGS_OFF_

PTO_INLINE_ pto_layout pto_strided_(pto_site_ site, int rank, const int64_t *shape,
                                    const int64_t *stride)
{
    pto_layout layout;
    layout.rank = pto_check_arrays_(site, rank, shape, stride) ? rank : 0;
    layout.offset = 0;
    PTO_UNROLL_ALL_
    for (int k = 0; k < PTO_MAX_RANK; k++) {
        layout.shape[k] = k < layout.rank ? shape[k] : 0;
        layout.stride[k] = k < layout.rank ? stride[k] : 0;
    }
    if (layout.rank && !pto_check_layout_(site, &layout))
        layout.rank = 0;
    PTO_RETURN_LAYOUT_(layout);
}

/* Wraps, so that a coordinate which is only ever clipped away cannot overflow. */
PTO_INLINE_ int64_t pto_advance_(int64_t offset, int64_t index, int64_t stride)
{
    return (int64_t)((uint64_t)offset + (uint64_t)index * (uint64_t)stride);
}

PTO_INLINE_ bool pto_check_window_(pto_site_ site, const pto_layout *whole, const int64_t *start,
                                   const int64_t *shape)
{
    if (!pto_check_layout_(site, whole) || !pto_check_arrays_(site, whole->rank, start, shape))
        return false;
    for (int k = 0; k < whole->rank; k++)
        PTO_REQUIRE_(site, start[k] >= 0 && shape[k] >= 0 && shape[k] <= whole->shape[k] - start[k],
                     "%ld elements from %ld do not fit axis %ld, of extent %ld", shape[k], start[k],
                     (int64_t)k, whole->shape[k]);
    return true;
}

PTO_INLINE_ pto_layout pto_window_(pto_site_ site, const pto_layout *whole, const int64_t *start,
                                   const int64_t *shape)
{
    pto_layout part;
    part.rank = pto_check_window_(site, whole, start, shape) ? whole->rank : 0;
    part.offset = part.rank ? whole->offset : 0;
    PTO_UNROLL_ALL_
    for (int k = 0; k < PTO_MAX_RANK; k++) {
        part.shape[k] = k < part.rank ? shape[k] : 0;
        part.stride[k] = k < part.rank ? whole->stride[k] : 0;
        part.offset = pto_advance_(part.offset, k < part.rank ? start[k] : 0, part.stride[k]);
    }
    PTO_RETURN_LAYOUT_(part);
}

PTO_WARNINGS_ON_

#endif
