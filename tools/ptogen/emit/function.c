#include "function.h"

#include "code.h"

enum { SPILL_ALIGNMENT = 256 }; /* as in ptogen_spill_start; PTO_ALIGN may be up to this */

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
    if (is_constant(e) && (!f->schedule->is_generic || equals(e, 0) || equals(e, 1)))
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

const char *declare_tiles(function *f, const char *name, dtype dt, int64_t rows, int64_t columns,
                          const char *flags, int count)
{
    const int64_t bytes = dtype_bytes(dt) * rows * columns,
                  unit = f->schedule->spills ? SPILL_ALIGNMENT : 64;
    const int64_t padded =
        (bytes + unit - 1) / unit * unit + unit; /* the valid region follows the elements */
    const char *type = format("PTO_TILE_%s(%s, %lld, %lld%s%s)", flags ? "EX" : "DYN",
                              dtype_name(dt), (long long)rows, (long long)columns,
                              flags ? ", PTO_DYNAMIC | " : "", flags ? flags : "");
    if (f->schedule->spills) {
        line(f, "%s *const %s = (void *)(own + %lld);", type, name, (long long)f->tile_footprint);
        line(f, "_Static_assert(sizeof *%s <= %lld, \"PTO_ALIGN is too large for ptogen\");", name,
             (long long)padded);
    } else {
        line(f, "%s %s%s;", type, name, count > 1 ? format("[%d]", count) : "");
    }
    f->tile_bytes += count * bytes;
    f->tile_footprint += count * padded;
    return f->schedule->spills || count > 1 ? name : format("&%s", name);
}

void open_loop(function *f, loop l)
{
    const char *end = number_parameter(f, l.extent);
    if (l.outer_name)
        end = format("ptogen_min(%s + %lld, %s)", l.outer_name, (long long)l.outer_step, end);
    line(f, "for (int64_t %s = %s; %s%s < %s; %s) {", l.name, l.outer_name ? l.outer_name : "0",
         l.runs_once ? format("%s == 0 || ", l.name) : "", l.name, end,
         l.step == 1 ? format("%s++", l.name) : format("%s += %lld", l.name, (long long)l.step));
}

void open_loops(function *f, int first, int end)
{
    for (int k = first; k < end; k++)
        open_loop(f, f->schedule->loops[k]);
}

void close_loops(function *f, int indent)
{
    while (f->indent > indent)
        line(f, "}");
}

static void emit_parallel_pragma(function *f)
{
    const schedule *s = f->schedule;
    text work = {0};
    for (int k = 0; k < s->domain.rank; k++)
        appendf(&work, "%s%s", k ? " * " : "(int64_t)", number_parameter(f, s->domain.at[k]));
    line(f, "#ifdef _OPENMP");
    line(f, "#pragma omp parallel for collapse(%d)%s%s", s->independent_loops,
         s->spills ? " num_threads(ptogen_threads())" : "",
         is_constant(element_count(&s->domain)) && !s->is_generic
             ? ""
             : format(" if (%s >= %lld)", work.data, (long long)s->parallel_from));
    line(f, "#endif");
}

void open_independent_loops(function *f)
{
    const schedule *s = f->schedule;
    if (s->parallel_from)
        emit_parallel_pragma(f);
    open_loops(f, 0, s->independent_loops);
    if (s->spills)
        line(f, "char *const own = spill%s;",
             s->parallel_from
                 ? format(" + (int64_t)ptogen_thread() * %lld", (long long)s->tile_bytes)
                 : "");
}

const char *outer_coordinates(const schedule *s)
{
    text t = {0};
    for (int axis = 0; axis < s->domain.rank - 1; axis++)
        if (axis != s->row_axis)
            appendf(&t, "b%d, ", axis);
    return string_of(&t);
}
