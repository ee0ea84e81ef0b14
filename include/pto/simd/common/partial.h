/* The first 0 to 16 bytes at an address, without masks: two overlapping scalar accesses. */
#ifndef PTO_SIMD_COMMON_PARTIAL_H_
#define PTO_SIMD_COMMON_PARTIAL_H_

#include "types.h"

typedef PTO_VECTOR_OF_(uint64_t, 16) pto_vec128_;
typedef uint32_t pto_four_bytes_;
typedef uint64_t pto_eight_bytes_;

PTO_DEFINE_UNALIGNED_(pto_vec128_);
PTO_DEFINE_UNALIGNED_(pto_four_bytes_);
PTO_DEFINE_UNALIGNED_(pto_eight_bytes_);

PTO_WARNINGS_OFF_

#if __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__

PTO_INLINE_ pto_vec128_ pto_load_partial128_(const char *p, ptrdiff_t bytes)
{
    uint64_t low = 0, high = 0;
    if (bytes >= 8) {
        low = PTO_READ_UNALIGNED_(pto_eight_bytes_, p);
        if (bytes > 8)
            high = PTO_READ_UNALIGNED_(pto_eight_bytes_, p + bytes - 8) >> 8 * (16 - bytes);
    } else if (bytes >= 4) {
        low = PTO_READ_UNALIGNED_(pto_four_bytes_, p) |
              (uint64_t)PTO_READ_UNALIGNED_(pto_four_bytes_, p + bytes - 4) << 8 * (bytes - 4);
    } else if (bytes > 0) {
        const uint8_t *byte = (const uint8_t *)p;
        low = byte[0] | (uint32_t)byte[bytes / 2] << 8 * (bytes / 2) |
              (uint32_t)byte[bytes - 1] << 8 * (bytes - 1);
    }
    const pto_vec128_ v128 = {low, high};
    return v128;
}

PTO_INLINE_ void pto_store_partial128_(char *p, pto_vec128_ v128, ptrdiff_t bytes)
{
    const uint64_t low = v128[0], high = v128[1];
    if (bytes >= 8) {
        if (bytes > 8) /* the store of `low` mends the bytes that this one gets wrong */
            PTO_WRITE_UNALIGNED_(pto_eight_bytes_, p + bytes - 8) = high << 8 * (16 - bytes);
        PTO_WRITE_UNALIGNED_(pto_eight_bytes_, p) = low;
    } else if (bytes >= 4) {
        PTO_WRITE_UNALIGNED_(pto_four_bytes_, p + bytes - 4) = (uint32_t)(low >> 8 * (bytes - 4));
        PTO_WRITE_UNALIGNED_(pto_four_bytes_, p) = (uint32_t)low;
    } else if (bytes > 0) {
        p[bytes - 1] = (char)(low >> 8 * (bytes - 1));
        p[bytes / 2] = (char)(low >> 8 * (bytes / 2));
        p[0] = (char)low;
    }
}

#else

PTO_INLINE_ pto_vec128_ pto_load_partial128_(const char *p, ptrdiff_t bytes)
{
    pto_vec_ v128 = {0};
    for (ptrdiff_t k = 0; k < bytes; k++)
        v128[k] = (uint8_t)p[k];
    return (pto_vec128_)v128;
}

PTO_INLINE_ void pto_store_partial128_(char *p, pto_vec128_ v128, ptrdiff_t bytes)
{
    for (ptrdiff_t k = 0; k < bytes; k++)
        p[k] = (char)((pto_vec_)v128)[k];
}

#endif

#if PTO_VEC_BYTES_ == 16 && !defined(PTO_BACKEND_RVV_)

PTO_INLINE_ pto_vec_ pto_load_partial_(const char *p, ptrdiff_t bytes)
{
    return (pto_vec_)pto_load_partial128_(p, bytes);
}

PTO_INLINE_ void pto_store_partial_(char *p, pto_vec_ v, ptrdiff_t bytes)
{
#ifdef PTO_BACKEND_WASM_ /* clang 14 can loop for ever if it sees that some lanes are unused. */
    PTO_KEEP_IN_REGISTER_(v);
#endif
    pto_store_partial128_(p, (pto_vec128_)v, bytes);
}

#endif

PTO_WARNINGS_ON_

#endif
