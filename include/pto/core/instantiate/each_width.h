/* Includes PTO_BODY_ once per element width. */
#define PTO_DT_ 8_
#include PTO_BODY_
#undef PTO_DT_
#define PTO_DT_ 16_
#include PTO_BODY_
#undef PTO_DT_
#define PTO_DT_ 32_
#include PTO_BODY_
#undef PTO_DT_
#define PTO_DT_ 64_
#include PTO_BODY_
#undef PTO_DT_
#undef PTO_BODY_
