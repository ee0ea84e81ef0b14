// The shim's arguments. Google Benchmark only times single turns here, so its flags, and their
// forms in the environment, are read by the shim and apply to whole contenders.
#ifndef BENCH_SHIM_OPTIONS_H
#define BENCH_SHIM_OPTIONS_H

#include <benchmark/benchmark.h>

#include <cctype>
#include <cstdlib>
#include <map>
#include <regex.h>
#include <stdexcept>
#include <string>
#include <sys/stat.h>
#include <unistd.h>
#include <vector>

namespace shim
{

using BadUse = std::invalid_argument;

inline void insist(bool holds, const std::string &complaint)
{
    if (!holds)
        throw BadUse(complaint);
}

// POSIX's extended expressions, as <regex> would double the time to compile the shim.
inline bool has_match(const std::string &text, const std::string &pattern, int flags = 0)
{
    regex_t compiled;
    insist(regcomp(&compiled, pattern.c_str(), REG_EXTENDED | REG_NOSUB | flags) == 0,
           "'" + pattern + "' is not a regular expression");
    const bool found = regexec(&compiled, text.c_str(), 0, nullptr, 0) == 0;
    regfree(&compiled);
    return found;
}

constexpr const char *usage = R"([OPTION...] [PART OF A CASE'S NAME]
  --json FILE                       write one run for each contender, as JSON
  --benchmark_filter=REGEX          run the names CASE/CONTENDER that match; with -REGEX, the others
  --benchmark_list_tests            print the names, and run nothing
  --benchmark_repetitions=COUNT     time each case so many times
  --benchmark_min_time=SECONDS      time each contender for about that long; 5x is five turns
  --benchmark_format=console|json|csv
  --benchmark_out=FILE              write each repetition and their aggregates
  --benchmark_out_format=json|console|csv
  --benchmark_report_aggregates_only, --benchmark_display_aggregates_only
  --benchmark_time_unit=ns|us|ms|s  except in the table
  --benchmark_context=KEY=VALUE,...)";

class Options
{
public:
    std::string part_of_name, json_path, out_path, format, out_format;
    bool lists = false, helps = false, reports_only_aggregates = false,
         displays_only_aggregates = false;
    int repetitions = 1, rounds = 0; // 0 rounds, or 0 seconds, leaves them to the shim
    double min_seconds = 0;

    Options(int argc, char **argv) : program(argv[0])
    {
        for (auto &[name, value] : flags)
            if (const char *set = std::getenv(variable_for(name).c_str()))
                value = set;
        read_words({argv + 1, argv + argc});
        out_path = flags["out"];
        format = one_of("format", "console|json|csv");
        out_format = one_of("out_format", "console|json|csv");
        one_of("time_unit", "ns|us|ms|s");
        lists = is_on("list_tests");
        reports_only_aggregates = is_on("report_aggregates_only");
        displays_only_aggregates = reports_only_aggregates || is_on("display_aggregates_only");
        repetitions = std::stoi(one_of("repetitions", "[1-9][0-9]{0,3}", "a count from 1 to 9999"));
        const std::string time =
            one_of("min_time", "[1-9][0-9]{0,3}x|([0-9]{1,3}(\\.[0-9]*)?|\\.[0-9]+)(e-[0-9])?s?",
                   "seconds, such as 0.5s, or turns, such as 5x");
        rounds = time.back() == 'x' ? std::stoi(time) : 0;
        min_seconds = rounds ? 0 : std::stod(time);
        excludes = flags["filter"].rfind('-', 0) == 0;
        if (flags["filter"] != "all" && flags["filter"].size() > size_t{excludes})
            filter = flags["filter"].substr(excludes);
        check_writable(json_path);
        check_writable(out_path);
    }

    bool selects(const std::string &case_name, const std::string &contender) const
    {
        return case_name.find(part_of_name) != std::string::npos &&
               has_match(case_name + "/" + contender, filter) != excludes;
    }

    std::string why_nothing_runs()
    {
        if (flags["filter"].empty())
            return "no case has '" + part_of_name + "' in its name";
        return "nothing matches the filter '" + flags["filter"] + "' of " + source_of("filter") +
               (part_of_name.empty() ? "" : " and has '" + part_of_name + "' in its name") +
               "; a filter sees CASE/CONTENDER";
    }

