/* Dtypes, tiles, views, layouts and checks, without any op. Every op header includes this. */
#ifndef PTO_CORE_H_
#define PTO_CORE_H_

#include "core/api.h"
#include "simd/select.h"

#endif
