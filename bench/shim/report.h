// Results in Google Benchmark's formats. A run has the medians of a contender's turns.
#ifndef BENCH_SHIM_REPORT_H
#define BENCH_SHIM_REPORT_H

#include "cases.h"

#include <benchmark/benchmark.h>

#include <cmath>
#include <memory>
#include <numeric>
#include <sstream>

namespace shim
{

using Reporter = benchmark::BenchmarkReporter;
using Run = Reporter::Run;

inline Run run_of(const Case &c, const Contender &contender)
{
    static const char *const roles[] = {"ours", "peer", "plain", "limit", "fallback"};
    const double runs =
        static_cast<double>(contender.repeats) * static_cast<double>(contender.seconds.size());
    Run run;
    run.run_name.function_name = c.name + "/" + contender.name;
    run.report_label = contender.is_wrong ? "wrong" : roles[contender.role];
    run.iterations = static_cast<benchmark::IterationCount>(runs * c.batch);
    run.real_accumulated_time = median_of(contender.seconds) * runs;
    run.cpu_accumulated_time = median_of(contender.cpu_seconds) * runs;
    run.counters[c.flops > 0 ? "flops_per_second" : "bytes_per_second"] =
        c.amount() * c.batch / median_of(contender.seconds);
    run.counters["spread"] = spread_of(contender);
    run.counters["time_over_best"] = speed_over(best_of(c), contender);
    run.counters["time_over_first"] = speed_over(c.contenders.front(), contender);
    return run;
}

// Of two values or more, as Google Benchmark defines them.
inline double statistic(const std::string &name, std::vector<double> values)
{
    const auto count = static_cast<double>(values.size());
    const double mean = std::accumulate(values.begin(), values.end(), 0.0) / count;
    double squares = 0;
    for (const double value : values)
        squares += (value - mean) * (value - mean);
    const double deviation = std::sqrt(squares / (count - 1));
    std::sort(values.begin(), values.end());
    if (name == "median")
        return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
    return name == "mean" ? mean : name == "stddev" || mean == 0 ? deviation : deviation / mean;
}

inline Run aggregate_of(const std::vector<Run> &runs, const std::string &name)
{
    const auto over_runs = [&](auto value_of) {
        std::vector<double> values(runs.size());
        std::transform(runs.begin(), runs.end(), values.begin(), value_of);
        return statistic(name, values);
    };
    Run all = runs.front();
    all.run_type = Run::RT_Aggregate;
    all.aggregate_name = name;
    all.aggregate_unit = name == "cv" ? benchmark::kPercentage : benchmark::kTime;
    all.repetition_index = Run::no_repetition_index;
    all.iterations = static_cast<benchmark::IterationCount>(runs.size());
    // A reporter divides a time by the iterations.
    const double scale = name == "cv" ? 1
                                      : static_cast<double>(all.iterations) /
                                            static_cast<double>(runs.front().iterations);
    all.real_accumulated_time =
        scale * over_runs([](const Run &run) { return run.real_accumulated_time; });
    all.cpu_accumulated_time =
        scale * over_runs([](const Run &run) { return run.cpu_accumulated_time; });
    for (auto &counter : all.counters)
        counter.second =
            over_runs([&](const Run &run) { return run.counters.at(counter.first).value; });
    return all;
}

// For each contender, the repetitions, and their aggregates if there are several.
inline std::vector<Run> runs_of(const std::vector<Case *> &cases, int repetitions,
                                bool only_aggregates)
{
    std::vector<Run> all;
    int64_t family = 0;
    for (const Case *c : cases)
        for (size_t k = 0; k < c->contenders.size(); k++, family++) {
            std::vector<Run> runs;
            for (int index = 0; index < repetitions; index++) {
                const Case part = repetition_of(*c, index, repetitions);
                Run &run = runs.emplace_back(run_of(part, part.contenders[k]));
                run.family_index = family;
                run.per_family_instance_index = 0;
                run.repetition_index = index;
                run.repetitions = repetitions;
            }
            if (repetitions == 1 || !only_aggregates)
                all.insert(all.end(), runs.begin(), runs.end());
            for (const char *name : {"mean", "median", "stddev", "cv"})
                if (repetitions > 1)
                    all.push_back(aggregate_of(runs, name));
        }
    return all;
}

inline std::unique_ptr<Reporter> reporter_for(const std::string &format)
{
    if (format == "json")
        return std::make_unique<benchmark::JSONReporter>();
    if (format == "console")
        return std::make_unique<benchmark::ConsoleReporter>(benchmark::ConsoleReporter::OO_None);
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
    return std::unique_ptr<Reporter>(new benchmark::CSVReporter);
#pragma GCC diagnostic pop
}

// The CSV reporter of version 1.7 scales a share as it does a time, so a share is given
// to it as the time that prints the same.
inline std::vector<Run> shares_as_times(std::vector<Run> runs)
{
    for (Run &run : runs)
        if (run.aggregate_unit == benchmark::kPercentage) {
            const double scale = static_cast<double>(run.iterations) /
                                 benchmark::GetTimeUnitMultiplier(run.time_unit);
            run.aggregate_unit = benchmark::kTime;
            run.real_accumulated_time *= scale;
            run.cpu_accumulated_time *= scale;
        }
    return runs;
}

// All the runs go at once, as a CSV file's columns are the counters of the first that it is given.
inline std::string text_of(const std::vector<Run> &runs, Reporter::Context context,
                           const std::string &format)
{
    std::ostringstream text, machine;
    const std::unique_ptr<Reporter> reporter = reporter_for(format);
    reporter->SetOutputStream(&text);
    reporter->SetErrorStream(format == "csv" ? &machine : &text);
    for (const Run &run : runs)
        context.name_field_width = std::max(context.name_field_width, run.benchmark_name().size());
    reporter->ReportContext(context);
    reporter->ReportRuns(format == "csv" ? shares_as_times(runs) : runs);
    reporter->Finalize();
    return text.str();
}

} // namespace shim

#endif
