/* The order that a sweep must keep. A CPU goes row by row, and reads what a row shares before it
 * writes any of the row, which keeps them all. */
#ifndef PTO_KERNEL_ORDER_H_
#define PTO_KERNEL_ORDER_H_

enum {
    PTO_ANY_ORDER_,
    PTO_IN_ORDER_,      /* element by element */
    PTO_LAST_ROW_LAST_, /* the destination's last row is a source for the others */
    PTO_FIRST_COL_LAST_ /* and here its first column */
};

#endif
