/* Every tile op, as X(name, form, dtypes). The tests and benchmarks iterate over these lists, and
 * tools/reference makes docs/reference.md in their order. An op of the form OWN has its own test.
 * The dtypes are INTEGERS, FLOATS, ANY (both), FACTORS (of products), SINGLE (f32), or EVERY_DTYPE
 * for an op that only moves or converts data. tools/micro/recipes.py has the sets of the quantising
 * ops.
 */
#ifndef TOOLS_OP_TABLE_H
#define TOOLS_OP_TABLE_H

/* clang-format off */

/** Memory */
#define MEMORY_OPS(X) \
    X(tload, OWN, EVERY_DTYPE) \
    X(tload_async, OWN, EVERY_DTYPE) \
    X(tprefetch, OWN, EVERY_DTYPE) \
    X(tstore, OWN, EVERY_DTYPE) \
    X(tstore_add, OWN, ANY) \
    X(tview, OWN, EVERY_DTYPE) \
    X(tmov, OWN, EVERY_DTYPE) \
    X(ttrans, OWN, EVERY_DTYPE) \
    X(tpermute, OWN, EVERY_DTYPE) \
    X(tprint, OWN, EVERY_DTYPE)

/** Arithmetic */
#define ARITHMETIC_OPS(X) \
    X(tadd, BINARY, ANY) \
    X(tadds, WITH_SCALAR, ANY) \
    X(tsub, BINARY, ANY) \
    X(tsubs, WITH_SCALAR, ANY) \
    X(tmul, BINARY, ANY) \
    X(tmuls, WITH_SCALAR, ANY) \
    X(tdiv, BINARY, ANY) \
    X(tdivs, WITH_SCALAR, ANY) \
    X(tdivs_rev, SCALAR_FIRST, ANY) \
    X(tmin, BINARY, ANY) \
    X(tmins, WITH_SCALAR, ANY) \
    X(tmax, BINARY, ANY) \
    X(tmaxs, WITH_SCALAR, ANY) \
    X(trem, BINARY, ANY) \
    X(trems, WITH_SCALAR, ANY) \
    X(tfmod, BINARY, ANY) \
    X(tfmods, WITH_SCALAR, ANY) \
    X(tpow, BINARY, ANY) \
    X(tpows, WITH_SCALAR, ANY) \
    X(tlog, UNARY, ANY) \
    X(tabs, UNARY, ANY) \
    X(tneg, UNARY, ANY) \
    X(trelu, UNARY, ANY) \
    X(taddc, TERNARY, ANY) \
    X(tsubc, TERNARY, ANY) \
    X(taddsc, SCALAR_BETWEEN, ANY) \
    X(tsubsc, SCALAR_BETWEEN, ANY)

/** Floats */
#define FLOAT_OPS(X) \
    X(texp, UNARY, FLOATS) \
    X(tsqrt, UNARY, FLOATS) \
    X(trsqrt, UNARY, FLOATS) \
    X(trecip, UNARY, FLOATS) \
    X(ttanh, UNARY, FLOATS) \
    X(tsigmoid, UNARY, FLOATS) \
    X(terf, UNARY, FLOATS) \
    X(tsin, UNARY, FLOATS) \
    X(tcos, UNARY, FLOATS) \
    X(tgelu, UNARY, FLOATS) \
    X(tgelu_tanh, UNARY, FLOATS) \
    X(tsilu, UNARY, FLOATS) \
    X(tprelu, BINARY, FLOATS) \
    X(tlrelu, WITH_SCALAR, FLOATS) \
    X(tsubrelu, BINARY, FLOATS) \
    X(tmuladddst, BINARY, FLOATS) \
    X(taxpy, WITH_SCALAR, FLOATS) \
    X(tfusedmuladd, BINARY, FLOATS) \
    X(tfusedmuladdrelu, BINARY, FLOATS)

/** Bits */
#define BITWISE_OPS(X) \
    X(tand, BINARY, INTEGERS) \
    X(tands, WITH_SCALAR, INTEGERS) \
    X(tor, BINARY, INTEGERS) \
    X(tors, WITH_SCALAR, INTEGERS) \
    X(txor, BINARY, INTEGERS) \
    X(txors, WITH_SCALAR, INTEGERS) \
    X(tshl, BINARY, INTEGERS) \
    X(tshls, WITH_SCALAR, INTEGERS) \
    X(tshr, BINARY, INTEGERS) \
    X(tshrs, WITH_SCALAR, INTEGERS) \
    X(tnot, UNARY, INTEGERS)

/** Compare, select and convert */
#define CHOICE_OPS(X) \
    X(tcmp, OWN, ANY) \
    X(tcmps, OWN, ANY) \
    X(tsel, OWN, EVERY_DTYPE) \
    X(tsels, OWN, ANY) \
    X(tcvt, CONVERSION, EVERY_DTYPE) \
    X(tcvt_sat, CONVERSION, EVERY_DTYPE)

