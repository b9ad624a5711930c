// `polygfx view`, in a real window on an X server of the test's own.
#include "harness.hpp"
#include "model.hpp"

#include "image/difference.hpp"

#include <algorithm>
#include <chrono>
#include <functional>
#include <thread>

namespace pgfx::tools::test {
namespace {

constexpr Size screen = {320, 240};

bool eventually(const std::function<bool()>& condition) {
    for (int attempt = 0; attempt < 1200; ++attempt) {
        if (condition()) {
            return true;
        }
        std::this_thread::sleep_for(std::chrono::milliseconds(50));
    }
    return false;
}

// With no window manager, a window opens at the top left and the keys go to the one under the pointer.
class Desktop : public Scratch {
public:
    Desktop()
        : server_({"Xvfb", "-displayfd", "1", "-screen", "0", "320x240x24", "-fbdir", ".", "-nocursor", "-nolisten",
                   "tcp", "-noreset"}) {
        BOOST_REQUIRE(eventually([&] { return server_.output_so_far().ends_with('\n'); }));
        display_ = "DISPLAY=:" + std::to_string(std::stoi(server_.output_so_far()));
    }

    Words viewer(Words arguments) const {
        arguments.insert(arguments.begin(), {display_, "view", "--size", "320x240", "--json"});
        return polygfx_words(arguments);
    }

    Outcome xdotool(Words arguments) const {
        arguments.insert(arguments.begin(), {"env", display_, "xdotool"});
        return Process(arguments).finish();
    }

    // The server's file ends with its pixels, blue first.
    static Image screenshot() {
        const ByteVector file = read_file("Xvfb_screen0");
        Image image(screen);
        const uint8_t* source = &file[file.size() - image.bytes.size()];
        for (size_t index = 0; index < image.bytes.size(); ++index) {
            image.bytes[index] = index % 4 == 3 ? 255 : source[index + 2 - 2 * (index % 4)];
        }
        return image;
    }

    static bool comes_to_show(const Image& expected, bool is_shown = true) {
        return eventually([&] { return (measure_difference(screenshot(), expected).psnr >= 40) == is_shown; });
    }

private:
    Process server_;
    std::string display_;
};

Image render(Words arguments) {
    arguments.insert(arguments.begin(), {"render", "-o", "out.png", "--size", "320x240", "--backend", "software"});
    BOOST_REQUIRE_EQUAL(polygfx(arguments).status, 0);
    return load_image("out.png");
}

} // namespace

BOOST_AUTO_TEST_SUITE(view)

BOOST_FIXTURE_TEST_CASE(the_pointer_and_the_keys_steer_it_across_backends, Desktop,
                        *needs("software") * needs("vulkan")) {
    const Image expected = render({});
    Process window(viewer({"--backend", "vulkan", "--no-panel"}));
    BOOST_REQUIRE(comes_to_show(expected));

    xdotool({"mousemove", "300", "200", "key", "b"});
    BOOST_REQUIRE(eventually([&] { return xdotool({"search", "--name", "polygfx on [^v]"}).status == 0; }));
    xdotool({"click", "4"});
    BOOST_CHECK(comes_to_show(expected, false));
    xdotool({"key", "f"});
    BOOST_CHECK(comes_to_show(expected));

    // The title bar of the panel has the active or the idle colour of ImGui's dark style, not the backdrop's.
    xdotool({"key", "Tab"});
    const auto is_title_bar = [](const uint8_t* pixel) {
        return (std::abs(pixel[0] - 41) <= 1 && std::abs(pixel[2] - 122) <= 1) || std::abs(pixel[2] - 10) <= 1;
    };
    BOOST_CHECK(eventually([&] { return is_title_bar(screenshot().pixel(200, 18)); }));

    xdotool({"key", "q"});
    const JsonNode backends = window.finish().json()["backends"];
    BOOST_CHECK(backends.size() == 2 && backends.at(0).text() == "vulkan");
}

// The square doubles at once, by a morph target, and stays so for an hour.
BOOST_FIXTURE_TEST_CASE(it_plays_an_animation, Desktop, *needs("software")) {
    Model model({{first_primitive + "/targets", R"([{"POSITION": 0}])"},
                 {"/animations/0/channels/0", R"({"sampler": 0, "target": {"node": 0, "path": "weights"}})"}});
    model.edit({{"/animations/0/samplers/0/input", model.add_floats({0, 0.5, 3600}, 1)},
                {"/animations/0/samplers/0/output", model.add_floats({0, 1, 1}, 1)}});
    Image white(screen);
    std::ranges::fill(white.bytes, 255);
    const Process window(viewer({model.save(), "--backend", "software", "--no-panel"}));
    BOOST_CHECK(comes_to_show(white));
}

BOOST_FIXTURE_TEST_CASE(a_lost_device_moves_it_to_the_next_backend, Desktop, *needs("software")) {
    const std::string doomed = POLYGFX_DOOMED_PLUGIN;
    const JsonNode report = Process(viewer({"--backend", doomed + ",software", "--frames", "2"})).finish().json();
    BOOST_CHECK(report["degraded"].boolean_or(false) && report["backends"].at(1).text() == "software");
    check_refusal(Process(viewer({"--backend", doomed, "--frames", "2"})).finish(), 1, {"the device was lost"});
}

BOOST_FIXTURE_TEST_CASE(with_no_display_it_says_so, Scratch) {
    Words words = polygfx_words({"view"});
    words.insert(words.begin(), {"env", "-u", "DISPLAY", "-u", "WAYLAND_DISPLAY"});
    check_refusal(Process(words).finish(), 1, {"a window can't be opened"});
}

BOOST_AUTO_TEST_SUITE_END()

} // namespace pgfx::tools::test
