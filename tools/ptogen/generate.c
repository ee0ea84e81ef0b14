#include "generate.h"

#include "passes/passes.h"

static const char *run_passes(const node *document, request wanted)
{
    static void (*const passes[])(graph *) = {[AFTER_EXPAND] = expand, fuse, plan};
    graph *g = read_graph(document, wanted.options);
    const char *as_read = NULL;
    if (!g)
        return NULL;
    for (int after = AFTER_READ; after <= AFTER_PLAN; after++) {
        if (passes[after])
            passes[after](g);
        verify(g, (stage)after);
        if (wanted.product == AS_DUMP && wanted.dump_after == after)
            return dump_json(g, (stage)after);
        if (after == AFTER_READ && wanted.product >= AS_PICTURE)
            as_read = (wanted.product == AS_PICTURE ? draw_graph : describe_graph)(g, AFTER_READ);
    }
    const char *header = emit(g);
    if (wanted.product == AS_PICTURE)
        return format("digraph ptogen {\n  graph [fontname=Helvetica]; node [shape=box, "
                      "fontname=Helvetica];\n  edge [fontname=Helvetica, fontsize=10];\n%s%s}\n",
                      as_read, draw_graph(g, AFTER_PLAN));
    return wanted.product == AS_REPORT ? format("%s%s", as_read, describe_graph(g, AFTER_PLAN))
                                       : header;
}

const char *generate(const char *path, const char *source, size_t bytes, request wanted)
{
    start_errors(path, source, bytes);
    if (setjmp(on_fatal_error))
        return NULL;
    const char *result = run_passes(read_document(source, bytes), wanted);
    return error_count() ? NULL : result;
}
