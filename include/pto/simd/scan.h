/* The running sum of the float lanes of one register. */
#ifndef PTO_SIMD_SCAN_H_
#define PTO_SIMD_SCAN_H_

#include "floats.h"

#if !PTO_ONE_LANE_
/* For a shuffle of zeros and v that moves v up by `shift` lanes. */
#define PTO_SHIFTED_LANE_(lane, shift) ((lane) < (shift) ? 0 : (lane) - (shift) + pto_dtype_(lanes))
#define PTO_SHIFT_UP_(v, shift)                                                                    \
    (PTO_REG_) PTO_SHUFFLE_(PTO_UINT_, PTO_SPLAT_(0), v,                                           \
                            PTO_EACH_LANE_(PTO_LANE_BITS_, PTO_SHIFTED_LANE_, shift))
#endif

#define PTO_BODY_ "../../simd/scan.inc"
#include "../core/instantiate/each_real.h"

#endif
