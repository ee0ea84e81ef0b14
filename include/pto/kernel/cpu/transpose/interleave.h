/* Transposes with two to four packed channels on one side, such as RGB pixels to planes and back.
 * Squares would be mostly empty there, so each result vector picks its bytes from all the inputs.
 */
#ifndef PTO_KERNEL_CPU_TRANSPOSE_INTERLEAVE_H_
#define PTO_KERNEL_CPU_TRANSPOSE_INTERLEAVE_H_

#include "../../../simd/select.h"

#define PTO_MAX_CHANNELS_ 4

PTO_INLINE_ bool pto_can_interleave_(ptrdiff_t channels, ptrdiff_t pixel_stride_bytes,
                                     ptrdiff_t pixels, ptrdiff_t size)
{
    return PTO_FOR_SPEED_ && PTO_FAST_SHUFFLE2_(size) && channels >= 2 &&
           channels <= PTO_MAX_CHANNELS_ && pixel_stride_bytes == channels * size &&
           pixels * size >= PTO_VEC_BYTES_;
}

/* There is no division of bytes, so both bytes of each 16-bit lane take a reciprocal's product. */
PTO_INLINE_ pto_vec_ pto_divide_bytes_(pto_vec_ v, uint8_t divisor)
{
    const uint16_t reciprocal = (uint16_t)(511 / divisor + 1);
    const pto_vec_16_ pairs = (pto_vec_16_)v;
    return (pto_vec_)((pairs & 0xff) * reciprocal >> 9 | ((pairs >> 8) * reciprocal >> 9) << 8);
}

/* For each byte of result vector `which`, its place in the input vectors laid end to end. */
PTO_INLINE_ pto_vec_ pto_interleave_indices_(bool packing, uint8_t channels, uint8_t which,
                                             uint8_t size)
{
    const pto_vec_ bytes = {PTO_EACH_LANE_(8, PTO_LANE_PLUS_, 0)};
    if (!packing)
        return (bytes / size * channels + which) * size + bytes % size;
    const pto_vec_ element = (bytes + (uint8_t)(which * PTO_VEC_BYTES_)) / size;
    const pto_vec_ pixel = pto_divide_bytes_(element, channels);
    return (element - pixel * channels) * PTO_VEC_BYTES_ + pixel * size + bytes % size;
}

PTO_INLINE_ void pto_interleave_(char *dst, ptrdiff_t dst_stride_bytes, const char *src,
                                 ptrdiff_t src_stride_bytes, ptrdiff_t rows, ptrdiff_t cols,
                                 ptrdiff_t size)
{
    const bool packing = pto_can_interleave_(rows, dst_stride_bytes, cols, size);
    const ptrdiff_t channels = packing ? rows : cols, plane_bytes = (packing ? cols : rows) * size;
    const ptrdiff_t next_in = packing ? src_stride_bytes : PTO_VEC_BYTES_;
    const ptrdiff_t next_out = packing ? PTO_VEC_BYTES_ : dst_stride_bytes;
    pto_vec_ places[PTO_MAX_CHANNELS_], late[PTO_MAX_CHANNELS_];
    for (ptrdiff_t k = 0; k < channels; k++) {
        const pto_vec_ place =
            pto_interleave_indices_(packing, (uint8_t)channels, (uint8_t)k, (uint8_t)size);
        late[k] = (pto_vec_)(place >= 2 * PTO_VEC_BYTES_);
        places[k] = place & (2 * PTO_VEC_BYTES_ - 1);
    }
    for (ptrdiff_t start = 0; start < plane_bytes; start += PTO_VEC_BYTES_) {
        const ptrdiff_t at = (ptrdiff_t)pto_min_(start, plane_bytes - PTO_VEC_BYTES_);
        const char *const in = src + at * (packing ? 1 : channels);
        char *const out = dst + at * (packing ? channels : 1);
        const pto_vec_ a = pto_load_vec_(in), b = pto_load_vec_(in + next_in);
        const pto_vec_ c = pto_load_vec_(in + pto_min_(2, channels - 1) * next_in);
        const pto_vec_ d = pto_load_vec_(in + (channels - 1) * next_in);
        for (ptrdiff_t k = 0; k < channels; k++)
            pto_store_vec_(out + k * next_out,
                           (pto_shuffle2_(a, b, places[k], size) & ~late[k]) |
                               (pto_shuffle2_(c, d, places[k], size) & late[k]));
    }
}

#endif
