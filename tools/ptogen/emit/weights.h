/* Where a graph's constants go, and the C that finds them there. */
#ifndef PTOGEN_WEIGHTS_H
#define PTOGEN_WEIGHTS_H

#include "../ir/op.h"

#define WEIGHTS_SUFFIX                                                                             \
    ".weights" /* the file beside a header has the header's name, and then this */

typedef enum {
    IN_ARRAYS,     /* they are few, so each is an array in the header */
    BESIDE_HEADER, /* the image is a file, which the header has the assembler take in */
    IN_STRING,     /* the image is a string in the header, which can have no file beside it */
    FROM_CALLER    /* the image is a file, and the function takes a pointer to its bytes */
} weights_home;

/* Unless they are arrays, the constants lie in one image, which starts and ends with a fingerprint
 * of their values, their types and the release. */
typedef struct {
    bool are_passed;         /* given: the user wants FROM_CALLER */
    const char *header_name; /* given: with no folders; null if the header is no ordinary file */

    weights_home home;
    list pieces; /* of byte_runs, which make the image */
    size_t bytes;
    uint64_t fingerprint;
} weights;

/* The bytes of all constants. Those that share their elements count once. */
int64_t weight_bytes(const graph *g);
/* Chooses the home, makes the image, and gives each constant its C name. */
void place_weights(graph *g, weights *w);

/* What the header has before its functions, and the first lines of the function that runs. */
void define_weights(text *out, const graph *g, const weights *w);
void emit_weights_pointer(text *out, const graph *g, const weights *w);

#endif
