/* The one-byte dtypes that are only for storage: fp8, and pairs of 4-bit values.
 *
 * A minifloat is an e4m3, an e5m2 or one e2m1 of a pair. Its code is its bits without the sign, and
 * rises with its magnitude. As in half.h, no rounding or flush mode affects these conversions.
 */
#ifndef PTO_CORE_NARROW_H_
#define PTO_CORE_NARROW_H_

#include "half.h"

struct pto_e4m3 {
    uint8_t bits;
};

struct pto_e5m2 {
    uint8_t bits;
};

/* The first value of a pair is in the low four bits. */
struct pto_e2m1x2 {
    uint8_t bits;
};

/* Two's complement, from -8 to 7. */
struct pto_i4x2 {
    uint8_t bits;
};

/** How many values of a row share a scale in the block and MX formats. */
#define PTO_QUANT_BLOCK 32

/* The dtypes that have conversions. A storage dtype that is not among them can only be moved. */
enum {
    PTO_MINIFLOAT_IDS_ = 1 << pto_id_e4m3_ | 1 << pto_id_e5m2_ | 1 << pto_id_e2m1x2_,
    PTO_CONVERTED_IDS_ = ~PTO_STORAGE_IDS_ | PTO_MINIFLOAT_IDS_ | 1 << pto_id_i4x2_
};
#define PTO_IS_CONVERTED_ID_(id) (((unsigned)PTO_CONVERTED_IDS_ >> (id)&1) != 0)
#define PTO_IS_PAIR_ID_(id) PTO_IS_IN_(1 << pto_id_e2m1x2_ | 1 << pto_id_i4x2_, id)
#define PTO_IS_MINIFLOAT_ID_(id) PTO_IS_IN_(PTO_MINIFLOAT_IDS_, id)
#define PTO_HOLDS_FLOATS_(id) (PTO_IS_FLOAT_ID_(id) || PTO_IS_MINIFLOAT_ID_(id))

/* The number of values that `elements` hold, and the bytes that `values` take. */

PTO_INLINE_ int64_t pto_values_in_(int dtype, int64_t elements)
{
    return PTO_IS_PAIR_ID_(dtype) ? 2 * elements : elements;
}

PTO_INLINE_ ptrdiff_t pto_bytes_for_(int dtype, int64_t values)
{
    return PTO_IS_PAIR_ID_(dtype) ? (ptrdiff_t)(values >> 1)
                                  : (ptrdiff_t)values * pto_size_of_(dtype);
}

typedef struct {
    uint32_t fraction_bits, bias, sign_bit;
    uint32_t largest, overflow, nan; /* codes: the largest finite, and what the others become */
} pto_minifloat_;

PTO_INLINE_ pto_minifloat_ pto_minifloat_of_(int dtype)
{
    const pto_minifloat_ for_e4m3 = {3, 7, 0x80, 0x7e, 0x7f, 0x7f};
    const pto_minifloat_ for_e5m2 = {2, 15, 0x80, 0x7b, 0x7c, 0x7e};
    const pto_minifloat_ for_e2m1 = {1, 1, 8, 7, 7, 0};
    return dtype == pto_id_e4m3_ ? for_e4m3 : dtype == pto_id_e5m2_ ? for_e5m2 : for_e2m1;
}

/* The f32 bits of a code, read as a normal number even if it is that of an infinity or a NaN. */
PTO_INLINE_ uint32_t pto_widen_code_(pto_minifloat_ format, uint32_t code)
{
    return (code << (23 - format.fraction_bits)) + ((127 - format.bias) << 23);
}

