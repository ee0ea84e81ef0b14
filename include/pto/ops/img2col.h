/* pto_timg2col: its checks and dispatch. */
#ifndef PTO_OPS_IMG2COL_H_
#define PTO_OPS_IMG2COL_H_

#include "../core/check/footprint.h"
#include "../core/check/static.h"
#include "../core/scalar.h"
#include "../kernel/index/img2col.h"

#define PTO_TIMG2COL_(op, dst, a, pixel, element, config)                                          \
    do {                                                                                           \
        PTO_ASSERT_WRITABLE_(op, dst);                                                             \
        PTO_ASSERT_POINTER_(op, a);                                                                \
        PTO_ASSERT_SAME_DTYPE2_(op, dst, a);                                                       \
        PTO_ASSERT_ROW_MAJOR_(op, dst);                                                            \
        PTO_ASSERT_ROW_MAJOR_(op, a);                                                              \
        PTO_ASSERT_INTEGER_ARGUMENT_(op, "first pixel", pixel);                                    \
        PTO_ASSERT_INTEGER_ARGUMENT_(op, "first element", element);                                \
        PTO_RUN_(pto_timg2col_(PTO_SITE_(op), (int)PTO_DTYPE_(a), PTO_OPERAND_(dst),               \
                               PTO_OPERAND_(a), (int64_t)(pixel), (int64_t)(element), config));    \
    } while (0)

PTO_INLINE_ int32_t pto_or_one_(int32_t setting)
{
    return setting ? setting : 1;
}

/* Checks the settings of one axis, and counts the places where the filter fits. */
PTO_INLINE_ bool pto_count_places_(pto_site_ site, int64_t extent, int64_t filter, int64_t stride,
                                   int64_t dilation, int64_t before, int64_t after, int64_t *places)
{
    PTO_REQUIRE_(site,
                 extent > 0 && filter > 0 && stride > 0 && dilation > 0 && (before | after) >= 0,
                 "an axis has the extent %ld, filter %ld, stride %ld, dilation %ld and padding %ld "
                 "and %ld; none may be negative, nor the first two 0",
                 extent, filter, stride, dilation, before, after);
    const int64_t reach = (filter - 1) * dilation + 1, padded = before + extent + after;
    PTO_REQUIRE_(site, reach <= padded, "the filter spans %ld pixels, but the padded image has %ld",
                 reach, padded);
    *places = (padded - reach) / stride + 1;
    return true;
}

PTO_INLINE_ bool pto_read_img2col_config_(pto_site_ site, pto_patches_ *p,
                                          const pto_img2col_config *given)
{
    pto_img2col_config *c = &p->config;
    PTO_REQUIRE_(site, given, "the configuration is a null pointer");
    /* Member by member, as a copy of the whole would call memcpy, which bare metal may lack. */
    c->height = given->height;
    c->width = given->width;
    c->channel_blocks = pto_or_one_(given->channel_blocks);
    c->filter_height = given->filter_height;
    c->filter_width = given->filter_width;
    c->stride_y = pto_or_one_(given->stride_y);
    c->stride_x = pto_or_one_(given->stride_x);
    c->dilation_y = pto_or_one_(given->dilation_y);
    c->dilation_x = pto_or_one_(given->dilation_x);
    c->pad_top = given->pad_top;
    c->pad_bottom = given->pad_bottom;
    c->pad_left = given->pad_left;
    c->pad_right = given->pad_right;
    c->pad_value = given->pad_value;
    PTO_REQUIRE_(site, c->channel_blocks > 0, "there cannot be %ld blocks of channels",
                 (int64_t)c->channel_blocks);
    return pto_count_places_(site, c->height, c->filter_height, c->stride_y, c->dilation_y,
                             c->pad_top, c->pad_bottom, &p->out_height) &&
           pto_count_places_(site, c->width, c->filter_width, c->stride_x, c->dilation_x,
                             c->pad_left, c->pad_right, &p->out_width);
}

