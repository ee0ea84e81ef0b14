/* Softmax by a work-group. */
#ifndef PTO_KERNEL_SIMT_SOFTMAX_H_
#define PTO_KERNEL_SIMT_SOFTMAX_H_

#include "../elementwise/job.h"
#include "../math/softmax.h"
#include "reduce/team.h"

#define PTO_BODY_ "../../kernel/simt/reduce/softmax.inc"
#include "../../core/instantiate/each_float.h"

#endif
