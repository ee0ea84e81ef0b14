/* The bit fields of f32 and f64 lanes, and the primitives that only floats have. */
#ifndef PTO_SIMD_FLOATS_H_
#define PTO_SIMD_FLOATS_H_

#include "lanes.h"

#define PTO_FRACTION_BITS_ PTO_BY_PRECISION_(23, 52)
#define PTO_BIAS_ PTO_BY_PRECISION_(127, 1023)
#define PTO_BIT_(bit) ((uint64_t)1 << (bit))
#define PTO_SIGN_BIT_ PTO_SPLAT_BITS_(PTO_BIT_(PTO_LANE_BITS_ - 1))
#define PTO_FROM_BITS_(bits) pto_compute_(of_bits)(PTO_SPLAT_BITS_(bits))
#define PTO_EXP2_(n) PTO_FROM_BITS_((uint64_t)(PTO_BIAS_ + (n)) << PTO_FRACTION_BITS_)
#define PTO_INFINITY_ PTO_EXP2_(PTO_BIAS_ + 1)
#define PTO_NAN_ PTO_FROM_BITS_((uint64_t)(4 * PTO_BIAS_ + 3) << (PTO_FRACTION_BITS_ - 1))

/* Adding this to a small number leaves the nearest integer in the lowest bits. */
#define PTO_MAGIC_BIAS_ (PTO_EXP2_(PTO_FRACTION_BITS_) * PTO_SPLAT_(1.5F))

#define PTO_BODY_ "../../simd/floats.inc"
#include "../core/instantiate/each_real.h"

#endif
