/* Writes the header: its helpers, the graph's functions, and the functions around them. */
#include "emit.h"
#include "names.h"
#include "steps.h"

#include <string.h>

/* A freestanding compiler need not have <math.h>. */
static const char special_floats[] = "#if __has_include(<math.h>)\n"
                                     "#include <math.h>\n"
                                     "#elif !defined INFINITY\n"
                                     "#define INFINITY __builtin_inff()\n"
                                     "#define NAN __builtin_nanf(\"\")\n"
                                     "#endif\n";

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

/* Headers from different releases may share a file, so a set of helpers never changes. */
static const char more_helpers[] =
    "#ifndef PTOGEN_HELPERS_2\n"
    "#define PTOGEN_HELPERS_2\n"
    "#define PTOGEN_STEP static __attribute__((noinline, unused))\n"
    "/* Each thread that a step with tiles in the workspace runs on has its own part of it. */\n"
    "#ifdef _OPENMP\n"
    "#include <omp.h>\n"
    "#ifndef PTOGEN_THREADS\n"
    "#define PTOGEN_THREADS 64\n"
    "#endif\n"
    "PTOGEN_HELPER int ptogen_threads(void) { return (int)ptogen_min(omp_get_max_threads(), "
    "PTOGEN_THREADS); }\n"
    "PTOGEN_HELPER int ptogen_thread(void) { return omp_get_thread_num(); }\n"
    "PTOGEN_HELPER int64_t ptogen_spill_bytes(int64_t each) { return 255 + PTOGEN_THREADS * each; "
    "}\n"
    "#else\n"
    "PTOGEN_HELPER int ptogen_thread(void) { return 0; }\n"
    "PTOGEN_HELPER int64_t ptogen_spill_bytes(int64_t each) { return 255 + each; }\n"
    "#endif\n"
    "PTOGEN_HELPER char *ptogen_spill_start(void *p) { return p ? (char *)p + (0 - (uintptr_t)p) % "
    "256 : NULL; }\n"
    "PTOGEN_HELPER int ptogen_is_addressable(int64_t bytes) { return (double)bytes <= "
    "(double)PTRDIFF_MAX; }\n"
    "#endif\n";

static const char gather_helpers[] = "#ifndef PTOGEN_HELPERS_3\n"
                                     "#define PTOGEN_HELPERS_3\n"
                                     "PTOGEN_HELPER int ptogen_is_index(int64_t index, int64_t "
                                     "count) { return index >= 0 && index < count; }\n"
                                     "PTOGEN_HELPER void ptogen_copy_row(void *to, int64_t i, "
                                     "const void *from, int64_t j, int64_t bytes)\n"
                                     "{\n"
                                     "    if (bytes > 0)\n"
                                     "        __builtin_memcpy((char *)to + i * bytes, (const char "
                                     "*)from + j * bytes, (size_t)bytes);\n"
                                     "}\n"
                                     "#endif\n";

void name_in_c(graph *g)
{
    const char *name = function_name_for(g);
    map taken = {0};
    int reads = 0;
    EACH (op, o, g->ops)
        if (o->element)
            atom_of(o->element)->c_name = format("read%d", reads++);
    EACH (tensor, t, g->inputs)
        t->c_name = identifier_for(t->name, name, &taken);
    EACH (output, out, g->outputs)
        out->c_name = identifier_for(out->name, name, &taken);
    EACH (atom, symbol, g->symbols)
        symbol->c_name = identifier_for(symbol->name, name, &taken);
}

/* A list of arguments is written with their types, as a call passes them, or cast to void. */
typedef enum { DECLARED, PASSED, SILENCED } usage;

static void add_name(text *t, usage how, const char *type, const char *name)
{
    if (how == SILENCED)
        appendf(t, "%s(void)%s", t->length ? ", " : "", name);
    else
        appendf(t, "%s%s%s", t->length ? ", " : "", how == DECLARED ? type : "", name);
}

/* The arguments of the graph's function, or without `tensors` only its symbols. A graph that
 * communicates takes a world of `world_type`, or if that is null the numbers rank and ranks. */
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
                        in->inout || in->symmetric || in->dtype == DT_signal ? "" : "const ",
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

/* As C. The slots come first, from a multiple of 64, and then the tiles that steps spill. */
static const char *workspace_bytes(const graph *g)
{
    text t = {0};
    appendf(&t, "%d", g->slots.count ? 63 : 0);
    EACH (slot, s, g->slots)
        appendf(&t, "\n        + %s", slot_bytes(s));
    if (g->spill_bytes)
        appendf(&t, "\n        + ptogen_spill_bytes(%lld)", (long long)g->spill_bytes);
    return t.data;
}

