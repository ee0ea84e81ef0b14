/* Writes a map as one call of the library. Each of its ops is a line of a statement expression, and
 * an op of f16 or bf16 rounds to that dtype, as it would in a tile. */
#include "nest.h"

/* What the expression calls a source, x0, or the result of one of its ops, e0. */
static const char *lanes_name(const op *root, const list *sources, const tensor *t)
{
    EACH (tensor, source, *sources)
        if (source == t)
            return format("x%d", source_index);
    int k = 0;
    while (root->map_ops.items[k] != t->producer)
        k++;
    return format("e%d", k);
}

static const char *lanes_code(nest *n, const op *root, const list *sources, const op *o)
{
    const dtype dt = result_of(o)->dtype;
    bool is_exact = o->def->selects;
    text code = {0};
    for (const char *c = o->def->lanes; *c; c++) {
        const operand *in = *c == '$' ? o->in.items[*++c - '0'] : NULL;
        if (!in)
            appendf(&code, "%c", *c);
        else if (in->tensor)
            appendf(&code, "%s", lanes_name(root, sources, in->tensor));
        else
            appendf(&code, "pto_vof(%s)", scalar_parameter(n->f, in, operand_dtype(o)));
        is_exact &= !in || in->tensor;
    }
    /* Storing the root's result rounds it. */
    return is_half(dt) && !is_exact && o != root
               ? format("pto_vround_%s(%s)", dtype_name(dt), code.data)
               : code.data;
}

list map_inputs(nest *n, const op *root)
{
    const list sources = map_sources(root);
    list values = {0};
    EACH (op, o, root->map_ops)
        EACH (operand, in, o->in) {
            if (values.count < sources.count && in->tensor == sources.items[values.count])
                append(&values, input_value(n, o, in_index));
            else if (contains(&sources, in->tensor)) /* a further use of one that it has */
                release(n, value_of(n, in->tensor));
        }
    return values;
}

void emit_map_call(nest *n, const op *root, const char *function_name, const value *result,
                   const list *inputs)
{
    const list sources = map_sources(root);
    text arguments = {0};
    EACH (value, v, *inputs)
        appendf(&arguments, "(x%d, %s), ", v_index, v->ref);
    line(n->f, "%s(%s, %s__extension__({", function_name, result->ref, string_of(&arguments));
    EACH (op, o, root->map_ops) {
        const char *code = lanes_code(n, root, &sources, o);
        if (o == root)
            line(n->f, "%s;", code);
        else
            line(n->f, "const pto_vf32 e%d = %s;", o_index, code);
    }
    line(n->f, "}));");
}

void emit_map(nest *n, const op *root)
{
    const list inputs = map_inputs(n, root);
    release_all_values(n, &inputs);
    emit_map_call(n, root, "pto_tmap", result_value(n, root), &inputs);
}
