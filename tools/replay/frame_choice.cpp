#include "replay/frame_choice.hpp"

#include "support/failure.hpp"

#include <algorithm>
#include <charconv>
#include <memory>

namespace pgfx::tools::replay {
namespace {

// Zero for anything but a number.
uint64_t number_of(std::string_view text) {
    uint64_t number = 0;
    const char* end = std::to_address(text.end());
    return std::from_chars(std::to_address(text.begin()), end, number).ptr == end ? number : 0;
}

} // namespace

FrameChoice::FrameChoice(std::string_view text) {
    for (size_t begin = 0, end = 0; end != text.size(); begin = end + 1) {
        end = std::min(text.find(',', begin), text.size());
        const std::string_view part = text.substr(begin, end - begin);
        const size_t dash = part.find('-');
        const Range range{number_of(part.substr(0, dash)),
                          number_of(dash == std::string_view::npos ? part : part.substr(dash + 1))};
        if (range.first == 0 || range.last < range.first) {
            throw UsageError(
                fmt::format("--frames must be numbers from 1 and ranges, as in 1,10-12, not {}", excerpt(text)));
        }
        ranges_.push_back(range);
    }
}

bool FrameChoice::has(uint64_t frame) const {
    return is_every() || std::ranges::any_of(
                             ranges_, [&](const Range& range) { return frame >= range.first && frame <= range.last; });
}

uint64_t FrameChoice::last() const {
    return is_every() ? UINT64_MAX : std::ranges::max(ranges_, {}, &Range::last).last;
}

} // namespace pgfx::tools::replay
