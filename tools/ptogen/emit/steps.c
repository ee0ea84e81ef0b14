#include "steps.h"

#include "../ir/constant.h"
#include "names.h"
#include "nest.h"

#include <string.h>

typedef struct {
    graph_code code;
    checker checks;
    map function_names; /* by the text of the function */
} emitter;

static void emit_comment(emitter *e, const op *o)
{
    text inputs = {0};
    for (int k = 0; k < o->in.count && k < 8; k++) {
        const operand *in = o->in.items[k];
        appendf(&inputs, "%s%s", k ? ", " : "",
                in->tensor   ? in->tensor->name
                : in->number ? in->number
                             : expr_text(in->value));
    }
    const char *what = o->element ? atom_of(o->element)->name
                                  : format("%s%s%s(%s%s)", o->out.count ? result_of(o)->name : "",
                                           o->out.count ? " = " : "", o->def->name,
                                           string_of(&inputs), o->in.count > 8 ? ", ..." : "");
    line(
        &e->code.run, "/* line %d: %s */", o->where.line,
        comment_text(format("%s%s%s%s", what, o->scope ? format(", in scope %s", o->scope->id) : "",
                            o->label ? ": " : "", o->label ? o->label : "")));
}

static void emit_body(function *f, const step *s)
{
    const op *first = s->ops.items[0];
    if (s->kind == LOOP_NEST)
        emit_nest(f, s);
    else if (s->kind == OWN_LOOPS)
        first->def->emit_loops(f, first, &s->schedule);
    else if (first->def->emit_calls)
        first->def->emit_calls(f, first);
}

function trial_emit(const step *s)
{
    function f = {.indent = 1};
    emit_body(&f, s);
    return f;
}

/* Calls a function for the step, and defines it unless an earlier step has the same. */
static void emit_as_function(emitter *e, const step *s)
{
    const op *first = s->ops.items[0];
    function f = {.indent = 1};
    emit_body(&f, s);
    if (f.returns_status)
        line(&f, "return PTO_OK;");
    const char *definition =
        format("(%s%s)\n{\n%s%s}\n\n", f.returns_status ? "pto_world *world, " : "",
               string_of(&f.parameters), string_of(&f.preamble), string_of(&f.body));
    const char **name = (const char **)map_entry_named(&e->function_names, definition);
    if (!*name) {
        *name = format("%s_%s_%zu_", e->code.name, s->kind == LOOP_NEST ? "nest" : first->def->name,
                       e->function_names.count - 1);
        appendf(&e->code.definitions, "static inline %s %s%s",
                f.returns_status ? "pto_status" : "void", *name, definition);
    }
    line(&e->code.run, f.returns_status ? "PTOGEN_TRY(%s(world, %s));" : "%s(%s);", *name,
         string_of(&f.arguments));
}

static const char *element_code(const tensor *t, int64_t index)
{
    if (is_half(t->dtype))
        return format("{0x%04x}", (unsigned)element_bits(t, index));
    const char *code = scalar_code(&(operand){.number = element_number(t, index)}, t->dtype);
    return t->dtype == DT_f32 && strpbrk(code, ".e") ? format("%sF", code) : code;
}

static void define_constant(text *out, const tensor *t)
{
    const int64_t count = constant_value(element_count(&t->shape));
    appendf(out, "/* %s */\nstatic const pto_%s %s[%s", comment_text(describe_tensor(t)),
            dtype_name(t->dtype), t->c_name, count ? "] = {" : "1];\n\n");
    for (int64_t k = 0; k < count; k++)
        appendf(out, "%s%s%s", k % 8 ? " " : "\n    ", element_code(t, k),
                k + 1 < count ? "," : "\n};\n\n");
}

static void emit_step(emitter *e, const step *s)
{
    const tensor *result = result_of(s->ops.items[0]);
    line(&e->code.run, "%s", "");
    EACH (op, o, s->ops)
        emit_comment(e, o);
    EACH (op, o, s->ops)
        guard_op(&e->checks, o);
    if (result && result->data) {
        define_constant(&e->code.definitions, result);
        line(&e->code.run, "(void)%s;", result->c_name);
    }
    if (s->kind == LIBRARY_CALLS)
        emit_body(&e->code.run, s);
    else
        emit_as_function(e, s);
}

graph_code emit_steps(const graph *g)
{
    emitter e = {.code = {function_name_for(g->name), .accepts.indent = 1, .run.indent = 1}};
    e.checks = (checker){.early = &e.code.accepts, .late = &e.code.run};
    EACH (atom, symbol, g->symbols)
        line(&e.code.accepts, "PTOGEN_REQUIRE(%sptogen_size(%s) < PTOGEN_MOST);",
             symbol->nonnegative ? format("%s >= 0 && ", symbol->c_name) : "", symbol->c_name);
    guard_op(&e.checks, &g->prologue);
    EACH (tensor, t, g->inputs)
        guard_tensor(&e.checks, t);
    EACH (step, s, g->steps)
        emit_step(&e, s);
    EACH (slot, s, g->slots)
        guard_expr(&e.checks, times(constant(s->factor), s->unit));
    return e.code;
}
