/* Each elementwise and expand op of tools/op_table.h, in each of its dtypes, against its line in
 * support/formula_list.inc. */
#include "../../tools/op_table.h"
#include "../support/formulas.h"
#include "../support/views.h"

#include <pto/pto.h>

#define PARAMETERS (const grid *dst, const grid *a, const grid *b, const grid *c, any_number s)
typedef void(*op_call) PARAMETERS;

static void check_shape(const char *op, enum form form, op_call call, enum dtype dt, int run)
{
    const int64_t rows = rows_of_run(run), cols = cols_of_run(run);
    const bool scalar = form == WITH_SCALAR || form == SCALAR_FIRST || form == SCALAR_BETWEEN;
    const bool in_place = run % 5 == 4;
    const grid a = random_grid(0, dt, rows, cols, run), c = random_grid(1, dt, rows, cols, run);
    const grid b =
        random_grid(2, dt, form == WITH_ROW ? 1 : rows, form == WITH_COLUMN ? 1 : cols, run);
    const grid dst = in_place ? copy_of(3, &a) : random_grid(3, dt, rows, cols, run),
               was = copy_of(4, &dst);
    const any_number s = random_number(compute_dtype(dt));

    call(&dst, in_place ? &dst : &a, &b, &c, s);

    EXPECT_INTACT(&dst);
    EACH_PLACE (dst, i, j) {
        const operands in = {dt, at(&a, i, j),
                             scalar ? s
                                    : at(&b, form == WITH_ROW ? 0 : i, form == WITH_COLUMN ? 0 : j),
                             at(&c, i, j), at(&was, i, j)};
        EXPECT(agrees_with_formula(op, in, at(&dst, i, j)),
               "a %La, b %La, c %La and dst %La gave %La at [%d][%d]", in.a, in.b, in.c, in.dst,
               at(&dst, i, j), (int)i, (int)j);
    }
}

/* One test takes all of an op's dtypes, as a process for each would double the time of the run. */
static void check(const char *op, enum form form, const op_call *calls)
{
    for (enum dtype dt = 0; dt < DTYPE_COUNT; dt++) {
        start_dtype(dt);
        for (int run = 0; run < SHAPES && calls[dt]; run++)
            check_shape(op, form, calls[dt], dt, run);
    }
}

/* DTYPES_<form> picks the list that an op is tested in. A form with a scalar, a column or a row
 * shares its formula with one that takes tiles, so under FEW_DTYPES it gets fewer still. */
#ifdef FEW_DTYPES
#define SAMPLE_OF_ANY(X, ...) X(i8, __VA_ARGS__) X(bf16, __VA_ARGS__)
#define SAMPLE_OF_FLOATS(X, ...) X(f32, __VA_ARGS__)
#define SAMPLE_OF_INTEGERS(X, ...) X(i32, __VA_ARGS__)
#define DTYPES_WITH_SCALAR(set, sample) sample
#else
#define DTYPES_WITH_SCALAR(set, sample) set
#endif
#define DTYPES_SCALAR_FIRST DTYPES_WITH_SCALAR
#define DTYPES_SCALAR_BETWEEN DTYPES_WITH_SCALAR
#define DTYPES_WITH_COLUMN DTYPES_WITH_SCALAR
#define DTYPES_WITH_ROW DTYPES_WITH_SCALAR
#define DTYPES_UNARY(set, sample) set
#define DTYPES_BINARY DTYPES_UNARY
#define DTYPES_TERNARY DTYPES_UNARY

/* The views are named, as an op's macro repeats its arguments many times. */
#define CALL(dt, op, form, ...)                                                                    \
    view_##dt *const to = VIEW(dt, dst), *const x = VIEW(dt, a), *const y = VIEW(dt, b),           \
                     *const z = VIEW(dt, c);                                                       \
    (void)y, (void)z, (void)s;                                                                     \
    CALL_##form(op, to, x, y, z, SCALAR(dt, s))

#define TEST_OP(op, form, set) TEST_OP_IN(op, form, DTYPES_##form(set, SAMPLE_OF_##set))
#define TEST_OP_IN(op, form, list)                                                                 \
    PER_DTYPE(op, list, PARAMETERS, CALL, op, form);                                               \
    Test(op, follows_its_formula_between_guard_pages)                                              \
    {                                                                                              \
        check(#op, form, op);                                                                      \
    }

/* To build the test of one op alone: -D'ONLY_OP=tadd, BINARY, ANY'. */
#ifdef ONLY_OP
#define TEST_ROW(row) TEST_OP(row)
TEST_ROW(ONLY_OP)
#else
ARITHMETIC_OPS(TEST_OP)
FLOAT_OPS(TEST_OP)
BITWISE_OPS(TEST_OP)
EXPAND_OPS(TEST_OP)
#endif
