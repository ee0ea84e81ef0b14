#ifndef PTO_TTRANS_H_
#define PTO_TTRANS_H_

#include "core.h"
#include "ops/transpose.h"

/** pto_ttrans(&dst, &src): transpose a tile.
 *
 *      dst[c][r] = src[r][c]
 *
 *  Any dtype; both share it, and are row-major vector tiles. dst's valid region is src's, turned.
 *  A square tile may be its own source; any other overlap is an error.
 */
#define pto_ttrans(dst, src)                                                                       \
    do {                                                                                           \
        PTO_ASSERT_TRANSPOSABLE_("pto_ttrans", dst, src);                                          \
        PTO_RUN_(PTO_IF_TUNED_(                                                                    \
            PTO_TTRANS_DEFAULT, src,                                                               \
            PTO_TTRANS_WITH_("pto_ttrans", PTO_TUNED_FOR_(PTO_TTRANS_DEFAULT, src), dst, src),     \
            PTO_BY_WIDTH_(pto_ttrans_, PTO_SIZE_(dst),                                             \
                          (PTO_SITE_("pto_ttrans"), PTO_OPERAND_(dst), PTO_OPERAND_(src)))));      \
    } while (0)

/** The same, by one of PTO_TTRANS_VARIANTS. */
#define pto_ttrans_with(variant, dst, src)                                                         \
    do {                                                                                           \
        PTO_ASSERT_TRANSPOSABLE_("pto_ttrans_with", dst, src);                                     \
        PTO_RUN_(PTO_TTRANS_WITH_("pto_ttrans_with", variant, dst, src));                          \
    } while (0)

#endif
