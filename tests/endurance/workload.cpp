#include "workload.hpp"

#include <cover.vert.h>
#include <stamp.comp.h>
#include <stamp.frag.h>

#include <stdexcept>

namespace endurance {
namespace {

constexpr const char* present_folder = POLYGFX_TEST_PRESENT;
constexpr pgfx_layout_entry sampled_entry{.kind = PGFX_BINDING_TEXTURE_SAMPLER};
constexpr pgfx_layout_entry storage_entry{.kind = PGFX_BINDING_STORAGE_BUFFER};
constexpr uint32_t most_side = 8;

} // namespace

Workload::Workload(const char* backend, uint32_t sampler_variety)
    : device_(pgfx::Device::open({.backend = backend, .search = {&present_folder, 1}, .log_level = PGFX_LOG_ERROR})),
      answer_(device_.create_buffer({.size = 16, .memory = PGFX_MEMORY_READBACK})), sampler_variety_(sampler_variety) {
    device_.share(answer_);
    // A staging ring becomes resident as it is first used, which small uploads would spread over the whole run.
    const std::vector<std::byte> mebibyte(1 << 20);
    const pgfx::Texture texture = device_.create_texture({.width = 512, .height = 512});
    for (int count = 0; count < 48; ++count) {
        texture.write(mebibyte);
    }
}

void Workload::renew_pipelines() {
    const pgfx_constant stamp{0, {++stamp_}};
    render_ =
        device_.create_render_pipeline({.vertex = {device_.create_shader_module(cover_vert)},
                                        .fragment = {device_.create_shader_module(stamp_frag), nullptr, &stamp, 1},
                                        .layouts = {device_.create_bind_group_layout({sampled_entry})},
                                        .attributes = {{PGFX_FORMAT_RG32_FLOAT}},
                                        .colors = {{PGFX_FORMAT_R32_UINT}},
                                        .depth = {PGFX_FORMAT_D32_FLOAT}});
    compute_ =
        device_.create_compute_pipeline({.compute = {device_.create_shader_module(stamp_comp), nullptr, &stamp, 1},
                                         .layouts = {device_.create_bind_group_layout({storage_entry})}});
    device_.share(render_);
    device_.share(compute_);
}

// All that the bundle uses is destroyed before it runs.
pgfx::RenderBundle Workload::record_bundle(const pgfx::Device& owner, uint32_t word) const {
    const float corners[] = {-1, -1, 3, -1, -1, 3};
    const pgfx::Texture source = owner.create_texture({.width = 1, .data = &word, .label = "source"});
    const pgfx::Sampler sampler =
        owner.create_sampler({.has_max_lod = 1, .max_lod = 1 + frames_ % sampler_variety_ / 65536.0F});
    pgfx::RenderBundleEncoder encoder =
        owner.begin_render_bundle({.colors = {PGFX_FORMAT_R32_UINT}, .depth = PGFX_FORMAT_D32_FLOAT});
    encoder.set_pipeline(render_);
    encoder.set_vertex_buffer(0, owner.create_buffer({.usage = PGFX_BUFFER_VERTEX}, corners));
    encoder.set_bind_group(0, owner.create_bind_group(owner.create_bind_group_layout({sampled_entry}),
                                                      {{.texture = source, .sampler = sampler}}));
    encoder.draw(3);
    return encoder.end();
}

void Workload::run_frame() {
    const uint32_t word = ++frames_ * 0x01010101;
    const uint32_t side = 1 + frames_ % most_side;
    const pgfx::Device owner = device_.create_owner("frame");
    const pgfx::ShaderModule module = owner.create_shader_module(cover_vert);
    const pgfx::QuerySet queries = owner.create_query_set({.count = side});
    const pgfx::Buffer words = owner.create_buffer({.size = 4 + frames_ % 997 * 4, .usage = PGFX_BUFFER_STORAGE});
    const pgfx::Texture color = owner.create_texture(
        {.width = side, .height = side, .format = PGFX_FORMAT_R32_UINT, .usage = PGFX_TEXTURE_ATTACHMENT});
    const pgfx::Texture depth = owner.create_texture(
        {.width = side, .height = side, .format = PGFX_FORMAT_D32_FLOAT, .usage = PGFX_TEXTURE_ATTACHMENT});

    pgfx::Frame frame = owner.begin_frame();
    pgfx::RenderPass pass = frame.begin_render_pass({.colors = {{.texture = color}}, .depth = {.texture = depth}});
    pass.begin_query(queries, 0);
    pass.execute_bundle(record_bundle(owner, word));
    pass.end_query();
    pass.end();
    frame.copy_texture_to_buffer({.buffer = words, .texture = color, .region = {.width = 1, .height = 1}});
    pgfx::ComputePass compute = frame.begin_compute_pass();
    compute.set_pipeline(compute_);
    compute.set_bind_group(
        0, owner.create_bind_group(owner.create_bind_group_layout({storage_entry}), {{.buffer = words}}));
    compute.dispatch(1);
    compute.end();
    frame.copy_buffer({.source = words, .destination = answer_, .size = 4});
    frame.resolve_queries(queries, 0, 1, answer_, 8);
    show_window(owner, frame);
    if (frames_ % 17 != 0) {
        frame.end();
        expected_ = {word + 2 * stamp_, 0, side * side, 0};
    }
}

// Showing a window waits for the frame, so most frames leave theirs alone and overlap. Only a module in the program's
// own folder knows this window, so it is never given to a backend that has surfaces of its own.
void Workload::show_window(const pgfx::Device& owner, pgfx::Frame& frame) {
    if (owner.has(PGFX_FEATURE_SURFACES)) {
        return;
    }
    const pgfx::Surface surface = owner.create_surface(window_.desc());
    if (frames_ % 16 == 0) {
        frame.begin_render_pass({.colors = {{.texture = frame.acquire(surface)}}}).end();
    }
}

void Workload::check() const {
    if (answer_.read<uint32_t>() != expected_) {
        throw std::runtime_error("frame " + std::to_string(frames_) + " gave a wrong answer");
    }
}

} // namespace endurance
