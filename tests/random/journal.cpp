#include "journal.hpp"

#include <algorithm>
#include <cinttypes>
#include <cstdio>

namespace random_programs {
namespace {

struct Export {
    std::string_view name;
    bool can_refuse;
};

constexpr Export exports[] = {
#include "exports.inc"
};

std::string outcome(const Event& event) {
    return std::string(event.function) + (event.refused() ? " refused as " + event.error : " accepted");
}

std::string hexadecimal(std::span<const uint8_t> bytes) {
    std::string text;
    for (const uint8_t byte : bytes.first(std::min<size_t>(bytes.size(), 16))) {
        text += {' ', "0123456789abcdef"[byte >> 4], "0123456789abcdef"[byte & 15]};
    }
    return text;
}

// Which of these a bad handle gets depends on the numbers that this run's handles happen to have.
bool blames_handle(const Event& event) {
    return event.error.ends_with("_handle");
}

} // namespace

void require_same_result(const Event& expected, const Event& found, const std::string& kind) {
    const bool same_error = expected.error == found.error || (blames_handle(expected) && blames_handle(found));
    if (expected.function != found.function || !same_error) {
        throw Failure(kind + ": " + outcome(found) + ", and not " + outcome(expected));
    }
}

void require_same_bytes(std::span<const uint8_t> expected, std::span<const uint8_t> found, const std::string& kind) {
    if (expected.size() == found.size() && std::equal(found.data(), found.data() + found.size(), expected.data())) {
        return;
    }
    const size_t first = std::ranges::mismatch(expected, found).in1 - expected.begin();
    throw Failure(kind + ": from byte " + std::to_string(first) + " of " + std::to_string(found.size()) + " there is" +
                  hexadecimal(found.subspan(first)) + ", and not" + hexadecimal(expected.subspan(first)));
}

void Tally::add(const std::vector<Event>& events) {
    for (const Event& event : events) {
        Counts& counts = functions_[event.function];
        ++(event.refused() ? counts.refused : counts.accepted);
        if (event.refused()) {
            errors_.insert(event.error);
        }
    }
    calls_ += events.size();
}

void Tally::print() const {
    std::printf("%-40s %10s %10s\n", "function", "accepted", "refused");
    for (const auto& [name, counts] : functions_) {
        std::printf("%-40s %10" PRIu64 " %10" PRIu64 "\n", std::string(name).c_str(), counts.accepted, counts.refused);
    }
    std::printf("%zu error ids:", errors_.size());
    for (const std::string& error : errors_) {
        std::printf(" %s", error.c_str());
    }
    std::puts("");
}

std::vector<std::string> Tally::gaps() const {
    std::vector<std::string> gaps;
    for (const auto& [name, can_refuse] : exports) {
        const auto found = functions_.find(name);
        if (found == functions_.end() || found->second.accepted == 0) {
            gaps.push_back(std::string(name) + " was never accepted");
        } else if (can_refuse && found->second.refused == 0) {
            gaps.push_back(std::string(name) + " was never refused");
        }
    }
    return gaps;
}

} // namespace random_programs
