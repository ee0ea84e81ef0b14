/* Includes PTO_BODY_ for each dtype of class SIGNED or UNSIGNED. */
#define PTO_DT_ i8_
#include "one.inc"
#define PTO_DT_ i16_
#include "one.inc"
#define PTO_DT_ i32_
#include "one.inc"
#define PTO_DT_ i64_
#include "one.inc"
#define PTO_DT_ u8_
#include "one.inc"
#define PTO_DT_ u16_
#include "one.inc"
#define PTO_DT_ u32_
#include "one.inc"
#define PTO_DT_ u64_
#include "one.inc"
