/* What elementwise ops give for one element, as constant folding needs it. */
#ifndef PTOGEN_FORMULAS_H
#define PTOGEN_FORMULAS_H

#include "../ir/op.h"

enum { MOST_ARGUMENTS = 3 };

/* An element of a known tensor. An argument that the op lacks has no tensor. */
typedef struct {
    const tensor *tensor;
    int64_t index;
} element_of;

typedef struct formula formula;

/* Null if it has none. That of a reduction joins two elements. */
const formula *formula_for(const op *o);

/* Stores the result as element `index` of `data`. False if it is best left to run time, as a
 * division by 0 is. */
bool apply_formula(const formula *f, const element_of *arguments, dtype dt, void *data,
                   int64_t index);
/* For integers. Null if no expression gives the result. */
const expr *apply_to_expressions(const formula *f, const element_of *arguments, dtype dt);

#endif
