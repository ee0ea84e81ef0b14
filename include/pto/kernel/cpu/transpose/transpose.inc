/* dst[c][r] = src[r][c] for rows x cols of src, once per element width. Strides are in bytes. */

#define PTO_SIDE_ (16 / PTO_ELEM_BYTES_)
#define PTO_ZIP_ROUNDS_                                                                            \
    (PTO_LANE_BITS_ == 8 ? 4 : PTO_LANE_BITS_ == 16 ? 3 : PTO_LANE_BITS_ == 32 ? 2 : 1)

/* Without masks, each partial load or store is much code. */
#if PTO_HAS_MASKS_ && PTO_FOR_SPEED_
#define PTO_UNROLL_THIN_ PTO_UNROLL_ALL_
#else
#define PTO_UNROLL_THIN_
#endif

#define PTO_WIDE_ 16
#include "block.inc"
#if PTO_ZIP_BYTES_ >= 32
#define PTO_WIDE_ 32
#include "block.inc"
#endif
#if PTO_ZIP_BYTES_ >= 64
#define PTO_WIDE_ 64
#include "block.inc"
#endif

#include "interleave.inc"

/* Fewer than 16 bytes one way or both: squares with partial loads or stores. */
PTO_NOINLINE_ void pto_width_(transpose_thin)(char *dst, ptrdiff_t dst_stride_bytes,
                                              const char *src, ptrdiff_t src_stride_bytes,
                                              ptrdiff_t rows, ptrdiff_t cols)
{
    for (ptrdiff_t r = 0; r < rows; r += PTO_SIDE_)
        for (ptrdiff_t c = 0; c < cols; c += PTO_SIDE_) {
            const ptrdiff_t height = (ptrdiff_t)pto_min_(PTO_SIDE_, rows - r);
            const ptrdiff_t width = (ptrdiff_t)pto_min_(PTO_SIDE_, cols - c);
            pto_wide_16_ v[PTO_SIDE_];
            PTO_UNROLL_THIN_
            for (ptrdiff_t k = 0; k < PTO_SIDE_; k++)
                v[k] = k == 0 || k < height ? pto_load_bytes128_(src + ((r + k) * src_stride_bytes +
                                                                        c * PTO_ELEM_BYTES_),
                                                                 width * PTO_ELEM_BYTES_)
                                            : v[0];
            pto_width_(zip_squares_16)(v);
            PTO_UNROLL_THIN_
            for (ptrdiff_t k = 0; k < PTO_SIDE_; k++)
                if (k < width)
                    pto_store_bytes128_(dst + ((c + k) * dst_stride_bytes + r * PTO_ELEM_BYTES_),
                                        v[k], height * PTO_ELEM_BYTES_);
        }
}

PTO_INLINE_ pto_block_ pto_width_(from_row)(pto_block_ b, ptrdiff_t row)
{
    b.dst += row * PTO_ELEM_BYTES_;
    b.src += row * b.src_stride_bytes;
    return b;
}

/* The widest registers that the rows more than half fill, then narrower ones for what is left. */
PTO_INLINE_ void pto_width_(transpose_by)(int variant, char *dst, ptrdiff_t dst_stride_bytes,
                                          const char *src, ptrdiff_t src_stride_bytes,
                                          ptrdiff_t rows, ptrdiff_t cols)
{
    if (variant == PTO_TTRANS_DEFAULT)
        variant = pto_default_transpose_(rows, cols, PTO_ELEM_BYTES_);
    const pto_block_ b = {dst, src, dst_stride_bytes, src_stride_bytes, 0};
    const int lanes = variant == PTO_TTRANS_WHOLE ? 4 : variant == PTO_TTRANS_PAIRS ? 2 : 1;
    const ptrdiff_t side = PTO_SIDE_, wide_rows = variant == PTO_TTRANS_SQUARES ? 0 : rows;
    ptrdiff_t done = 0;
    (void)lanes, (void)wide_rows;
    const bool thin = rows < side || cols < side;
    if ((thin || rows * cols >= 256) && (rows <= PTO_MAX_CHANNELS_ || cols <= PTO_MAX_CHANNELS_) &&
        pto_width_(interleave)(dst, dst_stride_bytes, src, src_stride_bytes, rows, cols))
        return;
    if (thin) {
        pto_width_(transpose_thin)(dst, dst_stride_bytes, src, src_stride_bytes, rows, cols);
        return;
    }
#if PTO_ZIP_BYTES_ >= 64
    if (wide_rows >= (pto_may_mask_rows_(rows) ? 2 * side + 1 : 4 * side)) {
        done = rows % (4 * side) > 2 * side ? rows : rows - rows % (4 * side);
        pto_width_(band_64)(b, done, cols, lanes);
    }
#endif
#if PTO_ZIP_BYTES_ >= 32
    if (wide_rows >= (pto_may_mask_rows_(rows) ? side + 1 : 2 * side) && rows - done > side) {
        const ptrdiff_t row = done ? (ptrdiff_t)pto_min_(done, rows - 2 * side) : 0;
        const ptrdiff_t rest = (rows - row) % (2 * side);
        done = rest > side ? rows : rows - rest;
        pto_width_(band_32)(pto_width_(from_row)(b, row), done - row, cols, lanes);
    }
#endif
    if (done < rows) {
        const ptrdiff_t row = (ptrdiff_t)pto_min_(done, rows - side);
        pto_width_(band_16)(pto_width_(from_row)(b, row), rows - row, cols, 1);
    }
}

/* For any extents and strides. Whole lines at a time, as far-apart rows may share a cache set. */
PTO_NOINLINE_ void pto_width_(transpose)(char *dst, ptrdiff_t dst_stride_bytes, const char *src,
                                         ptrdiff_t src_stride_bytes, ptrdiff_t rows, ptrdiff_t cols)
{
    pto_width_(transpose_by)(PTO_FOR_SPEED_ ? PTO_TTRANS_WHOLE : PTO_TTRANS_SQUARES, dst,
                             dst_stride_bytes, src, src_stride_bytes, rows, cols);
}

/* In place, by swapping blocks across the diagonal. */
PTO_NOINLINE_ void pto_width_(transpose_square)(char *data, ptrdiff_t stride_bytes,
                                                ptrdiff_t square)
{
    enum { side = PTO_VEC_BYTES_ / PTO_ELEM_BYTES_ };
    pto_vec_ spare[side];
    for (ptrdiff_t r = 0; r < square; r += side)
        for (ptrdiff_t c = r; c < square; c += side) {
            const ptrdiff_t height = (ptrdiff_t)pto_min_(side, square - r);
            const ptrdiff_t width = (ptrdiff_t)pto_min_(side, square - c);
            char *const upper = data + (r * stride_bytes + c * PTO_ELEM_BYTES_);
            char *const lower = data + (c * stride_bytes + r * PTO_ELEM_BYTES_);
            pto_width_(transpose)((char *)spare, PTO_VEC_BYTES_, upper, stride_bytes, height,
                                  width);
            if (c != r)
                pto_width_(transpose)(upper, stride_bytes, lower, stride_bytes, width, height);
            pto_copy_any_width_(lower, stride_bytes, (const char *)spare, PTO_VEC_BYTES_, width,
                                height * PTO_ELEM_BYTES_);
        }
}

#undef PTO_UNROLL_THIN_
#undef PTO_ZIP_ROUNDS_
#undef PTO_SIDE_
