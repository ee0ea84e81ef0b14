#include <criterion/criterion.h>
#include <pto/pto.h>
#include <string.h>

Test(tile, takes_only_its_data_rounded_up_to_the_alignment)
{
    typedef PTO_TILE(f32, 16, 16) even;
    typedef PTO_TILE(u8, 1, 1) tiny;
    typedef PTO_TILE_EX(f16, 3, 11, PTO_BOXED | PTO_RIGHT) boxed;
    typedef PTO_TILE_DYN(f32, 16, 16) dynamic;
    cr_assert(sizeof(even) == 1024 && sizeof(tiny) == 64 && sizeof(boxed) == 128);
    cr_assert(sizeof(dynamic) == 1024 + 64);
    cr_assert(_Alignof(tiny) == PTO_ALIGN && _Alignof(dynamic) == PTO_ALIGN);
}

Test(tile, is_empty_when_zeroed)
{
    PTO_TILE_DYN(f32, 3, 5) t = {0};
    PTO_VIEW(f32, 3, 5) v = {0};
    _Static_assert(PTO_ROWS(&t) == 3 && PTO_COLS(&v) == 5, "capacities are constants");
    cr_assert(pto_valid_rows(&t) == 0 && pto_valid_cols(&t) == 0 && pto_valid_rows(&v) == 0);
}

/* Leaves ones on the stack, where the next call's tiles will lie. */
static __attribute__((noinline)) void soil_the_stack(void)
{
    volatile unsigned char junk[4096];
    for (size_t k = 0; k < sizeof junk; k++)
        junk[k] = 0xff;
}

static __attribute__((noinline)) void check_initialisers(void)
{
    PTO_TILE_EX(f32, 2, 2, PTO_ACC) fixed = {{{1.5F, 2.5F}, {3.5F, 4.5F}}};
    PTO_TILE_EX(i16, 2, 3, PTO_COL_MAJOR | PTO_DYNAMIC)
    columns = {.data = {{1, 2}, {3, 4}, {5, 6}}};
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wmissing-field-initializers"
#pragma GCC diagnostic ignored "-Wmissing-braces"
    PTO_TILE_DYN(f32, 2, 2) nested = {{{1.5F, 2.5F}, {3.5F, 4.5F}}};
    PTO_TILE_DYN(f64, 2, 2) flat = {{1.5, 2.5, 3.5, 4.5}};
#pragma GCC diagnostic pop
    cr_assert(PTO_AT(&fixed, 0, 0) == 1.5F && PTO_AT(&fixed, 1, 1) == 4.5F);
    cr_assert(PTO_AT(&nested, 0, 1) == 2.5F && PTO_AT(&nested, 1, 0) == 3.5F);
    cr_assert(PTO_AT(&flat, 0, 0) == 1.5 && PTO_AT(&flat, 1, 1) == 4.5);
    cr_assert(PTO_AT(&columns, 1, 0) == 2 && PTO_AT(&columns, 0, 2) == 5);
    cr_assert(pto_valid_rows(&nested) == 0 && pto_valid_cols(&flat) == 0 &&
              pto_valid_rows(&columns) == 0);
}

Test(tile, takes_its_elements_from_an_initialiser_and_stays_empty)
{
    soil_the_stack();
    check_initialisers();
}

Test(tile, is_copied_by_assignment_and_a_view_aliased)
{
    PTO_TILE_DYN(i32, 2, 3) t = {0}, copy;
    PTO_VIEW(i32, 2, 3) v, alias;
    const pto_layout layout = pto_dense(2, 3);
    pto_set_valid(&t, 1, 2);
    copy = t;
    pto_tview(&v, t.data[0], &layout, 0, 0);
    alias = v;
    PTO_AT(&alias, 1, 2) = 9;
    cr_assert(t.data[1][2] == 9 && copy.data[1][2] == 0 && pto_valid_cols(&copy) == 2);
}

Test(tile, gives_elements_by_row_and_column_in_either_layout)
{
    PTO_TILE_EX(i16, 2, 3, PTO_COL_MAJOR) columns = {0};
    const PTO_TILE(i16, 2, 3) rows = {{{1, 2, 3}, {4, 5, 6}}};
    PTO_AT(&columns, 1, 2) = PTO_AT(&rows, 1, 0);
    cr_assert(columns.data[2][1] == 4);
}

