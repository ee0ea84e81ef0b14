/* Data movement by a work-group. OpenCL 1.2 has no pointer into any space, so there each copy is
 * overloaded for each pair of spaces. */
#ifndef PTO_KERNEL_SIMT_COPY_H_
#define PTO_KERNEL_SIMT_COPY_H_

#include "../../core/operand.h"
#include "sweep.h"
#include "transpose/banks.h"
#include "transpose/fours.h"

/* A strided load needs more registers for its address, and a block of 1024 has only 64 a worker. */
#define PTO_LOADS_IN_FLIGHT_ 4
#define PTO_STRIDED_LOADS_IN_FLIGHT_ 2

#if PTO_ONE_SPACE_
#define pto_in_tile_space_(pointer) pto_is_shared_(pointer)
#else
#define pto_in_tile_space_(pointer)                                                                \
    _Generic(pointer, PTO_LOCAL char * : true, PTO_LOCAL const char * : true, default : false)
#endif

#define PTO_BODY_ "../../kernel/simt/transpose/shared.inc"
#include "../../core/instantiate/each_width.h"

#define PTO_TO_ PTO_LOCAL
#define PTO_FROM_ PTO_LOCAL
#define PTO_BOTH_LOCAL_ 1
#include "copy/spaces.inc"

#if !PTO_ONE_SPACE_
#define PTO_TO_ PTO_LOCAL
#define PTO_FROM_ PTO_GLOBAL
#define PTO_BOTH_LOCAL_ 0
#include "copy/spaces.inc"

#define PTO_TO_ PTO_GLOBAL
#define PTO_FROM_ PTO_LOCAL
#define PTO_BOTH_LOCAL_ 0
#include "copy/spaces.inc"

#define PTO_TO_ PTO_GLOBAL
#define PTO_FROM_ PTO_GLOBAL
#define PTO_BOTH_LOCAL_ 0
#include "copy/spaces.inc"
#endif

#if PTO_CUDA_
#include "copy/cuda.h"
#endif

#endif
