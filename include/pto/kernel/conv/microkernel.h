/* The sums of a convolution for a few pixels and up to two vectors of channels, and their ending.
 */
#ifndef PTO_KERNEL_CONV_MICROKERNEL_H_
#define PTO_KERNEL_CONV_MICROKERNEL_H_

#include "sliding.h"

#if PTO_ONE_LANE_
#define PTO_CONV_PIXELS_ 4
#else
#define PTO_CONV_PIXELS_ (PTO_REGISTERS_ > 16 ? 8 : 6)
#endif
#define PTO_CONV_LANES_ ((ptrdiff_t)pto_lanes_f32_)
#define PTO_F32_BYTES_ ((ptrdiff_t)sizeof(float))

/* A checked call. acc.size is 0 if nothing is added. */
typedef struct {
    pto_sliding_ s;
    pto_operand_ weights, bias, acc;
    ptrdiff_t panel_rows; /* of the weights */
    bool clamps;
    float low, high;
} pto_conv_;

/* What each pixel of a region sums over: a grid of runs. A run is contiguous in the source, and has
 * a row of weights for each of its elements. Steps are in bytes. */
typedef struct {
    ptrdiff_t count[PTO_IMAGE_AXES_], src_step[PTO_IMAGE_AXES_], weight_step[PTO_IMAGE_AXES_];
    ptrdiff_t run_bytes, weight_row;
    PTO_LOCAL const char *weights;
} pto_conv_runs_;

/* The first weight of an output channel. */
PTO_INLINE_ PTO_LOCAL const char *pto_weights_of_(const pto_conv_ *c, ptrdiff_t col)
{
    const ptrdiff_t width = (ptrdiff_t)c->weights.cols;
    return pto_address_(&c->weights, col / width * c->panel_rows, col % width);
}

/* Taps along x are one run if they are adjacent. Depthwise, each tap is a run of one row. */
PTO_INLINE_ void pto_find_runs_(pto_conv_runs_ *runs, const pto_conv_ *c, const pto_region_ *r,
                                bool depthwise, PTO_LOCAL const char *weights)
{
    const ptrdiff_t tap_rows = depthwise ? 1 : (ptrdiff_t)c->s.src.cols;
    ptrdiff_t step = tap_rows * c->weights.row_stride_bytes;
    PTO_UNROLL_ALL_
    for (int k = PTO_X_; k >= PTO_Z_; k--) {
        runs->count[k] = r->zone[k].taps;
        runs->src_step[k] = c->s.axis[k].tap_step;
        runs->weight_step[k] = step;
        weights += r->zone[k].first_tap * step;
        step *= c->s.axis[k].taps;
    }
    runs->weights = weights;
    runs->weight_row = c->weights.row_stride_bytes;
    runs->run_bytes = tap_rows * PTO_F32_BYTES_;
    if (!depthwise && runs->src_step[PTO_X_] == runs->run_bytes && runs->count[PTO_X_]) {
        runs->run_bytes *= runs->count[PTO_X_];
        runs->count[PTO_X_] = 1;
    }
}

PTO_WARNINGS_OFF_

/* The form of a microkernel. All but `count`, the lanes that a depthwise one reads, are constants.
 */
typedef struct {
    bool depthwise;
    int pixels, vectors;
    ptrdiff_t count;
} pto_conv_shape_;

/* Adds the products of one row of weights. */
PTO_INLINE_ void pto_add_weight_row_(pto_conv_shape_ k, pto_reg_f32_ *sum,
                                     PTO_LOCAL const char *const *src, ptrdiff_t at,
                                     PTO_LOCAL const char *row)
{
    const ptrdiff_t next = PTO_CONV_LANES_ * PTO_F32_BYTES_;
    const pto_reg_f32_ first = pto_load_f32_(row, k.count),
                       second = k.vectors > 1 ? pto_load_f32_(row + next, k.count) : first;
    PTO_UNROLL_ALL_
    for (int p = 0; p < PTO_CONV_PIXELS_; p++) {
        if (p >= k.pixels)
            continue;
        const pto_reg_f32_ x =
            k.depthwise ? pto_load_f32_(src[p] + at, k.count) : pto_load_splat_f32_(src[p] + at);
        sum[2 * p] = pto_fma_f32_(x, first, sum[2 * p]);
        if (k.vectors > 1)
            sum[2 * p + 1] =
                pto_fma_f32_(k.depthwise ? pto_load_f32_(src[p] + at + next, k.count) : x, second,
                             sum[2 * p + 1]);
    }
}

PTO_INLINE_ void pto_add_run_(pto_conv_shape_ k, pto_reg_f32_ *sum,
                              PTO_LOCAL const char *const *src, const pto_conv_runs_ *runs,
                              ptrdiff_t at, PTO_LOCAL const char *row)
{
    const ptrdiff_t end = at + runs->run_bytes, weight_row = runs->weight_row;
#if defined(__clang__) && !PTO_SIMT_ /* clang would unroll this loop and spill the sums. */
#pragma clang loop unroll(disable)
#endif
    do {
        pto_add_weight_row_(k, sum, src, at, row);
        row += weight_row;
        at += PTO_F32_BYTES_;
#if !PTO_ONE_LANE_ /* One index for all pixels, not a pointer for each that must be advanced. */
        __asm__("" : "+r"(at));
#endif
    } while (!k.depthwise && at != end);
}