Test(tile, changes_its_region_without_new_storage)
{
    float values[19], sum = 0;
    const pto_layout line = pto_dense(19);
    PTO_TILE_DYN(f32, 1, 8) t;
    for (int k = 0; k < 19; k++)
        values[k] = (float)k;
    for (int j = 0; j < 19; j += 8) {
        pto_tload(&t, values, &line, j);
        for (int c = 0; c < pto_valid_cols(&t); c++)
            sum += PTO_AT(&t, 0, c);
    }
    cr_assert(sum == 171);
}

Test(tile, keeps_its_run_time_region_through_a_broadcast)
{
    float x[5][8], bias[8], out[16][8];
    const pto_layout five = pto_dense(5, 8), one = pto_dense(8), sixteen = pto_dense(16, 8);
    PTO_TILE_DYN(f32, 16, 8) t, b;
    for (int k = 0; k < 16 * 8; k++) {
        x[k / 8 % 5][k % 8] = 6;
        bias[k % 8] = -3;
        out[k / 8][k % 8] = -1;
    }
    pto_tload(&t, x[0], &five, 0, 0);
    pto_tload(&b, bias, &one, 0);
    pto_tcolexpand(&b, &b, pto_valid_rows(&t));
    pto_tadd(&t, &t, &b);
    pto_tstore(out[0], &sixteen, &t, 0, 0);
    for (int k = 0; k < 16 * 8; k++)
        cr_assert(out[k / 8][k % 8] == (k < 5 * 8 ? 3.0F : -1.0F));
}

static int evaluations;
#define ONCE(argument) (count_evaluation(), argument)

static void count_evaluation(void)
{
    evaluations++;
}

Test(tile, has_each_argument_evaluated_once)
{
    float memory[2][2] = {{1, 2}, {3, 4}};
    float *const first = memory[0];
    const pto_layout layout = pto_dense(ONCE(2), ONCE(2));
    PTO_TILE_DYN(f32, 2, 2) a, b;
    PTO_VIEW(f32, 2, 2) v;
    pto_tload(ONCE(&a), ONCE(first), ONCE(&layout), ONCE(0), ONCE(0));
    pto_tview(ONCE(&v), ONCE(first), ONCE(&layout), ONCE(0), ONCE(0));
    pto_tcolexpand(ONCE(&b), ONCE(&a), ONCE(2));
    pto_tcolexpand_with(ONCE(PTO_TCOLEXPAND_FLAT), ONCE(&b), ONCE(&a), pto_valid_rows(ONCE(&a)));
    pto_tadd(ONCE(&a), ONCE(&b), ONCE(&v));
    pto_tmov(ONCE(&b), ONCE(&a));
    pto_set_valid(ONCE(&b), ONCE(2), ONCE(2));
    pto_tstore(ONCE(first), ONCE(&layout), ONCE(&b), ONCE(0), ONCE(0));
    pto_ttrans(ONCE(&a), ONCE(&b));
    pto_ttrans_with(ONCE(PTO_TTRANS_LANES), ONCE(&a), ONCE(&b));
    const int perm[] = {1, 0};
    pto_tpermute(ONCE(a.data[0]), ONCE(&layout), ONCE(first), ONCE(&layout), ONCE(perm));
    cr_assert(PTO_AT(ONCE(&v), ONCE(1), ONCE(1)) == 6);
    cr_assert(evaluations == 2 + 5 + 5 + 3 + 4 + 3 + 2 + 3 + 5 + 2 + 3 + 5 + 3);
}

Test(version, agrees_with_the_build_and_itself)
{
    char text[32];
    (void)snprintf(text, sizeof text, "%d.%d.%d", PTO_VERSION / 10000, PTO_VERSION / 100 % 100,
                   PTO_VERSION % 100);
    cr_assert(strcmp(text, PTO_VERSION_STRING) == 0 && strcmp(text, PROJECT_VERSION) == 0);
}

Test(status, is_zero_when_ok_and_has_a_text)
{
    cr_assert(PTO_OK == 0 && strcmp(pto_status_text(PTO_TIMED_OUT), "timed out") == 0);
}
