/* pto_textract and pto_tinsert: their checks and dispatch. */
#ifndef PTO_OPS_EXTRACT_H_
#define PTO_OPS_EXTRACT_H_

#include "../core/check/footprint.h"
#include "../core/check/static.h"
#include "../kernel/copy_part.h"

/* `piece` must lie within `whole` at `at`, and not overlap that part of it. For a boxed tile, the
 * part is taken to be all of it. */
PTO_INLINE_ bool pto_check_part_(pto_site_ site, const pto_operand_ *whole, pto_position_ at,
                                 const pto_operand_ *piece)
{
    PTO_REQUIRE_(site,
                 at.row >= 0 && at.col >= 0 &&
                     (pto_is_empty_(piece) ||
                      (at.row <= whole->rows - piece->rows && at.col <= whole->cols - piece->cols)),
                 "%ldx%ld elements at (%ld, %ld) are not inside the %ldx%ld valid region",
                 piece->rows, piece->cols, at.row, at.col, whole->rows, whole->cols);
    if (pto_is_empty_(piece))
        return true;
    const bool exact = (whole->kind | piece->kind) & PTO_VIEW_KIND_ && !(whole->kind & PTO_BOXED);
    const pto_operand_ part =
        exact ? pto_part_of_(*whole, at.row, at.col, piece->rows, piece->cols) : *whole;
    PTO_REQUIRE_(site, !pto_operands_overlap_(&part, piece),
                 "the %ldx%ld elements would be copied onto their own tile or place", piece->rows,
                 piece->cols);
    return true;
}

#define PTO_BODY_ "../../ops/extract.inc"
#include "../core/instantiate/each_width.h"

#endif
