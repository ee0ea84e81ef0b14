#include <criterion/criterion.h>
#include <criterion/redirect.h>
#include <pto/tmov.h>
#include <pto/tprint.h>

TestSuite(tprint, .init = cr_redirect_stdout);

Test(tprint, shows_only_the_valid_region)
{
    PTO_TILE_DYN(f32, 4, 8) t = {0};
    for (int k = 0; k < 6; k++)
        t.data[k / 3][k % 3] = (float)(k + 1);
    pto_set_valid(&t, 2, 3);
    pto_tprint(&t);
    pto_set_valid(&t, 2, 0);
    pto_tprint(&t);
    (void)fflush(stdout);
    cr_assert_stdout_eq_str("f32 4x8, valid 2x3\n1 2 3\n4 5 6\nf32 4x8, valid 2x0\n");
}

#define PRINT_ONE(dt, ...)                                                                         \
    do {                                                                                           \
        const PTO_TILE(dt, 1, 1) t = {{{__VA_ARGS__}}};                                            \
        pto_tprint(&t);                                                                            \
    } while (0)
#define ONE(dt, text) #dt " 1x1, valid 1x1\n" text "\n"

Test(tprint, shows_every_dtype_in_full)
{
    PRINT_ONE(i8, -128);
    PRINT_ONE(u8, 255);
    PRINT_ONE(i16, -32768);
    PRINT_ONE(u16, 65535);
    PRINT_ONE(i32, INT32_MIN);
    PRINT_ONE(u32, UINT32_MAX);
    PRINT_ONE(i64, INT64_MIN);
    PRINT_ONE(u64, UINT64_MAX);
    PRINT_ONE(f16, {0x3c01});
    PRINT_ONE(bf16, {0xbf81});
    PRINT_ONE(f32, 16777215);
    PRINT_ONE(f64, 0.1);
    (void)fflush(stdout);
    // clang-format off
    cr_assert_stdout_eq_str(
        ONE(i8, "-128") ONE(u8, "255") ONE(i16, "-32768") ONE(u16, "65535") ONE(i32, "-2147483648")
        ONE(u32, "4294967295") ONE(i64, "-9223372036854775808") ONE(u64, "18446744073709551615")
        ONE(f16, "1.001") ONE(bf16, "-1.008") ONE(f32, "16777215") ONE(f64, "0.10000000000000001"));
    // clang-format on
}

#define TWO_ROWS "i64 2x9, valid 2x9\n1 2 3 4 5 6 7 8 9\n-1 0 0 0 0 0 0 0 -9\n"

Test(tprint, shows_rows_whatever_the_layout)
{
    const PTO_TILE(i64, 2, 9) t = {{{1, 2, 3, 4, 5, 6, 7, 8, 9}, {-1, [8] = -9}}};
    PTO_TILE_EX(i64, 2, 9, PTO_BOXED) boxed;
    PTO_TILE_EX(i64, 2, 9, PTO_COL_MAJOR) columns;
    pto_tmov(&boxed, &t);
    pto_tmov(&columns, &t);
    pto_tprint(&boxed);
    pto_tprint(&columns);
    (void)fflush(stdout);
    cr_assert_stdout_eq_str(TWO_ROWS TWO_ROWS);
}

Test(tprint, shows_the_values_of_the_storage_dtypes)
{
    PRINT_ONE(e4m3, {0x81});
    PRINT_ONE(e5m2, {0x7b});
    PRINT_ONE(e2m1x2, {0xf1});
    PRINT_ONE(i4x2, {0x78});
    (void)fflush(stdout);
    cr_assert_stdout_eq_str(ONE(e4m3, "-0.00195312") ONE(e5m2, "57344") ONE(e2m1x2, "0.5,-6")
                                ONE(i4x2, "-8,7"));
}
