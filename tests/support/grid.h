/* Matrices of any dtype between guard pages, read and written as long double, which holds every
 * value exactly. Nothing here uses pto. */
#ifndef TESTS_GRID_H
#define TESTS_GRID_H

#include "support.h"

typedef long double any_number;
__extension__ typedef __int128 any_integer;

enum dtype { i8, u8, i16, u16, i32, u32, i64, u64, f16, bf16, f32, f64 };

int size_of(enum dtype dt);
bool is_float(enum dtype dt);
any_number least_of(enum dtype dt); /* finite */
any_number most_of(enum dtype dt);
any_number wrapped(enum dtype dt, any_integer value);
any_number spacing_at(enum dtype dt, any_number value); /* of a float dtype */

/* How far a float is from an exact value, in units of the last place. Overflow counts as a step
 * past the largest number, and NaN is infinitely far from anything but NaN. */
double ulps_between(enum dtype dt, any_number got, any_number exact);

/* Often an edge case, a small number or any bits at all. */
any_number random_number(enum dtype dt);

typedef struct {
    enum dtype dt;
    int64_t rows, cols, step;
    char *data;
    fenced fence;
} grid;

/* Of random numbers. By turns of `style`, rows end at a guard page, start at one, or are adjacent.
 */
grid random_grid(int slot, enum dtype dt, int64_t rows, int64_t cols, int style);
grid grid_between(int slot, enum dtype dt, int64_t rows, int64_t cols, int style, int low,
                  int high);
/* Of floats that use every bit of the mantissa, with either sign and a size from low to high. */
grid real_grid(int slot, enum dtype dt, int64_t rows, int64_t cols, int style, double low,
               double high);
grid copy_of(int slot, const grid *g);
bool is_intact(const grid *g);

char *place_in(const grid *g, int64_t row, int64_t col);
any_number at(const grid *g, int64_t row, int64_t col);
void set(const grid *g, int64_t row, int64_t col, any_number value);
bool same_bits(const grid *a, int64_t a_row, int64_t a_col, const grid *b, int64_t b_row,
               int64_t b_col);
bool same_number(any_number a, any_number b); /* with NaN equal to NaN, and -0 not to +0 */

#define EACH_PLACE(g, r, c)                                                                        \
    for (int64_t r = 0; r < (g).rows; r++)                                                         \
        for (int64_t c = 0; c < (g).cols; c++)

/* As cr_assert, which is slow even when it passes. */
#define EXPECT(condition, ...)                                                                     \
    do {                                                                                           \
        if (!(condition))                                                                          \
            cr_assert(false, __VA_ARGS__);                                                         \
    } while (0)

#endif
