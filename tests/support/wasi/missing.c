/* What the tests' expected values need and Debian's WASI libraries lack. */
#include <math.h>
#include <stdint.h>
#include <stdlib.h>

/* wasi-libc's is exp itself, and so overflows where a long double need not. */
long double expl(long double x)
{
    const long double root = exp((double)x / 2);
    return fabsl(x) < 700 ? exp((double)x) : root * root;
}

/* The compiler's support library was built with a stack protector. */
// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
uintptr_t __stack_chk_guard;

void __stack_chk_fail(void)
{
    abort();
}
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
