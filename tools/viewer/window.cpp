#include "viewer/window.hpp"

#include "support/failure.hpp"
#include "support/process.hpp"

#include <polygfx/glfw.hpp>

#include <imgui.h>

#include <algorithm>

namespace pgfx::tools {

Window::Window(Size size) {
    if (glfwInit() == GLFW_TRUE) {
        glfwWindowHint(GLFW_CLIENT_API, GLFW_NO_API);
        window_ =
            glfwCreateWindow(static_cast<int>(size.width), static_cast<int>(size.height), "polygfx", nullptr, nullptr);
    }
    if (window_ == nullptr) {
        const char* description = nullptr;
        glfwGetError(&description);
        const std::string cause = description != nullptr ? description : "no display";
        glfwTerminate();
        fail("a window can't be opened ({}); `polygfx render` needs none", cause);
    }
    ImGui::CreateContext();
    ImGui::GetIO().IniFilename = nullptr;

    glfwSetWindowUserPointer(window_, this);
    glfwSetKeyCallback(window_, [](GLFWwindow* window, int key, int /*scan_code*/, int action, int /*modifiers*/) {
        if (action == GLFW_PRESS) {
            of(window).keys_.push_back(key);
        }
    });
    glfwSetMouseButtonCallback(window_, [](GLFWwindow* window, int button, int action, int /*modifiers*/) {
        if (action == GLFW_PRESS && button <= GLFW_MOUSE_BUTTON_MIDDLE) {
            of(window).clicks_.at(button) = true;
        }
    });
    glfwSetScrollCallback(window_, [](GLFWwindow* /*window*/, double /*across*/, double up) {
        ImGui::GetIO().MouseWheel += static_cast<float>(up);
    });
}

Window::~Window() {
    ImGui::DestroyContext();
    glfwTerminate();
}

Window& Window::of(GLFWwindow* window) {
    return *static_cast<Window*>(glfwGetWindowUserPointer(window));
}

Surface Window::create_surface(const Device& device, pgfx_present_mode mode) const {
    return glfw::create_surface(device, window_, {.present_mode = mode, .srgb = true, .label = "window"});
}

std::vector<int> Window::take_input(bool is_busy) {
    if (is_busy) {
        glfwPollEvents();
    } else {
        glfwWaitEventsTimeout(0.25);
    }
    feed_imgui();
    return std::exchange(keys_, {});
}

void Window::feed_imgui() {
    ImGuiIO& io = ImGui::GetIO();
    int width = 0;
    int height = 0;
    glfwGetWindowSize(window_, &width, &height);
    const Size pixels = pixel_size();
    io.DisplaySize = {static_cast<float>(std::max(width, 1)), static_cast<float>(std::max(height, 1))};
    io.DisplayFramebufferScale = {static_cast<float>(pixels.width) / io.DisplaySize.x,
                                  static_cast<float>(pixels.height) / io.DisplaySize.y};
    double x = 0;
    double y = 0;
    glfwGetCursorPos(window_, &x, &y);
    io.MousePos = {static_cast<float>(x), static_cast<float>(y)};
    for (int button = 0; button <= GLFW_MOUSE_BUTTON_MIDDLE; ++button) {
        io.MouseDown[button] =
            std::exchange(clicks_.at(button), false) || glfwGetMouseButton(window_, button) == GLFW_PRESS;
    }
    io.KeyShift = glfwGetKey(window_, GLFW_KEY_LEFT_SHIFT) == GLFW_PRESS ||
                  glfwGetKey(window_, GLFW_KEY_RIGHT_SHIFT) == GLFW_PRESS;
    const double now = process_ms();
    io.DeltaTime = static_cast<float>(std::max(now - std::exchange(last_input_ms_, now), 1e-3) / 1000);
}

Size Window::pixel_size() const {
    int width = 0;
    int height = 0;
    glfwGetFramebufferSize(window_, &width, &height);
    const bool minimised = glfwGetWindowAttrib(window_, GLFW_ICONIFIED) == GLFW_TRUE;
    return minimised ? Size() : Size{static_cast<uint32_t>(width), static_cast<uint32_t>(height)};
}

void Window::set_title(const std::string& title) const {
    glfwSetWindowTitle(window_, title.c_str());
}

bool Window::should_close() const {
    return glfwWindowShouldClose(window_) == GLFW_TRUE;
}

} // namespace pgfx::tools
