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

/* An element such as a pto_f16 is a struct. PTO_NUMBER_ makes it 0, so that only the assertion
 * about it fails. */
#ifdef __cplusplus
extern "C++" {
template <class T> char (&pto_structness_(const T &, decltype(&T::bits)))[2];
template <class T> char (&pto_structness_(const T &, ...))[1];
template <class T, class = decltype(&T::bits)> PTO_INLINE_ int pto_number_(const T &, int)
{
    return 0;
}
template <class T, class = char[1 - 2 * __is_class(T)]> PTO_INLINE_ T pto_number_(T number, int)
{
    return number;
}
template <class T> PTO_INLINE_ const T &pto_number_(const T &convertible, long)
{
    return convertible;
}
}
#define PTO_IS_STRUCT_(s) (sizeof(__typeof__(pto_structness_(s, nullptr))) == 2)
#define PTO_NUMBER_(s) pto_number_(s, 0)
#else
#define PTO_IS_STRUCT_(s) (__builtin_classify_type(s) == 12)
#define PTO_NUMBER_(s) __builtin_choose_expr(PTO_IS_STRUCT_(s), 0, s)
#endif

/* Evaluates `s` once. */
#define PTO_SCALAR_(t, s) PTO_SCALAR_FOR_((int)PTO_DTYPE_(t), s)
#define PTO_SCALAR_FOR_(dtype, s) PTO_SCALAR_OF_NUMBER_(dtype, PTO_NUMBER_(s))
#define PTO_SCALAR_OF_NUMBER_(dtype, s)                                                            \
    (!PTO_IS_INTEGER_(s) ? pto_real_scalar_(dtype, (pto_widest_float_)(s))                         \
                         : pto_integer_scalar_(dtype, (uint64_t)(s),                               \
                                               (__typeof__((s) + 0))-1 < (__typeof__((s) + 0))1))

#define PTO_IS_REAL_(value) (__builtin_classify_type((__typeof__((value) + 0))0) == 8)
#define PTO_SUITS_DTYPE_(dtype, s)                                                                 \
    (PTO_IS_INTEGER_(PTO_NUMBER_(s)) ? PTO_IS_CONVERTED_ID_(dtype)                                 \
                                     : PTO_IS_REAL_(PTO_NUMBER_(s)) && PTO_HOLDS_FLOATS_(dtype))
#define PTO_ASSERT_NUMBER_(op, s)                                                                  \
    PTO_ASSERT_(!PTO_IS_STRUCT_(s), op ": the scalar is a struct, not a C number; convert it "     \
                                       "with pto_f16_to_f32, pto_bf16_to_f32 or the like")
#define PTO_ASSERT_SCALAR_(op, t, s)                                                               \
    PTO_ASSERT_NUMBER_(op, s);                                                                     \
    PTO_ASSERT_(PTO_SUITS_DTYPE_(PTO_DTYPE_(t), s), op                                             \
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
    if (PTO_HOLDS_FLOATS_(dtype))
        return pto_real_scalar_(dtype, is_signed ? (float)(int64_t)bits : (float)bits);
    const bool negative = is_signed && (int64_t)bits < 0,
               holds_negatives = PTO_IS_SIGNED_ID_(dtype) || dtype == pto_id_i4x2_;
    const size_t width = dtype == pto_id_i4x2_ ? 4 : 8 * PTO_SIZE_OF_DTYPE_(dtype);
    const uint64_t most = ~(uint64_t)0 >> (64 - width + holds_negatives);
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

/* For ops that store a scalar as it is: the bits of an element, not of a lane. A pair gets
 * it twice. */
#define PTO_STORED_SCALAR_(t, s) pto_stored_scalar_((int)PTO_DTYPE_(t), PTO_SCALAR_(t, s))

PTO_INLINE_ pto_scalar_ pto_stored_scalar_(int dtype, pto_scalar_ s)
{
    if (dtype == pto_id_f16_)
        s.bits = pto_f16_from_f32(pto_f32_of_bits_((uint32_t)s.bits)).bits;
    if (dtype == pto_id_bf16_)
        s.bits = pto_bf16_from_f32(pto_f32_of_bits_((uint32_t)s.bits)).bits;
    if (PTO_IS_MINIFLOAT_ID_(dtype))
        s.bits = pto_minifloat_from_f32_(dtype, pto_f32_of_bits_((uint32_t)s.bits));
    if (PTO_IS_PAIR_ID_(dtype))
        s.bits = (s.bits & 15) * 0x11;
    return s;
}

#endif
