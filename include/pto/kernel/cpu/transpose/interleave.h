/* Transposes with two to four packed channels on one side, such as RGB pixels to planes and back.
 * Squares would be mostly empty there. Instead each 16-byte lane takes as many pixels as fill it
 * with one channel, and interleave.inc rearranges them within the lanes.
 */
#ifndef PTO_KERNEL_CPU_TRANSPOSE_INTERLEAVE_H_
#define PTO_KERNEL_CPU_TRANSPOSE_INTERLEAVE_H_

#include "../../../simd/transpose.h"

#define PTO_MAX_CHANNELS_ 4

/* Work that waits for memory gains nothing from registers of more than 32 bytes. */
#if PTO_ZIP_BYTES_ > 16
#define PTO_MODEST_BYTES_ 32
#else
#define PTO_MODEST_BYTES_ 16
#endif
#define pto_modest_(name) PTO_PASTE_(pto_##name##_, PTO_PASTE_(PTO_MODEST_BYTES_, _))
#define pto_modest_zip_by_(bits) PTO_PASTE_(pto_modest_(zip), PTO_PASTE_(bits, _))
#define pto_modest_zip_ pto_modest_zip_by_(PTO_LANE_BITS_)

typedef pto_modest_(wide) pto_modest_vec_;
typedef PTO_VECTOR_OF_(uint8_t, PTO_MODEST_BYTES_) pto_modest_bytes_;

PTO_INLINE_ bool pto_can_interleave_(ptrdiff_t channels, ptrdiff_t pixel_stride_bytes,
                                     ptrdiff_t pixels, ptrdiff_t size)
{
    return PTO_FOR_SPEED_ && PTO_SHUFFLES_LANES_ && channels >= 2 &&
           channels <= PTO_MAX_CHANNELS_ && pixel_stride_bytes == channels * size &&
           pixels * size >= PTO_MODEST_BYTES_;
}

/* This adds numbers, as the result may lie outside the tensor. A prefetch never faults. */
PTO_INLINE_ void pto_fetch_ahead_(const char *p, ptrdiff_t bytes)
{
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    __builtin_prefetch((const void *)((uintptr_t)p + (uintptr_t)bytes));
}

PTO_INLINE_ pto_modest_bytes_ pto_byte_numbers_(void)
{
    const pto_modest_bytes_ numbers = {
        PTO_NUMBERED_(PTO_LIST_, PTO_MODEST_BYTES_)(PTO_LANE_PLUS_, 0, 0)};
    return numbers;
}

/* For each byte, the place in its lane of the element that it is part of. */
PTO_INLINE_ pto_modest_bytes_ pto_element_places_(uint8_t size)
{
    return (pto_byte_numbers_() & 15) / size;
}

/* Each element of a lane comes from the given place in it, which wraps around. */
PTO_INLINE_ pto_modest_vec_ pto_pick_elements_(pto_modest_vec_ v, pto_modest_bytes_ places,
                                               uint8_t size)
{
    return pto_modest_(shuffle_lanes)(
        v, (pto_modest_vec_)((places * size + pto_byte_numbers_() % size) & 15));
}

/* A lane's length is no multiple of 3, so a channel has different places in each of three packed
 * lanes. This takes v[k] at the places that are `first + k * step` modulo 3. */
PTO_INLINE_ pto_modest_vec_ pto_merge_thirds_(const pto_modest_vec_ *v, int first, int step,
                                              uint8_t size)
{
    const pto_modest_bytes_ thirds = pto_element_places_(size) % 3;
    const uint8_t second = (uint8_t)((first + step) % 3), third = (uint8_t)((first + 2 * step) % 3);
    const pto_modest_vec_ two = pto_modest_(blend)(v[0], v[1], (pto_modest_vec_)(thirds == second));
    return pto_modest_(blend)(two, v[2], (pto_modest_vec_)(thirds == third));
}

/* The first lanes of all the vectors come first in memory, and then their second lanes. */
PTO_INLINE_ void pto_store_pixels_(char *dst, const pto_modest_vec_ *v, ptrdiff_t channels)
{
#if PTO_MODEST_BYTES_ == 32
    pto_wide_32_ lanes[2];
    if (channels == 3) {
        pto_split_lanes_32_(lanes, v[0], v[1]);
        pto_store_wide_32_(dst, lanes[0]);
        pto_store_wide_32_(dst + 32,
                           pto_blend_32_(v[2], v[0], (pto_wide_32_)(pto_byte_numbers_() >= 16)));
        pto_split_lanes_32_(lanes, v[1], v[2]);
        pto_store_wide_32_(dst + 64, lanes[1]);
        return;
    }
    PTO_UNROLL_ALL_
    for (ptrdiff_t k = 0; k < (ptrdiff_t)2 * PTO_MAX_CHANNELS_; k += 2)
        if (k < 2 * channels) {
            pto_split_lanes_32_(lanes, v[k % channels], v[k % channels + 1]);
            pto_store_wide_32_(dst + 16 * k, lanes[k / channels]);
        }
#else
    PTO_UNROLL_ALL_
    for (ptrdiff_t k = 0; k < PTO_MAX_CHANNELS_; k++)
        if (k < channels)
            pto_store_wide_16_(dst + 16 * k, v[k]);
#endif
}

#endif
