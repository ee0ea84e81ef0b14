/* The methods of multiplying: one for each dtype of b and instruction that it is multiplied with.
 *
 * A lane of b holds a k-group: one number, or the narrow neighbours along K that fill four bytes.
 * An instruction takes all of a k-group, or it is split into two parts. Each part meets one word
 * of a, so a is first staged in that form, unless it is stored so.
 */
#ifndef PTO_KERNEL_CPU_MATMUL_METHOD_H_
#define PTO_KERNEL_CPU_MATMUL_METHOD_H_

#include "../../../simd/dot.h"
#include "../../../simd/resize.h"
#include "../../product.h"

#define PTO_BY_INTEGERS_ 0x1000
#define PTO_WITH_SCALES_ 0x2000
#define PTO_UNSIGNED_A_ 0x4000
#define PTO_TRAITS_(b_bits, group, parts, flags)                                                   \
    ((b_bits) / 4 | (group) << 5 | (parts) << 9 | (flags))
#define PTO_B_BITS_(method) ((ptrdiff_t)((method)&31) * 4)
#define PTO_GROUP_OF_(method) ((ptrdiff_t)((method) >> 5 & 15))
#define PTO_PARTS_(method) ((ptrdiff_t)((method) >> 9 & 3))

/* With scales, either each block of integers is summed and then scaled, or b becomes f32. */
#define PTO_SUMS_BLOCKS_(method) ((method)&PTO_WITH_SCALES_ && (method)&PTO_BY_INTEGERS_)
#define PTO_DEQUANTISES_(method) ((method)&PTO_WITH_SCALES_ && !((method)&PTO_BY_INTEGERS_))

/* The microkernels take K in whole units, so the last is padded with zeros. */
#define PTO_K_UNIT_(method) (PTO_SUMS_BLOCKS_(method) ? PTO_QUANT_BLOCK : PTO_GROUP_OF_(method))

/* Without an instruction for bytes, they are split into two parts of i16. */
#define PTO_I8_PARTS_ (PTO_HAS_DOT_8_ ? 1 : 2)
#define PTO_U8_PARTS_ (PTO_HAS_DOT_U8_ ? 1 : 2)

enum {
    pto_method_f64_ = PTO_TRAITS_(64, 1, 1, 0),
    pto_method_f32_ = PTO_TRAITS_(32, 1, 1, 0),
    pto_method_f16_ = PTO_TRAITS_(16, 1, 1, 0),
    pto_method_bf16_ = PTO_TRAITS_(16, 2, 2, 0),
    pto_method_bf16_dot_ = PTO_TRAITS_(16, 2, 1, 0), /* with a dot product, for a bf16 a */
    pto_method_i8_ = PTO_TRAITS_(8, 4, PTO_I8_PARTS_, PTO_BY_INTEGERS_),
    pto_method_u8_i8_ = PTO_TRAITS_(8, 4, PTO_U8_PARTS_, PTO_BY_INTEGERS_ | PTO_UNSIGNED_A_),
    pto_method_q8_ = pto_method_i8_ | PTO_WITH_SCALES_,
    pto_method_q4_ = PTO_TRAITS_(4, 8, 2, PTO_BY_INTEGERS_ | PTO_WITH_SCALES_),
    pto_method_f32_q8_ = PTO_TRAITS_(8, 1, 1, PTO_WITH_SCALES_),
    pto_method_f32_q4_ = PTO_TRAITS_(4, 1, 1, PTO_WITH_SCALES_)
};

/* The bytes of a sum, and of a word of a. */
#define PTO_SUM_BYTES_(method) ((ptrdiff_t)((method) == pto_method_f64_ ? 8 : 4))
#define PTO_SUM_LANES_(method) (PTO_VEC_BYTES_ / PTO_SUM_BYTES_(method))

/* The bytes of a k-group of b where the microkernel reads it. */
#define PTO_GROUP_BYTES_(method) ((method) == pto_method_f16_ ? 2 : PTO_SUM_BYTES_(method))

