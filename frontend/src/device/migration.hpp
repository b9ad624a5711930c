// Moves a device's objects and their contents to another backend, all or nothing.
#pragma once

#include "device/device.hpp"

namespace pgfx::frontend {

class ContentMover;
class Surface;

// The calling thread has the device to itself, with its lock held and no frame open.
class Migration {
public:
    // Lets the old backend's frames finish, or gives them up if it is lost.
    explicit Migration(Device& device);

    // Makes `next` the device's backend. If it throws, the old one is as it was, and another may be tried.
    void move_to(std::unique_ptr<Backend> next, bool has_next);

    // Once it has moved, and the lock is free: makes again the mipmaps that a loss took.
    void regenerate_mipmaps();

private:
    void check_needs(const Backend& next) const;
    void rebuild(Backend& next);
    void move_contents(ContentMover& mover);
    void open_window(Surface& surface, Backend& next);
    void move_surfaces(Backend& next);
    void roll_back(const Backend& next) noexcept;
    BackendChange describe_change(const Backend& next) const;
    void commit(std::unique_ptr<Backend> next, bool keeps_copies, uint64_t frames_used) noexcept;

    Device& device_;
    std::vector<Ref<Object>> objects_; // Each after those that it is built on.
    std::vector<Object*> rebuilt_;
};

} // namespace pgfx::frontend
