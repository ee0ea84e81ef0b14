#include "families.h"

#include "onnx.h"

#include <string.h>

#define FAMILY_ROW(name, kind) {kind, onnx_##name##_ops},

static const struct {
    const char *kind;
    const onnx_op *ops;
} families[] = {ONNX_FAMILIES(FAMILY_ROW)};

const onnx_op *onnx_op_for(const model_node *n)
{
    for (int k = 0; k < COUNT_OF(families) && !*n->domain; k++)
        for (const onnx_op *o = families[k].ops; o->name; o++)
            if (equal(o->name, n->op))
                return o;
    return NULL;
}

const char *onnx_op_table(void)
{
    text table = {0};
    appendf(&table, "| Kind | Ops |\n|---");
    for (int k = 0; k < COUNT_OF(families); k++) {
        if (!k || !equal(families[k].kind, families[k - 1].kind))
            appendf(&table, "%s|\n| %s | ", k ? "" : "|---", families[k].kind);
        for (const onnx_op *o = families[k].ops; o->name; o++)
            appendf(&table, "%s ", o->name);
    }
    appendf(&table, "|\n");
    return table.data;
}

/* Something that is not supported, and where the model has it. */
typedef struct {
    const char *what, *first;
    int count;
} gap;

typedef struct {
    list all;
    map by_text;
} gaps;

static void note(gaps *found, const char *what, const char *where)
{
    gap **g = (gap **)map_entry_named(&found->by_text, what);
    if (!*g) {
        *g = NEW(gap);
        **g = (gap){what, where, 0};
        append(&found->all, *g);
    }
    (*g)->count++;
}

static void check_type(gaps *found, int64_t type, const char *where)
{
    if (onnx_dtype(type) == DT_none)
        note(found, format("the dtype %s", onnx_type_name(type)), where);
}

static void check_value(gaps *found, const onnx_value *v, const char *where)
{
    if (v->type == ONNX_NO_TENSOR)
        note(found, "a value that is not a tensor", where);
    else
        check_type(found, v->type, where);
    if (v->extents.count > MAX_RANK)
        note(found, format("a tensor of more than %d axes", MAX_RANK), where);
}

/* What follows an attribute's name in the op's row: "" or "=values". Null if it is not there. */
static const char *rule_for(const onnx_op *o, const char *name)
{
    const size_t length = strlen(name);
    const list rules = o->attributes ? words_of(o->attributes) : (list){0};
    EACH (const char, rule, rules)
        if (strncmp(rule, name, length) == 0 && (!rule[length] || rule[length] == '='))
            return rule + length;
    return NULL;
}

static void check_attribute(gaps *found, const model_node *n, const onnx_op *o,
                            const onnx_attribute *a)
{
    const char *rule = rule_for(o, a->name);
    const char *value = a->kind == INT_KIND ? format("%lld", (long long)a->ints.at[0]) : a->string;
    if (!rule)
        note(found, format("the attribute %s of %s", quoted(a->name), o->name), n->label);
    else if (a->tensor)
        check_value(found, a->tensor, n->label);
    else if (equal(rule, "=dtype") && a->kind == INT_KIND && a->ints.at[0])
        check_type(found, a->ints.at[0], n->label);
    else if (*rule && !equal(rule, "=dtype") &&
             (strchr(value, '|') || !strstr(format("|%s|", rule + 1), format("|%s|", value))))
        note(found, format("%s with %s = %s", o->name, a->name, quoted(value)), n->label);
}

/* Each name gives the label of the first node that reads it, or else of the one that writes it. */
static map nodes_by_value(const onnx_model *m)
{
    map nodes = {0};
    for (int k = m->nodes.count - 1; k >= 0; k--) {
        const model_node *n = m->nodes.items[k];
        EACH (const char, name, n->inputs)
            *map_entry_named(&nodes, name) = (void *)n->label;
        EACH (const char, name, n->outputs)
            *map_entry_named(&nodes, name) = (void *)n->label;
    }
    return nodes;
}

static void check_listed_value(gaps *found, const map *nodes, const onnx_value *v, const char *role)
{
    const char *label = map_get(nodes, v->name);
    check_value(
        found, v,
        format("the %s %s%s%s", role, quoted(v->name), label ? " of " : "", label ? label : ""));
}

void check_support(const onnx_model *m)
{
    const map nodes = nodes_by_value(m);
    gaps found = {0};
    text message = {0};
    bool has_quantiser_ops = false;
    EACH (const onnx_value, v, m->inputs)
        check_listed_value(&found, &nodes, v, "input");
    EACH (const onnx_value, v, m->initialisers)
        if (map_get(&nodes, v->name))
            check_listed_value(&found, &nodes, v, "initialiser");
    EACH (const model_node, n, m->nodes) {
        const onnx_op *o = onnx_op_for(n);
        if (!o)
            note(
                &found,
                format("the op %s", quoted(*n->domain ? format("%s.%s", n->domain, n->op) : n->op)),
                n->label);
        has_quantiser_ops |= equal(n->domain, "com.microsoft") &&
                             (strstr(n->op, "QLinear") || equal(n->op, "QGemm"));
        for (int k = 0; o && k < n->attributes.count; k++)
            check_attribute(&found, n, o, n->attributes.items[k]);
    }
    EACH (const onnx_value, v, m->outputs)
        if (v->type != ONNX_NO_TENSOR) /* an output need not state its type */
            check_listed_value(&found, &nodes, v, "output");
    if (!found.all.count)
        return;
    appendf(&message, "the model has what ptogen does not support:");
    EACH (const gap, g, found.all)
        appendf(&message, "\n  %s, in %s%s", g->what, g->first,
                g->count > 1 ? format(" and %d more", g->count - 1) : "");
    if (has_quantiser_ops)
        appendf(&message,
                "\nQuantise it with quant_format=QuantFormat.QDQ, which needs no QLinear ops.");
    fatal_error(WHOLE_FILE, message.data);
}
