/* C has no templates, so generic code is an .inc file that is included once per type:
 *
 *     #define PTO_BODY_ "../../kernel/math/exp.inc"   (the path from this folder)
 *     #include "core/instantiate/each_real.h"
 *
 * In the body PTO_DT_ is the type: a dtype, or for each_width.h a width in bits. PTO_COMPUTE_ is
 * the dtype of its registers, and PTO_LANE_BITS_ the width of their lanes. The examples below are
 * for f16, which is computed in f32.
 */
#ifndef PTO_CORE_INSTANTIATE_NAMES_H_
#define PTO_CORE_INSTANTIATE_NAMES_H_

#include "../compiler.h"

#define pto_dtype_(name) PTO_PASTE_(pto_##name##_, PTO_DT_)         /* pto_load_f16_ */
#define pto_compute_(name) PTO_PASTE_(pto_##name##_, PTO_COMPUTE_)  /* pto_add_f32_ */
#define pto_width_(name) PTO_SUFFIX_(pto_##name##_, PTO_LANE_BITS_) /* pto_zip_32_ */
#define pto_uint_(name) PTO_SUFFIX_(pto_##name##_u, PTO_LANE_BITS_) /* pto_select_u32_ */
#define pto_sint_(name) PTO_SUFFIX_(pto_##name##_i, PTO_LANE_BITS_) /* pto_minmax_i32_ */
#define PTO_SUFFIX_(stem, bits) PTO_SUFFIX_NOW_(stem, bits)
#define PTO_SUFFIX_NOW_(stem, bits) stem##bits##_

#define PTO_ELEM_BYTES_ ((ptrdiff_t)sizeof(pto_dtype_(element)))

/* A register, the same bits as unsigned or signed integers, and the result of a comparison. */
#define PTO_REG_ pto_compute_(reg)
#define PTO_UINT_ pto_uint_(reg)
#define PTO_SINT_ pto_sint_(reg)
#define PTO_MASK_ pto_width_(mask)
#define PTO_SPLAT_(value) pto_compute_(splat)((pto_compute_(element))(value))
#define PTO_SPLAT_BITS_(bits) pto_uint_(splat)((pto_uint_(element))(bits))

/* The traits of PTO_DT_, from its row of the dtype table. They also work in #if. */
#define PTO_TRAIT_(column) PTO_PASTE_(PTO_DTYPE_, PTO_DT_)(column, ~)
#define PTO_BITS_COLUMN_(unused, name, id, type, bits, ...) bits
#define PTO_CLASS_COLUMN_(unused, name, id, type, bits, class, ...) PTO_CLASS_##class##_
#define PTO_COMPUTE_COLUMN_(unused, name, id, type, bits, class, compute, ...) compute##_
#define PTO_SIGNED_ (PTO_TRAIT_(PTO_CLASS_COLUMN_) == PTO_CLASS_SIGNED_)
#define PTO_REAL_ (PTO_TRAIT_(PTO_CLASS_COLUMN_) == PTO_CLASS_REAL_)
#define PTO_HALF_ (PTO_TRAIT_(PTO_CLASS_COLUMN_) == PTO_CLASS_HALF_)
#define PTO_FLOATING_ (PTO_REAL_ || PTO_HALF_)

/* Picks by the lanes' float type. The other choice is never parsed, so it may use doubles on a
 * device without them. */
#define PTO_BY_PRECISION_(f32, f64) PTO_SUFFIX_(PTO_CHOICE_, PTO_LANE_BITS_)(f32, f64)
#define PTO_CHOICE_32_(f32, f64) f32
#define PTO_CHOICE_64_(f32, f64) f64

#endif
