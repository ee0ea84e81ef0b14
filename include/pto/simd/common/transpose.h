/* The moves and shuffles that transposes are made of, on vectors of 16 bytes.
 *
 * A back end with wider vectors adds the same for 32 and 64 bytes, where the zips act within each
 * 16-byte lane, and the two-lane forms that join and split them.
 */
#ifndef PTO_SIMD_COMMON_TRANSPOSE_H_
#define PTO_SIMD_COMMON_TRANSPOSE_H_

#include "partial.h"

typedef pto_vec128_ pto_wide_16_;

/* out[0] and out[1] are the lanes of a and b, taken in turn. */
#define PTO_DEFINE_ZIP_(bits, count)                                                               \
    PTO_INLINE_ void pto_zip_16_##bits##_(pto_wide_16_ *out, pto_wide_16_ a, pto_wide_16_ b)       \
    {                                                                                              \
        typedef PTO_VECTOR_OF_(uint##bits##_t, 16) lanes;                                          \
        out[0] =                                                                                   \
            (pto_wide_16_)PTO_SHUFFLE_(lanes, a, b, PTO_LIST_##count##_(PTO_ZIP_LOW_, count, 0));  \
        out[1] =                                                                                   \
            (pto_wide_16_)PTO_SHUFFLE_(lanes, a, b, PTO_LIST_##count##_(PTO_ZIP_HIGH_, count, 0)); \
    }

PTO_DEFINE_ZIP_(8, 16)
PTO_DEFINE_ZIP_(16, 8)
PTO_DEFINE_ZIP_(32, 4)
PTO_DEFINE_ZIP_(64, 2)

PTO_WARNINGS_OFF_

/* A vector whose 16-byte lanes come from p[0], p[1], ... */
PTO_INLINE_ pto_wide_16_ pto_gather_lanes_16_(const char *const *p)
{
    return PTO_READ_UNALIGNED_(pto_vec128_, p[0]);
}

PTO_INLINE_ void pto_store_wide_16_(char *p, pto_wide_16_ v)
{
    PTO_WRITE_UNALIGNED_(pto_vec128_, p) = v;
}

#if !defined(PTO_BACKEND_AVX512_) && !defined(PTO_BACKEND_AVX2_)
#define PTO_SHUFFLES_LANES_ PTO_FAST_SHUFFLE2_(1)

PTO_INLINE_ pto_wide_16_ pto_load_wide_16_(const char *p)
{
    return PTO_READ_UNALIGNED_(pto_vec128_, p);
}

/* Each byte comes from the place in its own lane that `index` gives. */
PTO_INLINE_ pto_wide_16_ pto_shuffle_lanes_16_(pto_wide_16_ v, pto_wide_16_ index)
{
#if PTO_VEC_BYTES_ == 16
    return (pto_wide_16_)pto_shuffle2_((pto_vec_)v, (pto_vec_)v, (pto_vec_)index, 1);
#elif defined(PTO_BACKEND_SVE_)
    __asm__("tbl %0.16b, {%1.16b}, %2.16b" : "=w"(v) : "w"(v), "w"(index));
    return v;
#else
    const pto_vec_ table = pto_load_partial_((const char *)&v, 16);
    pto_store_partial_((char *)&v, pto_lookup_(table, pto_load_partial_((const char *)&index, 16)),
                       16);
    return v;
#endif
}

/* The bytes of b where those of the mask are all ones, and of a where they are 0. */
PTO_INLINE_ pto_wide_16_ pto_blend_16_(pto_wide_16_ a, pto_wide_16_ b, pto_wide_16_ mask)
{
    return (a & ~mask) | (b & mask);
}
#endif

/* The first 1 to 16 bytes. */

PTO_INLINE_ pto_wide_16_ pto_load_bytes128_(const char *p, ptrdiff_t bytes)
{
    if (bytes == 16)
        return PTO_READ_UNALIGNED_(pto_vec128_, p);
#if PTO_HAS_MASKS_
    return pto_load_masked128_(p, bytes);
#else
    return pto_load_partial128_(p, bytes);
#endif
}

PTO_INLINE_ void pto_store_bytes128_(char *p, pto_wide_16_ v, ptrdiff_t bytes)
{
    if (bytes == 16)
        PTO_WRITE_UNALIGNED_(pto_vec128_, p) = v;
    else
#if PTO_HAS_MASKS_
        pto_store_masked128_(p, v, bytes);
#else
        pto_store_partial128_(p, v, bytes);
#endif
}

PTO_WARNINGS_ON_

#endif