static void emit_accepts(text *out, const graph *g, const graph_code *code)
{
    appendf(out, "static inline pto_status %s_accepts_(%s)\n{\n    %s;\n%s", code->name,
            arguments(g, DECLARED, NULL, false), arguments(g, SILENCED, NULL, false),
            string_of(&code->accepts.body));
    if (g->slots.count || g->spill_bytes)
        appendf(out, "    PTOGEN_REQUIRE(ptogen_is_addressable(%s));\n", workspace_bytes(g));
    appendf(out, "    return PTO_OK;\n}\n\n");
}

/* Writes the head of a function that users call. With --dispatch it is also declared in `api`. */
static void emit_public_head(text *out, text *api, const graph *g, const char *type,
                             const char *name, const char *declared, const char *passed)
{
    appendf(api, "%s %s(%s);\n", type, name, declared);
    if (g->options.dispatch)
        appendf(out, "PTO_DISPATCH(%s, %s, (%s), (%s))\n", type, name, declared, passed);
    else
        appendf(out, "PTOGEN_HELPER %s %s(%s)\n", type, name, declared);
}

static void emit_workspace(text *out, text *api, const graph *g, const graph_code *code)
{
    appendf(out, "/* The bytes of workspace that it needs. 0 if that is none, or if it would "
                 "refuse these sizes. */\n");
    emit_public_head(out, api, g, "size_t", format("%s_workspace", code->name),
                     arguments(g, DECLARED, "const pto_world *", false),
                     arguments(g, PASSED, "", false));
    appendf(out, "{\n%s", ranks_preamble(g));
    appendf(
        out,
        "    if (%s_accepts_(%s) != PTO_OK)\n        return 0;\n    return (size_t)(%s);\n}\n\n",
        code->name, arguments(g, PASSED, NULL, false), workspace_bytes(g));
}

static void emit_heap(text *out, text *api, const graph *g, const graph_code *code)
{
    appendf(out, "/* The heap that it takes while it runs, beside the caller's own blocks. */\n");
    emit_public_head(out, api, g, "size_t", format("%s_heap", code->name),
                     strstr(arguments(g, DECLARED, NULL, false), "int64_t ranks"),
                     strstr(arguments(g, PASSED, NULL, false), "ranks"));
    appendf(out,
            "{\n    const int64_t rank = 0;\n    if (%s_accepts_(%s) != PTO_OK)\n        return "
            "0;\n    return 0",
            code->name, arguments(g, PASSED, NULL, false));
    EACH (op, o, g->moe_plans)
        appendf(out, "\n        + pto_moe_heap_bytes((&%s), (int)ranks)", o->def->moe_config(o));
    appendf(out, ";\n}\n\n");
}

static void emit_weights_bytes(text *out, text *api, const graph *g, const graph_code *code,
                               const weights *w)
{
    appendf(out, "/* The size of its file of weights. */\n");
    emit_public_head(out, api, g, "size_t", format("%s_weights_bytes", code->name), "void", "");
    appendf(out, "{\n    return %zu;\n}\n\n", w->bytes);
}

static void emit_workspace_pointers(text *out, const graph *g, const graph_code *code)
{
    const char *next = "workspace";
    if (code->needs_workspace)
        appendf(out, "    PTOGEN_REQUIRE(workspace);\n");
    else if (code->needs_workspace_in_wasm)
        appendf(out, "#ifdef __wasm__\n    PTOGEN_REQUIRE(workspace);\n#endif\n");
    EACH (slot, s, g->slots) {
        appendf(out, "    void *const slot%d = %s;\n", s_index,
                s_index ? next : "(char *)workspace + (0 - (uintptr_t)workspace) % 64");
        next = format("(char *)slot%d + %s", s_index, slot_bytes(s));
    }
    if (g->spill_bytes)
        appendf(out, "    char *const spill = ptogen_spill_start(%s);\n", next);
}

static void emit_run(text *out, const graph *g, const graph_code *code, const weights *w)
{
    appendf(out, "static inline pto_status %s_run_(%s%s%s)\n{\n%s", code->name,
            w->home == FROM_CALLER ? "const char *ptogen_weights, " : "",
            g->moe_plans.count ? "pto_moe *plans, " : "",
            arguments(g, DECLARED, "pto_world *", true), ranks_preamble(g));
    emit_weights_pointer(out, g, w);
    emit_workspace_pointers(out, g, code);
    appendf(out, "    %s%s;\n%s    return PTO_OK;\n}\n\n", arguments(g, SILENCED, "", true),
            g->communicates ? ", (void)rank, (void)ranks" : "", string_of(&code->run.body));
}

