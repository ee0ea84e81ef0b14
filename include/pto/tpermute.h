#ifndef PTO_TPERMUTE_H_
#define PTO_TPERMUTE_H_

#include "core.h"
#include "ops/permute.h"

/** pto_tpermute(dst, &dst_layout, src, &src_layout, perm): permute a tensor's axes.
 *
 *      dst = numpy.transpose(src, perm)
 *
 *  Axis k of dst is axis perm[k] of src; perm is an array of int, and -1 is the last axis. Any
 *  dtype, ranks 1 to 8, any strides. No element of dst may share its place with another, or with
 *  one of src. Under OpenMP, large tensors use its threads.
 */
#define pto_tpermute(dst, dst_layout, src, src_layout, ...)                                        \
    do {                                                                                           \
        PTO_ASSERT_WRITABLE_MEMORY_("pto_tpermute", dst);                                          \
        PTO_ASSERT_(PTO_DTYPE_AT_(PTO_GLOBAL, dst) == PTO_DTYPE_AT_(PTO_GLOBAL, src) &&            \
                        PTO_DTYPE_AT_(PTO_GLOBAL, dst) != pto_no_dtype_,                           \
                    "pto_tpermute: " #dst " and " #src " do not point at one dtype; "              \
                    "pass pointers to the same pto element type");                                 \
        PTO_ASSERT_(PTO_POINTS_AT_INT_((__VA_ARGS__)),                                             \
                    "pto_tpermute: " #__VA_ARGS__                                                  \
                    " does not point at int; declare perm as an int array");                       \
        PTO_RUN_(PTO_BY_WIDTH_(pto_tpermute_, PTO_SIZE_OF_DTYPE_(PTO_DTYPE_AT_(PTO_GLOBAL, dst)),  \
                               (PTO_SITE_("pto_tpermute"), PTO_IN_GLOBAL_(dst), dst_layout, src,   \
                                src_layout, (const int *)(__VA_ARGS__),                            \
                                PTO_PERM_BYTES_((__VA_ARGS__)))));                                 \
    } while (0)

#endif
