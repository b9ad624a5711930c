// Each limit of docs/limits.md can be reached, and the first value past it is refused.
#include "rig.hpp"

#include "core/limits.hpp"

#include <boost/test/unit_test.hpp>

#include <fstream>
#include <sstream>

namespace pgfx::test {
namespace {

using namespace frontend;

std::string outcome(pgfx_result result) {
    return result == PGFX_OK ? "ok" : error_of(result) + ": " + pgfx_last_error()->message;
}

// Gives how many calls succeed before the first refusal, whose id must be this.
uint64_t count_until(const char* id, const std::function<pgfx_result()>& call) {
    uint64_t count = 0;
    pgfx_result result = PGFX_OK;
    while (count <= most_objects && (result = call()) == PGFX_OK) {
        ++count;
    }
    BOOST_CHECK_EQUAL(error_of(result), id);
    return count;
}

// As the page writes a number.
std::string grouped(uint64_t value) {
    std::string text = std::to_string(value);
    for (size_t end = text.size(); end > 3; end -= 3) {
        text.insert(end - 3, ",");
    }
    return text;
}

} // namespace

BOOST_AUTO_TEST_SUITE(stated_limits)

BOOST_AUTO_TEST_CASE(a_texture_inside_every_limit_on_its_sides_is_still_bounded_in_bytes) {
    const Rig rig;
    rig.texture({.width = 16384, .height = 16384, .layers = 16});
    const pgfx_texture_desc desc{.width = 16384, .height = 16384, .layers = 2048, .label = "vast"};
    pgfx_texture texture{};
    BOOST_CHECK_EQUAL(outcome(pgfx_create_texture(rig.device, &desc, &texture)),
                      "limit_exceeded: create_texture: texture \"vast\": the size in bytes is 2199023255552, above the "
                      "limit on one texture of 17179869184");
}

BOOST_AUTO_TEST_CASE(buffers_and_lists) {
    const Rig rig;
    rig.buffer(1U << 30);
    const pgfx_buffer_desc desc{.size = (1U << 30) + 1};
    const pgfx_constant constant{};
    const pgfx_compute_pipeline_desc list{.compute = {.module = rig.shader("copy.comp"),
                                                      .constants = &constant,
                                                      .constant_count = most_list_elements + 1}};
    pgfx_buffer buffer{};
    pgfx_compute_pipeline pipeline{};
    expect_lines({error_of(pgfx_create_buffer(rig.device, &desc, &buffer)),
                  error_of(pgfx_create_compute_pipeline(rig.device, &list, &pipeline))},
                 {"limit_exceeded", "limit_exceeded"});
}

BOOST_AUTO_TEST_CASE(labels) {
    for (const uint32_t length : {most_label_bytes, most_label_bytes + 1}) {
        Rig rig;
        const std::string label(length, 'x');
        const pgfx_buffer_desc buffer_desc{.size = 4, .label = label.c_str()};
        const pgfx_render_bundle_desc bundle_desc{.colors = {Rig::color_format}, .label = label.c_str()};
        const pgfx_compute_pass_desc pass_desc{.label = label.c_str()};
        pgfx_buffer buffer{};
        pgfx_device owner{};
        pgfx_encoder encoder{};
        rig.begin_frame();
        expect_lines({error_of(pgfx_create_buffer(rig.device, &buffer_desc, &buffer)),
                      error_of(pgfx_create_owner(rig.device, label.c_str(), &owner)),
                      error_of(pgfx_begin_render_bundle(rig.device, &bundle_desc, &encoder)),
                      error_of(pgfx_push_debug_group(rig.begin_bundle(), label.c_str())),
                      error_of(pgfx_push_frame_debug_group(rig.frame, label.c_str())),
                      error_of(pgfx_begin_compute_pass(rig.frame, &pass_desc, &encoder))},
                     Lines(6, length == most_label_bytes ? "ok" : "limit_exceeded"));
    }
}

BOOST_AUTO_TEST_CASE(debug_groups_nest_as_deep_in_a_frame_a_pass_and_a_bundle) {
    Rig rig;
    rig.begin_frame();
    BOOST_CHECK_EQUAL(count_until("limit_exceeded", [&] { return pgfx_push_frame_debug_group(rig.frame, ""); }),
                      most_open_debug_groups);
    for (const pgfx_encoder encoder : {rig.begin_compute(), rig.begin_bundle()}) {
        BOOST_CHECK_EQUAL(count_until("limit_exceeded", [&] { return pgfx_push_debug_group(encoder, ""); }),
                          most_open_debug_groups);
    }
}

BOOST_AUTO_TEST_CASE(owners_nest_to_the_limit_and_all_go_with_the_first) {
    Rig rig;
    pgfx_device first{};
    ok(pgfx_create_owner(rig.device, nullptr, &first));
    pgfx_device last = first;
    BOOST_CHECK_EQUAL(1 + count_until("limit_exceeded", [&] { return pgfx_create_owner(last, nullptr, &last); }),
                      most_nested_owners);
    ok(pgfx_close_device(first));
    BOOST_CHECK_EQUAL(rig.statistics().live.owners, 0U);
}

BOOST_AUTO_TEST_CASE(a_bundle_is_capped_like_a_frame_and_so_are_its_copies_in_one) {
    constexpr uint64_t cap = 1 << 16;
    Rig rig({.backend = "mock-minimal", .frame_bytes = cap});
    const pgfx_encoder encoder = rig.begin_bundle();
    ok(pgfx_set_render_pipeline(encoder, rig.pipeline()));
    const uint64_t draws = count_until("frame_full", [&] { return pgfx_draw(encoder, 3, 1, 0, 0); });
    BOOST_CHECK(draws * sizeof(pgfx_cmd_draw) > cap - 1024 && draws * sizeof(pgfx_cmd_draw) <= cap);
    const pgfx_render_bundle bundle = Rig::end_bundle(encoder);
    BOOST_CHECK_EQUAL(error_of(pgfx_execute_bundle(rig.begin_pass(rig.target()), bundle)), "frame_full");
    rig.end_frame();
}

BOOST_AUTO_TEST_CASE(objects_of_one_kind) {
    const Rig rig({.backend = "mock:log=off", .log_level = PGFX_LOG_OFF});
    const pgfx_sampler_desc desc{};
    pgfx_sampler last{};
    BOOST_CHECK_EQUAL(count_until("out_of_memory", [&] { return pgfx_create_sampler(rig.device, &desc, &last); }),
                      most_objects);
    rig.buffer(4);
    ok(pgfx_destroy_sampler(rig.device, last));
    rig.sampler();
}

BOOST_AUTO_TEST_CASE(devices_and_open_bundles) {
    const Rig rig;
    const pgfx_device_desc desc{.backend = "mock", .log_level = PGFX_LOG_OFF};
    std::vector<pgfx_device> devices;
    BOOST_CHECK_EQUAL(count_until("out_of_memory", [&] { return pgfx_open_device(&desc, &devices.emplace_back()); }),
                      1024U - 1);
    devices.pop_back();
    for (const pgfx_device device : devices) {
        ok(pgfx_close_device(device));
    }
    const pgfx_render_bundle_desc bundle{.colors = {Rig::color_format}};
    pgfx_encoder encoder{};
    BOOST_CHECK_EQUAL(
        count_until("out_of_memory", [&] { return pgfx_begin_render_bundle(rig.device, &bundle, &encoder); }),
        65536U - 1); // The device keeps one for its passes.
}

BOOST_AUTO_TEST_CASE(the_page_gives_the_numbers_that_the_code_has) {
    std::ostringstream page;
    page << std::ifstream(POLYGFX_LIMITS_PAGE).rdbuf();
    const auto expect_row = [&](const std::string& name, const std::string& value) {
        const std::string row = "| " + name + " | " + value + " |";
        BOOST_CHECK_MESSAGE(page.str().find(row) != std::string::npos, "docs/limits.md lacks " << row);
    };
#define PGFX_EXPECT_LIMIT(field, most) expect_row("`" #field "`", grouped(most));
    PGFX_LIMITS(PGFX_EXPECT_LIMIT)
#undef PGFX_EXPECT_LIMIT
    expect_row("One texture, with all its levels, layers and samples", grouped(most_texture_bytes >> 30) + " GiB");
    expect_row("A frame's commands and uploads; a bundle's", grouped(default_frame_bytes >> 30) + " GiB");
    expect_row("A frame's time, except on `vulkan` without isolation", grouped(default_time_limit_ms / 1000) + " s");
    expect_row("Objects of one kind on a device", grouped(most_objects));
    expect_row("Specialisation constants of a stage", grouped(most_list_elements));
    expect_row("A label, or a debug group's name", grouped(most_label_bytes) + " bytes");
    expect_row("Open debug groups in a frame, and again in a pass or bundle", grouped(most_open_debug_groups));
    expect_row("Owners, each made by the one before", grouped(most_nested_owners));
    expect_row("Queries in a set", grouped(PGFX_MAX_QUERIES));
    expect_row("A binding's number", grouped(PGFX_MAX_BINDING_NUMBER));
}

BOOST_AUTO_TEST_SUITE_END()

} // namespace pgfx::test
