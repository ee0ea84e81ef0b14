/* Each elementwise and expand op of the table, in each of its dtypes. */
#include "../../tools/op_table.h"
#include "../support/formulas.h"
#include "../support/views.h"

#include <pto/pto.h>

typedef void (*call)(const grid *dst, const grid *a, const grid *b, const grid *c, any_number s);

typedef struct {
    const char *name;
    enum form form;
    enum dtype dt;
    call run;
} op_case;

static void check_shape(op_case op, int run)
{
    const int64_t rows = rows_of_run(run), cols = cols_of_run(run);
    const bool scalar =
        op.form == WITH_SCALAR || op.form == SCALAR_FIRST || op.form == SCALAR_BETWEEN;
    const grid a = random_grid(0, op.dt, rows, cols, run),
               c = random_grid(1, op.dt, rows, cols, run);
    const grid b = random_grid(2, op.dt, op.form == WITH_ROW ? 1 : rows,
                               op.form == WITH_COLUMN ? 1 : cols, run);
    const bool in_place = run % 5 == 4;
    const grid dst = in_place ? copy_of(3, &a) : random_grid(3, op.dt, rows, cols, run),
               was = copy_of(4, &dst);
    const any_number s = random_number(op.dt == f16 || op.dt == bf16 ? f32 : op.dt);

    op.run(&dst, in_place ? &dst : &a, &b, &c, s);

    cr_assert(is_intact(&dst), "%s wrote outside %dx%d", op.name, (int)rows, (int)cols);
    EACH_PLACE (dst, i, j) {
        const operands in = {
            op.dt, at(&a, i, j),
            scalar ? s : at(&b, op.form == WITH_ROW ? 0 : i, op.form == WITH_COLUMN ? 0 : j),
            at(&c, i, j), at(&was, i, j)};
        EXPECT(agrees_with_formula(op.name, in, at(&dst, i, j)),
               "%s, dtype %d: a %La, b %La, c %La, dst %La gave %La at [%d][%d] of %dx%d", op.name,
               op.dt, in.a, in.b, in.c, in.dst, at(&dst, i, j), (int)i, (int)j, (int)rows,
               (int)cols);
    }
}

static void check_all(const op_case *ops, size_t count)
{
    for (size_t k = 0; k < count; k++)
        for (int run = 0; run < SHAPES; run++)
            check_shape(ops[k], run);
}

#define DEFINE_CALL(dt, op, form)                                                                  \
    static void op##_##dt(const grid *dst, const grid *a, const grid *b, const grid *c,            \
                          any_number s)                                                            \
    {                                                                                              \
        view_##dt *const to = VIEW(dt, dst), *const x = VIEW(dt, a), *const y = VIEW(dt, b),       \
                         *const z = VIEW(dt, c);                                                   \
        (void)y, (void)z, (void)s;                                                                 \
        CALL_##form(op, to, x, y, z, SCALAR(dt, s));                                               \
    }
#define LIST_CALL(dt, op, form) {#op, form, dt, op##_##dt},
/* With few dtypes, the forms that share another's formula take fewer still. */
#ifdef FEW_DTYPES
#define ANY_WITH(X, ...) X(i8, __VA_ARGS__) X(bf16, __VA_ARGS__)
#define FLOATS_WITH(X, ...) X(f32, __VA_ARGS__)
#define INTEGERS_WITH(X, ...) X(i32, __VA_ARGS__)
#define OF_WITH_SCALAR(dtypes) dtypes##_WITH
#else
#define OF_WITH_SCALAR(dtypes) dtypes
#endif
#define OF_SCALAR_FIRST OF_WITH_SCALAR
#define OF_SCALAR_BETWEEN OF_WITH_SCALAR
#define OF_WITH_COLUMN OF_WITH_SCALAR
#define OF_WITH_ROW OF_WITH_SCALAR
#define OF_UNARY(dtypes) dtypes
#define OF_BINARY OF_UNARY
#define OF_TERNARY OF_UNARY

#define TEST_OP(op, form, dtypes) TEST_OP_IN(op, form, OF_##form(dtypes))
#define TEST_OP_IN(op, form, dtypes)                                                               \
    dtypes(DEFINE_CALL, op, form) Test(op, follows_its_formula_between_guard_pages)                \
    {                                                                                              \
        const op_case ops[] = {dtypes(LIST_CALL, op, form)};                                       \
        check_all(ops, sizeof ops / sizeof *ops);                                                  \
    }

ARITHMETIC_OPS(TEST_OP)
FLOAT_OPS(TEST_OP)
BITWISE_OPS(TEST_OP)
EXPAND_OPS(TEST_OP)
