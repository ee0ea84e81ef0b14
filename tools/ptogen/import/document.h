/* A YAML or JSON file as a tree, and ways to take values from it. */
#ifndef PTOGEN_DOCUMENT_H
#define PTOGEN_DOCUMENT_H

#include "../support/errors.h"

enum { MAX_FILE_BYTES = 64 << 20, MAX_NESTING = 64, MAX_NODES = 10000000 };

typedef enum { SCALAR, SEQUENCE, MAPPING } node_kind;

typedef struct node {
    node_kind kind;
    place where;
    const char *value;
    bool plain;    /* not in quotes */
    list children; /* of a mapping: keys and values in turn */
    int64_t size;  /* in nodes, with aliases expanded */
    int depth;
} node;

/* Gives up on bad syntax or a limit. */
const node *read_document(const char *source, size_t bytes);

/* Null if the key is absent or has no value. Keys ignore case. */
const node *member(const node *mapping, const char *key);
const node *needed_member(const node *mapping, const char *key, const char *owner);

/* These report an error and return false or null. `keys` and `words` are separated by spaces. */
bool check_keys(const node *n, const char *keys, const char *owner);
const char *text_of(const node *n, const char *what);
bool read_word(const node *n, const char *words, const char *what, int *index);
bool read_flag(const node *n, bool *flag);
bool read_integer(const node *n, int64_t least, int64_t most, const char *what, int64_t *value);

/* The items of a sequence; anything else is one item, and null is none. */
list items_of(const node *n);

#endif
