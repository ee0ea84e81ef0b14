/* The graph as JSON that ptogen reads again. What the passes worked out is under "notes". */
#include "../ir/constant.h"
#include "emit.h"

#include <string.h>

static const char *json(const char *s)
{
    text t = {0};
    for (const unsigned char *c = (const unsigned char *)s; *c; c++) {
        /* YAML takes these three and the C1 controls for line breaks, or refuses them. */
        const int wide = c[0] == 0xe2 && c[1] == 0x80 && (c[2] == 0xa8 || c[2] == 0xa9)
                             ? 0x2000 + c[2] - 0x80
                         : c[0] == 0xef && c[1] == 0xbf && c[2] >= 0xbe ? 0xffc0 + c[2] - 0x80
                         : c[0] == 0xc2 && c[1] < 0xa0                  ? c[1]
                                                                        : 0;
        if (wide || *c < ' ' || *c == 0x7f)
            appendf(&t, "\\u%04x", wide ? wide : *c);
        else
            appendf(&t, *c == '"' || *c == '\\' ? "\\%c" : "%c", *c);
        c += wide > 0xff ? 2 : wide ? 1 : 0;
    }
    return format("\"%s\"", string_of(&t));
}

static const char *expr_json(const expr *e)
{
    return is_constant(e) ? expr_text(e) : json(expr_text(e));
}

static const char *shape_json(const shape *s)
{
    text t = {0};
    for (int k = 0; k < s->rank; k++)
        append_item(&t, expr_json(s->at[k]));
    return format("[%s]", string_of(&t));
}

/* JSON has no infinities or NaN. These are YAML's spellings, in quotes. */
static const char *number_json(const char *number)
{
    return strchr(number, 'n')
               ? json(format("%s.%s", *number == '-' ? "-" : "", number + (*number == '-')))
               : number;
}

/* If a tensor has that string as its name, the number is bare, as Python writes it. */
static const char *number_operand_json(const graph *g, const char *number)
{
    const char *spelling = number_json(number);
    if (*spelling != '"' || !map_get(&g->names, copy_of(spelling + 1, strlen(spelling) - 2)))
        return spelling;
    return equal(number, "nan") ? "NaN" : *number == '-' ? "-Infinity" : "Infinity";
}

/* An op with no result needs a name if another follows it. */
static const char *name_of(const op *o)
{
    return json(o->out.count ? result_of(o)->name : format("op %d of the dump", o->index));
}

static const char *inputs_json(const graph *g, const op *o)
{
    text t = {0};
    EACH (operand, in, o->in)
        append_item(&t, in->tensor   ? json(in->tensor->name)
                        : in->number ? number_operand_json(g, in->number)
                                     : format("{\"value\": %s}", expr_json(in->value)));
    return format("[%s]", string_of(&t));
}

static const char *list_json(const op *o, attribute_kind kind, const attribute *a)
{
    text t = {0};
    if (kind == SHAPES_ATTR) {
        EACH (shape, s, a->items)
            append_item(&t, shape_json(s));
    } else if (kind == NUMBERS_ATTR) { /* a constant that was built from bytes has no text */
        const int64_t count = constant_value(element_count(&result_of(o)->shape));
        for (int64_t k = 0; k < count; k++)
            append_item(&t, number_json(element_number(result_of(o), k)));
    } else {
        for (int k = 0; k < input_of(o, 0)->shape.rank; k++)
            if (kind == PERM_ATTR || a->axes >> k & 1)
                append_item(&t, format("%d", kind == PERM_ATTR ? a->perm[k] : k));
    }
    return format("[%s]", string_of(&t));
}

/* Null for an attribute to leave out. */
static const char *attribute_json(const op *o, const attribute_def *def, const attribute *a)
{
    if (!a->is_set && def->kind != FLAG_ATTR)
        return NULL;
    switch (def->kind) {
    case FLAG_ATTR: return a->flag ? "true" : "false";
    case WORD_ATTR: return json(a->word);
    case DTYPE_ATTR: return json(dtype_name(a->dtype));
    case NUMBER_ATTR:
    case SCALAR_ATTR:
        return a->scalar.value ? expr_json(a->scalar.value) : number_json(a->scalar.number);
    case EXPR_ATTR: return a->expr ? expr_json(a->expr) : json(def->words);
    case SHAPE_ATTR: return shape_json(&a->shape);
    case SHAPES_ATTR:
    case NUMBERS_ATTR:
    case AXES_ATTR:
    case PERM_ATTR: return list_json(o, def->kind, a);
    case OP_ATTR: return name_of(a->op);
    case FUNCTION_ATTR:
    case BINDINGS_ATTR: break;
    }
    return NULL;
}

static const char *loops_json(const schedule *s)
{
    text t = {0};
    for (int k = 0; k < s->loop_count; k++)
        append_item(&t,
                    format("{\"name\": \"%s\", \"extent\": %s, \"step\": %lld}", s->loops[k].name,
                           expr_json(s->loops[k].extent), (long long)s->loops[k].step));
    return format("[%s]", string_of(&t));
}

/* A file has no op that reads an element: reading an expression adds that again, beside its first
 * user. But where there is symmetric memory, a read must keep its own place and input. */
