/* Copies a rectangle from one tile to another, in any layouts. */
#ifndef PTO_KERNEL_COPY_PART_H_
#define PTO_KERNEL_COPY_PART_H_

#include "../core/panel.h"
#include "backend.h"
#include PTO_COPY_KERNELS_

typedef struct {
    int64_t row, col;
} pto_position_;

PTO_INLINE_ pto_position_ pto_position_at_(int64_t row, int64_t col)
{
    const pto_position_ spot = {row, col};
    return spot;
}

#define PTO_BODY_ "../../kernel/copy_part.inc"
#include "../core/instantiate/each_width.h"

#endif
