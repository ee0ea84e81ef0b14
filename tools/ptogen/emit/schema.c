/* The JSON Schema of a graph file. What it says of each op comes from the op's descriptor. */
#include "emit.h"

static const char fixed_part[] =
    "{\n"
    "  '$schema': 'https://json-schema.org/draft/2020-12/schema',\n"
    "  '$comment': 'Made by ptogen --schema',\n"
    "  'title': 'A ptogen graph',\n"
    "  'description': 'The usual spelling. ptogen also takes keywords in any letter case, and "
    "dtypes such as float32.',\n"
    "  'type': 'object',\n"
    "  'properties': {\n"
    "    '$schema': {'type': 'string'},\n"
    "    'version': {'const': 1},\n"
    "    'name': {'$ref': '#/$defs/name'},\n"
    "    'tile': {'$ref': '#/$defs/tile'},\n"
    "    'inputs': {'type': 'array', 'items': {'$ref': '#/$defs/input'}},\n"
    "    'scalars': {'$ref': '#/$defs/names'},\n"
    "    'ops': {'type': 'array', 'items': {'$ref': '#/$defs/op'}},\n"
    "    'outputs': {'$ref': '#/$defs/names'},\n"
    "    'notes': true,\n"
    "    'functions': {'type': 'array', 'items': {'$ref': '#/$defs/function'}}\n"
    "  },\n"
    "  'additionalProperties': false,\n"
    "  '$defs': {\n"
    "    'name': {'type': ['string', 'number']},\n"
    "    'names': {'anyOf': [{'$ref': '#/$defs/name'}, {'type': 'array', 'items': {'$ref': "
    "'#/$defs/name'}}]},\n"
    "    'expression': {'type': ['integer', 'string'], 'description': 'An integer expression'},\n"
    "    'shape': {'type': 'array', 'items': {'$ref': '#/$defs/expression'}, 'maxItems': 8},\n"
    "    'numbers': {'type': ['number', 'string', 'array'], 'items': {'$ref': "
    "'#/$defs/numbers'}},\n"
    "    'tile': {'type': 'array', 'items': {'type': 'integer', 'minimum': 1, 'maximum': 65536}, "
    "'minItems': 2, 'maxItems': 2},\n"
    "    'operand': {'anyOf': [{'$ref': '#/$defs/name'}, {'type': 'object', 'properties': "
    "{'value': {'$ref': '#/$defs/expression'}}, 'required': ['value'], 'additionalProperties': "
    "false}]},\n"
    "    'scope': {\n"
    "      'type': ['object', 'string', 'integer'],\n"
    "      'properties': {'id': {'$ref': '#/$defs/name'}, 'parallel_merge': {'type': 'boolean'}, "
    "'cross_scope_merge': {'type': 'boolean'}},\n"
    "      'additionalProperties': false\n"
    "    },\n"
    "    'input': {\n"
    "      'type': 'object',\n"
    "      'required': ['name', 'dtype', 'shape'],\n"
    "      'properties': {\n"
    "        'name': {'$ref': '#/$defs/name'},\n"
    "        'dtype': {'anyOf': [{'$ref': '#/$defs/dtype'}, {'const': 'signal'}]},\n"
    "        'shape': {'$ref': '#/$defs/shape'},\n"
    "        'inout': {'type': 'boolean'},\n"
    "        'symmetric': {'type': 'boolean'},\n"
    "        'notes': true\n"
    "      },\n"
    "      'additionalProperties': false\n"
    "    },\n"
    "    'function': {\n"
    "      'type': 'object',\n"
    "      'required': ['name'],\n"
    "      'properties': {\n"
    "        'name': {'$ref': '#/$defs/name'},\n"
    "        'tile': {'$ref': '#/$defs/tile'},\n"
    "        'inputs': {'type': 'array', 'items': {'$ref': '#/$defs/input'}},\n"
    "        'scalars': {'$ref': '#/$defs/names'},\n"
    "        'ops': {'type': 'array', 'items': {'$ref': '#/$defs/op'}},\n"
    "        'outputs': {'$ref': '#/$defs/names'},\n"
    "        'notes': true\n"
    "      },\n"
    "      'additionalProperties': false\n"
    "    },\n"
    "    'commonKeys': {\n"
    "      'properties': {\n"
    "        'op': true,\n"
    "        'in': {'anyOf': [{'$ref': '#/$defs/operand'}, {'type': 'array', 'items': {'$ref': "
    "'#/$defs/operand'}}]},\n"
    "        'out': {'$ref': '#/$defs/names'},\n"
    "        'after': {'$ref': '#/$defs/names'},\n"
    "        'tile': {'$ref': '#/$defs/tile'},\n"
    "        'label': {'type': 'string'},\n"
    "        'scope': {'$ref': '#/$defs/scope'},\n"
    "        'notes': true\n"
    "      }\n"
    "    },\n"
    "    'commonKey': {'enum': ['op', 'in', 'out', 'after', 'tile', 'label', 'scope', 'notes']},\n";

