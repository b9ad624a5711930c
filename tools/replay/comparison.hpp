// Plays a capture on two devices in step, and compares what each pass writes.
#pragma once

#include "replay/player.hpp"
#include "replay/steps.hpp"

namespace pgfx::tools::replay {

struct Tolerance {
    // In 255ths of 1, or of the larger of two floats above 1. For integers, in units.
    double levels = 0;
    double outlier_percent = 0; // Of one image's texels or one buffer's words, which may differ by more.
};

struct Divergence {
    uint64_t frame = 0;
    uint32_t pass = 0; // From 1 in its frame; for a command between passes, how many came before.
    bool in_pass = false;
    std::string command; // Such as "begin_render_pass".
    std::string label;
    std::string resource; // Such as `texture 3 "colour", level 0, layer 0`.
    uint64_t differing = 0;
    uint64_t compared = 0;
    std::string first; // Where the first is that differs.
    double largest = 0;
};

class Comparison {
public:
    Comparison(pgfx_device first, pgfx_device second, const Survey& survey, Tolerance tolerance);

    // Plays the record on both. If `checked`, a frame is played and compared a pass at a time, up to a divergence.
    void play(const Place& place, wire::Reader& record, bool checked);

    const std::optional<Divergence>& divergence() const { return divergence_; }
    uint64_t passes_compared() const { return passes_; }

private:
    template <class Action>
    auto on_each(const Action& action);
    void play_by_steps(uint64_t frame, const pgfx_command_list& list);
    Step mipmap_step(pgfx_texture texture);
    void compare_step(uint64_t frame, const Step& step);
    std::optional<Divergence> compare(const pgfx_use& use);
    std::optional<Divergence> compare_buffer(pgfx_buffer buffer);
    std::optional<Divergence> compare_image(pgfx_texture texture, const pgfx_texture_region& region);

    std::array<Player, 2> players_;
    std::array<std::string, 2> names_;
    Tolerance tolerance_;
    uint32_t device_ = 0; // The present record's.
    uint64_t passes_ = 0;
    std::optional<Divergence> divergence_;
};

} // namespace pgfx::tools::replay
