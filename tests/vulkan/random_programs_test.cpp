// Random calls, many of which the frontend refuses. What it accepts must be valid Vulkan, with no hazard.
#include <polygfx/polygfx.hpp>

#include <boost/test/unit_test.hpp>

#include <array>
#include <cstdlib>
#include <map>
#include <random>

#include "random.comp.h"
#include "random.frag.h"
#include "random.vert.h"

namespace {

class Program {
public:
    Program(const char* backend, uint32_t seed)
        : device_(
              pgfx::Device::open({.backend = backend, .frames_in_flight = 1 + seed % 4, .driver_validation = true})),
          random_(seed) {
        for (pgfx::Buffer& buffer : buffers_) {
            buffer = make_buffer();
        }
        for (pgfx::Texture& texture : textures_) {
            while (texture.handle().id == 0) {
                attempt("create_texture", [&] { texture = make_texture(); });
            }
        }
    }

    // Gives the validation layer's messages.
    std::vector<std::string> run_frame() {
        for (int step = 0; step < 4; ++step) {
            host_call();
        }
        pgfx::Frame frame = device_.begin_frame();
        for (int step = 0; step < 12; ++step) {
            host_call();
            copy(frame);
            attempt("render_pass", [&] { render_pass(frame); });
            attempt("compute_pass", [&] { compute_pass(frame); });
        }
        if (below(8) != 0) {
            frame.end();
        }
        return device_.take_validation_messages();
    }

    std::map<std::string, int> accepted; // By kind of call.

private:
    template <class Call>
    void attempt(const char* name, Call call) {
        int& count = accepted[name];
        try {
            call();
            ++count;
        } catch (const pgfx::Error& error) {
            BOOST_REQUIRE_MESSAGE(error.code() == PGFX_ERROR_INVALID_ARGUMENT || error.code() == PGFX_ERROR_UNSUPPORTED,
                                  error.message());
        }
    }

    uint32_t below(uint32_t limit) { return random_() % limit; }
    // Mostly zero, the default, so that enough calls are valid.
    uint32_t seldom(uint32_t limit) { return below(4) == 0 ? below(limit) : 0; }

    template <class Enum>
    Enum up_to(Enum last) {
        return static_cast<Enum>(seldom(last + 1));
    }

    pgfx::Buffer& buffer() { return buffers_[below(buffers_.size())]; }
    pgfx::Texture& texture() { return textures_[below(textures_.size())]; }

    // Tries a few times for one that suits.
    template <class Test>
    pgfx::Texture& texture_where(Test suits) {
        pgfx::Texture* found = &texture();
        for (int tries = 0; tries < 30 && !suits(found->desc()); ++tries) {
            found = &texture();
        }
        return *found;
    }

    pgfx::Buffer make_buffer() {
        const pgfx_memory memory = up_to(PGFX_MEMORY_READBACK);
        return device_.create_buffer(
            {.size = 1024 + below(3), .usage = memory == PGFX_MEMORY_READBACK ? 0U : 0x7FU, .memory = memory});
    }

    pgfx::Texture make_texture() {
        constexpr pgfx_format common[] = {PGFX_FORMAT_RGBA8_UNORM, PGFX_FORMAT_RGBA8_UNORM, PGFX_FORMAT_RGBA8_SRGB,
                                          PGFX_FORMAT_RG11B10_UFLOAT, PGFX_FORMAT_D32_FLOAT_S8_UINT};
        const pgfx_format other = up_to(PGFX_FORMAT_BC7_SRGB);
        const pgfx_dimension dimension = up_to(PGFX_DIMENSION_3D);
        return device_.create_texture(
            {.width = 8 + seldom(9),
             .height = dimension == PGFX_DIMENSION_1D ? 1U : 8U,
             .depth = dimension == PGFX_DIMENSION_3D ? 3U : 0U,
             .layers = seldom(7),
             .levels = below(4),
             .samples = below(4) == 0 ? 4U : 1U,
             .dimension = dimension,
             .format = other != PGFX_FORMAT_NONE ? other : common[below(std::size(common))],
             .usage = below(32) | (below(2) * PGFX_TEXTURE_ATTACHMENT) | PGFX_TEXTURE_SAMPLED});
    }

    pgfx_texture_region region() {
        return {seldom(5), seldom(5), seldom(3), seldom(9),
                seldom(9), seldom(3), seldom(3), up_to(PGFX_ASPECT_STENCIL)};
    }

    pgfx_data_layout layout() { return {seldom(5) * 16, seldom(12)}; }

