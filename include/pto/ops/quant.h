/* Quantising and dequantising: their checks and dispatch. */
#ifndef PTO_OPS_QUANT_H_
#define PTO_OPS_QUANT_H_

#include "../kernel/quant/blocks.h"
#include "pairs.h"

/* The sets of dtypes that these ops take, each with its words for a message. */
#define PTO_SET_OF_REALS_ (PTO_HALF_IDS_ | 1 << pto_id_f32_)
#define PTO_NAMES_OF_REALS_ "f16, bf16 or f32"
#define PTO_SET_OF_QUANTISED_                                                                      \
    (1 << pto_id_i8_ | 1 << pto_id_u8_ | PTO_MINIFLOAT_IDS_ | 1 << pto_id_i4x2_)
#define PTO_NAMES_OF_QUANTISED_ "i8, u8 or a storage dtype"
#define PTO_SET_OF_DEQUANTISED_ (PTO_SET_OF_QUANTISED_ | 1 << pto_id_i16_ | 1 << pto_id_u16_)
#define PTO_NAMES_OF_DEQUANTISED_ "i8, u8, i16, u16 or a storage dtype"
#define PTO_SET_OF_BLOCK_ (1 << pto_id_i8_ | 1 << pto_id_i4x2_)
#define PTO_NAMES_OF_BLOCK_ "i8 or i4x2"
#define PTO_SET_OF_MX_ PTO_MINIFLOAT_IDS_
#define PTO_NAMES_OF_MX_ "e4m3, e5m2 or e2m1x2"
#define PTO_SET_OF_F32_ (1 << pto_id_f32_)
#define PTO_NAMES_OF_F32_ "f32"
#define PTO_SET_OF_E8M0_ (1 << pto_id_u8_)
#define PTO_NAMES_OF_E8M0_ "u8, which holds E8M0 scales"

#define PTO_IS_ONE_OF_(set, t) PTO_IS_IN_(PTO_SET_OF_##set, PTO_DTYPE_(t))
#define PTO_ASSERT_ONE_OF_(op, set, t)                                                             \
    PTO_ASSERT_(PTO_IS_ONE_OF_(set, t),                                                            \
                op ": " #t " has the wrong dtype; declare it as " PTO_NAMES_OF_##set)

#define PTO_ASSERT_QUANT_(op, dst, dst_set, src, src_set)                                          \
    PTO_ASSERT_WRITABLE_(op, dst);                                                                 \
    PTO_ASSERT_POINTER_(op, src);                                                                  \
    PTO_ASSERT_ONE_OF_(op, dst_set, dst);                                                          \
    PTO_ASSERT_ONE_OF_(op, src_set, src);                                                          \
    PTO_ASSERT_VECTOR2_(op, dst, src);                                                             \
    PTO_ASSERT_SAME_VALUES_(op, dst, src)

#define PTO_ASSERT_PER_ROW_(op, t, src)                                                            \
    PTO_ASSERT_POINTER_(op, t);                                                                    \
    PTO_ASSERT_ONE_OF_(op, REALS_, t);                                                             \
    PTO_ASSERT_ROW_MAJOR_(op, t);                                                                  \
    PTO_ASSERT_(PTO_CAN_MATCH_(t, rows_, src, rows_) && PTO_CAN_HAVE_(t, cols_, 1),                \
                op ": " #t " has the wrong shape; give it one column, and the rows of " #src)

#define PTO_BLOCKS_(values) (((values) + PTO_QUANT_BLOCK - 1) / PTO_QUANT_BLOCK)
#define PTO_ASSERT_PER_BLOCK_(op, scales, set, src)                                                \
    PTO_ASSERT_POINTER_(op, scales);                                                               \
    PTO_ASSERT_ONE_OF_(op, set, scales);                                                           \
    PTO_ASSERT_ROW_MAJOR_(op, scales);                                                             \
    PTO_ASSERT_(                                                                                   \
        PTO_CAN_MATCH_(scales, rows_, src, rows_) &&                                               \
            PTO_CAN_EQUAL_(scales, PTO_TAG_(scales, cols_), src, PTO_BLOCKS_(PTO_VALUES_(src))),   \
        op ": " #scales " has the wrong shape; give it the rows of " #src                          \
           ", and a column for each 32 of its values")

/* An operand with its dtype, which is 0 if it was left out. */
typedef struct {
    pto_operand_ t;
    int dtype;
} pto_typed_;

#define PTO_TYPED_(t) pto_make_typed_(PTO_OPERAND_(t), (int)PTO_DTYPE_(t))

PTO_INLINE_ pto_typed_ pto_make_typed_(pto_operand_ t, int dtype)
{
    const pto_typed_ typed = {t, dtype};
    return typed;
}

PTO_INLINE_ pto_typed_ pto_left_out_(void)
{
    return pto_make_typed_(pto_make_operand_(0, 1, 1, 1, 0), 0);
}

/* The offset is optional: these are picked by the number of arguments from the scale on. */
#define PTO_WITH_SCALE_1_(body, op, dst, src, scale)                                               \
    do {                                                                                           \
        PTO_ASSERT_##body(op, dst, src, scale, false);                                             \
        PTO_RUN_(PTO_CALL_##body(PTO_SITE_(op), PTO_TYPED_(dst), PTO_TYPED_(src),                  \
                                 PTO_TYPED_(scale), pto_left_out_()));                             \
    } while (0)
#define PTO_WITH_SCALE_2_(body, op, dst, src, scale, offset)                                       \
    do {                                                                                           \
        PTO_ASSERT_##body(op, dst, src, scale, true);                                              \
        PTO_ASSERT_PER_ROW_(op, offset, src);                                                      \
        PTO_RUN_(PTO_CALL_##body(PTO_SITE_(op), PTO_TYPED_(dst), PTO_TYPED_(src),                  \
                                 PTO_TYPED_(scale), PTO_TYPED_(offset)));                          \
    } while (0)

