#ifndef PTO_TIMG2COL_H_
#define PTO_TIMG2COL_H_

#include "core.h"
#include "ops/img2col.h"

/** pto_timg2col(&dst, &a, m, k, &config): copy patches of images into rows, so that a convolution
 *  becomes a matrix product.
 *
 *      dst[r][c] = element k + c of the patch of output pixel m + r
 *
 *  Any dtype, which both share, and any location. a holds whole images as NC1HWC0: a row for each
 *  image, block of channels, y and x, in that order, and a column for each channel of a block. So
 *  NHWC is one block, and NCHW has one column. Pixels count by image, y and x, and a patch's
 *  elements by block, filter y, filter x and channel. A dynamic dst clips at the last pixel and
 *  element; any other must fit. dst may not overlap a.
 *
 *  config is a pto_img2col_config, with the int32_t members height, width, channel_blocks,
 *  filter_height, filter_width, stride_y, stride_x, dilation_y, dilation_x, pad_top, pad_bottom,
 *  pad_left and pad_right, and the float pad_value. A count of blocks, a stride or a dilation that
 *  is left 0 counts as 1. pad_value must fit an integer dtype, and be 0 for a storage dtype.
 */
#define pto_timg2col(dst, a, m, k, config) PTO_TIMG2COL_("pto_timg2col", dst, a, m, k, config)

#endif
