/* Maps: their shapes, dtypes and lane functions, and the forms that reduce. */
#include "../support/formulas.h"
#include "../support/views.h"

#include <pto/tmap.h>

#define HALVES_AND_F32(X, ...) X(f16, __VA_ARGS__) X(bf16, __VA_ARGS__) X(f32, __VA_ARGS__)
HALVES_AND_F32(DEFINE_VIEW, row, 1, VIEW_COLS)
HALVES_AND_F32(DEFINE_VIEW, column, VIEW_ROWS, 1)

/* `want` is exact, and came from terms as large as `size`: f32 may round a few times on the way,
 * and the dtype once at the end. */
static void expect_near(const grid *dst, int64_t r, int64_t c, any_number want, any_number size)
{
    const any_number got = at(dst, r, c);
    EXPECT(fabsl(got - want) <= 2 * spacing_at(f32, size) + spacing_at(dst->dt, got) / 2,
           "[%d][%d] is %La, not %La", (int)r, (int)c, got, want);
}

#define PARAMETERS (const grid *dst, const grid *a, const grid *row, const grid *column)
#define SOURCES(dt) (x, VIEW(dt, a)), (w, VIEW_AS(row, dt, row)), (s, VIEW_AS(column, dt, column))
#define CALL(op, ...) op(__VA_ARGS__)
#define MAP(dt, op, ...) CALL(op, VIEW(dt, dst), SOURCES(dt), x *w - s / x)

static any_number formula(const grid *a, const grid *row, const grid *column, int64_t r, int64_t c)
{
    return at(a, r, c) * at(row, 0, c) - at(column, r, 0) / at(a, r, c);
}

PER_DTYPE(map, HALVES_AND_F32, PARAMETERS, MAP, pto_tmap);

DTYPE_TEST(tmap, repeats_rows_and_columns_and_rounds_once, HALVES_AND_F32)
{
    EACH_SHAPE (run) {
        const int64_t rows = rows_of_run(run), cols = cols_of_run(run);
        const grid a = real_grid(0, dt, rows, cols, run, 0.5, 2),
                   row = real_grid(1, dt, 1, cols, run, 0.5, 2),
                   column = real_grid(2, dt, rows, 1, run, 0.5, 2);
        const bool in_place = run % 4 == 3;
        const grid dst = in_place ? copy_of(3, &a) : random_grid(3, dt, rows, cols, run);
        map[dt](&dst, in_place ? &dst : &a, &row, &column);
        EXPECT_INTACT(&dst);
        EACH_PLACE (dst, r, c)
            expect_near(&dst, r, c, formula(&a, &row, &column, r, c), 4);
    }
}

/* The divisions would make a spare lane of zeros NaN, which a reduction would then pass on. */
static void check_reduction(void(*reduce) PARAMETERS, enum dtype dt, bool per_row, bool sums)
{
    EACH_SHAPE (run) {
        const int64_t rows = rows_of_run(run), cols = cols_of_run(run), n = per_row ? cols : rows;
        if (!sums && n == 0)
            continue;
        const grid a = real_grid(0, dt, rows, cols, run, 0.5, 2),
                   row = real_grid(1, dt, 1, cols, run, 0.5, 2),
                   column = real_grid(2, dt, rows, 1, run, 0.5, 2);
        const grid dst = random_grid(3, dt, per_row ? rows : 1, per_row ? 1 : cols, run);
        const bool spoilt = run % 7 == 6 && rows > 0;
        if (spoilt)
            set(&a, rows - 1, cols - 1, NAN);
        reduce(&dst, &a, &row, &column);
        EXPECT_INTACT(&dst);
        EACH_PLACE (dst, r, c) {
            any_number want = sums ? 0 : -INFINITY;
            for (int64_t k = 0; k < n; k++) {
                const any_number term =
                    formula(&a, &row, &column, per_row ? r : k, per_row ? k : c);
                want = sums || isnan(term) ? want + term : term > want ? term : want;
            }
            if (isnan(want))
                EXPECT_AT(r, c, isnan(at(&dst, r, c)));
            else
                expect_near(&dst, r, c, want, sums ? 8.0L * n : 4);
        }
    }
}

