/* A copy between any two pairs of steps. */
#ifndef PTO_KERNEL_CPU_COPY_H_
#define PTO_KERNEL_CPU_COPY_H_

#include "../../core/target.h"

#if PTO_SIMT_
#include "../simt/copy.h"
#else
#include "copy/rows.h"
#include "transpose.h"

#define PTO_BODY_ "../../kernel/cpu/copy/strided.inc"
#include "../../core/instantiate/each_width.h"
#endif

#endif
