/* Builds a model's graph: its inputs, then each node by the function in its family's table. */
#include "../../ir/builder.h"
#include "build.h"
#include "families.h"
#include "onnx.h"

#include <string.h>

typedef struct {
    graph *g;
    const onnx_model *model;
    map values;  /* named_values; one whose node failed has no tensor */
    map symbols; /* expressions */
} importer;

static void define(importer *im, const char *name, tensor *t, bool is_bool, place where)
{
    named_value **v = (named_value **)map_entry_named(&im->values, name);
    if (*v) {
        error_at(where, "%s is defined twice", quoted(name));
        return;
    }
    *v = NEW(named_value);
    **v = (named_value){t, is_bool};
}

static void import_initialiser(importer *im, const onnx_value *v)
{
    const place where = {.subject = format("the initialiser %s", quoted(v->name))};
    if (v->data) /* or else no node reads it */
        define(im, v->name,
               add_constant(im->g, v->name, onnx_dtype(v->type), constant_shape(v->extents),
                            v->data, where),
               v->type == ONNX_BOOL, where);
}

/* An extent with no name gets one from its input and axis, as "x_0". */
static const expr *extent_of(importer *im, const onnx_value *v, int axis)
{
    const char *name = v->symbols[axis];
    if (v->extents.at[axis] >= 0)
        return constant(v->extents.at[axis]);
    if (!*name || equal(name, "?"))
        name = format("%s_%d", v->name, axis);
    void **symbol = map_entry_named(&im->symbols, name);
    if (!*symbol)
        *symbol = (void *)add_symbol(im->g, name, true);
    if (atom_of(*symbol)) /* exporters often give one extent several names */
        atom_of(*symbol)->is_loose = true;
    return *symbol;
}

static void import_input(importer *im, const onnx_value *v)
{
    const named_value *initialiser = map_get(&im->values, v->name);
    input_spec spec = {.name = v->name,
                       .dtype = onnx_dtype(v->type),
                       .where = {.subject = format("the input %s", quoted(v->name))}};
    if (initialiser && initialiser->tensor && initialiser->tensor->data)
        return;
    if (!v->has_shape)
        fatal_error(spec.where, "it has no shape; the model must give at least its number of axes");
    expr_place = spec.where;
    for (; spec.shape.rank < v->extents.count; spec.shape.rank++)
        spec.shape.at[spec.shape.rank] = extent_of(im, v, spec.shape.rank);
    define(im, v->name, add_graph_input(im->g, spec), v->type == ONNX_BOOL, spec.where);
}

/* False if one is undefined, or comes from a node that failed. */
static bool find_inputs(const importer *im, onnx_node *n)
{
    named_value *inputs = allocate((size_t)n->input_count * sizeof *inputs);
    n->inputs = inputs;
    EACH (const char, name, n->source->inputs) {
        const named_value *v = map_get(&im->values, name);
        if (!*name)
            continue;
        if (!v)
            return error_at(n->where, "it reads %s, which no input or earlier node gives",
                            quoted(name));
        if (!v->tensor)
            return false;
        inputs[name_index] = *v;
    }
    return true;
}

static bool lower_node(onnx_node *n)
{
    if (setjmp(n->on_error))
        return false;
    expr_place = n->where;
    n->gives_bool = input_is_bool(n, 0);
    set_output(n, 0, n->op->import(n));
    for (int k = 0; k < n->output_count; k++)
        if (wants_output(n, k) && !n->outputs[k])
            refuse(n, "its output number %d is not supported", k + 1);
    return true;
}

static void import_node(importer *im, const model_node *source)
{
    onnx_node n = {.g = im->g,
                   .opset = im->model->opset,
                   .op = onnx_op_for(source),
                   .source = source,
                   .where = {.subject = source->label},
                   .input_count = source->inputs.count,
                   .output_count = source->outputs.count,
                   .outputs = allocate((size_t)source->outputs.count * sizeof(void *))};
    const bool is_imported = find_inputs(im, &n) && lower_node(&n);
    EACH (const char, name, source->outputs) {
        tensor *t = is_imported ? n.outputs[name_index] : NULL;
        if (*name)
            define(im, name, t, t && t->dtype == DT_u8 && n.gives_bool, n.where);
    }
}

/* Callers size their buffers by the dtype that the model states, so it must be the true one. */
static void import_output(importer *im, const onnx_value *v)
{
    const place where = {.subject = format("the output %s", quoted(v->name))};
    const named_value *found = map_get(&im->values, v->name);
    if (!found)
        error_at(where, "no input or node gives it");
    else if (found->tensor && v->type && onnx_dtype(v->type) != found->tensor->dtype)
        error_at(where, "the model states the dtype %s, but computes %s", onnx_type_name(v->type),
                 type_text(found->tensor));
    else if (found->tensor)
        add_graph_output(im->g, v->name, found->tensor, where);
}

graph *import_model(const char *source, size_t bytes, const char *path, options chosen)
{
    const char *slash = path ? strrchr(path, '/') : NULL;
    const char *file = slash ? slash + 1 : path ? path : "graph", *dot = strrchr(file, '.');
    importer im = {
        .model = read_model(source, bytes, path ? copy_of(path, (size_t)(file - path)) : NULL)};
    check_support(im.model);
    im.g = new_graph(dot ? copy_of(file, (size_t)(dot - file)) : file, chosen);
    if (!is_usable_name(im.g->name))
        fatal_error(WHOLE_FILE,
                    "the file's name cannot be that of a C function; give one with --name");
    im.g->given_constant_bytes = im.model->constant_bytes;
    EACH (const onnx_value, v, im.model->initialisers)
        import_initialiser(&im, v);
    EACH (const onnx_value, v, im.model->inputs)
        import_input(&im, v);
    EACH (const model_node, n, im.model->nodes)
        import_node(&im, n);
    EACH (const onnx_value, v, im.model->outputs)
        import_output(&im, v);
    return finish_graph(im.g, WHOLE_FILE) ? im.g : NULL;
}