#define PTO_CALL_TQUANT_ pto_tquant_
#define PTO_ASSERT_TQUANT_(op, dst, src, scale, has_offset)                                        \
    PTO_ASSERT_QUANT_(op, dst, QUANTISED_, src, REALS_);                                           \
    PTO_ASSERT_(!(has_offset) || !PTO_IS_ONE_OF_(MX_, dst),                                        \
                op ": " #dst " holds floats, which take no offset; leave it out");                 \
    PTO_ASSERT_PER_ROW_(op, scale, src)

#define PTO_CALL_TDEQUANT_ pto_tdequant_
#define PTO_ASSERT_TDEQUANT_(op, dst, src, scale, has_offset)                                      \
    PTO_ASSERT_QUANT_(op, dst, REALS_, src, DEQUANTISED_);                                         \
    PTO_ASSERT_PER_ROW_(op, scale, src)

#define PTO_QUANTISE_BLOCKS_(op, dst, dst_set, scales, scale_set, src, rule, ...)                  \
    do {                                                                                           \
        PTO_ASSERT_QUANT_(op, dst, dst_set, src, REALS_);                                          \
        PTO_ASSERT_PER_BLOCK_(op, scales, scale_set, src);                                         \
        PTO_ASSERT_(!PTO_IS_CONST_(PTO_ELEMENT_(scales)),                                          \
                    op ": " #scales " is const, but takes the scales; pass a non-const tile");     \
        PTO_ASSERT_INTEGER_ARGUMENT_(op, "rule", rule);                                            \
        PTO_RUN_(pto_tquant_blocks_(PTO_SITE_(op), PTO_TYPED_(dst), PTO_TYPED_(scales),            \
                                    PTO_TYPED_(src), (int)(rule)));                                \
    } while (0)

#define PTO_DEQUANTISE_BLOCKS_(op, dst, src, src_set, scales, scale_set)                           \
    do {                                                                                           \
        PTO_ASSERT_QUANT_(op, dst, REALS_, src, src_set);                                          \
        PTO_ASSERT_PER_BLOCK_(op, scales, scale_set, src);                                         \
        PTO_RUN_(pto_tdequant_blocks_(PTO_SITE_(op), PTO_TYPED_(dst), PTO_TYPED_(src),             \
                                      PTO_TYPED_(scales)));                                        \
    } while (0)

PTO_INLINE_ int64_t pto_row_values_(const pto_typed_ *t)
{
    return pto_values_in_(t->dtype, t->t.cols);
}

PTO_INLINE_ bool pto_check_quant_(pto_site_ site, pto_typed_ *dst, pto_typed_ *src)
{
    return pto_read_region_(site, &src->t) &&
           pto_prepare_values_(site, &dst->t, dst->dtype, src->t.rows, pto_row_values_(src)) &&
           pto_check_disjoint_(site, &dst->t, &src->t);
}

/* If none are needed, any region will do. */
PTO_INLINE_ bool pto_read_scales_(pto_site_ site, pto_operand_ *scales, int64_t rows, int64_t cols)
{
    if (!pto_read_region_(site, scales))
        return false;
    PTO_REQUIRE_(site, (scales->rows == rows && scales->cols == cols) || rows == 0 || cols == 0,
                 "the scales or offsets are %ldx%ld; give them the region %ldx%ld", scales->rows,
                 scales->cols, rows, cols);
    return true;
}

/* Scales or offsets that are read, on the way to dst. */
PTO_INLINE_ bool pto_check_scales_(pto_site_ site, const pto_operand_ *dst, pto_operand_ *scales,
                                   int64_t rows, int64_t cols)
{
    return pto_read_scales_(site, scales, rows, cols) && pto_check_disjoint_(site, dst, scales);
}

PTO_INLINE_ bool pto_check_affine_(pto_site_ site, pto_typed_ *dst, pto_typed_ *src,
                                   pto_typed_ *scale, pto_typed_ *offset)
{
    return pto_check_quant_(site, dst, src) &&
           pto_check_scales_(site, &dst->t, &scale->t, src->t.rows, 1) &&
           (!offset->dtype || pto_check_scales_(site, &dst->t, &offset->t, src->t.rows, 1));
}

PTO_INLINE_ pto_quant_job_ pto_make_quant_job_(const pto_typed_ *real, const pto_typed_ *quantised,
                                               const pto_typed_ *scales, pto_typed_ offsets)
{
    const pto_quant_job_ job = {pto_rows_of_(&real->t, real->dtype),
                                pto_rows_of_(&quantised->t, quantised->dtype),
                                pto_rows_of_(&scales->t, scales->dtype),
                                pto_rows_of_(&offsets.t, offsets.dtype),
                                real->t.rows,
                                real->t.cols};
    return job;
}

PTO_INLINE_ bool pto_tquant_(pto_site_ site, pto_typed_ dst, pto_typed_ src, pto_typed_ scale,
                             pto_typed_ offset)
{
    return pto_finish_(&dst.t,
                       pto_check_affine_(site, &dst, &src, &scale, &offset) &&
                           pto_quantise_rows_(pto_make_quant_job_(&src, &dst, &scale, offset)));
}

PTO_INLINE_ bool pto_tdequant_(pto_site_ site, pto_typed_ dst, pto_typed_ src, pto_typed_ scale,
                               pto_typed_ offset)
{
    return pto_finish_(&dst.t,
                       pto_check_affine_(site, &dst, &src, &scale, &offset) &&
                           pto_dequantise_rows_(pto_make_quant_job_(&dst, &src, &scale, offset)));
}

PTO_INLINE_ bool pto_prepare_scales_(pto_site_ site, pto_operand_ *scales, const pto_operand_ *src,
                                     int rule)
{
    const int64_t blocks = pto_blocks_for_(src->cols);
    PTO_REQUIRE_(site, rule == PTO_MX_OCP || rule == PTO_MX_NV,
                 "that is no rule for MX scales; pass PTO_MX_OCP or PTO_MX_NV");
    if (!pto_read_dst_region_(site, scales))
        return false;
    PTO_REQUIRE_(site,
                 scales->kind & PTO_DYNAMIC ? pto_fits_capacity_(scales, src->rows, blocks)
                                            : scales->rows == src->rows && scales->cols == blocks,
                 "the scales are %ldx%ld; make them %ldx%ld, one for each 32 values of a row",
                 scales->rows, scales->cols, src->rows, blocks);
    return pto_resize_dst_(site, scales, src->rows, blocks) &&
           pto_check_disjoint_(site, scales, src);
}

PTO_INLINE_ bool pto_tquant_blocks_(pto_site_ site, pto_typed_ dst, pto_typed_ scales,
                                    pto_typed_ src, int rule)
{
    const bool ok =
        pto_check_quant_(site, &dst, &src) && pto_prepare_scales_(site, &scales.t, &src.t, rule) &&
        pto_check_disjoint_(site, &dst.t, &scales.t) &&
        pto_quantise_blocks_(pto_make_quant_job_(&src, &dst, &scales, pto_left_out_()), rule);
    return pto_finish_(&scales.t, pto_finish_(&dst.t, ok));
}

PTO_INLINE_ bool pto_tdequant_blocks_(pto_site_ site, pto_typed_ dst, pto_typed_ src,
                                      pto_typed_ scales)
{
    return pto_finish_(
        &dst.t,
        pto_check_quant_(site, &dst, &src) &&
            pto_check_scales_(site, &dst.t, &scales.t, dst.t.rows, pto_blocks_for_(dst.t.cols)) &&
            pto_dequantise_blocks_(pto_make_quant_job_(&dst, &src, &scales, pto_left_out_())));
}

#endif
