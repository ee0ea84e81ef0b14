/* Prints the target that dispatch chooses on this machine. */
#include <pto/dispatch.h>

#include <stdio.h>

PTO_DISPATCH(const char *, target_name, (void), ())
{
    return PTO_TARGET_NAME;
}

#if PTO_BASELINE
int main(void)
{
    return puts(target_name()) < 0;
}
#endif
