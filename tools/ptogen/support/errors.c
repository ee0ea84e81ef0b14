#include "errors.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { MAX_ERRORS = 20, SHOWN_COLUMNS = 100, MAX_COMPARED_BYTES = 64 };

jmp_buf on_fatal_error;

static struct {
    const char *path, *start, *end;
    int count;
    bool internal;
} errors;

void start_errors(const char *path)
{
    errors.path = path;
    errors.count = 0;
    errors.internal = false;
    show_errors_in("");
}

void show_errors_in(const char *source)
{
    errors.start = source;
    errors.end = source + strlen(source);
}

int error_count(void)
{
    return errors.count;
}

static bool starts_character(char byte)
{
    return (byte & 0xc0) != 0x80;
}

/* A long line is shown only around the column. */
static void show_line(place where)
{
    const char *at = errors.start;
    for (int line = 1; line < where.line && at < errors.end; at++)
        line += *at == '\n' || (*at == '\r' && (at + 1 == errors.end || at[1] != '\n'));
    const int first = where.column > SHOWN_COLUMNS ? where.column - SHOWN_COLUMNS / 2 : 1;
    text shown = {0};
    for (int column = 0; at < errors.end && *at != '\n' && *at != '\r'; at++) {
        column += starts_character(*at);
        if (column >= first && column < first + 2 * SHOWN_COLUMNS)
            appendf(&shown, "%c", iscntrl((unsigned char)*at) ? ' ' : *at);
    }
    if (shown.length)
        (void)fprintf(stderr, "%5d | %s\n      | %*s\n", where.line, shown.data,
                      where.column - first + 1, "^");
}

static void report(place where, const char *message)
{
    errors.count++;
    if (!errors.path)
        return;
    if (!where.line) {
        (void)fprintf(stderr, "%s: error: %s%s%s\n", errors.path,
                      where.subject ? where.subject : "", where.subject ? ": " : "", message);
        return;
    }
    (void)fprintf(stderr, "%s:%d:%d: error: %s\n", errors.path, where.line, where.column, message);
    show_line(where);
}

bool error_at(place where, const char *format, ...)
{
    char message[2048];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    report(where, message);
    if (errors.count == MAX_ERRORS) {
        if (errors.path)
            (void)fprintf(stderr, "%s: stopping after %d errors\n", errors.path, MAX_ERRORS);
        longjmp(on_fatal_error, 1);
    }
    return false;
}

void fatal_error(place where, const char *message)
{
    report(where, message);
    longjmp(on_fatal_error, 1);
}

void internal_error(place where, const char *what)
{
    errors.internal = true;
    fatal_error(where, format("a fault in ptogen: %s; please report it with this graph", what));
}

bool had_internal_error(void)
{
    return errors.internal;
}

const char *quoted(const char *name)
{
    text t = {0};
    for (; *name && (t.length < 80 || !starts_character(*name)); name++)
        appendf(&t, "%c", iscntrl((unsigned char)*name) ? ' ' : *name);
    return format("'%s%s'", string_of(&t), *name ? "..." : "");
}

/* The Damerau-Levenshtein distance, ignoring case. */
static size_t distance(const char *a, size_t m, const char *b, size_t n)
{
    size_t rows[3][MAX_COMPARED_BYTES + 1] = {{0}};
    for (size_t i = 0; i <= m; i++) {
        size_t *row = rows[i % 3];
        const size_t *above = rows[(i + 2) % 3], *higher = rows[(i + 1) % 3];
        for (size_t j = 0; j <= n; j++) {
            size_t best = i + j;
            if (i && j) {
                best = above[j - 1] +
                       (tolower((unsigned char)a[i - 1]) != tolower((unsigned char)b[j - 1]));
                best = above[j] + 1 < best ? above[j] + 1 : best;
                best = row[j - 1] + 1 < best ? row[j - 1] + 1 : best;
            }
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1] &&
                higher[j - 2] + 1 < best)
                best = higher[j - 2] + 1;
            row[j] = best;
        }
    }
    return rows[m % 3][n];
}

const char *suggestion(const char *wrong, const list *names)
{
    const size_t length = strlen(wrong);
    const char *nearest = NULL;
    size_t least = (length + 1) / 3 + 1;
    EACH (const char, name, *names) {
        const size_t other = strlen(name);
        if (length > MAX_COMPARED_BYTES || other > MAX_COMPARED_BYTES || other >= length + least ||
            length >= other + least)
            continue;
        const size_t edits = distance(wrong, length, name, other);
        nearest = edits < least ? name : nearest;
        least = edits < least ? edits : least;
    }
    return nearest ? format("; did you mean %s?", quoted(nearest)) : "";
}

const char *place_text(place where)
{
    return where.subject ? where.subject : format("line %d", where.line);
}
