/* Integer expressions. Each is a polynomial in atoms, in a canonical form and made only once, so
 * two are equal if their pointers are. One that is too large gives up at `expr_place`. */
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

extern place expr_place;
void forget_exprs(void);

const expr *constant(int64_t value);
const expr *named_atom(atom_kind kind, const char *name, bool nonnegative);
const expr *plus(const expr *a, const expr *b);
const expr *minus(const expr *a, const expr *b);
const expr *times(const expr *a, const expr *b);
/* Division rounds down, and a divisor must be positive. */
const expr *apply_function(atom_kind kind, const expr *a, const expr *b);

bool is_constant(const expr *e);
int64_t constant_value(const expr *e); /* of a constant */
bool equals(const expr *e, int64_t value);
bool is_nonnegative(const expr *e);
bool has_only_symbols(const expr *e);
atom *atom_of(const expr *e); /* null unless it is one bare atom */

/* Null if there is none: a / b with no remainder, and a bound that reads no tensor. */
const expr *exact_quotient(const expr *a, const expr *b);
const expr *upper_bound(const expr *e);

/* e is *factor times the result. */
const expr *primitive_part(const expr *e, int64_t *factor);

#define EACH_ATOM(a, e)                                                                            \
    for (int a##_term = 0; a##_term < (e)->count; a##_term++)                                      \
        for (const atom *const *a##_next = (e)->terms[a##_term].factors, *a = NULL;                \
             a##_next < (e)->terms[a##_term].factors + MAX_FACTORS && (a = *a##_next); a##_next++)

/* As a graph has it, as C, and as a C double that no step of computing it can exceed. */
const char *expr_text(const expr *e);
const char *expr_code(const expr *e);
const char *expr_size_code(const expr *e);

#endif
