/* Winograd's F(4x4, 3x3), as Lavin and Gray use it. Each 4x4 block of the result comes from a 6x6
 * patch of the source. The patch is transformed, each of its 36 points is multiplied by a matrix of
 * transformed weights, and the 36 sums are transformed back. */
#ifndef PTO_KERNEL_CONV_WINOGRAD_H_
#define PTO_KERNEL_CONV_WINOGRAD_H_

#include "microkernel.h"

enum { PTO_POINTS_ = 36, PTO_WINOGRAD_PANEL_ = 32 };

PTO_WARNINGS_OFF_

/* v[0], v[step], ... v[5 * step] are multiplied by the matrix B^T. */
PTO_INLINE_ void pto_winograd_forward_(pto_reg_f32_ *v, ptrdiff_t step)
{
    const float a = PTO_WINOGRAD_A_, b = PTO_WINOGRAD_B_;
    const pto_reg_f32_ d0 = v[0], d1 = v[step], d2 = v[2 * step], d3 = v[3 * step],
                       d4 = v[4 * step], d5 = v[5 * step];
    const pto_reg_f32_ less_a2 = pto_splat_f32_(-a * a), less_b2 = pto_splat_f32_(-b * b),
                       both = pto_splat_f32_(a * a * b * b),
                       less_sum = pto_splat_f32_(-a * a - b * b);
    const pto_reg_f32_ even_a = pto_fma_f32_(less_b2, d2, d4),
                       odd_a = pto_fma_f32_(less_b2, d1, d3),
                       even_b = pto_fma_f32_(less_a2, d2, d4),
                       odd_b = pto_fma_f32_(less_a2, d1, d3);
    v[0] = pto_fma_f32_(both, d0, pto_fma_f32_(less_sum, d2, d4));
    v[step] = pto_fma_f32_(pto_splat_f32_(a), odd_a, even_a);
    v[2 * step] = pto_fma_f32_(pto_splat_f32_(-a), odd_a, even_a);
    v[3 * step] = pto_fma_f32_(pto_splat_f32_(b), odd_b, even_b);
    v[4 * step] = pto_fma_f32_(pto_splat_f32_(-b), odd_b, even_b);
    v[5 * step] = pto_fma_f32_(both, d1, pto_fma_f32_(less_sum, d3, d5));
}

/* The same by A^T, which leaves four. */
PTO_INLINE_ void pto_winograd_back_(pto_reg_f32_ *v, ptrdiff_t step)
{
    const float a = PTO_WINOGRAD_A_, b = PTO_WINOGRAD_B_;
    const pto_reg_f32_ even_a = v[step] + v[2 * step], odd_a = v[step] - v[2 * step],
                       even_b = v[3 * step] + v[4 * step], odd_b = v[3 * step] - v[4 * step];
    v[0] += even_a + even_b;
    v[step] = pto_fma_f32_(pto_splat_f32_(a), odd_a, pto_splat_f32_(b) * odd_b);
    v[2 * step] = pto_fma_f32_(pto_splat_f32_(a * a), even_a, pto_splat_f32_(b * b) * even_b);
    v[3 * step] = pto_fma_f32_(pto_splat_f32_(a * a * a), odd_a,
                               pto_fma_f32_(pto_splat_f32_(b * b * b), odd_b, v[5 * step]));
}

/* The corner of a block, in the destination. */
typedef struct {
    ptrdiff_t line, x;
} pto_block_corner_;

PTO_INLINE_ ptrdiff_t pto_blocks_across_(const pto_sliding_ *s)
{
    return (s->axis[PTO_X_].places + 3) / 4;
}

PTO_INLINE_ ptrdiff_t pto_winograd_blocks_(const pto_sliding_ *s)
{
    return (s->lines + 3) / 4 * pto_blocks_across_(s);
}

PTO_INLINE_ pto_block_corner_ pto_corner_of_block_(const pto_sliding_ *s, ptrdiff_t block)
{
    const ptrdiff_t across = pto_blocks_across_(s);
    const pto_block_corner_ corner = {block / across * 4, block % across * 4};
    return corner;
}

/* A block's 6x6 patch, of which the rows and columns with a bit set are in the image. */
typedef struct {
    PTO_LOCAL const char *image;
    ptrdiff_t start, down, across;
    unsigned rows, cols;
} pto_patch_;

PTO_INLINE_ unsigned pto_bits_inside_(ptrdiff_t start, ptrdiff_t size)
{
    return (1U << pto_clamp_(0, size - start, 6)) - (1U << pto_clamp_(0, -start, 6));
}

