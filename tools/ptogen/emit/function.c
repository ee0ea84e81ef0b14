#include "function.h"

#include "code.h"

enum { PARALLEL_ELEMENTS = 65536 }; /* fewer are not worth starting threads for */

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
    append_item(&f->parameters, declaration);
    append_item(&f->arguments, argument);
}

const char *number_parameter(function *f, const expr *e)
{
    int k = 0;
    if (is_constant(e))
        return expr_code(e);
    while (k < f->exprs.count && f->exprs.items[k] != e)
        k++;
    if (k == f->exprs.count) {
        append(&f->exprs, e);
        add_parameter(f, format("int64_t n%d", k), expr_code(e));
    }
    return format("n%d", k);
}

const char *scalar_parameter(function *f, const operand *s, dtype dt)
{
    return s->value ? number_parameter(f, s->value) : scalar_code(s, dt);
}

const char *pointer_parameter(function *f, const tensor *t, const expr *offset, bool writes)
{
    const char *name = format("p%d", f->pointers++);
    add_parameter(f, format("%spto_%s *%s", writes ? "" : "const ", dtype_name(t->dtype), name),
                  address_code(t, offset));
    return name;
}

const char *layout_parameter(function *f, const shape *extents, const shape *strides)
{
    const char *code = layout_code(f, extents, strides);
    int k = 0;
    while (k < f->layouts.count && !equal(f->layouts.items[k], code))
        k++;
    if (k == f->layouts.count) {
        append(&f->layouts, code);
        appendf(&f->preamble, "    const pto_layout l%d = %s;\n", k, code);
    }
    return format("l%d", k);
}

void open_loop(function *f, loop l)
{
    line(f, "for (int64_t %s = 0; %s < %s; %s) {", l.name, l.name, number_parameter(f, l.extent),
         l.step == 1 ? format("%s++", l.name) : format("%s += %lld", l.name, (long long)l.step));
}

void open_loops(function *f, const schedule *s, int first, int end)
{
    for (int k = first; k < end; k++)
        open_loop(f, s->loops[k]);
}

void close_loops(function *f, int indent)
{
    while (f->indent > indent)
        line(f, "}");
}

void parallel_pragma(function *f, const schedule *s)
{
    const expr *work = element_count(&s->domain);
    text product = {0};
    if (is_constant(work) && constant_value(work) < PARALLEL_ELEMENTS)
        return;
    for (int k = 0; k < s->domain.rank; k++)
        appendf(&product, "%s%s", k ? " * " : "(int64_t)", number_parameter(f, s->domain.at[k]));
    line(f, "#ifdef _OPENMP");
    line(f, "#pragma omp parallel for collapse(%d)%s", s->independent_loops,
         is_constant(work) ? "" : format(" if (%s >= %d)", product.data, PARALLEL_ELEMENTS));
    line(f, "#endif");
}

const char *outer_coordinates(const schedule *s)
{
    text t = {0};
    for (int axis = 0; axis < s->domain.rank - 1; axis++)
        if (axis != s->row_axis)
            appendf(&t, "b%d, ", axis);
    return string_of(&t);
}
