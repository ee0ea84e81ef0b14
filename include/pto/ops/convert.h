/* pto_tcvt: its checks and dispatch. */
#ifndef PTO_OPS_CONVERT_H_
#define PTO_OPS_CONVERT_H_

#include "../kernel/elementwise/convert.h"
#include "pairs.h"

#define PTO_CONVERSION_(op, saturate, dst, src, mode)                                              \
    do {                                                                                           \
        PTO_ASSERT_WRITABLE_(op, dst);                                                             \
        PTO_ASSERT_POINTER_(op, src);                                                              \
        PTO_ASSERT_VECTOR_OR_FRAGMENT2_(op, dst, src);                                             \
        PTO_ASSERT_NO_FRAGMENT_(op, #dst " and " #src,                                             \
                                PTO_IS_PAIR_ID_(PTO_DTYPE_(dst)) |                                 \
                                        PTO_IS_PAIR_ID_(PTO_DTYPE_(src))                           \
                                    ? PTO_KIND_(dst) | PTO_KIND_(src)                              \
                                    : 0);                                                          \
        PTO_ASSERT_(PTO_IS_CONVERTED_ID_(PTO_DTYPE_(dst)) &&                                       \
                        PTO_IS_CONVERTED_ID_(PTO_DTYPE_(src)),                                     \
                    op ": " #dst " or " #src                                                       \
                       " has a dtype with no conversions; take its bits with pto_treshape");       \
        PTO_ASSERT_SAME_VALUES_(op, dst, src);                                                     \
        PTO_ASSERT_INTEGER_ARGUMENT_(op, "rounding mode", mode);                                   \
        PTO_ASSERT_(PTO_HAS_F64_ || PTO_SIZE_(dst) + PTO_SIZE_(src) < 9 ||                         \
                        PTO_IS_FLOAT_ID_(PTO_DTYPE_(dst)) == PTO_IS_FLOAT_ID_(PTO_DTYPE_(src)),    \
                    op ": between 64-bit integers and floats this needs f64, which the device "    \
                       "lacks; go through i32");                                                   \
        pto_operand_ pto_dst_ = PTO_OPERAND_(dst), pto_src_ = PTO_OPERAND_(src);                   \
        const pto_cast_ pto_how_ =                                                                 \
            pto_make_cast_((int)PTO_DTYPE_(dst), (int)PTO_DTYPE_(src), (int)(mode), saturate);     \
        PTO_RUN_(pto_finish_(                                                                      \
            &pto_dst_,                                                                             \
            pto_check_conversion_(PTO_SITE_(op), pto_how_, &pto_dst_, &pto_src_) &&                \
                PTO_BY_KIND_OF_CAST_(pto_convert_, (int)PTO_DTYPE_(dst), (int)PTO_DTYPE_(src),     \
                                     (pto_how_, &pto_dst_, &pto_src_))));                          \
    } while (0)

PTO_INLINE_ bool pto_check_conversion_(pto_site_ site, pto_cast_ cast, pto_operand_ *dst,
                                       pto_operand_ *src)
{
    PTO_REQUIRE_(site, cast.mode >= PTO_CAST_NONE && cast.mode <= PTO_CAST_ODD,
                 "that is no rounding mode; pass PTO_CAST_NONE, _RINT, _ROUND, _FLOOR, _CEIL, "
                 "_TRUNC or _ODD");
    return pto_read_region_(site, src) &&
           pto_prepare_values_(site, dst, cast.to, src->rows,
                               pto_values_in_(cast.from, src->cols)) &&
           (PTO_IS_PAIR_ID_(cast.to) == PTO_IS_PAIR_ID_(cast.from)
                ? pto_check_same_or_disjoint_(site, dst, src)
                : pto_check_disjoint_(site, dst, src));
}

#endif