PTO_INLINE_ void pto_find_patch_(pto_patch_ *p, const pto_sliding_ *s, pto_block_corner_ corner)
{
    const pto_slide_ *y = &s->axis[PTO_Y_], *x = &s->axis[PTO_X_];
    const ptrdiff_t top = s->first_line + corner.line - y->pad_before,
                    left = corner.x - x->pad_before;
    p->image = s->src.data;
    p->down = y->pixel_step;
    p->across = x->pixel_step;
    p->rows = pto_bits_inside_(top, y->size);
    p->cols = pto_bits_inside_(left, x->size);
    p->start = p->rows && p->cols ? top * p->down + left * p->across : 0;
}

/* Reads row i of a patch, for one vector of channels, and transforms it. */
PTO_INLINE_ void pto_transform_patch_row_(pto_reg_f32_ *v, const pto_patch_ *p, ptrdiff_t i,
                                          ptrdiff_t col, ptrdiff_t count)
{
    const ptrdiff_t at = p->start + i * p->down + col * PTO_F32_BYTES_;
    const unsigned inside = p->rows >> i & 1 ? p->cols : 0;
    if (inside == 63 && count == PTO_CONV_LANES_) {
        PTO_UNROLL_ALL_
        for (int j = 0; j < 6; j++)
            v[j] = pto_load_f32_(p->image + (at + j * p->across), count);
    } else {
        PTO_UNROLL_ALL_
        for (int j = 0; j < 6; j++)
            v[j] = inside >> j & 1 ? pto_load_f32_(p->image + (at + j * p->across), count)
                                   : pto_splat_f32_(0);
    }
    pto_winograd_forward_(v, 1);
}

/* Finishes a line of a block, from its six sums, whose columns have been transformed back. */
PTO_INLINE_ void pto_end_block_line_(const pto_ending_ *e, pto_reg_f32_ *v, ptrdiff_t row,
                                     ptrdiff_t width)
{
    pto_winograd_back_(v, 1);
    PTO_UNROLL_ALL_
    for (int j = 0; j < 4; j++)
        if (j < width)
            pto_end_sum_(e, row + j, v[j] + e->bias);
}

/* Each element is G g G^T, for the nine weights g of its two channels. */
PTO_INLINE_ void pto_transform_weights_step_(const pto_operand_ *dst, const pto_operand_ *src,
                                             ptrdiff_t channels, ptrdiff_t row, ptrdiff_t col,
                                             ptrdiff_t count)
{
    const ptrdiff_t first = row / (PTO_POINTS_ * channels) * 9 * channels + row % channels;
    const int point = (int)(row / channels % PTO_POINTS_);
    pto_reg_f32_ sum = pto_splat_f32_(0);
    for (int tap = 0; tap < 9; tap++)
        sum =
            pto_fma_f32_(pto_splat_f32_(pto_winograd_g_(point / 6, tap / 3) *
                                        pto_winograd_g_(point % 6, tap % 3)),
                         pto_load_f32_(pto_address_(src, first + tap * channels, col), count), sum);
    pto_store_f32_(pto_address_(dst, row, col), sum, count);
}

#if PTO_SIMT_

/* A worker does one channel of one block by itself, with no scratch and no barrier. */
PTO_INLINE_ void pto_winograd_element_(const pto_conv_ *c, ptrdiff_t block, ptrdiff_t col,
                                       ptrdiff_t count)
{
    const pto_block_corner_ corner = pto_corner_of_block_(&c->s, block);
    const ptrdiff_t channels = (ptrdiff_t)c->s.src.cols, width = c->s.axis[PTO_X_].places;
    PTO_LOCAL const char *weights = pto_weights_of_(c, col);
    pto_reg_f32_ v[PTO_POINTS_], sum[PTO_POINTS_];
    pto_patch_ patch;
    pto_ending_ e;
    pto_find_patch_(&patch, &c->s, corner);
    for (int k = 0; k < PTO_POINTS_; k++)
        sum[k] = 0;
    for (ptrdiff_t channel = 0; channel < channels; channel++) {
        for (ptrdiff_t i = 0; i < 6; i++)
            pto_transform_patch_row_(v + 6 * i, &patch, i, channel, 1);
        for (int j = 0; j < 6; j++)
            pto_winograd_forward_(v + j, 6);
        for (int k = 0; k < PTO_POINTS_; k++)
            sum[k] +=
                v[k] *
                pto_load_f32_(weights + (k * channels + channel) * c->weights.row_stride_bytes, 1);
    }
    for (int j = 0; j < 6; j++)
        pto_winograd_back_(sum + j, 6);
    pto_prepare_ending_(&e, c, col, count);
    for (ptrdiff_t i = 0; i < 4 && corner.line + i < c->s.lines; i++)
        pto_end_block_line_(&e, sum + 6 * i, (corner.line + i) * width + corner.x,
                            width - corner.x);
}

