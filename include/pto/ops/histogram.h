/* pto_thistogram: its checks and dispatch. */
#ifndef PTO_OPS_HISTOGRAM_H_
#define PTO_OPS_HISTOGRAM_H_

#include "../core/check/footprint.h"
#include "../core/check/static.h"
#include "../kernel/sort/histogram.h"

#define PTO_THISTOGRAM_(op, dst, a, x, byte)                                                       \
    do {                                                                                           \
        PTO_ASSERT_WRITABLE_(op, dst);                                                             \
        PTO_ASSERT_POINTER_(op, a);                                                                \
        PTO_ASSERT_POINTER_(op, x);                                                                \
        PTO_ASSERT_((int)PTO_DTYPE_(dst) == pto_id_u32_,                                           \
                    op ": " #dst " cannot take the totals; declare it u32");                       \
        PTO_ASSERT_((int)PTO_DTYPE_(a) == pto_id_u16_ || (int)PTO_DTYPE_(a) == pto_id_u32_,        \
                    op ": " #a " is not u16 or u32; take its bits with pto_treshape");             \
        PTO_ASSERT_((int)PTO_DTYPE_(x) == pto_id_u8_,                                              \
                    op ": " #x " holds no bytes; declare it u8");                                  \
        PTO_ASSERT_VECTOR3_(op, dst, a, x);                                                        \
        PTO_ASSERT_(PTO_CAN_MATCH_(dst, rows_, a, rows_) && PTO_CAN_HAVE_(dst, cols_, PTO_BINS_),  \
                    op ": " #dst " is not the shape of the result; give it 256 columns, and the "  \
                       "rows of " #a);                                                             \
        PTO_ASSERT_INTEGER_ARGUMENT_(op, "byte", byte);                                            \
        PTO_RUN_(pto_thistogram_(PTO_SITE_(op), PTO_OPERAND_(dst), PTO_OPERAND_(a),                \
                                 PTO_OPERAND_(x), (int64_t)(byte)));                               \
    } while (0)

PTO_INLINE_ bool pto_check_histogram_(pto_site_ site, pto_operand_ *dst, pto_operand_ *src,
                                      pto_operand_ *x, int64_t byte)
{
    PTO_REQUIRE_(site, byte >= 0 && byte < src->size, "the elements have bytes 0 to %ld, not %ld",
                 (int64_t)src->size - 1, byte);
    const int64_t higher = src->size - 1 - byte;
    if (!pto_read_region_(site, src) || !pto_prepare_dst_(site, dst, src->rows, PTO_BINS_) ||
        !pto_check_disjoint_(site, dst, src) || (higher && !pto_read_region_(site, x)))
        return false;
    PTO_REQUIRE_(site, !higher || (x->rows == src->rows && x->cols >= higher),
                 "the higher bytes are %ldx%ld, but %ldx%ld are needed", x->rows, x->cols,
                 src->rows, higher);
    return !higher || pto_check_disjoint_(site, dst, x);
}

PTO_INLINE_ bool pto_thistogram_(pto_site_ site, pto_operand_ dst, pto_operand_ src, pto_operand_ x,
                                 int64_t byte)
{
    const bool ok = pto_check_histogram_(site, &dst, &src, &x, byte);
    for (ptrdiff_t row = 0; ok && row < src.rows; row++) {
        pto_digits_ digits = {src.cols ? pto_address_(&src, row, 0) : src.data, (ptrdiff_t)src.cols,
                              src.size, 8 * (int)byte, 0};
        for (ptrdiff_t k = 0; k < src.size - 1 - byte; k++)
            digits.prefix = (digits.prefix | (uint8_t)*pto_address_(&x, row, k)) << 8;
        pto_histogram_row_(pto_address_(&dst, row, 0), digits);
    }
    return pto_finish_(&dst, ok);
}

#endif
