/* Prints integer expressions. */
#include "expr.h"

#include <stdlib.h>
#include <string.h>

typedef enum { AS_TEXT, AS_CODE, AS_SIZE } style;

static const char *written(const expr *e, style how);

static const char *atom_written(const atom *a, style how)
{
    static const char *const functions[] = {
        [QUOTIENT] = "floordiv", "ceildiv", "mod", "min", "max"};
    if (how == AS_SIZE)
        return format("ptogen_size(%s)", atom_written(a, AS_CODE));
    /* A model may name an extent "past + 1", which must not read as a sum in a formula. */
    if (how == AS_TEXT && a->is_loose && strpbrk(a->name, "+-*/%"))
        return format("(%s)", a->name);
    if (!a->a)
        return how == AS_CODE && a->c_name ? a->c_name : a->name;
    const char *first = written(a->a, how), *second = written(a->b, how);
    if (how == AS_TEXT && (a->kind == QUOTIENT || a->kind == REMAINDER))
        return format("(%s %s %s)", atom_of(a->a) ? first : format("(%s)", first),
                      a->kind == QUOTIENT ? "//" : "%",
                      atom_of(a->b) || is_constant(a->b) ? second : format("(%s)", second));
    return format("%s%s(%s, %s)", how == AS_CODE ? "ptogen_" : "", functions[a->kind], first,
                  second);
}

static const char *written(const expr *e, style how)
{
    text t = {0};
    for (const term *next = e->terms; next < e->terms + e->count; next++) {
        const bool negative = next->coefficient < 0 && how != AS_SIZE;
        const bool shown = llabs(next->coefficient) != 1 || !next->factors[0];
        appendf(&t, "%s", next == e->terms ? (negative ? "-" : "") : negative ? " - " : " + ");
        if (shown)
            appendf(&t, "%lld%s", llabs(next->coefficient), how == AS_SIZE ? ".0" : "");
        for (int k = 0; k < MAX_FACTORS && next->factors[k]; k++)
            appendf(&t, "%s%s", k || shown ? " * " : "", atom_written(next->factors[k], how));
    }
    return e->count ? t.data : "0";
}

const char *expr_text(const expr *e)
{
    return written(e, AS_TEXT);
}

const char *expr_code(const expr *e)
{
    return written(e, AS_CODE);
}

const char *expr_size_code(const expr *e)
{
    return written(e, AS_SIZE);
}
