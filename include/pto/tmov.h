#ifndef PTO_TMOV_H_
#define PTO_TMOV_H_

#include "core.h"
#include "ops/load_store.h"

/** pto_tmov(&dst, &src): copy a tile, between any locations and layouts.
 *
 *      dst[r][c] = src[r][c]
 *
 *  Any dtype; both share dtype and valid region. dst may be src.
 */
#define pto_tmov(dst, src)                                                                         \
    do {                                                                                           \
        PTO_ASSERT_WRITABLE_("pto_tmov", dst);                                                     \
        PTO_ASSERT_POINTER_("pto_tmov", src);                                                      \
        PTO_ASSERT_SAME_DTYPE2_("pto_tmov", dst, src);                                             \
        PTO_ASSERT_SAME_SHAPE2_("pto_tmov", dst, src);                                             \
        PTO_RUN_(PTO_BY_WIDTH_(pto_tmov_, PTO_SIZE_(dst),                                          \
                               (PTO_SITE_("pto_tmov"), PTO_OPERAND_(dst), PTO_OPERAND_(src))));    \
    } while (0)

#endif
