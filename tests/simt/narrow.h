/* The storage dtypes and quantising, on one tile. expected_narrow.h says what each result must be.
 */

#define NARROW_TILE(dt, cols) PTO_SHARED PTO_TILE_DYN(dt, NARROW_ROWS + 1, cols)
#define NARROW_OUT(dt, slot) (OUT(dt) + (slot) * (NARROW_SLOT_BYTES / sizeof(pto_##dt)))
#define STORE_NARROW(dt, slot, t, cols)                                                            \
    do {                                                                                           \
        const pto_layout dense = pto_dense(NARROW_ROWS, cols);                                     \
        pto_tstore(NARROW_OUT(dt, slot), &dense, t, 0, 0);                                         \
    } while (0)

KERNEL(narrow_formats)
{
    NARROW_TILE(f32, NARROW_COLS) x, y;
    NARROW_TILE(e4m3, NARROW_COLS) fp8;
    NARROW_TILE(e2m1x2, NARROW_COLS / 2) fp4;
    NARROW_TILE(i4x2, NARROW_COLS / 2) int4;
    NARROW_TILE(u8, NARROW_BLOCKS) exponents;
    NARROW_TILE(f16, NARROW_BLOCKS) scales;
    NARROW_TILE(f32, 1) column;
    const pto_layout matrix = pto_dense(m, n);
    pto_tload(&x, IN(f32), &matrix, 0, 0);

    pto_tcvt(&fp8, &x, PTO_CAST_FLOOR);
    STORE_NARROW(e4m3, CAST, &fp8, n);
    pto_textract(&column, &x, 0, 0, m, 1);
    pto_tquant(&int4, &x, &column);
    STORE_NARROW(i4x2, BY_ROW, &int4, n / 2);
    pto_textract(&y, &x, 0, 0, 1, n);
    pto_tstore_fp(NARROW_OUT(i16, RESCALED), &matrix, &x, &y, 0, 0);

    pto_tquant_block(&int4, &x, &scales);
    pto_tdequant_block(&y, &int4, &scales);
    STORE_NARROW(f32, BY_BLOCK, &y, n);

    pto_tquant_mx(&fp4, &x, &exponents);
    STORE_NARROW(e2m1x2, MX_VALUES, &fp4, n / 2);
    STORE_NARROW(u8, MX_SCALES, &exponents, NARROW_BLOCKS);
    pto_tmatmul_mx_nt(&y, &fp8, &exponents, &fp4, &exponents);
    STORE_NARROW(f32, MX_PRODUCT, &y, m);
}
