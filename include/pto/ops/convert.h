/* Conversions: the checks, and a loop for each kind. */
#ifndef PTO_OPS_CONVERT_H_
#define PTO_OPS_CONVERT_H_

#include "../core/check/footprint.h"
#include "../core/check/static.h"
#include "../kernel/math/cast.h"

#define PTO_CONVERSION_(op, saturate, dst, src, mode)                                              \
    do {                                                                                           \
        PTO_ASSERT_WRITABLE_(op, dst);                                                             \
        PTO_ASSERT_POINTER_(op, src);                                                              \
        PTO_ASSERT_VECTOR2_(op, dst, src);                                                         \
        PTO_ASSERT_SAME_SHAPE2_(op, dst, src);                                                     \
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

/* Chosen in the macro, as a call site would otherwise be slowed by compiling every kind. */
#define PTO_BY_KIND_OF_CAST_(family, to, from, arguments)                                          \
    (PTO_SIZE_OF_DTYPE_(to) + PTO_SIZE_OF_DTYPE_(from) > 8                                         \
         ? (PTO_IF_F64_(PTO_IS_FLOAT_ID_(to) || PTO_IS_FLOAT_ID_(from) ? family##by_f64_ arguments \
                                                                       :)                          \
                family##wide_integers_ arguments)                                                  \
     : (to) == pto_id_bf16_ && (from) == pto_id_f32_ ? family##to_bf16_ arguments                  \
     : PTO_IS_FLOAT_ID_(from)                                                                      \
         ? (PTO_IS_FLOAT_ID_(to) ? family##floats_ arguments : family##to_integers_ arguments)     \
     : PTO_IS_FLOAT_ID_(to) ? family##to_floats_ arguments                                         \
                            : family##integers_ arguments)

PTO_INLINE_ pto_cast_ pto_make_cast_(int to, int from, int mode, bool saturate)
{
    const int usual = PTO_IS_FLOAT_ID_(to) ? PTO_CAST_RINT : PTO_CAST_TRUNC;
    const pto_cast_ cast = {to, from, mode == PTO_CAST_NONE ? usual : mode, saturate};
    return cast;
}

PTO_INLINE_ bool pto_check_conversion_(pto_site_ site, pto_cast_ cast, pto_operand_ *dst,
                                       pto_operand_ *src)
{
    PTO_REQUIRE_(site, cast.mode >= PTO_CAST_NONE && cast.mode <= PTO_CAST_ODD,
                 "that is no rounding mode; pass PTO_CAST_NONE, _RINT, _ROUND, _FLOOR, _CEIL, "
                 "_TRUNC or _ODD");
    return pto_read_region_(site, src) && pto_prepare_dst_(site, dst, src->rows, src->cols) &&
           pto_check_same_or_disjoint_(site, dst, src);
}

#define PTO_CONVERT_AT_(step, row, col, count)                                                     \
    step(cast, dst + ((row)*dst_stride_bytes + (col)*pto_size_of_(cast.to)),                       \
         src + ((row)*src_stride_bytes + (col)*pto_size_of_(cast.from)), count)

PTO_INLINE_ bool pto_converts_in_one_run_(pto_cast_ cast, ptrdiff_t dst_stride_bytes,
                                          ptrdiff_t src_stride_bytes, int64_t cols)
{
    return pto_flatten_rows_(cols, dst_stride_bytes == cols * pto_size_of_(cast.to) &&
                                       src_stride_bytes == cols * pto_size_of_(cast.from));
}

#define PTO_DT_ floats_
#define PTO_RUN_LENGTH_ pto_lanes_u32_
#include "../kernel/elementwise/convert.inc"
#define PTO_DT_ to_integers_
#define PTO_RUN_LENGTH_ pto_lanes_u32_
#include "../kernel/elementwise/convert.inc"
#define PTO_DT_ to_floats_
#define PTO_RUN_LENGTH_ pto_lanes_u32_
#include "../kernel/elementwise/convert.inc"
#define PTO_DT_ integers_
#define PTO_RUN_LENGTH_ pto_lanes_u32_
#include "../kernel/elementwise/convert.inc"
#define PTO_DT_ to_bf16_
#define PTO_RUN_LENGTH_ ((ptrdiff_t)2 * pto_lanes_u32_)
#include "../kernel/elementwise/convert.inc"
#define PTO_DT_ wide_integers_
#define PTO_RUN_LENGTH_ pto_lanes_u64_
#include "../kernel/elementwise/convert.inc"
#if PTO_HAS_F64_
#define PTO_DT_ by_f64_
#define PTO_RUN_LENGTH_ pto_lanes_u64_
#include "../kernel/elementwise/convert.inc"
#endif

#endif
