#include "weights.h"

#include "../ir/constant.h"
#include "code.h"
#include "names.h"

#include <pto/core/version.h>
#include <string.h>

enum {
    MOST_IN_ARRAYS = 1 << 20, /* bytes, which take gcc nearly a second */
    LINE_BYTES = 64,
    WORD_BYTES = sizeof(uint64_t)
};

static const char helpers[] =
    "#ifndef PTOGEN_WEIGHTS_1\n"
    "#define PTOGEN_WEIGHTS_1\n"
    "PTOGEN_HELPER int ptogen_are_weights(const char *p, size_t bytes, uint64_t fingerprint)\n"
    "{\n"
    "    return p && (uintptr_t)p % 8 == 0 && !__builtin_memcmp(p, &fingerprint, 8) &&\n"
    "           !__builtin_memcmp(p + (bytes - 8), &fingerprint, 8);\n"
    "}\n"
    "#endif\n\n";

static const char hidden_helper[] =
    "#if defined _WIN32 || defined __CYGWIN__\n"
    "#define PTOGEN_HIDDEN_1\n"
    "#else\n"
    "#define PTOGEN_HIDDEN_1 __attribute__((visibility(\"hidden\")))\n"
    "#endif\n";

/* The linker keeps one of all the sections that have a symbol's name. COFF has no .popsection, so
 * a function comes first there, which makes .text the section that the compiler expects. */
static const char assembler_helpers[] =
    "#ifndef PTOGEN_INCBIN_1\n"
    "#if defined __wasm__\n"
    "#define PTOGEN_OPEN_1(s, n) \".section .rodata.\" s \",\\\"G\\\",@,\" s \",comdat\\n.weak \" "
    "s "
    "\"\\n.hidden \" s \"\\n.type \" s \",@object\\n.size \" s \",\" n\n"
    "#define PTOGEN_CLOSE_1 \".text\"\n"
    "#elif defined __APPLE__\n"
    "#define PTOGEN_OPEN_1(s, n) \".pushsection __TEXT,__const\\n.globl \" s "
    "\"\\n.weak_definition \" s \"\\n.private_extern \" s\n"
    "#define PTOGEN_CLOSE_1 \".popsection\"\n"
    "#elif defined _WIN32 || defined __CYGWIN__\n"
    "__attribute__((used)) static void ptogen_enter_text(void) {}\n"
    "#define PTOGEN_OPEN_1(s, n) \".section .rdata$\" s \",\\\"dr\\\"\\n.linkonce discard\\n.globl "
    "\" s\n"
    "#define PTOGEN_CLOSE_1 \".text\"\n"
    "#else\n"
    "#define PTOGEN_OPEN_1(s, n) \".pushsection .rodata.\" s \",\\\"aG\\\",%progbits,\" s "
    "\",comdat\\n.weak \" s \"\\n.hidden \" s \"\\n.type \" s \",%object\\n.size \" s \",\" n\n"
    "#define PTOGEN_CLOSE_1 \".popsection\"\n"
    "#endif\n"
    "#define PTOGEN_INCBIN_1(s, n, file) __asm__(\".ifndef \" s \"\\n\" PTOGEN_OPEN_1(s, n) "
    "\"\\n.balign 64\\n\" s \":\\n\" \\\n"
    "    \".incbin \\\"\" file \"\\\", 0, \" n \"\\n.org \" s \" + \" n \"\\n\" PTOGEN_CLOSE_1 "
    "\"\\n.endif\")\n"
    "#endif\n\n";

static size_t bytes_of(const tensor *t)
{
    return (size_t)(constant_value(element_count(&t->shape)) * dtype_bytes(t->dtype));
}

static list constants_of(const graph *g)
{
    list all = {0};
    EACH (op, o, g->ops)
        if (result_of(o) && result_of(o)->data)
            append(&all, result_of(o));
    return all;
}

/* The place for the first constant that has these elements, as a reshaped one does. */
static const tensor **first_with_elements(map *seen, const tensor *t)
{
    const uintptr_t key[] = {(uintptr_t)t->data, bytes_of(t), t->dtype};
    return (const tensor **)map_entry(seen, key, sizeof key);
}

int64_t weight_bytes(const graph *g)
{
    const list constants = constants_of(g);
    map seen = {0};
    size_t total = 0;
    EACH (tensor, t, constants) {
        const tensor **first = first_with_elements(&seen, t);
        total += *first ? 0 : bytes_of(t);
        *first = t;
    }
    return (int64_t)total;
}

