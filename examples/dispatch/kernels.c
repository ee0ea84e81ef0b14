/* This file is compiled once for each target. */
#include "kernels.h"

#include <pto/dispatch.h>
#include <pto/tmap.h>
#include <pto/tmatmul.h>
#include <pto/tview.h>

PTO_DISPATCH(const char *, kernels_target, (void), ())
{
    return PTO_TARGET_NAME;
}

PTO_DISPATCH(void, product, (int32_t * c, const int8_t *a, const int8_t *b), (c, a, b))
{
    const pto_layout of_a = pto_dense(ROWS, DEPTH), of_b = pto_dense(DEPTH, COLS),
                     of_c = pto_dense(ROWS, COLS);
    PTO_CONST_VIEW(i8, ROWS, DEPTH) left;
    PTO_CONST_VIEW(i8, DEPTH, COLS) right;
    PTO_VIEW(i32, ROWS, COLS) sums;
    pto_tview(&left, a, &of_a, 0, 0);
    pto_tview(&right, b, &of_b, 0, 0);
    pto_tview(&sums, c, &of_c, 0, 0);
    pto_tmatmul(&sums, &left, &right);
}

PTO_DISPATCH(void, squash, (float *y, const float *x, float gain, int32_t count),
             (y, x, gain, count))
{
    const pto_layout line = pto_dense(count);
    PTO_CONST_VIEW(f32, 1, INT32_MAX) in;
    PTO_VIEW(f32, 1, INT32_MAX) out;
    pto_tview(&in, x, &line, 0);
    pto_tview(&out, y, &line, 0);
    pto_tmap(&out, (v, &in), pto_vtanh(gain * v));
}
