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

/* Zeroed. */
void *allocate(size_t bytes);
#define NEW(type) ((type *)allocate(sizeof(type)))
void release_all(void);

typedef struct {
    void **items;
    int count, capacity;
} list;

void append(list *l, const void *item);
bool contains(const list *l, const void *item);

/* The list may grow meanwhile, but `break` does not work. */
#define EACH(type, item, l)                                                                        \
    for (int item##_index = 0; item##_index < (l).count; item##_index++)                           \
        for (type *item = (l).items[item##_index], *item##_once = item; item##_once;               \
             item##_once = NULL)

typedef struct {
    struct entry *entries;
    size_t count, capacity;
} map;

/* The place for a key's value, which is null at first. The key is copied. */
void **map_entry(map *m, const void *key, size_t bytes);
void **map_entry_named(map *m, const char *key);
void *map_get(const map *m, const char *key);

typedef struct {
    char *data;
    size_t length, capacity;
} text;

void appendf(text *t, const char *format, ...) PRINTF_LIKE(2, 3);
void vappendf(text *t, const char *format, va_list arguments) PRINTF_LIKE(2, 0);
const char *string_of(const text *t);
const char *format(const char *format, ...) PRINTF_LIKE(1, 2);
const char *copy_of(const char *start, size_t length);

/* Ignores the case of ASCII letters. */
bool equal_ignoring_case(const char *a, const char *b);

#endif
