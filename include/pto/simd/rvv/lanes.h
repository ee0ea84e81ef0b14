/* The instructions of RISC-V's vectors that C's operators do not reach. */
#ifndef PTO_SIMD_RVV_LANES_H_
#define PTO_SIMD_RVV_LANES_H_

#define PTO_REGISTERS_ 32
#define PTO_NATIVE_SHIFTS_FROM_ 8

/* Sets `out` by an intrinsic, for all lanes of the body's precision. */
#define PTO_RVV_FLOATS_(v) ((PTO_BY_PRECISION_(pto_rvv_f32_, pto_rvv_f64_))(v))
#define PTO_RVV_SET_(out, name, ...)                                                               \
    ((out) = (PTO_REG_)PTO_RVV_FLOATS_(                                                            \
         PTO_BY_PRECISION_(__riscv_##name##_f32m1,                                                 \
                           __riscv_##name##_f64m1)(__VA_ARGS__, PTO_LANES_(PTO_LANE_BITS_))))

#define PTO_NATIVE_SQRT_(v) PTO_RVV_SET_(v, vfsqrt_v, PTO_RVV_FLOATS_(v))
#define PTO_NATIVE_FUSED_(a, b, c)                                                                 \
    PTO_RVV_SET_(c, vfmacc_vv, PTO_RVV_FLOATS_(c), PTO_RVV_FLOATS_(a), PTO_RVV_FLOATS_(b))

/* A multiply-add can take each half of a's word as a scalar. */
#define PTO_NATIVE_DOT_16_BY_WORD_(sum, a, b)                                                      \
    ((sum) = (sum) + (pto_reg_u32_)((pto_reg_i32_)(b) >> 16) * (uint32_t)(int16_t)((a)[0] >> 16) + \
             (pto_reg_u32_)((pto_reg_i32_)((b) << 16) >> 16) * (uint32_t)(int16_t)(a)[0])

#endif
