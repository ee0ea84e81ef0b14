/* Once per dtype of b. */

PTO_INLINE_ PTO_REG_ pto_dtype_(factor_at)(const pto_operand_ *t, ptrdiff_t row, ptrdiff_t col)
{
    return pto_dtype_(load)(pto_factor_address_(t, row, col), 1);
}

/* If `mixed`, a is u8 where b is i8, and otherwise f32. */
PTO_INLINE_ void pto_dtype_(multiply_one)(bool mixed, const pto_product_ *p, ptrdiff_t row,
                                          ptrdiff_t col, ptrdiff_t count)
{
    PTO_LOCAL const char *c = p->c + (row * p->c_stride_bytes + col * p->d.size);
#if PTO_FLOATING_
    PTO_REG_ sum = p->adds ? pto_compute_(load)(c, count) : 0;
#else
    uint32_t sum = p->adds ? pto_load_u32_(c, count) : 0;
#endif
    for (ptrdiff_t k = 0; k < p->a.cols; k++) {
        PTO_LOCAL const char *a = pto_factor_address_(&p->a, row, k);
        const PTO_REG_ b = p->form == PTO_BY_TRANSPOSE_ ? pto_dtype_(factor_at)(&p->b, col, k)
                                                        : pto_dtype_(factor_at)(&p->b, k, col);
#if PTO_FLOATING_
        sum = pto_compute_(fma)(mixed ? pto_compute_(load)(a, 1) : pto_dtype_(load)(a, 1), b, sum);
#else
        sum += (uint32_t)((mixed ? (int)pto_load_u8_(a, 1) : (int)pto_load_i8_(a, 1)) * b);
#endif
    }
#if PTO_FLOATING_
    pto_compute_(store)(pto_address_(&p->d, row, col), sum, count);
#else
    pto_store_u32_(pto_address_(&p->d, row, col), sum, count);
#endif
}

PTO_INLINE_ bool pto_dtype_(multiply_elements)(bool mixed, const pto_product_ *p)
{
    PTO_VISIT_(p->d.rows, p->d.cols, 1, pto_dtype_(multiply_one), mixed, p);
    return true;
}

PTO_INLINE_ bool pto_dtype_(multiply)(const pto_product_ *p)
{
    return pto_dtype_(multiply_elements)(false, p);
}

#if !PTO_REAL_
PTO_INLINE_ bool pto_dtype_(multiply_mixed)(const pto_product_ *p)
{
    return pto_dtype_(multiply_elements)(true, p);
}
#endif
