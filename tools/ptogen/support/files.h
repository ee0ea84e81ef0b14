/* Files that are replaced whole, or not at all. */
#ifndef PTOGEN_FILES_H
#define PTOGEN_FILES_H

#include "base.h"

typedef struct {
    const char *path; /* null for standard output */
    list content;     /* of byte_runs */
} output_file;

/* Replaces no file until all are written. A link is followed, and a device only written to. It
 * returns null, or the file that failed, with the cause in errno. */
const output_file *write_files(const output_file *files, int count);

/* Whether it is a regular file, or would be one. */
bool is_ordinary_file(const char *path);
bool is_link(const char *path);
/* Whether two paths lead to one regular file, or would. */
bool is_one_file(const char *a, const char *b);
/* The part after the last slash. */
const char *file_name_of(const char *path);

#endif
