/* Made by `tools/dev tune`. Build with -DPTO_TUNING='"this file"'.
 * A row is X(back end, dtype, rows, columns, storage, variant). */
#define PTO_TUNING_FORMAT 1
#define PTO_TUNED(X) \
    X(avx512, f32, 31, 67, fixed, PTO_TCOLEXPAND_WIDE_STRIP) \
    X(avx2, u16, 64, 64, view, PTO_TTRANS_LANES) \
    X(neon, u8, 32, 64, dynamic, PTO_TTRANS_PAIRS) \
    X(generic, i16, 3, 5, fixed, PTO_TCOLEXPAND_POST_UPDATE) \
    X(generic, i16, 3, 5, fixed, PTO_TTRANS_SQUARES) \
    /* the end */