/** Quantise */
#define QUANTISING_OPS(X) \
    X(tquant, OWN, QUANTISED) \
    X(tquant_block, OWN, BLOCK_SCALED) \
    X(tquant_mx, OWN, MINIFLOATS) \
    X(tdequant, OWN, QUANTISED) \
    X(tdequant_block, OWN, BLOCK_SCALED) \
    X(tdequant_mx, OWN, MINIFLOATS) \
    X(tmov_fp, OWN, RESCALED) \
    X(tstore_fp, OWN, RESCALED) \
    X(textract_fp, OWN, RESCALED) \
    X(tinsert_fp, OWN, RESCALED)

/** MX products */
#define MX_PRODUCT_OPS(X) \
    X(tmatmul_mx, OWN, MINIFLOATS) \
    X(tmatmul_mx_acc, OWN, MINIFLOATS) \
    X(tmatmul_mx_bias, OWN, MINIFLOATS) \
    X(tmatmul_mx_nt, OWN, MINIFLOATS) \
    X(tmatmul_mx_nt_acc, OWN, MINIFLOATS) \
    X(tgemv_mx, OWN, MINIFLOATS) \
    X(tgemv_mx_acc, OWN, MINIFLOATS) \
    X(tgemv_mx_bias, OWN, MINIFLOATS)

/** Reduce */
#define REDUCTION_OPS(X) \
    X(trowsum, PER_ROW, ANY) \
    X(trowprod, PER_ROW, ANY) \
    X(trowmax, PER_ROW, ANY) \
    X(trowmin, PER_ROW, ANY) \
    X(tcolsum, PER_COLUMN, ANY) \
    X(tcolprod, PER_COLUMN, ANY) \
    X(tcolmax, PER_COLUMN, ANY) \
    X(tcolmin, PER_COLUMN, ANY)

/** Find extremes */
#define LOCATING_OPS(X) \
    X(trowargmax, OWN, ANY) \
    X(trowargmax_val, OWN, ANY) \
    X(trowargmin, OWN, ANY) \
    X(trowargmin_val, OWN, ANY) \
    X(tcolargmax, OWN, ANY) \
    X(tcolargmax_val, OWN, ANY) \
    X(tcolargmin, OWN, ANY) \
    X(tcolargmin_val, OWN, ANY)

/** Sort and sample */
#define SORTING_OPS(X) \
    X(ttopk, OWN, ANY) \
    X(tsort32, OWN, SORTABLE) \
    X(tmrgsort, OWN, SORTABLE) \
    X(tmrgsort2, OWN, SORTABLE) \
    X(tmrgsort3, OWN, SORTABLE) \
    X(tmrgsort4, OWN, SORTABLE) \
    X(thistogram, OWN, DIGITS) \
    X(trandom, OWN, WORDS)

/** Sources of different regions */
#define PARTIAL_OPS(X) \
    X(tpartadd, OWN, ANY) \
    X(tpartmul, OWN, ANY) \
    X(tpartmax, OWN, ANY) \
    X(tpartmin, OWN, ANY) \
    X(tpartargmax, OWN, ANY) \
    X(tpartargmin, OWN, ANY)

/** Fused */
#define FUSED_OPS(X) \
    X(tmap, OWN, MAPPED) \
    X(trowsum_map, OWN, MAPPED) \
    X(trowmax_map, OWN, MAPPED) \
    X(tcolsum_map, OWN, MAPPED) \
    X(tcolmax_map, OWN, MAPPED) \
    X(trowcumsum, OWN, FLOATS) \
    X(trowsoftmax, OWN, FLOATS)

/** Fill */
#define FILL_OPS(X) \
    X(texpands, OWN, ANY) \
    X(trowexpand, OWN, EVERY_DTYPE) \
    X(tcolexpand, OWN, EVERY_DTYPE) \
    X(tci, OWN, INTEGERS) \
    X(ttri, OWN, ANY) \
    X(tmask_tri, OWN, ANY) \
    X(tfillpad, OWN, ANY)

/** Combine with a column or a row */
#define EXPAND_OPS(X) \
    X(trowexpandadd, WITH_COLUMN, ANY) \
    X(trowexpandsub, WITH_COLUMN, ANY) \
    X(trowexpandmul, WITH_COLUMN, ANY) \
    X(trowexpanddiv, WITH_COLUMN, ANY) \
    X(trowexpandmax, WITH_COLUMN, ANY) \
    X(trowexpandmin, WITH_COLUMN, ANY) \
    X(trowexpandexpdif, WITH_COLUMN, FLOATS) \
    X(tcolexpandadd, WITH_ROW, ANY) \
    X(tcolexpandsub, WITH_ROW, ANY) \
    X(tcolexpandmul, WITH_ROW, ANY) \
    X(tcolexpanddiv, WITH_ROW, ANY) \
    X(tcolexpandmax, WITH_ROW, ANY) \
    X(tcolexpandmin, WITH_ROW, ANY) \
    X(tcolexpandexpdif, WITH_ROW, FLOATS)

