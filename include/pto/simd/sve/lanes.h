/* The instructions of SVE that C's operators do not reach. */
#ifndef PTO_SIMD_SVE_LANES_H_
#define PTO_SIMD_SVE_LANES_H_

#define PTO_REGISTERS_ 32
#define PTO_NATIVE_SHIFTS_FROM_ 8

/* Sets `out` by an intrinsic, for all lanes of the body's precision. */
#define PTO_SVE_FLOATS_(v) ((PTO_BY_PRECISION_(pto_sve_f32_, pto_sve_f64_))(v))
#define PTO_SVE_SET_(out, name, ...)                                                               \
    ((out) = (PTO_REG_)PTO_SVE_FLOATS_(                                                            \
         PTO_BY_PRECISION_(sv##name##_f32_x, sv##name##_f64_x)(svptrue_b8(), __VA_ARGS__)))

#define PTO_NATIVE_SQRT_(v) PTO_SVE_SET_(v, sqrt, PTO_SVE_FLOATS_(v))
#define PTO_NATIVE_RINT_(v) PTO_SVE_SET_(v, rintn, PTO_SVE_FLOATS_(v))
#define PTO_NATIVE_FUSED_(a, b, c)                                                                 \
    PTO_SVE_SET_(c, mla, PTO_SVE_FLOATS_(c), PTO_SVE_FLOATS_(a), PTO_SVE_FLOATS_(b))
#define PTO_NATIVE_FMA_ PTO_NATIVE_FUSED_
#define PTO_NATIVE_MINMAX_NAN_(which, a, b)                                                        \
    ((which)[1] == 'a' ? PTO_SVE_SET_(a, max, PTO_SVE_FLOATS_(a), PTO_SVE_FLOATS_(b))              \
                       : PTO_SVE_SET_(a, min, PTO_SVE_FLOATS_(a), PTO_SVE_FLOATS_(b)))

/* The dot products; see simd/dot.h. */
#define PTO_SVE_DOT_(intrinsic, dt, sum, a, b)                                                     \
    ((sum) = (__typeof__(sum))(pto_sve_##dt##_)intrinsic((pto_sve_##dt##_)(sum), a, b))

#define PTO_DOT_8_BIAS_ 0
#define PTO_NATIVE_DOT_8_(sum, a, b)                                                               \
    PTO_SVE_DOT_(svdot_s32, i32, sum, (pto_sve_i8_)(a), (pto_sve_i8_)(b))

#ifdef __ARM_FEATURE_SVE_MATMUL_INT8
#define PTO_DOT_U8_BIAS_ 0
#define PTO_NATIVE_DOT_U8_(sum, a, b)                                                              \
    PTO_SVE_DOT_(svusdot_s32, i32, sum, (pto_sve_u8_)(a), (pto_sve_i8_)(b))
#define PTO_NATIVE_MMLA_8_(sum, a, b)                                                              \
    PTO_SVE_DOT_(svmmla_s32, i32, sum, (pto_sve_i8_)(a), (pto_sve_i8_)(b))
#define PTO_NATIVE_MMLA_U8_(sum, a, b)                                                             \
    PTO_SVE_DOT_(svusmmla_s32, i32, sum, (pto_sve_u8_)(a), (pto_sve_i8_)(b))
#else
#define PTO_DOT_U8_BIAS_ 128
#define PTO_NATIVE_DOT_U8_(sum, a, b)                                                              \
    PTO_SVE_DOT_(svdot_u32, u32, sum, (pto_sve_u8_)(a), (pto_sve_u8_)(b))
#endif

#ifdef __ARM_FEATURE_BF16_VECTOR_ARITHMETIC
#define PTO_SVE_BF16_(v) svreinterpret_bf16_u8((pto_sve_u8_)(v))
#define PTO_NATIVE_DOT_BF16_(sum, a, b)                                                            \
    PTO_SVE_DOT_(svbfdot_f32, f32, sum, PTO_SVE_BF16_(a), PTO_SVE_BF16_(b))
#define PTO_NATIVE_MMLA_BF16_(sum, a, b)                                                           \
    PTO_SVE_DOT_(svbfmmla_f32, f32, sum, PTO_SVE_BF16_(a), PTO_SVE_BF16_(b))
#endif

#define PTO_NATIVE_LOAD_SPLAT_128_(p) ((pto_sve_u8_)svld1rq_u8(svptrue_b8(), (const uint8_t *)(p)))

#endif
