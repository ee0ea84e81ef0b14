/* All that <pto/core.h> gives, for the layers below it. */
#ifndef PTO_CORE_API_H_
#define PTO_CORE_API_H_

#include "access.h"
#include "dynamic_shared.h"
#include "modes.h"
#include "stack.h"
#include "status.h"
#include "version.h"

#endif
