#include "document.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <yaml.h>

typedef struct {
    node *open[MAX_NESTING + 1], *root;
    const char *anchor_of[MAX_NESTING + 1];
    int depth;
    map anchors;
    const char *problem; /* errors wait until libyaml's memory is freed */
    place where;
} builder;

static place place_of(yaml_mark_t mark)
{
    return (place){(int)mark.line + 1, (int)mark.column + 1};
}

static const char *string_from(const yaml_char_t *s)
{
    return s ? format("%s", (const char *)s) : NULL;
}

/* `<<: *other` brings in the keys that the mapping lacks. */
static void merge_keys(node *mapping)
{
    list own = {0}, merged = {0};
    for (int k = 0; k + 1 < mapping->children.count; k += 2) {
        const node *key = mapping->children.items[k], *value = mapping->children.items[k + 1];
        const bool merges = key->kind == SCALAR && key->plain && strcmp(key->value, "<<") == 0 &&
                            value->kind == MAPPING && !merged.count;
        merged = merges ? value->children : merged;
        for (int both = 0; both < 2 && !merges; both++)
            append(&own, mapping->children.items[k + both]);
    }
    mapping->children = own;
    for (int k = 0; k < merged.count && own.count + merged.count <= 256; k += 2) {
        const node *key = merged.items[k];
        for (int both = key->kind == SCALAR && member(mapping, key->value) ? 2 : 0; both < 2;
             both++)
            append(&mapping->children, merged.items[k + both]);
    }
    if (merged.count && own.count + merged.count > 256) /* no mapping has so many known keys */
        append(&mapping->children, merged.items[0]), append(&mapping->children, merged.items[1]);
}

static void add_node(builder *b, node *n, const char *anchor)
{
    if (anchor)
        *map_entry_named(&b->anchors, anchor) = n;
    if (b->depth == 0) {
        b->root = n;
        return;
    }
    node *parent = b->open[b->depth];
    append(&parent->children, n);
    parent->size += n->size;
    parent->depth = n->depth >= parent->depth ? n->depth + 1 : parent->depth;
    if (parent->size > MAX_NODES)
        b->problem =
            format("with its aliases expanded, the file has more than %d nodes", MAX_NODES);
    if (b->depth + n->depth > MAX_NESTING)
        b->problem = format("the nesting is more than %d deep", MAX_NESTING);
}

static node *new_node(const builder *b, node_kind kind)
{
    node *n = NEW(node);
    n->kind = kind;
    n->where = b->where;
    n->size = 1;
    return n;
}

static void take_scalar(builder *b, const yaml_event_t *e)
{
    node *n = new_node(b, SCALAR);
    n->value = copy_of((const char *)e->data.scalar.value, e->data.scalar.length);
    n->plain = e->data.scalar.style == YAML_PLAIN_SCALAR_STYLE;
    n->size += (int64_t)e->data.scalar.length / 16; /* so that a long alias counts for more */
    if (strlen(n->value) != e->data.scalar.length)
        b->problem = "text may not hold the character 0";
    else if (b->depth == 0 && b->root && e->data.scalar.length == 0)
        return; /* after a last "---" */
    else if (b->depth == 0 && b->root)
        b->problem = "a file holds one graph, but a second document starts here";
    add_node(b, n, string_from(e->data.scalar.anchor));
}

static void take_event(builder *b, const yaml_event_t *e)
{
    b->where = place_of(e->start_mark);
    if (e->type == YAML_SCALAR_EVENT) {
        take_scalar(b, e);
    } else if (e->type == YAML_ALIAS_EVENT) {
        node *n = map_get(&b->anchors, (const char *)e->data.alias.anchor);
        if (n)
            add_node(b, n, NULL);
        else
            b->problem = format("no finished node has the anchor %s",
                                quoted((const char *)e->data.alias.anchor));
    } else if (e->type == YAML_SEQUENCE_START_EVENT || e->type == YAML_MAPPING_START_EVENT) {
        const bool maps = e->type == YAML_MAPPING_START_EVENT;
        if (b->depth == MAX_NESTING || (b->depth == 0 && b->root)) {
            b->problem = b->depth ? format("the nesting is more than %d deep", MAX_NESTING)
                                  : "a file holds one graph, but a second document starts here";
            return;
        }
        b->open[++b->depth] = new_node(b, maps ? MAPPING : SEQUENCE);
        b->anchor_of[b->depth] =
            string_from(maps ? e->data.mapping_start.anchor : e->data.sequence_start.anchor);
    } else if (b->depth &&
               (e->type == YAML_SEQUENCE_END_EVENT || e->type == YAML_MAPPING_END_EVENT)) {
        node *n = b->open[b->depth--];
        if (n->kind == MAPPING)
            merge_keys(n);
        add_node(b, n, b->anchor_of[b->depth + 1]);
    }
}

static const char *syntax_hint(const yaml_parser_t *parser, const char *source, size_t bytes)
{
    source = copy_of(source, bytes);
    if (parser->problem && strstr(parser->problem, "Unicode character escape"))
        return "; write a character beyond U+FFFF as it is, not as a pair of escapes";
    if (strstr(source, ":\xc2\xa0"))
        return "; a colon in this file is followed by a no-break space";
    if (strncmp(source, "```", 3) == 0)
        return "; remove the Markdown fence";
    return parser->context && strstr(parser->context, "flow")
               ? "; an expression or a name with brackets needs quotes"
               : "";
}

