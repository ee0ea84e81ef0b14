/* The sine and cosine of float lanes. */
#ifndef PTO_KERNEL_MATH_TRIG_H_
#define PTO_KERNEL_MATH_TRIG_H_

#include "../../simd/cross_lane.h"
#include "exp.h"

/* Angles up to this are reduced in registers, and larger ones lane by lane. */
#define PTO_TRIG_RANGE_ PTO_EXP2_(PTO_BY_PRECISION_(20, 40))
#define PTO_TWO_OVER_PI_ PTO_SPLAT_(PTO_BY_PRECISION_(0.636619772F, 0.6366197723675814))

enum { PTO_TURN_WORDS_ = 6 };

/* mantissa * 2^exponent radians as a fraction of a turn, lowest word first, by Payne and Hanek's
 * method: the bits of 2 / pi that give whole turns are skipped. */
PTO_INLINE_ void pto_fraction_of_turn_(uint32_t *turn, uint64_t mantissa, int exponent)
{
    PTO_TABLE_ uint32_t two_over_pi[] = {
        0,          0xa2f9836e, 0x4e441529, 0xfc2757d1, 0xf534ddc0, 0xdb629599, 0x3c439041,
        0xfe5163ab, 0xdebbc561, 0xb7246e3a, 0x424dd2e0, 0x06492eea, 0x09d1921c, 0xfe1deb1c,
        0xb129a73e, 0xe88235f5, 0x2ebb4484, 0xe99c7026, 0xb45f7e41, 0x3991d639, 0x835339f4,
        0x9c845f8b, 0xbdf9283b, 0x1ff897ff, 0xde05980f, 0xef2f118b, 0x5a0a6d1f, 0x6d367ecf,
        0x27cb09b7, 0x4f463f66, 0x9e5fea2d, 0x7527bac7, 0xebe5f17b, 0x3d0739f7, 0x8a5292ea,
        0x6bfb5fb1, 0x1f8d5d08, 0x56033046, 0xfc7b6bab};
    const int first_bit = exponent + 30;
    uint64_t carry = 0, below = 0;
    for (int k = 0; k < PTO_TURN_WORDS_; k++) {
        const int at = first_bit / 32 + PTO_TURN_WORDS_ - 1 - k;
        const uint64_t word = (uint32_t)(((uint64_t)two_over_pi[at] << 32 | two_over_pi[at + 1]) >>
                                         (32 - first_bit % 32));
        const uint64_t low = word * (uint32_t)mantissa;
        carry += (uint32_t)low + below * (mantissa >> 32);
        turn[k] = (uint32_t)carry;
        carry = (carry >> 32) + (low >> 32);
        below = word;
    }
}

#define PTO_BODY_ "../../kernel/math/trig.inc"
#include "../../core/instantiate/each_real.h"

#endif
