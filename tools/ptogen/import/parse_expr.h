/* The text of an integer expression. */
#ifndef PTOGEN_PARSE_H
#define PTOGEN_PARSE_H

#include "../ir/expr.h"

/* Each returns null after reporting an error. */
typedef struct {
    void *context;
    const expr *(*symbol)(void *context, const char *name, place where);
    const expr *(*element)(void *context, const char *tensor, const list *indices, place where);
} name_resolver;

const expr *parse_expr(const char *source, place where, const name_resolver *names);

/* Appends the names of the tensors that the text reads from. */
void find_reads(const char *source, list *tensors);

/* A name as an expression must write it. */
const char *as_identifier(const char *name);

#endif
