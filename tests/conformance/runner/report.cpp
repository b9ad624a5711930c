#include "runner/report.hpp"

#include <nlohmann/json.hpp>

#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstdio>

namespace conformance {
namespace {

using Json = nlohmann::ordered_json;

constexpr const char* status_names[] = {"passed", "failed", "skipped", "known_fault"};

void print(const Json& json) {
    std::puts(json.dump(2, ' ', false, Json::error_handler_t::replace).c_str());
}

// A driver's text must not steer the terminal.
std::string printable(std::string text) {
    std::ranges::replace_if(text, [](unsigned char letter) { return letter < ' ' || letter == 0x7F; }, ' ');
    return text;
}

} // namespace

size_t Report::count(Status status) const {
    return std::ranges::count(results, status, &Result::status);
}

void print_result(const Result& result) {
    if (result.status == Status::passed) {
        return;
    }
    show_progress("");
    if (result.status != Status::failed) {
        std::printf("%s %s: %s\n", result.status == Status::skipped ? "skipped" : "KNOWN  ", result.name.c_str(),
                    result.messages.front().c_str());
    } else {
        std::printf("FAILED  %s\n", result.name.c_str());
        for (const std::string& message : result.messages) {
            std::printf("        %s\n", printable(message).c_str());
        }
        for (const std::string& picture : result.pictures) {
            std::printf("        wrote %s\n", picture.c_str());
        }
    }
    std::fflush(stdout);
}

void print_summary(const Report& report) {
    std::printf("%s (%s): %zu passed, %zu failed, %zu skipped, %zu known driver faults\n", report.backend.c_str(),
                printable(report.adapter).c_str(), report.count(Status::passed), report.count(Status::failed),
                report.count(Status::skipped), report.count(Status::known_fault));
}

void print_json(const Report& report) {
    Json cases = Json::array();
    for (const Result& result : report.results) {
        cases.push_back({{"name", result.name},
                         {"status", status_names[static_cast<size_t>(result.status)]},
                         {"seconds", std::round(result.seconds * 1000) / 1000},
                         {"messages", result.messages},
                         {"pictures", result.pictures}});
    }
    print({{"backend", report.backend},
           {"adapter", report.adapter},
           {"passed", report.count(Status::passed)},
           {"failed", report.count(Status::failed)},
           {"skipped", report.count(Status::skipped)},
           {"known_faults", report.count(Status::known_fault)},
           {"cases", cases}});
}

void print_names(const std::vector<std::string>& names, bool as_json) {
    if (as_json) {
        print(names);
        return;
    }
    for (const std::string& name : names) {
        std::puts(name.c_str());
    }
}

void show_progress(const std::string& line) {
    if (isatty(STDERR_FILENO) != 0) {
        std::fprintf(stderr, "\r\033[K%.79s", line.c_str());
    }
}

} // namespace conformance
