/* A libFuzzer target: the reader and the expression parser, and every later pass if they accept. */
#include "../../../tools/ptogen/generate.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t bytes)
{
    const request wanted = {.product = (product)(bytes % 4),
                            .dump_after = (stage)(bytes / 4 % 5),
                            .options = {.keep_prints = bytes / 20 % 2}};
    generate(NULL, (const char *)data, bytes, wanted);
    if (had_internal_error())
        abort();
    release_all();
    return 0;
}
