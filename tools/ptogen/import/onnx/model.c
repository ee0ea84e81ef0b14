#include "onnx.h"
#include "tensor_data.h"

#include <string.h>

/* In the order of ONNX's numbers for them. */
static const struct {
    const char *name;
    dtype dtype;
} element_types[] = {
    {"undefined", DT_none},
    {"float", DT_f32},
    {"uint8", DT_u8},
    {"int8", DT_i8},
    {"uint16", DT_u16},
    {"int16", DT_i16},
    {"int32", DT_i32},
    {"int64", DT_i64},
    {"string", DT_none},
    {"bool", DT_u8},
    {"float16", DT_f16},
    {"double", DT_f64},
    {"uint32", DT_u32},
    {"uint64", DT_u64},
    {"complex64", DT_none},
    {"complex128", DT_none},
    {"bfloat16", DT_bf16},
    {"float8e4m3fn", DT_none},
    {"float8e4m3fnuz", DT_none},
    {"float8e5m2", DT_none},
    {"float8e5m2fnuz", DT_none},
    {"uint4", DT_none},
    {"int4", DT_none},
    {"float4e2m1", DT_none},
    {"float8e8m0", DT_none},
    {"uint2", DT_none},
    {"int2", DT_none},
};

dtype onnx_dtype(int64_t type)
{
    return type >= 0 && type < COUNT_OF(element_types) ? element_types[type].dtype : DT_none;
}

const char *onnx_type_name(int64_t type)
{
    return type >= 0 && type < COUNT_OF(element_types) ? element_types[type].name
                                                       : format("number %lld", (long long)type);
}

/* A byte of the file can make protobuf-c allocate a hundred, so it has an allowance. */
enum { SPARE_MIB = 256, BYTES_PER_BYTE = 9 };

typedef struct {
    uint64_t left;
    bool is_spent;
} allowance;

static void *allocate_within(void *context, size_t bytes)
{
    allowance *a = context;
    const uint64_t cost = (uint64_t)bytes + 16;
    a->is_spent |= cost > a->left;
    if (a->is_spent)
        return NULL;
    a->left -= cost;
    return allocate(bytes);
}

static void free_nothing(void *context, void *memory)
{
    (void)context, (void)memory;
}

/* Past the end it gives what it has read, and leaves `*at` beyond `bytes`. */
static uint64_t read_varint(const char *source, size_t bytes, uint64_t *at)
{
    uint64_t value = 0;
    for (int shift = 0; shift < 64 && (*at)++ < bytes; shift += 7) {
        value |= (uint64_t)(source[*at - 1] & 0x7f) << shift;
        if (!(source[*at - 1] & 0x80))
            break;
    }
    return value;
}

/* protobuf-c gives no reason, so this walks the outermost fields, which are all integers or have a
 * length, to see whether the last one runs past the end. */
static const char *why_unreadable(const char *source, size_t bytes)
{
    enum { VARINT = 0, WITH_LENGTH = 2 };
    uint64_t at = 0;
    while (at < bytes) {
        const uint64_t wire_type = read_varint(source, bytes, &at) & 7,
                       number = read_varint(source, bytes, &at);
        if ((wire_type != VARINT && wire_type != WITH_LENGTH) ||
            (wire_type == WITH_LENGTH && number > MAX_MODEL_BYTES))
            break;
        at += wire_type == WITH_LENGTH ? number : 0;
    }
    return at > bytes ? format("the file is cut short: it has %zu bytes, and needs at least %llu",
                               bytes, (unsigned long long)at)
                      : "the file is damaged: it starts as an ONNX model does, but is not one";
}

static const Onnx__Model *unpack(const char *source, size_t bytes)
{
    allowance a = {((uint64_t)SPARE_MIB << 20) + BYTES_PER_BYTE * (uint64_t)bytes, false};
    ProtobufCAllocator allocator = {allocate_within, free_nothing, &a};
    if (!bytes)
        fatal_error(WHOLE_FILE, "the file is empty");
    if (bytes >= strlen(LFS_POINTER) && memcmp(source, LFS_POINTER, strlen(LFS_POINTER)) == 0)
        fatal_error(WHOLE_FILE, "this is " LFS_ADVICE);
    const Onnx__Model *m = onnx__model__unpack(&allocator, bytes, (const uint8_t *)source);
    if (a.is_spent)
        fatal_error(WHOLE_FILE, format("the model has too many parts: reading it passes the limit "
                                       "of %d MiB and %d times its size",
                                       SPARE_MIB, BYTES_PER_BYTE));
    if ((!m || !m->graph) && *source != MODEL_FIRST_BYTE)
        fatal_error(WHOLE_FILE, "this is not an ONNX model");
    if (!m)
        fatal_error(WHOLE_FILE, why_unreadable(source, bytes));
    if (!m->graph)
        fatal_error(WHOLE_FILE, "the file has no graph: it is cut short, or is not an ONNX model");
    return m;
}

static const char *domain_in(ProtobufCBinaryData bytes)
{
    const char *domain = text_in(bytes);
    return equal(domain, "ai.onnx") ? "" : domain;
}

/* These ops mean the same in all the opsets before, so a model of only them may state one. */
static bool means_same_in_first_opset(const Onnx__Graph *g)
{
    for (size_t k = 0; k < g->n_nodes; k++)
        if (index_among(text_in(g->nodes[k]->op), "Not Shape Size Transpose MatMul") < 0)
            return false;
    return g->n_nodes > 0;
}

