#define _DEFAULT_SOURCE

#include "base.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { FIRST_BLOCK_BYTES = 1 << 18, LARGEST_BLOCK_BYTES = 1 << 26, HUGE_PAGE_BYTES = 1 << 21 };

typedef struct block {
    struct block *previous;
    size_t used, capacity;
    max_align_t data[];
} block;

static block *current;

/* Without these, a large graph spends a third of its time on page faults and misses of the TLB. */
static void ask_for_huge_pages(char *memory, size_t bytes)
{
    const size_t lead = HUGE_PAGE_BYTES - (uintptr_t)memory % HUGE_PAGE_BYTES;
#ifdef MADV_HUGEPAGE
    if (bytes > lead)
        madvise(memory + lead, bytes - lead, MADV_HUGEPAGE);
#endif
    (void)bytes, (void)lead;
}

void *allocate(size_t bytes)
{
    bytes = (bytes + 15) / 16 * 16;
    if (!current || current->capacity - current->used < bytes) {
        const size_t usual = !current                                  ? FIRST_BLOCK_BYTES
                             : current->capacity < LARGEST_BLOCK_BYTES ? 2 * current->capacity
                                                                       : LARGEST_BLOCK_BYTES;
        const size_t capacity = bytes > usual ? bytes : usual;
        block *fresh = calloc(1, sizeof *fresh + capacity);
        if (!fresh) {
            (void)fputs("ptogen: out of memory\n", stderr);
            exit(1);
        }
        ask_for_huge_pages((char *)fresh, capacity);
        fresh->previous = current;
        fresh->capacity = capacity;
        current = fresh;
    }
    current->used += bytes;
    return (char *)current->data + current->used - bytes;
}

void release_all(void)
{
    while (current) {
        block *previous = current->previous;
        free(current);
        current = previous;
    }
}

static void *grown(const void *old, size_t old_bytes, size_t bytes)
{
    void *fresh = allocate(bytes);
    return old ? memcpy(fresh, old, old_bytes) : fresh;
}

void append(list *l, const void *item)
{
    if (l->count == l->capacity) {
        l->capacity = 2 * l->capacity + 2;
        l->items = grown(l->items, (size_t)l->count * sizeof(void *),
                         (size_t)l->capacity * sizeof(void *));
    }
    l->items[l->count++] = (void *)item;
}

bool contains(const list *l, const void *item)
{
    for (int k = 0; k < l->count; k++)
        if (l->items[k] == item)
            return true;
    return false;
}

struct entry {
    const char *key;
    size_t bytes;
    uint64_t hash;
    void *value;
};

static uint64_t hash_of(const void *key, size_t bytes)
{
    uint64_t hash = 0xcbf29ce484222325U; /* FNV-1a */
    for (size_t k = 0; k < bytes; k++)
        hash = (hash ^ ((const uint8_t *)key)[k]) * 0x100000001b3U;
    return hash ^ hash >> 32;
}

static struct entry *probe(const map *m, const void *key, size_t bytes, uint64_t hash)
{
    for (size_t at = (size_t)hash;; at++) {
        struct entry *e = &m->entries[at & (m->capacity - 1)];
        if (!e->key || (e->hash == hash && e->bytes == bytes && memcmp(e->key, key, bytes) == 0))
            return e;
    }
}

void **map_entry(map *m, const void *key, size_t bytes)
{
    if (2 * m->count >= m->capacity) {
        const map old = *m;
        m->capacity = old.capacity ? 2 * old.capacity : 8;
        m->entries = allocate(m->capacity * sizeof *m->entries);
        for (const struct entry *e = old.entries; old.capacity && e < old.entries + old.capacity;
             e++)
            if (e->key)
                *probe(m, e->key, e->bytes, e->hash) = *e;
    }
    const uint64_t hash = hash_of(key, bytes);
    struct entry *e = probe(m, key, bytes, hash);
    if (!e->key) {
        *e = (struct entry){copy_of(key, bytes), bytes, hash, NULL};
        m->count++;
    }
    return &e->value;
}

void **map_entry_named(map *m, const char *key)
{
    return map_entry(m, key, strlen(key));
}

void **map_entry_for(map *m, const void *pointer)
{
    return map_entry(m, &pointer, sizeof pointer);
}

void *map_get(const map *m, const char *key)
{
    return m->capacity ? probe(m, key, strlen(key), hash_of(key, strlen(key)))->value : NULL;
}

void vappendf(text *t, const char *format, va_list arguments)
{
    va_list again;
    va_copy(again, arguments);
    const size_t length = (size_t)vsnprintf(t->capacity ? t->data + t->length : NULL,
                                            t->capacity - t->length, format, arguments);
    if (t->length + length >= t->capacity) {
        t->capacity = 2 * t->capacity + length + 1;
        t->data = grown(t->data, t->length, t->capacity);
        (void)vsnprintf(t->data + t->length, length + 1, format, again);
    }
    va_end(again);
    t->length += length;
}

void appendf(text *t, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vappendf(t, format, arguments);
    va_end(arguments);
}

const char *format(const char *format, ...)
{
    text t = {0};
    va_list arguments;
    va_start(arguments, format);
    vappendf(&t, format, arguments);
    va_end(arguments);
    return t.data;
}

const char *string_of(const text *t)
{
    return t->data ? t->data : "";
}

const char *copy_of(const char *start, size_t length)
{
    return grown(start, length, length + 1);
}

void append_item(text *t, const char *item)
{
    appendf(t, "%s%s", t->length ? ", " : "", item);
}

bool equal(const char *a, const char *b)
{
    return strcmp(a, b) == 0;
}

bool equal_ignoring_case(const char *a, const char *b)
{
    for (; *a && tolower((unsigned char)*a) == tolower((unsigned char)*b); a++)
        b++;
    return !*a && !*b;
}

list words_of(const char *words)
{
    list all = {0};
    for (size_t length = 0; *(words += strspn(words, " ")); words += length)
        append(&all, copy_of(words, length = strcspn(words, " ")));
    return all;
}

const char *word_at(const char *words, int index)
{
    for (; index > 0; index--)
        words = strchr(words, ' ') + 1;
    return copy_of(words, strcspn(words, " "));
}

int index_among(const char *word, const char *words)
{
    for (int index = 0; *words; index++) {
        char candidate[32] = "";
        const size_t length = strcspn(words, " ");
        memcpy(candidate, words, length);
        if (length && equal_ignoring_case(word, candidate))
            return index;
        words += length + (words[length] == ' ');
    }
    return -1;
}

void reverse(list *l)
{
    for (int first = 0, last = l->count - 1; first < last; first++, last--) {
        void *item = l->items[first];
        l->items[first] = l->items[last];
        l->items[last] = item;
    }
}
