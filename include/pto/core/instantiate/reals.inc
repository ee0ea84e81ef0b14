#define PTO_FLOATING_ 1
#define PTO_IS_F32_OR_F64_
#define PTO_DT_ f32_
#include PTO_BODY_
#undef PTO_DT_
#if PTO_HAS_F64_
#define PTO_DT_ f64_
#include PTO_BODY_
#undef PTO_DT_
#endif
#undef PTO_IS_F32_OR_F64_
#undef PTO_FLOATING_
