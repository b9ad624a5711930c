// The program of which version1.pgfx is the capture. It uses every opcode, and every record but a failed wait's. Each
// pixel of its texture "picture" gets its red by another of them; replay_test.cpp has the arithmetic. It runs on the
// mock, to which it adds a window, so nothing in the file comes from a renderer.
#include <polygfx/backend.h>
#include <polygfx/mock.h>
#include <polygfx/polygfx.hpp>

#include <dlfcn.h>

#include <array>
#include <cstdio>

#include "count.comp.h"
#include "cover.vert.h"
#include "sum.frag.h"

namespace {

using Words = std::vector<uint32_t>;

constexpr uint32_t picture_width = 18;
constexpr uint64_t pixel = 4;

const pgfx_backend* windowed_entry(const pgfx_host* host) {
    static const pgfx_backend mock = *reinterpret_cast<pgfx_backend_entry_function>(
        dlsym(dlopen(POLYGFX_MOCK_PLUGIN, RTLD_NOW), PGFX_BACKEND_ENTRY_NAME))(host);
    static pgfx_backend table = mock;
    table.name = "windowed";
    table.open_device = [](const pgfx_open_desc* desc, size_t size, pgfx_backend_device** device,
                           pgfx_adapter_info* adapter, size_t adapter_size) {
        const pgfx_result result = mock.open_device(desc, size, device, adapter, adapter_size);
        adapter->features |= PGFX_FEATURE_SURFACES;
        return result;
    };
    table.create_surface = [](auto...) { return PGFX_OK; };
    table.destroy_surface = [](auto...) {};
    table.surface_format = [](auto...) { return PGFX_FORMAT_BGRA8_UNORM; };
    table.surface_size = [](auto...) { return PGFX_OK; };
    table.acquire_surface_texture = [](pgfx_backend_device* device, pgfx_surface /*surface*/, pgfx_texture texture,
                                       uint32_t* width, uint32_t* height) {
        const pgfx_texture_desc desc{* width = 3, *height = 2, 1, 1, 1, 1, PGFX_DIMENSION_2D, PGFX_FORMAT_BGRA8_UNORM};
        return mock.create_texture(device, texture, &desc, sizeof desc);
    };
    return &table;
}

class Sample {
public:
    void run() {
        device_.switch_backend("windowed");
        fail_once();
        results_.write(Words{11});
        arguments_.write(Words{2, 1, 1, 3, 1, 0, 0, 0}); // A dispatch, then a draw of either kind.
        corners_.write(std::array{-1.0F, -1.0F, 3.0F, -1.0F, -1.0F, 3.0F, 0.5F});
        indices_.write(Words{2, 1, 0});
        early_.write(Words{40, 60, 80, 100});
        early_.generate_mipmaps();
        transfer_frame();
        drawing_frame();
        static_cast<void>(readback_.read<uint32_t>());
        static_cast<void>(picture_.read<uint32_t>());
        window_frame();
    }

private:
    // Played, this would leave 99 in pixel 17.
    void fail_once() const {
        const void* table = nullptr;
        pgfx::check(pgfx_find_extension(device_, PGFX_MOCK_EXTENSION, &table));
        const auto& mock = *static_cast<const pgfx_mock*>(table);
        results_.write(Words(picture_width, 17));
        mock.fail_call(mock.device, "write_buffer", 1, PGFX_ERROR_OUT_OF_MEMORY);
        const uint32_t refused = 99;
        pgfx_write_buffer(device_, results_, 17 * pixel, &refused, sizeof refused);
    }

    void transfer_frame() {
        pgfx::Frame frame = device_.begin_frame();
        large_.write(large_words_);
        frame.push_debug_group("transfers");
        results_.write(Words{22}, 1 * pixel);
        frame.fill_buffer(results_, 2 * pixel, pixel, 33);
        late_.write(Words{10, 20, 30, 40});
        late_.generate_mipmaps();
        frame.copy_texture_to_buffer(
            {.buffer = results_, .offset = 3 * pixel, .texture = late_, .region = {.level = 1}});
        frame.copy_texture_to_buffer({.buffer = results_, .offset = 4 * pixel, .texture = unwritten_});
        frame.pop_debug_group();

        const pgfx::BindGroup group = device_.create_bind_group(counter_layout_, {{.buffer = counter_, .size = 4}});
        pgfx::ComputePass pass = frame.begin_compute_pass({.label = "count"});
        pass.set_pipeline(count_);
        pass.set_bind_group(0, group, {256});
        pass.dispatch(3);
        pass.dispatch_indirect(arguments_);
        pass.end();
        frame.copy_buffer({counter_, 256, results_, 5 * pixel, pixel});
        frame.write_timestamp(clock_, 0);
        frame.resolve_queries(clock_, 0, 1, readback_, 0);
        frame.end();
    }

    void drawing_frame() {
        pgfx::Frame frame = device_.begin_frame();
        large_words_.back() = 77;
        large_.write(large_words_);
        frame.copy_buffer({large_, 0, results_, 6 * pixel, pixel});
        frame.copy_buffer({large_, large_.size() - pixel, results_, 7 * pixel, pixel});
        frame.copy_buffer_to_texture({.buffer = results_, .texture = picture_});
        frame.copy_texture({.source = early_, .region = {.level = 1}, .destination = picture_, .x = 10});
        draw(frame);
        frame.resolve_queries(occlusion_, 0, 1, results_, 8 * pixel);
        frame.copy_buffer_to_texture(
            {.buffer = results_, .offset = 8 * pixel, .texture = picture_, .region = {.x = 8, .width = 2}});
        frame.end();
    }

