#include "code.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { PARALLEL_ELEMENTS = 65536 };

void line(function *f, const char *format, ...)
{
    text t = {0};
    va_list arguments;
    va_start(arguments, format);
    vappendf(&t, format, arguments);
    va_end(arguments);
    const char *written = t.data;
    f->indent -= *written == '}';
    appendf(&f->body, "%*s%s\n", *written == '#' || !*written ? 0 : 4 * f->indent, "", written);
    f->indent += t.length && written[t.length - 1] == '{';
}

static void add_parameter(function *f, const char *declaration, const char *argument)
{
    appendf(&f->parameters, "%s%s", f->parameters.length ? ", " : "", declaration);
    appendf(&f->arguments, "%s%s", f->arguments.length ? ", " : "", argument);
}

const char *number_parameter(function *f, const expr *e)
{
    int k = 0;
    if (!f || is_constant(e))
        return expr_code(e);
    while (k < f->exprs.count && f->exprs.items[k] != e)
        k++;
    if (k == f->exprs.count) {
        append(&f->exprs, e);
        add_parameter(f, format("int64_t n%d", k), expr_code(e));
    }
    return format("n%d", k);
}

const char *address_code(const tensor *t, const expr *offset)
{
    const tensor *base = t->base;
    const char *start = base->output ? base->output->c_name
                        : base->slot
                            ? format("(pto_%s *)slot%d", dtype_name(t->dtype), base->slot->index)
                            : base->c_name;
    offset = offset ? plus(t->offset, offset) : t->offset;
    return equals(offset, 0)
               ? start
               : format(is_constant(offset) || atom_of(offset) ? "%s + %s" : "%s + (%s)", start,
                        expr_code(offset));
}

const char *pointer_parameter(function *f, const tensor *t, const expr *offset, bool writes)
{
    const char *name = format("p%d", f->pointers++);
    add_parameter(f, format("%spto_%s *%s", writes ? "" : "const ", dtype_name(t->dtype), name),
                  address_code(t, offset));
    return name;
}

static const char *listed(function *f, const shape *s)
{
    text t = {0};
    for (int k = 0; k < s->rank; k++)
        appendf(&t, "%s%s", k ? ", " : "", number_parameter(f, s->at[k]));
    return s->rank ? t.data : "1";
}

const char *layout_code(const shape *extents, const shape *strides, function *f)
{
    const tensor t = {.shape = *extents, .strides = *strides};
    const char *sizes = listed(f, extents);
    return is_dense(&t) ? format("pto_dense(%s)", sizes)
                        : format("pto_strided(%d, (int64_t[]){%s}, (int64_t[]){%s})", extents->rank,
                                 sizes, listed(f, strides));
}

const char *layout_parameter(function *f, const shape *extents, const shape *strides)
{
    const char *code = layout_code(extents, strides, f);
    int k = 0;
    while (k < f->layouts.count && strcmp(f->layouts.items[k], code) != 0)
        k++;
    if (k == f->layouts.count) {
        append(&f->layouts, code);
        appendf(&f->preamble, "    const pto_layout l%d = %s;\n", k, code);
    }
    return format("l%d", k);
}

const char *broadcast_layout(function *f, const tensor *t, const shape *extents)
{
    shape strides = {.rank = extents->rank};
    for (int k = 0; k < extents->rank; k++)
        strides.at[extents->rank - 1 - k] = equals(extent_from_end(&t->shape, k), 1)
                                                ? constant(0)
                                                : extent_from_end(&t->strides, k);
    return layout_parameter(f, extents, &strides);
}

shape with_two_axes(shape s)
{
    return s.rank >= 2 ? s : (shape){2, {constant(1), extent_from_end(&s, 0)}};
}

const expr *offset_in(const tensor *t, const shape *coordinates)
{
    const expr *offset = constant(0);
    for (int k = 0; k < coordinates->rank; k++)
        offset = plus(offset, times(coordinates->at[k], t->strides.at[k]));
    return offset;
}

void open_loop(function *f, loop l)
{
    line(f, "for (int64_t %s = 0; %s < %s; %s) {", l.name, l.name, number_parameter(f, l.extent),
         l.step == 1 ? format("%s++", l.name) : format("%s += %lld", l.name, (long long)l.step));
}

const char *open_loops(function *f, const shape *domain, const loop *inner, int count,
                       bool parallel)
{
    const expr *work = element_count(domain);
    text coordinates = {0};
    if (parallel && !(is_constant(work) && constant_value(work) < PARALLEL_ELEMENTS)) {
        text product = {0};
        for (int k = 0; k < domain->rank; k++)
            appendf(&product, "%s%s", k ? " * " : "(int64_t)", number_parameter(f, domain->at[k]));
        line(f, "#ifdef _OPENMP");
        line(f, "#pragma omp parallel for collapse(%d)%s", domain->rank - 2 + count,
             is_constant(work) ? "" : format(" if (%s >= %d)", product.data, PARALLEL_ELEMENTS));
        line(f, "#endif");
    }
    for (int k = 0; k < domain->rank - 2; k++) {
        open_loop(f, (loop){format("b%d", k), domain->at[k], 1});
        appendf(&coordinates, "b%d, ", k);
    }
    for (int k = 0; k < count; k++)
        open_loop(f, inner[k]);
    return string_of(&coordinates);
}