PTO_INLINE_ void pto_convolve_winograd_(const pto_conv_ *c, const pto_operand_ *scratch)
{
    (void)scratch;
    PTO_VISIT_(pto_winograd_blocks_(&c->s), c->s.dst.cols, 1, pto_winograd_element_, c);
}

#else

/* A row of scratch is for one block. It has the 36 points of the patch, each with all channels, and
 * then the 36 sums for a panel of the result's channels. */
PTO_INLINE_ ptrdiff_t pto_point_bytes_(const pto_sliding_ *s)
{
    return ((ptrdiff_t)s->src.cols + 15) / 16 * 16 * PTO_F32_BYTES_;
}

PTO_INLINE_ void pto_transform_patch_vector_(const pto_patch_ *p, char *points,
                                             ptrdiff_t point_bytes, ptrdiff_t row, ptrdiff_t col,
                                             ptrdiff_t count)
{
    pto_reg_f32_ half_done[6][6], v[6];
    (void)row;
    for (ptrdiff_t i = 0; i < 6; i++) {
        pto_transform_patch_row_(v, p, i, col, count);
        PTO_UNROLL_ALL_
        for (int j = 0; j < 6; j++)
            half_done[j][i] = v[j];
    }
    points += col * PTO_F32_BYTES_;
    for (int j = 0; j < 6; j++, points += point_bytes) {
        PTO_UNROLL_ALL_
        for (int i = 0; i < 6; i++)
            v[i] = half_done[j][i];
        pto_winograd_forward_(v, 1);
        PTO_UNROLL_ALL_
        for (ptrdiff_t i = 0; i < 6; i++)
            pto_store_f32_(points + 6 * i * point_bytes, v[i], PTO_CONV_LANES_);
    }
}

PTO_NOINLINE_ void pto_transform_patch_(const pto_sliding_ *s, ptrdiff_t block, char *points)
{
    const ptrdiff_t point_bytes = pto_point_bytes_(s);
    pto_patch_ p;
    pto_find_patch_(&p, s, pto_corner_of_block_(s, block));
    PTO_SWEEP_ROW_(NONE_, 0, 0, s->src.cols, PTO_CONV_LANES_, pto_transform_patch_vector_, &p,
                   points, point_bytes);
}

PTO_INLINE_ void pto_end_block_vector_(const pto_conv_ *c, pto_block_corner_ corner,
                                       const char *sums, ptrdiff_t first, ptrdiff_t row,
                                       ptrdiff_t col, ptrdiff_t count)
{
    const ptrdiff_t width = c->s.axis[PTO_X_].places,
                    lines = (ptrdiff_t)pto_min_(4, c->s.lines - corner.line);
    pto_reg_f32_ half_done[4][6], v[6];
    pto_ending_ e;
    (void)row;
    for (ptrdiff_t j = 0; j < 6; j++) {
        PTO_UNROLL_ALL_
        for (ptrdiff_t i = 0; i < 6; i++)
            v[i] = pto_load_f32_(sums + ((6 * i + j) * PTO_WINOGRAD_PANEL_ + col) * PTO_F32_BYTES_,
                                 PTO_CONV_LANES_);
        pto_winograd_back_(v, 1);
        PTO_UNROLL_ALL_
        for (int i = 0; i < 4; i++)
            half_done[i][j] = v[i];
    }
    pto_prepare_ending_(&e, c, first + col, count);
    for (ptrdiff_t i = 0; i < lines; i++) {
        PTO_UNROLL_ALL_
        for (int j = 0; j < 6; j++)
            v[j] = half_done[i][j];
        pto_end_block_line_(&e, v, (corner.line + i) * width + corner.x, width - corner.x);
    }
}

PTO_NOINLINE_ void pto_end_block_(const pto_conv_ *c, ptrdiff_t block, const char *sums,
                                  ptrdiff_t col, ptrdiff_t cols)
{
    const pto_block_corner_ corner = pto_corner_of_block_(&c->s, block);
    PTO_SWEEP_ROW_(NONE_, 0, 0, cols, PTO_CONV_LANES_, pto_end_block_vector_, c, corner, sums, col);
}

/* The products of some points, for a few blocks. */
typedef struct {
    const char *points, *weights;
    char *sums;
    ptrdiff_t count, point_bytes, scratch_row;
    pto_conv_run_ run;
    pto_lookahead_ ahead;
} pto_point_products_;