static const char *enum_of(const list *words)
{
    text t = {0};
    EACH (const char, word, *words)
        append_item(&t, format("'%s'", word));
    return format("{'enum': [%s]}", string_of(&t));
}

static const char *attribute_schema(const attribute_def *a)
{
    const list words = words_of(a->words ? a->words : "");
    switch (a->kind) {
    case FLAG_ATTR: return "{'type': 'boolean'}";
    case WORD_ATTR: return enum_of(&words);
    case DTYPE_ATTR: return "{'$ref': '#/$defs/dtype'}";
    case NUMBER_ATTR:
    case SCALAR_ATTR: return "{'type': ['number', 'string']}";
    case EXPR_ATTR: return "{'$ref': '#/$defs/expression'}";
    case SHAPE_ATTR: return "{'$ref': '#/$defs/shape'}";
    case SHAPES_ATTR: return "{'type': 'array', 'items': {'$ref': '#/$defs/shape'}}";
    case NUMBERS_ATTR: return "{'$ref': '#/$defs/numbers'}";
    case AXES_ATTR: return "{'type': ['integer', 'array'], 'items': {'type': 'integer'}}";
    case PERM_ATTR: return "{'type': 'array', 'items': {'type': 'integer'}}";
    case OP_ATTR:
    case FUNCTION_ATTR: return "{'$ref': '#/$defs/name'}";
    case BINDINGS_ATTR:
        return "{'type': 'object', 'additionalProperties': {'$ref': '#/$defs/expression'}}";
    }
    return "true";
}

static const char *op_schema(const op_def *def)
{
    text required = {0}, properties = {0};
    list keys = {0};
    if (def->min_inputs)
        append_item(&required, "'in'");
    if (def->results && def->infer)
        append_item(&required, "'out'");
    for (int k = 0; k < attribute_count(def); k++) {
        const attribute_def *a = &def->attributes[k];
        if (a->required)
            append_item(&required, format("'%s'", a->name));
        append_item(&properties, format("'%s': %s", a->name, attribute_schema(a)));
        append(&keys, a->name);
    }
    const char *common = "{'$ref': '#/$defs/commonKey'}";
    return format("{'required': [%s], 'properties': {%s}, 'propertyNames': %s}",
                  string_of(&required), string_of(&properties),
                  keys.count ? format("{'anyOf': [%s, %s]}", common, enum_of(&keys)) : common);
}

/* It is written with single quotes, which C need not escape, and they are replaced at the end. */
const char *schema_json(const op_def *const *all_ops)
{
    text out = {0};
    list dtypes = words_of(DTYPE_WORDS), names = {0};
    dtypes.count--; /* signal */
    for (const op_def *const *def = all_ops; *def; def++)
        append(&names, (*def)->name);
    appendf(&out, "%s", fixed_part);
    appendf(&out, "    'dtype': %s,\n", enum_of(&dtypes));
    appendf(&out, "    'op': {\n      'type': 'object',\n      'required': ['op'],\n");
    appendf(&out, "      'properties': {'op': %s},\n", enum_of(&names));
    appendf(&out, "      'allOf': [\n        {'$ref': '#/$defs/commonKeys'}");
    for (const op_def *const *def = all_ops; *def; def++)
        appendf(&out, ",\n        {'if': {'properties': {'op': {'const': '%s'}}}, 'then': %s}",
                (*def)->name, op_schema(*def));
    appendf(&out, "\n      ]\n    }\n  }\n}\n");
    for (size_t k = 0; k < out.length; k++)
        if (out.data[k] == '\'')
            out.data[k] = '"';
    return out.data;
}
