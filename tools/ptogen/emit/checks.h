/* Writes the run-time checks of a graph, each only once. */
#ifndef PTOGEN_CHECKS_H
#define PTOGEN_CHECKS_H

#include "function.h"

typedef struct {
    function *early; /* gets the checks that read no tensor, and runs before anything is written */
    function *late;  /* gets the others, just before their op */
    map guarded, checked;
} checker;

/* Checks that computing an expression neither overflows nor divides by zero. */
void guard_expr(checker *c, const expr *value);
void guard_tensor(checker *c, const tensor *t);
/* Checks an op's conditions, and guards its expressions and results. */
void guard_op(checker *c, const op *o);

#endif
