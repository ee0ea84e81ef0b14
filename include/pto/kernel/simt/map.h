/* Maps by a work-group. */
#ifndef PTO_KERNEL_SIMT_MAP_H_
#define PTO_KERNEL_SIMT_MAP_H_

#include "../scalar/map.h"

#endif
