#include "names.h"

#include <ctype.h>
#include <string.h>

/* Breaks up whatever could end the comment, start another, join lines as a trigraph, or change the
 * direction in which an editor shows the text. */
const char *comment_text(const char *source)
{
    text t = {0};
    for (const unsigned char *c = (const unsigned char *)source; *c; c++) {
        const bool directs = c[0] == 0xe2 && ((c[1] == 0x80 && c[2] >= 0xa8 && c[2] <= 0xae) ||
                                              (c[1] == 0x81 && c[2] >= 0xa6 && c[2] <= 0xa9));
        const bool pairs = (c[0] == '*' && c[1] == '/') || (c[0] == '/' && c[1] == '*') ||
                           (c[0] == '?' && c[1] == '?');
        appendf(&t, pairs ? "%c " : "%c", directs || iscntrl(*c) ? ' ' : *c);
        c += directs ? 2 : 0;
    }
    return string_of(&t);
}

#define RESERVED                                                                                   \
    "auto break case char const continue default do double else enum extern float for goto if "    \
    "inline "                                                                                      \
    "int long register restrict return short signed sizeof static struct switch typedef union "    \
    "unsigned void volatile while asm typeof bool true false alignas alignof constexpr nullptr "   \
    "complex imaginary noreturn and or not xor bitand bitor compl errno stdin stdout stderr "      \
    "linux "                                                                                       \
    "unix i386 vector pixel main memset rank ranks world workspace status plans perm from to "     \
    "batch tokens made freed I"

static bool is_reserved(const char *name)
{
    return strstr(" " RESERVED " ", format(" %s ", name));
}

/* Keeps the letters and digits, with underscores between. The result may still be reserved. */
static const char *as_c_name(const char *name)
{
    text t = {0};
    for (; *name && t.length < 48; name++)
        if (isalnum((unsigned char)*name) || (t.length && t.data[t.length - 1] != '_'))
            appendf(&t, "%c", isalnum((unsigned char)*name) ? *name : '_');
    const char *stem = copy_of(string_of(&t), t.length - (t.length && t.data[t.length - 1] == '_'));
    return isalpha((unsigned char)*stem) &&
                   !equal_ignoring_case(copy_of(stem, strlen(stem) < 3 ? 0 : 3), "pto")
               ? stem
               : format("t%s%s", *stem ? "_" : "", stem);
}

const char *function_name_for(const graph *g)
{
    const char *stem = as_c_name(g->name);
    return is_reserved(stem) || is_in_libc(stem, g->communicates) ? format("%s_graph", stem) : stem;
}

/* Whether a parameter can have the name as it is. Others might be macros, types or variables, so
 * they get an underscore at the end, which no name in libc has. */
static bool is_surely_free(const char *name)
{
    static const char *const ours[] = {"slot", "read"};
    const size_t length = strlen(name);
    for (int k = 0; k < COUNT_OF(ours); k++)
        if (strncmp(name, ours[k], 4) == 0 && isdigit((unsigned char)name[4]))
            return false;
    const bool plain = strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789") == length ||
                       (length <= 2 && strspn(name + 1, "0123456789") == length - 1);
    return plain && !is_reserved(name) &&
           index_among(name, "spill signgam daylight timezone tzname optarg opterr optind optopt "
                             "uint ulong ushort near far small hyper interface pascal cdecl") < 0;
}

/* A parameter may not hide one of the functions and constants that are named after the graph. */
const char *identifier_for(const char *name, const char *function_name, map *taken)
{
    const char *stem = as_c_name(name), *prefix = format("%s_", function_name);
    if (strncmp(stem, prefix, strlen(prefix)) == 0)
        stem = format("%s_argument", stem);
    const char *result = is_surely_free(stem) ? stem : format("%s_", stem);
    for (size_t k = taken->count; map_get(taken, result); k++)
        result = format("%s_%zu_", stem, k);
    return *map_entry_named(taken, result) = (void *)result;
}
