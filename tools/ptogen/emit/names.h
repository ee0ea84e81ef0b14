/* Turns a user's text into C identifiers and comments, in which it cannot act as code. */
#ifndef PTOGEN_NAMES_H
#define PTOGEN_NAMES_H

#include "../ir/graph.h"

const char *comment_text(const char *source);
const char *function_name_for(const graph *g);
bool is_in_libc(const char *name, bool with_posix);
/* A parameter's name that is not in `taken`, to which it is added. */
const char *identifier_for(const char *name, const char *function_name, map *taken);

#endif
