/* Bounds on the stack that ops use. This header includes nothing, so that tools can read it. */
#ifndef PTO_CORE_STACK_H_
#define PTO_CORE_STACK_H_

/** The most stack that one matrix product takes on any CPU, in an optimised build. On the generic
 *  and WebAssembly back ends it takes at most 20 KiB.
 */
#define PTO_MATMUL_STACK_BYTES 32768

#endif
