/* What common/pack.h has, for one lane. */
#ifndef PTO_SIMD_SCALAR_PACK_H_
#define PTO_SIMD_SCALAR_PACK_H_

#include "resize.h"

PTO_INLINE_ void pto_store_packed_(int bits, PTO_LOCAL char *p, uint32_t first, uint32_t second,
                                   ptrdiff_t count)
{
    pto_store_u8_(p, (uint8_t)(bits == 4 ? (first & 15) | second << 4 : first), 1);
    if (bits == 8 && count > 1)
        pto_store_u8_(p + 1, (uint8_t)second, 1);
}

PTO_INLINE_ void pto_store_small_integers_(int bits, PTO_LOCAL char *p, const uint32_t *n,
                                           uint8_t bias, ptrdiff_t count)
{
    pto_store_packed_(bits, p, bits == 4 && (int32_t)n[0] > 7 ? 7 : n[0] + bias,
                      bits == 4 && (int32_t)n[1] > 7 ? 7 : n[1] + bias, count);
}

PTO_INLINE_ void pto_store_signed_codes_(int bits, PTO_LOCAL char *p, const uint32_t *sums,
                                         int fraction_bits, const uint32_t *signs, ptrdiff_t count)
{
    pto_store_packed_(
        bits, p, pto_code_of_sum_(sums[0], fraction_bits) | signs[0] >> 31 << (bits - 1),
        pto_code_of_sum_(sums[1], fraction_bits) | signs[1] >> 31 << (bits - 1), count);
}

PTO_INLINE_ uint32_t pto_load_fields_(int bits, bool is_signed, PTO_LOCAL const char *p,
                                      ptrdiff_t count)
{
    const uint32_t byte = pto_load_u8_(p, 1);
    if (bits == 4)
        return (byte | byte << 12) & 0xf000f;
    const uint32_t fields = count > 1 ? byte | (uint32_t)pto_load_u8_(p + 1, 1) << 16 : byte;
    return is_signed ? fields | (fields & 0x800080) * 0x1fe : fields;
}

PTO_INLINE_ uint32_t pto_widen_fields_(uint32_t fields, int which)
{
    return which ? fields >> 16 : fields & 0xffff;
}

PTO_INLINE_ float pto_widen_f16_fields_(uint32_t fields, int which)
{
    return pto_half_value_(pto_id_f16_, pto_widen_fields_(fields, which));
}

/* One lane has no second half. */
#define pto_join_first_halves_(a, b) ((void)(b), (a))
#define pto_second_half_(v) (v)

#endif
