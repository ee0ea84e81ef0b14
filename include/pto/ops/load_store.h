/* pto_tload, pto_tstore and pto_tmov: their checks and dispatch. */
#ifndef PTO_OPS_LOAD_STORE_H_
#define PTO_OPS_LOAD_STORE_H_

#include "../core/panel.h"
#include "../kernel/backend.h"
#include "window.h"
#include PTO_COPY_KERNELS_

#define PTO_BODY_ "../../ops/load_store.inc"
#include "../core/instantiate/each_width.h"

#endif
