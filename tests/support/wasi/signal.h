/* WebAssembly has no signals, so the tests' handler is never installed. */
#ifndef TESTS_WASI_SIGNAL_H
#define TESTS_WASI_SIGNAL_H

enum { SIGSEGV };

struct sigaction {
    void (*sa_handler)(int);
};

static inline int sigaction(int number, const struct sigaction *action, struct sigaction *old)
{
    (void)number, (void)action, (void)old;
    return -1;
}

#endif
