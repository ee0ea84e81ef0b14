/* What the interpreter counts. A program that is linked with it may ask. */
#ifndef TESTS_PTX_COUNTS_H
#define TESTS_PTX_COUNTS_H

#include <cstdint>

namespace ptx
{

struct Counts {
    uint64_t instructions; /* one for each time that a warp issues one */
    uint64_t barriers;     /* one for each time that a block passes one */
    uint64_t products;     /* the mma instructions among them */
    uint64_t async_copies; /* and the cp.async */
    uint64_t passes;       /* over the banks of shared memory */
    uint64_t least_passes; /* what those would be with no bank conflicts */
    int shared_readers;    /* how many of the last block's threads read shared memory */
    int global_writers;    /* and how many wrote global memory */
};

/* Those of the last launch. */
extern Counts counts;

} // namespace ptx

#endif
