/* Sentence embeddings with MiniLM, whose weights are built into this program.
 *
 *     embed SENTENCES LENGTH <tokens >embeddings
 *
 * It reads LENGTH int64 tokens for each sentence, padded with 0, and writes a unit vector of 384
 * floats for each. embed.py builds it, and turns text into tokens. */
#include "minilm.h"

#include <stdio.h>
#include <stdlib.h>

enum { WIDTH = 384, MOST_TOKENS = 8 * 512 };

static int64_t tokens[MOST_TOKENS], mask[MOST_TOKENS], segments[MOST_TOKENS];
static float states[MOST_TOKENS][WIDTH];

static int fail(const char *why)
{
    (void)fprintf(stderr, "embed: %s\n", why);
    return 1;
}

/* The mean of a sentence's states, scaled to a length of 1. */
static void pool(float *embedding, int64_t first, int64_t length)
{
    float squares = 0;
    for (int64_t t = first; t < first + length; t++)
        for (int k = 0; mask[t] && k < WIDTH; k++)
            embedding[k] += states[t][k];
    for (int k = 0; k < WIDTH; k++)
        squares += embedding[k] * embedding[k];
    for (int k = 0; k < WIDTH; k++)
        embedding[k] /= sqrtf(squares);
}

int main(int argc, char **argv)
{
    const int64_t sentences = argc == 3 ? strtol(argv[1], NULL, 10) : 0;
    const int64_t length = argc == 3 ? strtol(argv[2], NULL, 10) : 0;
    if (sentences < 1 || length < 1 || sentences > MOST_TOKENS / length)
        return fail("give the number of sentences and their length, for at most 4096 tokens");
    const size_t count = (size_t)(sentences * length);
    if (fread(tokens, sizeof *tokens, count, stdin) != count)
        return fail("the input has too few tokens");
    for (size_t t = 0; t < count; t++)
        mask[t] = tokens[t] != 0;

    void *workspace = malloc(minilm_workspace(sentences, length));
    const pto_status status =
        minilm(tokens, mask, segments, states[0], sentences, length, workspace);
    free(workspace);
    if (status != PTO_OK)
        return fail("a sentence is too long, or a token is not in the vocabulary");

    for (int64_t s = 0; s < sentences; s++) {
        float embedding[WIDTH] = {0};
        pool(embedding, s * length, length);
        if (fwrite(embedding, sizeof embedding, 1, stdout) != 1)
            return fail("cannot write the output");
    }
    return 0;
}
