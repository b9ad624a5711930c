// Opening a device, what it claims, and what it leaves alone.
#include "support/canvas.hpp"
#include "support/case.hpp"

#include <cfenv>
#include <clocale>
#include <csignal>
#include <thread>

namespace conformance {
namespace {

CASE(device, its_adapter_is_listed, no_features) {
    const pgfx_device_info info = test.device.info();
    const std::string chosen = test.backend.substr(0, test.backend.find_first_of(":,"));
    const std::string folder = chosen.substr(0, chosen.rfind('/') + 1);
    const char* folders[] = {folder.c_str()};
    bool listed = false;
    bool options_listed = false;
    pgfx::list_backends(
        [&](const pgfx_backend_info& backend) {
            for (const pgfx_adapter_info& adapter : std::span(backend.adapters, backend.adapter_count)) {
                listed |= std::string_view(backend.name) == info.backend &&
                          std::string_view(adapter.name) == info.adapter.name;
                options_listed |= std::string_view(adapter.options) == info.adapter.options;
            }
        },
        {.search = {.folders = folders, .folder_count = folder.empty() ? 0U : 1U}});
    if (!listed && info.adapter.kind == PGFX_ADAPTER_VIRTUAL && info.adapter.options[0] != 0 && !options_listed) {
        throw Skip{text("no list can find the host at ", info.adapter.options)};
    }
    test.expect(listed, text("list_adapters names \"", info.adapter.name, "\""));
    test.expect(info.adapter.name[0] != 0 && info.adapter.kind != PGFX_ADAPTER_UNKNOWN, "it has a name and a kind");
}

struct LeastLimit {
    pgfx_features any_of;
    const char* name;
    uint32_t pgfx_limits::* limit;
    uint32_t least;
};

constexpr pgfx_features shaders = PGFX_FEATURE_DRAW | PGFX_FEATURE_COMPUTE;

#define LEAST(any_of, field, least) {any_of, #field, &pgfx_limits::field, least}
constexpr LeastLimit least_limits[] = {
    LEAST(shaders, texture_size, 2048),
    LEAST(shaders, texture_size_3d, 256),
    LEAST(shaders, texture_layers, 256),
    LEAST(shaders, uniform_buffer_bytes, 16384),
    LEAST(shaders, uniform_buffers, 12),
    LEAST(shaders, sampled_textures, 16),
    LEAST(shaders, samplers, 16),
    LEAST(shaders, texel_buffer_elements, 65536),
    LEAST(PGFX_FEATURE_DRAW, varying_locations, 15),
    LEAST(PGFX_FEATURE_COMPUTE, workgroup_invocations, 128),
    LEAST(PGFX_FEATURE_COMPUTE, workgroup_size_x, 128),
    LEAST(PGFX_FEATURE_COMPUTE, workgroup_size_y, 128),
    LEAST(PGFX_FEATURE_COMPUTE, workgroup_size_z, 64),
    LEAST(PGFX_FEATURE_COMPUTE, workgroup_bytes, 16384),
    LEAST(PGFX_FEATURE_COMPUTE, workgroups, 65535),
    LEAST(PGFX_FEATURE_STORAGE_BUFFERS, storage_buffers, 4),
    LEAST(PGFX_FEATURE_STORAGE_BUFFERS, dynamic_storage_buffers, 4),
    LEAST(PGFX_FEATURE_STORAGE_BUFFERS, storage_buffer_bytes, 128 << 20),
    LEAST(PGFX_FEATURE_STORAGE_TEXTURES, storage_textures, 4),
    LEAST(PGFX_FEATURE_TESSELLATION, patch_control_points, 32),
    LEAST(PGFX_FEATURE_TESSELLATION, tessellation_level, 64),
    LEAST(PGFX_FEATURE_ANISOTROPY, anisotropy, 2),
    LEAST(PGFX_FEATURE_LARGE_POINTS, point_size, 32),
};
#undef LEAST

bool has_any(const Test& test, pgfx_features features) {
    return (test.device.info().adapter.features & features) != 0;
}

CASE(device, each_feature_has_its_least_limits, no_features) {
    const pgfx_limits limits = test.device.limits();
    test.expect(limits.buffer_bytes > 0 && limits.texture_size > 0, "buffers and textures can be made");
    for (const LeastLimit& row : least_limits) {
        test.expect(!has_any(test, row.any_of) || limits.*row.limit >= row.least,
                    text(row.name, " (", limits.*row.limit, ") is at least ", row.least));
    }
}

CASE(device, each_feature_has_its_least_formats, no_features) {
    const auto can = [&](pgfx_format format, pgfx_format_abilities ability) {
        return (test.device.format_abilities(format) & ability) != 0;
    };
    test.expect(can(PGFX_FORMAT_RGBA8_UNORM, PGFX_CAN_COPY), "RGBA8_UNORM exists");
    if (has_any(test, shaders)) {
        test.expect(can(PGFX_FORMAT_RGBA8_UNORM, PGFX_CAN_FILTER), "RGBA8_UNORM can be filtered");
        for (const pgfx_format format : formats_where([](const pgfx_format_info&) { return true; })) {
            test.expect(!can(format, PGFX_CAN_COPY) || can(format, PGFX_CAN_SAMPLE),
                        text(info_of(format).name, " can be sampled, since it can be copied"));
        }
    }
    if (test.device.has(PGFX_FEATURE_DRAW)) {
        test.expect(can(PGFX_FORMAT_RGBA8_UNORM, PGFX_CAN_ATTACH), "RGBA8_UNORM can be attached");
        test.expect(can(PGFX_FORMAT_RGBA32_FLOAT, PGFX_CAN_VERTEX), "RGBA32_FLOAT is a vertex format");
    }
}

CASE(device, format_abilities_are_consistent, no_features) {
    constexpr pgfx_format_abilities implies[][2] = {
        {PGFX_CAN_FILTER, PGFX_CAN_SAMPLE},
        {PGFX_CAN_BLEND | PGFX_CAN_MULTISAMPLE, PGFX_CAN_ATTACH},
        {PGFX_CAN_SAMPLE | PGFX_CAN_ATTACH | PGFX_CAN_STORE, PGFX_CAN_COPY}};
    for (const pgfx_format format : formats_where([](const pgfx_format_info&) { return true; })) {
        const pgfx_format_abilities abilities = test.device.format_abilities(format);
        const std::string name = text(info_of(format).name, " (abilities ", abilities, ")");
        for (const auto& [any_of, needed] : implies) {
            test.expect((abilities & any_of) == 0 || (abilities & needed) != 0, text(name, " has ability ", needed));
        }
        if (scalar_type_of(format) != PGFX_SCALAR_FLOAT) {
            test.expect((abilities & (PGFX_CAN_FILTER | PGFX_CAN_BLEND)) == 0, name + " neither filters nor blends");
        }
        if (info_of(format).layout == PGFX_LAYOUT_COMPRESSED) {
            test.expect(((abilities & PGFX_CAN_COPY) != 0) == test.device.has(PGFX_FEATURE_BC_TEXTURES),
                        name + " comes and goes with bc_textures");
        }
    }
}

CASE(device, counters_have_distinct_names, no_features) {
    std::vector<std::string> names = {""};
    for (const pgfx::Counter& counter : test.device.counters()) {
        names.push_back(counter.name);
    }
    std::sort(names.begin(), names.end());
    test.expect(std::adjacent_find(names.begin(), names.end()) == names.end(), "no name is empty or repeated");
}

CASE(device, an_unknown_extension_is_absent, no_features) {
    test.expect(test.device.find_extension("polygfx.no-such-extension") == nullptr, "it has no table");
}

CASE(device, frames_are_numbered_and_finish_in_order, no_features) {
    const uint64_t first = test.device.begin_frame().end();
    const uint64_t second = test.device.begin_frame().end();
    test.expect_equal(second, first + 1, "the next frame's number");
    test.expect(test.device.wait_frame(second), "the wait succeeds");
    test.expect(test.device.is_done(first) && test.device.is_done(second), "both frames are done");
    test.expect_refused("a wait for a future frame", [&] { test.device.wait_frame(second + 1); });
}

CASE(device, two_are_independent, no_features) {
    const Words mine = Random(1).words(64);
    const Words theirs = Random(2).words(64);
    const pgfx::Buffer buffer = test.buffer(0, mine);
    {
        const pgfx::Device other = test.open_device({.driver_validation = true});
        const pgfx::Buffer other_buffer = other.create_buffer({}, theirs);
        pgfx::Frame frame = other.begin_frame();
        test.frame(
            [&](pgfx::Frame& own) { test.expect_refused("a foreign buffer", [&] { own.fill_buffer(other_buffer); }); });
        frame.end();
        test.expect_words(other_buffer.read<uint32_t>(), theirs, "the second device's buffer");
        test.expect_silence(other);
    }
    test.expect_words(buffer.read<uint32_t>(), mine, "the first device's buffer after the second has closed");
}

CASE(device, labels_and_debug_groups_are_only_text, draws) {
    const char* label = "%s%n {} \"quoted\"\n\xC3\xA9\xE2\x82\xAC";
    Canvas canvas(test);
    canvas.pass.label = label;
    const pgfx::RenderPipeline pipeline = canvas.pipeline({}, {.label = label});
    const pgfx::Buffer vertices = test.device.create_buffer({.usage = PGFX_BUFFER_VERTEX, .label = label},
                                                            canvas.vertices(canvas.everything(green)));
    test.frame([&](pgfx::Frame& frame) {
        frame.push_debug_group(label);
        frame.push_debug_group("");
        canvas.record(frame, [&](pgfx::RenderPass& pass) {
            pass.set_pipeline(pipeline);
            pass.push_debug_group(label);
            pass.set_vertex_buffer(0, vertices);
            pass.draw(3);
            pass.pop_debug_group();
            pass.draw(3, 1, 3);
        });
        frame.pop_debug_group();
        frame.pop_debug_group();
    });
    canvas.expect_all(green);
}

// Both go beyond what OpenGL need take.
CASE(device, labels_and_debug_groups_may_reach_their_limits, draws) {
    constexpr int depth = 64;
    const std::string label(65536, 'x');
    const auto nested = [&](auto& recorder, FunctionRef<void()> inside) {
        for (int count = 0; count < depth; ++count) {
            recorder.push_debug_group(count == 0 ? label.c_str() : "inner");
        }
        inside();
        for (int count = 0; count < depth; ++count) {
            recorder.pop_debug_group();
        }
    };
    Canvas canvas(test);
    canvas.pass.label = label.c_str();
    const pgfx::RenderPipeline pipeline = canvas.pipeline({}, {.label = label.c_str()});
    const pgfx::Buffer buffer = test.device.create_buffer({.size = 4, .label = label.c_str()});
    const pgfx::Texture texture = test.device.create_texture({.width = 1, .label = label.c_str()});
    test.frame([&](pgfx::Frame& frame) {
        nested(frame, [&] {
            canvas.record(frame, [&](pgfx::RenderPass& pass) {
                pass.set_pipeline(pipeline);
                nested(pass, [&] { canvas.draw(pass, canvas.everything(green)); });
            });
        });
    });
    canvas.expect_all(green);
}

std::vector<void (*)(int)> signal_handlers() {
    std::vector<void (*)(int)> handlers;
    for (int number = 1; number < 32; ++number) {
        struct sigaction action = {};
        sigaction(number, nullptr, &action);
        handlers.push_back(action.sa_handler);
    }
    return handlers;
}

const auto handlers_at_start = signal_handlers();

CASE(device, leaves_the_callers_environment_alone, draws) {
    const std::string locale = std::setlocale(LC_ALL, nullptr);
    Canvas canvas(test);
    std::fesetround(FE_UPWARD);
    canvas.fill(cover("result = vec4(0, 1, 0, 1); // A shader of its own, to be compiled here."));
    test.device.wait_idle();
    const int rounding = std::fegetround();
    std::fesetround(FE_TONEAREST);
    volatile float smallest = 1e-38F;
    test.expect(rounding == FE_UPWARD, "the rounding mode is kept");
    test.expect(smallest / 4 > 0, "denormals are not flushed");
    test.expect(locale == std::setlocale(LC_ALL, nullptr), "the locale is kept");
    test.expect(signal_handlers() == handlers_at_start, "the signal handlers are kept");
    canvas.expect_all(green);
}

CASE(device, threads_compile_while_frames_run, draws) {
    constexpr int threads = 3;
    Canvas canvas(test, {.width = threads, .height = 1});
    const pgfx::RenderPipeline plain = canvas.pipeline();
    const pgfx::ShaderModule& vertex = test.shader(PGFX_STAGE_VERTEX, Shaders::cover_vertex);
    pgfx::RenderPipeline pipelines[threads];
    std::vector<std::jthread> compilers;
    compilers.reserve(threads);
    for (int index = 0; index < threads; ++index) {
        const Words code = Test::compile(PGFX_STAGE_FRAGMENT, fragment(text("result = vec4(", index, ".0 / 5.0);")));
        compilers.emplace_back([&, index, code] {
            pipelines[index] = test.device.create_render_pipeline({.vertex = {vertex},
                                                                   .fragment = {test.device.create_shader_module(code)},
                                                                   .colors = {{.format = PGFX_FORMAT_RGBA8_UNORM}}});
        });
    }
    for (int frame = 0; frame < 20; ++frame) {
        canvas.paint(plain, canvas.everything(red));
    }
    compilers.clear();
    canvas.render([&](pgfx::RenderPass& pass) {
        for (int index = 0; index < threads; ++index) {
            pass.set_pipeline(pipelines[index]);
            pass.set_scissor({index, 0, 1, 1});
            pass.draw(3);
        }
    });
    canvas.expect([](int x, int) { return white * (x / 5.0); });
}

} // namespace
} // namespace conformance
