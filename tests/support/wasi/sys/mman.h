/* WebAssembly cannot protect a page, so there only the canaries guard the tests' rows. */
#ifndef TESTS_WASI_MMAN_H
#define TESTS_WASI_MMAN_H

#include <stdlib.h>

#define MAP_FAILED NULL
#define mmap(address, bytes, ...) aligned_alloc(65536, bytes)
#define mprotect(address, bytes, access) ((void)(address), 0)

#endif
