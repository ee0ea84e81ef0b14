/* The input's bytes are an image, and then weights. Each convolution is added to those before it.
 */
KERNEL(windows)
{
    enum { PIXELS = IMAGE_HEIGHT * IMAGE_WIDTH, C = IMAGE_CHANNELS };
    PTO_SHARED PTO_TILE(i8, PIXELS, C) bytes, largest;
    PTO_SHARED PTO_TILE(i8, 9L * C, 16) weight_bytes;
    PTO_SHARED PTO_TILE(f32, PIXELS, C) image, sums, part;
    PTO_SHARED PTO_TILE(f32, 9L * C, 16) weights;
    PTO_SHARED PTO_TILE(f32, 36L * C, 16) transformed;
    PTO_SHARED PTO_TILE(f32, 1, PTO_WINOGRAD_COLS(C)) scratch;
    PTO_SHARED PTO_TILE(f32, 9, C) taps;
    PTO_SHARED PTO_TILE(f32, 1, C) bias;
    PTO_SHARED PTO_TILE(i32, PIXELS, C) total, more;
    const pto_layout matrix = pto_dense(PIXELS, C), of_weights = pto_dense(9 * C, 16);
    const pto_conv_config config = {{0, 0, 0, 0, 0, 0},
                                    {IMAGE_HEIGHT, 3, 1, 1, 1, 1},
                                    {IMAGE_WIDTH, 3, 1, 1, 2, 0},
                                    false,
                                    true,
                                    false,
                                    0,
                                    0};
    (void)m, (void)n;
    if (pto_group() > 0)
        return;
    pto_tload(&bytes, IN(i8), &matrix, 0, 0);
    pto_tload(&weight_bytes, IN(i8) + (ptrdiff_t)PIXELS * C, &of_weights, 0, 0);
    pto_tshrs(&bytes, &bytes, 3); /* so that Winograd's errors stay far below a half */
    pto_tcvt(&image, &bytes, PTO_CAST_NONE);
    pto_tcvt(&weights, &weight_bytes, PTO_CAST_NONE);
    pto_textract(&taps, &weights, 0, 0);
    pto_texpands(&bias, 1);
    pto_twinograd_weights(&transformed, &weights, C);
    pto_tconv(&sums, &image, &weights, &bias, 0, &config);
    pto_tconv_depthwise_acc(&sums, &sums, &image, &taps, &bias, 0, &config);
    pto_tconv_winograd_acc(&sums, &sums, &image, &transformed, &bias, &scratch, 0, &config);
    pto_tpool_average(&part, &image, 0, &config);
    pto_taxpy(&sums, &part, 9);
    pto_tcvt(&total, &sums, PTO_CAST_RINT);
    pto_tpool_max(&largest, &bytes, 0, &config);
    pto_tcvt(&more, &largest, PTO_CAST_NONE);
    pto_tadd(&total, &total, &more);
    pto_tpool_argmax(&more, &image, 0, &config);
    pto_tadd(&total, &total, &more);
    pto_tstore(OUT(i32), &matrix, &total, 0, 0);
}
