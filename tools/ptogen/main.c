#define _XOPEN_SOURCE 700

#include "emit/emit.h"
#include "generate.h"
#include "import/document.h"
#include "import/onnx/onnx.h"
#include "ir/builder.h"
#include "ops/ops.h"
#include "support/files.h"

#include <errno.h>
#include <getopt.h>
#include <pto/core/version.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { FAILED = 1, MISUSED = 2 };

static const char usage[] =
    "usage: ptogen [OPTION...] GRAPH\n"
    "Turns an ONNX model, or a tensor graph in YAML or JSON, into a C header of tile ops.\n"
    "GRAPH may be -.\n"
    "\n"
    "  -o, --output FILE     write here, and only if all goes well; else to standard output\n"
    "  --name NAME           name the function; by default the graph's name, or a model's file\n"
    "  --set SYMBOL=VALUE    make a run-time size a constant; may be repeated\n"
    "  --weights FILE        write the constants here; the function then first takes its bytes\n"
    "  --check               only report errors\n"
    "  --dump-after PASS     give the graph as JSON after read, expand, fuse, schedule or plan\n"
    "  --dot                 give a Graphviz picture of the tensor and tile graphs\n"
    "  --report              give counts, depth, ragged tiles, copies, bytes and multiply-adds\n"
    "  --dispatch            only declare the functions, except in the file that is built for "
    "each\n"
    "                        CPU with PTOGEN_IMPLEMENTATION defined; see docs/dispatch.md\n"
    "  --direct-conv         never use Winograd's method, which has four times the weights\n"
    "  --keep-prints         keep print ops\n"
    "  --split-cube-vector   refuse a scope that mixes matmul and vector ops\n"
    "  --stack BYTES         the most stack for a call, as 65536, 64K or 1M; by default 56K\n"
    "  --schema              give the JSON Schema of a graph file\n"
    "  --onnx-ops            list the ONNX ops that it reads\n"
    "  --help, --version\n";

typedef struct {
    const char *input, *output, *weights; /* a null output is standard output */
    bool only_checks;
    request wanted;
} command;

static _Noreturn void stop(int status, const char *message)
{
    (void)fprintf(stderr, "ptogen: %s\n%s", message,
                  status == MISUSED ? "Try 'ptogen --help'.\n" : "");
    exit(status);
}

static stage stage_named(const char *name)
{
    const int index = index_among(name, STAGE_WORDS);
    if (index < 0)
        stop(MISUSED,
             format("there is no pass %s to dump after; choose from: " STAGE_WORDS, quoted(name)));
    return (stage)index;
}

static int64_t stack_size(const char *written)
{
    enum { LEAST = 8 << 10, MOST = 1 << 30 };
    char *unit = NULL;
    const long long count = strtoll(written, &unit, 10);
    const int found = *unit ? index_among(unit, "K KB KiB M MB MiB") : 0;
    const int shift = !*unit ? 0 : found < 3 ? 10 : 20;
    if (found < 0 || count < 0 || count > MOST >> shift || count << shift < LEAST)
        stop(MISUSED, format("--stack takes a size from 8K to 1024M, not %s", quoted(written)));
    return count << shift;
}

static const char *function_name(const char *written)
{
    if (!is_usable_name(written))
        stop(MISUSED, format("--name takes a name in ASCII, not %s", quoted(written)));
    return written;
}

/* A model's symbol may itself have an equals sign. */
static void add_setting(list *settings, const char *written)
{
    const char *sign = strrchr(written, '=');
    char *end = NULL;
    const long long value = sign ? strtoll(sign + 1, &end, 10) : 0;
    if (!sign || end == sign + 1 || *end || value <= -(1LL << 44) || value >= 1LL << 44)
        stop(MISUSED, format("--set takes SYMBOL=INTEGER, under 2^44, not %s", quoted(written)));
    setting *s = NEW(setting);
    *s = (setting){.name = copy_of(written, (size_t)(sign - written)), .value = value};
    EACH (const setting, earlier, *settings)
        if (equal(earlier->name, s->name))
            stop(MISUSED, format("--set names %s twice", quoted(s->name)));
    append(settings, s);
}

static _Noreturn void list_onnx_ops(void)
{
#ifdef PTOGEN_ONNX
    exit(fputs(onnx_op_table(), stdout) < 0);
#else
    stop(FAILED, NO_ONNX);
#endif
}

