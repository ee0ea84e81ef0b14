/* Dtypes, tiles, views, layouts and checks, without any op. Every op header includes this. */
#ifndef PTO_CORE_H_
#define PTO_CORE_H_

#include "core/access.h"
#include "core/dynamic_shared.h"
#include "core/modes.h"
#include "core/stack.h"
#include "core/status.h"
#include "core/version.h"
#include "simd/select.h"

#endif
