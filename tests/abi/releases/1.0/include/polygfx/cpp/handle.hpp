// The ownership that every wrapper shares. Part of <polygfx/polygfx.hpp>.
#pragma once

#include <polygfx/cpp/error.hpp>

#include <utility>

namespace pgfx {

// Owns a handle that `Drop` releases: a device, a frame, a pass, or a bundle being recorded.
template <class Handle, pgfx_result (*Drop)(Handle)>
class Unique {
public:
    Unique() = default;
    // Takes over a handle from the C API.
    explicit Unique(Handle handle) noexcept : handle_(handle) {}
    Unique(Unique&& other) noexcept : handle_(other.release()) {}
    Unique& operator=(Unique&& other) noexcept {
        Unique taken(std::move(other));
        std::swap(handle_, taken.handle_);
        return *this;
    }
    ~Unique() { reset(); }

    operator Handle() const noexcept { return handle_; }
    [[nodiscard]] Handle handle() const noexcept { return handle_; }
    explicit operator bool() const noexcept { return handle_.id != 0; }

    // Gives up the handle, which the caller must now release.
    Handle release() noexcept { return std::exchange(handle_, Handle{}); }

    // Releases the handle now. A stale one is refused by the library, which is why the result does not matter.
    void reset() noexcept {
        if (handle_.id != 0) {
            Drop(release());
        }
    }

private:
    Handle handle_{};
};

// Owns an object of a device, which `Destroy` releases.
template <class Handle, pgfx_result (*Destroy)(pgfx_device, Handle)>
class Object {
public:
    Object() = default;
    // Takes over a handle from the C API.
    Object(pgfx_device device, Handle handle) noexcept : device_(device), handle_(handle) {}
    Object(Object&& other) noexcept : device_(other.device_), handle_(other.release()) {}
    Object& operator=(Object&& other) noexcept {
        Object taken(std::move(other));
        std::swap(device_, taken.device_);
        std::swap(handle_, taken.handle_);
        return *this;
    }
    ~Object() { reset(); }

    operator Handle() const noexcept { return handle_; }
    [[nodiscard]] Handle handle() const noexcept { return handle_; }
    [[nodiscard]] pgfx_device device() const noexcept { return device_; }
    explicit operator bool() const noexcept { return handle_.id != 0; }

    // Gives up the handle, which the caller must now destroy.
    Handle release() noexcept { return std::exchange(handle_, Handle{}); }

    // Destroys the object now. Once the device is closed the library refuses that, which does no harm.
    void reset() noexcept {
        if (handle_.id != 0) {
            Destroy(device_, release());
        }
    }

private:
    pgfx_device device_{};
    Handle handle_{};
};

} // namespace pgfx