/* A rank that stops early ends the world, so that its peers do not wait for it. */
static void emit_entry(text *out, text *api, const graph *g, const graph_code *code,
                       const weights *w)
{
    const bool takes_weights = w->home == FROM_CALLER;
    const char *weights_argument = takes_weights ? "ptogen_weights, " : "";
    appendf(out,
            "/* Tensors are dense and row-major, and no output may overlap another buffer.\n *\n");
    EACH (tensor, t, g->inputs)
        appendf(out, " *   %-5s %s: %s\n",
                t->symmetric || t->dtype == DT_signal ? "heap"
                : t->inout                            ? "inout"
                                                      : "in",
                t->c_name, comment_text(type_text(t)));
    EACH (output, p, g->outputs)
        appendf(out, " *   out   %s: %s\n", p->c_name, comment_text(type_text(p->tensor)));
    appendf(out, " */\n");
    emit_public_head(out, api, g, "pto_status", code->name,
                     format("%s%s", takes_weights ? "const void *ptogen_weights, " : "",
                            arguments(g, DECLARED, "pto_world *", true)),
                     format("%s%s", weights_argument, arguments(g, PASSED, "", true)));
    appendf(out, "{\n%s", ranks_preamble(g));
    appendf(out, "    pto_status status = %s_accepts_(%s);\n", code->name,
            arguments(g, PASSED, NULL, false));
    if (g->moe_plans.count)
        appendf(out, "    pto_moe plans[%d];\n    int made = 0;\n", g->moe_plans.count);
    EACH (op, o, g->moe_plans)
        appendf(
            out,
            "    if (status == PTO_OK)\n        status = pto_moe_init(&plans[%d], world, (&%s));\n "
            "   "
            "made += status == PTO_OK;\n",
            o->moe_plan, o->def->moe_config(o));
    appendf(out, "    if (status == PTO_OK)\n        status = %s_run_(%s%s%s);\n", code->name,
            weights_argument, g->moe_plans.count ? "plans, " : "", arguments(g, PASSED, "", true));
    if (g->communicates)
        appendf(out,
                "    if (status != PTO_OK)\n        status = pto_world_abort(world, status, \"%s: "
                "%%s\", status == PTO_BAD_ARGUMENT ?\n"
                "            \"a size, an offset or a rank is out of range\" : "
                "pto_world_error(world));\n",
                code->name);
    if (g->moe_plans.count)
        appendf(
            out,
            "    while (made > 0) {\n        const pto_status freed = "
            "pto_moe_free(&plans[--made]);\n        status = status ? status : freed;\n    }\n");
    appendf(out, "    return status;\n}\n");
}

/* With --dispatch, most files see only the declarations. */
static const char *behind_declarations(const graph *g, const char *api, const char *definitions)
{
    return format("#include <pto/%s.h>\n\n#ifdef __cplusplus\nextern \"C\" {\n#endif\n%s"
                  "#ifdef __cplusplus\n}\n#endif\n\n"
                  "#ifdef PTOGEN_IMPLEMENTATION\n#include <pto/dispatch.h>\n%s#endif\n",
                  g->communicates ? "shmem" : "core", api, definitions);
}

const char *emit_header(const graph *g, const weights *w)
{
    const graph_code code = emit_steps(g);
    text out = {0}, api = {0};
    appendf(&out, "%s#include <pto/pto.h>\n%s\n%s\n%s\n",
            g->moe_plans.count ? "#include <pto/moe.h>\n" : "",
            g->communicates ? "#include <pto/shmem.h>\n" : "", special_floats, helpers);
    appendf(&out, "%s%s\n", more_helpers, gather_helpers);
    define_weights(&out, g, w);
    appendf(&out, "%s", string_of(&code.definitions));
    emit_accepts(&out, g, &code);
    emit_run(&out, g, &code, w);
    emit_workspace(&out, &api, g, &code);
    if (g->moe_plans.count)
        emit_heap(&out, &api, g, &code);
    if (w->home == FROM_CALLER)
        emit_weights_bytes(&out, &api, g, &code, w);
    emit_entry(&out, &api, g, &code, w);
    return format("/* The graph %s, made by ptogen. Edit the graph, not this file. */\n"
                  "#ifndef PTOGEN_GRAPH_%s\n#define PTOGEN_GRAPH_%s\n\n%s\n#endif\n",
                  comment_text(g->name), code.name, code.name,
                  g->options.dispatch ? behind_declarations(g, api.data, out.data) : out.data);
}