/* Holds a value in a register. Otherwise compilers load a vector of b again for each row, or
 * reorder the additions to a sum and spill. */
#if defined(PTO_BACKEND_GENERIC_) || defined(PTO_BACKEND_RVV_) || defined(PTO_BACKEND_WASM_)
#define PTO_PIN_(v) (void)0
#else
#define PTO_PIN_ PTO_KEEP_IN_REGISTER_
#endif

/* What is added to b to make it unsigned. Each sum then starts at -bias times the sum of a. */
PTO_INLINE_ uint32_t pto_bias_of_(int method)
{
    if (!(method & PTO_BY_INTEGERS_))
        return 0;
    if (method & PTO_UNSIGNED_A_)
        return PTO_DOT_U8_BIAS_;
    return method == pto_method_q4_ ? 8 : PTO_DOT_8_BIAS_;
}

/* One part of each k-group of integers, with its bias. */
PTO_INLINE_ pto_reg_u32_ pto_integer_part_(int method, bool second, pto_reg_u32_ groups)
{
    if (method == pto_method_q4_)
        return (groups ^ 0x88888888) >> (second ? 4 : 0) & 0x0f0f0f0f;
    if (PTO_PARTS_(method) == 2)
        return pto_extend_bytes_(second, true, groups);
    return groups ^ pto_bias_of_(method) * 0x01010101;
}

PTO_INLINE_ pto_reg_u32_ pto_add_integer_products_(int method, pto_reg_u32_ a, pto_reg_u32_ b,
                                                   pto_reg_u32_ sum)
{
    if (PTO_PARTS_(method) == 2 && method != pto_method_q4_)
        sum = pto_dot_16_(sum, a, b);
    else
        sum = method & PTO_UNSIGNED_A_ ? pto_dot_u8_(sum, a, b) : pto_dot_8_(sum, b, a);
    PTO_PIN_(sum);
    return sum;
}

/* The same, where every lane of a holds one word. */
PTO_INLINE_ pto_reg_u32_ pto_add_word_products_(int method, pto_reg_u32_ a, pto_reg_u32_ b,
                                                pto_reg_u32_ sum)
{
#ifdef PTO_NATIVE_DOT_8_BY_WORD_
    if (method & PTO_UNSIGNED_A_)
        PTO_NATIVE_DOT_U8_BY_WORD_(sum, a, b);
    else
        PTO_NATIVE_DOT_8_BY_WORD_(sum, a, b);
    return sum;
#else
#ifdef PTO_NATIVE_DOT_16_BY_WORD_
    if (method != pto_method_q4_) {
        PTO_NATIVE_DOT_16_BY_WORD_(sum, a, b);
        return sum;
    }
#endif
    return pto_add_integer_products_(method, a, b, sum);
#endif
}

/* The sums of one block of a block-scaled product, as floats. */
PTO_INLINE_ pto_reg_f32_ pto_block_sums_(int method, pto_reg_u32_ sum, pto_reg_u32_ start)
{
    if (method == pto_method_q4_)
        sum = pto_finish_dot_8_(sum);
    return PTO_CONVERT_(pto_reg_f32_, (pto_reg_i32_)(pto_bias_of_(method) ? sum + start : sum));
}

#ifndef PTO_NATIVE_WIDEN_8_
/* The k-groups of `count` columns, a vector's worth of bytes at most, fill `group` vectors. This is
 * the one numbered `which`. */
