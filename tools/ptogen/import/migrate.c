#include "migrate.h"

#include "../support/base.h"

#include <string.h>

static const char *splice(const char *source, const char *at, size_t removed, const char *inserted)
{
    return format("%.*s%s%s", (int)(at - source), source, inserted, at + removed);
}

/* The colon of an alias that is a key, as in "*name: 1", which YAML 1.2 takes as part of the name.
 */
static const char *colon_of_alias(const char *line, const char *at)
{
    while (at > line && *at != '*')
        at--;
    const char *end = *at == '*' ? at + strcspn(at, ": \t\r\n,]}") : at;
    return *at == '*' && *end == ':' ? end : NULL;
}

const char *migrate_spelling(const char *source, size_t offset, const char *problem)
{
    static const char *const unicode_line_breaks[] = {"\xc2\x85", "\xe2\x80\xa8", "\xe2\x80\xa9"};
    const char *at = source + offset, *line = at;
    while (line > source && line[-1] != '\n')
        line--;
    const size_t indent = strspn(line, " \t");
    const char *colon = colon_of_alias(line, at);
    if (*at == '#') /* a comment with no space before it */
        return splice(source, at, 0, " ");
    if (*at == '-' && at[1] && strchr(",]}", at[1])) /* a lone dash in brackets */
        return splice(source, at, 1, "'-'");
    if (strstr(problem, "invalid tab") && strncmp(line + indent, "- ", 2) != 0) /* wrapped text */
        return splice(source, line, indent, format("%200s", ""));
    if (colon)
        return splice(source, colon, 0, " ");
    for (int k = 0; k < COUNT_OF(unicode_line_breaks); k++) {
        const char *found = strstr(source, unicode_line_breaks[k]);
        if (found)
            return splice(source, found, strlen(unicode_line_breaks[k]), "\n");
    }
    return NULL;
}
