/* pto_trowsoftmax has the checks of an elementwise op, and a loop for each back end. */
#ifndef PTO_OPS_SOFTMAX_H_
#define PTO_OPS_SOFTMAX_H_

#include "plan.h"
#include PTO_SOFTMAX_KERNELS_

#endif