/* sum[2 * p + v] is vector v of the pixel whose first run is at src[p]. */
PTO_INLINE_ void pto_sum_runs_(pto_conv_shape_ k, pto_reg_f32_ *sum,
                               PTO_LOCAL const char *const *src, const pto_conv_runs_ *runs)
{
    const ptrdiff_t *from = runs->src_step, *by = runs->weight_step;
    PTO_UNROLL_ALL_
    for (int p = 0; p < 2 * PTO_CONV_PIXELS_; p++)
        if (p < 2 * k.pixels)
            sum[p] = pto_splat_f32_(0);
    for (ptrdiff_t z = 0; z < runs->count[PTO_Z_]; z++)
        for (ptrdiff_t y = 0; y < runs->count[PTO_Y_]; y++)
            for (ptrdiff_t x = 0; x < runs->count[PTO_X_]; x++)
                pto_add_run_(k, sum, src, runs,
                             z * from[PTO_Z_] + y * from[PTO_Y_] + x * from[PTO_X_],
                             runs->weights + (z * by[PTO_Z_] + y * by[PTO_Y_] + x * by[PTO_X_]));
}

/* What is done to a finished sum, for one vector of channels. It is a local copy, which the stores
 * cannot change. */
typedef struct {
    pto_reg_f32_ bias, low, high;
    PTO_LOCAL char *dst;
    PTO_LOCAL const char *acc;
    ptrdiff_t dst_row, acc_row, count;
    bool adds, clamps;
} pto_ending_;

PTO_INLINE_ void pto_prepare_ending_(pto_ending_ *e, const pto_conv_ *c, ptrdiff_t col,
                                     ptrdiff_t count)
{
    e->bias = pto_load_f32_(pto_address_(&c->bias, 0, col), count);
    e->low = pto_splat_f32_(c->low);
    e->high = pto_splat_f32_(c->high);
    e->dst = pto_address_(&c->s.dst, 0, col);
    e->adds = c->acc.size;
    e->acc = e->adds ? pto_address_(&c->acc, 0, col) : e->dst;
    e->dst_row = c->s.dst.row_stride_bytes;
    e->acc_row = c->acc.row_stride_bytes;
    e->count = count;
    e->clamps = c->clamps;
}

PTO_INLINE_ void pto_end_sum_(const pto_ending_ *e, ptrdiff_t row, pto_reg_f32_ sum)
{
    sum += e->bias;
    if (e->adds)
        sum += pto_load_f32_(e->acc + row * e->acc_row, e->count);
    if (e->clamps)
        sum = pto_minmax_f32_(false, e->high, pto_minmax_f32_(true, e->low, sum));
    pto_store_f32_(e->dst + row * e->dst_row, sum, e->count);
}

#if !PTO_SIMT_

/* Stores the sums of `pixels` pixels, a row for each. */
PTO_INLINE_ void pto_sum_pixels_(pto_conv_shape_ k, ptrdiff_t pixels, char *out, ptrdiff_t out_row,
                                 const char *const *src, const pto_conv_runs_ *runs)
{
    const int most = k.pixels;
    PTO_UNROLL_ALL_
    for (int n = PTO_CONV_PIXELS_; n > 0; n--) {
        if (n > most || n != pixels)
            continue;
        pto_reg_f32_ sum[2 * PTO_CONV_PIXELS_];
        k.pixels = n;
        pto_sum_runs_(k, sum, src, runs);
        PTO_UNROLL_ALL_
        for (int p = 0; p < 2 * PTO_CONV_PIXELS_; p++)
            if (p < 2 * n && p % 2 < k.vectors)
                pto_store_f32_(out + (p / 2 * out_row + p % 2 * PTO_CONV_LANES_ * PTO_F32_BYTES_),
                               sum[p], PTO_CONV_LANES_);
    }
}

/* All call sites of a file share these. */
#define PTO_DEFINE_SUMS_(name, depthwise, most, vectors, lanes)                                    \
    PTO_NOINLINE_ void name(ptrdiff_t pixels, ptrdiff_t count, char *out, ptrdiff_t out_row,       \
                            const char *const *src, const pto_conv_runs_ *runs)                    \
    {                                                                                              \
        const pto_conv_shape_ k = {depthwise, most, vectors, lanes};                               \
        (void)count;                                                                               \
        pto_sum_pixels_(k, pixels, out, out_row, src, runs);                                       \
    }

/* Without masks a partial load is long, so there is a kernel only for one pixel. */
#define PTO_PARTIAL_PIXELS_ (PTO_HAS_MASKS_ ? PTO_CONV_PIXELS_ : 1)

PTO_DEFINE_SUMS_(pto_sum_two_vectors_, false, PTO_CONV_PIXELS_, 2, PTO_CONV_LANES_)
PTO_DEFINE_SUMS_(pto_sum_one_vector_, false, PTO_CONV_PIXELS_, 1, PTO_CONV_LANES_)
PTO_DEFINE_SUMS_(pto_sum_two_depthwise_, true, PTO_CONV_PIXELS_, 2, PTO_CONV_LANES_)
PTO_DEFINE_SUMS_(pto_sum_one_depthwise_, true, PTO_CONV_PIXELS_, 1, PTO_CONV_LANES_)
PTO_DEFINE_SUMS_(pto_sum_part_depthwise_, true, PTO_PARTIAL_PIXELS_, 1,
                 count &(PTO_CONV_LANES_ - 1))

/* How many of the pixels that are left to take next. The last two blocks are nearly equal, as a
 * very small one would wait for its own sums. */
PTO_INLINE_ ptrdiff_t pto_next_block_(ptrdiff_t left, ptrdiff_t most)
{
    return left >= 2 * most ? most : left > most ? (left + 1) / 2 : left;
}

#endif

PTO_WARNINGS_ON_

#endif
