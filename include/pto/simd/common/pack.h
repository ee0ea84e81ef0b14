/* What simd/pack.h describes, for vectors. */
#ifndef PTO_SIMD_COMMON_PACK_H_
#define PTO_SIMD_COMMON_PACK_H_

#if defined(PTO_BACKEND_AVX512_) || defined(PTO_BACKEND_AVX2_)
#include "../x86/pack.h"
#else

/* Each lane must be from -128 to 127. */
PTO_INLINE_ pto_vec_ pto_pack_bytes_(const pto_vec_32_ *v)
{
    const bool low = PTO_LOW_PART_IS_ODD_;
    const pto_vec_32_ *const last = v + pto_pack_regs_ - 2;
    return pto_unzip_8_(low, (pto_vec_)pto_unzip_16_(low, (pto_vec_16_)v[0], (pto_vec_16_)v[1]),
                        (pto_vec_)pto_unzip_16_(low, (pto_vec_16_)last[0], (pto_vec_16_)last[1]));
}

/* Bytes with the lanes' highest bits. */
PTO_INLINE_ pto_vec_ pto_pack_signs_(const pto_vec_32_ *v)
{
    pto_vec_32_ tops[pto_pack_regs_];
    PTO_UNROLL_ALL_
    for (int k = 0; k < pto_pack_regs_; k++)
        tops[k] = v[k] >> 24;
    return pto_pack_bytes_(tops);
}

PTO_INLINE_ pto_vec_ pto_pack_codes_(const pto_vec_32_ *sums, int fraction_bits)
{
    pto_vec_32_ codes[pto_pack_regs_];
    PTO_UNROLL_ALL_
    for (int k = 0; k < pto_pack_regs_; k++)
        codes[k] = pto_code_of_sum_(sums[k], fraction_bits);
    return pto_pack_bytes_(codes);
}

#define pto_order_bytes_(v) (v)
#define pto_half_of_fields_(v, which) pto_half_of_((pto_vec_)(v), which)

/* Each byte must be below 16. */
PTO_INLINE_ pto_vec_ pto_pack_nibbles_(pto_vec_ v)
{
    return pto_unzip_8_(false, v, v) | pto_unzip_8_(true, v, v) << 4;
}

PTO_INLINE_ pto_vec_32_ pto_bytes_to_fields_(pto_vec_ v, bool is_signed)
{
    const pto_vec_ twice = pto_zip_8_(false, v, v);
    return is_signed ? (pto_vec_32_)((pto_reg_i16_)twice >> 8)
                     : (pto_vec_32_)((pto_vec_16_)twice >> 8);
}

#endif

PTO_INLINE_ void pto_store_packed_(int bits, char *p, pto_vec_ bytes, ptrdiff_t count)
{
    if (bits == 4)
        pto_store_bytes_(p, pto_pack_nibbles_(bytes), count >> 1);
    else
        pto_store_bytes_(p, pto_order_bytes_(bytes), count);
}

/* Stores the low bits of n + bias, for n from -128 to 127. With 4 bits, what is above 7 gives 7. */
PTO_INLINE_ void pto_store_small_integers_(int bits, char *p, const pto_reg_u32_ *n, uint8_t bias,
                                           ptrdiff_t count)
{
    pto_vec_ bytes = pto_pack_bytes_(n) + bias;
    if (bits == 4)
        bytes = (pto_vec_)pto_minmax_i8_(false, pto_splat_i8_(7), (pto_reg_i8_)bytes) & 15;
    pto_store_packed_(bits, p, bytes, count);
}

/* Stores the codes of `sums`, each below the highest bit of `signs`. */
PTO_INLINE_ void pto_store_signed_codes_(int bits, char *p, const pto_reg_u32_ *sums,
                                         int fraction_bits, const pto_reg_u32_ *signs,
                                         ptrdiff_t count)
{
    const pto_vec_16_ tops = (pto_vec_16_)pto_pack_signs_(signs) & 0x8080;
    pto_store_packed_(bits, p,
                      pto_pack_codes_(sums, fraction_bits) | (pto_vec_)(tops >> (8 - bits)), count);
}

/* `is_signed` extends bytes by their sign. */
PTO_INLINE_ pto_reg_u32_ pto_load_fields_(int bits, bool is_signed, const char *p, ptrdiff_t count)
{
    if (bits == 8)
        return pto_bytes_to_fields_(pto_load_bytes_(p, count), is_signed);
    const pto_reg_u32_ pairs = pto_load_extended_(p, count >> 1, 1, false);
    return (PTO_LOW_PART_IS_ODD_ ? pairs << 16 | pairs >> 4 : pairs | pairs << 12) & 0xf000f;
}

/* The first or the second half of the fields, as unsigned integers or as f16. */

PTO_INLINE_ pto_reg_u32_ pto_widen_fields_(pto_reg_u32_ fields, int which)
{
    return pto_widen_16_(pto_half_of_fields_(fields, which));
}

PTO_INLINE_ pto_reg_f32_ pto_widen_f16_fields_(pto_reg_u32_ fields, int which)
{
    return pto_widen_f16_(pto_half_of_fields_(fields, which));
}

/* A register of 64-bit lanes pairs with the first half of one of 32-bit lanes. */

PTO_INLINE_ pto_reg_u32_ pto_join_first_halves_(pto_reg_u32_ a, pto_reg_u32_ b)
{
    return (pto_reg_u32_)pto_join_halves_(pto_half_of_((pto_vec_)a, 0),
                                          pto_half_of_((pto_vec_)b, 0));
}

PTO_INLINE_ pto_reg_u32_ pto_second_half_(pto_reg_u32_ v)
{
    const pto_halves_ second = pto_half_of_((pto_vec_)v, 1);
    return (pto_reg_u32_)pto_join_halves_(second, second);
}

#endif