static command read_command(int argc, char **argv)
{
    static const struct option known[] = {{"output", required_argument, NULL, 'o'},
                                          {"name", required_argument, NULL, 'N'},
                                          {"set", required_argument, NULL, 'S'},
                                          {"onnx-ops", no_argument, NULL, 'X'},
                                          {"weights", required_argument, NULL, 'w'},
                                          {"check", no_argument, NULL, 'c'},
                                          {"dump-after", required_argument, NULL, 'd'},
                                          {"dot", no_argument, NULL, 'g'},
                                          {"report", no_argument, NULL, 'r'},
                                          {"dispatch", no_argument, NULL, 'D'},
                                          {"direct-conv", no_argument, NULL, 'C'},
                                          {"keep-prints", no_argument, NULL, 'p'},
                                          {"split-cube-vector", no_argument, NULL, 's'},
                                          {"stack", required_argument, NULL, 'k'},
                                          {"schema", no_argument, NULL, 'j'},
                                          {"help", no_argument, NULL, 'h'},
                                          {"version", no_argument, NULL, 'v'},
                                          {0}};
    command c = {0};
    int products = 0;
    for (int key = 0; (key = getopt_long(argc, argv, "o:h", known, NULL)) != -1;) {
        products += strchr("cdgr", key) != NULL;
        switch (key) {
        case 'o': c.output = equal(optarg, "-") ? NULL : optarg; break;
        case 'w': c.weights = optarg; break;
        case 'N': c.wanted.options.name = function_name(optarg); break;
        case 'S': add_setting(&c.wanted.options.settings, optarg); break;
        case 'X': list_onnx_ops();
        case 'c': c.only_checks = true; break;
        case 'd': c.wanted.product = AS_DUMP, c.wanted.dump_after = stage_named(optarg); break;
        case 'g': c.wanted.product = AS_PICTURE; break;
        case 'r': c.wanted.product = AS_REPORT; break;
        case 'D': c.wanted.options.dispatch = true; break;
        case 'C': c.wanted.options.direct_conv = true; break;
        case 'p': c.wanted.options.keep_prints = true; break;
        case 's': c.wanted.options.split_cube_vector = true; break;
        case 'k': c.wanted.options.stack_bytes = stack_size(optarg); break;
        case 'j': exit(fputs(schema_json(all_ops), stdout) < 0);
        case 'h': exit(fputs(usage, stdout) < 0);
        case 'v': exit(puts("ptogen " PTO_VERSION_STRING) < 0);
        default: stop(MISUSED, "bad options");
        }
    }
    if (products > 1)
        stop(MISUSED, "give only one of --check, --dump-after, --dot and --report");
    if (c.weights && (!*c.weights || equal(c.weights, "-")))
        stop(MISUSED, "--weights takes the name of a file");
    if (optind != argc - 1)
        stop(MISUSED, optind == argc ? "no graph was given" : "give one graph");
    c.input = argv[optind];
    return c;
}

/* The input may be a pipe, so the buffer grows until a read leaves it short. */
static const char *read_file(const char *path, size_t *bytes)
{
    FILE *file = equal(path, "-") ? stdin : fopen(path, "rb");
    struct stat found;
    if (!file || fstat(fileno(file), &found) != 0)
        stop(FAILED, format("cannot read %s: %s", path, strerror(errno)));
    const size_t limit =
        is_model(path, ungetc(getc(file), file)) ? MAX_MODEL_BYTES : MAX_FILE_BYTES;
    const bool is_too_large = found.st_size > (off_t)limit;
    const char *data = "";
    *bytes = 0;
    for (size_t size = (size_t)found.st_size + (1 << 16); !is_too_large && *bytes <= limit;
         size *= 4) {
        size = size < limit ? size : limit;
        char *larger = memcpy(allocate(size + 1), data, *bytes);
        *bytes += fread(larger + *bytes, 1, size + 1 - *bytes, file);
        data = larger;
        if (*bytes <= size)
            break;
    }
    if (ferror(file))
        stop(FAILED, format("cannot read %s: %s", path, strerror(errno)));
    if (is_too_large || *bytes > limit)
        stop(FAILED, format("%s is larger than the limit of %zu MiB%s", path, (limit + 1) >> 20,
                            limit == MAX_MODEL_BYTES ? "; save its weights as external data" : ""));
    (void)fclose(file);
    return data;
}

/* The file that the weights go to, if they need one. */
static const char *weights_path(const command *c)
{
    if (c->weights || !is_ordinary_file(c->output) || is_link(c->output))
        return c->weights;
    return c->wanted.product == AS_HEADER ? format("%s" WEIGHTS_SUFFIX, c->output) : NULL;
}

static void check_paths(const command *c)
{
    if (is_one_file(c->input, c->output) || is_one_file(c->input, weights_path(c)))
        stop(MISUSED, "the output would replace the graph");
    if (is_one_file(c->output, c->weights))
        stop(MISUSED, "the header and the weights need a file each");
}

static void write_result(const command *c, const char *result, const weights *w)
{
    output_file files[] = {{weights_path(c), w->pieces}, {c->output, {0}}};
    const bool has_weights = w->home == BESIDE_HEADER || w->home == FROM_CALLER;
    const byte_run whole = {result, strlen(result)};
    append(&files[1].content, &whole);
    const output_file *failed = write_files(files + !has_weights, 1 + has_weights);
    if (failed)
        stop(FAILED, format("cannot write %s: %s", failed->path ? failed->path : "the output",
                            strerror(errno)));
}

int main(int argc, char **argv)
{
    command c = read_command(argc, argv);
    /* --check writes nothing, so any name serves, and spares it making the weights into text. */
    const char *header = c.only_checks ? "unwritten" : weights_path(&c) ? c.output : NULL;
    weights w = {.are_passed = c.weights, .header_name = header ? file_name_of(header) : NULL};
    c.wanted.weights = &w;
    size_t bytes = 0;
    check_paths(&c);
    const char *source = read_file(c.input, &bytes);
    const char *result =
        generate(strcmp(c.input, "-") == 0 ? STANDARD_INPUT : c.input, source, bytes, c.wanted);
    if (result && !c.only_checks)
        write_result(&c, result, &w);
    release_all();
    return result ? 0 : FAILED;
}