PTO_INLINE_ bool pto_read_padding_(pto_site_ site, int dtype, pto_patches_ *p)
{
    const float value = p->config.pad_value;
    const bool is_float = PTO_IS_FLOAT_ID_(dtype);
    /* By its bits, so that -ffast-math cannot let a NaN through to the cast. */
    const bool is_whole =
        (pto_f32_bits_(value) & 0x7fffffff) < 0x5f000000 && (float)(int64_t)value == value;
    const pto_scalar_ s =
        is_float ? pto_stored_scalar_(dtype, pto_real_scalar_(dtype, value))
                 : pto_integer_scalar_(dtype, is_whole ? (uint64_t)(int64_t)value : 0, true);
    PTO_REQUIRE_(site, !PTO_IS_STORAGE_ID_(dtype) || (is_whole && s.bits == 0),
                 "a dtype that is only for storage can be padded only with 0");
    PTO_REQUIRE_(site, is_float || (is_whole && s.fits),
                 "the pad value is no integer that fits the dtype");
    const uint64_t element = ~(uint64_t)0 >> (64 - 8 * p->size);
    p->padding = (s.bits & element) * (~(uint64_t)0 / element);
    return true;
}

/* Saturates at PTO_MAX_SPAN_. */
PTO_INLINE_ int64_t pto_product_of_three_(int64_t a, int64_t b, int64_t c)
{
    return (int64_t)pto_span_product_(pto_span_product_((uint64_t)a, (uint64_t)b), (uint64_t)c);
}

/* Finds the part of the whole matrix of patches that dst takes. */
PTO_INLINE_ bool pto_check_patches_(pto_site_ site, const pto_patches_ *p, pto_operand_ *dst,
                                    const pto_operand_ *src)
{
    const pto_img2col_config *c = &p->config;
    const int64_t per_image = pto_product_of_three_(c->channel_blocks, c->height, c->width);
    PTO_REQUIRE_(site, src->rows % per_image == 0,
                 "the source has %ld rows, which are no whole images of %ld blocks of %ldx%ld",
                 src->rows, (int64_t)c->channel_blocks, (int64_t)c->height, (int64_t)c->width);
    const int64_t pixels =
                      pto_product_of_three_(src->rows / per_image, p->out_height, p->out_width),
                  elements = pto_product_of_three_(c->channel_blocks * src->cols, c->filter_height,
                                                   c->filter_width);
    PTO_REQUIRE_(site, (uint64_t)pixels < PTO_MAX_SPAN_ && (uint64_t)elements < PTO_MAX_SPAN_,
                 "there are 2^58 or more pixels, or elements in a patch");
    PTO_REQUIRE_(site, (p->first_pixel | p->first_col) >= 0,
                 "the first pixel is %ld and the first element %ld; neither may be negative",
                 p->first_pixel, p->first_col);
    if (dst->kind & PTO_DYNAMIC) {
        dst->rows = pto_clamp_(0, pixels - p->first_pixel, dst->max_rows);
        dst->cols = pto_clamp_(0, elements - p->first_col, dst->max_cols);
    }
    PTO_REQUIRE_(site,
                 pto_is_empty_(dst) ||
                     (dst->rows <= pixels - p->first_pixel && dst->cols <= elements - p->first_col),
                 "the %ldx%ld tile at (%ld, %ld) overhangs the %ld patches of %ld elements",
                 dst->rows, dst->cols, p->first_pixel, p->first_col, pixels, elements);
    return pto_check_disjoint_(site, dst, src);
}

PTO_INLINE_ bool pto_timg2col_(pto_site_ site, int dtype, pto_operand_ dst, pto_operand_ src,
                               int64_t pixel, int64_t element, const pto_img2col_config *config)
{
    pto_patches_ p;
    p.size = src.size;
    p.first_pixel = pixel;
    p.first_col = element;
    const bool ok = pto_read_img2col_config_(site, &p, config) &&
                    pto_read_padding_(site, dtype, &p) && pto_read_region_(site, &src) &&
                    pto_read_dst_region_(site, &dst) && pto_check_patches_(site, &p, &dst, &src);
    if (ok && !pto_is_empty_(&dst)) {
        p.dst = dst.data;
        p.dst_stride_bytes = dst.row_stride_bytes;
        p.rows = dst.rows;
        p.cols = dst.cols;
        p.src = src.data;
        p.src_stride_bytes = src.row_stride_bytes;
        p.channels = src.cols;
        pto_copy_patches_(&p);
    }
    return pto_finish_(&dst, ok);
}

#endif