PTO_INLINE_ pto_reg_u32_ pto_zip_groups_(ptrdiff_t group, ptrdiff_t which, const char *p,
                                         ptrdiff_t stride, ptrdiff_t count)
{
    if (group == 2)
        return (pto_reg_u32_)pto_zip_16_(which, pto_load_u16_(p, count),
                                         pto_load_u16_(p + stride, count));
    const pto_reg_u8_ early = pto_zip_8_(which / 2, pto_load_u8_(p, count),
                                         pto_load_u8_(p + stride, count)),
                      late = pto_zip_8_(which / 2, pto_load_u8_(p + 2 * stride, count),
                                        pto_load_u8_(p + 3 * stride, count));
    return (pto_reg_u32_)pto_zip_16_(which % 2, (pto_reg_u16_)early, (pto_reg_u16_)late);
}
#endif

/* The k-groups of `count` columns, from rows that are `stride` bytes apart. */
PTO_INLINE_ pto_reg_u32_ pto_gather_groups_(ptrdiff_t group, const char *p, ptrdiff_t stride,
                                            ptrdiff_t count)
{
#ifndef PTO_NATIVE_WIDEN_8_ /* so widening would itself take zips */
    return pto_zip_groups_(group, 0, p, stride, count);
#else
    pto_reg_u32_ groups = pto_splat_u32_(0);
    PTO_UNROLL_ALL_
    for (ptrdiff_t k = 0; k < 4; k++)
        if (k < group)
            groups |= pto_load_extended_(p + k * stride, count, 4 / group, false)
                      << (uint32_t)(k * 32 / group);
    return groups;
#endif
}

/* One of the two parts of those k-groups of i8: rows 0 and 2, or 1 and 3, as pairs of i16. */
PTO_INLINE_ pto_reg_u32_ pto_gather_i16_part_(bool second, const char *p, ptrdiff_t stride,
                                              ptrdiff_t count)
{
    const char *const row = p + (second != PTO_LOW_PART_IS_ODD_ ? stride : 0);
    const pto_reg_u32_ early = pto_load_factors_(pto_id_i8_, row, count),
                       late = pto_load_factors_(pto_id_i8_, row + 2 * stride, count);
    return PTO_LOW_PART_IS_ODD_ ? early << 16 | (late & 0xffff) : late << 16 | (early & 0xffff);
}

/* The vectors of one block of b, times its scale. */
enum { PTO_BLOCK_VECTORS_ = PTO_QUANT_BLOCK / pto_lanes_f32_ };

PTO_INLINE_ pto_reg_f32_ pto_scaled_vector_(int method, const char *block, ptrdiff_t vector,
                                            pto_reg_f32_ scale)
{
    const ptrdiff_t lanes = pto_lanes_f32_, per_byte = 8 / PTO_B_BITS_(method);
#if PTO_VEC_BYTES_ <= 32 && PTO_NATIVE_SHIFTS_FROM_ <= 32 && !PTO_LOW_PART_IS_ODD_
    if (per_byte == 2) { /* each lane shifts its own value out of four bytes */
        const pto_reg_u32_ four =
            pto_splat_u32_(PTO_READ_UNALIGNED_(pto_four_bytes_, block + vector * lanes / 8 * 4));
        const pto_reg_u32_ shifts =
            28 - 4 * (pto_lane_numbers_32_() + (uint32_t)(vector * lanes % 8));
        return PTO_CONVERT_(pto_reg_f32_, (pto_reg_i32_)(four << shifts) >> 28) * scale;
    }
#endif
    pto_reg_u32_ v = pto_load_factors_(pto_id_i8_, block + vector / per_byte * lanes, lanes);
    if (per_byte == 2)
        v = pto_zip_32_(vector % 2, (pto_reg_u32_)((pto_reg_i32_)(v << 28) >> 28),
                        (pto_reg_u32_)((pto_reg_i32_)v >> 4));
    return PTO_CONVERT_(pto_reg_f32_, (pto_reg_i32_)v) * scale;
}

/* Asks for the cache line at an offset from p, which need not be inside any object. */
PTO_INLINE_ void pto_prefetch_at_(const char *p, ptrdiff_t offset)
{
    /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
    __builtin_prefetch((const void *)((uintptr_t)p + (uintptr_t)offset));
}

#endif
