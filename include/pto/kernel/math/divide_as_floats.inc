/* Divides unsigned integers of `bits` bits, of which each lane holds several, as floats.
 *
 * (a + 0.5) / b is further from any integer than the division can err, so its floor is exact.
 */
PTO_INLINE_ PTO_UINT_ pto_fn_(divide_fields)(PTO_UINT_ a, PTO_UINT_ b, int bits)
{
    const PTO_UINT_ field = PTO_WORD_(PTO_ONE_AT_(bits) - 1);
    const PTO_REG_ one_half = PTO_SPLAT_(0.5F);
    PTO_UINT_ quotients = PTO_WORD_(0);
    for (int at = 0; at < PTO_BITS_; at += bits) {
        const PTO_REG_ above = pto_fn_(of_small_integer)(a >> at & field) + one_half;
        const PTO_REG_ below = pto_fn_(of_small_integer)(b >> at & field);
        quotients |= pto_fn_(to_small_integer)(pto_fn_(settled)(above / below - one_half)) << at;
    }
    return quotients;
}
