/* Work across lanes, once per width: masks as bits, lane numbers, and interleaving. */
#ifndef PTO_SIMD_CROSS_LANE_H_
#define PTO_SIMD_CROSS_LANE_H_

#include "lanes.h"

#if PTO_ONE_LANE_
#define PTO_BODY_ "../../simd/scalar/cross_lane.inc"
#include "../core/instantiate/each_width.h"
#else
#define PTO_EVEN_LANE_(lane, odd) (2 * (lane) + (odd))
#define PTO_UNZIP_WITHIN_128_(lane, odd)                                                           \
    ((lane) / per_128 * per_128 + 2 * (lane) % per_128 + 2 * (lane) / per_128 % 2 * lanes + (odd))
#define PTO_UNZIP_BY_128_(lane, odd) ((lane) + ((lane) / per_128 + (odd)) * per_128)
#define PTO_BYTE_OF_LANE_(lane, unused) ((lane) / 8)
#define PTO_BIT_OF_LANE_(lane, period) (1U << (lane) % (period))
#define PTO_BODY_ "../../simd/common/cross_lane.inc"
#include "../core/instantiate/each_width.h"
#endif

#define PTO_ANY_LANE_(mask) (pto_width_(mask_bits)(mask) != 0)

/* The first 1 to 64 bits. */
PTO_INLINE_ uint64_t pto_low_bits_(ptrdiff_t count)
{
    return ~(uint64_t)0 >> (64 - count);
}

/* The first lane that is set in the mask_bits of one vector. There must be one. */
PTO_INLINE_ int pto_first_set_(uint64_t bits)
{
#if PTO_ONE_LANE_
    (void)bits;
    return 0;
#else
    return __builtin_ctzll(bits);
#endif
}

#endif
