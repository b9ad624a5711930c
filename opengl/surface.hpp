// A window that shows a device's pictures.
#pragma once

#include "queue.hpp"
#include "window.hpp"

namespace pgfx::opengl {

// An EGL context can draw only to windows of its own display, and a device opens before any window is known. So frames
// draw to a texture, and each surface has a context and a thread of its own, which get the picture through the host's
// memory and flip it into the window.
class Surface {
public:
    Surface(Queue& queue, Messages* messages, const pgfx_surface_desc& desc);
    ~Surface();

    [[nodiscard]] pgfx_format format() const { return format_; }
    // Notes the size that the program wants, and gives that of the next texture.
    sdk::Extent resize(sdk::Extent wanted);
    // Null while the window is empty. The texture lasts until the jobs that are posted before the next call have run.
    Texture* acquire();
    // Shows that texture after the jobs posted so far.
    void present();

private:
    class Presenter;

    Queue& queue_;
    const pgfx_format format_;
    sdk::Extent wanted_;
    std::unique_ptr<Window> window_;
    std::unique_ptr<Texture> texture_;
    std::vector<std::byte> pixels_; // The device's thread fills it while ours is idle.
    std::unique_ptr<Presenter> presenter_;
    std::mutex mutex_;
    std::exception_ptr failure_; // Of the last picture. It fails the next acquire, not the frame.
    sdk::DriverThread thread_{"polygfx-gl-show"};
    ExitGuard exit_guard_{[this] { thread_.drain(); }};
};

} // namespace pgfx::opengl
