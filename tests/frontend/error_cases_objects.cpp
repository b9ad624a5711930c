// The errors of devices and of making objects.
#include "error_cases.hpp"

#include <polygfx/backend.h>

#include <cmath>

namespace pgfx::test {
namespace {

constexpr pgfx_layout_entry sampled_texture{.kind = PGFX_BINDING_TEXTURE};

pgfx_render_pipeline_desc tessellated(Scene& s) {
    pgfx_render_pipeline_desc desc = s.pipeline_desc();
    desc.tess_control = {s.shader("patch.tesc")};
    desc.tess_evaluation = {s.shader("patch.tese")};
    desc.primitive.patch_control_points = 3;
    return desc;
}

// GLSL can't leave out the domain, so this turns the execution mode Triangles into PointMode.
pgfx_shader_module evaluation_without_domain(Scene& s) {
    constexpr uint32_t execution_mode = 3U << 16 | 16;
    std::vector<uint32_t> words(spirv("patch.tese").begin(), spirv("patch.tese").end());
    for (size_t index = 5; index < words.size(); index += words[index] >> 16) {
        if (words[index] == execution_mode && words[index + 2] == 22) {
            words[index + 2] = 10;
        }
    }
    const pgfx_shader_module_desc desc{words.data(), words.size() * sizeof(uint32_t)};
    pgfx_shader_module module{};
    ok(pgfx_create_shader_module(s.device, &desc, &module));
    return module;
}

void attempt_changed(Scene& s, pgfx_render_pipeline_desc desc, void (*change)(pgfx_render_pipeline_desc&)) {
    change(desc);
    s.attempt_pipeline(desc);
}

void attempt_with_layout(Scene& s, std::initializer_list<pgfx_layout_entry> entries) {
    pgfx_render_pipeline_desc desc = s.pipeline_desc("plain.vert", "textured.frag");
    desc.layouts[0] = s.layout(entries);
    s.attempt_pipeline(desc);
}

void attempt_with_constants(Scene& s, std::initializer_list<pgfx_constant> constants) {
    s.attempt_compute_pipeline(
        {{s.shader("copy.comp"), nullptr, constants.begin(), static_cast<uint32_t>(constants.size())}});
}

void attempt_failing(Scene& s, pgfx_result result) {
    s.begin_frame();
    s.mock->fail_call(s.mock->device, "create_buffer", 1, result);
    s.attempt_buffer({.size = 4});
}

using Desc = pgfx_render_pipeline_desc;

const ErrorCase cases[] = {
    {"null_pointer", "`desc` is null",
     [](Scene& s) {
         pgfx_buffer buffer{};
         s.attempt([&] { return pgfx_create_buffer(s.device, nullptr, &buffer); });
     }},
    {"unknown_field", "pgfx_buffer_desc", [](Scene& s) { s.attempt_buffer({.size = 4, .reserved = 1}); }},
    {"unknown_value", "`memory` is 9", [](Scene& s) { s.attempt_buffer({.size = 4, .memory = pgfx_memory{9}}); }},
    {"unknown_value", "0x100", [](Scene& s) { s.attempt_buffer({.size = 4, .usage = 0x101}); }},
    {"bad_stride", "is 8", [](Scene& s) { s.attempt_layout({{}}, 8); }},
    {"bad_value", "`samples` is 2", [](Scene& s) { s.attempt_texture({.width = 4, .samples = 2}); }},
    {"bad_value", "the size is 0", [](Scene& s) { s.attempt_buffer({}); }},
    {"misaligned", "multiple of 256",
     [](Scene& s) { s.attempt_group(s.layout({{}}), {{.buffer = s.buffer(512, PGFX_BUFFER_UNIFORM), .offset = 64}}); }},
    {"field_not_applicable", "`dynamic`",
     [](Scene& s) { s.attempt_layout({{.kind = PGFX_BINDING_SAMPLER, .dynamic = 1}}); }},
    {"invalid_handle", "is zero", [](Scene& s) { s.attempt([&] { return s.write({}, 0, 4); }); }},
    {"invalid_handle", "not the handle of a buffer",
     [](Scene& s) {
         const pgfx_texture texture = s.target();
         s.attempt([&] { return s.write({texture.id}, 0, 4); });
     }},
    {"stale_handle", "has been destroyed",
     [](Scene& s) {
         const pgfx_buffer buffer = s.buffer(4);
         ok(pgfx_destroy_buffer(s.device, buffer));
         s.buffer(4);
         s.attempt([&] { return pgfx_destroy_buffer(s.device, buffer); });
     }},
    {"foreign_handle", "another device",
     [](Scene& s) {
         const Rig other;
         s.buffer(4);
         s.attempt([&] { return s.write(other.buffer(4), 0, 4); });
     }},
    {"not_owner", "buffer 0 belongs to another owner",
     [](Scene& s) {
         const pgfx_buffer buffer = s.buffer(4);
         pgfx_device owner{};
         ok(pgfx_create_owner(s.device, nullptr, &owner));
         s.attempt([&] { return pgfx_destroy_buffer(owner, buffer); });
     }},
    {"surface_unavailable", "no display",
     [](Scene& s) {
         const pgfx_surface_desc desc{.system = PGFX_WINDOW_WAYLAND};
         pgfx_surface surface{};
         s.attempt([&] { return pgfx_create_surface(s.device, &desc, &surface); });
     }},
    {"contents_lost", "buffer 0",
     [](Scene& s) {
         const pgfx_buffer buffer = s.buffer(4);
         ok(s.write(buffer, 0, 4));
         s.mock->lose_device(s.mock->device);
         pgfx_begin_frame(s.device, &s.frame);
         ok(s.switch_to("mock"));
         char data[4];
         s.attempt([&] { return pgfx_read_buffer(s.device, buffer, 0, data, sizeof data); });
     }},
    {"missing_feature",
     "storage_buffers",
     [](Scene& s) { s.attempt_buffer({.size = 4, .usage = PGFX_BUFFER_STORAGE}); },
     {.backend = "mock:without=storage_buffers"}},
    {"missing_feature",
     "in the vertex stage",
     [](Scene& s) { s.attempt_layout({{.kind = PGFX_BINDING_STORAGE_BUFFER, .stages = PGFX_STAGE_VERTEX}}); },
     {.backend = "mock:without=vertex_storage"}},
    {"missing_feature",
     "capability Tessellation",
     [](Scene& s) { s.attempt_shader(spirv("patch.tesc")); },
     {.backend = "mock:without=tessellation"}},
    {"limit_exceeded",
     "2049, above the limit texture_size of 2048",
     [](Scene& s) { s.attempt_texture({.width = 2049}); },
     {.backend = "mock:texture_size=2048"}},
    {"limit_exceeded", "workgroup_size_x", [](Scene& s) { attempt_with_constants(s, {{0, {1025}}}); }},
    {"limit_exceeded", "uniform_buffers", [](Scene& s) { s.attempt_layout({{.count = 17}}); }},
    {"limit_exceeded",
     "dynamic_storage_buffers",
     [](Scene& s) { s.attempt_layout({{.kind = PGFX_BINDING_STORAGE_BUFFER, .count = 5, .dynamic = 1}}); },
     {.backend = "mock:dynamic_storage_buffers=4"}},
    {"format_unsupported",
     "R8_SNORM",
     [](Scene& s) { s.attempt_texture({.width = 4, .format = PGFX_FORMAT_R8_SNORM}); },
     {.backend = "mock:without_formats=R8_SNORM"}},
    {.id = "out_of_memory",
     .message = "told to fail",
     .run = [](Scene& s) { attempt_failing(s, PGFX_ERROR_OUT_OF_MEMORY); },
     .backend_fails = true},
    {"over_budget",
     "it needs 1048577 bytes, and 0 are in use of the 1048576 that `memory_budget` allows",
     [](Scene& s) { s.attempt_buffer({.size = (1 << 20) + 1}); },
     {.backend = "mock", .memory_budget = 1 << 20}},
    {.id = "backend_refused",
     .message = "told to fail",
     .run = [](Scene& s) { attempt_failing(s, PGFX_ERROR_UNSUPPORTED); },
     .backend_fails = true},
    {.id = "backend_failed",
     .message = "told to fail",
     .run = [](Scene& s) { attempt_failing(s, PGFX_ERROR_UNAVAILABLE); },
     .backend_fails = true},
    {.id = "device_lost",
     .message = "told to fail",
     .run = [](Scene& s) { attempt_failing(s, PGFX_ERROR_DEVICE_LOST); },
     .backend_fails = true},

    {"bad_backend_string", "has no name", [](Scene& s) { s.attempt_open({.backend = "mock,"}); }},
    {"bad_backend_string", "given twice", [](Scene& s) { s.attempt_open({.backend = "mock:log=off:log=off"}); }},
    {"unknown_option", "its options are: without, ",
     [](Scene& s) { s.attempt_open({.backend = "mock:colour=red,mock"}); }},
    {"bad_option", "teleport", [](Scene& s) { s.attempt_open({.backend = "mock:without=teleport,mock"}); }},
    {"unknown_backend", POLYGFX_TEST_BACKENDS, [](Scene& s) { s.attempt_open({.backend = "nonesuch"}); }},
    {"unknown_layer", "tally", [](Scene& s) { s.attempt_open({.backend = "mock", .layers = "nonesuch"}); }},
    {"layer_failed", "not to start",
     [](Scene& s) { s.attempt_open({.backend = "mock", .layers = "tally:fault=start"}); }},
    {"bad_plugin", "errors.md", [](Scene& s) { s.attempt_open({.backend = POLYGFX_ERROR_PAGE}); }},
    {"bad_registration", "register_backend",
     [](Scene& s) {
         s.attempt(
             [] { return pgfx_register_backend([](const pgfx_host*) -> const pgfx_backend* { return nullptr; }); });
     }},
    {"backend_unavailable", "backend mock",
     [](Scene& s) { s.attempt_open({.backend = "mock:fail_open=unavailable"}); }},
    {"no_backend", "nonesuch", [](Scene& s) { s.attempt_open({.backend = "nonesuch,mock:fail_open=unavailable"}); }},
    {"device_inherited", "fork", [](Scene& s) { s.attempt_in_child([&] { return pgfx_wait_idle(s.device); }); }},
    {"in_callback", "callbacks",
     [](Scene& s) {
         const auto close = [](void* user, const char*, uint64_t) {
             auto& scene = *static_cast<Scene*>(user);
             scene.attempt([&] { return pgfx_close_device(scene.device); });
         };
         ok(pgfx_read_counters(s.device, close, &s));
     }},
    {"validation_off", "driver_validation",
     [](Scene& s) {
         s.attempt([&] { return pgfx_take_validation_messages(s.device, [](void*, const char*) {}, nullptr); });
     }},
    {"unknown_extension", "\"acme\"",
     [](Scene& s) {
         const void* table = nullptr;
         s.attempt([&] { return pgfx_find_extension(s.device, "acme", &table); });
     }},

    {"missing_usage", "a uniform buffer", [](Scene& s) { s.attempt_group(s.layout({{}}), {{.buffer = s.buffer(4)}}); }},
    {"readback_misuse", "no usage",
     [](Scene& s) { s.attempt_buffer({.size = 4, .usage = PGFX_BUFFER_VERTEX, .memory = PGFX_MEMORY_READBACK}); }},
    {"bad_texture_shape", "square",
     [](Scene& s) { s.attempt_texture({.width = 4, .height = 2, .dimension = PGFX_DIMENSION_CUBE}); }},
    {"bad_texture_shape", "past 1 x 1", [](Scene& s) { s.attempt_texture({.width = 4, .levels = 4}); }},
    {"bad_texture_usage", "texture \"volume\": a 3D texture",
     [](Scene& s) {
         s.attempt_texture({.width = 4, .depth = 4, .usage = PGFX_TEXTURE_ATTACHMENT, .label = "volume"});
     }},
    {"missing_aspect", "no stencil",
     [](Scene& s) {
         s.attempt_group(s.layout({sampled_texture}),
                         {{.texture = s.target(PGFX_FORMAT_D32_FLOAT), .view = {.aspect = PGFX_ASPECT_STENCIL}}});
     }},
    {"bad_view", "viewed as cube",
     [](Scene& s) {
         const pgfx_texture array = s.texture({.width = 4, .height = 4, .layers = 6});
         s.attempt_group(s.layout({sampled_texture}), {{.texture = array, .view = {PGFX_DIMENSION_CUBE}}});
     }},
    {"bad_sampler", "LOD range", [](Scene& s) { s.attempt_sampler({.min_lod = NAN}); }},
    {"bad_sampler", "linear",
     [](Scene& s) { s.attempt_sampler({.mip_filter = PGFX_FILTER_NEAREST, .anisotropy = 2}); }},
    {"repeated_binding", "binding 3", [](Scene& s) { s.attempt_layout({{3}, {1}, {3}}); }},
    {"missing_binding", "element 1 of binding 0",
     [](Scene& s) {
         s.attempt_group(s.layout({{.kind = PGFX_BINDING_SAMPLER, .count = 2}}), {{.sampler = s.sampler()}});
     }},
    {"unknown_binding", "binding 5", [](Scene& s) { s.attempt_group(s.layout({}), {{.binding = 5}}); }},
    {"binding_mismatch", "wants float",
     [](Scene& s) { s.attempt_group(s.layout({sampled_texture}), {{.texture = s.target(PGFX_FORMAT_R32_UINT)}}); }},
    {"binding_mismatch", "with 4 samples",
     [](Scene& s) { s.attempt_group(s.layout({sampled_texture}), {{.texture = s.target(Rig::color_format, 1, 4)}}); }},

    {"invalid_shader", "create_shader_module", [](Scene& s) { s.attempt_shader(spirv("plain.vert").first(40)); }},
    {"unsupported_shader", "Float64", [](Scene& s) { s.attempt_shader(spirv("double.comp")); }},
    {"unknown_entry_point", "no vertex entry point",
     [](Scene& s) { s.attempt_pipeline(s.pipeline_desc("plain.frag")); }},
    {"repeated_constant", "constant 0", [](Scene& s) { attempt_with_constants(s, {{0, {2}}, {0, {4}}}); }},
    {"missing_stage", "vertex", [](Scene& s) { s.attempt_pipeline({}); }},
    {"missing_stage", "without the other",
     [](Scene& s) { attempt_changed(s, tessellated(s), [](Desc& d) { d.tess_control = {}; }); }},
    {"shader_binding_mismatch", "binding 1 of group 0 (\"picture\") is not in",
     [](Scene& s) { attempt_with_layout(s, {{0}}); }},
    {"shader_binding_mismatch", "not visible",
     [](Scene& s) { attempt_with_layout(s, {{.stages = PGFX_STAGE_VERTEX}, {1, PGFX_BINDING_TEXTURE_SAMPLER}}); }},
    {"shader_binding_mismatch", "is 2D float, and cube float",
     [](Scene& s) {
         attempt_with_layout(
             s, {{0}, {.binding = 1, .kind = PGFX_BINDING_TEXTURE_SAMPLER, .dimension = PGFX_DIMENSION_CUBE}});
     }},
    {"shader_binding_mismatch", "read-only",
     [](Scene& s) {
         const pgfx_bind_group_layout layout =
             s.layout({{.kind = PGFX_BINDING_STORAGE_BUFFER, .read_only = 1}, {1, PGFX_BINDING_STORAGE_BUFFER}});
         s.attempt_compute_pipeline({{s.shader("copy.comp")}, {layout}});
     }},
    {"vertex_input_mismatch", "location 0 (\"position\") has no attribute",
     [](Scene& s) { attempt_changed(s, s.pipeline_desc("mesh.vert"), [](Desc& d) { d.attributes[0] = {}; }); }},
    {"vertex_input_mismatch", "RGB32_UINT",
     [](Scene& s) {
         attempt_changed(s, s.pipeline_desc("mesh.vert"),
                         [](Desc& d) { d.attributes[0].format = PGFX_FORMAT_RGB32_UINT; });
     }},
    {"stage_interface_mismatch", "has no output",
     [](Scene& s) { s.attempt_pipeline(s.pipeline_desc("mesh.vert", "varying.frag")); }},
    {"stage_interface_mismatch", "has 3 float",
     [](Scene& s) { s.attempt_pipeline(s.pipeline_desc("plain.vert", "varying.frag")); }},
    {"fragment_output_mismatch", "R32_UINT",
     [](Scene& s) {
         attempt_changed(s, s.pipeline_desc(), [](Desc& d) { d.colors[0].format = PGFX_FORMAT_R32_UINT; });
     }},
    {"fragment_output_mismatch", "location 1",
     [](Scene& s) { attempt_changed(s, s.pipeline_desc(), [](Desc& d) { d.colors[1] = d.colors[0]; }); }},
    {"fragment_output_mismatch", "alpha",
     [](Scene& s) {
         attempt_changed(s, s.pipeline_desc("plain.vert", "rgb.frag"),
                         [](Desc& d) { d.colors[0] = {Rig::color_format, 1, {PGFX_FACTOR_SOURCE_ALPHA}}; });
     }},
    {"attribute_past_stride", "ends at 12, past the stride of 8",
     [](Scene& s) {
         attempt_changed(s, s.pipeline_desc("mesh.vert"), [](Desc& d) { d.vertex_buffers[0].stride = 8; });
     }},
    {"bad_topology", "strips",
     [](Scene& s) { attempt_changed(s, s.pipeline_desc(), [](Desc& d) { d.primitive.restart = 1; }); }},
    {"bad_topology", "need each other",
     [](Scene& s) { attempt_changed(s, tessellated(s), [](Desc& d) { d.primitive.topology = PGFX_TOPOLOGY_LINES; }); }},
    {"bad_tessellation", "domain",
     [](Scene& s) {
         Desc desc = tessellated(s);
         s.pipeline(desc);
         desc.tess_evaluation = {evaluation_without_domain(s)};
         s.attempt_pipeline(desc);
     }},
    {"missing_point_size", "PointSize",
     [](Scene& s) {
         attempt_changed(s, s.pipeline_desc(), [](Desc& d) { d.primitive.topology = PGFX_TOPOLOGY_POINTS; });
     }},
    {"unused_group", "no group 0",
     [](Scene& s) {
         const pgfx_render_pipeline pipeline = s.pipeline();
         pgfx_bind_group_layout layout{};
         s.attempt([&] { return pgfx_get_render_pipeline_layout(s.device, pipeline, 0, &layout); });
     }},
};

} // namespace

std::span<const ErrorCase> object_error_cases() {
    return cases;
}

} // namespace pgfx::test
