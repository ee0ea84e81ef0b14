/* Tests that run once for each dtype of a list.
 *
 * An op needs its dtype at compile time, but the code that checks it does not. So a test puts only
 * the call in a macro, which PER_DTYPE makes into an array of functions, and is itself plain C:
 *
 *     #define NEGATE(dt, ...) pto_tneg(VIEW(dt, dst), VIEW(dt, a))
 *     PER_DTYPE(negate, FLOATS, (const grid *dst, const grid *a), NEGATE);
 *
 *     DTYPE_TEST(tneg, flips_the_sign, FLOATS)
 *     {
 *         const grid dst = random_grid(0, dt, 3, 19, 0), a = random_grid(1, dt, 3, 19, 0);
 *         negate[dt](&dst, &a);
 *         ...
 *     }
 */
#ifndef TESTS_EACH_DTYPE_H
#define TESTS_EACH_DTYPE_H

#include "grid.h"

#include <criterion/criterion.h>
#include <criterion/parameterized.h>

/* clang-format off */

/* A list LIST(X, ...) gives X(dtype, ...) for each of its dtypes. These are rows of the dtype
 * table. EVERY_DTYPE has those that are only for storage too, and so is for ops that move data. */
#define EVERY_DTYPE(...) FROM_TABLE(PTO_DTYPE_TABLE_, __VA_ARGS__)
#define EVERY_ARITHMETIC(...) FROM_TABLE(PTO_ARITHMETIC_TABLE_, __VA_ARGS__)
#define EVERY_INTEGER(...) FROM_TABLE(PTO_INTEGER_TABLE_, __VA_ARGS__)
#define EVERY_FLOAT(...) FROM_TABLE(PTO_FLOAT_TABLE_, __VA_ARGS__)
#define EVERY_HALF(...) RUN_CALLS(PTO_FLOAT_TABLE_(CALL_IF_HALF, (__VA_ARGS__)))

/* The sets that tools/op_table.h names. To build faster, FEW_DTYPES keeps only a sample. */
#ifdef FEW_DTYPES
#define INTEGERS(X, ...)                                                                           \
    X(i8, __VA_ARGS__) X(u16, __VA_ARGS__) X(i32, __VA_ARGS__) X(i64, __VA_ARGS__)
#define FLOATS(X, ...) X(bf16, __VA_ARGS__) X(f32, __VA_ARGS__) X(f64, __VA_ARGS__)
#else
#define INTEGERS EVERY_INTEGER
#define FLOATS EVERY_FLOAT
#endif
#define ANY(...) INTEGERS(__VA_ARGS__) FLOATS(__VA_ARGS__)

/* One dtype of each size, for ops whose code depends on nothing else. */
#define WIDTHS(X, ...)                                                                             \
    X(i8, __VA_ARGS__) X(f16, __VA_ARGS__) X(f32, __VA_ARGS__) X(u64, __VA_ARGS__)

/* The name of the dtype that `dt` is computed in, for the preprocessor. */
#define COMPUTE_DTYPE(dt) PTO_DTYPE_##dt##_(COMPUTE_COLUMN, ~)
#define COMPUTE_COLUMN(unused, name, id, type, bits, class, compute, ...) compute

/* X may call ops, which expand the table, and a macro does not expand inside itself. So the table
 * first becomes plain data, (MORE, i8, X, ...)(MORE, u8, X, ...)..., and then two macros take
 * turns to make the calls. */
#define FROM_TABLE(table, ...) RUN_CALLS(table(CALL_FOR_ROW, (__VA_ARGS__)))
#define CALL_FOR_ROW(call, name, ...) (MORE_CALLS, name, UNWRAP call)
#define UNWRAP(...) __VA_ARGS__
#define RUN_CALLS(calls) MORE_CALLS_EVEN calls (NO_CALLS, ~, DISCARD, ~)
#define MORE_CALLS_EVEN(next, name, X, ...) X(name, __VA_ARGS__) next##_ODD
#define MORE_CALLS_ODD(next, name, X, ...) X(name, __VA_ARGS__) next##_EVEN
#define NO_CALLS_EVEN
#define NO_CALLS_ODD
#define DISCARD(...)
#define CALL_IF_HALF(call, name, id, type, bits, class, ...) CALL_IF_HALF_##class(call, name, ~)
#define CALL_IF_HALF_HALF CALL_FOR_ROW
#define CALL_IF_HALF_REAL DISCARD

/* PER_DTYPE(name, list, (parameters), BODY[, argument...]) defines name[dt] for each dtype of the
 * list, as a function with those parameters that runs BODY(dt, argument...). */
#define PER_DTYPE(name, list, parameters, ...)                                                     \
    list(DTYPE_FUNCTION, name, parameters, __VA_ARGS__, ~)                                         \
    static void (*const name[DTYPE_COUNT]) parameters = {list(DTYPE_ENTRY, name)}
#define DTYPE_FUNCTION(dt, name, parameters, body, ...)                                            \
    static void name##_##dt parameters { body(dt, __VA_ARGS__); }
#define DTYPE_ENTRY(dt, name) [DTYPE_##dt] = name##_##dt,

/* A test whose parameter `dt` takes each dtype of the list. */
#define DTYPE_TEST(suite, name, list)                                                              \
    static void suite##_##name##_in(enum dtype dt);                                                \
    ParameterizedTestParameters(suite, name)                                                       \
    {                                                                                              \
        static enum dtype dtypes[] = {list(DTYPE_VALUE, ~)};                                       \
        return cr_make_param_array(enum dtype, dtypes, sizeof dtypes / sizeof *dtypes);            \
    }                                                                                              \
    ParameterizedTest(const enum dtype *dt, suite, name)                                           \
    {                                                                                              \
        start_dtype(*dt);                                                                          \
        suite##_##name##_in(*dt);                                                                  \
    }                                                                                              \
    static void suite##_##name##_in(enum dtype dt)
#define DTYPE_VALUE(dt, ...) DTYPE_##dt,

/* clang-format on */

#endif
