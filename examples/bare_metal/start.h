#ifndef EXAMPLES_START_H
#define EXAMPLES_START_H

/* Writes to the debugger's console, which is qemu's. */
void print(const char *text);

#endif
