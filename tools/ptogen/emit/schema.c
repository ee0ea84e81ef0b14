/* The JSON Schema of a graph file. What it says of each op comes from the op's descriptor. */
#include "emit.h"

static const char *const fixed_part[] = {
    "{",
    "  '$schema': 'https://json-schema.org/draft/2020-12/schema',",
    "  '$comment': 'Made by ptogen --schema',",
    "  'title': 'A ptogen graph',",
    "  'description': 'The usual spelling. ptogen also takes keywords in any letter case, and "
    "dtypes such as float32.',",
    "  'type': 'object',",
    "  'properties': {",
    "    '$schema': {'type': 'string'},",
    "    'version': {'const': 1},",
    "    'name': {'$ref': '#/$defs/name'},",
    "    'tile': {'$ref': '#/$defs/tile'},",
    "    'inputs': {'type': 'array', 'items': {'$ref': '#/$defs/input'}},",
    "    'scalars': {'$ref': '#/$defs/names'},",
    "    'ops': {'type': 'array', 'items': {'$ref': '#/$defs/op'}},",
    "    'outputs': {'$ref': '#/$defs/names'},",
    "    'notes': true,",
    "    'functions': {'type': 'array', 'items': {'$ref': '#/$defs/function'}}",
    "  },",
    "  'additionalProperties': false,",
    "  '$defs': {",
    "    'name': {'type': ['string', 'number']},",
    "    'names': {'anyOf': [{'$ref': '#/$defs/name'}, {'type': 'array', 'items': {'$ref': "
    "'#/$defs/name'}}]},",
    "    'expression': {'type': ['integer', 'string'], 'description': 'An integer expression'},",
    "    'shape': {'type': 'array', 'items': {'$ref': '#/$defs/expression'}, 'maxItems': 8},",
    "    'numbers': {'type': ['number', 'string', 'array'], 'items': {'$ref': '#/$defs/numbers'}},",
    "    'tile': {'type': 'array', 'items': {'type': 'integer', 'minimum': 1, 'maximum': 65536}, "
    "'minItems': 2, 'maxItems': 2},",
    "    'operand': {'anyOf': [{'$ref': '#/$defs/name'}, {'type': 'object', 'properties': "
    "{'value': {'$ref': '#/$defs/expression'}}, 'required': ['value'], 'additionalProperties': "
    "false}]},",
    "    'scope': {",
    "      'type': ['object', 'string', 'integer'],",
    "      'properties': {'id': {'$ref': '#/$defs/name'}, 'parallel_merge': {'type': 'boolean'}, "
    "'cross_scope_merge': {'type': 'boolean'}},",
    "      'additionalProperties': false",
    "    },",
    "    'input': {",
    "      'type': 'object',",
    "      'required': ['name', 'dtype', 'shape'],",
    "      'properties': {",
    "        'name': {'$ref': '#/$defs/name'},",
    "        'dtype': {'anyOf': [{'$ref': '#/$defs/dtype'}, {'const': 'signal'}]},",
    "        'shape': {'$ref': '#/$defs/shape'},",
    "        'inout': {'type': 'boolean'},",
    "        'symmetric': {'type': 'boolean'},",
    "        'notes': true",
    "      },",
    "      'additionalProperties': false",
    "    },",
    "    'function': {",
    "      'type': 'object',",
    "      'required': ['name'],",
    "      'properties': {",
    "        'name': {'$ref': '#/$defs/name'},",
    "        'tile': {'$ref': '#/$defs/tile'},",
    "        'inputs': {'type': 'array', 'items': {'$ref': '#/$defs/input'}},",
    "        'scalars': {'$ref': '#/$defs/names'},",
    "        'ops': {'type': 'array', 'items': {'$ref': '#/$defs/op'}},",
    "        'outputs': {'$ref': '#/$defs/names'},",
    "        'notes': true",
    "      },",
    "      'additionalProperties': false",
    "    },",
    "    'commonKeys': {",
    "      'properties': {",
    "        'op': true,",
    "        'in': {'anyOf': [{'$ref': '#/$defs/operand'}, {'type': 'array', 'items': {'$ref': "
    "'#/$defs/operand'}}]},",
    "        'out': {'$ref': '#/$defs/names'},",
    "        'after': {'$ref': '#/$defs/names'},",
    "        'tile': {'$ref': '#/$defs/tile'},",
    "        'label': {'type': 'string'},",
    "        'scope': {'$ref': '#/$defs/scope'},",
    "        'notes': true",
    "      }",
    "    },",
    "    'commonKey': {'enum': ['op', 'in', 'out', 'after', 'tile', 'label', 'scope', 'notes']},"};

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
    for (int k = 0; k < COUNT_OF(fixed_part); k++)
        appendf(&out, "%s\n", fixed_part[k]);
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