    pgfx_texture_view view() {
        return {.dimension = PGFX_DIMENSION_2D,
                .first_level = seldom(3),
                .level_count = seldom(3),
                .first_layer = seldom(3)};
    }

    void host_call() {
        // These bytes make a valid depth, and small indirect arguments.
        std::vector<uint32_t> data(4096, below(4));
        switch (below(10)) {
        case 0:
            return attempt("create_buffer", [&] { buffer() = make_buffer(); });
        case 1:
            return attempt("create_texture", [&] { texture() = make_texture(); });
        case 2:
            return attempt("read_buffer", [&] { buffer().read_into({data.data(), 1 + below(600)}, seldom(600)); });
        case 3:
            return attempt("read_texture", [&] { texture().read_into(data, region(), layout()); });
        case 4:
            return attempt("generate_mipmaps", [&] { texture().generate_mipmaps(); });
        case 5:
        case 6:
            return attempt("write_texture", [&] { texture().write(data, region(), layout()); });
        default:
            return attempt("write_buffer", [&] { buffer().write({data.data(), 1 + below(600)}, below(600)); });
        }
    }

    void copy(pgfx::Frame& frame) {
        const pgfx_buffer_texture_copy mixed{buffer(), seldom(8) * 4, layout(), texture(), region()};
        switch (below(8)) {
        case 0:
            return attempt("copy_buffer",
                           [&] { frame.copy_buffer({buffer(), below(900), buffer(), below(900), below(99)}); });
        case 1:
            return attempt("copy_buffer_to_texture", [&] { frame.copy_buffer_to_texture(mixed); });
        case 2:
            return attempt("copy_texture_to_buffer", [&] { frame.copy_texture_to_buffer(mixed); });
        case 3:
            return attempt("fill_buffer",
                           [&] { frame.fill_buffer(buffer(), seldom(99) * 4, seldom(99) * 4, below(4)); });
        case 4:
            return attempt("write_timestamp", [&] { frame.write_timestamp(timestamps_, below(4)); });
        case 5:
            return attempt("resolve_queries", [&] {
                frame.resolve_queries(below(2) == 0 ? timestamps_ : occlusion_, below(3), below(4), buffer(),
                                      below(4) * 8);
            });
        default:
            return attempt("copy_texture", [&] {
                const pgfx::Texture& source = texture();
                const auto alike = [&](const pgfx_texture_desc& desc) { return desc.format == source.desc().format; };
                frame.copy_texture(
                    {source, region(), texture_where(alike), seldom(5), seldom(5), seldom(3), seldom(3)});
            });
        }
    }

    pgfx_render_pass_desc attachments(pgfx_render_pipeline_desc& pipeline) {
        pipeline.samples = below(4) == 0 ? 4 : 1;
        const auto attachable = [&](bool depth, uint32_t samples, pgfx_format format = {}) -> pgfx::Texture& {
            return texture_where([&](const pgfx_texture_desc& desc) {
                const bool is_depth = desc.format >= PGFX_FORMAT_D16_UNORM;
                return (desc.usage & PGFX_TEXTURE_ATTACHMENT) != 0 && is_depth == depth && desc.samples == samples &&
                       (format == PGFX_FORMAT_NONE || format == desc.format);
            });
        };
        pgfx_render_pass_desc pass{};
        for (const uint32_t index : {0, 2}) {
            if (below(index + 2) <= 1 && below(6) != 0) {
                const pgfx::Texture& color = attachable(false, pipeline.samples);
                pass.colors[index] = {
                    color, seldom(2), seldom(2), {}, up_to(PGFX_LOAD_KEEP), up_to(PGFX_STORE_DISCARD)};
                pipeline.colors[index] = {.format = color.desc().format, .blend = below(2)};
                if (pipeline.samples == 4 && below(2) == 0) {
                    pass.colors[index].resolve = attachable(false, 1, color.desc().format);
                }
            }
        }
        if (below(2) == 0) {
            const pgfx::Texture& depth = attachable(true, pipeline.samples);
            pass.depth = {depth, seldom(2), seldom(2), up_to(PGFX_LOAD_KEEP), up_to(PGFX_STORE_DISCARD)};
            pass.depth.stencil_load = up_to(PGFX_LOAD_KEEP);
            pass.depth.stencil_store = up_to(PGFX_STORE_DISCARD);
            pass.depth.read_only = below(2);
            pass.depth.stencil_read_only = below(2);
            pipeline.depth = {.format = depth.desc().format, .read_only = pass.depth.read_only};
            pipeline.stencil = {
                .enabled = below(2), .front = {.pass = up_to(PGFX_STENCIL_INVERT)}, .unwritten_bits = seldom(2) * 255};
        }
        return pass;
    }

