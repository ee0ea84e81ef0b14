#ifndef PTO_TPUSH_H_
#define PTO_TPUSH_H_

#include "core.h"
#include "ops/pipe.h"

/** pto_tpush(&pipe, &t): add a tile to a pipe, and give true; or give false if it is full.
 *
 *  `PTO_PIPE(dt, R, C, slots)` declares a pipe. A static one is empty, and `pto_pipe_init(&pipe)`
 *  empties any other. One thread may push and allocate while one other pops and frees; no op waits.
 *  On a GPU a pipe is PTO_SHARED, and belongs to one work-group.
 *
 *  Any dtype, which both share, and any location and layout. t's valid region is copied, and must
 *  fit R x C. The view from pto_talloc is not copied, and is unbound.
 */
#define pto_tpush(pipe, t)                                                                         \
    PTO_PIPE_OP_("pto_tpush", PTO_ASSERT_PUSHED_, pto_tpush_, PTO_PRODUCER_, pipe, t)

#endif
