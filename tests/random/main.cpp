// Seeded random programs over the whole C API. docs/testing.md says what is checked.
#include "minimise.hpp"
#include "program.hpp"
#include "proxy.hpp"

#include <getopt.h>

#include <charconv>
#include <cinttypes>
#include <cstdio>
#include <cstring>
#include <sstream>

namespace random_programs {
namespace {

constexpr const char* usage = R"(Usage: test-random-programs [OPTIONS]
  --backends A,B   Compare these backend strings. Default: )" POLYGFX_RANDOM_BACKENDS R"(
  --seed N         The first seed. Default 1
  --programs N     Run so many seeds. Default 1
  --calls N        Go on until so many calls have run on every backend
  --steps N        The length of each program. Default 5000
  --until N        Stop each program after step N
  --coverage       Print the calls of each function, and fail if one was never accepted or never refused
  --print          Print every call
  --minimise       Shrink the first seed's failing program, and print its calls
  --sloppy-faults  Let a failed write through, to show that this is noticed
)";

constexpr int most_failures = 10;

struct Options {
    std::string backends = POLYGFX_RANDOM_BACKENDS;
    uint64_t seed = 1;
    uint64_t programs = 1;
    uint64_t calls = 0;
    uint64_t steps = 5000;
    uint64_t until = UINT32_MAX;
    int coverage = 0;
    int print = 0;
    int minimise = 0;
    int sloppy_faults = 0;
};

bool read_number(const char* text, uint64_t& number) {
    const char* end = text + std::strlen(text);
    const auto [stop, error] = std::from_chars(text, end, number);
    return error == std::errc{} && stop == end;
}

bool read_options(int count, char** arguments, Options& options) {
    const option known[] = {{"backends", required_argument, nullptr, 'b'},
                            {"seed", required_argument, nullptr, 'n'},
                            {"programs", required_argument, nullptr, 'n'},
                            {"calls", required_argument, nullptr, 'n'},
                            {"steps", required_argument, nullptr, 'n'},
                            {"until", required_argument, nullptr, 'n'},
                            {"coverage", no_argument, &options.coverage, 1},
                            {"print", no_argument, &options.print, 1},
                            {"minimise", no_argument, &options.minimise, 1},
                            {"sloppy-faults", no_argument, &options.sloppy_faults, 1},
                            {}};
    uint64_t* const numbers[] = {nullptr,        &options.seed,  &options.programs,
                                 &options.calls, &options.steps, &options.until};
    for (int index = 0, code = 0; (code = getopt_long(count, arguments, "", known, &index)) != -1;) {
        if (code == 'b') {
            options.backends = optarg;
        } else if (code != 0 && (code != 'n' || !read_number(optarg, *numbers[index]))) {
            return false;
        }
    }
    return optind == count && options.steps <= 10000000;
}

uint32_t steps_to_take(const Options& options) {
    return options.until < options.steps ? options.until + 1 : options.steps;
}

void set_up(const Options& options) {
    std::vector<std::string> backends;
    std::istringstream list(options.backends);
    for (std::string backend; std::getline(list, backend, ',');) {
        if (backend != "mock") {
            backends.push_back(backend);
        }
    }
    backends.emplace_back("mock");
    set_up_proxies(backends);
    proxy_controls().writes_before_failing = options.sloppy_faults != 0;
}

// The plan depends on what the backends can do, which only a process that has started them knows.
void check_steps(const Options& options, const std::vector<uint32_t>& steps, bool prints) {
    set_up(options);
    Plan plan = make_plan(options.seed, options.steps);
    plan.steps = steps;
    check_program(plan, prints);
}

int run_programs(const Options& options) {
    set_up(options);
    Tally tally;
    uint64_t compared_calls = 0;
    int failures = 0;
    for (uint64_t seed = options.seed; seed - options.seed < options.programs || compared_calls < options.calls;
         ++seed) {
        Plan plan = make_plan(seed, options.steps);
        plan.steps.resize(steps_to_take(options));
        std::printf("seed %" PRIu64 ", after %" PRIu64 " calls: %s\n", seed, compared_calls, describe(plan).c_str());
        std::fflush(stdout); // So that a crash leaves its seed behind.
        try {
            const std::vector<Event> events = check_program(plan, options.print != 0);
            tally.add(events);
            compared_calls += plan.restraint != Restraint::none ? events.size() : 0;
        } catch (const Failure& failure) {
            std::printf("FAILED: %s\nTo repeat it: --backends %s --steps %" PRIu64 " --seed %" PRIu64 "\n",
                        failure.what(), options.backends.c_str(), options.steps, seed);
            if (++failures == most_failures) {
                break;
            }
        }
    }
    if (options.coverage != 0) {
        tally.print();
        for (const std::string& gap : tally.gaps()) {
            std::printf("FAILED: %s\n", gap.c_str());
            ++failures;
        }
    }
    std::printf("%" PRIu64 " calls passed, %" PRIu64 " of them on every backend; %" PRIu64
                " faults struck; %d failures\n",
                tally.calls(), compared_calls, proxy_controls().faults_struck, failures);
    return failures == 0 ? 0 : 1;
}

int minimise_program(const Options& options) {
    const std::vector<uint32_t> steps = minimise(
        steps_to_take(options), [&](const std::vector<uint32_t>& trial) { check_steps(options, trial, false); });
    check_steps(options, steps, true);
    std::puts("The program passes");
    return 0;
}

} // namespace
} // namespace random_programs

int main(int count, char** arguments) {
    using namespace random_programs;
    Options options;
    if (!read_options(count, arguments, options)) {
        std::fputs(usage, stderr);
        return 2;
    }
    try {
        return options.minimise != 0 ? minimise_program(options) : run_programs(options);
    } catch (const std::exception& error) {
        std::printf("FAILED: %s\n", error.what());
        return 1;
    }
}
