/* The loop of pto_terf. */
#ifndef PTO_KERNEL_ELEMENTWISE_FAMILY_ERF_H_
#define PTO_KERNEL_ELEMENTWISE_FAMILY_ERF_H_

#include "../../math/erf.h"
#include "../loop.h"

#define PTO_FAMILY_ pto_map_erf_
#define PTO_FORMULA_(op, x, y, z) pto_compute_(erf)(x)
#define PTO_LONG_FORMULA_ 1
#define PTO_BODY_ "../../kernel/elementwise/loop.inc"
#include "../../../core/instantiate/each_float.h"
#undef PTO_LONG_FORMULA_
#undef PTO_FORMULA_
#undef PTO_FAMILY_

#endif