/* A model with only other domains' ops needs no opset of ONNX's own. */
static int read_opset(const Onnx__Model *m)
{
    int64_t opset = LAST_OPSET;
    if (!m->n_opsets)
        fatal_error(WHOLE_FILE, "the model names no opset, which comes at its end; the file may "
                                "be cut short");
    for (size_t k = 0; k < m->n_opsets; k++)
        opset = *domain_in(m->opsets[k]->domain) ? opset : m->opsets[k]->version;
    if (opset > 0 && opset < FIRST_OPSET && means_same_in_first_opset(m->graph))
        return FIRST_OPSET;
    if (opset < FIRST_OPSET || opset > LAST_OPSET)
        fatal_error(WHOLE_FILE, format("the model has opset %lld, but ptogen reads %d to %d; "
                                       "onnx.version_converter can change it",
                                       (long long)opset, FIRST_OPSET, LAST_OPSET));
    return (int)opset;
}

static const onnx_value *read_value(const Onnx__Value *from)
{
    const Onnx__TensorType *type = from->type ? from->type->tensor : NULL;
    const size_t rank = type && type->shape ? type->shape->n_extents : 0;
    int64_t *extents = allocate(rank * sizeof *extents);
    const char **symbols = allocate(rank * sizeof *symbols);
    onnx_value *v = NEW(onnx_value);
    for (size_t k = 0; k < rank; k++) {
        const Onnx__Extent *e = type->shape->extents[k];
        extents[k] = e->has_value ? e->value : -1;
        symbols[k] = text_in(e->name);
    }
    *v = (onnx_value){.name = text_in(from->name),
                      .type = type ? type->type : ONNX_NO_TENSOR,
                      .has_shape = type && type->shape,
                      .extents = {(int)rank, extents},
                      .symbols = symbols};
    return v;
}

static const onnx_attribute *read_attribute(data_source *data, const Onnx__Attribute *from,
                                            const char *label)
{
    onnx_attribute *a = NEW(onnx_attribute);
    const bool is_single = from->kind == INT_KIND || from->kind == FLOAT_KIND;
    *a = (onnx_attribute){
        .name = text_in(from->name),
        .kind = from->kind,
        .ints = {is_single ? 1 : (int)from->n_integers,
                 is_single ? &from->integer : from->integers},
        .floats = is_single ? &from->real : from->reals,
        .float_count = is_single ? 1 : (int)from->n_reals,
        .string = from->text.len ? copy_of((const char *)from->text.data, from->text.len) : ""};
    if (from->kind == TENSOR_KIND && !from->tensor)
        fatal_error((place){.subject = label}, format("%s holds no tensor", quoted(a->name)));
    a->tensor = from->kind == TENSOR_KIND ? read_constant(data, from->tensor, label) : NULL;
    return a;
}

static const model_node *read_node(data_source *data, const Onnx__Node *from)
{
    model_node *n = NEW(model_node);
    *n = (model_node){.op = text_in(from->op), .domain = domain_in(from->domain)};
    for (size_t k = 0; k < from->n_inputs; k++)
        append(&n->inputs, text_in(from->inputs[k]));
    for (size_t k = 0; k < from->n_outputs; k++)
        append(&n->outputs, text_in(from->outputs[k]));
    const char *op_name = quoted(n->op);
    op_name = copy_of(op_name + 1, strlen(op_name) - 2);
    n->label = from->name.len || !n->outputs.count
                   ? format("node %s (%s)", quoted(text_in(from->name)), op_name)
                   : format("the node that gives %s (%s)", quoted(n->outputs.items[0]), op_name);
    for (size_t k = 0; k < from->n_attributes; k++)
        append(&n->attributes, read_attribute(data, from->attributes[k], n->label));
    return n;
}

const onnx_model *read_model(const char *source, size_t bytes, const char *folder)
{
    const Onnx__Model *file = unpack(source, bytes);
    const Onnx__Graph *g = file->graph;
    data_source data = {.folder = folder};
    onnx_model *m = NEW(onnx_model);
    m->opset = read_opset(file);
    if (g->n_nodes + g->n_initialisers + g->n_inputs + g->n_outputs > MAX_OPS)
        fatal_error(WHOLE_FILE, format("the model has more than the limit of %d nodes, "
                                       "initialisers, inputs and outputs",
                                       MAX_OPS));
    if (g->n_sparse_initialisers)
        fatal_error(WHOLE_FILE, "the model has sparse initialisers, which are not supported");
    for (size_t k = 0; k < g->n_inputs; k++)
        append(&m->inputs, read_value(g->inputs[k]));
    for (size_t k = 0; k < g->n_outputs; k++)
        append(&m->outputs, read_value(g->outputs[k]));
    for (size_t k = 0; k < g->n_initialisers; k++) {
        const char *what = format("the initialiser %s", quoted(text_in(g->initialisers[k]->name)));
        append(&m->initialisers, read_constant(&data, g->initialisers[k], what));
    }
    for (size_t k = 0; k < g->n_nodes; k++)
        append(&m->nodes, read_node(&data, g->nodes[k]));
    m->constant_bytes = data.constant_bytes;
    return m;
}