/* It tells files apart by accident, and is no defence against one that was made to match. */
static uint64_t hashed(uint64_t hash, const void *data, size_t bytes)
{
    for (size_t at = 0; at < bytes; at += WORD_BYTES) {
        uint64_t word = 0;
        if (bytes - at >= WORD_BYTES)
            memcpy(&word, (const char *)data + at, WORD_BYTES);
        else
            memcpy(&word, (const char *)data + at, bytes - at);
        hash = (hash ^ word) * 0x9e3779b97f4a7c15U;
        hash ^= hash >> 29;
    }
    return hash;
}

/* Returns its offset in the image. */
static size_t add_piece(weights *w, const void *data, size_t bytes)
{
    static const char zeros[LINE_BYTES];
    const size_t unit = bytes < LINE_BYTES ? WORD_BYTES : LINE_BYTES;
    const byte_run runs[] = {{zeros, (unit - w->bytes % unit) % unit}, {data, bytes}};
    for (int k = 0; k < COUNT_OF(runs); k++) {
        append(&w->pieces, memcpy(NEW(byte_run), &runs[k], sizeof runs[k]));
        w->bytes += runs[k].bytes;
    }
    return w->bytes - bytes;
}

static void add_to_image(weights *w, tensor *t)
{
    const char *type = type_text(t);
    w->fingerprint = hashed(hashed(w->fingerprint, type, strlen(type)), t->data, bytes_of(t));
    t->c_name = format("(const pto_%s *)(const void *)(ptogen_weights + %zu)", dtype_name(t->dtype),
                       add_piece(w, t->data, bytes_of(t)));
}

/* Whether C and the assembler both take the name between quotes, as it is. */
static bool needs_no_escapes(const char *name)
{
    for (const unsigned char *c = (const unsigned char *)name; *c; c++)
        if (*c < ' ' || strchr("\"\\?", *c))
            return false;
    return true;
}

static weights_home choose_home(const graph *g, const weights *w)
{
    if (w->are_passed)
        return FROM_CALLER;
    if (weight_bytes(g) <= MOST_IN_ARRAYS)
        return IN_ARRAYS;
    return w->header_name && needs_no_escapes(w->header_name) ? BESIDE_HEADER : IN_STRING;
}

void place_weights(graph *g, weights *w)
{
    static const char release[] = "ptogen " PTO_VERSION_STRING " weights\n";
    const list constants = constants_of(g);
    map seen = {0};
    w->home = choose_home(g, w);
    w->fingerprint = hashed(0, release, sizeof release);
    add_piece(w, &w->fingerprint, WORD_BYTES);
    add_piece(w, release, sizeof release);
    EACH (tensor, t, constants) {
        const tensor **first = first_with_elements(&seen, t);
        if (*first)
            t->c_name = (*first)->c_name;
        else if (w->home == IN_ARRAYS)
            t->c_name = format("%s_constant_%d_", function_name_for(g), t_index);
        else
            add_to_image(w, t);
        *first = t;
    }
    add_piece(w, &w->fingerprint, WORD_BYTES);
}

static const char *element_code(const tensor *t, int64_t index)
{
    if (is_half(t->dtype))
        return format("{0x%04x}", (unsigned)element_bits(t, index));
    const char *code = scalar_code(&(operand){.number = element_number(t, index)}, t->dtype);
    return t->dtype == DT_f32 && strpbrk(code, ".e") ? format("%sF", code) : code;
}

/* Starts an array's definition, and returns what ends it. With --dispatch the header is compiled
 * for each target, and those builds share one copy of all but the smallest arrays. */
static const char *start_array(text *out, const graph *g, const char *declaration, size_t bytes)
{
    const char *aligned = bytes / LINE_BYTES < 16 ? "" : format(", aligned(%d)", LINE_BYTES);
    if (!g->options.dispatch || bytes < LINE_BYTES) {
        appendf(out, "__extension__ __attribute__((unused%s)) static const %s =", aligned,
                declaration);
        return ";\n\n";
    }
    appendf(out, "PTOGEN_HIDDEN_1 __attribute__((unused%s)) extern const %s;\n", aligned,
            declaration);
    appendf(out, "#if PTO_BASELINE\n__extension__ const %s =", declaration);
    return ";\n#endif\n\n";
}

