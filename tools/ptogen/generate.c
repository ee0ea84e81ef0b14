#include "generate.h"

#include "emit/emit.h"
#include "import/import.h"
#include "import/onnx/onnx.h"
#include "ops/ops.h"
#include "passes/passes.h"

#include <string.h>

static const char *describe(const graph *g, stage after, product wanted)
{
    return wanted == AS_PICTURE  ? draw_graph(g, after)
           : wanted == AS_REPORT ? describe_graph(g, after, all_ops)
                                 : "";
}

static const char *header_of(graph *g, weights *w)
{
    name_in_c(g);
    place_weights(g, w);
    return emit_header(g, w);
}

static const char *run_passes(graph *g, request wanted)
{
    static void (*const passes[])(graph *) = {[AFTER_EXPAND] = expand,
                                              [AFTER_FUSE] = fuse,
                                              [AFTER_SCHEDULE] = schedule_steps,
                                              [AFTER_PLAN] = plan};
    /* The dump after fuse shows each nest's tile, so it waits for the schedule. */
    const stage dump_at = wanted.dump_after == AFTER_FUSE ? AFTER_SCHEDULE : wanted.dump_after;
    const char *as_read = describe(g, AFTER_READ, wanted.product);
    for (stage after = AFTER_READ; after <= AFTER_PLAN; after++) {
        if (passes[after])
            passes[after](g);
        if (error_count())
            return NULL;
        verify(g, after);
        if (wanted.product == AS_DUMP && after == dump_at)
            return dump_json(g, wanted.dump_after);
    }
    if (wanted.product == AS_HEADER)
        return header_of(g, wanted.weights ? wanted.weights : NEW(weights));
    const char *as_planned = describe(g, AFTER_PLAN, wanted.product);
    if (wanted.product == AS_PICTURE)
        return format("digraph ptogen {\n  graph [fontname=Helvetica]; node [shape=box, "
                      "fontname=Helvetica];\n  edge [fontname=Helvetica, fontsize=10];\n%s%s}\n",
                      as_read, as_planned);
    return format("%s%s", as_read, as_planned);
}

const char *compile_graph(graph *g, request wanted)
{
    const char *result = run_passes(g, wanted);
    return error_count() ? NULL : result;
}

bool is_model(const char *path, int first_byte)
{
    const char *dot = path ? strrchr(path, '.') : NULL;
    return first_byte == MODEL_FIRST_BYTE || (dot && equal_ignoring_case(dot, ".onnx"));
}

/* Otherwise these would be taken for YAML in a wrong encoding. */
static void refuse_other_formats(const char *path)
{
    const char *dot = path ? strrchr(path, '.') : NULL;
    if (dot && index_among(dot + 1, "pt pth pt2 ckpt safetensors h5 keras pb tflite gguf ort") >= 0)
        fatal_error(WHOLE_FILE, "this is not an ONNX model or a graph; export the model to ONNX");
}

static graph *read_any(const char *path, const char *source, size_t bytes, options chosen)
{
    if (!is_model(path, bytes ? *source : 0)) {
        refuse_other_formats(path);
        return read_graph(read_document(source, bytes), chosen);
    }
#ifdef PTOGEN_ONNX
    return import_model(source, bytes, path && !equal(path, STANDARD_INPUT) ? path : NULL, chosen);
#else
    fatal_error(WHOLE_FILE, NO_ONNX);
#endif
}

const char *generate(const char *path, const char *source, size_t bytes, request wanted)
{
    start_errors(path);
    if (setjmp(on_fatal_error))
        return NULL;
    graph *g = read_any(path, source, bytes, wanted.options);
    return g ? compile_graph(g, wanted) : NULL;
}
