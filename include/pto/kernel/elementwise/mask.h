/* Masks: one bit per column, lowest first, each row in bytes of its own. */
#ifndef PTO_KERNEL_ELEMENTWISE_MASK_H_
#define PTO_KERNEL_ELEMENTWISE_MASK_H_

#include "../../ops/plan.h"
#include "../../simd/cross_lane.h"

#define PTO_ASSERT_MASK_FOR_(op, m, t)                                                             \
    PTO_ASSERT_((int)PTO_DTYPE_(m) == pto_id_u8_,                                                  \
                op ": " #m " is no mask; declare it with the dtype u8");                           \
    PTO_ASSERT_VECTOR1_(op, m);                                                                    \
    PTO_ASSERT_(PTO_CAN_MATCH_(m, rows_, t, rows_) &&                                              \
                    (PTO_IS_FIXED_(t)                                                              \
                         ? PTO_CAN_HAVE_(m, cols_, (PTO_COLS(t) + 7L) / 8)                         \
                         : !PTO_IS_FIXED_(m) || PTO_COLS(m) <= (PTO_COLS(t) + 7L) / 8),            \
                op ": " #m " is not the shape of a mask for " #t                                   \
                   "; give it the same rows, and (columns + 7) / 8 columns")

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
    __asm__(""
            : "+r"(bits)); /* or it takes the mask apart through the stack, ten times as slowly */
#endif
    PTO_UNROLL_ALL_
    for (int k = 0; k < 8; k++)
        if (8L * k < count)
            bytes[k] = (uint8_t)(bits >> 8 * k);
}

#endif
