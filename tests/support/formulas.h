/* What each elementwise op should give, from C's own operators and libm. */
#ifndef TESTS_FORMULAS_H
#define TESTS_FORMULAS_H

#include "grid.h"

typedef struct {
    enum dtype dt;
    any_number a, b, c, dst; /* a scalar is b */
} operands;

/* Whether `got` is right for the op, whose name starts with "t". */
bool agrees_with_formula(const char *op, operands in, any_number got);

/* The value itself, for looser checks. */
any_number formula_value(const char *op, operands in);

/* The order of the sorting ops: NaN, then the larger value, then the lower index. */
bool sorts_before(any_number a, int64_t a_index, any_number b, int64_t b_index);

#endif
