/* Comparisons, as masks or as lists of columns. */
#ifndef PTO_KERNEL_ELEMENTWISE_COMPARE_H_
#define PTO_KERNEL_ELEMENTWISE_COMPARE_H_

#include "../index/indices.h"
#include "loop.h"
#include "mask.h"

#define PTO_BODY_ "../../kernel/elementwise/compare.inc"
#include "../../core/instantiate/each_dtype.h"

#endif
