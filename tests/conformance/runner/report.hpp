// The results of a run, for people and for programs.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

namespace conformance {

enum class Status { passed, failed, skipped, known_fault };

struct Result {
    std::string name;
    Status status = Status::passed;
    std::vector<std::string> messages; // The reason for a skip or a known fault, then what went wrong.
    std::vector<std::string> pictures;
    double seconds = 0;
};

struct Report {
    std::string backend;
    std::string adapter;
    std::vector<Result> results;

    [[nodiscard]] size_t count(Status status) const;
};

// Says nothing about a case that passed.
void print_result(const Result& result);
void print_summary(const Report& report);
void print_json(const Report& report);
void print_names(const std::vector<std::string>& names, bool as_json);

// One line on standard error, if that is a terminal, which the next call replaces.
void show_progress(const std::string& line);

} // namespace conformance
