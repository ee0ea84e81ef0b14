/* pto_vf32, the register of f32 lanes that a map's expression works on, and its functions.
 *
 * They are the lane functions of the tile ops, and have the same accuracy. Each is a macro, so that
 * it takes a number as well as a register, and evaluates it once.
 */
#ifndef PTO_KERNEL_MAP_VF32_H_
#define PTO_KERNEL_MAP_VF32_H_

#include "../../simd/resize.h"
#include "../math/erf.h"
#include "../math/gelu.h"
#include "../math/log.h"
#include "../math/rsqrt.h"
#include "../math/trig.h"

/* nvcc refuses a vector in a __global__ function even in its pass for the host, so there too a
 * pto_vf32 has one lane. */
#if PTO_ONE_LANE_ || defined(__NVCC__)
#define PTO_SCALAR_MAPS_ 1
typedef float pto_vf32;
#else
#define PTO_SCALAR_MAPS_ 0
typedef pto_reg_f32_ pto_vf32;
#endif

/** Any C number, in every lane. */
#define pto_vof(number) pto_vof_((float)(number))

/** The lanes of a where the condition holds, and of b elsewhere. Both are evaluated. */
#define pto_vselect(condition, a, b) pto_vselect_(PTO_VMASK_(condition), PTO_V_(a), PTO_V_(b))

/** NaN if either is. */
#define pto_vmax(a, b) pto_vminmax_(true, PTO_V_(a), PTO_V_(b))
#define pto_vmin(a, b) pto_vminmax_(false, PTO_V_(a), PTO_V_(b))

/** a * b + c, fused where the target can. */
#define pto_vfma(a, b, c) PTO_TO_VF32_(pto_fma_f32_(PTO_VREG_(a), PTO_VREG_(b), PTO_VREG_(c)))

/** e^(a - b), but 0 where a is -infinity. */
#define pto_vexpdif(a, b) PTO_TO_VF32_(pto_expdif_f32_(PTO_VREG_(a), PTO_VREG_(b)))

#define pto_vabs(x) PTO_TO_VF32_(pto_fabs_f32_(PTO_VREG_(x)))
#define pto_vexp(x) PTO_TO_VF32_(pto_exp_f32_(PTO_VREG_(x), 0))
#define pto_vfloor(x) pto_vfloor_(PTO_V_(x))
#define pto_vsqrt(x) PTO_TO_VF32_(pto_sqrt_f32_(PTO_VREG_(x)))
#define pto_vrsqrt(x) PTO_TO_VF32_(pto_rsqrt_f32_(PTO_VREG_(x)))
#define pto_vlog(x) PTO_TO_VF32_(pto_log_f32_(PTO_VREG_(x)))
#define pto_vtanh(x) PTO_TO_VF32_(pto_tanh_f32_(PTO_VREG_(x)))
#define pto_vsigmoid(x) PTO_TO_VF32_(pto_sigmoid_f32_(PTO_VREG_(x)))
#define pto_vsilu(x) PTO_TO_VF32_(pto_silu_f32_(PTO_VREG_(x)))
#define pto_verf(x) PTO_TO_VF32_(pto_erf_f32_(PTO_VREG_(x)))
#define pto_vsin(x) PTO_TO_VF32_(pto_sin_f32_(PTO_VREG_(x)))
#define pto_vcos(x) PTO_TO_VF32_(pto_cos_f32_(PTO_VREG_(x)))
#define pto_vgelu(x) PTO_TO_VF32_(pto_gelu_f32_(PTO_VREG_(x)))
#define pto_vgelu_tanh(x) PTO_TO_VF32_(pto_gelu_tanh_f32_(PTO_VREG_(x)))
#define pto_vrint(x) PTO_TO_VF32_(pto_rint_f32_(PTO_VREG_(x)))

/** The nearest f16 or bf16, as a tile of that dtype would hold it. */
#define pto_vround_f16(x) PTO_TO_VF32_(pto_round_to_half_(pto_id_f16_, PTO_VREG_(x)))
#define pto_vround_bf16(x) PTO_TO_VF32_(pto_round_to_half_(pto_id_bf16_, PTO_VREG_(x)))

