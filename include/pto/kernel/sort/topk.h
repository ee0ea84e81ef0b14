/* The k largest of each row. The best k so far are a heap with the worst at its root, and a vector
 * scan skips the elements that do not beat the root. The heap lies in the rows of the results, with
 * keys in place of values, so k needs no stack. A list sorted from the worst up is such a heap too,
 * and is cheaper to keep for a small k. On a GPU each worker takes whole rows. */
#ifndef PTO_KERNEL_SORT_TOPK_H_
#define PTO_KERNEL_SORT_TOPK_H_

#include "../../core/operand.h"
#include "../../core/variant.h"
#include "order.h"

/* How many registers the scan tests with one branch. */
#define PTO_TOPK_SCAN_ (PTO_ONE_LANE_ ? 1 : 4)

/* The largest k that takes a list by default. */
#define PTO_TOPK_LIST_ 16

PTO_WARNINGS_OFF_
#define PTO_BODY_ "../../kernel/sort/topk.inc"
#include "../../core/instantiate/each_width.h"
PTO_WARNINGS_ON_

#endif
