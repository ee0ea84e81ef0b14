/* i8 factors in k-groups of four, for VNNI. Its instruction takes a as unsigned, so 128 is added to
 * a, and each sum starts at -128 times the sum of its column of b. Sums wrap, so this is exact. */
#ifndef PTO_KERNEL_CPU_MATMUL_VNNI_H_
#define PTO_KERNEL_CPU_MATMUL_VNNI_H_

#define pto_k_group_i8_ 4

PTO_INLINE_ pto_reg_u8_ pto_load_groups_i8_(const char *p, ptrdiff_t count)
{
    return pto_load_u8_(p, count) ^ 0x80;
}

/* Each four rows of b become one row of k-groups. The start values go in the row before them. */
PTO_INLINE_ void pto_pack_vnni_(char *groups, const pto_operand_ *b, ptrdiff_t rows, ptrdiff_t cols)
{
    pto_reg_u32_ excess[4] = {{0}};
    for (ptrdiff_t row = 0; row < rows; row += 4) {
        pto_reg_u8_ line[4];
        PTO_UNROLL_ALL_
        for (int k = 0; k < 4; k++)
            line[k] = row + k < rows ? pto_load_u8_(b->data + (row + k) * b->row_stride_bytes, cols)
                                     : pto_splat_u8_(0);
        PTO_UNROLL_ALL_
        for (int v = 0; v < 4; v++) {
            if ((ptrdiff_t)v * pto_lanes_u32_ >= cols)
                continue;
            const pto_reg_u32_ packed =
                (pto_reg_u32_)pto_zip_16_(v % 2, (pto_reg_u16_)pto_zip_8_(v / 2, line[0], line[1]),
                                          (pto_reg_u16_)pto_zip_8_(v / 2, line[2], line[3]));
            pto_store_vec_(groups + (row + v) * PTO_VEC_BYTES_, (pto_vec_)packed);
            excess[v] = pto_multiply_add_u32_(pto_splat_u32_(0x80808080), packed, excess[v]);
        }
    }
    PTO_UNROLL_ALL_
    for (ptrdiff_t v = 0; v < 4; v++)
        pto_store_vec_(groups + (v - 4) * PTO_VEC_BYTES_, (pto_vec_)-excess[v]);
}

#endif
