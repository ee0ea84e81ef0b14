/* The scalar conversions of f16 and bf16. */
#include "../support/each_dtype.h"

#include <math.h>
#include <pto/core.h>

#define WIDEN(dt, ...) *value = pto_##dt##_to_f32((pto_##dt){bits})
PER_DTYPE(widen, EVERY_HALF, (float *value, uint16_t bits), WIDEN);

#define NARROW(dt, ...) *bits = pto_##dt##_from_f32(value).bits
PER_DTYPE(narrow, EVERY_HALF, (uint16_t * bits, float value), NARROW);

DTYPE_TEST(half, widens_every_value, EVERY_HALF)
{
    for (int bits = 0; bits <= UINT16_MAX; bits++) {
        float got = 0;
        widen[dt](&got, (uint16_t)bits);
        EXPECT(same_number(got, decode_half((uint16_t)bits, mantissa_bits_of(dt))), "%04x", bits);
    }
}

DTYPE_TEST(half, rounds_at_and_around_every_tie, EVERY_HALF)
{
    const int mantissa = mantissa_bits_of(dt);
    for (int bits = 0; bits < UINT16_MAX; bits++) {
        const double low = decode_half((uint16_t)bits, mantissa);
        const float tie = (float)((low + decode_half((uint16_t)(bits + 1), mantissa)) / 2);
        const float values[] = {(float)low, tie, nextafterf(tie, 0), nextafterf(tie, 2 * tie)};
        for (int k = 0; k < 4; k++) {
            uint16_t got = 0;
            narrow[dt](&got, values[k]);
            EXPECT(isnan(values[k]) ? isnan(decode_half(got, mantissa))
                                    : got == encode_half(values[k], mantissa),
                   "%a", (double)values[k]);
        }
    }
}

Test(half, carries_rounding_into_the_exponent)
{
    cr_assert(pto_f16_from_f32(0.124992706F).bits == 0x3000);
    cr_assert(pto_f16_from_f32(1.9999F).bits == 0x4000);
    cr_assert(pto_f16_from_f32(65519).bits == 0x7bff);
    cr_assert(pto_f16_from_f32(65520).bits == 0x7c00);
    cr_assert(pto_f16_from_f32(-1e30F).bits == 0xfc00);
    cr_assert(pto_f16_from_f32(-1e-40F).bits == 0x8000);
    cr_assert(pto_bf16_from_f32(3.4e38F).bits == 0x7f80);
}

Test(half, keeps_a_nan_whose_payload_is_in_the_low_bits)
{
    const union {
        uint32_t bits;
        float value;
    } nan = {0x7f800001};
    cr_assert(isnan(decode_half(pto_f16_from_f32(nan.value).bits, 10)));
    cr_assert(isnan(decode_half(pto_bf16_from_f32(nan.value).bits, 7)));
}
