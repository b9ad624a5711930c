// `polygfx replay`, as a user runs it.
#include "replay/player.hpp"
#include "replay/texels.hpp"
#include "support.hpp"

#include <polygfx/polygfx.hpp>

#include <filesystem>

#include "cover.vert.h"
#include "red.frag.h"

namespace pgfx::tools::test {
namespace {

const char* const kept = POLYGFX_VERSION_1_CAPTURE;

Outcome replay_on(const std::string& backend, const std::string& file, Words more = {}) {
    more.insert(more.begin(), {"replay", file, "--backend", backend});
    return polygfx(more);
}

// What sample.cpp must leave in its texture and its window.
void check_sample(const std::string& file, const std::string& backend) {
    const int mean = (10 + 20 + 30 + 40) / 4;
    const std::vector<int> reds = {
        11,
        22,
        33,          // Written between frames; written in one; filled.
        mean,        // Mipmaps in a frame.
        0,           // A texture that was never written.
        (3 + 2) * 7, // Two dispatches, which add a specialisation constant.
        66,
        77, // An upload that is the last frame's, but for its end.
        2,
        0,                        // The samples of the bundle's draw, in 64 bits.
        (40 + 60 + 80 + 100) / 4, // Mipmaps between frames.
        mean + 1,
        mean + 2,
        mean + 3,
        mean + 4,
        mean + 5,
        mean + 5, // The four kinds of draw, and the bundle.
        17,       // Under a write that failed.
    };
    ByteVector expected;
    for (const int red : reds) {
        expected.insert(expected.end(), {static_cast<uint8_t>(red), 0, 0, 0});
    }
    const JsonNode report = replay_on(backend, file, {"--frames", "2-3", "-o", "out.png", "--json"}).json();
    BOOST_TEST(report["frames"].integer() == 3);
    BOOST_TEST(!report["cut_short"].boolean_or(true));
    BOOST_TEST(report["pictures"].at(0)["output"].text() == "out-2.png");
    BOOST_TEST(load_image("out-2.png").bytes == expected, boost::test_tools::per_element());
    const Image window = load_image("out-3.png");
    BOOST_CHECK(window.size == (Size{3, 2}));
    BOOST_CHECK(ByteVector(window.pixel(2, 1), window.pixel(2, 1) + 4) == (ByteVector{51, 102, 153, 255}));
}

// Three frames of two passes, which clear to zero but for the very last. The mock reads back zeros.
void capture_clears(const char* file) {
    const Device device = Device::open({.backend = "mock", .capture = file});
    const Texture target = device.create_texture({.width = 4, .usage = PGFX_TEXTURE_ATTACHMENT, .label = "sky"});
    for (const float green : {0.0F, 0.0F, 3.0F / 255}) {
        Frame frame = device.begin_frame();
        frame.begin_render_pass({.colors = {{target}}}).end();
        frame.begin_render_pass({.colors = {{.texture = target, .clear = {0, green}}}, .label = "tint\n"}).end();
        frame.end();
    }
}

// The mock that has no mipmaps of its own gets them drawn: from green, so that level 1 is green. Then, if there is a
// label, the program paints that level red. The picture is a copy of it.
void capture_mipmaps(const char* file, std::optional<const char*> label) {
    std::filesystem::remove(file);
    const Device device = Device::open({.backend = POLYGFX_MINIMAL_MOCK_PLUGIN, .capture = file});
    const Texture levels = device.create_texture(
        {.width = 2, .height = 2, .levels = 2, .usage = PGFX_TEXTURE_ATTACHMENT | PGFX_TEXTURE_MIPMAPS});
    const Texture picture = device.create_texture({.width = 1});
    const Buffer corners =
        device.create_buffer({.usage = PGFX_BUFFER_VERTEX}, std::vector<float>{-1, -1, 0, 3, -1, 0, -1, 3, 0});
    levels.write(std::vector<uint32_t>(4, 0xFF00FF00));
    Frame frame = device.begin_frame();
    levels.generate_mipmaps();
    if (label) {
        const RenderPipeline red =
            device.create_render_pipeline({.vertex = {device.create_shader_module(cover_vert)},
                                           .fragment = {device.create_shader_module(red_frag)},
                                           .attributes = {{PGFX_FORMAT_RG32_FLOAT}, {PGFX_FORMAT_R32_FLOAT, 8}},
                                           .colors = {{PGFX_FORMAT_RGBA8_UNORM}},
                                           .label = *label});
        RenderPass pass = frame.begin_render_pass({.colors = {{.texture = levels, .level = 1}}});
        pass.set_pipeline(red);
        pass.set_vertex_buffer(0, corners);
        pass.draw(3);
        pass.end();
    }
    frame.copy_texture({.source = levels, .region = {.level = 1}, .destination = picture});
    frame.end();
}

// The replay is captured in its turn, by naming the layer, to show what its backend got.
std::string calls_of_replay(const std::string& file) {
    std::filesystem::remove("again.pgfx");
    BOOST_TEST(polygfx({"POLYGFX_LAYERS=capture:file=again.pgfx", "replay", file, "--backend", "mock"}).status == 0);
    return polygfx({"replay", "again.pgfx", "--list"}).output;
}

} // namespace

BOOST_FIXTURE_TEST_SUITE(replay_command, Scratch)

BOOST_AUTO_TEST_CASE(the_version_1_capture_plays_as_arithmetic_says, *needs("software")) {
    check_sample(kept, "software");
}

BOOST_AUTO_TEST_CASE(it_does_so_on_vulkan, *needs("vulkan")) {
    check_sample(kept, "vulkan");
}

BOOST_AUTO_TEST_CASE(so_does_a_capture_made_today, *needs("software")) {
    BOOST_TEST(Process({"env", "POLYGFX_CAPTURE=new.pgfx", POLYGFX_SAMPLE_PROGRAM}).finish().status == 0);
    check_sample("new.pgfx", "software");
}

BOOST_AUTO_TEST_CASE(no_address_or_stray_byte_reaches_the_file) {
    for (const char* setting : {"POLYGFX_CAPTURE=1.pgfx", "POLYGFX_CAPTURE=2.pgfx"}) {
        const std::string litter = std::string("MALLOC_PERTURB_=") + setting[16];
        BOOST_TEST(Process({"env", setting, litter, POLYGFX_SAMPLE_PROGRAM}).finish().status == 0);
    }
    BOOST_CHECK(read_text("1.pgfx") == read_text("2.pgfx"));
}

BOOST_AUTO_TEST_CASE(the_picture_is_the_last_frames_or_the_named_texture, *needs("software")) {
    BOOST_TEST(replay_on("software", kept, {"-o", "last.png"}).status == 0);
    BOOST_TEST(load_image("last.png").size.width == 3);
    BOOST_TEST(replay_on("software", kept, {"-o", "named.png", "--texture", "picture"}).status == 0);
    BOOST_TEST(load_image("named.png").bytes[4] == 22);
    BOOST_TEST(replay_on("software", kept, {"-o", "window.png", "--texture", "window"}).status == 0);
    BOOST_TEST(load_image("window.png").bytes[1] == 102);
    check_refusal(replay_on("software", kept, {"-o", "none.png", "--texture", "absent"}), 1, {"label \"absent\""});
    check_refusal(replay_on("software", kept, {"-o", "none.png", "--frames", "1"}), 1, {"no chosen frame has"});
    BOOST_TEST(!std::filesystem::exists("none.png"));
}

BOOST_AUTO_TEST_CASE(drawn_mipmaps_become_the_call_that_the_program_made) {
    capture_mipmaps("a.pgfx", std::nullopt);
    check_contains(polygfx({"replay", "a.pgfx", "--list"}).output, "begin_render_pass");
    const std::string calls = calls_of_replay("a.pgfx");
    check_contains(calls, "generate_mipmaps");
    BOOST_TEST(calls.find("begin_render_pass") == std::string::npos);
}

BOOST_AUTO_TEST_CASE(no_label_makes_a_programs_pass_into_mipmaps, *needs("software")) {
    for (const char* label : {"", "mipmaps", "polygfx.mipmaps", static_cast<const char*>(nullptr)}) {
        capture_mipmaps("a.pgfx", label);
        BOOST_TEST(replay_on("software", "a.pgfx", {"-o", "a.png"}).status == 0);
        BOOST_CHECK(load_image("a.png").bytes == (ByteVector{255, 0, 0, 255}));
    }
}

BOOST_AUTO_TEST_CASE(a_raised_time_limit_is_kept_and_a_lowered_one_is_not) {
    for (const auto& [captured, played] : {std::pair(600'000U, 600'000U), std::pair(5'000U, 60'000U)}) {
        std::filesystem::remove("a.pgfx");
        Device::open({.backend = "mock", .time_limit_ms = captured, .capture = "a.pgfx"}).begin_frame().end();
        calls_of_replay("a.pgfx");
        BOOST_TEST(survey_of(read_text("again.pgfx")).time_limit_ms == played);
    }
}

BOOST_AUTO_TEST_CASE(a_frame_has_room_for_the_largest_record_that_is_read) {
    std::istringstream file;
    BOOST_TEST(replay::device_for({file, uint64_t{5} << 30}, {}, 0).frame_bytes == uint64_t{6} << 30);
}

BOOST_AUTO_TEST_CASE(the_memory_budget_is_the_users_to_give) {
    {
        const Device device = Device::open({.backend = "mock", .memory_budget = 1 << 30, .capture = "a.pgfx"});
        const Buffer buffer = device.create_buffer({.size = 3 << 20});
    }
    check_refusal(replay_on("mock", "a.pgfx", {"--memory-budget", "2"}), 1, {"of the 2097152 that `memory_budget`"});
    BOOST_TEST(replay_on("mock", "a.pgfx", {"--memory-budget", "3"}).status == 0);
}

BOOST_AUTO_TEST_CASE(the_variable_that_made_a_capture_does_not_capture_its_replay) {
    capture_clears("a.pgfx");
    BOOST_TEST(polygfx({"POLYGFX_CAPTURE=a.pgfx", "replay", "a.pgfx", "--backend", "mock"}).status == 0);
    BOOST_TEST(!std::filesystem::exists("a.1.pgfx"));
}

BOOST_AUTO_TEST_CASE(a_picture_on_standard_output_has_no_report_after_it) {
    BOOST_TEST(replay_on("mock", kept, {"-o", "a.png"}).status == 0);
    BOOST_CHECK(replay_on("mock", kept, {"-o", "/dev/stdout"}).output == read_text("a.png"));
}

BOOST_AUTO_TEST_CASE(texels_are_decoded_by_their_format) {
    const auto values = [](pgfx_format format, const ByteVector& bytes) {
        return replay::Texels{format, {1, 1}, bytes}.values(0);
    };
    BOOST_CHECK(values(PGFX_FORMAT_RG16_FLOAT, {0x00, 0xC1, 0x01, 0x00}) == (std::array{-2.5, 0x1p-24, 0.0, 0.0}));
    BOOST_CHECK(values(PGFX_FORMAT_RG8_SNORM, {0x80, 0x7F}) == (std::array{-1.0, 1.0, 0.0, 0.0}));
    BOOST_CHECK(values(PGFX_FORMAT_RGB10A2_UINT, {0x01, 0x08, 0x30, 0x80}) == (std::array{1.0, 2.0, 3.0, 2.0}));
    // Exponents of 15, 16 and 14, at bits 6, 17 and 27.
    BOOST_CHECK(values(PGFX_FORMAT_RG11B10_UFLOAT, {0xC0, 0x03, 0x20, 0x70}) == (std::array{1.0, 2.0, 0.5, 0.0}));
}

BOOST_AUTO_TEST_CASE(a_comparison_names_the_first_frame_and_pass_that_differ, *needs("software")) {
    capture_clears("a.pgfx");
    check_refusal(replay_on("software", "a.pgfx", {"--compare", "mock", "--tolerance", "2"}), 1,
                  {"software and mock first differ in frame 3, pass 2 \"tint\\x0a\"", "\"sky\"", "4 of 4", "up to 3,"});
    for (const Words& allowance : {Words{"--tolerance", "3"}, Words{"--outliers", "100"}, Words{"--frames", "1-2"}}) {
        const Outcome outcome = replay_on("software", "a.pgfx", {"--compare", "mock", allowance[0], allowance[1]});
        check_contains(outcome.output, allowance[0] == "--frames" ? "agree in 4 passes" : "agree in 6 passes");
    }
    const Outcome outcome = replay_on("software", kept, {"--compare", "mock", "--frames", "1", "--json"});
    BOOST_TEST(JsonNode::parse(outcome.output)["difference"]["command"].text() == "generate_mipmaps");
    BOOST_TEST(JsonNode::parse(outcome.output)["difference"]["max_difference"].number() == (40 + 60 + 80 + 100) / 4);
    check_contains(replay_on("software", kept, {"--compare", "software"}).output, "agree in 3 passes");
}

BOOST_AUTO_TEST_CASE(the_listing_needs_no_backend) {
    const Outcome outcome = replay_on("absent", kept, {"--list", "--frames", "1"});
    BOOST_TEST(outcome.status == 0);
    for (const char* phrase : {"open_device backend=\"windowed\"", "label=\"results\"", "dynamic_offset=256",
                               "push_debug_group name=\"count\"", "    dispatch arguments={x=3 y=1 z=1}"}) {
        check_contains(outcome.output, phrase);
    }
    BOOST_TEST(outcome.output.find("begin_render_pass") == std::string::npos);
}

BOOST_AUTO_TEST_CASE(chosen_frames_are_timed) {
    const JsonNode times = replay_on("mock", kept, {"--time", "--frames", "1,3", "--json"}).json()["times"];
    BOOST_TEST_REQUIRE(times.size() == 2);
    BOOST_TEST(times.at(1)["frame"].integer() == 3);
    BOOST_TEST(times.at(1)["ms"].number() > 0);
}

BOOST_AUTO_TEST_CASE(a_capture_cut_short_plays_and_says_so) {
    const std::string whole = read_text(kept);
    write_text("cut.pgfx", whole.substr(0, whole.size() - 1));
    const Outcome outcome = replay_on("mock", "cut.pgfx");
    BOOST_TEST(outcome.status == 0);
    check_contains(outcome.errors, "cut.pgfx: it is cut short, after 3 whole frames");
    BOOST_TEST(outcome.output == "Played 3 frames on mock.\n");
}

BOOST_AUTO_TEST_CASE(bad_input_is_refused_with_its_cause) {
    std::string damaged = read_text(kept);
    ++damaged[100];
    write_text("damaged.pgfx", damaged);
    check_refusal(replay_on("mock", "damaged.pgfx"), 1, {"damaged.pgfx: it is damaged", "at byte 40"});
    check_refusal(replay_on("mock", "damaged.pgfx", {"-o", "./damaged.pgfx"}), 2, {"would replace the input"});
    check_refusal(replay_on("mock", "absent.pgfx"), 1, {"absent.pgfx", "No such file"});
    check_refusal(replay_on("mock", "."), 1, {"not a regular file"});
    check_refusal(replay_on("mock:without=timestamps", kept), 1, {"frame 1, record", "timestamps"});
    check_refusal(replay_on("mock", kept, {"--frames", "4"}), 1, {"3 frames, so no frame 4"});
    for (const char* frames : {"0", "2-1", "1,", "x", "1-", "99999999999999999999"}) {
        check_refusal(replay_on("mock", kept, {"--frames", frames}), 2, {"--frames must be"});
    }
    check_refusal(replay_on("mock", kept, {"--list", "--time"}), 2, {"--time can't go with --list"});
}

BOOST_AUTO_TEST_CASE(the_command_tells_of_a_capture_that_stops, *needs("software")) {
    const Outcome outcome =
        polygfx({"POLYGFX_CAPTURE=/dev/full", "render", "--backend", "software", "--size", "8x8", "-o", "a.png"});
    check_refusal(outcome, 0, {"capture_stopped", "No space left"});
    BOOST_TEST(load_image("a.png").size.width == 8);
}

BOOST_AUTO_TEST_CASE(the_benchmark_sets_capture_beside_each_backend, *needs("software")) {
    const JsonNode report =
        polygfx({"bench", "--backend", "software", "--capture", "--scene", "fill", "--size", "16x16", "--json"}).json();
    const JsonNode results = report["scenes"].at(0)["results"];
    BOOST_TEST(results.at(1)["backend"].text() == "software+capture");
    BOOST_TEST(results.at(1)["hash"].text() == results.at(0)["hash"].text());
}

BOOST_AUTO_TEST_SUITE_END()

} // namespace pgfx::tools::test
