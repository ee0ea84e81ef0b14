#ifndef PTO_OPS_LOAD_STORE_H_
#define PTO_OPS_LOAD_STORE_H_

#include "../core/panel.h"
#include "../kernel/cpu/copy.h"
#include "window.h"

#define PTO_BODY_ "../../ops/load_store.inc"
#include "../core/instantiate/each_width.h"

#endif
