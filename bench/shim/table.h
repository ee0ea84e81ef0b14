// The table of each case, and the summary of each group.
#ifndef BENCH_SHIM_TABLE_H
#define BENCH_SHIM_TABLE_H

#include "cases.h"

#include <cmath>
#include <cstdio>

namespace shim
{

inline void print_case(FILE *out, const Case &c, const std::string &progress)
{
    const Contender &best = best_of(c);
    std::fprintf(out, "\n%-34s %12s %8s %7s %10s%s\n", c.name.c_str(), "ns",
                 c.flops > 0 ? "GFLOP/s" : "GB/s", "spread", "time/best", progress.c_str());
    for (const Contender &contender : c.contenders) {
        const double ns = median_of(contender.seconds) / c.batch * 1e9;
        std::fprintf(out, "  %-32s %12.1f %8.1f %6.0f%% %9.2fx%s\n", contender.name.c_str(), ns,
                     c.amount() / ns, 100 * spread_of(contender), speed_over(best, contender),
                     contender.is_wrong                 ? "  WRONG"
                     : contender.role == BENCH_LIMIT    ? "  (the limit)"
                     : contender.role == BENCH_FALLBACK ? "  (a fallback)"
                                                        : "");
    }
    std::fflush(out);
}

inline void print_verdict(FILE *out, double speed, double floor)
{
    if (floor > 0)
        std::fprintf(out, " [target %.2f: %s]", floor, speed >= floor ? "met" : "SHORT");
}

inline void print_comparison(FILE *out, const Group &group, const Comparison &comparison)
{
    const auto is_reference = [&](const Contender &one) {
        return comparison.reference.empty() ? one.role == BENCH_PEER || one.role == BENCH_FALLBACK
                                            : one.name == comparison.reference;
    };
    double log_sum = 0, worst = HUGE_VAL;
    int count = 0, left_out = 0;
    std::string worst_case;
    for (const Case &c : group.cases) {
        const Contender *subject =
            fastest(c, [&](const Contender &one) { return one.name == comparison.subject; });
        const Contender *reference = fastest(c, is_reference);
        if (!subject || !reference)
            continue;
        if (!fastest(c, [&](const Contender &one) {
                return is_reference(one) && one.role != BENCH_FALLBACK;
            })) {
            left_out++;
            continue;
        }
        const double speed = speed_over(*subject, *reference);
        log_sum += std::log(speed);
        count++;
        if (speed < worst) {
            worst = speed;
            worst_case = c.name;
        }
    }
    std::fprintf(out, "  %s over %s: ", comparison.subject.c_str(),
                 comparison.reference.empty() ? "the best peer" : comparison.reference.c_str());
    if (count > 0) {
        const double mean = std::exp(log_sum / count);
        std::fprintf(out, "mean %.2fx", mean);
        print_verdict(out, mean, comparison.mean_floor);
        std::fprintf(out, ", worst of %d %.2fx (%s)", count, worst, worst_case.c_str());
        print_verdict(out, worst, comparison.worst_floor);
    } else {
        std::fputs(left_out ? "no mean" : "not run, as no case has both", out);
    }
    if (left_out)
        std::fprintf(out, "; leaves out %d where it has only a fallback", left_out);
    std::fputs("\n", out);
}

inline void print_summary(FILE *out, const Group &group)
{
    if (!group.cases.empty() && !group.comparisons.empty()) {
        std::fprintf(out, "\n%s, speed ratios (geometric mean):\n", group.name.c_str());
        for (const Comparison &comparison : group.comparisons)
            print_comparison(out, group, comparison);
    }
}

} // namespace shim

#endif
