#include "desktops.hpp"

#include "scratch_folder.hpp"

#include <polygfx/glfw.hpp>

#include <png.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>
#include <xcb/xcb.h>
#include <xdg-shell.h>

#include <csignal>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <optional>
#include <thread>
#include <utility>

namespace windows {
namespace {

using namespace std::chrono_literals;

void require(bool condition, const std::string& failure) {
    if (!condition) {
        throw std::runtime_error(failure);
    }
}

// A program that runs in a folder, and writes its output and errors to files there.
class Process {
public:
    Process(const ScratchFolder& folder, std::vector<const char*> arguments) : name_(arguments[0]) {
        const std::string place = folder.path("");
        arguments.push_back(nullptr);
        std::fflush(nullptr);
        id_ = fork();
        require(id_ >= 0, "can't start " + name_);
        if (id_ == 0) {
            prctl(PR_SET_PDEATHSIG, SIGTERM);
            if (chdir(place.c_str()) == 0 && std::freopen("output", "a", stdout) &&
                std::freopen("errors", "a", stderr)) {
                execvp(arguments[0], const_cast<char**>(arguments.data()));
            }
            _exit(127);
        }
    }

    ~Process() {
        if (id_ != 0) {
            kill(id_, SIGTERM);
            wait();
        }
    }

    bool wait() {
        int status = 0;
        waitpid(std::exchange(id_, 0), &status, 0);
        return status == 0;
    }

    template <class Condition>
    void wait_until(Condition is_ready) {
        for (int tries = 0; !is_ready(); ++tries) {
            id_ = waitpid(id_, nullptr, WNOHANG) == 0 ? id_ : 0;
            require(id_ != 0 && tries < 6000, name_ + " did not start; is it installed?");
            std::this_thread::sleep_for(10ms);
        }
    }

private:
    std::string name_;
    pid_t id_;
};

void forget_displays() {
    for (const char* name : {"DISPLAY", "WAYLAND_DISPLAY", "WAYLAND_SOCKET"}) {
        unsetenv(name);
    }
}

class XcbWindow : public Window {
public:
    XcbWindow(xcb_connection_t* connection, xcb_window_t root, int16_t x, uint32_t width, uint32_t height)
        : connection_(connection), id_(xcb_generate_id(connection)), width_(width), height_(height) {
        xcb_create_window(connection, XCB_COPY_FROM_PARENT, id_, root, x, 10, width, height, 0,
                          XCB_WINDOW_CLASS_INPUT_OUTPUT, XCB_COPY_FROM_PARENT, 0, nullptr);
        finish(xcb_map_window_checked(connection, id_));
    }

    ~XcbWindow() override { XcbWindow::close(); }

    [[nodiscard]] pgfx_surface_desc desc() const override {
        return {.system = PGFX_WINDOW_XCB, .display = connection_, .window = id_, .width = width_, .height = height_};
    }

    void resize(const pgfx::Surface& surface, uint32_t width, uint32_t height) override {
        const uint32_t size[] = {width, height};
        finish(
            xcb_configure_window_checked(connection_, id_, XCB_CONFIG_WINDOW_WIDTH | XCB_CONFIG_WINDOW_HEIGHT, size));
        surface.resize(width, height);
    }

    void close() override { finish(xcb_destroy_window_checked(connection_, id_)); }

private:
    void finish(xcb_void_cookie_t request) { std::free(xcb_request_check(connection_, request)); }

    xcb_connection_t* connection_;
    xcb_window_t id_;
    uint32_t width_;
    uint32_t height_;
};

class GlfwWindow : public Window {
public:
    GlfwWindow(int x, uint32_t width, uint32_t height) {
        glfwWindowHint(GLFW_CLIENT_API, GLFW_NO_API);
        window_ = glfwCreateWindow(width, height, "polygfx", nullptr, nullptr);
        require(window_ != nullptr, "GLFW can't open a window");
        glfwSetWindowPos(window_, x, 10);
    }

    ~GlfwWindow() override { GlfwWindow::close(); }

    [[nodiscard]] pgfx_surface_desc desc() const override { return pgfx::glfw::surface_desc(window_); }

