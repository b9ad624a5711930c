// polygfx-conformance, which `polygfx conformance` runs. docs/conformance.md is its manual.
#include "runner/supervisor.hpp"

#include <cstdio>

namespace conformance {
namespace {

int run(const Options& options) {
    if (options.exit_while_busy) {
        exit_while_busy(options.backend);
    }
    const std::vector<const Case*> cases = select_cases(options);
    if (options.list) {
        std::vector<std::string> names(cases.size());
        std::ranges::transform(cases, names.begin(), &Case::name);
        print_names(names, options.json);
        return 0;
    }
    const Report report = supervise(options, cases);
    if (options.json) {
        print_json(report);
    } else {
        print_summary(report);
    }
    return report.count(Status::failed) == 0 ? 0 : 1;
}

} // namespace
} // namespace conformance

int main(int count, char** arguments) {
    try {
        conformance::Options options;
        const std::optional<int> status = conformance::parse_options(count, arguments, options);
        return status ? *status : conformance::run(options);
    } catch (const std::exception& error) {
        conformance::show_progress("");
        std::fprintf(stderr, "polygfx conformance: %s\n", error.what());
        return 1;
    }
}
