/* The sums of a convolution for a few pixels and up to two vectors of channels. */
#ifndef PTO_KERNEL_CONV_MICROKERNEL_H_
#define PTO_KERNEL_CONV_MICROKERNEL_H_

#include "job.h"

/* The most pixels of a block, each of which takes a pointer; and the most for so many vectors. */
#if PTO_ONE_LANE_ || defined(PTO_BACKEND_WASM_)
#define PTO_CONV_PIXELS_ 4
#define PTO_PIXELS_FOR_(vectors) 4
#else
#define PTO_CONV_PIXELS_ 8
#define PTO_PIXELS_FOR_(vectors) (PTO_REGISTERS_ > 16 || (vectors) == 1 ? 8 : 6)
#endif

/* Weights seldom fit the cache. So while one panel is used, the next is fetched a little with each
 * row, and is there when this one is done. */
typedef struct {
    uintptr_t next, step;
} pto_lookahead_;

/* A run is contiguous in the source, and has a row of weights for each of its elements. */
typedef struct {
    ptrdiff_t bytes, weight_row;
} pto_conv_run_;

PTO_WARNINGS_OFF_

/* sum[2 * p + v] is vector v of the pixel that starts at src[p]. The counts are constants. */
PTO_INLINE_ void pto_add_weight_row_(int pixels, int vectors, pto_reg_f32_ *sum,
                                     PTO_LOCAL const char *const *src, ptrdiff_t at,
                                     PTO_LOCAL const char *row)
{
    const pto_reg_f32_ first = pto_load_f32_(row, PTO_CONV_LANES_),
                       second = vectors > 1
                                    ? pto_load_f32_(row + PTO_CONV_VECTOR_BYTES_, PTO_CONV_LANES_)
                                    : first;
    PTO_UNROLL_ALL_
    for (ptrdiff_t p = 0; p < PTO_CONV_PIXELS_; p++) {
        if (p >= pixels)
            continue;
        const pto_reg_f32_ x = pto_load_splat_f32_(src[p] + at);
        sum[2 * p] = pto_fma_f32_(x, first, sum[2 * p]);
        if (vectors > 1)
            sum[2 * p + 1] = pto_fma_f32_(x, second, sum[2 * p + 1]);
    }
}

PTO_INLINE_ void pto_add_run_(int pixels, int vectors, pto_reg_f32_ *sum,
                              PTO_LOCAL const char *const *src, ptrdiff_t at,
                              PTO_LOCAL const char *row, pto_conv_run_ run, pto_lookahead_ *ahead)
{
    const ptrdiff_t end = at + run.bytes;
    (void)ahead;
#if defined(__clang__) && !PTO_SIMT_ /* clang would unroll this loop and spill the sums. */
#pragma clang loop unroll(disable)
#endif
    do {
        pto_add_weight_row_(pixels, vectors, sum, src, at, row);
        row += run.weight_row;
        at += PTO_F32_BYTES_;
#if !PTO_ONE_LANE_
        if (vectors > 1) {
            /* NOLINTNEXTLINE(performance-no-int-to-ptr): it may be past the weights' end */
            __builtin_prefetch((const void *)ahead->next, 0, 2);
            ahead->next += ahead->step;
        }
        __asm__("" : "+r"(at)); /* one index for all pixels, and not a pointer each to advance */
#endif
    } while (at != end);
}

PTO_INLINE_ void pto_start_sums_(int pixels, pto_reg_f32_ *sum, pto_reg_f32_ first,
                                 pto_reg_f32_ second)
{
    PTO_UNROLL_ALL_
    for (int k = 0; k < 2 * PTO_CONV_PIXELS_; k++)
        if (k < 2 * pixels)
            sum[k] = k % 2 ? second : first;
}

/* With a row for each pixel. */
PTO_INLINE_ void pto_store_sums_(int pixels, int vectors, const pto_reg_f32_ *sum,
                                 PTO_LOCAL char *out, ptrdiff_t out_row)
{
    PTO_UNROLL_ALL_
    for (ptrdiff_t k = 0; k < 2 * (ptrdiff_t)PTO_CONV_PIXELS_; k++)
        if (k / 2 < pixels && k % 2 < vectors)
            pto_store_f32_(out + (k / 2 * out_row + k % 2 * PTO_CONV_VECTOR_BYTES_), sum[k],
                           PTO_CONV_LANES_);
}

PTO_WARNINGS_ON_

/* Calls function(n, vectors, ...) with a constant n for `pixels`. */
#define PTO_BY_PIXELS_(function, pixels, vectors, ...)                                             \
    do {                                                                                           \
        PTO_UNROLL_ALL_                                                                            \
        for (int n_ = PTO_CONV_PIXELS_; n_ > 0; n_--)                                              \
            if (n_ <= PTO_PIXELS_FOR_(vectors) && n_ == (pixels))                                  \
                function(n_, vectors, __VA_ARGS__);                                                \
    } while (0)

/* How many of the pixels that are left to take next. The last two blocks are nearly equal, as a
 * very small one would wait for its own sums. */
PTO_INLINE_ ptrdiff_t pto_next_block_(ptrdiff_t left, ptrdiff_t most)
{
    return left >= 2 * most ? most : left > most ? (left + 1) / 2 : left;
}

#endif