/* Between a pto_vf32 and the register that lane functions take. They differ only under nvcc. */
#if PTO_SCALAR_MAPS_ && !PTO_ONE_LANE_
#define PTO_FROM_VF32_(v) pto_splat_f32_(v)
#define PTO_TO_VF32_(reg) pto_first_lane_(reg)
PTO_INLINE_ float pto_first_lane_(pto_reg_f32_ v)
{
    return v[0];
}
#else
#define PTO_FROM_VF32_(v) (v)
#define PTO_TO_VF32_(reg) (reg)
#endif
#define PTO_VREG_(x) PTO_FROM_VF32_(PTO_V_(x))

PTO_INLINE_ pto_vf32 pto_vof_(float number)
{
    return PTO_TO_VF32_(pto_splat_f32_(number));
}

/* PTO_V_ makes a pto_vf32 of a register or a number, and refuses a comparison of registers. It
 * expands its argument once, as nested calls would otherwise double at each level. */
#if PTO_SCALAR_MAPS_
#define PTO_V_(x) ((float)(x))
#elif defined(__cplusplus) || defined(__clang__)
#define PTO_V_(x) pto_as_vf32_(x)
#ifdef __cplusplus
extern "C++" {
template <class T> PTO_INLINE_ pto_vf32 pto_as_vf32_(T number)
{
    return pto_vof(number);
}
PTO_INLINE_ pto_vf32 pto_as_vf32_(pto_vf32 v)
{
    return v;
}
}
#else
#define PTO_DEFINE_AS_VF32_(type, conversion)                                                      \
    PTO_INLINE_ __attribute__((overloadable)) pto_vf32 pto_as_vf32_(type x)                        \
    {                                                                                              \
        return conversion(x);                                                                      \
    }
PTO_DEFINE_AS_VF32_(pto_vf32, )
__attribute__((overloadable, unavailable("a comparison is not a number; pass it to pto_vselect")))
pto_vf32
pto_as_vf32_(__typeof__(pto_vof_(0) > 0) comparison);
PTO_DEFINE_AS_VF32_(float, pto_vof)
PTO_DEFINE_AS_VF32_(double, pto_vof)
PTO_DEFINE_AS_VF32_(long double, pto_vof)
PTO_DEFINE_AS_VF32_(int, pto_vof)
PTO_DEFINE_AS_VF32_(unsigned, pto_vof)
PTO_DEFINE_AS_VF32_(long, pto_vof)
PTO_DEFINE_AS_VF32_(unsigned long, pto_vof)
PTO_DEFINE_AS_VF32_(long long, pto_vof)
PTO_DEFINE_AS_VF32_(unsigned long long, pto_vof)
#endif
#else
#define PTO_V_(x)                                                                                  \
    __extension__({                                                                                \
        __auto_type pto_value_ = +(x);                                                             \
        _Generic(pto_value_, pto_vf32                                                              \
                 : pto_value_, default                                                             \
                 : pto_vof(_Generic(pto_value_, pto_vf32 : 0, default                              \
                                    : pto_value_)));                                               \
    })
#endif

/* A true lane is -1 in a register and 1 alone, and a condition may be either, or mix them. */
#if PTO_SCALAR_MAPS_
typedef bool pto_vmask_;
#define PTO_VMASK_(condition) ((condition) != 0)
#else
typedef pto_mask_32_ pto_vmask_;
#define PTO_VMASK_(condition) (((condition) | pto_splat_i32_(0)) != 0)
#endif

PTO_INLINE_ pto_vf32 pto_vselect_(pto_vmask_ condition, pto_vf32 a, pto_vf32 b)
{
#if PTO_SCALAR_MAPS_
    return condition ? a : b;
#else
    return pto_select_f32_(condition, a, b);
#endif
}

/* Only the first operand of minmax_nan is tested for NaN, and for a constant that test is free. */
PTO_INLINE_ pto_vf32 pto_vminmax_(bool larger, pto_vf32 a, pto_vf32 b)
{
#if !PTO_SCALAR_MAPS_
    if (PTO_KNOWN_(b[0]))
        return pto_minmax_nan_f32_(larger, b, a);
#endif
    return PTO_TO_VF32_(pto_minmax_nan_f32_(larger, PTO_FROM_VF32_(a), PTO_FROM_VF32_(b)));
}

PTO_INLINE_ pto_vf32 pto_vfloor_(pto_vf32 x)
{
    const pto_vf32 nearest = pto_vrint(x);
    return nearest - pto_vselect(nearest > x, 1, 0);
}

PTO_INLINE_ pto_reg_f32_ pto_round_to_half_(int dtype, pto_reg_f32_ v)
{
    return pto_half_value_(dtype, pto_half_bits_(dtype, v));
}

#endif
