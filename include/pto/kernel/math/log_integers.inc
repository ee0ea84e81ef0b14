/* floor(ln x): the number of powers of e that x reaches. The table has them rounded up. */
PTO_INLINE_ PTO_REG_ pto_dtype_(log)(PTO_REG_ x)
{
    const uint64_t powers[] = {3U,
                               8U,
                               21U,
                               55U,
                               149U,
                               404U,
                               1097U,
                               2981U,
                               8104U,
                               22027U,
                               59875U,
                               162755U,
                               442414U,
                               1202605U,
                               3269018U,
                               8886111U,
                               24154953U,
                               65659970U,
                               178482301U,
                               485165196U,
                               1318815735U,
                               3584912847U,
                               9744803447U,
                               26489122130U,
                               72004899338U,
                               195729609429U,
                               532048240602U,
                               1446257064292U,
                               3931334297145U,
                               10686474581525U,
                               29048849665248U,
                               78962960182681U,
                               214643579785917U,
                               583461742527455U,
                               1586013452313431U,
                               4311231547115196U,
                               11719142372802612U,
                               31855931757113757U,
                               86593400423993747U,
                               235385266837019986U,
                               639843493530054950U,
                               1739274941520501048U,
                               4727839468229346562U,
                               12851600114359308276U};
    const int count = (PTO_LANE_BITS_ - PTO_SIGNED_) * 693 / 1000; /* those that the dtype holds */
    PTO_REG_ log = PTO_SPLAT_(0);
    for (int k = 0; k < count && PTO_ANY_LANE_(x >= PTO_SPLAT_(powers[k])); k++)
        log = pto_dtype_(select)(x >= PTO_SPLAT_(powers[k]), PTO_SPLAT_(k + 1), log);
    return log;
}
