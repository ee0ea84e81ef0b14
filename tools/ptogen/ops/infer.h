/* What the rules of all ops share. Each returns false after reporting an error. */
#ifndef PTOGEN_INFER_H
#define PTOGEN_INFER_H

#include "../passes/passes.h"

#define NAME(o) rules_of[(o)->kind].name

/* As "'x' is f32 [M, 4]". */
const char *describe_tensor(const tensor *t);

/* Gives a result its type, if the op names it. */
bool set_result(op *o, int which, dtype dt, shape s);
bool check_scalar(op *o, operand *scalar, dtype dt);
bool check_rank(const op *o, shape *s, int rank, const char *key);
bool check_window(op *o, shape *offset, const shape *part, const shape *whole);

bool infer_communication(graph *g, op *o);

#endif
