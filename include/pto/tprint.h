#ifndef PTO_TPRINT_H_
#define PTO_TPRINT_H_

#include "core.h"

#if !PTO_PRINTS_
#error "pto_tprint needs printf, which a freestanding build lacks; leave out <pto/tprint.h>"
#endif

#include "ops/print.h"

/** pto_tprint(&src): print the dtype, capacity and valid region, then a line per valid row.
 *
 *  Any dtype, location and layout. Floats get enough digits to tell any two apart. A 4-bit pair
 *  has a comma between its values. It writes to standard output, so a freestanding build lacks it.
 */
#define pto_tprint(src)                                                                            \
    do {                                                                                           \
        PTO_ASSERT_POINTER_("pto_tprint", src);                                                    \
        PTO_ASSERT_NO_FRAGMENT_("pto_tprint", #src, PTO_KIND_(src));                               \
        PTO_RUN_(pto_print_(PTO_SITE_("pto_tprint"), PTO_OPERAND_(src), (int)PTO_DTYPE_(src)));    \
    } while (0)

#endif
