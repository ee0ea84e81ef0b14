#ifndef PTO_THISTOGRAM_H_
#define PTO_THISTOGRAM_H_

#include "core.h"
#include "ops/histogram.h"

/** pto_thistogram(&dst, &a, &x, byte): count the values of one byte in each row, as one pass of a
 *  radix select does.
 *
 *      dst[r][v] = how many of a's row r have that byte <= v, and x[r] for their higher bytes
 *
 *  a is u16 or u32, and byte 0 is its lowest. x is u8, with a's rows and a column for each higher
 *  byte, the highest first; further columns are ignored, and for the highest byte all of x is. dst
 *  is u32, takes a's rows x 256, and may not overlap a source.
 */
#define pto_thistogram(dst, a, x, byte) PTO_THISTOGRAM_("pto_thistogram", dst, a, x, byte)

#endif
