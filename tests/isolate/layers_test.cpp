// Layers, as the frontend finds, starts and stacks them; and what else a list of backends promises.
#include "observations.hpp"

#include <algorithm>
#include <cstdlib>

namespace pgfx::test {
namespace {

void draw_frame(Rig& rig) {
    ok(pgfx_set_render_pipeline(rig.begin_pass(rig.target()), rig.pipeline()));
    ok(pgfx_draw(rig.pass, 3, 1, 0, 0));
    ok(pgfx_wait_frame(rig.device, rig.end_frame(), PGFX_FOREVER));
}

Lines calls_of_a_frame(const pgfx_device_desc& desc) {
    Rig rig(desc);
    draw_frame(rig);
    const pgfx_texture picture = rig.texture({.width = 2, .height = 2, .levels = 2, .usage = PGFX_TEXTURE_MIPMAPS});
    ok(pgfx_generate_mipmaps(rig.device, picture));
    return rig.log();
}

} // namespace

BOOST_AUTO_TEST_SUITE(layers)

BOOST_AUTO_TEST_CASE(a_backend_under_a_layer_gets_the_same_calls) {
    for (const char* backend : {"mock", "mock-minimal"}) {
        expect_lines(calls_of_a_frame({.backend = backend, .layers = "tally"}), calls_of_a_frame({.backend = backend}));
    }
}

BOOST_AUTO_TEST_CASE(layers_stack_outermost_first_by_name_or_path) {
    Rig rig({.backend = "mock-minimal",
             .layers = "tally:counter=outer," POLYGFX_TEST_BACKENDS "/polygfx-layer-tally.so:counter=inner"});
    draw_frame(rig);
    expect_lines(counters_of(rig.device), {"outer=1", "inner=1"});
}

BOOST_AUTO_TEST_CASE(a_layer_outlives_a_switch_and_stops_once) {
    Rig rig({.backend = "mock", .layers = "tally"});
    rig.begin_frame();
    rig.end_frame();
    ok(rig.switch_to("mock-minimal"));
    rig.begin_frame();
    rig.end_frame();
    expect_lines(counters_of(rig.device), {"tally=2"});
    rig.close();
    BOOST_TEST(std::ranges::count(rig.events.take(), "tally_stopped", &Event::name) == 1);
}

BOOST_AUTO_TEST_CASE(the_variable_names_layers_unless_the_descriptor_does) {
    setenv("POLYGFX_LAYERS", "tally", 1);
    expect_lines(counters_of(Rig({.backend = "mock-minimal"}).device), {"tally=0"});
    expect_lines(counters_of(Rig({.backend = "mock-minimal", .layers = ""}).device), {});
    unsetenv("POLYGFX_LAYERS");
}

BOOST_AUTO_TEST_CASE(a_bad_layer_is_refused_with_its_cause) {
    const auto outcome = [](const char* layers) { return outcome_of_opening({.backend = "mock", .layers = layers}); };
    check_holds(outcome("talley"), {"unknown_layer: ", "\"talley\"", "tally"});
    check_holds(outcome("tally,"), {"bad_backend_string: ", "the list of layers"});
    check_holds(outcome("tally:count=x"), {"unknown_option: ", "layer tally", "counter, fault"});
    check_holds(outcome("tally:fault=table"), {"bad_plugin: ", "polygfx-layer-tally.so", "function wait_frame"});
    check_holds(outcome(POLYGFX_TEST_BACKENDS "/polygfx-backend-mock-minimal.so"),
                {"bad_plugin: ", "does not export pgfx_layer_entry"});
}

BOOST_AUTO_TEST_CASE(a_backends_failure_to_open_comes_through_a_layer) {
    const char* backend = "mock:fail_open=unavailable";
    BOOST_TEST(outcome_of_opening({.backend = backend, .layers = "tally"}) == outcome_of_opening({.backend = backend}));
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_SUITE(lists)

BOOST_AUTO_TEST_CASE(a_mistyped_option_of_a_later_entry_is_refused_at_open) {
    check_holds(outcome_of_opening({.backend = "mock-minimal,mock:logs=off"}),
                {"unknown_option: ", "backend mock:", "\"logs\""});
    check_holds(outcome_of_opening({.backend = "mock,mock:isolate=yes"}), {"bad_option: ", "isolate"});
    check_holds(outcome_of_opening({.backend = "mock,auto:threads=2"}), {"bad_backend_string: ", "`isolate`"});
    BOOST_TEST(outcome_of_opening({.backend = "mock:isolate=0,nonesuch:any=1,mock:log=off"}) == "ok");
}

BOOST_AUTO_TEST_CASE(each_owner_is_told_once_of_each_change_that_it_lived_through) {
    Rig rig;
    pgfx_device early{};
    pgfx_device late{};
    ok(pgfx_create_owner(rig.device, "early", &early));
    ok(rig.switch_to("mock-minimal"));
    ok(pgfx_create_owner(rig.device, "late", &late));
    ok(rig.switch_to("mock"));
    const Lines both{"mock > mock-minimal: ", "mock-minimal > mock: "};
    expect_lines(changes_of(early), both);
    expect_lines(changes_of(early), {});
    expect_lines(changes_of(rig.device), both);
    expect_lines(changes_of(late), {both[1]});
    expect_lines(changes_of(late), {});
    expect_lines(changes_of(rig.device), {});
}

BOOST_AUTO_TEST_SUITE_END()

} // namespace pgfx::test
