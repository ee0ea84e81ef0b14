/* The copies for one pair of spaces. */

#define PTO_UNIT_ uint4
#define PTO_COPY_UNITS_ pto_copy_uint4_
#include "units.inc"

#define PTO_UNIT_ pto_word_32_
#define PTO_COPY_UNITS_ pto_copy_words_
#include "units.inc"

#define PTO_BODY_ "../../kernel/simt/copy/strided.inc"
#include "../../../core/instantiate/each_width.h"

#undef PTO_BOTH_LOCAL_
#undef PTO_FROM_
#undef PTO_TO_
