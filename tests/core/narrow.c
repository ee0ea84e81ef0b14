/* The scalar converters of the storage dtypes, and the reference that all their tests use. */
#include "../support/narrow.h"

#include <criterion/criterion.h>
#include <math.h>
#include <pto/core.h>

static const enum dtype minifloats[] = {DTYPE_e4m3, DTYPE_e5m2, DTYPE_e2m1x2};

static uint32_t hash(uint32_t so_far, unsigned byte)
{
    return (so_far ^ byte) * 16777619U;
}

/* The hashes are FNV-1a, of what ml_dtypes 0.7.0 gives for each f16 that is not NaN, and of the
 * f16 that it gives for each pattern of bits. A NaN among the results is hashed as all ones. */
Test(narrow, the_reference_agrees_with_ml_dtypes)
{
    const uint32_t narrowed[] = {0xe34d2aa3, 0x4d45df45, 0x709c354b},
                   widened[] = {0xbd56c449, 0xf0a5df39, 0x49167a25};
    for (int k = 0; k < 3; k++) {
        const enum dtype dt = minifloats[k];
        uint32_t down = 2166136261U, up = down;
        for (unsigned bits = 0; bits < 1 << 16; bits++) {
            const double x = decode_half((uint16_t)bits, 10);
            const any_number near = rounded_to(dt, x, TIES_TO_EVEN, false);
            if (!isnan(x))
                down = hash(down, isnan(near) ? 0xff : encode_narrow(dt, near));
        }
        for (unsigned bits = 0; bits < (dt == DTYPE_e2m1x2 ? 16U : 256U); bits++) {
            const any_number x = decode_narrow(dt, bits);
            const unsigned wide = isnan(x) ? 0xffff : encode_half((double)x, 10);
            up = hash(hash(up, wide & 0xff), wide >> 8);
        }
        cr_assert(down == narrowed[k] && up == widened[k], "%s: %#x %#x", name_of(dt), down, up);
    }
}

Test(narrow, every_byte_widens)
{
    for (unsigned k = 0; k < 256; k++) {
        const uint8_t bits = (uint8_t)k;
        EXPECT(same_number(pto_e4m3_to_f32((pto_e4m3){bits}), decode_narrow(DTYPE_e4m3, k)) &&
                   same_number(pto_e5m2_to_f32((pto_e5m2){bits}), decode_narrow(DTYPE_e5m2, k)) &&
                   same_number(pto_e8m0_to_f32(bits), decode_e8m0(k)),
               "%#x", k);
        for (int index = 0; index < 4; index++) {
            const unsigned nibble = index % 2 ? k / 16 : k % 16;
            EXPECT(same_number(pto_e2m1x2_to_f32((pto_e2m1x2){bits}, index),
                               decode_narrow(DTYPE_e2m1x2, nibble)) &&
                       pto_i4x2_to_i32((pto_i4x2){bits}, index) ==
                           decode_narrow(DTYPE_i4x2, nibble),
                   "value %d of %#x", index, k);
        }
    }
}

static void check_narrowing(float x)
{
    const unsigned pair = pto_e2m1x2_from_f32(1.5F, x).bits;
    const unsigned got[] = {pto_e4m3_from_f32(x).bits, pto_e5m2_from_f32(x).bits, pair >> 4};
    EXPECT(pair % 16 == 3, "%a spoils its neighbour", x);
    for (int k = 0; k < 3; k++)
        EXPECT(same_number(decode_narrow(minifloats[k], got[k]),
                           rounded_to(minifloats[k], x, TIES_TO_EVEN, false)),
               "%a gave the %s %#x", x, name_of(minifloats[k]), got[k]);
}

Test(narrow, every_f16_and_its_f32_neighbours_narrow)
{
    for (unsigned bits = 0; bits < 1 << 16; bits++) {
        const float x = (float)decode_half((uint16_t)bits, 10);
        check_narrowing(x);
        check_narrowing(nextafterf(x, 0));
        check_narrowing(nextafterf(x, x * 2));
        check_narrowing((float)random_number(f32));
    }
}

Test(narrow, integers_pack_low_nibble_first_and_wrap)
{
    cr_assert_eq(pto_i4x2_from_i32(-8, 7).bits, 0x78);
    cr_assert_eq(pto_i4x2_from_i32(-1, 0).bits, 0x0f);
    cr_assert_eq(pto_i4x2_from_i32(INT32_MIN + 2, 25).bits, 0x92);
}

Test(narrow, the_dtypes_have_a_list_and_ids_of_their_own)
{
#define ID(dt) PTO_DTYPE_ID(dt),
    const int storage[] = {PTO_STORAGE_DTYPES(ID)}, arithmetic[] = { PTO_DTYPES(ID) };
    cr_assert(sizeof arithmetic == sizeof(int[12]) && sizeof storage == sizeof(int[4]));
    for (int k = 0; k < 4; k++)
        cr_assert_eq(storage[k], 13 + k);
}
