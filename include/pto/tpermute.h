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
 *  one of src. Under OpenMP, large tensors use its threads. On a GPU it is the job of the
 *  work-group that calls it, and pto_tpermute_grid that of all.
 */
#define pto_tpermute(dst, dst_layout, src, src_layout, ...)                                        \
    PTO_TPERMUTE_("pto_tpermute", false, dst, dst_layout, src, src_layout, __VA_ARGS__)

/** The same, but on a GPU every work-group calls it with equal arguments, and does a share. dst is
 *  complete when the kernel ends. */
#define pto_tpermute_grid(dst, dst_layout, src, src_layout, ...)                                   \
    PTO_TPERMUTE_("pto_tpermute_grid", true, dst, dst_layout, src, src_layout, __VA_ARGS__)

#define PTO_TPERMUTE_(op, by_grid, dst, dst_layout, src, src_layout, ...)                          \
    do {                                                                                           \
        PTO_ASSERT_WRITABLE_MEMORY_(op, dst);                                                      \
        PTO_ASSERT_(PTO_DTYPE_AT_(PTO_GLOBAL, dst) == PTO_DTYPE_AT_(PTO_GLOBAL, src) &&            \
                        PTO_DTYPE_AT_(PTO_GLOBAL, dst) != pto_no_dtype_,                           \
                    op ": " #dst " and " #src " do not point at one dtype; "                       \
                       "pass pointers to the same pto element type");                              \
        PTO_ASSERT_(PTO_POINTS_AT_INT_((__VA_ARGS__)),                                             \
                    op ": " #__VA_ARGS__ " does not point at int; declare perm as an int array");  \
        PTO_RUN_(PTO_BY_WIDTH_(pto_tpermute_, PTO_SIZE_OF_DTYPE_(PTO_DTYPE_AT_(PTO_GLOBAL, dst)),  \
                               (PTO_SITE_(op), by_grid, PTO_IN_GLOBAL_(dst), dst_layout, src,      \
                                src_layout, (const int *)(__VA_ARGS__),                            \
                                PTO_PERM_BYTES_((__VA_ARGS__)))));                                 \
    } while (0)

#endif
