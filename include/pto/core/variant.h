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

PTO_INLINE_ bool pto_check_variant_(pto_site_ site, int variant, int first, int end)
{
    PTO_REQUIRE_(site, variant >= first && variant < end, "%ld is not one of this op's variants",
                 (int64_t)variant);
    return true;
}

#endif
