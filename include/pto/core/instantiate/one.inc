/* Includes PTO_BODY_ for the dtype PTO_DT_. */
#if PTO_HALF_
#define PTO_COMPUTE_ PTO_TRAIT_(PTO_COMPUTE_COLUMN_)
#else
#define PTO_COMPUTE_ PTO_DT_
#endif
#if PTO_HALF_ || PTO_TRAIT_(PTO_BITS_COLUMN_) == 32
#define PTO_LANE_BITS_ 32
#else
#define PTO_LANE_BITS_ PTO_TRAIT_(PTO_BITS_COLUMN_)
#endif
#include PTO_BODY_
#undef PTO_LANE_BITS_
#undef PTO_COMPUTE_
#undef PTO_DT_
