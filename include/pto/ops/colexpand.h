/* Col-expand: the run-time checks. */
#ifndef PTO_OPS_COLEXPAND_H_
#define PTO_OPS_COLEXPAND_H_

#include "../core/check/footprint.h"
#include "../core/variant.h"

PTO_INLINE_ bool pto_check_colexpand_(pto_site_ site, pto_operand_ *dst, pto_operand_ *src,
                                      bool has_rows, int64_t rows)
{
    if (!pto_read_region_(site, src) || !pto_read_dst_region_(site, dst) ||
        !pto_resize_dst_(site, dst, has_rows ? rows : dst->rows, src->cols))
        return false;
    PTO_REQUIRE_(site, src->rows > 0 || pto_is_empty_(dst),
                 "the source is empty (%ldx%ld), so it has no row to fill %ldx%ld with", src->rows,
                 src->cols, dst->rows, dst->cols);
    return true;
}

/* These two fill the operands that PTO_TCOLEXPAND_ declares. */
#define PTO_COLEXPAND_WITH_(variant, dst)                                                          \
    PTO_BY_WIDTH_(pto_colexpand_with_, PTO_SIZE_(dst), (pto_here_, variant, &pto_dst_, &pto_src_))

#if PTO_SIMT_
#include "../kernel/simt/copy.h"
#define PTO_COLEXPAND_BY_SHAPE_(dst)                                                               \
    PTO_BY_WIDTH_(pto_colexpand_, PTO_SIZE_(dst), (&pto_dst_, &pto_src_))
#define PTO_BODY_ "../../kernel/simt/copy/colexpand.inc"
#include "../core/instantiate/each_width.h"
#else
#include "../kernel/cpu/colexpand.h"
#define PTO_BODY_ "../../kernel/cpu/copy/colexpand.inc"
#include "../core/instantiate/each_width.h"
#endif

#endif
