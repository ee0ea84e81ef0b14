/* Pass 5: writes the header. Conditions that read no tensor are checked before anything is written,
 * and the others just before their op. */
#include "code.h"

typedef struct {
    graph *g;
    const char *name;
    text functions;
    map by_content, guarded, checked;
    int function_count;
    function early, main;
    list dispatches;
} emitter;

static const char helpers[] =
    "#ifndef PTOGEN_HELPERS_1\n"
    "#define PTOGEN_HELPERS_1\n"
    "/* No size or offset reaches this, so no sum or product of them overflows. */\n"
    "#define PTOGEN_MOST 0x1p44\n"
    "#define PTOGEN_REQUIRE(condition) do { if (!(condition)) return PTO_BAD_ARGUMENT; } while "
    "(0)\n"
    "#define PTOGEN_TRY(call) do { const pto_status status = (call); if (status) return status; } "
    "while (0)\n"
    "#define PTOGEN_HELPER static inline __attribute__((unused))\n"
    "PTOGEN_HELPER int64_t ptogen_min(int64_t a, int64_t b) { return a < b ? a : b; }\n"
    "PTOGEN_HELPER int64_t ptogen_max(int64_t a, int64_t b) { return a > b ? a : b; }\n"
    "PTOGEN_HELPER int64_t ptogen_floordiv(int64_t a, int64_t b) { return a / b - (a % b < 0); }\n"
    "PTOGEN_HELPER int64_t ptogen_ceildiv(int64_t a, int64_t b) { return a / b + (a % b > 0); }\n"
    "PTOGEN_HELPER int64_t ptogen_mod(int64_t a, int64_t b) { return a % b + (a % b < 0 ? b : 0); "
    "}\n"
    "PTOGEN_HELPER int64_t ptogen_lines(int64_t bytes) { return (bytes + 63) / 64 * 64; }\n"
    "PTOGEN_HELPER double ptogen_size(int64_t a) { return a < 0 ? -(double)a : a ? (double)a : 1; "
    "}\n"
    "PTOGEN_HELPER void ptogen_zero(void *p, int64_t bytes) { if (bytes > 0) __builtin_memset(p, "
    "0, (size_t)bytes); }\n"
    "#endif\n";

static bool is_new(map *seen, const void *key, size_t bytes)
{
    void **found = map_entry(seen, key, bytes);
    return !*found && (*found = seen);
}

static void check(emitter *e, const expr *value, bool is_zero);

/* Makes sure that an expression can be computed. */
static void guard(emitter *e, const expr *value)
{
    if (is_constant(value) || !is_new(&e->guarded, &value, sizeof(void *)))
        return;
    EACH_ATOM (a, value) {
        if (!a->a)
            continue;
        guard(e, a->a);
        guard(e, a->b);
        if (a->kind < MINIMUM)
            check(e, minus(a->b, constant(1)), false);
    }
    if (!atom_of(value))
        line(value->reads ? &e->main : &e->early, "PTOGEN_REQUIRE(%s < PTOGEN_MOST);",
             expr_size_code(value));
}

static void check(emitter *e, const expr *value, bool is_zero)
{
    const uintptr_t key[] = {(uintptr_t)value, is_zero};
    if (is_constant(value) || !is_new(&e->checked, key, sizeof key))
        return;
    guard(e, value);
    line(value->reads ? &e->main : &e->early, "PTOGEN_REQUIRE(%s %s 0);", expr_code(value),
         is_zero ? "==" : ">=");
}

static void guard_tensor(emitter *e, const tensor *t)
{
    const expr *count = constant(1);
    for (int k = 0; k < t->shape.rank; k++)
        count = equals(t->shape.at[k], 0) ? count : times(count, t->shape.at[k]);
    guard(e, count);
    guard(e, t->offset);
}

static void guard_op(emitter *e, const op *o)
{
    const list exprs = exprs_of(o);
    expr_place = o->where;
    EACH (condition, c, o->conditions)
        check(e, c->value, c->is_zero);
    EACH (const expr, value, exprs)
        guard(e, value);
    EACH (tensor, t, o->out)
        guard_tensor(e, t);
}

