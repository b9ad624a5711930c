// A window: the backend's own surface if it has one, else a texture that is read back and handed to a present module.
#pragma once

#include "device/device_lock.hpp"
#include "objects/resources.hpp"

struct pgfx_present;
struct pgfx_presenter;

namespace pgfx::frontend {

class Backend;
class Device;
class Frame;

// Needs the device's lock.
class Surface : public Object {
public:
    using Handle = pgfx_surface;
    static constexpr Kind kind = Kind::surface;

    struct Size {
        uint32_t width;
        uint32_t height;
    };

    // Each does nothing if it has been done. Closing needs the frames that used the window to be finished, or lost.
    void open_window(Device& device, Backend& backend);
    void close_window(const Backend& backend) noexcept;

    // Once the handle is destroyed: waits for its frames and closes the window, unless the open frame has acquired it.
    void release_window(Device& device, DeviceLock& lock);

    Size size(Device& device);

    // Null if the window is empty.
    const Texture* acquire(Device& device, Frame& frame);

    // As the frame that acquired it ends, its texture's handle goes stale.
    void withdraw_image(Device& device) noexcept;

    // After that frame has been ended: shows the picture, unless the backend does.
    void present(Device& device, DeviceLock& lock, uint64_t frame);

    pgfx_surface_desc desc{}; // Its size is the one last asked for.
    pgfx_format format = PGFX_FORMAT_NONE;
    bool minimised = false;

private:
    bool open_native(Backend& backend);
    void open_presenter(const Device& device, const Backend& backend);
    Texture& add_image(Device& device);
    Texture* acquire_native(Device& device);
    Texture& acquire_own(Device& device, Size size);
    void show(Device& device, const Texture& image);

    bool native_ = false;
    const pgfx_present* module_ = nullptr;
    pgfx_presenter* presenter_ = nullptr;

    // They are used again and again, so that a steady frame allocates nothing.
    std::vector<Ref<Texture>> images_;
    Texture* acquired_ = nullptr;
    uint64_t last_frame_ = 0;
};

} // namespace pgfx::frontend
