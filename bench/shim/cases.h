// Cases, their contenders' times, and what those come to.
#ifndef BENCH_SHIM_CASES_H
#define BENCH_SHIM_CASES_H

#include "../shim.h"

#include <algorithm>
#include <cstdint>
#include <string>
#include <vector>

namespace shim
{

struct Contender {
    std::string name;
    bench_role role;
    void (*run)(void *);
    void *argument;
    int64_t repeats = 0; // in a turn
    bool is_wrong = false;
    std::vector<double> seconds = {}, cpu_seconds = {}; // per run, one entry per round
};

struct Case {
    std::string name;
    bench_work work;
    int batch = 1;
    double flops = 0;
    std::vector<Contender> contenders = {};

    double amount() const { return flops > 0 ? flops : work.bytes; }
};

struct Comparison {
    std::string subject, reference;
    double mean_floor, worst_floor;
};

struct Group {
    std::string name;
    std::vector<Case> cases = {};
    std::vector<Comparison> comparisons = {};
};

inline double quantile(std::vector<double> values, double fraction)
{
    std::sort(values.begin(), values.end());
    return values[static_cast<size_t>(fraction * static_cast<double>(values.size() - 1))];
}

inline double median_of(const std::vector<double> &values)
{
    return quantile(values, 0.5);
}

inline double spread_of(const Contender &contender)
{
    return (quantile(contender.seconds, 0.75) - quantile(contender.seconds, 0.25)) /
           median_of(contender.seconds);
}

// Both are of one case, so their turns pair up.
inline double speed_over(const Contender &subject, const Contender &reference)
{
    std::vector<double> ratios(subject.seconds.size());
    for (size_t k = 0; k < ratios.size(); k++)
        ratios[k] = reference.seconds[k] / subject.seconds[k];
    return median_of(ratios);
}

// Null if none is wanted.
template <class Test> const Contender *fastest(const Case &c, Test is_wanted)
{
    const Contender *found = nullptr;
    for (const Contender &contender : c.contenders)
        if (is_wanted(contender) && (!found || speed_over(contender, *found) > 1))
            found = &contender;
    return found;
}

// The fastest that gives the result.
inline const Contender &best_of(const Case &c)
{
    const Contender *best =
        fastest(c, [](const Contender &one) { return one.role != BENCH_LIMIT && !one.is_wrong; });
    return best ? *best : c.contenders.front();
}

// The case with only the rounds of one repetition.
inline Case repetition_of(Case c, int index, int repetitions)
{
    for (Contender &contender : c.contenders)
        for (std::vector<double> *times : {&contender.seconds, &contender.cpu_seconds}) {
            const auto rounds = static_cast<ptrdiff_t>(times->size()) / repetitions;
            *times = std::vector<double>(times->begin() + index * rounds,
                                         times->begin() + (index + 1) * rounds);
        }
    return c;
}

} // namespace shim

#endif