    // Google Benchmark reads the environment as well, and must run each turn once, in order.
    void start_library()
    {
        std::vector<std::string> words = {program,
                                          "--benchmark_filter=.",
                                          "--benchmark_repetitions=1",
                                          "--benchmark_out=",
                                          "--benchmark_list_tests=false",
                                          "--benchmark_format=console",
                                          "--benchmark_out_format=json",
                                          "--benchmark_min_warmup_time=0",
                                          "--benchmark_dry_run=false",
                                          "--benchmark_enable_random_interleaving=false",
                                          "--benchmark_report_aggregates_only=false",
                                          "--benchmark_display_aggregates_only=false",
                                          "--benchmark_time_unit=" + flags["time_unit"]};
        if (!flags["context"].empty())
            words.push_back("--benchmark_context=" +
                            one_of("context", "[^=,]+=[^=,]*(,[^=,]+=[^=,]*)*", "KEY=VALUE,..."));
        std::vector<char *> pointers = {program}; // whose name the library keeps
        for (size_t k = 1; k < words.size(); k++)
            pointers.push_back(words[k].data());
        int count = static_cast<int>(pointers.size());
        pointers.push_back(nullptr);
        benchmark::Initialize(&count, pointers.data());
    }

private:
    char *program;
    std::string filter = ".";
    bool excludes = false;
    // Turns always interleave and warm up, and the table has no colour, so the last four do
    // nothing.
    std::map<std::string, std::string> flags = {{"filter", ""},
                                                {"list_tests", "false"},
                                                {"repetitions", "1"},
                                                {"min_time", "0"},
                                                {"format", "console"},
                                                {"out", ""},
                                                {"out_format", "json"},
                                                {"report_aggregates_only", "false"},
                                                {"display_aggregates_only", "false"},
                                                {"time_unit", "ns"},
                                                {"context", ""},
                                                {"enable_random_interleaving", ""},
                                                {"min_warmup_time", ""},
                                                {"color", ""},
                                                {"counters_tabular", ""}};

    static std::string variable_for(const std::string &flag)
    {
        std::string name = "BENCHMARK_";
        for (const char letter : flag)
            name += static_cast<char>(std::toupper(letter));
        return name;
    }

    // A variable that was exported long ago is easily forgotten, so a message names it.
    std::string source_of(const std::string &flag)
    {
        const char *const set = std::getenv(variable_for(flag).c_str());
        return set && flags[flag] == set ? variable_for(flag) : "--benchmark_" + flag;
    }

    void read_flag(const std::string &word)
    {
        const std::string prefix = "--benchmark_", name = word.substr(0, word.find('='));
        const auto flag =
            name.rfind(prefix, 0) == 0 ? flags.find(name.substr(prefix.size())) : flags.end();
        insist(flag != flags.end(), name + " is not an option\nusage: " + program + " " + usage);
        insist(name != word || has_match(name, "_(tests|only|interleaving|tabular)$"),
               name + " needs a value, after =");
        flag->second = name == word ? "true" : word.substr(name.size() + 1);
    }

    void read_words(const std::vector<std::string> &words)
    {
        for (size_t k = 0; k < words.size(); k++) {
            const std::string &word = words[k];
            if (word == "--help" || word == "-h") {
                helps = true;
            } else if (word == "--json") {
                insist(++k < words.size(), "--json needs a file's name");
                json_path = words[k];
            } else if (word.rfind('-', 0) == 0) {
                read_flag(word);
            } else {
                insist(part_of_name.empty(), "give one part of a name, in quotes if it has spaces");
                part_of_name = word;
            }
        }
    }

    std::string one_of(const std::string &flag, const char *pattern, const char *wanted = nullptr)
    {
        insist(has_match(flags[flag], std::string("^(") + pattern + ")$"),
               source_of(flag) + " takes " + (wanted ? wanted : pattern) + ", not '" + flags[flag] +
                   "'");
        return flags[flag];
    }

    bool is_on(const std::string &flag)
    {
        return !has_match(flags[flag], "^(0|f|n|no|off|false)$", REG_ICASE);
    }

    static void check_writable(const std::string &path)
    {
        struct stat found = {};
        const std::string folder = path.substr(0, path.rfind('/') + 1) + ".";
        const bool exists = stat(path.c_str(), &found) == 0;
        insist(path.empty() ||
                   (!S_ISDIR(found.st_mode) && access((exists ? path : folder).c_str(), W_OK) == 0),
               "cannot write " + path + ": it is a folder or read-only, or its folder is missing");
    }
};

} // namespace shim

#endif
