/* x86 packs within each 16 bytes, so bytes are out of order until pto_order_bytes_. */
#ifndef PTO_SIMD_X86_PACK_H_
#define PTO_SIMD_X86_PACK_H_

#include "lanes.h"

#define PTO_PACKED_WORD_(lane, parts) ((lane) % (parts)*4 + (lane) / (parts))
#define PTO_LOW_WORDS_(lane, unused) (((lane) / 2 * 4 + (lane) % 2) % PTO_LANES_(32))

PTO_INLINE_ pto_vec_ pto_pack_bytes_(const pto_vec_32_ *v)
{
    pto_vec_ low, high, bytes;
    PTO_X86_BINARY_("vpackssdw", low, v[0], v[1]);
    high = low;
#if PTO_VEC_BYTES_ == 32
    PTO_X86_BINARY_("vpackssdw", high, v[2], v[3]);
#endif
    PTO_X86_BINARY_("vpacksswb", bytes, low, high);
    return bytes;
}

/* The packs saturate, which keeps the sign. */
#define pto_pack_signs_ pto_pack_bytes_

PTO_INLINE_ pto_vec_ pto_order_bytes_(pto_vec_ v)
{
    return (pto_vec_)PTO_SHUFFLE_(pto_vec_32_, v, v,
                                  PTO_EACH_LANE_(32, PTO_PACKED_WORD_, PTO_VEC_BYTES_ / 16));
}

PTO_INLINE_ pto_vec_ pto_pack_nibbles_(pto_vec_ v)
{
    const pto_vec_16_ weights = pto_splat_u16_(0x1001);
    PTO_X86_BINARY_("vpmaddubsw", v, v, weights);
    PTO_X86_BINARY_("vpackuswb", v, v, v);
    return (pto_vec_)PTO_SHUFFLE_(pto_vec_32_, v, v, PTO_EACH_LANE_(32, PTO_LOW_WORDS_, 0));
}

PTO_INLINE_ pto_vec_32_ pto_bytes_to_fields_(pto_vec_ v)
{
    pto_vec_32_ fields;
    PTO_X86_UNARY_("vpmovzxbw", fields, pto_half_of_(v, 0));
    return fields;
}

#endif
