/* Maps on a CPU. */
#ifndef PTO_KERNEL_CPU_MAP_H_
#define PTO_KERNEL_CPU_MAP_H_

#include "../map/vf32.h"

#if PTO_SCALAR_MAPS_
#include "../scalar/map.h"
#else
#include "map/loops.h"
#endif

#endif
