/* Graph format 1 allows a few spellings of YAML 1.1 that the parser, which reads YAML 1.2, refuses.
 */
#ifndef PTOGEN_MIGRATE_H
#define PTOGEN_MIGRATE_H

#include <stddef.h>

/* Given the parser's complaint and its offset, returns the source with that place written as YAML
 * 1.2 has it, or null if it is no such spelling. */
const char *migrate_spelling(const char *source, size_t offset, const char *problem);

#endif
