// polygfx-view, which `polygfx view` runs.
#include "gltf/reader.hpp"
#include "renderer/scene_renderer.hpp"
#include "renderer/target.hpp"
#include "scene/pose.hpp"
#include "scene/showcase.hpp"
#include "support/command_line.hpp"
#include "support/devices.hpp"
#include "support/failure.hpp"
#include "support/json.hpp"
#include "support/process.hpp"
#include "viewer/orbit.hpp"
#include "viewer/panel.hpp"
#include "viewer/window.hpp"

#include <polygfx/imgui.hpp>

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>

#include <filesystem>

namespace pgfx::tools {
namespace {

constexpr size_t graphed_frames = 120;

struct Options {
    std::string model;
    std::string backend;
    Size size = {1280, 720};
    uint32_t samples = 4;
    uint32_t frames = 0;
    bool no_panel = false;
    bool no_vsync = false;
    bool allow_outside_files = false;
    bool json = false;
};

class Viewer {
public:
    Viewer(const Options& options, Scene scene)
        : options_(options), scene_(std::move(scene)), window_(options.size),
          device_(open_device(options.backend, {.required_features = PGFX_FEATURE_DRAW})),
          surface_(window_.create_surface(device_, options.no_vsync ? PGFX_PRESENT_IMMEDIATE : PGFX_PRESENT_FIFO)),
          format_(surface_.format()), pipelines_(device_, options.samples, format_),
          renderer_(device_, pipelines_, scene_, {}), imgui_(device_, {format_, depth_format, options.samples}),
          orbit_(scene_, options.size.aspect()), controls_{.shows_panel = !options.no_panel} {
        scene_.images.clear();
        note_backend();
    }

    void run() {
        while (!is_closing_ && !window_.should_close() && (options_.frames == 0 || frames_ < options_.frames)) {
            const bool is_animated = controls_.is_playing && !scene_.animations.empty();
            const bool is_busy = is_animated || options_.frames != 0 || options_.no_vsync;
            for (const int key : window_.take_input(is_busy && window_.pixel_size().area() != 0)) {
                press(key);
            }
            ImGui::NewFrame();
            follow_mouse();
            if (controls_.shows_panel) {
                show_panel(controls_, device_, scene_, last_frame_);
            }
            ImGui::Render();
            change_backend();
            draw_or_recover();
        }
    }

    void print_json() const {
        Json::object({{"frames", frames_}, {"backends", backends_}, {"degraded", device_.info().degraded != 0}})
            .print();
    }

private:
    void press(int key) {
        if (key == GLFW_KEY_ESCAPE || key == GLFW_KEY_Q) {
            is_closing_ = true;
        } else if (key == GLFW_KEY_TAB) {
            controls_.shows_panel = !controls_.shows_panel;
        } else if (key == GLFW_KEY_SPACE) {
            controls_.is_playing = !controls_.is_playing;
        } else if (key == GLFW_KEY_A && !scene_.animations.empty()) {
            controls_.animation = (controls_.animation + 1) % scene_.animations.size();
            controls_.seconds = 0;
        } else if (key == GLFW_KEY_F && size_.area() != 0) {
            orbit_ = Orbit(scene_, size_.aspect());
        } else if (key == GLFW_KEY_B && !drawing_backends().empty()) {
            const std::vector<std::string>& names = drawing_backends();
            const auto next = std::ranges::upper_bound(names, last_tried_);
            controls_.wanted_backend = next != names.end() ? *next : names.front();
        }
    }

    void follow_mouse() {
        const ImGuiIO& io = ImGui::GetIO();
        if (io.WantCaptureMouse) {
            return;
        }
        const auto is_held = [&](ImGuiMouseButton button) {
            return io.MouseDown[button] && !ImGui::IsMouseClicked(button);
        };
        const glm::dvec2 drag = glm::vec2(io.MouseDelta.x, io.MouseDelta.y) / io.DisplaySize.y;
        if (is_held(ImGuiMouseButton_Left) && !io.KeyShift) {
            orbit_.turn(drag);
        } else if (is_held(ImGuiMouseButton_Left) || is_held(ImGuiMouseButton_Right) ||
                   is_held(ImGuiMouseButton_Middle)) {
            orbit_.pan(drag);
        }
        orbit_.zoom(io.MouseWheel);
    }

    // A backend that refuses leaves the old one drawing, and the key then passes it by.
    void change_backend() {
        if (controls_.wanted_backend.empty()) {
            return;
        }
        last_tried_ = std::exchange(controls_.wanted_backend, "");
        const double start = process_ms();
        try {
            device_.switch_backend(last_tried_.c_str());
            controls_.notice = fmt::format("Switched in {:.0f} ms.", process_ms() - start);
        } catch (const Error& error) {
            controls_.notice = error.what();
            print_warning(controls_.notice);
        }
    }

