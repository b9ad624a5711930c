// The frames that the user names, as in "1,10-12".
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace pgfx::tools::replay {

class FrameChoice {
public:
    // Empty text chooses every frame. Bad text is a UsageError.
    explicit FrameChoice(std::string_view text = {});

    bool is_every() const { return ranges_.empty(); }
    bool is_single() const { return ranges_.size() == 1 && ranges_[0].first == ranges_[0].last; }
    bool has(uint64_t frame) const;
    uint64_t last() const;

private:
    struct Range {
        uint64_t first = 0;
        uint64_t last = 0;
    };

    std::vector<Range> ranges_;
};

} // namespace pgfx::tools::replay
