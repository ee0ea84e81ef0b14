/* Includes PTO_BODY_ once per element width, with unsigned lanes of that width. */
#define PTO_DT_ PTO_SUFFIX_(, PTO_LANE_BITS_)
#define PTO_COMPUTE_ PTO_SUFFIX_(u, PTO_LANE_BITS_)
#define PTO_LANE_BITS_ 8
#include PTO_BODY_
#undef PTO_LANE_BITS_
#define PTO_LANE_BITS_ 16
#include PTO_BODY_
#undef PTO_LANE_BITS_
#define PTO_LANE_BITS_ 32
#include PTO_BODY_
#undef PTO_LANE_BITS_
#define PTO_LANE_BITS_ 64
#include PTO_BODY_
#undef PTO_LANE_BITS_
#undef PTO_COMPUTE_
#undef PTO_DT_
#undef PTO_BODY_
