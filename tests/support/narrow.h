/* The values in grids of any dtype, the storage dtypes included, and what rounding to one gives.
 *
 * A grid's columns count elements, and `col` here counts values, two to a 4-bit pair. Minifloats
 * are worked out by libm from the OCP's definitions, and rounded by a search of all their values.
 */
#ifndef TESTS_NARROW_H
#define TESTS_NARROW_H

#include "grid.h"

/* In the order of the library's PTO_CAST_RINT to PTO_CAST_ODD. */
enum rounding { TIES_TO_EVEN, TIES_AWAY, DOWNWARDS, UPWARDS, TOWARDS_ZERO, TO_ODD };

bool is_storage(enum dtype dt);
bool is_minifloat(enum dtype dt);
int values_per_element(enum dtype dt);
int64_t values_in_row(const grid *g);

/* The finite range of one value. */
any_number least_value(enum dtype dt);
any_number most_value(enum dtype dt);

/* `bits` are those of one value of a storage dtype. */
any_number decode_narrow(enum dtype dt, unsigned bits);
unsigned encode_narrow(enum dtype dt, any_number exact);

any_number value_at(const grid *g, int64_t row, int64_t col);
void set_value(const grid *g, int64_t row, int64_t col, any_number exact);

/* What x becomes in an integer dtype or a storage dtype. Integers clamp, and NaN gives them 0. */
any_number rounded_to(enum dtype dt, any_number x, enum rounding mode, bool saturate);

/* Of the block of 32 values that holds `col`: the value of largest magnitude, the negative one of a
 * tie, or NaN if any is not finite. */
any_number block_extreme(const grid *g, int64_t row, int64_t col);

/* The E8M0 scale for such an extreme, and its value. */
int mx_scale(enum dtype dt, any_number extreme, bool nv_rule);
any_number decode_e8m0(any_number scale);

/* The sum over k of the scaled values of a and b, and of their magnitudes. */
typedef struct {
    any_number sum, size;
} mx_sum;
mx_sum mx_product_at(const grid *a, const grid *sa, const grid *b, const grid *sb, bool transposed,
                     int64_t row, int64_t col);

/* The same for factors with float scales, where b is N x K. */
any_number block_product_at(const grid *a, const grid *sa, const grid *b, const grid *sb,
                            int64_t row, int64_t col);
/* The same for pto_tmatmul_packed, without its bias. */
any_number packed_product_at(const grid *a, const grid *b, int64_t row, int64_t col);

#define EACH_VALUE(g, r, c)                                                                        \
    for (int64_t r = 0; r < (g).rows; r++)                                                         \
        for (int64_t c = 0; c < values_in_row(&(g)); c++)

#endif
