/* pto_tpermute, once per element width. */

PTO_INLINE_ bool pto_width_(tpermute)(pto_site_ site, bool by_grid, PTO_GLOBAL void *dst,
                                      const pto_layout *to, PTO_GLOBAL const void *src,
                                      const pto_layout *from, const int *perm, size_t perm_bytes)
{
    pto_permutation_ p;
    const bool ok =
        pto_plan_permutation_(site, &p, PTO_ELEM_BYTES_, (uintptr_t)dst, to, (uintptr_t)src, from,
                              perm, (int)(perm_bytes / sizeof *perm));
#if PTO_SIMT_
    if (ok && p.count > 0 && by_grid)
        pto_width_(permute_by_grid)((PTO_GLOBAL char *)dst + p.dst,
                                    (PTO_GLOBAL const char *)src + p.src, &p);
#endif
    if (ok && p.count > 0 && !(PTO_SIMT_ && by_grid))
        pto_width_(permute)((PTO_GLOBAL char *)dst + p.dst, (PTO_GLOBAL const char *)src + p.src,
                            &p);
    pto_sync();
    return ok;
}
