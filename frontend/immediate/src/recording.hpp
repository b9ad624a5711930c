// A context's frame, kept until it ends. Its memory is used again, so a steady frame allocates nothing.
#pragma once

#include "program.hpp"

#include <optional>

namespace pgfx::immediate::detail {

// Where a draw's copy of a stage's uniforms lies.
struct UniformPlace {
    pgfx_buffer page{};
    uint32_t offset = 0;
};

struct Draw {
    std::shared_ptr<Link> link;
    std::shared_ptr<const Geometry> geometry;
    pgfx_render_pipeline pipeline;
    std::array<pgfx_bind_group, stage_count> groups;
    std::array<uint32_t, stage_count> uniform_offsets;
    pgfx_rect viewport;
};

class Recording {
public:
    // Copies the stage's uniforms, unless the last copy of them is still good.
    UniformPlace place_uniforms(const Device& device, uint32_t stage, StageBlocks& blocks);

    void hold(std::shared_ptr<const void> object) { held_.push_back(std::move(object)); }
    void add(Draw draw) { draws_.push_back(std::move(draw)); }
    void clear(std::optional<Vec4> color, float depth);

    void play(pgfx_frame frame, const TargetState& target) const;
    void reset();

private:
    // A clear after a draw starts another pass.
    struct Pass {
        size_t first_draw = 0;
        std::optional<Vec4> color;
        std::optional<float> depth;
    };

    // A bind group names its buffer, so the uniforms' room grows by pages and not by a larger buffer.
    struct Page {
        Buffer buffer;
        std::vector<std::byte> bytes;
    };

    struct LastCopy {
        const StageBlocks* blocks = nullptr;
        UniformPlace place;
    };

    std::vector<Pass> passes_{1};
    std::vector<Draw> draws_;
    std::vector<std::shared_ptr<const void>> held_;
    std::vector<Page> pages_;
    size_t page_ = 0;
    std::array<LastCopy, stage_count> last_copies_;
};

} // namespace pgfx::immediate::detail
