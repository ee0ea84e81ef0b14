/* Sorting and merging by a work-group. */
#ifndef PTO_KERNEL_SIMT_SORT_H_
#define PTO_KERNEL_SIMT_SORT_H_

#include "../scalar/sort.h"

#endif
