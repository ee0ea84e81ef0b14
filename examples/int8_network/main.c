/* An int8 network on a Cortex-M4, with no operating system and no C library. `tools/dev demo
 * cortex-m4` makes the model, generates digits.h from it, and runs this under qemu. main() returns
 * 0 if every score is within a step of ONNX Runtime's. */
#define PTO_ALIGN 4 /* there is no cache line to align to */

#include "../bare_metal/start.h"
#include "digits.h"
#include "samples.h"

enum { DIGITS = 10, PIXELS = sizeof *pictures };

static char workspace[WORKSPACE_BYTES]; /* as ptogen --report gives it */
static float picture[PIXELS], scores[DIGITS];

/* All that the network needs of a C library, to clear the borders of its images. */
void *memset(void *to, int byte, size_t count);
void *memset(void *to, int byte, size_t count)
{
    for (size_t k = 0; k < count; k++)
        ((volatile char *)to)[k] = (char)byte;
    return to;
}

int main(void)
{
    char read[DIGITS + 1];
    bool agrees = true;
    if (digits_workspace() > sizeof workspace)
        return 1;
    for (int sample = 0; sample < DIGITS; sample++) {
        int best = 0;
        for (int k = 0; k < PIXELS; k++)
            picture[k] = (float)pictures[sample][k] / 255;
        if (digits(picture, scores, workspace) != PTO_OK)
            return 1;
        for (int k = 0; k < DIGITS; k++) {
            agrees &= __builtin_fabsf(scores[k] - expected[sample][k]) < 1.5F * step;
            best = scores[k] > scores[best] ? k : best;
        }
        read[sample] = (char)('0' + best);
    }
    read[DIGITS] = '\0';
    print("The device reads ");
    print(read);
    print(agrees ? ", with the scores of ONNX Runtime\n" : ", with WRONG scores\n");
    return !agrees;
}
