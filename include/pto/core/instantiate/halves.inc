#define PTO_FLOATING_ 1
#define PTO_DT_ f16_
#include PTO_BODY_
#undef PTO_DT_
#define PTO_DT_ bf16_
#define PTO_IS_BF16_
#include PTO_BODY_
#undef PTO_IS_BF16_
#undef PTO_DT_
#undef PTO_FLOATING_
