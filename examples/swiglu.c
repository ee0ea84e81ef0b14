/* Runs swiglu_kernel.h at a ragged size, and checks the result. */
#include "swiglu_kernel.h"

#include <math.h>
#include <stdio.h>

enum { COUNT = 10007 };

static float gate[COUNT], up[COUNT], y[COUNT];

int main(void)
{
    for (int k = 0; k < COUNT; k++) {
        gate[k] = (float)(30 * sin(k));
        up[k] = (float)cos(k * 0.37);
    }

    swiglu(y, gate, up, COUNT);

    bool right = true;
    for (int k = 0; k < COUNT; k++) {
        const double want = gate[k] / (1 + exp(-(double)gate[k])) * up[k];
        right &= fabs(y[k] - want) <= 1e-6 * fabs(want);
    }
    printf("swiglu %d f32 on %s: %s\n", COUNT, PTO_BACKEND_NAME, right ? "correct" : "WRONG");
    return !right;
}
