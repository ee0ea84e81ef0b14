#ifndef PTO_TALLOC_H_
#define PTO_TALLOC_H_

#include "core.h"
#include "ops/pipe.h"

/** pto_talloc(&pipe, &view): bind a view to a pipe's next free slot, and give true; or give false
 * if it is full.
 *
 *  The pipe is as for pto_tpush. The view gets as much of the slot as it can hold, and
 *  pto_set_valid shrinks it. Write the view and then push it, which copies nothing.
 */
#define pto_talloc(pipe, view)                                                                     \
    PTO_PIPE_OP_("pto_talloc", PTO_ASSERT_BINDABLE_, pto_talloc_, PTO_PRODUCER_, pipe, view)

#endif
