/* The graph as JSON that ptogen reads again. What the passes worked out is under "notes". */
#include "../passes/passes.h"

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

static void add_item(text *t, const char *item)
{
    appendf(t, "%s%s", t->length ? ", " : "", item);
}

static const char *shape_json(const shape *s)
{
    text t = {0};
    for (int k = 0; k < s->rank; k++)
        add_item(&t, expr_json(s->at[k]));
    return format("[%s]", string_of(&t));
}

static const char *number_json(const char *number)
{
    return strchr(number, 'n')
               ? json(format("%s.%s", *number == '-' ? "-" : "", number + (*number == '-')))
               : number;
}

/* An op with no result needs a name if another follows it. */
static const char *name_of(const op *o)
{
    return json(o->out.count ? result_of(o)->name : format("op %d of the dump", o->index));
}

static const char *inputs_json(const op *o)
{
    text t = {0};
    EACH (operand, in, o->in)
        add_item(&t, in->tensor   ? json(in->tensor->name)
                     : in->number ? number_json(in->number)
                                  : format("{\"value\": %s}", expr_json(in->value)));
    return format("[%s]", string_of(&t));
}

static const char *axes_json(const op *o, bool permutes)
{
    text t = {0};
    for (int k = 0; k < input_of(o, 0)->shape.rank; k++)
        if (permutes || o->axes >> k & 1)
            add_item(&t, format("%d", permutes ? o->perm[k] : k));
    return format("[%s]", string_of(&t));
}

static const char *offsets_json(const op *o)
{
    text t = {0};
    EACH (shape, s, o->offsets)
        add_item(&t, shape_json(s));
    return format("[%s]", string_of(&t));
}

#define KEY(name, value)                                                                           \
    if (strcmp(key, name) == 0)                                                                    \
    return value
#define SHAPE_KEY(name) KEY(#name, o->name.rank < 0 ? NULL : shape_json(&o->name))
#define EXPR_KEY(name) KEY(#name, expr_json(o->name))

/* Null for a key to leave out. */
static const char *key_json(const op *o, const char *key)
{
    SHAPE_KEY(shape);
    SHAPE_KEY(offset);
    SHAPE_KEY(valid);
    KEY("rank", o->rank ? expr_json(o->rank) : "\"all\"");
    EXPR_KEY(experts);
    EXPR_KEY(max_tokens);
    EXPR_KEY(shared_ranks);
    KEY("offsets", offsets_json(o));
    KEY("dtype", o->dtype == NO_DATA ? NULL : json(dtype_name(o->dtype)));
    KEY("round", json(word_at(ROUND_WORDS, o->round)));
    KEY("to", json(word_at(LOCATION_WORDS, o->location)));
    KEY("mode", json(word_at(MODE_WORDS, o->mode)));
    KEY("cmp", json(word_at(COMPARISON_WORDS, o->comparison)));
    KEY("perm", axes_json(o, true));
    KEY("axis", axes_json(o, false));
    KEY("keepdims", o->keepdims ? "true" : "false");
    KEY("epsilon", number_json(o->epsilon));
    KEY("value", o->value.value ? expr_json(o->value.value) : number_json(o->value.number));
    return name_of(o->dispatch);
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
    if (after >= AFTER_FUSE && o->step->is_nest)
        appendf(&notes, ", \"tile\": [%lld, %lld], \"stored\": %s", (long long)o->step->tile[0],
                (long long)o->step->tile[1], t && t->stored ? "true" : "false");
    if (t && t->base->slot)
        appendf(&notes, ", \"slot\": %d", t->base->slot->index);
    return notes.data;
}

static void put_op(text *out, const op *o, stage after)
{
    const list keys =
        words_of(format("%s %s", rules_of[o->kind].needed_keys, rules_of[o->kind].other_keys));
    text results = {0}, earlier = {0};
    EACH (tensor, t, o->out)
        add_item(&results, json(t->name));
    EACH (op, other, o->after)
        add_item(&earlier,
                 other->kind == OP_READ ? json(input_of(other, 0)->name) : name_of(other));
    appendf(out, "    {\"op\": \"%s\", \"in\": %s, \"out\": [%s]", rules_of[o->kind].name,
            inputs_json(o), o->out.count ? results.data : name_of(o));
    EACH (const char, key, keys)
        if (key_json(o, key))
            appendf(out, ", \"%s\": %s", key, key_json(o, key));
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
        add_item(&scalars, json(((atom *)g->symbols.items[k])->name));
    appendf(&out, "\n  ],\n  \"scalars\": [%s],\n  \"ops\": [", string_of(&scalars));
    EACH (op, o, g->ops) {
        if (o->kind == OP_READ) /* its expression brings it back */
            continue;
        appendf(&out, "%s\n", separator);
        put_op(&out, o, after);
        separator = ",";
    }
    EACH (output, p, g->outputs)
        add_item(&outputs, json(p->tensor->name));
    appendf(&out, "\n  ],\n  \"outputs\": [%s]\n}\n", string_of(&outputs));
    return out.data;
}