static void take_syntax_error(builder *b, const yaml_parser_t *parser, const char *source,
                              size_t bytes)
{
    b->problem = format("%s%s%s%s", parser->problem ? parser->problem : "out of memory",
                        parser->context ? ", " : "", parser->context ? parser->context : "",
                        syntax_hint(parser, source, bytes));
    b->where = place_of(parser->problem_mark);
    if (parser->error != YAML_READER_ERROR)
        return;
    b->problem = format("%s; save the file as UTF-8", b->problem);
    for (size_t k = 0; k < parser->problem_offset; k++)
        b->where = source[k] == '\n'
                       ? (place){b->where.line + 1, 1}
                       : (place){b->where.line, b->where.column + ((source[k] & 0xc0) != 0x80)};
}

const node *read_document(const char *source, size_t bytes)
{
    builder b = {.where = {1, 1}};
    yaml_parser_t parser;
    if (!yaml_parser_initialize(&parser))
        fatal_error(b.where, "out of memory");
    yaml_parser_set_input_string(&parser, (const unsigned char *)source, bytes);
    for (bool ended = false; !ended && !b.problem;) {
        yaml_event_t event;
        if (!yaml_parser_parse(&parser, &event)) {
            take_syntax_error(&b, &parser, source, bytes);
            break;
        }
        ended = event.type == YAML_STREAM_END_EVENT;
        take_event(&b, &event);
        yaml_event_delete(&event);
    }
    yaml_parser_delete(&parser);
    if (b.problem)
        fatal_error(b.where, b.problem);
    if (!b.root)
        fatal_error((place){1, 1}, "the file is empty; a graph has inputs, ops and outputs");
    return b.root;
}

static bool is_null(const node *n)
{
    return n->kind == SCALAR && n->plain &&
           (!*n->value || equal_ignoring_case(n->value, "null") || strcmp(n->value, "~") == 0);
}

const node *member(const node *mapping, const char *key)
{
    for (int k = 0; mapping->kind == MAPPING && k < mapping->children.count; k += 2) {
        const node *name = mapping->children.items[k], *value = mapping->children.items[k + 1];
        if (name->kind == SCALAR && equal_ignoring_case(name->value, key))
            return is_null(value) ? NULL : value;
    }
    return NULL;
}

const node *needed_member(const node *mapping, const char *key, const char *owner)
{
    const node *value = member(mapping, key);
    if (!value)
        error_at(mapping->where, "%s needs the key '%s'", owner, key);
    return value;
}

static const char *hint_among(const char *word, const char *words, const char *lead)
{
    const list all = words_of(words);
    const char *near = suggestion(word, &all);
    return *near ? near : format("; %s: %s", lead, words);
}

bool check_keys(const node *n, const char *keys, const char *owner)
{
    uint64_t seen = 0;
    bool fine = n->kind == MAPPING ||
                error_at(n->where, "%s must be a mapping, such as {key: value}", owner);
    for (int k = 0; n->kind == MAPPING && k < n->children.count; k += 2) {
        const node *key = n->children.items[k];
        const char *name = text_of(key, "a key");
        const int index = name ? index_among(name, keys) : -1;
        if (name && index < 0)
            error_at(key->where, "%s has no key %s%s", owner, quoted(name),
                     hint_among(name, keys, "its keys are"));
        else if (name && seen >> index & 1)
            error_at(key->where, "the key %s is given twice", quoted(name));
        fine &= index >= 0 && !(seen >> index & 1);
        seen |= index < 0 ? 0 : (uint64_t)1 << index;
    }
    return fine;
}

const char *text_of(const node *n, const char *what)
{
    if (n && n->kind != SCALAR)
        error_at(n->where, "%s must be a single value, not a %s", what,
                 n->kind == MAPPING ? "mapping" : "list");
    return n && n->kind == SCALAR ? n->value : NULL;
}

bool read_word(const node *n, const char *words, const char *what, int *index)
{
    const char *word = text_of(n, what);
    if (!word)
        return !n;
    *index = index_among(word, words);
    return *index >= 0 || error_at(n->where, "%s is not %s%s", quoted(word), what,
                                   hint_among(word, words, "choose from"));
}

bool read_flag(const node *n, bool *flag)
{
    int index = 0;
    const bool fine = read_word(n, "false true no yes off on", "a truth value", &index);
    *flag = index % 2;
    return fine;
}

bool read_integer(const node *n, int64_t least, int64_t most, const char *what, int64_t *value)
{
    const char *digits = text_of(n, what);
    char *end = NULL;
    if (!digits)
        return !n;
    errno = 0;
    *value = strtoll(digits, &end, 10);
    end += *end == '.' ? 1 + strspn(end + 1, "0") : 0;
    return (*digits && !*end && !errno && *value >= least && *value <= most) ||
           error_at(n->where, "%s must be an integer from %lld to %lld, not %s", what,
                    (long long)least, (long long)most, quoted(digits));
}

list items_of(const node *n)
{
    list one = {0};
    if (n && n->kind == SEQUENCE)
        return n->children;
    if (n)
        append(&one, n);
    return one;
}
