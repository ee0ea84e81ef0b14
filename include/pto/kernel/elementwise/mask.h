/* Masks: one bit per column, lowest first, each row in bytes of its own. */
#ifndef PTO_KERNEL_ELEMENTWISE_MASK_H_
#define PTO_KERNEL_ELEMENTWISE_MASK_H_

#include "../../simd/cross_lane.h"

PTO_INLINE_ int64_t pto_mask_bytes_(int64_t cols)
{
    return (int64_t)(((uint64_t)cols + 7) / 8);
}

/* The bits of `count` columns from `col`, which is a multiple of the number of lanes. */
PTO_INLINE_ uint64_t pto_read_mask_(PTO_LOCAL const char *row, ptrdiff_t col, ptrdiff_t count)
{
    PTO_LOCAL const uint8_t *bytes = (PTO_LOCAL const uint8_t *)row + (size_t)col / 8;
    uint64_t bits = 0;
    PTO_UNROLL_ALL_
    for (int k = 0; k < 8; k++)
        if (8L * k < count)
            bits |= (uint64_t)bytes[k] << 8 * k;
    return bits >> (size_t)col % 8;
}

PTO_INLINE_ void pto_write_mask_(PTO_LOCAL char *row, ptrdiff_t col, ptrdiff_t count, uint64_t bits)
{
    PTO_LOCAL uint8_t *bytes = (PTO_LOCAL uint8_t *)row + (size_t)col / 8;
#if defined(__clang__) && defined(PTO_BACKEND_AVX512_)
    /* Without this, clang takes the mask apart through the stack, ten times as slowly. */
    __asm__("" : "+r"(bits));
#endif
    PTO_UNROLL_ALL_
    for (int k = 0; k < 8; k++)
        if (8L * k < count)
            bytes[k] = (uint8_t)(bits >> 8 * k);
}

#endif
