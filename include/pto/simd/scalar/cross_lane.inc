/* What common/cross_lane.inc has, for one lane. */

PTO_INLINE_ PTO_REG_ pto_width_(lane_numbers)(void)
{
    return 0;
}

PTO_INLINE_ uint64_t pto_width_(mask_bits)(PTO_MASK_ mask)
{
    return mask != 0;
}

PTO_INLINE_ PTO_MASK_ pto_width_(mask_of)(uint64_t bits)
{
    return (bits & 1) != 0;
}

PTO_INLINE_ PTO_MASK_ pto_width_(first_lanes)(ptrdiff_t count)
{
    return count > 0;
}

PTO_INLINE_ PTO_REG_ pto_width_(unzip)(bool odd, PTO_REG_ a, PTO_REG_ b)
{
    return odd ? b : a;
}

PTO_INLINE_ PTO_REG_ pto_width_(zip)(bool second, PTO_REG_ a, PTO_REG_ b)
{
    return second ? b : a;
}

PTO_INLINE_ PTO_REG_ pto_width_(unzip_fast)(int level, bool odd, PTO_REG_ a, PTO_REG_ b)
{
    (void)level;
    return odd ? b : a;
}
