/* The variants of each op. Each op has a range of its own, so that one op refuses another's. */
#ifndef PTO_CORE_VARIANT_H_
#define PTO_CORE_VARIANT_H_

#include "check/fail.h"

/* PTO_VARIANT_(variant, X[, extra...]) is X(variant[, extra...]). */
#define PTO_VARIANT_(variant, ...) PTO_VARIANT_FORM_(__VA_ARGS__)(variant, __VA_ARGS__)
#define PTO_VARIANT_FORM_(...)                                                                     \
    PTO_NINTH_(__VA_ARGS__, PTO_X_MORE_, PTO_X_MORE_, PTO_X_MORE_, PTO_X_MORE_, PTO_X_MORE_,       \
               PTO_X_MORE_, PTO_X_MORE_, PTO_X_ALONE_, ~)
#define PTO_NINTH_(a, b, c, d, e, f, g, h, i, ...) i
#define PTO_X_ALONE_(variant, X) X(variant)
#define PTO_X_MORE_(variant, X, ...) X(variant, __VA_ARGS__)

#define PTO_ENUMERATOR_(variant) variant,

/** PTO_TCOLEXPAND_VARIANTS(X[, extra...]): X(variant[, extra...]) for each variant. */
#define PTO_TCOLEXPAND_VARIANTS(...)                                                               \
    PTO_VARIANT_(PTO_TCOLEXPAND_NO_POST_UPDATE, __VA_ARGS__)                                       \
    PTO_VARIANT_(PTO_TCOLEXPAND_POST_UPDATE, __VA_ARGS__)                                          \
    PTO_VARIANT_(PTO_TCOLEXPAND_WIDE_STRIP, __VA_ARGS__)                                           \
    PTO_VARIANT_(PTO_TCOLEXPAND_FLAT, __VA_ARGS__)

enum {
    PTO_TCOLEXPAND_DEFAULT = 0x100,
    PTO_TCOLEXPAND_VARIANTS(PTO_ENUMERATOR_) PTO_TCOLEXPAND_END_
};

/** PTO_TTRANS_VARIANTS(X[, extra...]): X(variant[, extra...]) for each variant. */
#define PTO_TTRANS_VARIANTS(...)                                                                   \
    PTO_VARIANT_(PTO_TTRANS_SQUARES, __VA_ARGS__)                                                  \
    PTO_VARIANT_(PTO_TTRANS_LANES, __VA_ARGS__)                                                    \
    PTO_VARIANT_(PTO_TTRANS_PAIRS, __VA_ARGS__)                                                    \
    PTO_VARIANT_(PTO_TTRANS_WHOLE, __VA_ARGS__)

enum { PTO_TTRANS_DEFAULT = 0x200, PTO_TTRANS_VARIANTS(PTO_ENUMERATOR_) PTO_TTRANS_END_ };

/** PTO_TMATMUL_VARIANTS(X[, extra...]): X(variant[, extra...]) for each variant. */
#define PTO_TMATMUL_VARIANTS(...)                                                                  \
    PTO_VARIANT_(PTO_TMATMUL_SHAPED, __VA_ARGS__)                                                  \
    PTO_VARIANT_(PTO_TMATMUL_DIRECT, __VA_ARGS__)                                                  \
    PTO_VARIANT_(PTO_TMATMUL_BLOCKED, __VA_ARGS__)                                                 \
    PTO_VARIANT_(PTO_TMATMUL_PACKED, __VA_ARGS__)                                                  \
    PTO_VARIANT_(PTO_TMATMUL_STREAMED, __VA_ARGS__)

enum { PTO_TMATMUL_DEFAULT = 0x1000, PTO_TMATMUL_VARIANTS(PTO_ENUMERATOR_) PTO_TMATMUL_END_ };

/** PTO_TROWSOFTMAX_VARIANTS(X[, extra...]): X(variant[, extra...]) for each variant. */
#define PTO_TROWSOFTMAX_VARIANTS(...)                                                              \
    PTO_VARIANT_(PTO_TROWSOFTMAX_OVERLAPPED, __VA_ARGS__)                                          \
    PTO_VARIANT_(PTO_TROWSOFTMAX_ROW_BY_ROW, __VA_ARGS__)                                          \
    PTO_VARIANT_(PTO_TROWSOFTMAX_STREAMED, __VA_ARGS__)

enum {
    PTO_TROWSOFTMAX_DEFAULT = 0x1100,
    PTO_TROWSOFTMAX_VARIANTS(PTO_ENUMERATOR_) PTO_TROWSOFTMAX_END_
};

/** PTO_TTOPK_VARIANTS(X[, extra...]): X(variant[, extra...]) for each variant. */
#define PTO_TTOPK_VARIANTS(...)                                                                    \
    PTO_VARIANT_(PTO_TTOPK_HEAP, __VA_ARGS__)                                                      \
    PTO_VARIANT_(PTO_TTOPK_LIST, __VA_ARGS__)

enum { PTO_TTOPK_DEFAULT = 0x1200, PTO_TTOPK_VARIANTS(PTO_ENUMERATOR_) PTO_TTOPK_END_ };

PTO_INLINE_ bool pto_check_variant_(pto_site_ site, int variant, int first, int end)
{
    PTO_REQUIRE_(site, variant >= first && variant < end, "%ld is not one of this op's variants",
                 (int64_t)variant);
    return true;
}

#endif
