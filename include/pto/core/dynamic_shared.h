/* Tiles beyond the 48 KiB of shared memory that a CUDA kernel may declare. */
#ifndef PTO_CORE_DYNAMIC_SHARED_H_
#define PTO_CORE_DYNAMIC_SHARED_H_

#include "check/fail.h"

/** PTO_DYNAMIC_SHARED(type, name): declare `name` as a pointer to a shared `type`, such as a struct
 * of tiles, once at the top of a kernel. On CUDA it is the launch's dynamic shared memory, which
 * must hold it. Elsewhere it is as if declared PTO_SHARED. */
#if PTO_CUDA_
#define PTO_DYNAMIC_SHARED(type, name)                                                             \
    void *const pto_dynamic_shared_ =                                                              \
        pto_take_dynamic_shared_(PTO_SITE_("PTO_DYNAMIC_SHARED"), sizeof(type));                   \
    type *const name = (type *)pto_dynamic_shared_

extern __shared__ __align__(PTO_ALIGN > 16 ? PTO_ALIGN : 16) char pto_dynamic_shared_memory_[];

PTO_INLINE_ bool pto_check_dynamic_shared_(pto_site_ site, int64_t needed)
{
    uint32_t given;
    asm("mov.u32 %0, %%dynamic_smem_size;" : "=r"(given));
    PTO_REQUIRE_(site, given >= needed,
                 "the launch has %ld bytes of dynamic shared memory, but the tiles need %ld",
                 (int64_t)given, needed);
    return true;
}

PTO_INLINE_ void *pto_take_dynamic_shared_(pto_site_ site, size_t bytes)
{
    if (!pto_check_dynamic_shared_(site, (int64_t)bytes))
        pto_trap_(); /* PTO_FAIL returned, but there is no memory to give */
    return pto_dynamic_shared_memory_;
}
#else
#define PTO_DYNAMIC_SHARED(type, name)                                                             \
    PTO_SHARED type pto_dynamic_shared_;                                                           \
    PTO_LOCAL type *const name = &pto_dynamic_shared_
#endif

#endif
