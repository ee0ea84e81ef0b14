/* The two-byte floats. Conversions use integers only, so no rounding or flush mode affects them. */
#ifndef PTO_CORE_HALF_H_
#define PTO_CORE_HALF_H_

#include "dtype.h"

struct pto_f16 {
    uint16_t bits;
};

struct pto_bf16 {
    uint16_t bits;
};

typedef union {
    float value;
    uint32_t bits;
} pto_f32_pun_;

PTO_INLINE_ uint32_t pto_f32_bits_(float value)
{
    pto_f32_pun_ pun;
    pun.value = value;
    return pun.bits;
}

PTO_INLINE_ float pto_f32_of_bits_(uint32_t bits)
{
    pto_f32_pun_ pun;
    pun.bits = bits;
    return pun.value;
}

/* Ties go to even. A carry out of the mantissa rightly raises the exponent above it. */
PTO_INLINE_ uint32_t pto_shift_rounding_(uint32_t bits, uint32_t shift)
{
    return (bits + (1U << (shift - 1)) - 1 + (bits >> shift & 1)) >> shift;
}

/** Round to the nearest f16, ties to even. Overflow gives infinity, and NaN stays NaN. */
PTO_INLINE_ pto_f16 pto_f16_from_f32(float value)
{
    const uint32_t bits = pto_f32_bits_(value), size = bits & 0x7fffffff, exponent = size >> 23;
    uint32_t narrow = 0;
    if (size > 0x7f800000)
        narrow = 0x7e00 | (size >> 13 & 0x3ff);
    else if (exponent >= 127 + 16)
        narrow = 0x7c00;
    else if (exponent >= 127 - 14)
        narrow = pto_shift_rounding_(size - ((127U - 15) << 23), 13);
    else if (exponent >= 127 - 25)
        narrow = pto_shift_rounding_((size & 0x7fffff) | 0x800000, 126 - exponent);
    const pto_f16 result = {(uint16_t)((bits >> 16 & 0x8000) | narrow)};
    return result;
}

PTO_INLINE_ float pto_f16_to_f32(pto_f16 value)
{
    const uint32_t size = value.bits & 0x7fffU;
    uint32_t bits = (size << 13) + ((127U - 15) << 23);
    if (size >= 0x7c00)
        bits |= 0x7f800000;
    else if (size < 0x400)
        bits = pto_f32_bits_((float)size / 16777216.0F); /* exact, and never subnormal */
    return pto_f32_of_bits_((value.bits & 0x8000U) << 16 | bits);
}

/** Round to the nearest bf16, ties to even. Overflow gives infinity, and NaN stays NaN. */
PTO_INLINE_ pto_bf16 pto_bf16_from_f32(float value)
{
    const uint32_t bits = pto_f32_bits_(value);
    const bool is_nan = (bits & 0x7fffffff) > 0x7f800000;
    const pto_bf16 result = {
        (uint16_t)(is_nan ? bits >> 16 | 0x40 : pto_shift_rounding_(bits, 16))};
    return result;
}

PTO_INLINE_ float pto_bf16_to_f32(pto_bf16 value)
{
    return pto_f32_of_bits_((uint32_t)value.bits << 16);
}

#endif
