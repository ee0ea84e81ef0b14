/* A grid is a matrix of any dtype between guard pages. Its elements are read and written as long
 * double, which holds every value exactly. Of pto, this uses only the dtype table. */
#ifndef TESTS_GRID_H
#define TESTS_GRID_H

#include "../../include/pto/core/dtype_table.h"
#include "support.h"

typedef long double any_number;
__extension__ typedef __int128 any_integer;

/* DTYPE_i8 and so on, and for the arithmetic dtypes also the bare name. One that is only for
 * storage is read and written as an unsigned integer. */
#define DTYPE_ENUMERATOR(unused, name, ...) DTYPE_##name,
#define DTYPE_ALIAS(unused, name, ...) name = DTYPE_##name,
enum dtype {
    PTO_DTYPE_TABLE_(DTYPE_ENUMERATOR, ~) DTYPE_COUNT,
    PTO_ARITHMETIC_TABLE_(DTYPE_ALIAS, ~)
};

const char *name_of(enum dtype dt);
int size_of(enum dtype dt);
bool is_float(enum dtype dt);
enum dtype compute_dtype(enum dtype dt);
any_number least_of(enum dtype dt); /* finite */
any_number most_of(enum dtype dt);
any_number wrapped(enum dtype dt, any_integer value); /* into the range of an integer dtype */

/* Of a float dtype: the stored bits of its mantissa, and the unit in the last place of a value. */
int mantissa_bits_of(enum dtype dt);
any_number spacing_at(enum dtype dt, any_number value);

/* How far a float is from an exact value, in units of the last place. Overflow counts as a step
 * past the largest number, and NaN is infinitely far from anything but NaN. */
double ulps_between(enum dtype dt, any_number got, any_number exact);

/* An edge case, a small number or any bits at all. */
any_number random_number(enum dtype dt);

typedef struct {
    enum dtype dt;
    int64_t rows, cols, step; /* step is the bytes from one row to the next */
    char *data;
    fenced fence;
} grid;

/* Each of these reuses the memory of the last grid with the same `slot`, which is below
 * FENCE_SLOTS. `style`, modulo 3, places the rows; tests pass the number of the run. */
enum { ROWS_END_AT_GUARD, ROWS_START_AT_GUARD, ROWS_ADJACENT };
grid random_bits_grid(int slot, enum dtype dt, int64_t rows, int64_t cols, int style);
grid random_grid(int slot, enum dtype dt, int64_t rows, int64_t cols,
                 int style); /* random_number */
grid copy_of(int slot, const grid *g);

/* Of whole numbers from low to high. */
grid grid_between(int slot, enum dtype dt, int64_t rows, int64_t cols, int style, int low,
                  int high);

/* Of floats that use every bit of the mantissa, with either sign and a size from low to high. */
grid real_grid(int slot, enum dtype dt, int64_t rows, int64_t cols, int style, double low,
               double high);

/* Whether nothing was written beside the rows of one of those grids. */
bool is_intact(const grid *g);

/* Over the caller's memory, with no guards. */
grid dense_grid(enum dtype dt, void *data, int64_t rows, int64_t cols);

char *place_in(const grid *g, int64_t row, int64_t col);
any_number at(const grid *g, int64_t row, int64_t col);
void set(const grid *g, int64_t row, int64_t col, any_number value);
bool same_bits(const grid *a, int64_t a_row, int64_t a_col, const grid *b, int64_t b_row,
               int64_t b_col);
bool same_number(any_number a, any_number b); /* with NaN equal to NaN, and -0 not to +0 */

#define EACH_PLACE(g, r, c)                                                                        \
    for (int64_t r = 0; r < (g).rows; r++)                                                         \
        for (int64_t c = 0; c < (g).cols; c++)

/* Starts a test of this dtype. */
void start_dtype(enum dtype dt);

/* Formats a message, and adds the test's dtype and the dtype and shape of the grid in each slot.
 * An access to a guard page prints those too. */
__attribute__((format(printf, 1, 2))) const char *failure_message(const char *format, ...);

/* As cr_assert, which is slow even when it passes, and with failure_message. */
#define EXPECT(condition, ...)                                                                     \
    do {                                                                                           \
        if (!(condition))                                                                          \
            cr_assert(false, "%s", failure_message(__VA_ARGS__));                                  \
    } while (0)
#define EXPECT_AT(r, c, condition) EXPECT(condition, "wrong at [%d][%d]", (int)(r), (int)(c))
#define EXPECT_INTACT(g) EXPECT(is_intact(g), "written outside %s", #g)

#endif
