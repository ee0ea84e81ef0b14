#define PTO_FLOATING_ 1
#define PTO_STAMPING_REAL_
#define PTO_DT_ f32_
#include PTO_BODY_
#undef PTO_DT_
#if PTO_HAS_F64_
#define PTO_DT_ f64_
#include PTO_BODY_
#undef PTO_DT_
#endif
#undef PTO_STAMPING_REAL_
#undef PTO_FLOATING_
