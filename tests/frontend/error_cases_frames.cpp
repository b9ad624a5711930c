// The errors of writes, reads, frames, passes and draws.
#include "error_cases.hpp"

#include <cmath>

namespace pgfx::test {
namespace {

constexpr pgfx_format depth_format = PGFX_FORMAT_D32_FLOAT;

void attempt_write(Scene& s, pgfx_texture texture, const pgfx_texture_region& region,
                   const pgfx_data_layout& layout = {}, uint64_t size = 1024) {
    const char data[1024] = {};
    s.begin_frame();
    s.attempt([&] { return pgfx_write_texture(s.device, texture, &region, &layout, data, size); });
}

void attempt_read(Scene& s, pgfx_buffer buffer, uint64_t offset = 0) {
    char data[4];
    s.attempt([&] { return pgfx_read_buffer(s.device, buffer, offset, data, sizeof data); });
}

void attempt_copy(Scene& s, const pgfx_texture_copy& copy) {
    s.begin_frame();
    s.attempt([&] { return pgfx_copy_texture(s.frame, &copy); });
}

void attempt_set_group(Scene& s, pgfx_bind_group group, std::initializer_list<uint32_t> offsets = {}) {
    s.attempt(
        [&] { return pgfx_set_bind_group(s.pass, 0, group, offsets.begin(), static_cast<uint32_t>(offsets.size())); });
}

pgfx_bind_group dynamic_group(Scene& s) {
    s.begin_pass(s.target());
    return s.group(s.layout({{.dynamic = 1}}), {{.buffer = s.buffer(512, PGFX_BUFFER_UNIFORM), .size = 64}});
}

// A pass with a pipeline whose vertices have 12 bytes, and with 3 of them if `with_vertices`.
pgfx_buffer begin_mesh(Scene& s, bool with_vertices = true) {
    const pgfx_buffer buffer = s.buffer({.size = 36, .usage = PGFX_BUFFER_VERTEX | PGFX_BUFFER_INDEX, .label = "mesh"});
    ok(pgfx_set_render_pipeline(s.begin_pass(s.target()), s.pipeline("mesh.vert")));
    if (with_vertices) {
        ok(pgfx_set_vertex_buffer(s.pass, 0, buffer, 0));
    }
    return buffer;
}

void attempt_draw_with(Scene& s, const char* fragment, std::initializer_list<pgfx_bind_entry> entries) {
    const pgfx_render_pipeline pipeline = s.pipeline("plain.vert", fragment);
    ok(pgfx_set_render_pipeline(s.begin_pass(s.target()), pipeline));
    ok(pgfx_set_bind_group(s.pass, 0, s.group(pipeline, entries), nullptr, 0));
    s.attempt_draw();
}

void attempt_textured(Scene& s, uint64_t uniform_bytes, pgfx_texture texture, const pgfx_sampler_desc& sampler) {
    attempt_draw_with(s, "textured.frag",
                      {{.buffer = s.buffer(uniform_bytes, PGFX_BUFFER_UNIFORM)},
                       {.binding = 1, .texture = texture, .sampler = s.sampler(sampler)}});
}

void attempt_shadow(Scene& s, pgfx_format format, pgfx_compare compare) {
    attempt_draw_with(s, "shadow.frag",
                      {{.texture = s.target(format)}, {.binding = 1, .sampler = s.sampler({.compare = compare})}});
}

pgfx_buffer begin_copying(Scene& s, bool onto_itself) {
    const pgfx_compute_pipeline pipeline = s.copy_pipeline();
    const pgfx_buffer destination = s.buffer(64, PGFX_BUFFER_STORAGE | PGFX_BUFFER_INDIRECT);
    const pgfx_buffer source = onto_itself ? destination : s.buffer(64, PGFX_BUFFER_STORAGE);
    ok(pgfx_set_compute_pipeline(s.begin_compute(), pipeline));
    ok(pgfx_set_bind_group(s.pass, 0, s.copy_group(pipeline, destination, source), nullptr, 0));
    return destination;
}

pgfx_query_set begin_query(Scene& s) {
    const pgfx_query_set set = s.queries(PGFX_QUERY_OCCLUSION, 2);
    ok(pgfx_begin_query(s.begin_pass(s.target()), set, 1));
    return set;
}

const ErrorCase cases[] = {
    {"write_out_of_range", "write_buffer: 16 bytes at offset 56 overrun buffer \"lights\" (64 bytes)",
     [](Scene& s) {
         const pgfx_buffer buffer = s.buffer({.size = 64, .label = "lights"});
         s.attempt([&] { return s.write(buffer, 56, 16); });
     }},
    {"write_out_of_range", "buffer \"a\\x0a\\\"b\\xff\"",
     [](Scene& s) {
         const pgfx_buffer buffer = s.buffer({.size = 64, .label = "a\n\"b\xFF"});
         s.attempt([&] { return s.write(buffer, UINT64_MAX - 3, 8); });
     }},
    {"read_out_of_range", "offset 1", [](Scene& s) { attempt_read(s, s.buffer(4), 1); }},
    {"readback_misuse", "readback",
     [](Scene& s) {
         const pgfx_buffer buffer = s.buffer({.size = 4, .memory = PGFX_MEMORY_READBACK});
         s.attempt([&] { return s.write(buffer, 0, 4); });
     }},
    {"buffer_out_of_range", "dynamic offset of 512", [](Scene& s) { attempt_set_group(s, dynamic_group(s), {512}); }},
    {"buffer_out_of_range", "48 bytes at offset 0",
     [](Scene& s) {
         const pgfx_buffer arguments = s.buffer(44, PGFX_BUFFER_INDIRECT);
         begin_mesh(s);
         s.attempt([&] { return pgfx_draw_indirect(s.pass, arguments, 0, 2, 32); });
     }},
    {"region_out_of_range", "x = 4", [](Scene& s) { attempt_write(s, s.target(), {.x = 4, .width = UINT32_MAX}); }},
    {"misaligned", "blocks",
     [](Scene& s) {
         attempt_write(s, s.texture({.width = 8, .height = 8, .format = PGFX_FORMAT_BC1_UNORM}), {.width = 6});
     }},
    {"misaligned", "the size is 6",
     [](Scene& s) {
         s.begin_compute();
         s.attempt([&] { return pgfx_set_push_constants(s.pass, 0, "sixths", 6); });
     }},
    {"bad_value", "the end of the range is 132",
     [](Scene& s) {
         s.begin_compute();
         s.attempt([&] { return pgfx_set_push_constants(s.pass, 124, "eighths", 8); });
     }},
    {"bad_value", "the width is nan",
     [](Scene& s) {
         const pgfx_viewport viewport{0, 0, NAN, 1};
         s.begin_pass(s.target());
         s.attempt([&] { return pgfx_set_viewport(s.pass, &viewport); });
     }},
    {"bad_data_layout", "row pitch is 28", [](Scene& s) { attempt_write(s, s.target(), {}, {28}); }},
    {"data_too_short", "needs 480", [](Scene& s) { attempt_write(s, s.target(), {}, {64}, 7 * 64 + 31); }},
    {"multisampled_transfer", "4 samples", [](Scene& s) { attempt_write(s, s.target(Rig::color_format, 1, 4), {}); }},
    {"copy_mismatch", "R32_FLOAT",
     [](Scene& s) { attempt_copy(s, {.source = s.target(), .destination = s.target(PGFX_FORMAT_R32_FLOAT)}); }},
    {"copy_overlap", "level 0",
     [](Scene& s) {
         const pgfx_texture texture = s.target();
         attempt_copy(s, {.source = texture, .region = {.width = 2}, .destination = texture, .x = 4});
     }},
    {"copy_overlap", "offsets 0 and 7",
     [](Scene& s) {
         const pgfx_buffer buffer = s.buffer(16);
         const pgfx_buffer_copy copy{buffer, 0, buffer, 7, 8};
         s.begin_frame();
         s.attempt([&] { return pgfx_copy_buffer(s.frame, &copy); });
     }},

    {"stale_handle", "no longer open",
     [](Scene& s) {
         const pgfx_encoder ended = s.begin_compute();
         begin_mesh(s);
         s.attempt([&] { return pgfx_draw(ended, 3, 1, 0, 0); });
     }},
    {"stale_handle", "ended or cancelled",
     [](Scene& s) {
         s.begin_frame();
         const pgfx_frame ended = s.frame;
         s.end_frame();
         s.begin_frame();
         s.attempt([&] { return pgfx_cancel_frame(ended); });
     }},
    {"stale_handle", "buffer \"mesh\" has been destroyed",
     [](Scene& s) {
         const pgfx_buffer buffer = begin_mesh(s);
         ok(pgfx_destroy_buffer(s.device, buffer));
         s.attempt([&] { return pgfx_set_vertex_buffer(s.pass, 0, buffer, 0); });
     }},
    {"invalid_handle", "is zero", [](Scene& s) { s.attempt_draw(); }},
    {"frame_open", "frame 1",
     [](Scene& s) {
         s.begin_frame();
         s.attempt([&] { return pgfx_begin_frame(s.device, &s.frame); });
     }},
    {"frame_not_ended", "frame 1",
     [](Scene& s) {
         s.begin_frame();
         s.attempt([&] { return pgfx_wait_frame(s.device, 1, 0); });
     }},
    {"frame_full",
     "of the 4096",
     [](Scene& s) {
         const char data[4096] = {};
         s.begin_frame();
         s.attempt_buffer({.size = sizeof data, .data = data});
     },
     {.backend = "mock", .frame_bytes = 4096}},
    {"pass_open", "the compute pass",
     [](Scene& s) {
         s.begin_compute();
         s.attempt([&] { return pgfx_end_frame(s.frame, nullptr); });
     }},
    {"wrong_encoder", "the compute pass",
     [](Scene& s) {
         begin_copying(s, false);
         ok(pgfx_dispatch(s.pass, 1, 1, 1));
         s.attempt_draw();
     }},
    {"wrong_encoder", "the bundle",
     [](Scene& s) {
         const pgfx_encoder bundle = s.begin_bundle();
         s.attempt([&] { return pgfx_set_stencil_reference(bundle, 1); });
         Rig::end_bundle(bundle);
     }},
    {"unbalanced_debug_group", "1 open",
     [](Scene& s) {
         ok(pgfx_push_debug_group(s.begin_compute(), "inner"));
         s.attempt([&] { return pgfx_end_pass(s.pass); });
         ok(pgfx_pop_debug_group(s.pass));
     }},
    {"unbalanced_debug_group", "no open",
     [](Scene& s) {
         s.begin_frame();
         s.attempt([&] { return pgfx_pop_frame_debug_group(s.frame); });
     }},
    {"write_after_use", "push constants or dynamic offsets",
     [](Scene& s) {
         const pgfx_buffer buffer = begin_mesh(s);
         ok(pgfx_draw(s.pass, 3, 1, 0, 0));
         s.attempt([&] { return s.write(buffer, 0, 4); });
     }},
    {"write_after_use", "the render pass has already used texture",
     [](Scene& s) {
         const pgfx_texture target = s.target();
         s.begin_pass(target);
         attempt_write(s, target, {});
     }},
    {"read_of_open_frame", "frame 1",
     [](Scene& s) {
         const pgfx_buffer buffer = s.buffer(4);
         s.begin_frame();
         ok(s.write(buffer, 0, 4));
         attempt_read(s, buffer);
     }},
    {"read_of_open_frame", "end it first",
     [](Scene& s) {
         const pgfx_buffer destination = begin_copying(s, false);
         ok(pgfx_dispatch(s.pass, 1, 1, 1));
         attempt_read(s, destination);
     }},

    {"hazard", "an attachment and a sampled resource",
     [](Scene& s) {
         const pgfx_texture target = s.target();
         s.begin_pass(target);
         attempt_set_group(s, s.group(s.layout({{.kind = PGFX_BINDING_TEXTURE}}), {{.texture = target}}));
     }},
    {"hazard", "an attachment and an attachment",
     [](Scene& s) {
         const pgfx_texture target = s.target();
         s.attempt_pass({.colors = {{target}, {target}}});
     }},
    {"hazard", "writable storage and read-only storage in one dispatch",
     [](Scene& s) {
         begin_copying(s, true);
         s.attempt([&] { return pgfx_dispatch(s.pass, 1, 1, 1); });
     }},
    {"hazard", "indirect arguments",
     [](Scene& s) {
         const pgfx_buffer destination = begin_copying(s, false);
         s.attempt([&] { return pgfx_dispatch_indirect(s.pass, destination, 0); });
     }},
    {"hazard", "execute_bundle",
     [](Scene& s) {
         const pgfx_texture target = s.target();
         const pgfx_encoder encoder = s.begin_bundle();
         ok(pgfx_set_bind_group(encoder, 0, s.group(s.layout({{.kind = PGFX_BINDING_TEXTURE}}), {{.texture = target}}),
                                nullptr, 0));
         const pgfx_render_bundle bundle = Rig::end_bundle(encoder);
         s.begin_pass(target);
         s.attempt([&] { return pgfx_execute_bundle(s.pass, bundle); });
     }},
    {"no_attachments", "the render pass \"empty\"", [](Scene& s) { s.attempt_pass({.label = "empty"}); }},
    {"attachment_mismatch", "is 4 x 4",
     [](Scene& s) { s.attempt_pass({.colors = {{s.target()}}, .depth = {s.target(depth_format, 2), 1}}); }},
    {"bad_resolve", "from 1",
     [](Scene& s) { s.attempt_pass({.colors = {{.texture = s.target(), .resolve = s.target()}}}); }},
    {"bad_resolve", "integer",
     [](Scene& s) {
         s.attempt_pass(
             {.colors = {{.texture = s.target(PGFX_FORMAT_R8_UINT, 1, 4), .resolve = s.target(PGFX_FORMAT_R8_UINT)}}});
     }},
    {"target_mismatch", "RGBA8_UNORM and R8_UNORM",
     [](Scene& s) {
         const pgfx_render_pipeline pipeline = s.pipeline();
         s.begin_pass(s.target(PGFX_FORMAT_R8_UNORM));
         s.attempt([&] { return pgfx_set_render_pipeline(s.pass, pipeline); });
     }},
    {"read_only_aspect", "cleared",
     [](Scene& s) {
         s.attempt_pass({.depth = {.texture = s.target(depth_format), .load = PGFX_LOAD_CLEAR, .read_only = 1}});
     }},
    {"read_only_aspect", "may write depth",
     [](Scene& s) {
         const pgfx_render_pipeline pipeline =
             s.pipeline({.vertex = {s.shader("plain.vert")}, .depth = {depth_format}});
         s.begin_pass({.depth = {.texture = s.target(depth_format), .read_only = 1}});
         s.attempt([&] { return pgfx_set_render_pipeline(s.pass, pipeline); });
     }},

    {"dynamic_offset_count", "takes 1", [](Scene& s) { attempt_set_group(s, dynamic_group(s)); }},
    {"no_pipeline", "the render pass",
     [](Scene& s) {
         begin_mesh(s);
         s.begin_pass(s.target());
         s.attempt_draw();
     }},
    {"no_bind_group", "group 0",
     [](Scene& s) {
         ok(pgfx_set_render_pipeline(s.begin_pass(s.target()), s.pipeline("plain.vert", "textured.frag")));
         s.attempt_draw();
     }},
    {"no_vertex_buffer", "vertex buffer 0",
     [](Scene& s) {
         begin_mesh(s, false);
         s.attempt_draw();
     }},
    {"no_index_buffer", "draw_indexed",
     [](Scene& s) {
         begin_mesh(s);
         ok(pgfx_draw(s.pass, 3, 1, 0, 0));
         s.attempt([&] { return pgfx_draw_indexed(s.pass, 3, 1, 0, 0, 0); });
     }},
    {"layout_mismatch", "group 0",
     [](Scene& s) {
         ok(pgfx_set_render_pipeline(s.begin_pass(s.target()), s.pipeline("plain.vert", "textured.frag")));
         ok(pgfx_set_bind_group(s.pass, 0, s.group(s.layout({}), {}), nullptr, 0));
         s.attempt_draw();
     }},
    {"binding_too_small", "takes 64 bytes", [](Scene& s) { attempt_textured(s, 60, s.target(), {}); }},
    {"sampler_mismatch", "doesn't compare",
     [](Scene& s) { attempt_textured(s, 64, s.target(depth_format), {.compare = PGFX_COMPARE_LESS}); }},
    {"sampler_mismatch", "has no `compare`", [](Scene& s) { attempt_shadow(s, depth_format, PGFX_COMPARE_DEFAULT); }},
    {"sampler_mismatch", "not of depth", [](Scene& s) { attempt_shadow(s, Rig::color_format, PGFX_COMPARE_LESS); }},
    {"sampler_mismatch", "must be nearest",
     [](Scene& s) {
         const pgfx_render_pipeline pipeline = s.pipeline("plain.vert", "integer.frag");
         ok(pgfx_set_render_pipeline(s.begin_pass(s.target()), pipeline));
         const pgfx_texture texture = s.target(PGFX_FORMAT_R8_UINT);
         const pgfx_sampler nearest = s.sampler({PGFX_FILTER_NEAREST, PGFX_FILTER_NEAREST, PGFX_FILTER_NEAREST});
         ok(pgfx_set_bind_group(s.pass, 0, s.group(pipeline, {{.texture = texture, .sampler = nearest}}), nullptr, 0));
         ok(pgfx_draw(s.pass, 3, 1, 0, 0));
         ok(pgfx_set_bind_group(s.pass, 0, s.group(pipeline, {{.texture = texture, .sampler = s.sampler()}}), nullptr,
                                0));
         s.attempt_draw();
     }},
    {"draw_out_of_range", "3 vertices from 1 overrun buffer \"mesh\" in slot 0, which holds 3",
     [](Scene& s) {
         begin_mesh(s);
         ok(pgfx_draw(s.pass, 3, 1, 0, 0));
         s.attempt_draw(3, 1);
     }},
    {"draw_out_of_range", "32 bits",
     [](Scene& s) {
         ok(pgfx_set_render_pipeline(s.begin_pass(s.target()), s.pipeline()));
         s.attempt_draw(3, UINT32_MAX);
     }},
    {"draw_out_of_range", "which holds 17 from offset 2",
     [](Scene& s) {
         const pgfx_buffer buffer = begin_mesh(s);
         ok(pgfx_set_index_buffer(s.pass, buffer, PGFX_INDEX_UINT16, 2));
         ok(pgfx_draw_indexed(s.pass, 17, 1, 0, 0, 0));
         s.attempt([&] { return pgfx_draw_indexed(s.pass, 17, 1, 1, 0, 0); });
     }},
    {"draw_out_of_range", "2 instances from 2",
     [](Scene& s) {
         pgfx_render_pipeline_desc desc = s.pipeline_desc("mesh.vert");
         desc.vertex_buffers[0].step = PGFX_STEP_INSTANCE;
         begin_mesh(s);
         ok(pgfx_set_render_pipeline(s.pass, s.pipeline(desc)));
         ok(pgfx_draw(s.pass, 100, 2, 0, 1));
         s.attempt([&] { return pgfx_draw(s.pass, 100, 2, 0, 2); });
     }},

    {"query_out_of_range", "which has 2",
     [](Scene& s) {
         const pgfx_query_set set = s.queries(PGFX_QUERY_TIMESTAMP, 2);
         s.begin_frame();
         s.attempt([&] { return pgfx_write_timestamp(s.frame, set, 2); });
     }},
    {"wrong_query_kind", "occlusion",
     [](Scene& s) {
         const pgfx_query_set set = s.queries(PGFX_QUERY_OCCLUSION, 2);
         s.begin_frame();
         s.attempt([&] { return pgfx_write_timestamp(s.frame, set, 0); });
     }},
    {"unbalanced_query", "query 1 is still open",
     [](Scene& s) {
         begin_query(s);
         s.attempt([&] { return pgfx_end_pass(s.pass); });
         ok(pgfx_end_query(s.pass));
     }},
    {"query_reused", "query 1",
     [](Scene& s) {
         const pgfx_query_set set = begin_query(s);
         ok(pgfx_end_query(s.pass));
         s.attempt([&] { return pgfx_begin_query(s.pass, set, 1); });
     }},
};

} // namespace

std::span<const ErrorCase> frame_error_cases() {
    return cases;
}

} // namespace pgfx::test
