/* Integer expressions, for extents, offsets and ranks. Each is a polynomial in atoms: symbols,
 * elements of tensors, and divisions, minima and maxima of other expressions. They are canonical
 * and interned, so equal expressions have equal pointers. */
#ifndef PTOGEN_EXPR_H
#define PTOGEN_EXPR_H

#include "../support/errors.h"

enum { MAX_FACTORS = 10 };

typedef struct expr expr;

typedef enum { SYMBOL, ELEMENT, QUOTIENT, CEILING, REMAINDER, MINIMUM, MAXIMUM } atom_kind;

typedef struct atom {
    atom_kind kind;
    int id;
    bool nonnegative;  /* never negative */
    bool is_loose;     /* a symbol that may stand for the same extent as another, or a constant */
    const expr *a, *b; /* unless it is a symbol or an element */
    const char *name, *c_name;
    struct op *read; /* of an element */
} atom;

typedef struct {
    int64_t coefficient;
    const atom *factors[MAX_FACTORS]; /* by id, and then null */
} term;

struct expr {
    int count, weight; /* of terms; roughly the length of its text */
    bool reads;        /* whether it depends on an element of a tensor */
    term terms[];
};

/* An expression that grows too large is a fatal error, which is reported here. */
extern place expr_place;
void forget_exprs(void);

const expr *constant(int64_t value);
const expr *named_atom(atom_kind kind, const char *name, bool nonnegative);
const expr *expr_of_atom(const atom *a);
const expr *expr_of_term(const term *t);
const expr *plus(const expr *a, const expr *b);
const expr *minus(const expr *a, const expr *b);
const expr *times(const expr *a, const expr *b);
/* Division rounds down, and a divisor must be positive. */
const expr *apply_function(atom_kind kind, const expr *a, const expr *b);

bool is_division(atom_kind kind);
bool is_constant(const expr *e);
int64_t constant_value(const expr *e); /* of a constant */
bool equals(const expr *e, int64_t value);
bool is_nonnegative(const expr *e);
bool has_only_strict_symbols(const expr *e);
atom *atom_of(const expr *e); /* null unless it is one bare atom */

/* a / b, or null unless it is known to leave no remainder. */
const expr *exact_quotient(const expr *a, const expr *b);

/* Splits e into *factor, the greatest common divisor of its coefficients, times the result. */
const expr *primitive_part(const expr *e, int64_t *factor);

/* Returns the next factor of any term, or null after the last. `*cursor` starts at 0. */
const atom *next_atom(const expr *e, int *cursor);

#define EACH_ATOM(a, e)                                                                            \
    for (int a##_cursor = 0, a##_once = 1; a##_once; a##_once = 0)                                 \
        for (const atom *a = NULL; (a = next_atom(e, &a##_cursor));)

/* The expression as a graph file spells it, and as C. */
const char *expr_text(const expr *e);
const char *expr_code(const expr *e);
/* A C double that bounds every intermediate value, to check for overflow before computing it. */
const char *expr_size_code(const expr *e);

#endif
