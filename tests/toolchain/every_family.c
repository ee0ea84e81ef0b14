/* An op of each family that computes. It is compiled as C and as C++, and not run. */
#include <pto/pto.h>

void every_family(float *y, const float *x, int64_t m, int64_t n);

void every_family(float *y, const float *x, int64_t m, int64_t n)
{
    const pto_layout matrix = pto_dense(m, n);
    PTO_TILE_DYN(f32, 8, 8) t, u;
    PTO_TILE_DYN(f32, 8, 1) column;
    PTO_TILE_DYN(f16, 8, 8) narrow;
    PTO_TILE_DYN(i32, 8, 8) indices, counts;
    PTO_TILE_DYN(u8, 8, 1) mask;
    PTO_TILE_DYN(e2m1x2, 8, 4) fp4;
    PTO_VIEW(f32, 8, 8) part;
    static PTO_PIPE(f32, 8, 8, 2) ring;
    static const uint32_t words[4] = {1, 2, 3, 4};
    static const pto_img2col_config config = {2, 2, 1, 1, 2, 1, 1, 1, 1, 0, 0, 1, 1, 0};
    static const pto_conv_config window = {
        {0, 0, 0, 0, 0, 0}, {2, 1, 1, 1, 0, 0}, {4, 1, 1, 1, 0, 0}, false, false, true, 0, 6};

    pto_tload(&t, x, &matrix, 0, 0);
    pto_texpands(&u, 2, pto_valid_rows(&t), pto_valid_cols(&t));
    pto_tmuls(&t, &t, PTO_AT(&u, 0, 0));
    pto_tpow(&t, &t, &u);
    pto_trem(&t, &t, &u);
    pto_tlog(&t, &t);
    pto_trsqrt(&t, &t);
    pto_trowargmax_val(&column, &counts, &t);
    pto_trowexpandexpdif(&t, &t, &column);
    pto_tcolsum(&u, &t);
    pto_tcolexpanddiv(&t, &t, &u);
    pto_trowsoftmax(&t, &t);
    pto_trowcumsum(&t, &t);
    pto_tgelu(&t, &t);
    pto_tsin(&t, &t);
    pto_tmap(&narrow, (x, &t), (t, &column), (k, &counts),
             pto_vselect((pto_vabs(x) > t) & (k != pto_vof(n)), pto_vmax(pto_vtanh(x) * 2, m),
                         pto_vfloor(0.1)));
    pto_trowsum_map(&column, (h, &narrow), pto_vfma(h, h, 1));
    pto_tcolmax_map(&u, (h, &narrow), (t, &column), pto_vround_bf16(h - t));
    pto_tcmps(&mask, &t, 0.5, PTO_LT);
    pto_tsels(&t, &mask, &t, 0);
    pto_tcvt_sat(&narrow, &t, PTO_CAST_FLOOR);
    pto_taxpy(&t, &narrow, 3);
    pto_tmatmul_nt(&u, &narrow, &narrow);
    pto_tquant_mx(&fp4, &t, &mask);
    pto_tmatmul_mx_nt(&u, &fp4, &mask, &fp4, &mask);
    pto_tgather_cmp(&indices, &counts, &t, 1, PTO_GT);
    pto_tshrs(&indices, &indices, 1);
    pto_tdivs(&indices, &indices, 3);
    pto_tgather_mode(&t, &u, &indices, PTO_RANGE_WRAP);
    pto_tsubview(&part, &t, 1, 1);
    pto_textract(&u, &part, 0, 0, 2, 2);
    pto_treshape(&t, &u, 1, 4);
    pto_tgather_mask(&u, &t, PTO_P0101);
    pto_mscatter(y, &matrix, &u, &counts, PTO_MAX);
    pto_mgather_elem(&t, x, &matrix, &indices);
    pto_ttopk(&u, &indices, &t, 2);
    pto_trandom(&counts, words, words, 10, 8, 2);
    pto_tsort32(&t, &u, &indices);
    pto_tmrgsort2(&u, &counts, &t, &t, true);
    pto_tpartargmin(&t, &t, &u, &indices, &indices, &counts);
    pto_timg2col(&u, &t, 0, 0, &config);
    pto_tpool_average(&t, &u, 0, &window);
    if (pto_tpush(&ring, &u) && pto_tpop(&ring, &part))
        pto_tdeinterleave_one(&t, &u, &part);
    pto_tstore_add(y, &matrix, &t, 0, 0);
}
