#define PTO_FLOATING_ 0
#define PTO_SIGNED_ 1
#define PTO_DT_ i8_
#include PTO_BODY_
#undef PTO_DT_
#define PTO_DT_ i16_
#include PTO_BODY_
#undef PTO_DT_
#define PTO_DT_ i32_
#include PTO_BODY_
#undef PTO_DT_
#define PTO_DT_ i64_
#include PTO_BODY_
#undef PTO_DT_
#undef PTO_SIGNED_
#define PTO_SIGNED_ 0
#define PTO_DT_ u8_
#include PTO_BODY_
#undef PTO_DT_
#define PTO_DT_ u16_
#include PTO_BODY_
#undef PTO_DT_
#define PTO_DT_ u32_
#include PTO_BODY_
#undef PTO_DT_
#define PTO_DT_ u64_
#include PTO_BODY_
#undef PTO_DT_
#undef PTO_SIGNED_
#undef PTO_FLOATING_
