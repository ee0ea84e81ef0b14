/* The instructions of AVX2 and AVX-512 that C's operators do not reach. Each is optional for a
 * back end, and expands in a body that is instantiated per type. */
#ifndef PTO_SIMD_X86_LANES_H_
#define PTO_SIMD_X86_LANES_H_

#include "../common/partial.h"
#include "vector.h"

#define PTO_X86_AS_(type, v) ((PTO_VECTOR_OF_(type, PTO_VEC_BYTES_))(v))
#define PTO_X86_NAME_(op) PTO_PASTE_(PTO_X86_NAME_, PTO_DT_)(op)
#define PTO_X86_NAME_i8_(op) "vp" op "sb"
#define PTO_X86_NAME_u8_(op) "vp" op "ub"
#define PTO_X86_NAME_i16_(op) "vp" op "sw"
#define PTO_X86_NAME_u16_(op) "vp" op "uw"
#define PTO_X86_NAME_i32_(op) "vp" op "sd"
#define PTO_X86_NAME_u32_(op) "vp" op "ud"
#define PTO_X86_NAME_i64_(op) "vp" op "sq"
#define PTO_X86_NAME_u64_(op) "vp" op "uq"
#define PTO_X86_NAME_f32_(op) "v" op "ps"
#define PTO_X86_NAME_f64_(op) "v" op "pd"

#define PTO_X86_BINARY_(instruction, out, a, b)                                                    \
    __asm__(instruction " {%2, %1, %0|%0, %1, %2}"                                                 \
            : "=" PTO_X86_REGISTER_(out)                                                           \
            : PTO_X86_REGISTER_(a), PTO_X86_REGISTER_(b))

#ifndef __clang__ /* which finds these by itself */
#define PTO_HAS_NATIVE_MINMAX_ (PTO_FLOATING_ || PTO_LANE_BITS_ < 64 || PTO_VEC_BYTES_ == 64)
#define PTO_NATIVE_MINMAX_(which, a, b) PTO_X86_BINARY_(PTO_X86_NAME_(which), a, a, b)
#endif

#define PTO_NATIVE_WIDENING_MUL_(a, b) PTO_X86_BINARY_("vpmuludq", a, a, b)
/* c += a * b with one rounding, whatever the compiler's flags say of contraction. */
#if defined(__FMA__) || PTO_VEC_BYTES_ == 64
#define PTO_NATIVE_FUSED_(a, b, c)                                                                 \
    __asm__(PTO_X86_NAME_("fmadd231") " {%2, %1, %0|%0, %1, %2}"                                   \
            : "+" PTO_X86_REGISTER_(c)                                                             \
            : PTO_X86_REGISTER_(a), PTO_X86_REGISTER_(b))
#endif

#define PTO_NATIVE_SQRT_(v) PTO_X86_UNARY_(PTO_X86_NAME_("sqrt"), v, v)

/* The immediate 8 rounds to nearest even and raises no flag. */
#define PTO_NATIVE_RINT_(v)                                                                        \
    __asm__(PTO_X86_NAME_(PTO_X86_ROUND_) " {%1, %0, %0|%0, %0, %1}"                               \
            : "+" PTO_X86_REGISTER_(v)                                                             \
            : "i"(8))

PTO_INLINE_ pto_vec_32_ pto_widen_8_(pto_vec128_ bytes, bool is_signed)
{
    pto_vec_32_ wide;
    if (is_signed)
        PTO_X86_UNARY_("vpmovsxbd", wide, bytes);
    else
        PTO_X86_UNARY_("vpmovzxbd", wide, bytes);
    return wide;
}
#define PTO_NATIVE_WIDEN_8_ pto_widen_8_

/* A whole vector of 32-bit lanes from narrow elements. Zen widens twice as fast from memory. */
#define PTO_X86_LOAD_WIDENED_(instruction, out, p, size)                                           \
    do {                                                                                           \
        typedef struct __attribute__((may_alias)) {                                                \
            char bytes[PTO_VEC_BYTES_ / 4 * (size)];                                               \
        } narrow_;                                                                                 \
        __asm__(instruction " {%1, %0|%0, %1}"                                                     \
                : "=" PTO_X86_REGISTER_(out)                                                       \
                : "m"(*(const narrow_ *)(p)));                                                     \
    } while (0)
#define PTO_NATIVE_LOAD_I8_(out, p) PTO_X86_LOAD_WIDENED_("vpmovsxbd", out, p, 1)
#define PTO_NATIVE_LOAD_U16_(out, p) PTO_X86_LOAD_WIDENED_("vpmovzxwd", out, p, 2)
#if PTO_VEC_BYTES_ == 64 || defined(__F16C__)
#define PTO_NATIVE_LOAD_F16_(out, p) PTO_X86_LOAD_WIDENED_("vcvtph2ps", out, p, 2)
#endif

#endif
