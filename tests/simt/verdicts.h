/* The tally of a suite, which needs no test framework. */
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MESON_SKIP = 77 };

static int passed, failed;

static void record(bool ok)
{
    passed += ok;
    failed += !ok;
}

/* Returns the exit status. */
static int report(void)
{
    printf("%d passed, %d failed\n", passed, failed);
    return failed > 0;
}

/* With SLOW_DEVICE in the environment, as for oclgrind, a suite runs a few launches of each kernel.
 */
static bool is_slow_device(void)
{
    return getenv("SLOW_DEVICE") != NULL;
}

/* In a process of its own, as a failed check ends a CUDA context. */
static void check_output(const char *self, const char *kernel, const char *expected)
{
    char command[1024], output[4096] = "";
    (void)snprintf(command, sizeof command, "'%s' %s 2>&1", self, kernel);
    FILE *child = popen(command, "r");
    if (child) {
        output[fread(output, 1, sizeof output - 1, child)] = '\0';
        pclose(child);
    }
    const bool ok = strstr(output, expected);
    if (!ok)
        printf("FAILED: %s said '%s', not '%s'\n", kernel, output, expected);
    record(ok);
}
