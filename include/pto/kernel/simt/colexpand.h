/* Col-expand, by a work-group. */
#ifndef PTO_KERNEL_SIMT_COLEXPAND_H_
#define PTO_KERNEL_SIMT_COLEXPAND_H_

#include "copy.h"

/* The variants are forms for a CPU, so the shape chooses nothing here. */
#define PTO_COLEXPAND_BY_SHAPE_(t, dst, src) PTO_BY_WIDTH_(pto_colexpand_, PTO_SIZE_(t), (dst, src))

#define PTO_BODY_ "../../kernel/simt/copy/colexpand.inc"
#include "../../core/instantiate/each_width.h"

#endif
