/* Built with no -march, so on x86-64 this tests the conversions that ask the CPU for F16C. */
#include "../support/support.h"

#include <criterion/criterion.h>
#include <math.h>
#include <pto/tcvt.h>

enum { SIDE = 256 };

static PTO_TILE(f16, SIDE, SIDE) halves;
static PTO_TILE(f32, SIDE, SIDE) floats;

#define AT(tile, bits) PTO_AT(&(tile), (bits) / SIDE, (bits) % SIDE)

Test(f16_lanes, widen_every_value)
{
    for (int k = 0; k < SIDE * SIDE; k++)
        AT(halves, k).bits = (uint16_t)k;
    pto_tcvt(&floats, &halves, PTO_CAST_RINT);
    for (int k = 0; k < SIDE * SIDE; k++) {
        const double want = decode_half((uint16_t)k, 10), got = AT(floats, k);
        cr_assert(isnan(want) ? isnan(got) : got == want && !signbit(got) == !signbit(want), "%#x",
                  k);
    }
}

Test(f16_lanes, round_every_tie_to_even)
{
    for (int k = 0; k < SIDE * SIDE; k++) {
        const int low = (k & 0x7fff) < 0x7bff ? k : 0;
        AT(floats, k) =
            (float)((decode_half((uint16_t)low, 10) + decode_half((uint16_t)(low + 1), 10)) / 2);
    }
    pto_tcvt(&halves, &floats, PTO_CAST_RINT);
    for (int k = 0; k < SIDE * SIDE; k++)
        cr_assert(AT(halves, k).bits == ((k & 0x7fff) < 0x7bff ? k + k % 2 : 0), "%#x", k);
}
