#ifndef PTO_TFREE_H_
#define PTO_TFREE_H_

#include "core.h"
#include "ops/pipe.h"

/** pto_tfree(&pipe, &view): give back the slot that pto_tpop bound a view to.
 *
 *  The producer may then write the slot, so the view is unbound.
 */
#define pto_tfree(pipe, view)                                                                      \
    (void)PTO_PIPE_OP_("pto_tfree", PTO_ASSERT_BINDABLE_, pto_tfree_, PTO_CONSUMER_, pipe, view)

#endif
