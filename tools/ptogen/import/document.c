#define _XOPEN_SOURCE 700

#include "document.h"

#include "migrate.h"

#include <errno.h>
#include <iconv.h>
#include <libfyaml.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    node *open[MAX_NESTING + 1], *root;
    const char *anchor_of[MAX_NESTING + 1];
    int depth;
    map anchors;
    const char *problem; /* errors wait until the parser's memory is freed */
    place where;
    size_t problem_offset; /* in bytes */
} builder;

static const char *token_text(struct fy_token *token, size_t *length)
{
    size_t unused = 0;
    length = length ? length : &unused;
    const char *start = token ? fy_token_get_text(token, length) : NULL;
    return start ? copy_of(start, *length) : NULL;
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

static void take_scalar(builder *b, const struct fy_event *e)
{
    node *n = new_node(b, SCALAR);
    size_t length = 0;
    const char *value = token_text(e->scalar.value, &length);
    n->value = value ? value : "";
    n->plain = !e->scalar.value || fy_token_scalar_style(e->scalar.value) == FYSS_PLAIN;
    n->size += (int64_t)length / 16; /* so that a long alias counts for more */
    if (strlen(n->value) != length)
        b->problem = "text may not hold the character 0";
    else if (b->depth == 0 && b->root && length == 0)
        return; /* after a last "---" */
    else if (b->depth == 0 && b->root)
        b->problem = "a file holds one graph, but a second document starts here";
    add_node(b, n, token_text(e->scalar.anchor, NULL));
}

static void take_alias(builder *b, const char *anchor)
{
    node *n = map_get(&b->anchors, anchor);
    if (n)
        add_node(b, n, NULL);
    else
        b->problem = format("no finished node has the anchor %s", quoted(anchor));
}

static void open_node(builder *b, node_kind kind, struct fy_token *anchor)
{
    if (b->depth == MAX_NESTING) {
        b->problem = format("the nesting is more than %d deep", MAX_NESTING);
    } else if (b->depth == 0 && b->root) {
        b->problem = "a file holds one graph, but a second document starts here";
    } else {
        b->open[++b->depth] = new_node(b, kind);
        b->anchor_of[b->depth] = token_text(anchor, NULL);
    }
}

static void close_node(builder *b)
{
    node *n = b->open[b->depth--];
    if (n->kind == MAPPING)
        merge_keys(n);
    add_node(b, n, b->anchor_of[b->depth + 1]);
}

static void take_event(builder *b, struct fy_event *e)
{
    const struct fy_mark *mark = fy_event_start_mark(e);
    if (mark) { /* an empty value has none */
        b->where = (place){mark->line + 1, mark->column + 1, NULL};
        b->problem_offset = mark->input_pos;
    }
    if (e->type == FYET_SCALAR)
        take_scalar(b, e);
    else if (e->type == FYET_ALIAS)
        take_alias(b, token_text(e->alias.anchor, NULL));
    else if (e->type == FYET_SEQUENCE_START)
        open_node(b, SEQUENCE, e->sequence_start.anchor);
    else if (e->type == FYET_MAPPING_START)
        open_node(b, MAPPING, e->mapping_start.anchor);
    else if (b->depth && (e->type == FYET_SEQUENCE_END || e->type == FYET_MAPPING_END))
        close_node(b);
}

static const char *syntax_hint(const char *problem, const char *source)
{
    if (strstr(source, ":\xc2\xa0"))
        return "; a colon in this file is followed by a no-break space";
    if (strncmp(source, "//", 2) == 0 || strncmp(source, "/*", 2) == 0)
        return "; a comment starts with #";
    if (strncmp(source, "```", 3) == 0)
        return "; remove the Markdown fence";
    return strstr(problem, "missing comma") ? "; an expression or a name with brackets needs quotes"
                                            : "";
}

static builder parse(const char *source)
{
    builder b = {.where = {.line = 1, .column = 1}};
    struct fy_diag *messages = fy_diag_create(NULL);
    const struct fy_parse_cfg settings = {
        .flags = FYPCF_QUIET | FYPCF_JSON_NONE | FYPCF_SLOPPY_FLOW_INDENTATION, .diag = messages};
    struct fy_parser *parser = messages ? fy_parser_create(&settings) : NULL;
    if (!parser || fy_parser_set_string(parser, source, strlen(source)))
        fatal_error(b.where, "out of memory");
    fy_diag_set_collect_errors(messages, true);
    for (struct fy_event *e = NULL; !b.problem && (e = fy_parser_parse(parser));) {
        take_event(&b, e);
        fy_parser_event_free(parser, e);
    }
    if (!b.problem && fy_parser_get_stream_error(parser)) {
        void *cursor = NULL;
        const struct fy_diag_error *first = fy_diag_errors_iterate(messages, &cursor);
        const char *problem = first ? first->msg : "this is neither YAML nor JSON";
        b.where = first ? (place){first->line, first->column, NULL} : b.where;
        b.problem_offset = first && first->fyt ? fy_token_start_mark(first->fyt)->input_pos : 0;
        b.problem = format("%s%s", problem, syntax_hint(problem, source));
    }
    fy_parser_destroy(parser);
    fy_diag_destroy(messages);
    return b;
}

static place end_of(const char *source)
{
    place end = {1, 1, NULL};
    for (; *source; source++)
        end = *source == '\n' ? (place){end.line + 1, 1, NULL}
                              : (place){end.line, end.column + ((*source & 0xc0) != 0x80), NULL};
    return end;
}

/* As in YAML, a file is UTF-8 unless it starts with the byte order mark of UTF-16. */
static char *as_utf8(const char *source, size_t bytes)
{
    const bool is_wide =
        bytes >= 2 && (!memcmp(source, "\xff\xfe", 2) || !memcmp(source, "\xfe\xff", 2));
    iconv_t decoder = iconv_open("UTF-8", is_wide ? "UTF-16" : "UTF-8");
    size_t room = 2 * bytes;
    char *in = (char *)source, *decoded = allocate(room + 1), *out = decoded;
    if ((intptr_t)decoder == -1)
        fatal_error((place){1, 1, NULL}, "the C library cannot decode this file; save it as UTF-8");
    iconv(decoder, &in, &bytes, &out, &room);
    iconv_close(decoder);
    const bool is_whole = bytes == 0 && decoded + strlen(decoded) == out;
    decoded += strncmp(decoded, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
    show_errors_in(decoded);
    if (!is_whole)
        fatal_error(end_of(decoded), "a byte here is not text; save the file as UTF-8");
    return decoded;
}

/* The parser may hold all the tokens of a line, at a few hundred bytes each, before it gives the
 * first. So a file that is far past a limit is refused by a count of its punctuation. */
static void check_punctuation(const char *utf8)
{
    enum { FAR_TOO_DEEP = 100000 };
    int64_t depth = 0, items = 0;
    for (const char *c = utf8; (c = strpbrk(c, "[]{},:")); c++) {
        depth += (*c == '[' || *c == '{') - (depth > 0 && (*c == ']' || *c == '}'));
        if (depth == FAR_TOO_DEEP)
            fatal_error(end_of(copy_of(utf8, (size_t)(c - utf8))),
                        format("the nesting is more than %d deep", MAX_NESTING));
        if (*c != ']' && *c != '}' && ++items > MAX_NODES)
            fatal_error((place){1, 1, NULL}, format("the file has more than %d nodes", MAX_NODES));
    }
}

const node *read_document(const char *source, size_t bytes)
{
    enum { MAX_REPARSED_BYTES = 8 << 20 };
    const char *utf8 = as_utf8(source, bytes);
    check_punctuation(utf8);
    const builder as_written = parse(utf8);
    builder b = as_written;
    for (size_t done = bytes; b.problem && done < MAX_REPARSED_BYTES; done += strlen(utf8)) {
        utf8 = migrate_spelling(utf8, b.problem_offset, b.problem);
        if (!utf8)
            break;
        b = parse(utf8);
    }
    if (b.problem)
        fatal_error(as_written.where, as_written.problem);
    if (!b.root)
        fatal_error((place){1, 1, NULL}, "the file is empty; a graph has inputs, ops and outputs");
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
