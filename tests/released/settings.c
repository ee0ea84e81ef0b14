/* The macros that a program defines to configure the library. */
#define PTO_ALIGN 4
#define PTO_BACKEND_GENERIC
#define PTO_NO_CHECKS
#define PTO_STREAM_BYTES 64
#define PTO_TUNING "pto_tuning.h"
#define PTO_FAIL(file, line, op, cause) abort()

#include "check.h"

#include <pto/pto.h>

int main(void)
{
    const PTO_TILE(i16, 1, 5) row = {{{1, 2, 3, 4, 5}}};
    PTO_TILE(i16, 3, 5) repeated;
    PTO_TILE(i16, 5, 3) turned;
    CHECK(sizeof row <= 16 && strcmp(PTO_BACKEND_NAME, "generic") == 0 && PTO_TUNING_FORMAT == 1);
    pto_tcolexpand(&repeated, &row);
    pto_ttrans(&turned, &repeated);
    EACH (5, 3)
        CHECK(turned.data[r][c] == r + 1);

    static int16_t x[40][70], y[70][40];
    const pto_layout from = pto_dense(40, 70), to = pto_dense(70, 40);
    const int perm[] = {1, 0};
    EACH (40, 70)
        x[r][c] = (int16_t)(100 * r + c);
    pto_tpermute(y[0], &to, x[0], &from, perm);
    EACH (40, 70)
        CHECK(y[c][r] == 100 * r + c);
    return 0;
}
