// The command lists that backends get: their order, their state, their uses, and the stand-ins.
#include "rig.hpp"

#include <boost/test/unit_test.hpp>

#include <algorithm>
#include <cstring>
#include <numeric>
#include <sstream>
#include <thread>

namespace pgfx::test {
namespace {

using Bytes = std::vector<uint8_t>;

// A pass with a pipeline and a vertex buffer, which is buffer 0 and already defined.
struct MeshPass : Rig {
    explicit MeshPass(const pgfx_device_desc& desc = {.backend = "mock"}) : Rig(desc) {
        ok(write(vertices, 0, 36));
        ok(pgfx_set_render_pipeline(begin_pass(target()), pipeline("mesh.vert")));
        ok(pgfx_set_vertex_buffer(pass, 0, vertices, 0));
        log();
    }

    void write_from_another_thread(uint64_t offset) const {
        pgfx_result result = PGFX_NOT_READY;
        std::thread([&] { result = write(vertices, offset, 4); }).join();
        BOOST_CHECK(result == PGFX_OK);
    }

    const pgfx_buffer vertices = buffer(36, PGFX_BUFFER_VERTEX);
};

std::string write_at(uint64_t offset) {
    return "write_buffer buffer=0 offset=" + std::to_string(offset) + " size=4";
}

// "buffer 0 access=0x4 stages=0x0" for each use, in order of text.
Lines describe_uses(const pgfx_command_list& list, const pgfx_scope& scope) {
    Lines lines;
    for (const pgfx_use& use : std::span(list.uses + scope.first_use, scope.use_count)) {
        constexpr const char* kinds[] = {"none", "buffer", "texture", "queries"};
        std::ostringstream line;
        line << kinds[use.kind] << " " << PGFX_SLOT(use.resource);
        if (use.kind != PGFX_RESOURCE_BUFFER) {
            line << " levels=" << use.first_level << "+" << use.level_count << " layers=" << use.first_layer << "+"
                 << use.layer_count;
        }
        line << std::hex << " access=0x" << use.access << " stages=0x" << use.stages;
        lines.push_back(line.str());
    }
    std::ranges::sort(lines);
    return lines;
}

// The push constants that the list's last draw sees.
Bytes last_push_constants(const pgfx_command_list& list) {
    const auto* draw = find_commands<pgfx_command>(list, PGFX_OP_DRAW).back();
    Bytes bytes(PGFX_MAX_PUSH_CONSTANT_BYTES, 0xEE);
    for (const auto* push : find_commands<pgfx_cmd_set_push_constants>(list, PGFX_OP_SET_PUSH_CONSTANTS)) {
        if (&push->header < draw) {
            std::memcpy(&bytes[push->offset], push + 1, push->size);
        }
    }
    return bytes;
}

} // namespace

BOOST_AUTO_TEST_SUITE(commands)

BOOST_AUTO_TEST_CASE(a_pass_starts_with_all_its_state_set_inside_its_label) {
    Rig rig;
    const pgfx_rect beyond{-2, 6, 5, 100};
    rig.begin_pass({.colors = {{}, {rig.target()}}, .label = "main"});
    ok(pgfx_set_scissor(rig.pass, &beyond));
    rig.log();
    rig.end_frame();
    expect_lines(rig.log(), {"end_frame 1", "push_debug_group name=main",
                             "begin_render_pass width=8 height=8 samples=1 color=0 load=clear store=keep",
                             "set_viewport x=0 y=0 width=8 height=8 min_depth=0 max_depth=1",
                             "set_scissor x=0 y=0 width=8 height=8", "set_stencil_reference reference=0",
                             "set_blend_constant red=0 green=0 blue=0 alpha=0", "set_push_constants offset=0 size=128",
                             "set_scissor x=0 y=6 width=3 height=2", "end_render_pass", "pop_debug_group"});
}

BOOST_AUTO_TEST_CASE(push_constants_of_every_size_arrive_whole) {
    MeshPass rig;
    Bytes source(PGFX_MAX_PUSH_CONSTANT_BYTES);
    std::iota(source.begin(), source.end(), 1);
    for (uint32_t size = 0; size <= source.size(); size += 4) {
        ok(pgfx_set_push_constants(rig.pass, PGFX_MAX_PUSH_CONSTANT_BYTES - size, source.data(), size));
    }
    uint32_t whole = 0;
    rig.observe_frames([&](const pgfx_command_list& list) {
        for (const auto* push : find_commands<pgfx_cmd_set_push_constants>(list, PGFX_OP_SET_PUSH_CONSTANTS)) {
            whole += push->offset + push->size == source.size() && std::memcmp(push + 1, source.data(), push->size) == 0
                         ? 1
                         : 0;
        }
    });
    rig.end_frame();
    BOOST_CHECK_EQUAL(whole, 32U);
}

BOOST_AUTO_TEST_CASE(an_empty_draw_is_not_sent) {
    MeshPass rig;
    for (const uint32_t vertices : {0, 3, 0}) {
        ok(pgfx_draw(rig.pass, vertices, 1, 0, 0));
        ok(pgfx_draw(rig.pass, 3, 0, 0, 0));
    }
    rig.end_frame();
    expect_lines(rig.calls({"draw"}), {"draw"});
}

BOOST_AUTO_TEST_CASE(a_write_moves_before_the_pass_and_another_threads_lands_after_it) {
    MeshPass rig;
    ok(rig.write(rig.vertices, 0, 4));
    ok(pgfx_draw(rig.pass, 3, 1, 0, 0));
    rig.write_from_another_thread(4);
    rig.end_pass();
    ok(rig.write(rig.vertices, 8, 4));
    rig.end_frame();
    expect_lines(rig.log({"write_buffer", "end_render"}), {write_at(0), "end_render_pass", write_at(4), write_at(8)});
}

BOOST_AUTO_TEST_CASE(a_later_write_is_not_buried_by_another_threads_earlier_one) {
    MeshPass rig;
    rig.write_from_another_thread(4);
    ok(rig.write(rig.vertices, 6, 4));
    rig.end_frame();
    expect_lines(rig.log({"write_buffer", "end_render"}), {write_at(6), "end_render_pass", write_at(4), write_at(6)});
}

BOOST_AUTO_TEST_CASE(another_threads_initial_data_comes_before_the_pass) {
    MeshPass rig;
    const uint32_t data = 1;
    std::thread([&] { rig.buffer({.size = sizeof data, .data = &data}); }).join();
    rig.end_frame();
    expect_lines(rig.calls({"write_buffer", "end_render"}), {"write_buffer", "end_render_pass"});
}

BOOST_AUTO_TEST_CASE(a_cancelled_frame_keeps_only_its_writes) {
    MeshPass rig;
    ok(rig.write(rig.vertices, 0, 4));
    rig.end_pass();
    ok(pgfx_push_frame_debug_group(rig.frame, "left open"));
    ok(pgfx_fill_buffer(rig.frame, rig.vertices, 0, 0, 1));
    rig.begin_compute();
    rig.write_from_another_thread(4);
    rig.cancel_frame();
    expect_lines(rig.log(), {"end_frame 1", write_at(0), write_at(4)});
}

BOOST_AUTO_TEST_CASE(a_texture_write_is_packed_and_the_callers_data_is_free) {
    Rig rig;
    const pgfx_texture texture = rig.texture({.width = 2, .height = 2, .layers = 2, .format = PGFX_FORMAT_R8_UNORM});
    Bytes uploaded;
    rig.observe_frames([&](const pgfx_command_list& list) {
        const auto* write = find_commands<pgfx_cmd_write_texture>(list, PGFX_OP_WRITE_TEXTURE).at(0);
        const auto* bytes = static_cast<const uint8_t*>(list.uploads) + write->data.offset;
        uploaded.assign(bytes, bytes + write->data.size);
        BOOST_CHECK(write->data.offset % 16 == 0 && write->layout.row_pitch == 2 && write->layout.rows_per_image == 2);
    });
    rig.begin_frame();
    ok(rig.write(rig.buffer(3), 0, 3));
    Bytes data{1, 2, 0, 3, 4, 0, 0, 0, 0, 5, 6, 0, 7, 8};
    const pgfx_data_layout layout{3, 3};
    ok(pgfx_write_texture(rig.device, texture, nullptr, &layout, data.data(), data.size()));
    data.assign(data.size(), 0);
    rig.end_frame();
    BOOST_CHECK(uploaded == Bytes({1, 2, 3, 4, 5, 6, 7, 8}));
}

BOOST_AUTO_TEST_CASE(a_full_frame_keeps_within_its_cap_and_can_be_ended) {
    constexpr uint64_t cap = 8192;
    MeshPass rig({.backend = "mock", .frame_bytes = cap});
    uint64_t bytes = 0;
    rig.observe_frames([&](const pgfx_command_list& list) { bytes = list.command_bytes + list.upload_bytes; });
    ok(pgfx_push_debug_group(rig.pass, "full"));
    pgfx_result result = PGFX_OK;
    for (uint64_t draws = 0; draws < cap && result == PGFX_OK; ++draws) {
        result = pgfx_draw(rig.pass, 3, 1, 0, 0);
    }
    BOOST_CHECK_EQUAL(error_of(result), "frame_full");
    ok(pgfx_pop_debug_group(rig.pass));
    rig.end_frame();
    BOOST_CHECK_MESSAGE(bytes <= cap && bytes > cap - 64, "the frame has " << bytes << " bytes");
}

BOOST_AUTO_TEST_CASE(a_draw_that_finds_the_frame_full_uses_nothing) {
    MeshPass rig({.backend = "mock", .frame_bytes = 8192});
    const pgfx_buffer arguments = rig.buffer(16, PGFX_BUFFER_INDIRECT);
    ok(pgfx_set_index_buffer(rig.pass, rig.buffer(12, PGFX_BUFFER_INDEX), PGFX_INDEX_UINT32, 0));
    pgfx_result result = PGFX_OK;
    while (result == PGFX_OK) {
        result = pgfx_set_stencil_reference(rig.pass, 0);
    }
    // The last two would be "write_after_use" if a draw had counted.
    expect_lines({error_of(pgfx_draw(rig.pass, 3, 1, 0, 0)), error_of(pgfx_draw_indexed(rig.pass, 3, 1, 0, 0, 0)),
                  error_of(pgfx_draw_indirect(rig.pass, arguments, 0, 1, 0)), error_of(rig.write(rig.vertices, 0, 4)),
                  error_of(rig.write(arguments, 0, 4))},
                 Lines(5, "frame_full"));
}

BOOST_AUTO_TEST_CASE(a_render_pass_lists_each_use_once) {
    Rig rig;
    const pgfx_buffer buffer = rig.buffer(64, PGFX_BUFFER_UNIFORM | PGFX_BUFFER_VERTEX);
    const pgfx_texture levels = rig.target(Rig::color_format, 2);
    const pgfx_texture depth = rig.texture({.width = 4,
                                            .height = 4,
                                            .format = PGFX_FORMAT_D16_UNORM,
                                            .usage = PGFX_TEXTURE_ATTACHMENT | PGFX_TEXTURE_SAMPLED});
    const pgfx_query_set set = rig.queries(PGFX_QUERY_OCCLUSION, 4);
    const pgfx_bind_group_layout layout = rig.layout(
        {{.stages = PGFX_STAGE_VERTEX}, {1, PGFX_BINDING_TEXTURE, PGFX_STAGE_FRAGMENT | PGFX_STAGE_COMPUTE}});
    rig.begin_pass({.colors = {{levels, 1}}, .depth = {.texture = depth, .read_only = 1}});
    for (const pgfx_texture texture : {levels, depth, levels}) {
        const pgfx_bind_group group =
            rig.group(layout, {{.buffer = buffer}, {.binding = 1, .texture = texture, .view = {.level_count = 1}}});
        ok(pgfx_set_bind_group(rig.pass, 0, group, nullptr, 0));
    }
    ok(pgfx_set_vertex_buffer(rig.pass, 0, buffer, 0));
    for (const uint32_t query : {1, 2}) {
        ok(pgfx_begin_query(rig.pass, set, query));
        ok(pgfx_end_query(rig.pass));
    }
    Lines uses;
    rig.observe_frames([&](const pgfx_command_list& list) {
        uses = describe_uses(list,
                             find_commands<pgfx_cmd_begin_render_pass>(list, PGFX_OP_BEGIN_RENDER_PASS).at(0)->scope);
    });
    rig.end_frame();
    expect_lines(uses, {"buffer 0 access=0xc stages=0x1", "queries 0 levels=0+0 layers=1+2 access=0x1000 stages=0x0",
                        "texture 0 levels=0+1 layers=0+1 access=0x10 stages=0x8",
                        "texture 0 levels=1+1 layers=0+1 access=0x100 stages=0x0",
                        "texture 1 levels=0+1 layers=0+1 access=0x90 stages=0x8"});
}

BOOST_AUTO_TEST_CASE(each_dispatch_is_a_scope_of_the_groups_that_its_pipeline_has) {
    Rig rig;
    const pgfx_compute_pipeline pipeline = rig.copy_pipeline();
    const pgfx_buffer ping = rig.buffer(64, PGFX_BUFFER_STORAGE | PGFX_BUFFER_INDIRECT);
    const pgfx_buffer pong = rig.buffer(64, PGFX_BUFFER_STORAGE);
    const pgfx_bind_group back = rig.copy_group(pipeline, ping, pong);
    ok(pgfx_set_compute_pipeline(rig.begin_compute(), pipeline));
    ok(rig.write(ping, 0, 64));
    ok(pgfx_set_bind_group(rig.pass, 0, rig.copy_group(pipeline, pong, ping), nullptr, 0));
    ok(pgfx_set_bind_group(rig.pass, 1, back, nullptr, 0));
    ok(pgfx_dispatch_indirect(rig.pass, ping, 0));
    ok(pgfx_dispatch(rig.pass, 1, 1, 1));
    ok(pgfx_set_bind_group(rig.pass, 0, back, nullptr, 0));
    ok(pgfx_dispatch(rig.pass, 1, 1, 1));
    std::vector<Lines> scopes;
    rig.observe_frames([&](const pgfx_command_list& list) {
        for (const pgfx_opcode opcode : {PGFX_OP_DISPATCH_INDIRECT, PGFX_OP_DISPATCH}) {
            for (const auto* dispatch : find_commands<pgfx_cmd_dispatch>(list, opcode)) {
                scopes.push_back(describe_uses(list, dispatch->scope));
            }
        }
    });
    rig.end_frame();
    expect_lines(scopes.at(0), {"buffer 0 access=0x21 stages=0x10", "buffer 1 access=0x40 stages=0x10"});
    expect_lines(scopes.at(1), {"buffer 0 access=0x20 stages=0x10", "buffer 1 access=0x40 stages=0x10"});
    expect_lines(scopes.at(2), {"buffer 0 access=0x40 stages=0x10", "buffer 1 access=0x20 stages=0x10"});
}

BOOST_AUTO_TEST_CASE(a_bundle_leaves_the_passs_state_as_it_was) {
    for (const bool native : {true, false}) {
        MeshPass rig({.backend = native ? "mock" : "mock-minimal"});
        const pgfx_encoder encoder = rig.begin_bundle();
        const Bytes nines(PGFX_MAX_PUSH_CONSTANT_BYTES, 9);
        ok(pgfx_set_render_pipeline(encoder, rig.pipeline()));
        ok(pgfx_set_push_constants(encoder, 0, nines.data(), PGFX_MAX_PUSH_CONSTANT_BYTES));
        ok(pgfx_push_debug_group(encoder, "bundled"));
        ok(pgfx_pop_debug_group(encoder));
        const pgfx_render_bundle bundle = Rig::end_bundle(encoder);
        rig.log();

        Bytes expected{0, 0, 0, 0, 1, 2, 3, 4, 5, 6, 7, 8};
        expected.resize(PGFX_MAX_PUSH_CONSTANT_BYTES);
        ok(pgfx_set_push_constants(rig.pass, 4, &expected[4], 4));
        ok(pgfx_push_debug_group(rig.pass, "outer"));
        ok(pgfx_execute_bundle(rig.pass, bundle));
        ok(pgfx_pop_debug_group(rig.pass));
        ok(pgfx_set_push_constants(rig.pass, 8, &expected[8], 4));
        ok(pgfx_draw(rig.pass, 3, 1, 0, 0));
        ok(rig.write(rig.buffer(1), 0, 1));
        Bytes seen;
        rig.observe_frames([&](const pgfx_command_list& list) { seen = last_push_constants(list); });
        rig.end_frame();

        const Lines state{"set_render_pipeline pipeline=0", "set_vertex_buffer slot=0 buffer=0 offset=0"};
        Lines lines = native ? Lines{"execute_bundle bundle=0"}
                             : Lines{"set_render_pipeline pipeline=1", "push_debug_group name=bundled"};
        lines.insert(lines.begin(), {state[0], state[1], "push_debug_group name=outer"});
        lines.insert(lines.end(), state.begin(), state.end());
        expect_lines(rig.log({"set_render", "set_vertex", "execute", "push_debug"}), lines);
        BOOST_CHECK(seen == expected);
    }
}

BOOST_AUTO_TEST_CASE(without_the_backends_help_mipmaps_are_drawn_level_by_level) {
    Rig rig({.backend = "mock-minimal:without=texture_views"});
    const Bytes data(size_t{4} * 3 * 2 * 4);
    const pgfx_texture array = rig.texture({.width = 4,
                                            .height = 3,
                                            .layers = 2,
                                            .levels = PGFX_ALL_LEVELS,
                                            .usage = PGFX_TEXTURE_MIPMAPS,
                                            .data = data.data()});
    const std::string first = "begin_render_pass width=2 height=1 samples=1 color=0 load=clear store=keep";
    const std::string second = "begin_render_pass width=1 height=1 samples=1 color=0 load=clear store=keep";
    ok(pgfx_generate_mipmaps(rig.device, array));
    expect_lines(rig.log({"begin_render", "end_frame", "clear"}), {"end_frame 1", first, first, second, second});

    rig.begin_frame();
    ok(pgfx_generate_mipmaps(rig.device, array));
    rig.cancel_frame();
    expect_lines(rig.log({"begin_render", "end_frame", "create"}), {"end_frame 2", first, first, second, second});

    ok(pgfx_destroy_texture(rig.device, array));
    expect_lines(rig.calls({"destroy"}), {"destroy_bind_group", "destroy_bind_group", "destroy_texture"});
}

BOOST_AUTO_TEST_SUITE_END()

} // namespace pgfx::test