#define TEST_REDUCTION(op, list, per_row, sums)                                                    \
    PER_DTYPE(op, list, PARAMETERS, MAP, pto_##op);                                                \
    DTYPE_TEST(op, matches_a_plain_loop, list)                                                     \
    {                                                                                              \
        check_reduction(op[dt], dt, per_row, sums);                                                \
    }
#define ONLY_F32(X, ...) X(f32, __VA_ARGS__)
#define ONLY_BF16(X, ...) X(bf16, __VA_ARGS__)
TEST_REDUCTION(trowsum_map, HALVES_AND_F32, true, true)
TEST_REDUCTION(trowmax_map, ONLY_BF16, true, false)
TEST_REDUCTION(tcolsum_map, ONLY_F32, false, true)
TEST_REDUCTION(tcolmax_map, ONLY_F32, false, false)

#define SOURCE_DTYPES(X, ...) INTEGERS(X, __VA_ARGS__) X(f16, __VA_ARGS__)
#define WIDEN(dt, ...) pto_tmap(VIEW(f32, dst), (x, VIEW(dt, a)), x)
PER_DTYPE(widen, SOURCE_DTYPES, (const grid *dst, const grid *a), WIDEN);

DTYPE_TEST(tmap, widens_any_source_to_the_nearest_f32, SOURCE_DTYPES)
{
    EACH_SHAPE (run) {
        const grid a = random_grid(0, dt, rows_of_run(run), cols_of_run(run), run),
                   dst = random_grid(1, f32, a.rows, a.cols, run);
        widen[dt](&dst, &a);
        EXPECT_INTACT(&dst);
        EACH_PLACE (dst, r, c)
            EXPECT_AT(r, c, same_number(at(&dst, r, c), (float)at(&a, r, c)));
    }
}

/* Any bits at all, so NaNs whose rounding would carry into the sign too. */
Test(tmap, narrows_to_bf16_and_keeps_nan)
{
    EACH_SHAPE (run) {
        const grid a = random_grid(0, f32, rows_of_run(run), cols_of_run(run), run),
                   dst = random_grid(1, bf16, a.rows, a.cols, run);
        if (a.rows && a.cols)
            memset(place_in(&a, 0, a.cols / 3), 0xff, sizeof(float));
        pto_tmap(VIEW(bf16, &dst), (x, VIEW(f32, &a)), x);
        EACH_PLACE (dst, r, c)
            EXPECT_AT(
                r, c,
                same_number(at(&dst, r, c), decode_half(encode_half((double)at(&a, r, c), 7), 7)));
    }
}

typedef PTO_TILE(f32, 1, 3) triple;

/* Sweeps the function over edge cases. Three columns keep the code small. */
#define TEST_FUNCTION(name, expression, agrees)                                                    \
    Test(tmap, has_##name)                                                                         \
    {                                                                                              \
        triple p, q, out;                                                                          \
        const grid gp = TILE_GRID(f32, &p), gq = TILE_GRID(f32, &q);                               \
        for (int run = 0; run < 3000; run++) {                                                     \
            set(&gp, 0, run % 3, random_number(f32));                                              \
            set(&gq, 0, run % 3, random_number(f32));                                              \
            if (run < 2)                                                                           \
                continue;                                                                          \
            pto_tmap(&out, (x, &p), (y, &q), expression);                                          \
            const any_number a = at(&gp, 0, run % 3), b = at(&gq, 0, run % 3),                     \
                             got = out.data[0][run % 3];                                           \
            EXPECT(agrees, "%La and %La gave %La", a, b, got);                                     \
        }                                                                                          \
    }
#define AS_OP(op) agrees_with_formula(#op, (operands){f32, a, b, 0, 0}, got)
#define TEST_UNARY(name) TEST_FUNCTION(name, pto_v##name(x), AS_OP(t##name))

TEST_UNARY(abs)
TEST_UNARY(sqrt)
TEST_UNARY(rsqrt)
TEST_UNARY(exp)
TEST_UNARY(log)
TEST_UNARY(tanh)
TEST_UNARY(sigmoid)
TEST_UNARY(silu)
TEST_UNARY(erf)
TEST_UNARY(sin)
TEST_UNARY(cos)
TEST_UNARY(gelu)
TEST_UNARY(gelu_tanh)
TEST_FUNCTION(max, pto_vmax(x, y), AS_OP(tmax))
TEST_FUNCTION(min, pto_vmin(x, y), AS_OP(tmin))
TEST_FUNCTION(max_with_a_number, pto_vmax(x, 0), AS_OP(trelu))
TEST_FUNCTION(expdif, pto_vexpdif(x, y), AS_OP(trowexpandexpdif))
TEST_FUNCTION(fma, pto_vfma(x, y, 0), AS_OP(tmul) || (got == 0 && (float)(a * b) == 0))
TEST_FUNCTION(floor, pto_vfloor(x), same_number(got, floorl(a)))
TEST_FUNCTION(rint, pto_vrint(x), same_number(got, rintl(a)))
TEST_FUNCTION(round_f16, pto_vround_f16(x),
              same_number(got, decode_half(encode_half((double)a, 10), 10)))
TEST_FUNCTION(round_bf16, pto_vround_bf16(x),
              same_number(got, decode_half(encode_half((double)a, 7), 7)))
TEST_FUNCTION(select, pto_vselect(((x < y) | (x != x)) & (run > 9), y, pto_vof(run * 0.1)),
              same_number(got, (a < b || isnan(a)) && run > 9 ? b : (float)(run * 0.1)))

PTO_FUNCTION pto_vf32 twice(pto_vf32 x)
{
    return x + x;
}

Test(tmap, takes_six_sources_once_each_and_names_that_hide_variables)
{
    const PTO_TILE(f32, 2, 2) x = {{{1, 2}, {3, 4}}};
    const PTO_TILE(u8, 1, 2) row = {{{10, 20}}};
    const PTO_TILE(i64, 2, 1) column = {{{100}, {-200}}};
    const PTO_TILE(f32, 1, 1) one = {{{1000}}};
    PTO_TILE_DYN(f32, 3, 3) y;
    int uses = 0;
    pto_tmap((uses++, &y), (x, (uses++, &x)), (y, &row), (column, &column), (d, &one), (e, &x),
             (unused, &x), twice(x) + y + column + d - e);
    cr_assert(uses == 2 && pto_valid_rows(&y) == 2 && pto_valid_cols(&y) == 2);
    cr_assert(y.data[0][0] == 1111 && y.data[0][1] == 1122 && y.data[1][0] == 813 &&
              y.data[1][1] == 824);
}

Test(tmap, takes_its_extents_from_the_destination_where_no_source_has_them)
{
    const PTO_TILE(f32, 1, 2) row = {{{2, 3}}};
    const PTO_TILE(f32, 3, 1) column = {{{5}, {7}, {11}}};
    PTO_TILE(f32, 3, 2) fixed;
    PTO_TILE_DYN(f32, 4, 4) dynamic;
    PTO_TILE_DYN(f32, 1, 2) none = {0};
    pto_tmap(&fixed, (w, &row), w);
    cr_assert(fixed.data[0][0] == 2 && fixed.data[2][1] == 3);
    pto_tmap(&dynamic, (w, &row), w);
    cr_assert(pto_valid_rows(&dynamic) == 1 && pto_valid_cols(&dynamic) == 2);
    pto_tmap(&dynamic, (w, &row), (s, &column), w * s);
    cr_assert(pto_valid_rows(&dynamic) == 3 && dynamic.data[1][0] == 14 &&
              dynamic.data[2][1] == 33);
    pto_tmap(&dynamic, (w, &none), w);
    cr_assert(pto_valid_rows(&dynamic) == 0 && pto_valid_cols(&dynamic) == 0);
}

/* Contiguous columns run as one row, and those of a view's rows do not. */
Test(tmap, maps_a_column_to_a_column)
{
    PTO_TILE(f32, 45, 1) tall;
    PTO_TILE(bf16, 45, 1) narrow;
    for (int r = 0; r < 45; r++)
        tall.data[r][0] = (float)r;
    pto_tmap(&narrow, (x, &tall), x * 2);
    for (int r = 0; r < 45; r++)
        cr_assert(decode_half(narrow.data[r][0].bits, 7) == 2 * r, "row %d", r);
    const grid a = real_grid(0, f32, VIEW_ROWS, 1, ROWS_END_AT_GUARD, 1, 2), was = copy_of(1, &a);
    pto_tmap(VIEW_AS(column, f32, &a), (x, VIEW_AS(column, f32, &a)), -x);
    EXPECT_INTACT(&a);
    EACH_PLACE (a, r, c)
        EXPECT_AT(r, c, at(&a, r, c) == -at(&was, r, c));
}
