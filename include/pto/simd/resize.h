/* Moves between lanes of different widths. */
#ifndef PTO_SIMD_RESIZE_H_
#define PTO_SIMD_RESIZE_H_

#include "cross_lane.h"

#if PTO_ONE_LANE_
#include "scalar/resize.h"
#else
#include "common/resize.h"
#endif

#endif
