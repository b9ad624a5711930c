// New and discarded contents read as zero, and nothing is cleared that need not be.
#include "memory_backend.hpp"
#include "rig.hpp"

#include <boost/test/unit_test.hpp>

#include <algorithm>
#include <random>

namespace pgfx::test {
namespace {

using Bytes = std::vector<uint8_t>;

// Random commands on two buffers of a backend whose new memory is garbage, beside what they should hold.
class BufferModel {
public:
    BufferModel(Rig& rig, uint32_t seed) : rig_(rig), random_(seed) {
        for (size_t index = 0; index < 2; ++index) {
            expected_[index].assign(1 + below(70), 0);
            buffers_[index] = rig.buffer(expected_[index].size());
        }
    }

    bool holds() {
        for (uint32_t rounds = 1 + below(3); rounds != 0; --rounds) {
            below(3) == 0 ? write() : frame(below(3) == 0);
        }
        return matches(0) && matches(1);
    }

private:
    uint32_t below(size_t bound) { return static_cast<uint32_t>(random_() % bound); }

    void frame(bool cancelled) {
        rig_.begin_frame();
        for (uint32_t commands = below(4); commands != 0; --commands) {
            const uint32_t choice = below(3);
            choice == 0 ? write() : choice == 1 ? copy(!cancelled) : fill(!cancelled);
        }
        cancelled ? rig_.cancel_frame() : void(rig_.end_frame());
    }

    void write() {
        const uint32_t which = below(2);
        const uint32_t offset = below(expected_[which].size());
        const Bytes data(1 + below(std::min<size_t>(expected_[which].size() - offset, 12)),
                         static_cast<uint8_t>(1 + below(100)));
        ok(pgfx_write_buffer(rig_.device, buffers_[which], offset, data.data(), data.size()));
        std::ranges::copy(data, expected_[which].begin() + offset);
    }

    void copy(bool lands) {
        const uint32_t from = below(2);
        const uint32_t to = below(2);
        const uint32_t source = below(expected_[from].size());
        const uint32_t destination = below(expected_[to].size());
        const uint32_t size = 1 + below(std::min(expected_[from].size() - source, expected_[to].size() - destination));
        const pgfx_buffer_copy command{buffers_[from], source, buffers_[to], destination, size};
        if (from == to && source < destination + size && destination < source + size) {
            return;
        }
        ok(pgfx_copy_buffer(rig_.frame, &command));
        if (lands) {
            std::copy_n(expected_[from].begin() + source, size, expected_[to].begin() + destination);
        }
    }

    void fill(bool lands) {
        const uint32_t which = below(2);
        const uint32_t offset = below(expected_[which].size()) / 4 * 4;
        const size_t rest = expected_[which].size() - offset;
        const uint32_t size = below(rest + 1) / 4 * 4;
        ok(pgfx_fill_buffer(rig_.frame, buffers_[which], offset, size, 0x77777777));
        if (lands) {
            std::fill_n(expected_[which].begin() + offset, size != 0 ? size : rest, 0x77);
        }
    }

    bool matches(size_t which) {
        const uint32_t offset = below(2) * below(expected_[which].size());
        Bytes actual(expected_[which].size() - offset, 0xEE);
        ok(pgfx_read_buffer(rig_.device, buffers_[which], offset, actual.data(), actual.size()));
        ok(pgfx_destroy_buffer(rig_.device, buffers_[which]));
        return std::equal(actual.begin(), actual.end(), expected_[which].begin() + offset);
    }

