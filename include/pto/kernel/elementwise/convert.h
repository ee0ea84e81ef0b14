/* The loops of conversions, one for each kind of step in math/cast.h and narrow_cast.h. */
#ifndef PTO_KERNEL_ELEMENTWISE_CONVERT_H_
#define PTO_KERNEL_ELEMENTWISE_CONVERT_H_

#include "../../core/operand.h"
#include "../backend.h"
#include "../math/narrow_cast.h"

/* Chosen in the macro, as a call site would otherwise be slowed by compiling every kind. */
#define PTO_BY_KIND_OF_CAST_(family, to, from, arguments)                                          \
    (PTO_IS_STORAGE_ID_(to) || PTO_IS_STORAGE_ID_(from)                                            \
         ? PTO_BY_KIND_OF_NARROW_CAST_(family, to, from, arguments)                                \
         : PTO_BY_KIND_OF_ARITHMETIC_CAST_(family, to, from, arguments))
#define PTO_BY_KIND_OF_ARITHMETIC_CAST_(family, to, from, arguments)                               \
    (PTO_SIZE_OF_DTYPE_(to) + PTO_SIZE_OF_DTYPE_(from) > 8                                         \
         ? (PTO_IF_F64_(PTO_IS_FLOAT_ID_(to) || PTO_IS_FLOAT_ID_(from) ? family##by_f64_ arguments \
                                                                       :)                          \
                family##wide_integers_ arguments)                                                  \
     : (to) == pto_id_bf16_ && (from) == pto_id_f32_ ? family##to_bf16_ arguments                  \
     : PTO_IS_FLOAT_ID_(from)                                                                      \
         ? (PTO_IS_FLOAT_ID_(to) ? family##floats_ arguments : family##to_integers_ arguments)     \
     : PTO_IS_FLOAT_ID_(to) ? family##to_floats_ arguments                                         \
                            : family##integers_ arguments)
#define PTO_BY_KIND_OF_NARROW_CAST_(family, to, from, arguments)                                   \
    (PTO_IS_STORAGE_ID_(to)   ? (PTO_WIDENS_TO_F32_(from) ? family##narrowing_ arguments           \
                                                          : family##narrowing_other_ arguments)    \
     : PTO_WIDENS_TO_F32_(to) ? family##widening_ arguments                                        \
                              : family##widening_other_ arguments)
#define PTO_WIDENS_TO_F32_(id) PTO_IS_IN_(PTO_HALF_IDS_ | 1 << pto_id_f32_, id)

PTO_INLINE_ pto_cast_ pto_make_cast_(int to, int from, int mode, bool saturate)
{
    const int usual = PTO_HOLDS_FLOATS_(to) ? PTO_CAST_RINT : PTO_CAST_TRUNC;
    const pto_cast_ cast = {to, from, mode == PTO_CAST_NONE ? usual : mode, saturate};
    return cast;
}

#define pto_cast_kind_(name) PTO_PASTE_(pto_##name##_, PTO_CAST_KIND_)

#define PTO_CONVERT_AT_(step, cast, dst, dst_stride_bytes, src, src_stride_bytes, row, col, count) \
    step(cast, (dst) + ((row) * (dst_stride_bytes) + pto_bytes_for_((cast).to, col)),              \
         (src) + ((row) * (src_stride_bytes) + pto_bytes_for_((cast).from, col)), count)

PTO_INLINE_ bool pto_converts_in_one_run_(pto_cast_ cast, ptrdiff_t dst_stride_bytes,
                                          ptrdiff_t src_stride_bytes, int64_t cols)
{
    return pto_flatten_rows_(cols, dst_stride_bytes == pto_bytes_for_(cast.to, cols) &&
                                       src_stride_bytes == pto_bytes_for_(cast.from, cols));
}

#define PTO_CAST_KIND_ floats_
#define PTO_RUN_LENGTH_ pto_lanes_u32_
#include "convert.inc"
#define PTO_CAST_KIND_ to_integers_
#define PTO_RUN_LENGTH_ pto_lanes_u32_
#include "convert.inc"
#define PTO_CAST_KIND_ to_floats_
#define PTO_RUN_LENGTH_ pto_lanes_u32_
#include "convert.inc"
#define PTO_CAST_KIND_ integers_
#define PTO_RUN_LENGTH_ pto_lanes_u32_
#include "convert.inc"
#define PTO_CAST_KIND_ to_bf16_
#define PTO_RUN_LENGTH_ ((ptrdiff_t)2 * pto_lanes_u32_)
#include "convert.inc"
#define PTO_CAST_KIND_ wide_integers_
#define PTO_RUN_LENGTH_ pto_lanes_u64_
#include "convert.inc"
#define PTO_CAST_KIND_ narrowing_
#define PTO_RUN_LENGTH_ pto_pack_lanes_
#include "convert.inc"
#define PTO_CAST_KIND_ narrowing_other_
#define PTO_RUN_LENGTH_ pto_pack_lanes_
#include "convert.inc"
#define PTO_CAST_KIND_ widening_
#define PTO_RUN_LENGTH_ pto_field_lanes_
#include "convert.inc"
#define PTO_CAST_KIND_ widening_other_
#define PTO_RUN_LENGTH_ pto_field_lanes_
#include "convert.inc"
#if PTO_HAS_F64_
#define PTO_CAST_KIND_ by_f64_
#define PTO_RUN_LENGTH_ pto_lanes_u64_
#include "convert.inc"
#endif

#endif
