// The record of a program's first run, against which each further run is checked as it goes.
#pragma once

#include <polygfx/base.h>

#include <map>
#include <set>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

namespace random_programs {

// A finding. The text up to the first colon says what kind.
struct Failure : std::runtime_error {
    using std::runtime_error::runtime_error;
};

struct Event {
    std::string_view function;
    pgfx_result result = PGFX_OK;
    std::string error;          // Its id.
    std::vector<uint8_t> bytes; // What the call gave back.

    [[nodiscard]] bool refused() const { return result > PGFX_NOT_READY; }
};

// Each throws a Failure that begins with `kind`.
void require_same_result(const Event& expected, const Event& found, const std::string& kind);
void require_same_bytes(std::span<const uint8_t> expected, std::span<const uint8_t> found, const std::string& kind);

// How often each function was accepted and refused.
class Tally {
public:
    void add(const std::vector<Event>& events);
    [[nodiscard]] uint64_t calls() const { return calls_; }
    void print() const;

    // The functions of the public headers that were never accepted, or never refused though they can be.
    [[nodiscard]] std::vector<std::string> gaps() const;

private:
    struct Counts {
        uint64_t accepted = 0;
        uint64_t refused = 0;
    };

    std::map<std::string_view, Counts> functions_;
    std::set<std::string> errors_;
    uint64_t calls_ = 0;
};

} // namespace random_programs
