/* pto_tgather_mask and pto_tscatter_mask: their checks and dispatch. */
#ifndef PTO_OPS_GATHER_MASK_H_
#define PTO_OPS_GATHER_MASK_H_

#include "../core/check/footprint.h"
#include "../core/check/static.h"
#include "../core/modes.h"
#include "../kernel/index/gather_mask.h"

#define PTO_GATHER_MASK_(op, function, dst, src, pattern)                                          \
    do {                                                                                           \
        PTO_ASSERT_UNARY_TYPES_(op, dst, src);                                                     \
        PTO_ASSERT_INTEGER_ARGUMENT_(op, "pattern", pattern);                                      \
        PTO_RUN_(                                                                                  \
            PTO_BY_WIDTH_(function, PTO_SIZE_(dst),                                                \
                          (PTO_SITE_(op), PTO_OPERAND_(dst), PTO_OPERAND_(src), (int)(pattern)))); \
    } while (0)

PTO_INLINE_ bool pto_read_mask_pattern_(pto_site_ site, int pattern, pto_mask_pattern_ *keep)
{
    const int kept = pattern & ~PTO_BY_ROWS;
    const bool every_other = kept == PTO_P0101 || kept == PTO_P1010;
    PTO_REQUIRE_(
        site,
        every_other || kept == PTO_P0001 || kept == PTO_P0010 || kept == PTO_P0100 ||
            kept == PTO_P1000 || kept == PTO_P1111,
        "that is no pattern; pass PTO_P0101, _P1010, _P0001, _P0010, _P0100, _P1000 or _P1111");
    keep->period = kept == PTO_P1111 ? 1 : every_other ? 2 : 4;
    keep->first = kept & 1 ? 0 : kept & 2 ? 1 : kept & 4 ? 2 : 3;
    keep->by_rows = pattern & PTO_BY_ROWS;
    return true;
}

PTO_INLINE_ bool pto_check_gather_mask_(pto_site_ site, bool spread, int pattern,
                                        pto_mask_pattern_ *keep, pto_operand_ *dst,
                                        pto_operand_ *src)
{
    if (!pto_read_mask_pattern_(site, pattern, keep) || !pto_read_region_(site, src))
        return false;
    const int64_t before = keep->by_rows ? src->rows : src->cols;
    const int64_t after =
        spread ? before * keep->period : (before - keep->first + keep->period - 1) / keep->period;
    return pto_prepare_dst_(site, dst, keep->by_rows ? after : src->rows,
                            keep->by_rows ? src->cols : after) &&
           pto_check_disjoint_(site, dst, src);
}

#define PTO_BODY_ "../../ops/gather_mask.inc"
#include "../core/instantiate/each_width.h"

#endif