static void define_array(text *out, const graph *g, const tensor *t)
{
    const int64_t count = constant_value(element_count(&t->shape));
    appendf(out, "/* %s */\n", comment_text(describe_tensor(t)));
    const char *end =
        start_array(out, g, format("pto_%s %s[]", dtype_name(t->dtype), t->c_name), bytes_of(t));
    appendf(out, " {%s", count ? "" : is_half(t->dtype) ? "{0}" : "0");
    for (int64_t k = 0; k < count; k++)
        appendf(out, "%s%s,", k % 8 ? " " : "\n    ", element_code(t, k));
    appendf(out, "\n}%s", end);
}

static void define_arrays(text *out, const graph *g)
{
    const list constants = constants_of(g);
    map seen = {0};
    EACH (tensor, t, constants) {
        const tensor **first = first_with_elements(&seen, t);
        if (!*first)
            define_array(out, g, t);
        *first = t;
    }
}

/* An octal escape has at most three digits, so a digit may follow it. */
static void append_string_lines(text *out, const byte_run *run)
{
    enum { PER_LINE = 1024 };
    const unsigned char *c = run->data, *end = c + run->bytes;
    while (c < end) {
        char escaped[4 * PER_LINE], *next = escaped;
        for (int k = 0; k < PER_LINE && c < end; k++, c++) {
            if (*c >= ' ' && *c <= '~' && *c != '"' && *c != '\\' && *c != '?') {
                *next++ = (char)*c;
                continue;
            }
            *next++ = '\\';
            for (int shift = 6; shift >= 0; shift -= 3)
                *next++ = (char)('0' + (*c >> shift & 7));
        }
        appendf(out, "\n\"%.*s\"", (int)(next - escaped), escaped);
    }
}

static void define_string(text *out, const graph *g, const weights *w)
{
    const char *end =
        start_array(out, g, format("char %s_weights_[]", function_name_for(g)), w->bytes);
    EACH (byte_run, run, w->pieces)
        append_string_lines(out, run);
    appendf(out, "%s", end);
}

/* The header's own path finds the file however the header was found, and under link-time
 * optimisation. But an assembler takes Windows' backslashes for escapes. */
static void define_inclusion(text *out, const char *name, const weights *w)
{
    const char *file = format("\"%s" WEIGHTS_SUFFIX "\"", w->header_name);
    const char *symbol = format("\"ptogen_weights_%016llx\"", (unsigned long long)w->fingerprint);
    appendf(out, "%s#if !__has_include(%s)\n", assembler_helpers, file);
    appendf(out, "#error %s \"must be beside this header, where ptogen wrote it\"\n", file);
    appendf(out, "#elif defined _WIN32 || defined PTOGEN_WEIGHTS_BY_NAME\n");
    appendf(out, "PTOGEN_INCBIN_1(%s, \"%zu\", %s);\n#else\n", symbol, w->bytes, file);
    appendf(out, "PTOGEN_INCBIN_1(%s, \"%zu\", __FILE__ \"" WEIGHTS_SUFFIX "\");\n#endif\n", symbol,
            w->bytes);
    appendf(out, "PTOGEN_HIDDEN_1 extern const char %s_weights_[] __asm__(%s);\n\n", name, symbol);
}

void define_weights(text *out, const graph *g, const weights *w)
{
    if (g->options.dispatch || w->home == BESIDE_HEADER)
        appendf(out, "%s", hidden_helper);
    if (w->home == IN_ARRAYS) {
        define_arrays(out, g);
        return;
    }
    appendf(out, "#if __BYTE_ORDER__ != %d\n#error \"the weights are in another byte order\"\n",
            __BYTE_ORDER__);
    appendf(out, "#endif\n%s", helpers);
    if (w->home == BESIDE_HEADER)
        define_inclusion(out, function_name_for(g), w);
    else if (w->home == IN_STRING)
        define_string(out, g, w);
}

void emit_weights_pointer(text *out, const graph *g, const weights *w)
{
    if (w->home == IN_ARRAYS)
        return;
    if (w->home != FROM_CALLER)
        appendf(out, "    const char *const ptogen_weights = %s_weights_;\n", function_name_for(g));
    appendf(out, "    PTOGEN_REQUIRE(ptogen_are_weights(ptogen_weights, %zu, 0x%016llxU));\n",
            w->bytes, (unsigned long long)w->fingerprint);
}
