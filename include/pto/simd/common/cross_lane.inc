/* Work across the lanes of a vector, once per width. */

PTO_INLINE_ PTO_REG_ pto_width_(lane_numbers)(void)
{
    const PTO_REG_ numbers = {PTO_EACH_LANE_(PTO_LANE_BITS_, PTO_LANE_PLUS_, 0)};
    return numbers;
}

/* Bit k is lane k. */
PTO_INLINE_ uint64_t pto_width_(mask_bits)(PTO_MASK_ mask)
{
#ifdef PTO_NATIVE_MASK_BITS_
    return PTO_NATIVE_MASK_BITS_(mask);
#else
    /* Multiplying by a one in each lane sums the lanes of a word into its highest. */
    const PTO_REG_ weights = {
        PTO_EACH_LANE_(PTO_LANE_BITS_, PTO_BIT_OF_LANE_, 64 / PTO_LANE_BITS_)};
    const pto_vec_64_ words = (pto_vec_64_)((PTO_REG_)mask & weights),
                      ones = (pto_vec_64_)PTO_SPLAT_(1);
    uint64_t bits = 0;
    for (int k = 0; k < PTO_VEC_BYTES_ / 8; k++)
        bits |= words[k] * ones[k] >> (64 - PTO_LANE_BITS_) << k * (64 / PTO_LANE_BITS_);
    return bits;
#endif
}

PTO_INLINE_ PTO_MASK_ pto_width_(mask_of)(uint64_t bits)
{
#ifdef PTO_NATIVE_MASK_OF_
    return (PTO_MASK_)PTO_NATIVE_MASK_OF_(bits);
#else
    const PTO_REG_ weights = {PTO_EACH_LANE_(PTO_LANE_BITS_, PTO_BIT_OF_LANE_, PTO_LANE_BITS_)};
#if PTO_LANE_BITS_ == 8 && defined(PTO_BACKEND_AVX2_)
    const pto_vec_ byte_of_lane = {PTO_EACH_LANE_(8, PTO_BYTE_OF_LANE_, 0)};
    const pto_vec_ copies = pto_lookup_((pto_vec_)pto_splat_u32_((uint32_t)bits), 0, byte_of_lane);
#elif PTO_LANE_BITS_ == 8
    pto_vec_64_ copies = {0};
    for (int k = 0; k < PTO_VEC_BYTES_ / 8; k++)
        copies[k] = (bits >> 8 * k & 0xff) * 0x0101010101010101U;
#elif PTO_LANE_BITS_ == 16 && PTO_VEC_BYTES_ == 64
    const PTO_REG_ copies =
        pto_select_u16_(pto_lane_numbers_16_() < 16, PTO_SPLAT_(bits), PTO_SPLAT_(bits >> 16));
#else
    const PTO_REG_ copies = PTO_SPLAT_(bits);
#endif
    return ((PTO_REG_)copies & weights) == weights;
#endif
}

/* `count` is from 0 to the number of lanes. */
PTO_INLINE_ PTO_MASK_ pto_width_(first_lanes)(ptrdiff_t count)
{
    return (PTO_SINT_)pto_width_(lane_numbers)() < (PTO_SINT_)PTO_SPLAT_(count);
}

/* The first or the second half of the lanes of a and b, taken in turn. */
PTO_INLINE_ PTO_REG_ pto_width_(zip)(bool second, PTO_REG_ a, PTO_REG_ b)
{
    enum { lanes = pto_compute_(lanes) };
    return second
               ? PTO_SHUFFLE_(PTO_REG_, a, b, PTO_EACH_LANE_(PTO_LANE_BITS_, PTO_ZIP_HIGH_, lanes))
               : PTO_SHUFFLE_(PTO_REG_, a, b, PTO_EACH_LANE_(PTO_LANE_BITS_, PTO_ZIP_LOW_, lanes));
}

/* As unzip below, but with cheaper shuffles, for one level of a reduction tree: the first levels
 * take every other lane within each 16 bytes, and the later ones every other 16 bytes. */
PTO_INLINE_ PTO_REG_ pto_width_(unzip_fast)(int level, bool odd, PTO_REG_ a, PTO_REG_ b)
{
    enum { lanes = pto_compute_(lanes), per_128 = 128 / PTO_LANE_BITS_ };
#if PTO_LANE_BITS_ == 32 && PTO_HAS_SHUFFLEVECTOR_
    typedef pto_floats_ shuffled; /* gcc takes one instruction for floats, and three for integers */
#else
    typedef PTO_REG_ shuffled;
#endif
    if (1 << level < per_128)
        return (
            PTO_REG_)(odd ? PTO_SHUFFLE_(shuffled, a, b,
                                         PTO_EACH_LANE_(PTO_LANE_BITS_, PTO_UNZIP_WITHIN_128_, 1))
                          : PTO_SHUFFLE_(shuffled, a, b,
                                         PTO_EACH_LANE_(PTO_LANE_BITS_, PTO_UNZIP_WITHIN_128_, 0)));
    return odd ? PTO_SHUFFLE_(PTO_REG_, a, b, PTO_EACH_LANE_(PTO_LANE_BITS_, PTO_UNZIP_BY_128_, 1))
               : PTO_SHUFFLE_(PTO_REG_, a, b, PTO_EACH_LANE_(PTO_LANE_BITS_, PTO_UNZIP_BY_128_, 0));
}

/* The even or the odd lanes of a and then b. */
PTO_INLINE_ PTO_REG_ pto_width_(unzip)(bool odd, PTO_REG_ a, PTO_REG_ b)
{
#if PTO_VEC_BYTES_ == 32 && PTO_LANE_BITS_ == 32
    /* Two instructions, where gcc would find four slower ones. */
    const PTO_REG_ within = pto_width_(unzip_fast)(0, odd, a, b);
    return (PTO_REG_)PTO_SHUFFLE_(pto_vec_64_, within, within, 0, 2, 1, 3);
#else
    return odd ? PTO_SHUFFLE_(PTO_REG_, a, b, PTO_EACH_LANE_(PTO_LANE_BITS_, PTO_EVEN_LANE_, 1))
               : PTO_SHUFFLE_(PTO_REG_, a, b, PTO_EACH_LANE_(PTO_LANE_BITS_, PTO_EVEN_LANE_, 0));
#endif
}
