#ifndef PTO_TINTERLEAVE_H_
#define PTO_TINTERLEAVE_H_

#include "core.h"
#include "ops/interleave.h"

/** pto_tinterleave(&d1, &d0, &a1, &a0): take the columns of two tiles in turn.
 *
 *      row r of d0, then of d1 = a0[r][0], a1[r][0], a0[r][1], a1[r][1], ...
 *
 *  Any dtype, storage ones too. All share dtype and valid region, which has an even number of
 *  columns. Tile 1 comes before tile 0 in the arguments. No result may overlap another operand.
 */
#define pto_tinterleave(d1, d0, a1, a0) PTO_INTERLEAVE_("pto_tinterleave", true, d1, d0, a1, a0)

#endif
