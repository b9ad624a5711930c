// A frame that makes, uses and destroys an object of every kind.
#pragma once

#include "fake_window.hpp"

#include <polygfx/polygfx.hpp>

namespace endurance {

class Workload {
public:
    // Samplers repeat after `sampler_variety` frames.
    Workload(const char* backend, uint32_t sampler_variety);

    [[nodiscard]] const pgfx::Device& device() const { return device_; }

    // Replaces the shader modules and pipelines with ones whose code no compiler has seen in this process.
    void renew_pipelines();
    void run_frame();

    // Throws unless the last frame that was not cancelled gave the right answer.
    void check() const;

private:
    pgfx::RenderBundle record_bundle(const pgfx::Device& owner, uint32_t word) const;
    void show_window(const pgfx::Device& owner, pgfx::Frame& frame);

    pgfx::test::FakeWindow window_;
    pgfx::Device device_;
    pgfx::Buffer answer_;
    pgfx::RenderPipeline render_;
    pgfx::ComputePipeline compute_;
    uint32_t sampler_variety_;
    uint32_t stamp_ = 0;
    uint32_t frames_ = 0;
    std::vector<uint32_t> expected_;
};

} // namespace endurance
