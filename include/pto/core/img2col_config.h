#ifndef PTO_CORE_IMG2COL_CONFIG_H_
#define PTO_CORE_IMG2COL_CONFIG_H_

#include "compiler.h"

/** The images and the filter of pto_timg2col. A count of blocks, a stride or a dilation that is
 *  left 0 counts as 1. */
typedef struct pto_img2col_config {
    int32_t height, width, channel_blocks; /* H, W and C1 */
    int32_t filter_height, filter_width;
    int32_t stride_y, stride_x;
    int32_t dilation_y, dilation_x;
    int32_t pad_top, pad_bottom, pad_left, pad_right;
    float pad_value;
} pto_img2col_config;

#endif