void close_loops(function *f, int indent)
{
    while (f->indent > indent)
        line(f, "}");
}

const char *scalar_code(const operand *s, dtype dt, function *f)
{
    if (s->value)
        return number_parameter(f, s->value);
    if (!is_float(dt))
        return strcmp(s->number, "-9223372036854775808") == 0 ? "INT64_MIN"
               : dt == U64                                    ? format("%sU", s->number)
                                                              : s->number;
    const double value = strtod(s->number, NULL);
    if (!isfinite(dt == F64 ? value : (double)(float)value))
        return isnan(value) ? "NAN" : value < 0 ? "-INFINITY" : "INFINITY";
    return strpbrk(s->number, ".e") ? s->number : format("%s.0", s->number);
}

const char *constant_code(const char *prefix, const char *words, int index)
{
    text t = {0};
    appendf(&t, "%s", prefix);
    for (const char *c = word_at(words, index); *c; c++)
        appendf(&t, "%c", toupper((unsigned char)*c));
    return t.data;
}

/* Nothing in it can end the comment, start another, join lines or turn the text around. */
const char *comment_text(const char *source)
{
    text t = {0};
    for (const unsigned char *c = (const unsigned char *)source; *c; c++) {
        const bool directs = c[0] == 0xe2 && ((c[1] == 0x80 && c[2] >= 0xa8 && c[2] <= 0xae) ||
                                              (c[1] == 0x81 && c[2] >= 0xa6 && c[2] <= 0xa9));
        const bool pairs = (c[0] == '*' && c[1] == '/') || (c[0] == '/' && c[1] == '*') ||
                           (c[0] == '?' && c[1] == '?');
        appendf(&t, pairs ? "%c " : "%c", directs || iscntrl(*c) ? ' ' : *c);
        c += directs ? 2 : 0;
    }
    return string_of(&t);
}

#define RESERVED                                                                                   \
    "auto break case char const continue default do double else enum extern float for goto if "    \
    "inline "                                                                                      \
    "int long register restrict return short signed sizeof static struct switch typedef union "    \
    "unsigned void volatile while asm typeof bool true false alignas alignof constexpr nullptr "   \
    "complex imaginary noreturn and or not xor bitand bitor compl errno stdin stdout stderr "      \
    "linux "                                                                                       \
    "unix i386 vector pixel main memset rank ranks world workspace status plans perm from to "     \
    "batch tokens made freed I"

bool is_reserved(const char *name)
{
    return strstr(" " RESERVED " ", format(" %s ", name));
}

#define IN_LIBC                                                                                    \
    "abs acos asin atan atan2 cbrt ceil copysign cos cosh erf erfc exp exp2 expm1 fabs floor fma " \
    "fmax fmin fmod "                                                                              \
    "gamma hypot j0 j1 jn lgamma log log10 log1p log2 nan pow remainder rint round sin sinh sqrt " \
    "tan tanh "                                                                                    \
    "tgamma trunc y0 y1 yn abort clock div exit free index link printf rand random read remove "   \
    "rename select "                                                                               \
    "signal sync system time wait write"

bool is_in_libc(const char *name)
{
    return strstr(" " IN_LIBC " ", format(" %s ", name));
}

const char *as_c_name(const char *name)
{
    text t = {0};
    for (; *name && t.length < 48; name++)
        if (isalnum((unsigned char)*name) || (t.length && t.data[t.length - 1] != '_'))
            appendf(&t, "%c", isalnum((unsigned char)*name) ? *name : '_');
    const char *stem = copy_of(string_of(&t), t.length - (t.length && t.data[t.length - 1] == '_'));
    return isalpha((unsigned char)*stem) &&
                   !equal_ignoring_case(copy_of(stem, strlen(stem) < 3 ? 0 : 3), "pto")
               ? stem
               : format("t%s%s", *stem ? "_" : "", stem);
}

/* Other names might be macros or types, so they end in an underscore, which none of libc's do. */
static bool is_surely_free(const char *name)
{
    static const char *const ours[] = {"slot", "read"};
    const size_t length = strlen(name);
    for (int k = 0; k < COUNT_OF(ours); k++)
        if (strncmp(name, ours[k], 4) == 0 && isdigit((unsigned char)name[4]))
            return false;
    const bool plain = strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789") == length ||
                       (length <= 2 && strspn(name + 1, "0123456789") == length - 1);
    return plain && !is_reserved(name);
}

const char *identifier_for(const char *name, map *taken)
{
    const char *stem = as_c_name(name);
    const char *result = is_surely_free(stem) ? stem : format("%s_", stem);
    for (size_t k = taken->count; map_get(taken, result); k++)
        result = format("%s_%zu_", stem, k);
    return *map_entry_named(taken, result) = (void *)result;
}
