// The viewer's state that a person can change, and the panel that shows it.
#pragma once

#include "scene/scene.hpp"

#include <polygfx/polygfx.hpp>

namespace pgfx::tools {

struct Controls {
    bool shows_panel = true;
    bool is_playing = true;
    size_t animation = 0;
    float seconds = 0;
    std::string wanted_backend;  // Empty unless a change is due.
    std::string notice;          // What came of the last change.
    std::vector<float> frame_ms; // The latest frames', oldest first.
};

// The names of the backends that can draw, in order. The first call loads every plugin.
const std::vector<std::string>& drawing_backends();

// `last_frame` holds the counts of one frame.
void show_panel(Controls& controls, const Device& device, const Scene& scene, const pgfx_statistics& last_frame);

} // namespace pgfx::tools
