/* Memory, lists, maps and text. Everything lives until release_all. */
#ifndef PTOGEN_BASE_H
#define PTOGEN_BASE_H

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define PRINTF_LIKE(format, first)                                                                 \
    __attribute__((__format__(printf, format, first), nonnull(format)))
#define COUNT_OF(array) ((int)(sizeof(array) / sizeof *(array)))

/* Returns zeroed memory from an arena, and exits if there is none. */
void *allocate(size_t bytes);
#define NEW(type) ((type *)allocate(sizeof(type)))
void release_all(void);

/* A growing array of pointers, none of which is null. */
typedef struct {
    void **items;
    int count, capacity;
} list;

void append(list *l, const void *item);
bool contains(const list *l, const void *item);
void reverse(list *l);

/* Loops over a list, which may grow meanwhile. It declares `item` and its position, `item_index`.
 * The outer loop runs once, as C cannot declare two types in one `for`. */
#define EACH(type, item, l)                                                                        \
    for (int item##_index = 0, item##_once = 1; item##_once; item##_once = 0)                      \
        for (type *item = NULL; item##_index < (l).count && (item = (l).items[item##_index]);      \
             item##_index++)

typedef struct {
    struct entry *entries;
    size_t count, capacity;
} map;

/* The place for a key's value, which is null at first. The key is copied. */
void **map_entry(map *m, const void *key, size_t bytes);
void **map_entry_named(map *m, const char *key);
void **map_entry_for(map *m, const void *pointer); /* the key is the address itself */
void *map_get(const map *m, const char *key);

typedef struct {
    const void *data;
    size_t bytes;
} byte_run;

typedef struct {
    char *data;
    size_t length, capacity;
} text;

void appendf(text *t, const char *format, ...) PRINTF_LIKE(2, 3);
void vappendf(text *t, const char *format, va_list arguments) PRINTF_LIKE(2, 0);
const char *string_of(const text *t);
const char *format(const char *format, ...) PRINTF_LIKE(1, 2);
const char *copy_of(const char *start, size_t length);

/* Appends an item to a comma-separated list. */
void append_item(text *t, const char *item);

bool equal(const char *a, const char *b);
bool equal_ignoring_case(const char *a, const char *b);

/* A word list is one string, such as "set add", with a space between its words. */
list words_of(const char *words);
const char *word_at(const char *words, int index);
/* The position of a word, in any letter case, or -1. */
int index_among(const char *word, const char *words);

#endif
