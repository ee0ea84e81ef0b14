// The C calls, and the timing: Google Benchmark times each turn of each contender.
#include "shim.h"

#include "shim/options.h"
#include "shim/report.h"
#include "shim/table.h"

#include <chrono>
#include <cstring>
#include <fstream>
#include <optional>

using namespace shim;

namespace
{

constexpr double seconds_per_turn = 1e-4;
constexpr double seconds_per_case = 2; // fewer rounds if they would take longer
constexpr int fewest_rounds = 7, usual_rounds = 101;

std::vector<Group> groups;

// A JIT kernel may leave the upper halves of the registers in use, which slows SSE code
// severalfold.
void clear_upper_halves()
{
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx"))
        __asm__ volatile("vzeroupper");
#endif
}

double time_runs(const Contender &c, int64_t repeats)
{
    clear_upper_halves();
    const auto start = std::chrono::steady_clock::now();
    for (int64_t k = 0; k < repeats; k++)
        c.run(c.argument);
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

// Checks each contender's output and sizes its turn. Returns the rounds of one repetition.
int prepare(Case &c, const Options &options, FILE *table)
{
    double round_seconds = 0;
    for (Contender &contender : c.contenders) {
        if (c.work.reset)
            c.work.reset(c.work.data);
        contender.run(contender.argument);
        if (contender.role != BENCH_LIMIT && c.work.is_right && !c.work.is_right(c.work.data)) {
            std::fprintf(table, "WRONG OUTPUT: %s, %s\n", c.name.c_str(), contender.name.c_str());
            contender.is_wrong = true;
        }
        double seconds = 0;
        for (contender.repeats = 1;
             (seconds = time_runs(contender, contender.repeats)) < seconds_per_turn;)
            contender.repeats *= 2;
        round_seconds += seconds;
    }
    if (options.rounds > 0)
        return options.rounds;
    if (options.min_seconds > 0)
        return static_cast<int>(std::ceil(
            options.min_seconds * static_cast<double>(c.contenders.size()) / round_seconds));
    return static_cast<int>(
        std::clamp<double>(seconds_per_case / (2 * round_seconds), fewest_rounds, usual_rounds));
}

void take_turn(benchmark::State &state, const Contender *contender)
{
    void (*const run)(void *) = contender->run;
    void *const argument = contender->argument;
    clear_upper_halves();
    run(argument); // so that the caches hold this contender's leavings, not the last one's
    for ([[maybe_unused]] auto iteration : state)
        run(argument);
}

// Turns are reported in the order of their registration.
class Collector : public Reporter
{
public:
    std::optional<Context> machine;

    void time_rounds(Case &c, int rounds)
    {
        contenders = &c.contenders;
        turns = 0;
        for (; rounds > 0; rounds -= usual_rounds) {
            for (int round = 0; round < std::min(rounds, usual_rounds); round++)
                for (const Contender &contender : c.contenders)
                    register_turn(contender);
            benchmark::RunSpecifiedBenchmarks(this);
            benchmark::ClearRegisteredBenchmarks();
        }
    }

    bool ReportContext(const Context &context) override
    {
        machine.emplace(context);
        return true;
    }

    void ReportRuns(const std::vector<Run> &runs) override
    {
        for (const Run &run : runs) {
            Contender &contender = (*contenders)[turns++ % contenders->size()];
            const auto iterations = static_cast<double>(run.iterations);
            contender.seconds.push_back(run.real_accumulated_time / iterations);
            contender.cpu_seconds.push_back(run.cpu_accumulated_time / iterations);
        }
    }

private:
    std::vector<Contender> *contenders = nullptr;
    size_t turns = 0;

    static void register_turn([[maybe_unused]] const Contender &contender)
    {
#ifndef __clang_analyzer__ // which cannot see that the registry takes ownership
        benchmark::RegisterBenchmark(contender.name.c_str(), take_turn, &contender)
            ->Iterations(contender.repeats);
#endif
    }
};

template <class Item, class Test> void erase_where(std::vector<Item> &items, Test test)
{
    items.erase(std::remove_if(items.begin(), items.end(), test), items.end());
}

// Drops the contenders and cases that were not asked for, and returns the rest.
std::vector<Case *> choose_cases(Options &options)
{
    std::vector<Case *> chosen;
    std::string names;
    for (Group &group : groups) {
        for (Case &c : group.cases) {
            insist(!c.contenders.empty(), c.name + " has no contender");
            names += "\n  " + c.name;
            erase_where(c.contenders,
                        [&](const Contender &one) { return !options.selects(c.name, one.name); });
        }
        erase_where(group.cases, [](const Case &c) { return c.contenders.empty(); });
        for (Case &c : group.cases)
            chosen.push_back(&c);
    }
    insist(!chosen.empty(), options.why_nothing_runs() + "; the cases are:" + names);
    return chosen;
}

void write_file(const std::string &path, const std::string &text)
{
    insist(bool(std::ofstream(path) << text << std::flush), "cannot write " + path);
}

void report(const std::vector<Case *> &cases, const Options &options,
            const Reporter::Context &machine)
{
    const auto text = [&](int repetitions, bool only_aggregates, const std::string &format) {
        return text_of(runs_of(cases, repetitions, only_aggregates), machine, format);
    };
    if (options.format != "console")
        std::fputs(
            text(options.repetitions, options.displays_only_aggregates, options.format).c_str(),
            stdout);
    if (!options.json_path.empty())
        write_file(options.json_path, text(1, false, "json"));
    if (!options.out_path.empty())
        write_file(options.out_path,
                   text(options.repetitions, options.reports_only_aggregates, options.out_format));
}

// Returns whether every output was right.
bool run_cases(const std::vector<Case *> &cases, const Options &options)
{
    FILE *const table = options.format == "console" ? stdout : stderr;
    Collector collector;
    bool all_right = true;
    for (size_t k = 0; k < cases.size(); k++) {
        Case &c = *cases[k];
        const int rounds = prepare(c, options, table);
        for (int repetition = 0; repetition < options.repetitions; repetition++)
            collector.time_rounds(c, rounds);
        print_case(table, c,
                   cases.size() > 1
                       ? "  [" + std::to_string(k + 1) + "/" + std::to_string(cases.size()) + "]"
                       : "");
        for (const Contender &contender : c.contenders)
            all_right = all_right && !contender.is_wrong;
        if (c.work.release)
            c.work.release(c.work.data);
    }
    for (const Group &group : groups)
        print_summary(table, group);
    report(cases, options, collector.machine.value());
    return all_right;
}

// For the calls that return nothing.
void exit_unless(bool holds, const std::string &complaint)
{
    if (!holds) {
        std::fprintf(stderr, "%s\n", complaint.c_str());
        std::exit(2);
    }
}

Group &current_group()
{
    if (groups.empty())
        groups.push_back({"all cases"});
    return groups.back();
}

Case &current_case()
{
    exit_unless(!current_group().cases.empty(), "call bench_case first");
    return current_group().cases.back();
}

} // namespace

void bench_group(const char *name)
{
    groups.push_back({name});
}

void bench_case(const char *name, bench_work work)
{
    current_group().cases.push_back({name, work});
}

void bench_flops(double count)
{
    current_case().flops = count;
}

void bench_contender(const char *name, bench_role role, void (*run)(void *), void *argument)
{
    for (const Contender &other : current_case().contenders)
        exit_unless(other.name != name, current_case().name + " has two contenders called " + name);
    current_case().contenders.push_back({name, role, run, argument});
}

void bench_batch(int times)
{
    exit_unless(times > 0, "bench_batch takes 1 or more");
    current_case().batch = times;
}

void bench_compare(const char *subject, const char *reference, double mean_floor,
                   double worst_floor)
{
    current_group().comparisons.push_back(
        {subject, reference ? reference : "", mean_floor, worst_floor});
}

int bench_main(int argc, char **argv)
try {
    Options options(argc, argv);
    if (options.helps) {
        std::printf("usage: %s %s\n", argv[0], usage);
        return 0;
    }
    const std::vector<Case *> cases = choose_cases(options);
    if (options.lists) {
        for (const Case *c : cases)
            for (const Contender &contender : c->contenders)
                std::printf("%s/%s\n", c->name.c_str(), contender.name.c_str());
        return 0;
    }
    options.start_library();
    return run_cases(cases, options) ? 0 : 1;
} catch (const BadUse &error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 2;
}

void *bench_alloc(size_t bytes)
{
    const size_t rounded = (bytes / 64 + 1) * 64;
    void *memory = std::aligned_alloc(64, rounded);
    if (!memory) {
        std::fprintf(stderr, "out of memory for %zu bytes\n", bytes);
        std::exit(1);
    }
    return std::memset(memory, 0, rounded);
}
