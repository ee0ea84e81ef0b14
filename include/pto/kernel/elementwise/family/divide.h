/* Division. */
#ifndef PTO_KERNEL_ELEMENTWISE_FAMILY_DIVIDE_H_
#define PTO_KERNEL_ELEMENTWISE_FAMILY_DIVIDE_H_

#include "../../../ops/elementwise.h"
#include "../../math/divide.h"

#define PTO_BODY_ "../../kernel/elementwise/family/divide.inc"
#include "../../../core/instantiate/each_compute.h"

#define PTO_FAMILY_ pto_map_divide_
#define PTO_BODY_ "../../kernel/elementwise/loop.inc"
#include "../../../core/instantiate/each_float.h"
#define PTO_LONG_FORMULA_
#define PTO_BODY_ "../../kernel/elementwise/loop.inc"
#include "../../../core/instantiate/each_integer.h"
#undef PTO_LONG_FORMULA_
#undef PTO_FAMILY_

#endif
