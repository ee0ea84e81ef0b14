/* erf(x) / x - 1 for |x| <= 1. `at` is x^2. */
PTO_INLINE_ PTO_REG_ pto_dtype_(erf_near_zero)(PTO_REG_ at)
{
#if PTO_LANE_BITS_ == 32
    PTO_REG_ sum = PTO_SPLAT_(7.889011e-05F);
    PTO_HORNER_(sum, at, -0.0008020812F);
    PTO_HORNER_(sum, at, 0.0051895324F);
    PTO_HORNER_(sum, at, -0.026854444F);
    PTO_HORNER_(sum, at, 0.112836F);
    PTO_HORNER_(sum, at, -0.37612626F);
    PTO_HORNER_(sum, at, 0.12837917F);
#else
    PTO_REG_ sum = PTO_SPLAT_(-7.80117502581733e-10);
    PTO_HORNER_(sum, at, 1.3722969272795835e-08);
    PTO_HORNER_(sum, at, -1.6209174440753624e-07);
    PTO_HORNER_(sum, at, 1.644751751275929e-06);
    PTO_HORNER_(sum, at, -1.4924744652964963e-05);
    PTO_HORNER_(sum, at, 0.0001205529532016729);
    PTO_HORNER_(sum, at, -0.0008548325989695473);
    PTO_HORNER_(sum, at, 0.005223977607423717);
    PTO_HORNER_(sum, at, -0.026866170643276295);
    PTO_HORNER_(sum, at, 0.11283791670945253);
    PTO_HORNER_(sum, at, -0.3761263890318355);
    PTO_HORNER_(sum, at, 0.12837916709551256);
#endif
    return sum;
}

/* ln(1 - erf(1 + at)), as accurate as erf needs it, up to where erf rounds to 1. */
PTO_INLINE_ PTO_REG_ pto_dtype_(log_erfc)(PTO_REG_ at)
{
#if PTO_LANE_BITS_ == 32
    PTO_REG_ sum = PTO_SPLAT_(0.000130592F);
    PTO_HORNER_(sum, at, -0.0015901872F);
    PTO_HORNER_(sum, at, 0.009548535F);
    PTO_HORNER_(sum, at, -0.04129333F);
    PTO_HORNER_(sum, at, -0.8431697F);
    PTO_HORNER_(sum, at, -2.6389627F);
    PTO_HORNER_(sum, at, -1.8496056F);
#else
    PTO_REG_ sum = PTO_SPLAT_(3.116007442342481e-13);
    PTO_HORNER_(sum, at, -1.0608750515143438e-11);
    PTO_HORNER_(sum, at, 1.6286221101409845e-10);
    PTO_HORNER_(sum, at, -1.4816492556670093e-09);
    PTO_HORNER_(sum, at, 8.716303370640974e-09);
    PTO_HORNER_(sum, at, -3.2499011244191207e-08);
    PTO_HORNER_(sum, at, 5.283963315023508e-08);
    PTO_HORNER_(sum, at, 2.1829913438553753e-07);
    PTO_HORNER_(sum, at, -2.1541976416120684e-06);
    PTO_HORNER_(sum, at, 9.696525832471974e-06);
    PTO_HORNER_(sum, at, -2.7218896513358243e-05);
    PTO_HORNER_(sum, at, 2.630739951330902e-05);
    PTO_HORNER_(sum, at, 0.00023731218396337401);
    PTO_HORNER_(sum, at, -0.001977900122859029);
    PTO_HORNER_(sum, at, 0.01003382500028548);
    PTO_HORNER_(sum, at, -0.041561098007934685);
    PTO_HORNER_(sum, at, -0.8431072563602481);
    PTO_HORNER_(sum, at, -2.63896751423476);
    PTO_HORNER_(sum, at, -1.8496055099332482);
#endif
    return sum;
}

PTO_INLINE_ PTO_REG_ pto_dtype_(erf)(PTO_REG_ x)
{
    const PTO_REG_ one = PTO_SPLAT_(1),
                   size = PTO_AT_MOST_(PTO_SPLAT_(PTO_BY_PRECISION_(4, 6)), pto_dtype_(fabs)(x));
    const PTO_REG_ near_zero = pto_dtype_(fma)(pto_dtype_(erf_near_zero)(size * size), size, size);
    const PTO_REG_ scaled = pto_dtype_(scaled_exp)(pto_dtype_(log_erfc)(size - one), 0);
    const PTO_REG_ near_one = pto_dtype_(fma)(scaled, -PTO_EXP2_(-PTO_EXP_SCALE_), one);
    return pto_dtype_(copysign)(pto_dtype_(select)(size < one, near_zero, near_one), x);
}