static void describe_op(emitter *e, const op *o)
{
    text inputs = {0};
    for (int k = 0; k < o->in.count && k < 8; k++) {
        const operand *in = o->in.items[k];
        appendf(&inputs, "%s%s", k ? ", " : "",
                in->tensor   ? in->tensor->name
                : in->number ? in->number
                             : expr_text(in->value));
    }
    const char *what = o->kind == OP_READ
                           ? atom_of(o->element)->name
                           : format("%s%s%s(%s%s)", o->out.count ? result_of(o)->name : "",
                                    o->out.count ? " = " : "", rules_of[o->kind].name,
                                    string_of(&inputs), o->in.count > 8 ? ", ..." : "");
    line(
        &e->main, "/* line %d: %s */", o->where.line,
        comment_text(format("%s%s%s%s", what, o->scope ? format(", in scope %s", o->scope->id) : "",
                            o->label ? ": " : "", o->label ? o->label : "")));
}

static void call_shared(emitter *e, step *s)
{
    function f = {.indent = 1};
    (s->is_nest ? write_nest : write_matmul)(&f, s);
    if (f.returns_status)
        line(&f, "return PTO_OK;");
    const char *world = f.returns_status ? "world, " : "";
    const char *rest = format("(%s%s)\n{\n%s%s}\n\n", f.returns_status ? "pto_world *world, " : "",
                              string_of(&f.parameters), string_of(&f.preamble), string_of(&f.body));
    void **name = map_entry_named(&e->by_content, rest);
    if (!*name) {
        *name = (void *)format("%s_%s_%d_", e->name, s->is_nest ? "nest" : "matmul",
                               e->function_count++);
        appendf(&e->functions, "static inline %s %s%s", f.returns_status ? "pto_status" : "void",
                (const char *)*name, rest);
    }
    line(&e->main, f.returns_status ? "PTOGEN_TRY(%s(%s%s));" : "%s(%s%s);", (const char *)*name,
         world, string_of(&f.arguments));
}

static void write_step(emitter *e, step *s)
{
    const op *first = s->ops.items[0];
    line(&e->main, "%s", "");
    EACH (op, o, s->ops)
        describe_op(e, o);
    EACH (op, o, s->ops)
        guard_op(e, o);
    if (s->has_softmax && s->ops.count == 1)
        check(e, minus(constant(s->tile[1]), extent_from_end(&s->domain, 0)), false);
    if (s->is_nest || first->kind == OP_MATMUL)
        call_shared(e, s);
    else
        write_calls(&e->main, s);
}

/* No helper is named as a user's tensor can be. */
static void name_things(emitter *e)
{
    graph *g = e->g;
    map taken = {0};
    int reads = 0;
    e->name = as_c_name(g->name);
    e->name = is_reserved(e->name) || is_in_libc(e->name) ? format("%s_graph", e->name) : e->name;
    *map_entry_named(&taken, format("%s_accepts_", e->name)) =
        *map_entry_named(&taken, format("%s_run_", e->name)) = e;
    for (int k = 0; k < g->steps.count; k++)
        *map_entry_named(&taken, format("%s_nest_%d_", e->name, k)) =
            *map_entry_named(&taken, format("%s_matmul_%d_", e->name, k)) = e;
    EACH (tensor, t, g->inputs)
        t->c_name = identifier_for(t->name, &taken);
    EACH (output, out, g->outputs)
        out->c_name = identifier_for(out->name, &taken);
    EACH (atom, symbol, g->symbols)
        symbol->c_name = identifier_for(symbol->name, &taken);
    atom_of(g->rank)->c_name = "rank";
    atom_of(g->ranks)->c_name = "ranks";
    EACH (op, o, g->ops) {
        if (o->kind == OP_READ)
            atom_of(o->element)->c_name = format("read%d", reads++);
        if (o->kind == OP_DISPATCH) {
            o->plan = e->dispatches.count;
            append(&e->dispatches, o);
        }
    }
}

typedef enum { DECLARED, PASSED, SILENCED } usage;

static void add_name(text *t, usage how, const char *type, const char *name)
{
    if (how == SILENCED)
        appendf(t, "%s(void)%s", t->length ? ", " : "", name);
    else
        appendf(t, "%s%s%s", t->length ? ", " : "", how == DECLARED ? type : "", name);
}

