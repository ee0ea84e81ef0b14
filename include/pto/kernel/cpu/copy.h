/* Copies a rectangle between any two pairs of strides, on a CPU. */
#ifndef PTO_KERNEL_CPU_COPY_H_
#define PTO_KERNEL_CPU_COPY_H_

#include "copy/rows.h"
#include "transpose.h"

#define PTO_BODY_ "../../kernel/cpu/copy/strided.inc"
#include "../../core/instantiate/each_width.h"

#endif
