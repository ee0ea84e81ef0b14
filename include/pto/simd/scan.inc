/* Lane k is the sum of lanes 0 to k. */
PTO_INLINE_ PTO_REG_ pto_dtype_(prefix_sum)(PTO_REG_ v)
{
#if !PTO_ONE_LANE_
    v += PTO_SHIFT_UP_(v, 1);
#if PTO_LANES_(PTO_LANE_BITS_) > 2
    v += PTO_SHIFT_UP_(v, 2);
#endif
#if PTO_LANES_(PTO_LANE_BITS_) > 4
    v += PTO_SHIFT_UP_(v, 4);
#endif
#if PTO_LANES_(PTO_LANE_BITS_) > 8
    v += PTO_SHIFT_UP_(v, 8);
#endif
#endif
    return v;
}

/* The last lane, in every lane. */
PTO_INLINE_ PTO_REG_ pto_dtype_(splat_last)(PTO_REG_ v)
{
#if PTO_ONE_LANE_
    return v;
#else
    return pto_dtype_(splat)(v[pto_dtype_(lanes) - 1]);
#endif
}
