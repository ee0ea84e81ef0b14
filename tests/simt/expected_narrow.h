/* Inputs and expected values for narrow.h. */
#include "../support/narrow.h"
#include "names.h"

#include <math.h>

static void fill_for_narrowing(uint8_t *input)
{
    const grid x = dense_grid(f32, input, NARROW_ROWS, NARROW_COLS);
    EACH_PLACE (x, r, c)
        set(&x, r, c, ldexpl(random_fraction() - 0.5, (int)(r + c / 32)));
}

static grid narrow_result(uint8_t *output, enum dtype dt, int slot, int values)
{
    return dense_grid(dt, output + (ptrdiff_t)slot * NARROW_SLOT_BYTES, NARROW_ROWS,
                      values / values_per_element(dt));
}

/* The first result that is wrong, or -1. */
static int wrong_narrow_result(uint8_t *output, uint8_t *input)
{
    const grid x = dense_grid(f32, input, NARROW_ROWS, NARROW_COLS),
               fp8 = narrow_result(output, DTYPE_e4m3, CAST, NARROW_COLS),
               int4 = narrow_result(output, DTYPE_i4x2, BY_ROW, NARROW_COLS),
               shorts = narrow_result(output, i16, RESCALED, NARROW_COLS),
               restored = narrow_result(output, f32, BY_BLOCK, NARROW_COLS),
               fp4 = narrow_result(output, DTYPE_e2m1x2, MX_VALUES, NARROW_COLS),
               scales = narrow_result(output, u8, MX_SCALES, NARROW_BLOCKS),
               product = narrow_result(output, f32, MX_PRODUCT, NARROW_ROWS);
    EACH_PLACE (x, r, c) {
        const any_number v = at(&x, r, c), extreme = block_extreme(&x, r, c), step = extreme / -8;
        const int scale = mx_scale(fp4.dt, extreme, false);
        const mx_sum sum = mx_product_at(&fp8, &scales, &fp4, &scales, true, r, c % NARROW_ROWS);
        const bool right[] = {
            [CAST] = value_at(&fp8, r, c) == rounded_to(fp8.dt, v, DOWNWARDS, false),
            [BY_ROW] =
                value_at(&int4, r, c) == rounded_to(int4.dt, v * at(&x, r, 0), TIES_TO_EVEN, true),
            [RESCALED] = at(&shorts, r, c) == rounded_to(i16, v * at(&x, 0, c), TIES_TO_EVEN, true),
            [BY_BLOCK] = fabsl(at(&restored, r, c) / step -
                               rounded_to(int4.dt, v / step, TIES_TO_EVEN, true)) < 0.01,
            [MX_VALUES] = value_at(&fp4, r, c) ==
                          rounded_to(fp4.dt, v / decode_e8m0(scale), TIES_TO_EVEN, true),
            [MX_SCALES] = at(&scales, r, c / 32) == scale,
            [MX_PRODUCT] = fabsl(at(&product, r, c % NARROW_ROWS) - sum.sum) <= sum.size * 1e-5};
        for (int slot = CAST; slot <= MX_PRODUCT; slot++)
            if (!right[slot])
                return slot;
    }
    return -1;
}