PTO_INLINE_ uint32_t pto_minifloat_from_f32_(int dtype, float value)
{
    const pto_minifloat_ format = pto_minifloat_of_(dtype);
    const uint32_t bits = pto_f32_bits_(value), size = bits & 0x7fffffff, exponent = size >> 23;
    const uint32_t least_normal = 128 - format.bias, dropped = 23 - format.fraction_bits;
    const uint32_t sign = bits >> 31 ? format.sign_bit : 0;
    uint32_t code = 0;
    if (size > 0x7f800000)
        return sign | format.nan;
    if (exponent >= least_normal)
        code = pto_shift_rounding_(size - pto_widen_code_(format, 0), dropped);
    else if (exponent + format.fraction_bits + 1 >= least_normal)
        code = pto_shift_rounding_((size & 0x7fffff) | 0x800000, dropped + least_normal - exponent);
    return sign | (code > format.largest ? format.overflow : code);
}

PTO_INLINE_ float pto_minifloat_to_f32_(int dtype, uint32_t bits)
{
    const pto_minifloat_ format = pto_minifloat_of_(dtype);
    const uint32_t code = bits & (format.sign_bit - 1);
    uint32_t size = pto_widen_code_(format, code);
    if (code > format.largest)
        size = code == format.overflow && code != format.nan ? 0x7f800000 : 0x7fc00000;
    else if (code >> format.fraction_bits == 0)
        size = pto_f32_bits_((float)code *
                             pto_f32_of_bits_((128 - format.bias - format.fraction_bits) << 23));
    return pto_f32_of_bits_((bits & format.sign_bit ? 0x80000000 : 0) | size);
}

/** Round to the nearest e4m3, ties to even. It has no infinity, so overflow gives NaN. */
PTO_INLINE_ pto_e4m3 pto_e4m3_from_f32(float value)
{
    const pto_e4m3 result = {(uint8_t)pto_minifloat_from_f32_(pto_id_e4m3_, value)};
    return result;
}

PTO_INLINE_ float pto_e4m3_to_f32(pto_e4m3 value)
{
    return pto_minifloat_to_f32_(pto_id_e4m3_, value.bits);
}

/** Round to the nearest e5m2, ties to even. Overflow gives infinity, and NaN stays NaN. */
PTO_INLINE_ pto_e5m2 pto_e5m2_from_f32(float value)
{
    const pto_e5m2 result = {(uint8_t)pto_minifloat_from_f32_(pto_id_e5m2_, value)};
    return result;
}

PTO_INLINE_ float pto_e5m2_to_f32(pto_e5m2 value)
{
    return pto_minifloat_to_f32_(pto_id_e5m2_, value.bits);
}

/** Round each to the nearest e2m1, ties to even. Overflow gives 6 or -6, and NaN a zero. */
PTO_INLINE_ pto_e2m1x2 pto_e2m1x2_from_f32(float first, float second)
{
    const pto_e2m1x2 result = {(uint8_t)(pto_minifloat_from_f32_(pto_id_e2m1x2_, first) |
                                         pto_minifloat_from_f32_(pto_id_e2m1x2_, second) << 4)};
    return result;
}

/** The first value of the pair if `index` is even, and the second if it is odd. */
PTO_INLINE_ float pto_e2m1x2_to_f32(pto_e2m1x2 pair, int64_t index)
{
    return pto_minifloat_to_f32_(pto_id_e2m1x2_, (uint32_t)pair.bits >> (index & 1) * 4);
}

/** The low four bits of each, so that a value outside -8 to 7 wraps. */
PTO_INLINE_ pto_i4x2 pto_i4x2_from_i32(int32_t first, int32_t second)
{
    const pto_i4x2 result = {(uint8_t)(((uint32_t)first & 15) | (uint32_t)second << 4)};
    return result;
}

PTO_INLINE_ int32_t pto_i4x2_to_i32(pto_i4x2 pair, int64_t index)
{
    return ((pair.bits >> (index & 1) * 4 & 15) ^ 8) - 8;
}

/** An MX scale: 2^(scale - 127), or NaN for 255. */
PTO_INLINE_ float pto_e8m0_to_f32(uint8_t scale)
{
    return pto_f32_of_bits_((uint32_t)scale << 23 | (scale == 0 || scale == 255 ? 0x400000U : 0));
}

#endif
