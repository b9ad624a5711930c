#pragma once

#include "bench/workload.hpp"
#include "scene/scene.hpp"

namespace pgfx::tools::bench {

// The frame that `polygfx render` draws.
std::unique_ptr<Workload> make_model(const Device& device, const Scene& scene, Size size, uint32_t samples);

} // namespace pgfx::tools::bench
