/* The square root of float lanes. The compilers' builtin would call libm to set errno. */
#ifndef PTO_SIMD_SQRT_H_
#define PTO_SIMD_SQRT_H_

#include "floats.h"

/* Correctly rounded, digit by digit, for CPUs without the instruction. */
PTO_NOINLINE_ uint64_t pto_soft_sqrt_(uint64_t bits, int fraction_bits, int bias)
{
    const uint64_t one = PTO_BIT_(fraction_bits), infinity = one * (uint64_t)(2 * bias + 1);
    if (bits == 0 || bits == infinity || bits == infinity + one)
        return bits;
    if (bits > infinity)
        return infinity | one / 2;
    int exponent = bits < one ? 1 : (int)(bits >> fraction_bits);
    uint64_t rest = bits < one ? bits : one | (bits & (one - 1)), root = 0;
    for (; rest < one || (exponent + bias) % 2; exponent--)
        rest *= 2;
    for (uint64_t digit = 2 * one; digit; digit /= 2) { /* one more digit than is kept */
        rest *= 2;
        if (rest >= 2 * root + digit) {
            rest -= 2 * root + digit;
            root += digit;
        }
    }
    return one * (uint64_t)((exponent + bias) / 2 - 1) + (root + 1) / 2;
}

#define PTO_BODY_ "../../simd/sqrt.inc"
#include "../core/instantiate/each_real.h"

#endif