PTO_INLINE_ void pto_multiply_some_points_(int blocks, int vectors, pto_point_products_ *p)
{
    const char *src[PTO_CONV_PIXELS_];
    const pto_conv_run_ run = p->run;
    pto_lookahead_ ahead = p->ahead;
    PTO_UNROLL_ALL_
    for (ptrdiff_t k = 0; k < PTO_CONV_PIXELS_; k++)
        if (k < blocks)
            src[k] = p->points + k * p->scratch_row;
    for (ptrdiff_t point = 0; point < p->count; point++) {
        pto_reg_f32_ sum[2 * PTO_CONV_PIXELS_];
        pto_start_sums_(blocks, sum, pto_splat_f32_(0), pto_splat_f32_(0));
        pto_add_run_(blocks, vectors, sum, src, point * p->point_bytes,
                     p->weights + point * (run.bytes / PTO_F32_BYTES_) * run.weight_row, run,
                     &ahead);
        pto_store_sums_(blocks, vectors, sum,
                        p->sums + point * PTO_WINOGRAD_PANEL_ * PTO_F32_BYTES_, p->scratch_row);
    }
    p->ahead.next = ahead.next;
}

PTO_NOINLINE_ void pto_multiply_points_by_one_(pto_point_products_ *p, ptrdiff_t blocks)
{
    PTO_BY_PIXELS_(pto_multiply_some_points_, blocks, 1, p);
}

PTO_NOINLINE_ void pto_multiply_points_by_two_(pto_point_products_ *p, ptrdiff_t blocks)
{
    PTO_BY_PIXELS_(pto_multiply_some_points_, blocks, 2, p);
}

/* The 36 products, for `blocks` rows of scratch and `cols` channels of one panel. They go a few
 * points at a time, whose weights stay in the first-level cache. */
PTO_INLINE_ void pto_multiply_points_(const pto_conv_ *c, const pto_operand_ *scratch,
                                      ptrdiff_t blocks, ptrdiff_t col, ptrdiff_t cols)
{
    enum { CACHED_ROWS = 128 };
    const ptrdiff_t channels = (ptrdiff_t)c->s.src.cols, weight_row = c->weights.row_stride_bytes,
                    together = (CACHED_ROWS + channels - 1) / channels,
                    calls = (blocks + PTO_PIXELS_FOR_(2) - 1) / PTO_PIXELS_FOR_(2);
    const char *weights = pto_weights_of_(c, col);
    pto_point_products_ p;
    p.point_bytes = pto_point_bytes_(&c->s);
    p.scratch_row = scratch->row_stride_bytes;
    p.run.bytes = channels * PTO_F32_BYTES_;
    p.run.weight_row = weight_row;
    p.ahead.step = (uintptr_t)((2 * PTO_CONV_VECTOR_BYTES_ + calls - 1) / calls);
    for (ptrdiff_t point = 0; point < PTO_POINTS_; point += together) {
        const char *first = weights + point * channels * weight_row;
        p.count = (ptrdiff_t)pto_min_(together, PTO_POINTS_ - point);
        p.ahead.next = (uintptr_t)first + (uintptr_t)(p.count * channels * weight_row);
        for (ptrdiff_t row = 0, rows = 0; row < blocks; row += rows) {
            char *start = pto_address_(scratch, row, 0);
            rows = pto_next_block_(blocks - row, PTO_PIXELS_FOR_(2));
            p.points = start + point * p.point_bytes;
            for (ptrdiff_t at = 0; at < cols; at += 2 * PTO_CONV_LANES_) {
                p.weights = first + at * PTO_F32_BYTES_;
                p.sums = start + (PTO_POINTS_ * p.point_bytes +
                                  (point * PTO_WINOGRAD_PANEL_ + at) * PTO_F32_BYTES_);
                (cols - at > PTO_CONV_LANES_ ? pto_multiply_points_by_two_
                                             : pto_multiply_points_by_one_)(&p, rows);
            }
        }
    }
}

/* As many blocks at a time as the scratch has rows. Each time reads all the weights. */
PTO_NOINLINE_ void pto_convolve_winograd_(const pto_conv_ *c, const pto_operand_ *scratch)
{
    const ptrdiff_t all = pto_winograd_blocks_(&c->s), panel = (ptrdiff_t)c->weights.cols,
                    sums_at = PTO_POINTS_ * pto_point_bytes_(&c->s);
    for (ptrdiff_t first = 0, blocks = 0; first < all; first += blocks) {
        blocks = pto_next_block_(all - first, (ptrdiff_t)scratch->rows);
        for (ptrdiff_t k = 0; k < blocks; k++)
            pto_transform_patch_(&c->s, first + k, pto_address_(scratch, k, 0));
        for (ptrdiff_t col = 0, cols = 0; col < c->s.dst.cols; col += cols) {
            cols = (ptrdiff_t)pto_min_(pto_min_(PTO_WINOGRAD_PANEL_, panel - col % panel),
                                       c->s.dst.cols - col);
            pto_multiply_points_(c, scratch, blocks, col, cols);
            for (ptrdiff_t k = 0; k < blocks; k++)
                pto_end_block_(c, first + k, pto_address_(scratch, k, 0) + sums_at, col, cols);
        }
    }
}

#endif

PTO_WARNINGS_ON_

#endif
