#pragma once

#include "image/image.hpp"

#include <polygfx/polygfx.hpp>

#include <array>
#include <memory>
#include <vector>

struct GLFWwindow;

namespace pgfx::tools {

// A GLFW window with the ImGui context that its mouse feeds. A process has one at most.
class Window {
public:
    // Fails at once if there is no display.
    explicit Window(Size size);
    Window(const Window&) = delete;
    Window& operator=(const Window&) = delete;
    ~Window();

    Surface create_surface(const Device& device, pgfx_present_mode mode) const;

    // Gives ImGui what has happened since the last call, and gives back GLFW's code for each key pressed. Unless
    // `is_busy`, it first waits a while for something to happen.
    std::vector<int> take_input(bool is_busy);

    Size pixel_size() const;
    void set_title(const std::string& title) const;
    bool should_close() const;

private:
    static Window& of(GLFWwindow* window);
    void feed_imgui();

    GLFWwindow* window_ = nullptr;
    std::vector<int> keys_;
    std::array<bool, 3> clicks_ = {}; // So that a press and its release within one frame still count.
    double last_input_ms_ = 0;
};

} // namespace pgfx::tools
