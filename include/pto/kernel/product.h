/* A matrix product whose operands have passed their checks: d = a * b, plus c if `adds`. */
#ifndef PTO_KERNEL_PRODUCT_H_
#define PTO_KERNEL_PRODUCT_H_

#include "../core/panel.h"
#include "math/arithmetic.h"

/* The forms: b is K x N, b is N x K, or a is one row. */
enum { PTO_BY_MATRIX_, PTO_BY_TRANSPOSE_, PTO_ROW_BY_MATRIX_ };

typedef struct {
    pto_operand_ d, a, b;
    PTO_LOCAL char *c; /* not const, or gcc warns that d is read when there is no c */
    ptrdiff_t c_stride_bytes;
    bool adds;
    int form;
} pto_product_;

#endif