/* The arguments of the graph's function, or with no `tensors` only its symbols. */
static const char *arguments(const graph *g, usage how, const char *world_type, bool tensors)
{
    text t = {0};
    if (g->communicates && world_type)
        add_name(&t, how, world_type, "world");
    if (g->communicates && !world_type) {
        add_name(&t, how, "int64_t ", "rank");
        add_name(&t, how, "int64_t ", "ranks");
    }
    for (int k = 0; tensors && k < g->inputs.count; k++) {
        const tensor *in = g->inputs.items[k];
        add_name(&t, how,
                 format("%spto_%s *",
                        in->inout || in->symmetric || in->dtype == SIGNAL ? "" : "const ",
                        dtype_name(in->dtype)),
                 in->c_name);
    }
    for (int k = 0; tensors && k < g->outputs.count; k++) {
        const output *out = g->outputs.items[k];
        add_name(&t, how, format("pto_%s *", dtype_name(out->tensor->dtype)), out->c_name);
    }
    EACH (atom, symbol, g->symbols)
        add_name(&t, how, "int64_t ", symbol->c_name);
    if (tensors)
        add_name(&t, how, "void *", "workspace");
    return t.length ? t.data : how == DECLARED ? "void" : how == SILENCED ? "(void)0" : "";
}

static const char *slot_bytes(const slot *s)
{
    return format("ptogen_lines(%s)", expr_code(times(constant(s->factor), s->unit)));
}

static const char *ranks_preamble(const graph *g)
{
    return g->communicates ? "    const int64_t rank = pto_rank(world), ranks = pto_ranks(world);\n"
                           : "";
}

static void write_workspace(text *out, const emitter *e)
{
    const graph *g = e->g;
    appendf(out,
            "/* The bytes of workspace that it needs. 0 if that is none, or if it would refuse "
            "these sizes. */\n");
    appendf(out, "PTOGEN_HELPER size_t %s_workspace(%s)\n{\n%s", e->name,
            arguments(g, DECLARED, "const pto_world *", false), ranks_preamble(g));
    appendf(out, "    if (%s_accepts_(%s) != PTO_OK)\n        return 0;\n    return %s", e->name,
            arguments(g, PASSED, NULL, false), g->slots.count ? "(size_t)(63" : "0");
    EACH (slot, s, g->slots)
        appendf(out, "\n        + %s", slot_bytes(s));
    appendf(out, "%s;\n}\n\n", g->slots.count ? ")" : "");
}

static const char *config_of(const op *o)
{
    const tensor *x = input_of(o, 0);
    return format("(pto_moe_config){(int)(%s), (int)(%s), %s, PTO_DTYPE_ID(%s), %s, (int)(%s)}",
                  expr_code(o->experts), expr_code(input_of(o, 1)->shape.at[1]),
                  expr_code(x->shape.at[1]), dtype_name(x->dtype), expr_code(o->max_tokens),
                  expr_code(o->shared_ranks));
}

static void write_heap(text *out, const emitter *e)
{
    const graph *g = e->g;
    appendf(out,
            "/* The heap that it takes while it runs, beside the caller's own blocks. "
            "*/\nPTOGEN_HELPER size_t %s_heap(int64_t ranks",
            e->name);
    EACH (atom, symbol, g->symbols)
        appendf(out, ", int64_t %s", symbol->c_name);
    appendf(out,
            ")\n{\n    const int64_t rank = 0;\n    if (%s_accepts_(%s) != PTO_OK)\n        return "
            "0;\n    return 0",
            e->name, arguments(g, PASSED, NULL, false));
    EACH (op, o, e->dispatches)
        appendf(out, "\n        + pto_moe_heap_bytes((&%s), (int)ranks)", config_of(o));
    appendf(out, ";\n}\n\n");
}

static void write_run(text *out, const emitter *e)
{
    const graph *g = e->g;
    appendf(out, "static inline pto_status %s_run_(%s%s)\n{\n%s", e->name,
            e->dispatches.count ? "pto_moe *plans, " : "",
            arguments(g, DECLARED, "pto_world *", true), ranks_preamble(g));
    EACH (slot, s, g->slots) {
        if (s_index == 0)
            appendf(out, "    void *const slot0 = workspace ? (char *)workspace + (0 - "
                         "(uintptr_t)workspace) %% 64 : NULL;\n    PTOGEN_REQUIRE(slot0);\n");
        else
            appendf(out, "    void *const slot%d = (char *)slot%d + %s;\n", s_index, s_index - 1,
                    slot_bytes(g->slots.items[s_index - 1]));
    }
    appendf(out, "    %s%s;\n%s    return PTO_OK;\n}\n\n", arguments(g, SILENCED, "", true),
            g->communicates ? ", (void)rank, (void)ranks" : "", string_of(&e->main.body));
}

