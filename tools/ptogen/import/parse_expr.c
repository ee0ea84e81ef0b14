#include "parse_expr.h"

#include <ctype.h>
#include <string.h>

enum { MAX_DEPTH = 64 };

typedef struct {
    const char *source, *at;
    place where;
    const name_resolver *names;
    int depth;
} parser;

static bool is_name_part(char c)
{
    return isalnum((unsigned char)c) || c == '_' || c == '.' || c & 0x80;
}

/* A name is bare, or between backticks, where two stand for one. Null if there is none here. */
static const char *take_name(const char **at)
{
    const char *p = *at;
    text name = {0};
    if (*p == '`') {
        for (p++; *p && (*p != '`' || p[1] == '`'); p += 1 + (*p == '`'))
            appendf(&name, "%c", *p);
        *at = p + (*p == '`');
        return *p ? string_of(&name) : NULL;
    }
    while (is_name_part(*p) && !isdigit((unsigned char)**at))
        p++;
    const char *start = *at;
    *at = p;
    return p > start ? copy_of(start, (size_t)(p - start)) : NULL;
}

const char *as_identifier(const char *name)
{
    const char *end = name;
    text t = {0};
    if (*name != '`' && take_name(&end) && !*end)
        return name;
    for (; *name; name++)
        appendf(&t, *name == '`' ? "%c`" : "%c", *name);
    return format("`%s`", string_of(&t));
}

static bool skip(const char **at, char c)
{
    while (isspace((unsigned char)**at))
        ++*at;
    const bool found = **at == c;
    *at += found && c;
    return found;
}

void find_reads(const char *source, list *tensors)
{
    while (*source) {
        const char *before = source, *name = take_name(&source);
        if (name && skip(&source, '['))
            append(tensors, name);
        source += source == before;
    }
}

static const expr *expected(const parser *p, const char *what)
{
    const bool split = !*p->at && strchr(p->source, '(');
    error_at(p->where, "in the expression %s, expected %s %s%s", quoted(p->source), what,
             *p->at ? format("at %s", quoted(p->at)) : "at the end",
             split ? "; inside a list, an expression with a comma needs quotes" : "");
    return NULL;
}

static const expr *parse_sum(parser *p);

static bool parse_arguments(parser *p, char closer, list *arguments)
{
    if (skip(&p->at, closer))
        return true;
    do {
        const expr *e = parse_sum(p);
        if (!e)
            return false;
        append(arguments, e);
    } while (skip(&p->at, ','));
    return skip(&p->at, closer) || expected(p, format("'%c'", closer));
}

static const expr *parse_call(parser *p, const char *name)
{
    const atom_kind kind = equal_ignoring_case(name, "min")   ? MINIMUM
                           : equal_ignoring_case(name, "max") ? MAXIMUM
                                                              : CEILING;
    list arguments = {0};
    if (kind == CEILING && !equal_ignoring_case(name, "ceildiv")) {
        error_at(p->where, "there is no function %s; there are min, max and ceildiv", quoted(name));
        return NULL;
    }
    if (!parse_arguments(p, ')', &arguments))
        return NULL;
    if (arguments.count < 2 || (kind == CEILING && arguments.count > 2)) {
        error_at(p->where, "%s takes two arguments, not %d", name, arguments.count);
        return NULL;
    }
    const expr *result = arguments.items[0];
    for (int k = 1; k < arguments.count; k++)
        result = apply_function(kind, result, arguments.items[k]);
    return result;
}

static const expr *parse_number(parser *p)
{
    const expr *value = constant(0);
    for (; isdigit((unsigned char)*p->at); p->at++)
        value = plus(times(value, constant(10)), constant(*p->at - '0'));
    if (*p->at == '.' &&
        !isdigit((unsigned char)p->at[1 + strspn(p->at + 1, "0")])) /* as JSON writers give */
        p->at += 1 + strspn(p->at + 1, "0");
    return is_name_part(*p->at) ? expected(p, "an integer to end") : value;
}

static const expr *parse_operand(parser *p)
{
    list indices = {0};
    if (skip(&p->at, '(')) {
        const expr *inner = parse_sum(p);
        return !inner || skip(&p->at, ')') ? inner : expected(p, "')'");
    }
    if (isdigit((unsigned char)*p->at))
        return parse_number(p);
    const char *name = take_name(&p->at);
    if (!name)
        return expected(p, "a number or a name");
    if (skip(&p->at, '('))
        return parse_call(p, name);
    if (!skip(&p->at, '['))
        return p->names->symbol(p->names->context, name, p->where);
    return parse_arguments(p, ']', &indices)
               ? p->names->element(p->names->context, name, &indices, p->where)
               : NULL;
}

static const expr *parse_signed(parser *p)
{
    int64_t sign = 1;
    for (bool negates = false; (negates = skip(&p->at, '-')) || skip(&p->at, '+');)
        sign = negates ? -sign : sign;
    const expr *e = parse_operand(p);
    return e ? times(constant(sign), e) : NULL;
}

static const expr *parse_product(parser *p)
{
    const expr *left = parse_signed(p);
    while (left && (skip(&p->at, '*') || skip(&p->at, '/') || skip(&p->at, '%'))) {
        const char sign = p->at[-1];
        p->at += sign == '/' && *p->at == '/';
        const expr *right = parse_signed(p);
        left = !right        ? NULL
               : sign == '*' ? times(left, right)
                             : apply_function(sign == '/' ? QUOTIENT : REMAINDER, left, right);
    }
    return left;
}

static const expr *parse_sum(parser *p)
{
    if (++p->depth > MAX_DEPTH)
        fatal_error(p->where, format("an expression is nested more than %d deep", MAX_DEPTH));
    const expr *left = parse_product(p);
    while (left && (skip(&p->at, '+') || skip(&p->at, '-'))) {
        const bool adds = p->at[-1] == '+';
        const expr *right = parse_product(p);
        left = !right ? NULL : adds ? plus(left, right) : minus(left, right);
    }
    p->depth--;
    return left;
}

const expr *parse_expr(const char *source, place where, const name_resolver *names)
{
    parser p = {source, source, where, names, 0};
    expr_place = where;
    const expr *e = parse_sum(&p);
    return !e || skip(&p.at, 0) ? e : expected(&p, "an operator");
}
