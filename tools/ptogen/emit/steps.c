#include "steps.h"

#include "names.h"
#include "nest.h"

typedef struct {
    const graph *g;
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
        &e->code.run, "/* %s: %s */", comment_text(place_text(o->where)),
        comment_text(format("%s%s%s%s", what, o->scope ? format(", in scope %s", o->scope->id) : "",
                            o->label ? ": " : "", o->label ? o->label : "")));
}

static void emit_body(function *f, const step *s)
{
    const op *first = s->ops.items[0];
    if (s->kind == LOOP_NEST)
        emit_nest(f, s);
    else if (s->kind == OWN_LOOPS)
        first->def->emit_loops(f, first);
    else if (first->def->emit_calls)
        first->def->emit_calls(f, first);
}

function trial_emit(const step *s, const schedule *plan)
{
    function f = {.indent = 1, .schedule = plan};
    emit_body(&f, s);
    return f;
}

/* Returns a statement that calls a function for the step, which is defined unless an earlier step
 * has the same. It is never inlined, so that the frames of two steps cannot add up. */
static const char *call_of_step(emitter *e, const step *s, const schedule *plan)
{
    const op *first = s->ops.items[0];
    function f = trial_emit(s, plan);
    if (f.returns_status)
        line(&f, "return PTO_OK;");
    const char *definition =
        format("(%s%s%s)\n{\n%s%s}\n\n", f.returns_status ? "pto_world *world, " : "",
               string_of(&f.parameters), plan->spills ? ", char *spill" : "",
               string_of(&f.preamble), string_of(&f.body));
    const char **name = (const char **)map_entry_named(&e->function_names, definition);
    if (!*name) {
        *name = format("%s_%s_%zu_", e->code.name, s->kind == LOOP_NEST ? "nest" : first->def->name,
                       e->function_names.count - 1);
        appendf(&e->code.definitions, "PTOGEN_STEP %s %s%s",
                f.returns_status ? "pto_status" : "void", *name, definition);
    }
    return format(f.returns_status ? "PTOGEN_TRY(%s(world, %s%s));" : "%s(%s%s);", *name,
                  string_of(&f.arguments), plan->spills ? ", spill" : "");
}

/* A graph with no slots may be called with no workspace. If a step then cannot keep to the budget,
 * the call is refused where that budget is known to matter: with --stack, and in WebAssembly. */
static void emit_call_of_step(emitter *e, const step *s)
{
    function *run = &e->code.run;
    const schedule *other = e->g->slots.count ? NULL : s->without_workspace;
    const bool is_over = other && other->stack_bytes > stack_budget(e->g);
    if (is_over && e->g->options.stack_bytes) {
        e->code.needs_workspace = true;
        other = NULL;
    }
    e->code.needs_workspace_in_wasm |= is_over;
    if (s->for_few_rows) {
        line(run, "if (%s < %d)", expr_code(extent_from_end(&s->domain, 1)), PACKING_ROWS);
        line(run, "    %s", call_of_step(e, s, s->for_few_rows));
    }
    if (other) {
        line(run, "%sif (spill)", s->for_few_rows ? "else " : "");
        line(run, "    %s", call_of_step(e, s, &s->schedule));
    }
    if (other || s->for_few_rows)
        line(run, "else");
    line(run, "%s%s", other || s->for_few_rows ? "    " : "",
         call_of_step(e, s, other ? other : &s->schedule));
}

static void emit_step(emitter *e, const step *s)
{
    line(&e->code.run, "%s", "");
    EACH (op, o, s->ops)
        emit_comment(e, o);
    EACH (op, o, s->ops)
        guard_op(&e->checks, o);
    if (!has_own_function(s))
        emit_body(&e->code.run, s);
    else
        emit_call_of_step(e, s);
}

graph_code emit_steps(const graph *g)
{
    emitter e = {.g = g,
                 .code = {function_name_for(g), .needs_workspace = g->slots.count > 0,
                          .accepts.indent = 1, .run.indent = 1}};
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