/* A rank that stops early ends the world, so that its peers do not wait for it. */
static void write_entry(text *out, const emitter *e)
{
    const graph *g = e->g;
    appendf(out,
            "/* Tensors are dense and row-major, and no output may overlap another buffer.\n *\n");
    EACH (tensor, t, g->inputs)
        appendf(out, " *   %-5s %s: %s\n",
                t->symmetric || t->dtype == SIGNAL ? "heap"
                : t->inout                         ? "inout"
                                                   : "in",
                t->c_name, comment_text(type_text(t)));
    EACH (output, p, g->outputs)
        appendf(out, " *   out   %s: %s\n", p->c_name, comment_text(type_text(p->tensor)));
    appendf(out, " */\nPTOGEN_HELPER pto_status %s(%s)\n{\n%s", e->name,
            arguments(g, DECLARED, "pto_world *", true), ranks_preamble(g));
    appendf(out, "    pto_status status = %s_accepts_(%s);\n", e->name,
            arguments(g, PASSED, NULL, false));
    if (e->dispatches.count)
        appendf(out, "    pto_moe plans[%d];\n    int made = 0;\n", e->dispatches.count);
    EACH (op, o, e->dispatches)
        appendf(
            out,
            "    if (status == PTO_OK)\n        status = pto_moe_init(&plans[%d], world, (&%s));\n "
            "   "
            "made += status == PTO_OK;\n",
            o->plan, config_of(o));
    appendf(out, "    if (status == PTO_OK)\n        status = %s_run_(%s%s);\n", e->name,
            e->dispatches.count ? "plans, " : "", arguments(g, PASSED, "", true));
    if (g->communicates)
        appendf(out,
                "    if (status != PTO_OK)\n        status = pto_world_abort(world, status, \"%s: "
                "%%s\", status == PTO_BAD_ARGUMENT ?\n"
                "            \"a size, an offset or a rank is out of range\" : "
                "pto_world_error(world));\n",
                e->name);
    if (e->dispatches.count)
        appendf(
            out,
            "    while (made > 0) {\n        const pto_status freed = "
            "pto_moe_free(&plans[--made]);\n        status = status ? status : freed;\n    }\n");
    appendf(out, "    return status;\n}\n");
}

const char *emit(graph *g)
{
    emitter e = {.g = g, .early = {.indent = 1}, .main = {.indent = 1}};
    text out = {0};
    name_things(&e);
    EACH (atom, symbol, g->symbols)
        line(&e.early, "PTOGEN_REQUIRE(%sptogen_size(%s) < PTOGEN_MOST);",
             symbol->nonnegative ? format("%s >= 0 && ", symbol->c_name) : "", symbol->c_name);
    guard_op(&e, &g->prologue);
    EACH (tensor, t, g->inputs)
        guard_tensor(&e, t);
    EACH (step, s, g->steps)
        write_step(&e, s);
    EACH (slot, s, g->slots)
        guard(&e, times(constant(s->factor), s->unit));

    appendf(&out, "/* The graph %s, made by ptogen. Edit the graph, not this file. */\n",
            comment_text(g->name));
    appendf(&out, "#ifndef PTOGEN_GRAPH_%s\n#define PTOGEN_GRAPH_%s\n\n", e.name, e.name);
    appendf(&out, "%s#include <pto/pto.h>\n%s\n#include <math.h>\n\n%s\n",
            e.dispatches.count ? "#include <pto/moe.h>\n" : "",
            g->communicates ? "#include <pto/shmem.h>\n" : "", helpers);
    appendf(&out, "%s", string_of(&e.functions));
    appendf(&out,
            "static inline pto_status %s_accepts_(%s)\n{\n    %s;\n%s    return PTO_OK;\n}\n\n",
            e.name, arguments(g, DECLARED, NULL, false), arguments(g, SILENCED, NULL, false),
            string_of(&e.early.body));
    write_run(&out, &e);
    write_workspace(&out, &e);
    if (e.dispatches.count)
        write_heap(&out, &e);
    write_entry(&out, &e);
    appendf(&out, "\n#endif\n");
    return out.data;
}
