/* x86 packs within each 16 bytes, so bytes are out of order until pto_order_bytes_ or
 * pto_pack_nibbles_. */
#ifndef PTO_SIMD_X86_PACK_H_
#define PTO_SIMD_X86_PACK_H_

#include "lanes.h"

#define PTO_PACKED_WORD_(lane, parts) ((lane) % (parts)*4 + (lane) / (parts))

PTO_INLINE_ pto_vec_32_ pto_nearest_i32_(pto_floats_ x)
{
    pto_vec_32_ n;
    PTO_X86_UNARY_("vcvtps2dq", n, x);
    return n;
}

/* Of floats, by their bits as integers. Given a constant, clang would compare and blend. */
#define PTO_NATIVE_MINMAX_BITS_(which, a, b) PTO_X86_BINARY_("vp" which "sd", a, a, b)

/* Of v >> shift. The packs saturate, so they also keep a lane's sign. */
PTO_INLINE_ pto_vec_ pto_pack_shifted_(const pto_vec_32_ *v, int shift)
{
    pto_vec_16_ low, high;
    pto_vec_ bytes;
    PTO_X86_BINARY_("vpackssdw", low, v[0], v[1]);
    high = low;
#if PTO_VEC_BYTES_ == 32
    PTO_X86_BINARY_("vpackssdw", high, v[2], v[3]);
#endif
    PTO_X86_BINARY_("vpacksswb", bytes, low >> shift, high >> shift);
    return bytes;
}
#define pto_pack_bytes_(v) pto_pack_shifted_(v, 0)
#define pto_pack_signs_ pto_pack_bytes_

/* One multiply-add joins the two fields, as the exponent is at bit 7 of the upper 16. */
PTO_INLINE_ pto_vec_ pto_pack_codes_(const pto_vec_32_ *sums, int fraction_bits)
{
    const pto_vec_32_ weights = pto_splat_u32_(0x10000U | 0x80U >> fraction_bits);
    pto_vec_32_ codes[pto_pack_regs_];
    PTO_UNROLL_ALL_
    for (int k = 0; k < pto_pack_regs_; k++)
        PTO_X86_BINARY_("vpmaddwd", codes[k], sums[k], weights);
    return pto_pack_shifted_(codes, 7 - fraction_bits);
}

PTO_INLINE_ pto_vec_ pto_order_bytes_(pto_vec_ v)
{
    return (pto_vec_)PTO_SHUFFLE_(pto_vec_32_, v, v,
                                  PTO_EACH_LANE_(32, PTO_PACKED_WORD_, PTO_VEC_BYTES_ / 16));
}

/* gcc would take the second half with a slower shuffle. */
PTO_INLINE_ pto_halves_ pto_half_of_fields_(pto_vec_32_ v, int which)
{
    pto_halves_ second;
    if (!which)
        return pto_half_of_((pto_vec_)v, 0);
#if PTO_VEC_BYTES_ == 32
    __asm__("vextracti128 {%2, %1, %0|%0, %1, %2}" : "=x"(second) : "x"(v), "i"(1));
#else
    __asm__("vextracti64x4 {%2, %1, %0|%0, %1, %2}" : "=v"(second) : "v"(v), "i"(1));
#endif
    return second;
}

PTO_INLINE_ pto_vec_ pto_pack_nibbles_(pto_vec_ v)
{
    const pto_vec_16_ weights = pto_splat_u16_(0x1001);
#if PTO_VEC_BYTES_ == 32
    PTO_X86_BINARY_("vpmaddubsw", v, v, weights);
    PTO_X86_BINARY_("vpackuswb", v, v, v);
#ifdef __clang__ /* which drops the join, as gcc does not, and before 11 has no %x */
    pto_halves_ pairs;
    PTO_X86_BINARY_("vpunpcklwd", pairs, pto_half_of_(v, 0), pto_half_of_(v, 1));
    return pto_join_halves_(pairs, pairs);
#else
    __asm__("vpunpcklwd {%2, %x1, %x0|%x0, %x1, %2}"
            : "=x"(v)
            : "x"(v), "x"(pto_half_of_fields_((pto_vec_32_)v, 1)));
    return v;
#endif
#else
    pto_halves_ pairs;
    PTO_X86_BINARY_("vpmaddubsw", v, pto_order_bytes_(v), weights);
    PTO_X86_UNARY_("vpmovwb", pairs, v);
    return pto_join_halves_(pairs, pairs);
#endif
}

PTO_INLINE_ pto_vec_32_ pto_bytes_to_fields_(pto_vec_ v, bool is_signed)
{
    pto_vec_32_ fields;
    if (is_signed)
        PTO_X86_UNARY_("vpmovsxbw", fields, pto_half_of_(v, 0));
    else
        PTO_X86_UNARY_("vpmovzxbw", fields, pto_half_of_(v, 0));
    return fields;
}

#if PTO_VEC_BYTES_ == 32
#define PTO_NATIVE_NIBBLES_

PTO_WARNINGS_OFF_

/* A register's worth of 4-bit values, each in the top of its lane, above bits of the others. */
PTO_INLINE_ pto_vec_32_ pto_load_nibbles_(const char *p)
{
    const pto_vec_32_ shifts = {28, 24, 20, 16, 12, 8, 4, 0};
    return pto_splat_u32_(PTO_READ_UNALIGNED_(pto_four_bytes_, p)) << shifts;
}

PTO_WARNINGS_ON_

/* table[index % 8] */
PTO_INLINE_ pto_floats_ pto_lookup_f32_(pto_floats_ table, pto_vec_32_ index)
{
    pto_floats_ found;
    PTO_X86_BINARY_("vpermps", found, index, table);
    return found;
}
#endif

#endif