    void resize(const pgfx::Surface& surface, uint32_t width, uint32_t height) override {
        glfwSetWindowSize(window_, width, height);
        glfwPollEvents();
        pgfx::glfw::resize(surface, window_);
    }

    void close() override { glfwDestroyWindow(std::exchange(window_, nullptr)); }

private:
    GLFWwindow* window_;
};

class Xvfb : public Desktop {
public:
    explicit Xvfb(System system)
        : uses_glfw_(system == System::glfw_on_xlib),
          server_(folder_,
                  {"Xvfb", "-displayfd", "1", "-screen", "0", "400x200x24", "-br", "-nolisten", "tcp", "-noreset",
                   system == System::xcb_without_shared_memory ? "-extension" : "+extension", "MIT-SHM"}) {
        std::string number;
        server_.wait_until([&] { return std::getline(std::ifstream(folder_.path("output")), number).good(); });
        forget_displays();
        setenv("DISPLAY", (":" + number).c_str(), 1);
        connection_ = xcb_connect(nullptr, nullptr);
        require(xcb_connection_has_error(connection_) == 0, "can't connect to Xvfb");
        screen_ = xcb_setup_roots_iterator(xcb_get_setup(connection_)).data;
        require(!uses_glfw_ || glfwInit() != 0, "GLFW can't connect to Xvfb");
    }

    ~Xvfb() override {
        glfwTerminate();
        xcb_disconnect(connection_);
        forget_displays();
    }

    std::unique_ptr<Window> open_window(uint32_t width, uint32_t height) override {
        const int16_t x = std::exchange(next_x_, next_x_ + 150);
        if (uses_glfw_) {
            return std::make_unique<GlfwWindow>(x, width, height);
        }
        return std::make_unique<XcbWindow>(connection_, screen_->root, x, width, height);
    }

    Screenshot screenshot() override {
        const auto request = xcb_get_image(connection_, XCB_IMAGE_FORMAT_Z_PIXMAP, screen_->root, 0, 0,
                                           screen_->width_in_pixels, screen_->height_in_pixels, UINT32_MAX);
        xcb_get_image_reply_t* image = xcb_get_image_reply(connection_, request, nullptr);
        require(image != nullptr, "Xvfb gave no screenshot");
        Screenshot shot{screen_->width_in_pixels};
        shot.pixels.resize(xcb_get_image_data_length(image) / 4);
        std::memcpy(shot.pixels.data(), xcb_get_image_data(image), shot.pixels.size() * 4);
        std::free(image);
        return shot;
    }

private:
    bool uses_glfw_;
    ScratchFolder folder_;
    Process server_;
    xcb_connection_t* connection_ = nullptr;
    const xcb_screen_t* screen_ = nullptr;
    int16_t next_x_ = 10;
};

class WaylandWindow : public Window {
public:
    WaylandWindow(wl_display* display, wl_compositor* compositor, xdg_wm_base* shell, uint32_t width, uint32_t height)
        : display_(display), surface_(wl_compositor_create_surface(compositor)),
          role_(xdg_wm_base_get_xdg_surface(shell, surface_)), toplevel_(xdg_surface_get_toplevel(role_)),
          width_(width), height_(height) {
        static constexpr xdg_surface_listener listener{[](void* configured, xdg_surface* role, uint32_t serial) {
            xdg_surface_ack_configure(role, serial);
            *static_cast<bool*>(configured) = true;
        }};
        xdg_surface_add_listener(role_, &listener, &configured_);
        xdg_toplevel_set_fullscreen(toplevel_, nullptr); // Weston then centres it, whatever its size, on black.
        wl_surface_commit(surface_);
        while (!configured_) {
            require(wl_display_dispatch(display) >= 0, "Weston did not configure the window");
        }
    }

    ~WaylandWindow() override {
        WaylandWindow::close();
        wl_surface_destroy(surface_);
        wl_display_roundtrip(display_);
    }

    [[nodiscard]] pgfx_surface_desc desc() const override {
        return {.system = PGFX_WINDOW_WAYLAND,
                .display = display_,
                .window = reinterpret_cast<uintptr_t>(surface_),
                .width = width_,
                .height = height_};
    }

