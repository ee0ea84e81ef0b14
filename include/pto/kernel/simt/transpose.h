/* Transposes of tiles, by a work-group. */
#ifndef PTO_KERNEL_SIMT_TRANSPOSE_H_
#define PTO_KERNEL_SIMT_TRANSPOSE_H_

#include "copy.h"

#define PTO_BODY_ "../../kernel/simt/transpose/transpose.inc"
#include "../../core/instantiate/each_width.h"

#endif
