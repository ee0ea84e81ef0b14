/* Gathers from a tensor. */
#ifndef PTO_KERNEL_INDEX_MGATHER_H_
#define PTO_KERNEL_INDEX_MGATHER_H_

#include "../../simd/lanes.h"
#include "../backend.h"
#include "gather_flat.h"
#include "table.h"

PTO_WARNINGS_OFF_
#define PTO_BODY_ "../../kernel/index/mgather.inc"
#include "../../core/instantiate/each_width.h"
PTO_WARNINGS_ON_

#endif