    void resize(const pgfx::Surface& surface, uint32_t width, uint32_t height) override {
        surface.resize(width, height);
    }

    // The wl_surface is the program's own memory, which it must keep. The compositor's side goes, with the connection.
    void close() override {
        if (toplevel_ != nullptr) {
            xdg_toplevel_destroy(std::exchange(toplevel_, nullptr));
            xdg_surface_destroy(role_);
            shutdown(wl_display_get_fd(display_), SHUT_RDWR);
        }
    }

private:
    wl_display* display_;
    wl_surface* surface_;
    xdg_surface* role_;
    xdg_toplevel* toplevel_;
    uint32_t width_;
    uint32_t height_;
    bool configured_ = false;
};

class Weston : public Desktop {
public:
    Weston() {
        forget_displays();
        setenv("XDG_RUNTIME_DIR", folder_.path("").c_str(), 1);
        const std::string config =
            "--config=" + folder_.write("weston.ini", "[shell]\npanel-position=none\nstartup-animation=none\n"
                                                      "background-color=0xff000000\n[input-method]\npath=\n");
        // Screenshots need --debug.
        server_.emplace(folder_,
                        std::vector{"weston", "--backend=headless-backend.so", "--use-pixman", "--width=400",
                                    "--height=200", "--socket=test", "--idle-time=0", "--debug", config.c_str()});
        setenv("WAYLAND_DISPLAY", "test", 1);
        server_->wait_until([&] { return (display_ = wl_display_connect(nullptr)) != nullptr; });
        static constexpr wl_registry_listener listener{on_global, [](void*, wl_registry*, uint32_t) {}};
        wl_registry* registry = wl_display_get_registry(display_);
        wl_registry_add_listener(registry, &listener, this);
        wl_display_roundtrip(display_);
        wl_registry_destroy(registry);
        require(compositor_ != nullptr && shell_ != nullptr, "Weston offers no windows");
    }

    ~Weston() override {
        xdg_wm_base_destroy(shell_);
        wl_compositor_destroy(compositor_);
        wl_display_disconnect(display_);
        forget_displays();
    }

    std::unique_ptr<Window> open_window(uint32_t width, uint32_t height) override {
        return std::make_unique<WaylandWindow>(display_, compositor_, shell_, width, height);
    }

    Screenshot screenshot() override {
        const ScratchFolder folder;
        require(Process(folder, {"weston-screenshooter"}).wait(), "weston-screenshooter failed");
        png_image image{.version = PNG_IMAGE_VERSION};
        for (const auto& file : std::filesystem::directory_iterator(folder.path(""))) {
            if (file.path().extension() == ".png") {
                png_image_begin_read_from_file(&image, file.path().c_str());
            }
        }
        image.format = PNG_FORMAT_BGRA;
        Screenshot shot{image.width};
        shot.pixels.resize(size_t{image.width} * image.height);
        require(png_image_finish_read(&image, nullptr, shot.pixels.data(), 0, nullptr) != 0,
                "Weston gave no screenshot");
        return shot;
    }

private:
    static void on_global(void* user, wl_registry* registry, uint32_t name, const char* interface, uint32_t) {
        auto& self = *static_cast<Weston*>(user);
        if (std::string_view(interface) == wl_compositor_interface.name) {
            self.compositor_ =
                static_cast<wl_compositor*>(wl_registry_bind(registry, name, &wl_compositor_interface, 4));
        } else if (std::string_view(interface) == xdg_wm_base_interface.name) {
            self.shell_ = static_cast<xdg_wm_base*>(wl_registry_bind(registry, name, &xdg_wm_base_interface, 1));
        }
    }

    ScratchFolder folder_;
    std::optional<Process> server_;
    wl_display* display_ = nullptr;
    wl_compositor* compositor_ = nullptr;
    xdg_wm_base* shell_ = nullptr;
};

} // namespace

std::unique_ptr<Desktop> start_desktop(System system) {
    if (system == System::wayland) {
        return std::make_unique<Weston>();
    }
    return std::make_unique<Xvfb>(system);
}

} // namespace windows
