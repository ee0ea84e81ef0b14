/* To their callers, dispatched kernels are ordinary functions. */
#ifndef KERNELS_H
#define KERNELS_H

#include <stdint.h>

enum { ROWS = 9, COLS = 37, DEPTH = 70 };

/* The name of the build that the kernels run. */
const char *kernels_target(void);

/* c = a * b, for row-major matrices of ROWS x DEPTH and DEPTH x COLS. */
void product(int32_t *c, const int8_t *a, const int8_t *b);

/* y = tanh(gain * x) */
void squash(float *y, const float *x, float gain, int32_t count);

#endif
