/* Errors, as a compiler gives them. */
#ifndef PTOGEN_ERRORS_H
#define PTOGEN_ERRORS_H

#include "base.h"

#include <setjmp.h>

/* A position in the input file. A model has no lines, so there it is a subject, or nothing. */
typedef struct {
    int line, column;    /* from 1; the column counts characters */
    const char *subject; /* as "node 'fc1' (Gemm)" */
} place;

#define WHOLE_FILE ((place){0})

/* Its subject, or as "line 3". */
const char *place_text(place where);

/* fatal_error jumps here. */
extern jmp_buf on_fatal_error;

/* A null path keeps errors quiet. */
void start_errors(const char *path);
/* From now on, each error shows its line of this UTF-8 text. */
void show_errors_in(const char *source);
int error_count(void);

/* Reports an error and returns false. The twentieth is fatal. */
bool error_at(place where, const char *format, ...) PRINTF_LIKE(2, 3);
_Noreturn void fatal_error(place where, const char *message);

/* A fatal error that is a bug in ptogen, not in the graph. */
_Noreturn void internal_error(place where, const char *what);
bool had_internal_error(void);

/* A user's text in quotes, cut short and with no control characters. */
const char *quoted(const char *name);

/* "; did you mean 'x'?" for the nearest of the names, or "". */
const char *suggestion(const char *wrong, const list *names);

#endif