/** Parts of tiles */
#define PART_OPS(X) \
    X(textract, OWN, EVERY_DTYPE) \
    X(tinsert, OWN, EVERY_DTYPE) \
    X(tsubview, OWN, EVERY_DTYPE) \
    X(treshape, OWN, EVERY_DTYPE) \
    X(tconcat, OWN, EVERY_DTYPE) \
    X(tconcat_idx, OWN, EVERY_DTYPE)

/** Pairs and patches */
#define PAIR_OPS(X) \
    X(tinterleave, OWN, EVERY_DTYPE) \
    X(tdeinterleave, OWN, EVERY_DTYPE) \
    X(tdeinterleave_one, OWN, EVERY_DTYPE) \
    X(tpairreducesum, OWN, FLOATS) \
    X(timg2col, OWN, EVERY_DTYPE)

/** Convolutions and pooling */
#define WINDOW_OPS(X) \
    X(tconv, OWN, SINGLE) \
    X(tconv_acc, OWN, SINGLE) \
    X(tconv_depthwise, OWN, SINGLE) \
    X(tconv_depthwise_acc, OWN, SINGLE) \
    X(tconv_winograd, OWN, SINGLE) \
    X(tconv_winograd_acc, OWN, SINGLE) \
    X(twinograd_weights, OWN, SINGLE) \
    X(tpool_max, OWN, ANY) \
    X(tpool_argmax, OWN, SINGLE) \
    X(tpool_average, OWN, FLOATS)

/** Pipes */
#define PIPE_OPS(X) \
    X(tpush, OWN, EVERY_DTYPE) \
    X(tpop, OWN, EVERY_DTYPE) \
    X(talloc, OWN, EVERY_DTYPE) \
    X(tfree, OWN, EVERY_DTYPE)

/** Gather and scatter */
#define INDEXED_OPS(X) \
    X(tgather, OWN, EVERY_DTYPE) \
    X(tgather_mode, OWN, EVERY_DTYPE) \
    X(tgather_mask, OWN, EVERY_DTYPE) \
    X(tgather_cmp, OWN, ANY) \
    X(tgatherb, OWN, EVERY_DTYPE) \
    X(tscatter, OWN, EVERY_DTYPE) \
    X(tscatter_mode, OWN, EVERY_DTYPE) \
    X(tscatter_mask, OWN, EVERY_DTYPE) \
    X(mgather, OWN, EVERY_DTYPE) \
    X(mgather_mode, OWN, EVERY_DTYPE) \
    X(mgather_elem, OWN, EVERY_DTYPE) \
    X(mgather_elem_mode, OWN, EVERY_DTYPE) \
    X(mscatter, OWN, EVERY_DTYPE) \
    X(mscatter_mode, OWN, EVERY_DTYPE) \
    X(mscatter_elem, OWN, EVERY_DTYPE) \
    X(mscatter_elem_mode, OWN, EVERY_DTYPE)

/** Matrix products */
#define PRODUCT_OPS(X) \
    X(tmatmul, OWN, FACTORS) \
    X(tmatmul_acc, OWN, FACTORS) \
    X(tmatmul_bias, OWN, FACTORS) \
    X(tmatmul_nt, OWN, FACTORS) \
    X(tmatmul_nt_acc, OWN, FACTORS) \
    X(tgemv, OWN, FACTORS) \
    X(tgemv_nt, OWN, FACTORS) \
    X(tgemv_acc, OWN, FACTORS) \
    X(tgemv_bias, OWN, FACTORS) \
    X(tmatmul_packed, OWN, PACKED) \
    X(tmatmul_packed_i7, OWN, PACKED) \
    X(tmatmul_block, OWN, BLOCK_SCALED) \
    X(tmatmul_block_acc, OWN, BLOCK_SCALED) \
    X(tgemv_block, OWN, BLOCK_SCALED)

/* clang-format on */

/* A call of each form, from pointers to tiles and a scalar. */
#define CALL_UNARY(op, dst, a, b, c, s) pto_##op(dst, a)
#define CALL_BINARY(op, dst, a, b, c, s) pto_##op(dst, a, b)
#define CALL_TERNARY(op, dst, a, b, c, s) pto_##op(dst, a, b, c)
#define CALL_WITH_SCALAR(op, dst, a, b, c, s) pto_##op(dst, a, s)
#define CALL_SCALAR_FIRST(op, dst, a, b, c, s) pto_##op(dst, s, a)
#define CALL_SCALAR_BETWEEN(op, dst, a, b, c, s) pto_##op(dst, a, s, c)
#define CALL_CONVERSION(op, dst, a, b, c, s) pto_##op(dst, a, PTO_CAST_RINT)
#define CALL_WITH_COLUMN CALL_BINARY
#define CALL_WITH_ROW CALL_BINARY
#define CALL_PER_ROW CALL_UNARY
#define CALL_PER_COLUMN CALL_UNARY

enum form {
    UNARY,
    BINARY,
    TERNARY,
    WITH_SCALAR,
    SCALAR_FIRST,
    SCALAR_BETWEEN,
    WITH_COLUMN,
    WITH_ROW,
    CONVERSION,
    PER_ROW,
    PER_COLUMN
};

#endif
