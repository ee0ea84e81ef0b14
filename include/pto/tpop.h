#ifndef PTO_TPOP_H_
#define PTO_TPOP_H_

#include "core.h"
#include "ops/pipe.h"

/** pto_tpop(&pipe, &t): take the oldest tile from a pipe, and give true; or give false if it is
 *  empty.
 *
 *  The pipe is as for pto_tpush. A tile, of any location and layout, gets a copy and its region,
 *  and the slot is free. A view is instead bound to the slot, and keeps it until pto_tfree; the
 * next pop must come after that.
 */
#define pto_tpop(pipe, t)                                                                          \
    PTO_PIPE_OP_("pto_tpop", PTO_ASSERT_POPPED_, pto_tpop_, PTO_CONSUMER_, pipe, t)

#endif
