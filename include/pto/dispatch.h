/** One binary for many CPUs: a file is compiled once per target, and called through one name.
 *
 *      PTO_DISPATCH(void, scale, (float *x, int64_t n), (x, n))
 *      {
 *          ...
 *      }
 *
 *  -DPTO_TARGET=avx2, with that target's flags   makes one more build of the file
 *  -DPTO_DISPATCH_TO=avx2,avx512                 makes the baseline build, which defines `scale`
 *  neither                                       makes `scale` an ordinary function
 *
 *  The first call picks the best build that the CPU and the OS support, and that is not above the
 *  environment variable PTO_MAX_TARGET.
 *
 *  PTO_PER_TARGET(name)   a name that differs in each build, for helpers that several files share
 *  PTO_BASELINE           1 in exactly one build, for what a program must have only once
 *  PTO_TARGET_NAME        this build's target, as a string
 */
#ifndef PTO_DISPATCH_H_
#define PTO_DISPATCH_H_

#include "core/dispatch/entry.h"

#if defined(PTO_TARGET)

#define PTO_BASELINE 0
#define PTO_TARGET_NAME PTO_QUOTED_(PTO_TARGET)
#define PTO_PER_TARGET(name) PTO_APPLY_(PTO_BUILD_OF_, name, PTO_TARGET)
#define PTO_DISPATCH(type, name, parameters, arguments)                                            \
    type name parameters;                                                                          \
    PTO_DEFINE_BUILD_(type, PTO_PER_TARGET(name), parameters)

#elif defined(PTO_DISPATCH_TO)

#define PTO_BASELINE 1
#define PTO_TARGET_NAME "baseline"
#define PTO_PER_TARGET(name) PTO_BUILD_OF_(name, baseline)
#define PTO_DISPATCH(type, name, parameters, arguments)                                            \
    type name parameters;                                                                          \
    PTO_DEFINE_ENTRY_(type, name, parameters, arguments)                                           \
    type PTO_PER_TARGET(name) parameters

#else

#define PTO_BASELINE 1
#define PTO_TARGET_NAME "baseline"
#define PTO_PER_TARGET(name) name
#define PTO_DISPATCH(type, name, parameters, arguments)                                            \
    type name parameters;                                                                          \
    type name parameters

#endif

#endif
