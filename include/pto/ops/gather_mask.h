/* Keeping every second or fourth column or row, and spreading them out again. */
#ifndef PTO_OPS_GATHER_MASK_H_
#define PTO_OPS_GATHER_MASK_H_

#include "../core/check/footprint.h"
#include "../core/check/static.h"
#include "../core/modes.h"
#include "../simd/cross_lane.h"

#define PTO_SIEVE_(op, function, dst, src, pattern)                                                \
    do {                                                                                           \
        PTO_WRITABLE_(op, dst);                                                                    \
        PTO_ADDRESS_(op, src);                                                                     \
        PTO_SAME_DTYPE2_(op, dst, src);                                                            \
        PTO_VECTOR2_(op, dst, src);                                                                \
        PTO_WHOLE_NUMBER_(op, "pattern", pattern);                                                 \
        PTO_RUN_(                                                                                  \
            PTO_BY_WIDTH_(function, PTO_SIZE_(dst),                                                \
                          (PTO_SITE_(op), PTO_OPERAND_(dst), PTO_OPERAND_(src), (int)(pattern)))); \
    } while (0)

/* One of each `period` is kept, from `first`. */
typedef struct {
    int period, first;
    bool by_rows;
} pto_sieve_;

PTO_INLINE_ bool pto_read_sieve_(pto_site_ site, int pattern, pto_sieve_ *sieve)
{
    const int kept = pattern & ~PTO_BY_ROWS;
    const bool every_other = kept == PTO_P0101 || kept == PTO_P1010;
    PTO_REQUIRE_(
        site,
        every_other || kept == PTO_P0001 || kept == PTO_P0010 || kept == PTO_P0100 ||
            kept == PTO_P1000 || kept == PTO_P1111,
        "that is no pattern; pass PTO_P0101, _P1010, _P0001, _P0010, _P0100, _P1000 or _P1111");
    sieve->period = kept == PTO_P1111 ? 1 : every_other ? 2 : 4;
    sieve->first = kept & 1 ? 0 : kept & 2 ? 1 : kept & 4 ? 2 : 3;
    sieve->by_rows = pattern & PTO_BY_ROWS;
    return true;
}

PTO_INLINE_ bool pto_plan_sieve_(pto_site_ site, bool spread, int pattern, pto_sieve_ *sieve,
                                 pto_operand_ *dst, pto_operand_ *src)
{
    if (!pto_read_sieve_(site, pattern, sieve) || !pto_read_region_(site, src))
        return false;
    const int64_t before = sieve->by_rows ? src->rows : src->cols;
    const int64_t after = spread ? before * sieve->period
                                 : (before - sieve->first + sieve->period - 1) / sieve->period;
    return pto_take_result_(site, dst, sieve->by_rows ? after : src->rows,
                            sieve->by_rows ? src->cols : after) &&
           pto_check_apart_(site, dst, src);
}

#define PTO_BODY_ "../../kernel/index/gather_mask.inc"
#include "../core/instantiate/each_width.h"

#endif