    void draw(pgfx::Frame& frame) const {
        const pgfx::BindGroup group =
            device_.create_bind_group(sum_.layout(), {{.texture = late_, .sampler = sampler_}});
        const auto prepare = [&](auto& encoder, float added) {
            encoder.set_pipeline(sum_);
            encoder.set_bind_group(0, group);
            encoder.set_vertex_buffer(0, corners_);
            encoder.set_vertex_buffer(1, corners_, 6 * sizeof(float));
            encoder.set_index_buffer(indices_);
            encoder.set_push_constants(added);
        };
        pgfx::RenderBundleEncoder encoder = device_.begin_render_bundle({.colors = {PGFX_FORMAT_RGBA8_UNORM}});
        prepare(encoder, 5);
        encoder.draw(3);
        const pgfx::RenderBundle bundle = encoder.end();

        pgfx::RenderPass pass =
            frame.begin_render_pass({.colors = {{.texture = picture_, .load = PGFX_LOAD_KEEP}}, .label = "sums"});
        const auto aim = [&](int32_t x, uint32_t width = 1) {
            prepare(pass, static_cast<float>(x - 10));
            pass.set_scissor({x, 0, width, 1});
        };
        pass.set_blend_constant(1, 0, 0, 0);
        aim(11);
        pass.draw(3);
        aim(12);
        pass.draw_indexed(3);
        aim(13);
        pass.draw_indirect(arguments_, 12);
        aim(14);
        pass.draw_indexed_indirect(arguments_, 12);
        aim(15, 2);
        pass.begin_query(occlusion_, 0);
        pass.execute_bundle(bundle);
        pass.end_query();
        pass.end();
    }

    void window_frame() const {
        const pgfx::Surface surface =
            device_.create_surface({.system = PGFX_WINDOW_KMS, .width = 3, .height = 2, .label = "window"});
        pgfx::Frame frame = device_.begin_frame();
        frame.begin_render_pass({.colors = {{.texture = frame.acquire(surface), .clear = {0.2F, 0.4F, 0.6F, 1}}}})
            .end();
        frame.end();
    }

    pgfx::Texture two_levels() const {
        return device_.create_texture({.width = 2, .height = 2, .levels = 2, .usage = PGFX_TEXTURE_MIPMAPS});
    }

    static constexpr pgfx_constant step{.id = 0, .value = {7}};

    pgfx::Device device_ = pgfx::Device::open({.backend = "windowed", .application = "sample"});
    pgfx::Texture picture_ =
        device_.create_texture({.width = picture_width, .usage = PGFX_TEXTURE_ATTACHMENT, .label = "picture"});
    pgfx::Texture early_ = two_levels();
    pgfx::Texture late_ = two_levels();
    pgfx::Texture unwritten_ = device_.create_texture({.width = 1});
    pgfx::Buffer results_ = device_.create_buffer({.size = picture_width * pixel, .label = "results"});
    pgfx::Buffer readback_ = device_.create_buffer({.size = 8, .memory = PGFX_MEMORY_READBACK});
    pgfx::Buffer counter_ = device_.create_buffer({.size = 260, .usage = PGFX_BUFFER_STORAGE, .label = "counter"});
    pgfx::Buffer arguments_ = device_.create_buffer({.size = 32, .usage = PGFX_BUFFER_INDIRECT});
    pgfx::Buffer corners_ = device_.create_buffer({.size = 28, .usage = PGFX_BUFFER_VERTEX});
    pgfx::Buffer indices_ = device_.create_buffer({.size = 12, .usage = PGFX_BUFFER_INDEX});
    Words large_words_ = Words(2048, 66);
    pgfx::Buffer large_ = device_.create_buffer({.size = large_words_.size() * pixel});
    pgfx::Sampler sampler_ = device_.create_sampler();
    pgfx::QuerySet occlusion_ = device_.create_query_set({.count = 1});
    pgfx::QuerySet clock_ = device_.create_query_set({.kind = PGFX_QUERY_TIMESTAMP, .count = 1});
    pgfx::BindGroupLayout counter_layout_ =
        device_.create_bind_group_layout({{.kind = PGFX_BINDING_STORAGE_BUFFER, .dynamic = 1}});
    pgfx::ComputePipeline count_ = device_.create_compute_pipeline(
        {.compute = {device_.create_shader_module(count_comp), nullptr, &step, 1}, .layouts = {counter_layout_}});
    pgfx::RenderPipeline sum_ = device_.create_render_pipeline(
        {.vertex = {device_.create_shader_module(cover_vert)},
         .fragment = {device_.create_shader_module(sum_frag)},
         .vertex_buffers = {{}, {.step = PGFX_STEP_CONSTANT}},
         .attributes = {{.format = PGFX_FORMAT_RG32_FLOAT}, {.format = PGFX_FORMAT_R32_FLOAT, .buffer = 1}},
         .colors = {{PGFX_FORMAT_RGBA8_UNORM, 1, {PGFX_FACTOR_CONSTANT}, {PGFX_FACTOR_CONSTANT}}}});
};

} // namespace

int main() try {
    pgfx::check(pgfx_register_backend(windowed_entry));
    Sample().run();
} catch (const pgfx::Error& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
