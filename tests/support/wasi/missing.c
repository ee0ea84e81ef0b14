/* What the tests' expected values need and Debian's WASI libraries lack. */
#include <math.h>
#include <stdint.h>
#include <stdlib.h>

/* wasi-libc's long double functions have only the range and the digits of a double. */

long double expl(long double x)
{
    if (!(fabsl(x) < 11000))
        return exp((double)x);
    if (fabsl(x) < 0x1p-80L) /* Tests divide by 1 + expl(x), which goes wrong just below 2. */
        return 1;
    const long double ln2 = 0.693147180559945309417232121458176568L, n = rintl(x / ln2);
    const long double rest = x - n * ln2;
    long double sum = 1;
    for (int term = 18; term > 0; term--)
        sum = 1 + sum * rest / term;
    return ldexpl(sum, (int)n);
}

/* The slope makes up for the digits of x that a double drops. */
long double erfcl(long double x)
{
    if (x > 20) { /* by its asymptotic series, as a double may be subnormal here */
        long double sum = 1;
        for (int term = 12; term > 0; term--)
            sum = 1 - sum * (2 * term - 1) / (2 * x * x);
        return expl(-x * x) / x * 0.564189583547756286948079451560772586L * sum;
    }
    const double high = (double)x, slope = -1.1283791670955126 * exp(-high * high);
    return erfc(high) + (slope != 0 ? (x - high) * slope : 0);
}

/* The library has this in one object with erfcl. */
long double erfl(long double x)
{
    return erf((double)x);
}

/* The compiler's support library was built with a stack protector. */
// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
uintptr_t __stack_chk_guard;

void __stack_chk_fail(void)
{
    abort();
}
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
