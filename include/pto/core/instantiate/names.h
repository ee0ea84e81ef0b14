/* The names that a body uses when an each_*.h includes it once per type.
 *
 * PTO_BODY_ is the body's path from this folder. PTO_DT_ is the type: a dtype, or a width in bits.
 * Its lanes are what it is computed in: f32 for the halves, and unsigned integers for a width.
 */
#ifndef PTO_CORE_INSTANTIATE_NAMES_H_
#define PTO_CORE_INSTANTIATE_NAMES_H_

#define pto_dtype_(name) PTO_PASTE_(pto_##name##_, PTO_DT_)
#define pto_compute_(name) PTO_PASTE_(pto_##name##_, PTO_PASTE_(PTO_COMPUTE_OF_, PTO_DT_))
#define PTO_ELEM_BYTES_ ((ptrdiff_t)sizeof(pto_dtype_(element)))

/* A lane's width, and the names for that width and for its integers. */
#define PTO_LANE_BITS_ PTO_PASTE_(PTO_BITS_OF_, PTO_DT_)
#define pto_width_(name) PTO_PASTE_(pto_##name##_, PTO_PASTE_(PTO_LANE_BITS_, _))
#define pto_uint_(name) PTO_PASTE_(pto_##name##_u, PTO_PASTE_(PTO_LANE_BITS_, _))
#define pto_sint_(name) PTO_PASTE_(pto_##name##_i, PTO_PASTE_(PTO_LANE_BITS_, _))

#define PTO_REG_ pto_compute_(reg)
#define PTO_UINT_ pto_uint_(reg)
#define PTO_SINT_ pto_sint_(reg)
#define PTO_MASK_ pto_width_(mask)
#define PTO_SPLAT_(value) pto_compute_(splat)((pto_compute_(element))(value))
#define PTO_SPLAT_BITS_(bits) pto_uint_(splat)((pto_uint_(element))(bits))

/* For float lanes. The other choice is never parsed, so it may need doubles that a device lacks. */
#define PTO_BY_PRECISION_(f32, f64) PTO_PASTE_(PTO_CHOICE_, PTO_PASTE_(PTO_LANE_BITS_, _))(f32, f64)
#define PTO_CHOICE_32_(f32, f64) f32
#define PTO_CHOICE_64_(f32, f64) f64

#define PTO_COMPUTE_OF_i8_ i8_
#define PTO_BITS_OF_i8_ 8
#define PTO_COMPUTE_OF_u8_ u8_
#define PTO_BITS_OF_u8_ 8
#define PTO_COMPUTE_OF_i16_ i16_
#define PTO_BITS_OF_i16_ 16
#define PTO_COMPUTE_OF_u16_ u16_
#define PTO_BITS_OF_u16_ 16
#define PTO_COMPUTE_OF_i32_ i32_
#define PTO_BITS_OF_i32_ 32
#define PTO_COMPUTE_OF_u32_ u32_
#define PTO_BITS_OF_u32_ 32
#define PTO_COMPUTE_OF_i64_ i64_
#define PTO_BITS_OF_i64_ 64
#define PTO_COMPUTE_OF_u64_ u64_
#define PTO_BITS_OF_u64_ 64
#define PTO_COMPUTE_OF_f16_ f32_
#define PTO_BITS_OF_f16_ 32
#define PTO_COMPUTE_OF_bf16_ f32_
#define PTO_BITS_OF_bf16_ 32
#define PTO_COMPUTE_OF_f32_ f32_
#define PTO_BITS_OF_f32_ 32
#define PTO_COMPUTE_OF_f64_ f64_
#define PTO_BITS_OF_f64_ 64
#define PTO_COMPUTE_OF_8_ u8_
#define PTO_BITS_OF_8_ 8
#define PTO_COMPUTE_OF_16_ u16_
#define PTO_BITS_OF_16_ 16
#define PTO_COMPUTE_OF_32_ u32_
#define PTO_BITS_OF_32_ 32
#define PTO_COMPUTE_OF_64_ u64_
#define PTO_BITS_OF_64_ 64

#endif
