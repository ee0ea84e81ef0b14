/* Divides unsigned integers of `bits` bits, of which each lane holds several, as floats.
 *
 * (a + 0.5) / b is further from any integer than the division can err, so its floor is exact.
 */
PTO_INLINE_ PTO_UINT_ pto_dtype_(divide_fields)(PTO_UINT_ a, PTO_UINT_ b, int bits)
{
    const PTO_UINT_ field = PTO_SPLAT_BITS_(PTO_BIT_(bits) - 1);
    const PTO_REG_ one_half = PTO_SPLAT_(0.5F);
    PTO_UINT_ quotients = PTO_SPLAT_BITS_(0);
    for (int at = 0; at < PTO_LANE_BITS_; at += bits) {
        const PTO_REG_ above = pto_dtype_(of_small_integer)(a >> at & field) + one_half;
        const PTO_REG_ below = pto_dtype_(of_small_integer)(b >> at & field);
        quotients |=
            pto_dtype_(to_small_integer)(pto_dtype_(assoc_barrier)(above / below - one_half)) << at;
    }
    return quotients;
}