static bool is_pinned_read(const graph *g, const op *o)
{
    for (int k = 0; o->element && k < g->inputs.count; k++)
        if (((const tensor *)g->inputs.items[k])->symmetric)
            return true;
    return false;
}

static const char *notes_json(const op *o, stage after)
{
    const tensor *t = result_of(o);
    text notes = {0};
    appendf(&notes, "\"line\": %d, \"column\": %d", o->where.line, o->where.column);
    if (t)
        appendf(&notes, ", \"type\": %s", json(type_text(t)));
    if (after >= AFTER_FUSE)
        appendf(&notes, ", \"step\": %d", o->step->index);
    if (after >= AFTER_FUSE && o->step->kind == LOOP_NEST)
        appendf(&notes, ", \"tile\": [%lld, %lld], \"stored\": %s",
                (long long)o->step->schedule.rows, (long long)o->step->schedule.columns,
                t && t->stored ? "true" : "false");
    if (after >= AFTER_FUSE && o->map_root)
        appendf(&notes, ", \"map\": %s", name_of(o->map_root));
    if (after >= AFTER_SCHEDULE && o->step->kind != LIBRARY_CALLS)
        appendf(&notes, ", \"loops\": %s", loops_json(&o->step->schedule));
    if (t && t->base->slot)
        appendf(&notes, ", \"slot\": %d", t->base->slot->index);
    return notes.data;
}

static void append_op(text *out, const graph *g, const op *o, stage after)
{

    text results = {0}, earlier = {0};
    EACH (tensor, t, o->out)
        append_item(&results, json(t->name));
    EACH (op, other, o->after)
        append_item(&earlier, other->element && !is_pinned_read(g, other)
                                  ? json(input_of(other, 0)->name)
                                  : name_of(other));
    appendf(out, "    {\"op\": \"%s\", \"in\": %s, \"out\": [%s]", o->def->name, inputs_json(g, o),
            o->out.count ? results.data : name_of(o));
    for (int k = 0; k < attribute_count(o->def); k++) {
        const char *value = attribute_json(o, &o->def->attributes[k], &o->attributes[k]);
        if (value)
            appendf(out, ", \"%s\": %s", o->def->attributes[k].name, value);
    }
    if (earlier.length)
        appendf(out, ", \"after\": [%s]", earlier.data);
    if (o->tile[0])
        appendf(out, ", \"tile\": [%lld, %lld]", (long long)o->tile[0], (long long)o->tile[1]);
    if (o->label)
        appendf(out, ", \"label\": %s", json(o->label));
    if (o->scope)
        appendf(out, ", \"scope\": {\"id\": %s, \"parallel_merge\": %s, \"cross_scope_merge\": %s}",
                json(o->scope->id), o->scope->parallel_merge ? "true" : "false",
                o->scope->cross_scope_merge ? "true" : "false");
    appendf(out, ",\n     \"notes\": {%s}}", notes_json(o, after));
}

/* Copies the element where it is read, and has expressions read the copy from then on. */
static void append_pinned_read(text *out, const graph *g, const op *o)
{
    const shape *index = &attr(o, "index")->shape;
    const char *view = json(format("element for op %d of the dump", o->index));
    shape ones = *index, zeros = *index;
    for (int k = 0; k < index->rank; k++) {
        ones.at[k] = constant(1);
        zeros.at[k] = constant(0);
    }
    appendf(out,
            "    {\"op\": \"view\", \"in\": %s, \"out\": [%s], \"offset\": %s, \"shape\": %s, "
            "\"valid\": %s},\n",
            inputs_json(g, o), view, shape_json(index), shape_json(&ones), shape_json(&ones));
    appendf(out, "    {\"op\": \"copy\", \"in\": [%s], \"out\": [%s]}", view, name_of(o));
    atom_of(o->element)->name = format("`op %d of the dump`%s", o->index, shape_text(&zeros));
}

const char *dump_json(const graph *g, stage after)
{
    text out = {0}, scalars = {0}, outputs = {0};
    const char *separator = "";
    appendf(
        &out,
        "{\n  \"version\": 1,\n  \"name\": %s,\n  \"notes\": {\"after\": \"%s\"},\n  \"inputs\": [",
        json(g->name), word_at(STAGE_WORDS, (int)after));
    EACH (tensor, t, g->inputs)
        appendf(&out, "%s\n    {\"name\": %s, \"dtype\": \"%s\", \"shape\": %s%s%s}",
                t_index ? "," : "", json(t->name), dtype_name(t->dtype), shape_json(&t->shape),
                t->inout ? ", \"inout\": true" : "", t->symmetric ? ", \"symmetric\": true" : "");
    for (int k = g->shape_symbols; k < g->symbols.count; k++)
        append_item(&scalars, json(((atom *)g->symbols.items[k])->name));
    appendf(&out, "\n  ],\n  \"scalars\": [%s],\n  \"ops\": [", string_of(&scalars));
    EACH (op, o, g->ops) {
        if (o->element && !is_pinned_read(g, o))
            continue;
        appendf(&out, "%s\n", separator);
        if (o->element)
            append_pinned_read(&out, g, o);
        else
            append_op(&out, g, o, after);
        separator = ",";
    }
    EACH (output, p, g->outputs)
        append_item(&outputs, json(p->tensor->name));
    appendf(&out, "\n  ],\n  \"outputs\": [%s]\n}\n", string_of(&outputs));
    return out.data;
}
