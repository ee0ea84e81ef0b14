/* The instructions of WebAssembly that C's operators do not reach. */
#ifndef PTO_SIMD_WASM_LANES_H_
#define PTO_SIMD_WASM_LANES_H_

#define PTO_REGISTERS_ 16           /* as on x86-64, the host with the fewest */
#define PTO_NATIVE_SHIFTS_FROM_ 128 /* all lanes shift by one count */

#define PTO_WASM_(name)                                                                            \
    PTO_BY_PRECISION_(__builtin_wasm_##name##_f32x4, __builtin_wasm_##name##_f64x2)

#define PTO_NATIVE_SQRT_(v) ((v) = PTO_WASM_(sqrt)(v))
#define PTO_NATIVE_RINT_(v) ((v) = PTO_WASM_(nearest)(v))

/* pmax and pmin give their first operand if either is NaN. They are one instruction on x86. */
#define PTO_HAS_NATIVE_MINMAX_ PTO_FLOATING_
#define PTO_NATIVE_MINMAX_(which, a, b)                                                            \
    ((a) = (which)[1] == 'a' ? PTO_WASM_(pmax)(b, a) : PTO_WASM_(pmin)(b, a))

#define PTO_NATIVE_DOT_16_(sum, a, b)                                                              \
    ((sum) += (pto_reg_u32_)__builtin_wasm_dot_s_i32x4_i16x8((pto_reg_i16_)(a), (pto_reg_i16_)(b)))

PTO_INLINE_ uint32_t pto_sign_bits_(pto_vec_ v, int bits)
{
    typedef PTO_VECTOR_OF_(short, 16) shorts;
    typedef PTO_VECTOR_OF_(long long, 16) longs;
    return (uint32_t)(bits == 8    ? __builtin_wasm_bitmask_i8x16((pto_wasm_bytes_)v)
                      : bits == 16 ? __builtin_wasm_bitmask_i16x8((shorts)v)
                      : bits == 32 ? __builtin_wasm_bitmask_i32x4((pto_ints_)v)
                                   : __builtin_wasm_bitmask_i64x2((longs)v));
}
#define PTO_NATIVE_MASK_BITS_(mask) pto_sign_bits_((pto_vec_)(mask), PTO_LANE_BITS_)

#endif