    pgfx::BindGroup picture(pgfx_bind_group_layout layout, pgfx_texture texture) {
        return device_.create_bind_group(layout, {{.texture = texture, .view = view(), .sampler = sampler_}});
    }

    void render_pass(pgfx::Frame& frame) {
        pgfx_render_pipeline_desc state{.vertex = {vertex_},
                                        .fragment = {fragment_},
                                        .attributes = {{PGFX_FORMAT_RGBA8_UNORM}},
                                        .primitive = {.topology = up_to(PGFX_TOPOLOGY_TRIANGLE_STRIP)}};
        const pgfx_render_pass_desc desc = attachments(state);
        pgfx::RenderPass pass = frame.begin_render_pass(desc);
        const uint32_t query = below(8);
        if (query < 4) {
            pass.begin_query(occlusion_, query);
        }
        attempt("draw", [&] {
            const pgfx::RenderPipeline pipeline = device_.create_render_pipeline(state);
            pass.set_bind_group(0, picture(pipeline.layout(0), below(3) == 0 ? desc.depth.texture : texture()));
            pass.set_bind_group(2, device_.create_bind_group(pipeline.layout(2), {{.buffer = buffer()}}));
            pass.set_vertex_buffer(0, buffer());
            pass.set_index_buffer(buffer(), up_to(PGFX_INDEX_UINT32));
            pass.set_push_constants(below(4));
            pass.set_pipeline(pipeline);
            pass.draw(3);
            host_call();
            pass.draw_indexed(3);
        });
        if (query < 4) {
            pass.end_query();
        }
        pass.end();
    }

    void compute_pass(pgfx::Frame& frame) {
        const auto storable = [](const pgfx_texture_desc& desc) {
            return (desc.usage & PGFX_TEXTURE_STORAGE) != 0 && desc.format == PGFX_FORMAT_RGBA8_UNORM;
        };
        pgfx::ComputePass pass = frame.begin_compute_pass();
        pass.set_pipeline(compute_);
        for (int step = 0; step < 2; ++step) {
            attempt("dispatch", [&] {
                pass.set_bind_group(0, picture(compute_.layout(0), texture()));
                pass.set_bind_group(
                    1, device_.create_bind_group(compute_.layout(1),
                                                 {{.texture = texture_where(storable), .view = view()},
                                                  {.binding = 1, .buffer = buffer()},
                                                  {.binding = 2, .buffer = buffer(), .format = PGFX_FORMAT_R8_UINT}}));
                pass.dispatch(1);
            });
        }
        pass.end();
    }

    pgfx::Device device_;
    std::mt19937 random_;
    std::array<pgfx::Buffer, 6> buffers_;
    std::array<pgfx::Texture, 16> textures_;
    pgfx::Sampler sampler_ = device_.create_sampler({PGFX_FILTER_NEAREST, PGFX_FILTER_NEAREST, PGFX_FILTER_NEAREST});
    pgfx::QuerySet occlusion_ = device_.create_query_set({PGFX_QUERY_OCCLUSION, 4});
    pgfx::QuerySet timestamps_ = device_.create_query_set({PGFX_QUERY_TIMESTAMP, 4});
    pgfx::ShaderModule vertex_ = device_.create_shader_module(random_vert);
    pgfx::ShaderModule fragment_ = device_.create_shader_module(random_frag);
    pgfx::ComputePipeline compute_ = device_.create_compute_pipeline({{device_.create_shader_module(random_comp)}});
};

} // namespace

// POLYGFX_TEST_SEEDS=N runs more programs.
BOOST_AUTO_TEST_CASE(random_programs_leave_the_validation_layer_silent) {
    const char* wanted = std::getenv("POLYGFX_TEST_SEEDS");
    const uint32_t seeds = wanted != nullptr ? std::stoul(wanted) : 4;
    std::map<std::string, int> accepted;
    for (uint32_t seed = 0; seed < seeds; ++seed) {
        Program program(seed % 2 == 0 ? "vulkan" : "vulkan:memory=staged", seed);
        for (int frame = 0; frame < 25; ++frame) {
            for (const std::string& message : program.run_frame()) {
                BOOST_ERROR("seed " << seed << ", frame " << frame << ": " << message);
            }
        }
        for (const auto& [call, count] : program.accepted) {
            accepted[call] += count;
        }
    }
    for (const auto& [call, count] : accepted) {
        BOOST_CHECK_MESSAGE(count > 0, call << " was accepted " << count << " times");
    }
}