    void note_backend() {
        last_tried_ = device_.info().backend;
        backends_.emplace_back(last_tried_);
        controls_.frame_ms.clear();
        const std::string name = std::filesystem::path(options_.model).filename();
        window_.set_title(fmt::format("{} on {}", name.empty() ? "polygfx" : printable(name), last_tried_));
    }

    void draw_or_recover() {
        try {
            animate();
            draw();
            failed_frames_ = 0;
        } catch (const Error& error) {
            // With a further backend in the list, the next frame is drawn there.
            if (error.code() != PGFX_ERROR_DEVICE_LOST) {
                throw;
            }
            if (device_.info().forced != 0 || ++failed_frames_ > 8) {
                fail("the device was lost ({})", error.what());
            }
        }
        for (const BackendChange& change : device_.take_backend_changes()) {
            if (change.after_loss) {
                controls_.notice = fmt::format("{} was lost: {}", change.from, change.cause);
            }
            note_backend();
        }
    }

    void animate() {
        if (scene_.animations.empty()) {
            return;
        }
        const Animation& animation = scene_.animations[controls_.animation];
        if (controls_.is_playing && animation.duration > 0) {
            controls_.seconds =
                static_cast<float>(std::fmod(controls_.seconds + ImGui::GetIO().DeltaTime, animation.duration));
        }
        apply_pose(scene_, &animation, controls_.seconds);
        renderer_.set_pose(scene_);
    }

    void draw() {
        const Size window_size = window_.pixel_size();
        surface_.resize(window_size.width, window_size.height);
        Frame frame = device_.begin_frame();
        const SurfaceTexture picture = frame.acquire(surface_);
        if (!picture) {
            return;
        }
        const double start = process_ms();
        if (const Size size = {picture.width, picture.height}; size != size_) {
            buffers_ = PassBuffers(device_, size, format_, options_.samples);
            size_ = size;
        }
        renderer_.set_camera(orbit_.camera(size_.aspect()));
        imgui_.upload(*ImGui::GetDrawData());
        RenderPass pass = buffers_->begin_pass(frame, picture, {{0, 0, 0, 1}});
        renderer_.draw(pass);
        imgui_.draw(pass, *ImGui::GetDrawData());
        pass.end();
        device_.wait_frame(frame.end());

        ++frames_;
        last_frame_ = device_.statistics();
        device_.reset_statistics();
        if (controls_.frame_ms.size() == graphed_frames) {
            controls_.frame_ms.erase(controls_.frame_ms.begin());
        }
        controls_.frame_ms.push_back(static_cast<float>(process_ms() - start));
    }

    const Options& options_;
    Scene scene_;
    Window window_;
    Device device_;
    Surface surface_;
    pgfx_format format_;
    ScenePipelines pipelines_;
    SceneRenderer renderer_;
    ImGuiRenderer imgui_;
    Orbit orbit_;
    Controls controls_;
    Size size_;
    std::optional<PassBuffers> buffers_;
    pgfx_statistics last_frame_ = {};
    std::string last_tried_;
    std::vector<Json> backends_; // Each that has been in use, in order.
    uint32_t frames_ = 0;
    uint32_t failed_frames_ = 0; // In a row.
    bool is_closing_ = false;
};

void view(CommandLine& line) {
    Options options;
    line.text("MODEL", options.model, "A .gltf or .glb file (default: the built-in scene)");
    line.size(options.size);
    line.samples(options.samples);
    line.backend(options.backend);
    line.flag("--no-panel", options.no_panel, "Start with the panel hidden");
    line.flag("--no-vsync", options.no_vsync, "Draw without pause, as fast as the backend can");
    line.count("--frames", options.frames, UINT32_MAX, "Close after this many frames");
    line.allow_outside_files(options.allow_outside_files);
    line.json(options.json);
    line.parse();

    const GltfOptions reading = {
        .allow_outside_files = options.allow_outside_files, .warn = print_warning, .animations = true};
    Viewer viewer(options, options.model.empty() ? make_showcase() : read_gltf(options.model, reading));
    viewer.run();
    if (options.json) {
        viewer.print_json();
    }
}

} // namespace
} // namespace pgfx::tools

int main(int argc, char** argv) {
    using namespace pgfx::tools;
    return run_command({"view", "Show a glTF model, or the built-in scene, in a window", view},
                       {argv + std::min(argc, 1), argv + argc});
}
