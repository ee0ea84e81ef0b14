/* Ops on the bits of integers. */
#ifndef PTO_KERNEL_ELEMENTWISE_FAMILY_BITWISE_H_
#define PTO_KERNEL_ELEMENTWISE_FAMILY_BITWISE_H_

#include "../../../ops/elementwise.h"

enum { PTO_AND_, PTO_OR_, PTO_XOR_, PTO_NOT_, PTO_SHL_, PTO_SHR_ };

#define PTO_BODY_ "../../kernel/elementwise/family/bitwise.inc"
#include "../../../core/instantiate/each_integer.h"

#define PTO_FAMILY_ pto_bitwise_
#define PTO_BODY_ "../../kernel/elementwise/loop.inc"
#include "../../../core/instantiate/each_integer.h"
#undef PTO_FAMILY_

#endif