    Rig& rig_;
    std::mt19937 random_;
    pgfx_buffer buffers_[2];
    Bytes expected_[2];
};

Lines clears(const Rig& rig) {
    return rig.log({"clear_texture", "fill_buffer"});
}

void write_texture(const Rig& rig, pgfx_texture texture, const pgfx_texture_region& region) {
    const Bytes data(4096, 1);
    ok(pgfx_write_texture(rig.device, texture, &region, nullptr, data.data(), data.size()));
}

// A frame with a pass that binds the whole texture.
void sample(Rig& rig, pgfx_texture texture, pgfx_dimension dimension = PGFX_DIMENSION_2D) {
    const pgfx_bind_group group =
        rig.group(rig.layout({{.kind = PGFX_BINDING_TEXTURE, .dimension = dimension}}), {{.texture = texture}});
    ok(pgfx_set_bind_group(rig.begin_pass(rig.target()), 0, group, nullptr, 0));
    rig.end_frame();
}

} // namespace

BOOST_AUTO_TEST_SUITE(zeroing)

BOOST_AUTO_TEST_CASE(buffers_hold_what_was_written_and_zeros_elsewhere) {
    set_memory_adapters({{PGFX_ADAPTER_TEST}});
    Rig rig({.backend = "memory-a", .log_level = PGFX_LOG_WARNING});
    for (uint32_t seed = 0; seed < 5000; ++seed) {
        if (!BufferModel(rig, seed).holds()) {
            BOOST_FAIL("seed " << seed << " reads wrong bytes");
        }
    }
    BOOST_CHECK_EQUAL(error_of(pgfx_wait_idle(rig.device)), "ok");
}

BOOST_AUTO_TEST_CASE(what_is_wholly_written_first_is_never_cleared) {
    Rig rig;
    const pgfx_buffer vertices = rig.buffer(30, PGFX_BUFFER_VERTEX);
    const pgfx_texture samples = rig.target(Rig::color_format, 1, 4);
    const pgfx_texture resolved = rig.target();
    const pgfx_texture copied =
        rig.texture({.width = 8, .height = 8, .levels = PGFX_ALL_LEVELS, .usage = PGFX_TEXTURE_MIPMAPS});
    ok(rig.write(vertices, 0, 16));
    rig.begin_pass({.colors = {{.texture = samples, .resolve = resolved}}});
    ok(rig.write(vertices, 16, 14));
    ok(pgfx_set_vertex_buffer(rig.pass, 0, vertices, 0));
    rig.end_pass();
    const pgfx_texture_copy copy{.source = resolved, .destination = copied};
    ok(pgfx_copy_texture(rig.frame, &copy));
    ok(pgfx_generate_mipmaps(rig.device, copied));
    const pgfx_buffer_texture_copy download{.buffer = rig.buffer(256), .texture = copied};
    ok(pgfx_copy_texture_to_buffer(rig.frame, &download));
    sample(rig, copied);
    expect_lines(rig.calls({"clear_texture", "fill_buffer", "write_"}), {"write_buffer", "write_buffer"});
}

BOOST_AUTO_TEST_CASE(only_the_undefined_subresources_are_cleared_and_only_once) {
    Rig rig;
    const pgfx_texture array = rig.texture({.width = 4, .height = 4, .layers = 4, .levels = 2});
    write_texture(rig, array, {.z = 1, .depth = 1});
    sample(rig, array, PGFX_DIMENSION_2D_ARRAY);
    sample(rig, array, PGFX_DIMENSION_2D_ARRAY);
    expect_lines(rig.log({"clear_texture", "end_frame"}),
                 {"end_frame 1", "clear_texture texture=0 level=0 first_layer=0 layers=1",
                  "clear_texture texture=0 level=0 first_layer=2 layers=2",
                  "clear_texture texture=0 level=1 first_layer=0 layers=4", "end_frame 2"});
}

BOOST_AUTO_TEST_CASE(a_partial_write_is_made_on_zeros) {
    Rig rig;
    write_texture(rig, rig.target(), {.x = 2, .width = 2});
    expect_lines(rig.log({"write_texture"}),
                 {"write_texture 0 level=0 x=0 y=0 z=0 width=8 height=8 depth=1 row_pitch=32 size=256",
                  "write_texture 0 level=0 x=2 y=0 z=0 width=2 height=8 depth=1 row_pitch=8 size=64"});
    rig.begin_frame();
    write_texture(rig, rig.texture({.width = 2, .height = 2, .depth = 2}), {.depth = 1});
    const pgfx_buffer_texture_copy spaced{.buffer = rig.buffer(1024), .layout = {64}, .texture = rig.target()};
    ok(pgfx_copy_texture_to_buffer(rig.frame, &spaced));
    rig.end_frame();
    expect_lines(rig.calls({"clear_texture", "fill_buffer", "write_", "copy_"}),
                 {"clear_texture", "write_texture", "clear_texture", "fill_buffer", "copy_texture_to_buffer"});
}

BOOST_AUTO_TEST_CASE(a_discarded_aspect_is_cleared_before_it_is_kept) {
    Rig rig;
    std::vector<pgfx_aspect> cleared;
    rig.observe_frames([&](const pgfx_command_list& list) {
        for (const auto* clear : find_commands<pgfx_cmd_clear_texture>(list, PGFX_OP_CLEAR_TEXTURE)) {
            cleared.push_back(clear->aspect);
        }
    });
    const pgfx_texture depth = rig.target(PGFX_FORMAT_D32_FLOAT_S8_UINT);
    rig.begin_pass({.depth = {.texture = depth, .stencil_store = PGFX_STORE_DISCARD}});
    rig.begin_pass({.depth = {.texture = depth, .load = PGFX_LOAD_KEEP, .stencil_load = PGFX_LOAD_KEEP}});
    rig.end_frame();
    BOOST_CHECK(cleared == std::vector<pgfx_aspect>{PGFX_ASPECT_STENCIL});
    expect_lines(rig.calls({"clear_texture", "begin_render"}),
                 {"begin_render_pass", "clear_texture", "begin_render_pass"});
}

BOOST_AUTO_TEST_CASE(a_cancelled_pass_neither_defines_nor_discards) {
    Rig rig;
    const pgfx_texture fresh = rig.target();
    const pgfx_texture written = rig.target();
    write_texture(rig, written, {});
    rig.begin_pass({.colors = {{.texture = fresh}, {.texture = written, .store = PGFX_STORE_DISCARD}}});
    rig.end_pass();
    rig.cancel_frame();
    sample(rig, written);
    sample(rig, fresh);
    expect_lines(clears(rig), {"clear_texture texture=0 level=0 first_layer=0 layers=1"});
}

BOOST_AUTO_TEST_CASE(a_compute_pass_has_its_clears_before_it) {
    Rig rig;
    const pgfx_compute_pipeline pipeline = rig.copy_pipeline();
    const pgfx_bind_group group =
        rig.copy_group(pipeline, rig.buffer(6, PGFX_BUFFER_STORAGE), rig.buffer(8, PGFX_BUFFER_STORAGE));
    ok(pgfx_set_compute_pipeline(rig.begin_compute(), pipeline));
    ok(pgfx_set_bind_group(rig.pass, 0, group, nullptr, 0));
    ok(pgfx_dispatch(rig.pass, 1, 1, 1));
    rig.end_frame();
    expect_lines(rig.calls({"fill_buffer", "begin_compute"}), {"fill_buffer", "fill_buffer", "begin_compute_pass"});
}

BOOST_AUTO_TEST_CASE(undefined_texels_read_as_zero_and_the_bytes_between_rows_are_left) {
    const Rig rig;
    const pgfx_texture array = rig.texture({.width = 1, .height = 2, .layers = 3, .format = PGFX_FORMAT_R8_UNORM});
    write_texture(rig, array, {.z = 1, .depth = 1});
    Bytes data(11, 9);
    const pgfx_data_layout layout{2};
    ok(pgfx_read_texture(rig.device, array, nullptr, &layout, data.data(), data.size()));
    BOOST_CHECK(data == Bytes({0, 9, 0, 9, 0, 9, 0, 9, 0, 9, 0}));
    expect_lines(rig.log({"read_texture"}),
                 {"read_texture 0 level=0 x=0 y=0 z=1 width=1 height=2 depth=1 row_pitch=2 size=3"});
}

BOOST_AUTO_TEST_CASE(queries_that_were_never_written_give_zero) {
    Rig rig;
    const pgfx_query_set set = rig.queries(PGFX_QUERY_TIMESTAMP, 5);
    const pgfx_buffer results = rig.buffer(32);
    rig.begin_frame();
    ok(pgfx_write_timestamp(rig.frame, set, 1));
    rig.cancel_frame();
    rig.begin_frame();
    ok(pgfx_write_timestamp(rig.frame, set, 2));
    ok(pgfx_write_timestamp(rig.frame, set, 3));
    ok(pgfx_resolve_queries(rig.frame, set, 1, 4, results, 0));
    ok(pgfx_resolve_queries(rig.frame, set, 3, 1, results, 0));
    rig.end_frame();
    expect_lines(rig.log({"fill_buffer", "resolve_queries"}),
                 {"fill_buffer buffer=0 offset=0 size=8 value=0x0",
                  "resolve_queries set=0 first_query=2 count=2 buffer=0 offset=8",
                  "fill_buffer buffer=0 offset=24 size=8 value=0x0",
                  "resolve_queries set=0 first_query=3 count=1 buffer=0 offset=0"});
}

BOOST_AUTO_TEST_SUITE_END()

} // namespace pgfx::test
