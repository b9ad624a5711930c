// A case provokes one error. It is run twice, with and without the refused call, and the backend must see no
// difference.
#pragma once

#include "rig.hpp"

namespace pgfx::test {

class Scene : public Rig {
public:
    Scene(const pgfx_device_desc& desc, bool provokes) : Rig(desc), provokes_(provokes) {}

    // Makes the call that is to be refused, unless this is the run without it.
    void attempt(const std::function<pgfx_result()>& call);
    void attempt_in_child(const std::function<pgfx_result()>& call);

    void attempt_open(const pgfx_device_desc& desc);
    void attempt_buffer(const pgfx_buffer_desc& desc);
    void attempt_texture(const pgfx_texture_desc& desc);
    void attempt_sampler(const pgfx_sampler_desc& desc);
    void attempt_shader(std::span<const uint32_t> code);
    void attempt_layout(std::initializer_list<pgfx_layout_entry> entries, uint32_t stride = 0);
    void attempt_group(pgfx_bind_group_layout layout, std::initializer_list<pgfx_bind_entry> entries);
    void attempt_pipeline(const pgfx_render_pipeline_desc& desc);
    void attempt_compute_pipeline(const pgfx_compute_pipeline_desc& desc);
    void attempt_pass(const pgfx_render_pass_desc& desc);
    void attempt_draw(uint32_t vertices = 3, uint32_t first = 0);

    // "ID CODE MESSAGE".
    std::string outcome;

private:
    const bool provokes_;
};

struct ErrorCase {
    const char* id;
    const char* message; // A part of it.
    void (*run)(Scene& scene);
    pgfx_device_desc device = {.backend = "mock"};
    bool backend_fails = false; // The backend gives the error, so it does see the call.
};

std::span<const ErrorCase> object_error_cases();
std::span<const ErrorCase> frame_error_cases();

} // namespace pgfx::test
