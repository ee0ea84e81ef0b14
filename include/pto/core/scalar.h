/* Scalar arguments: any C number, checked against a dtype and turned into the bits of its lanes. */
#ifndef PTO_CORE_SCALAR_H_
#define PTO_CORE_SCALAR_H_

#include "check/fail.h"
#include "tile.h"

#if PTO_HAS_F64_
typedef double pto_widest_float_;
#else
typedef float pto_widest_float_;
#endif

typedef struct {
    uint64_t bits;
    int64_t shown; /* for the message */
    bool fits;
} pto_scalar_;

/* Evaluates `s` once. */
#define PTO_SCALAR_(t, s) PTO_SCALAR_FOR_((int)PTO_DTYPE_(t), s)
#define PTO_SCALAR_FOR_(dtype, s)                                                                  \
    (!PTO_IS_INTEGER_(s) ? pto_real_scalar_(dtype, (pto_widest_float_)(s))                         \
                         : pto_integer_scalar_(dtype, (uint64_t)(s),                               \
                                               (__typeof__((s) + 0))-1 < (__typeof__((s) + 0))1))

#define PTO_IS_REAL_(value) (__builtin_classify_type((__typeof__((value) + 0))0) == 8)
#define PTO_ASSERT_SCALAR_(op, t, s)                                                               \
    PTO_ASSERT_(PTO_IS_INTEGER_(s) || (PTO_IS_REAL_(s) && PTO_IS_FLOAT_ID_(PTO_DTYPE_(t))), op     \
                ": the scalar does not suit " #t "; pass an integer, or a float for a float tile")

#if PTO_HAS_F64_
typedef union {
    double value;
    uint64_t bits;
} pto_f64_pun_;

PTO_INLINE_ uint64_t pto_f64_bits_(double value)
{
    pto_f64_pun_ pun;
    pun.value = value;
    return pun.bits;
}
#endif

PTO_INLINE_ pto_scalar_ pto_real_scalar_(int dtype, pto_widest_float_ value)
{
    pto_scalar_ s = {0, 0, true};
    s.bits = PTO_IF_F64_(dtype == pto_id_f64_ ? pto_f64_bits_(value) :) pto_f32_bits_((float)value);
    (void)dtype;
    return s;
}

PTO_INLINE_ pto_scalar_ pto_integer_scalar_(int dtype, uint64_t bits, bool is_signed)
{
#if PTO_HAS_F64_
    if (dtype == pto_id_f64_)
        return pto_real_scalar_(dtype, is_signed ? (double)(int64_t)bits : (double)bits);
#endif
    if (PTO_IS_FLOAT_ID_(dtype))
        return pto_real_scalar_(dtype, is_signed ? (float)(int64_t)bits : (float)bits);
    const bool negative = is_signed && (int64_t)bits < 0,
               holds_negatives = PTO_IS_SIGNED_ID_(dtype);
    const uint64_t most = ~(uint64_t)0 >> (64 - 8 * PTO_SIZE_OF_DTYPE_(dtype) + holds_negatives);
    const pto_scalar_ s = {bits, negative || (int64_t)bits >= 0 ? (int64_t)bits : 0,
                           negative ? holds_negatives && ~bits <= most : bits <= most};
    return s;
}

PTO_INLINE_ bool pto_check_scalar_(pto_site_ site, pto_scalar_ s)
{
    PTO_REQUIRE_(site, s.fits || s.shown, "the scalar is 2^63 or more, and does not fit the dtype");
    PTO_REQUIRE_(site, s.fits,
                 "the scalar %ld does not fit the dtype; cast it to the tile's element type",
                 s.shown);
    return true;
}

/* For ops that store a scalar as it is: the bits of an element, not of a lane. */
#define PTO_STORED_SCALAR_(t, s) pto_stored_scalar_((int)PTO_DTYPE_(t), PTO_SCALAR_(t, s))

PTO_INLINE_ pto_scalar_ pto_stored_scalar_(int dtype, pto_scalar_ s)
{
    if (dtype == pto_id_f16_)
        s.bits = pto_f16_from_f32(pto_f32_of_bits_((uint32_t)s.bits)).bits;
    if (dtype == pto_id_bf16_)
        s.bits = pto_bf16_from_f32(pto_f32_of_bits_((uint32_t)s.bits)).bits;
    return s;
}

#endif
