// What the present modules share: the table of present.h made from a class, and the ownership of shared memory.
#pragma once

#include <polygfx/present.h>
#include <polygfx/sdk/backend.hpp>
#include <polygfx/sdk/posix.hpp>

#include <sys/mman.h>
#include <unistd.h>

#include <chrono>
#include <optional>
#include <utility>

namespace pgfx::present {

using Clock = std::chrono::steady_clock;

inline constexpr uint32_t texel_bytes = 4;

[[noreturn]] inline void unavailable(const char* reason, const std::string& message) {
    throw sdk::Error(PGFX_ERROR_UNAVAILABLE, reason, message);
}

[[noreturn]] inline void surface_lost(const std::string& message) {
    unavailable("surface_lost", message);
}

// "`what`: " and the text of errno.
inline std::string with_errno(const std::string& what) {
    return what + ": " + sdk::errno_text();
}

// Owns what a C library's function releases.
template <auto Release>
struct Releaser {
    void operator()(auto* object) const { Release(object); }
};
template <class Object, auto Release>
using Owned = std::unique_ptr<Object, Releaser<Release>>;

// Memory of that size that another process can map.
inline sdk::Descriptor shared_memory(size_t size) {
    sdk::Descriptor file(memfd_create("polygfx", MFD_CLOEXEC));
    if (!file || ftruncate(file.get(), static_cast<off_t>(size)) != 0) {
        throw sdk::Error(PGFX_ERROR_OUT_OF_MEMORY, "out_of_memory", with_errno("no shared memory for the picture"));
    }
    return file;
}

class Mapping {
public:
    Mapping(int file, size_t size, uint64_t offset = 0)
        : address_(mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED, file, static_cast<off_t>(offset))),
          size_(size) {
        if (address_ == MAP_FAILED) {
            throw sdk::Error(PGFX_ERROR_OUT_OF_MEMORY, "out_of_memory", with_errno("the picture can't be mapped"));
        }
    }

    Mapping(const Mapping&) = delete;
    Mapping& operator=(const Mapping&) = delete;
    ~Mapping() { munmap(address_, size_); }

    [[nodiscard]] void* address() const { return address_; }
    [[nodiscard]] size_t size() const { return size_; }

private:
    void* address_;
    size_t size_;
};

// The body of pgfx_present_entry, for a class with these:
//
//     explicit Presenter(const pgfx_surface_desc&);
//     sdk::Extent window_size(sdk::Extent wanted);
//     std::optional<pgfx_present_image> acquire(sdk::Extent);
//     void present();
//     static float refresh_rate(const pgfx_surface_desc&);
template <class Presenter>
class Module {
public:
    static const pgfx_present* entry(const pgfx_host* host) {
        static constexpr pgfx_present table{sizeof table, PGFX_ABI_VERSION, open,    close,
                                            window_size,  acquire,          present, refresh_rate};
        return sdk::negotiate(host, table);
    }

private:
    static Presenter& self(pgfx_presenter* presenter) { return *reinterpret_cast<Presenter*>(presenter); }
    static pgfx_result attempt(auto body) { return sdk::attempt(body, PGFX_ERROR_UNAVAILABLE); }

    static pgfx_result open(const pgfx_surface_desc* desc, size_t desc_size, pgfx_presenter** presenter) {
        return attempt(
            [&] { *presenter = reinterpret_cast<pgfx_presenter*>(new Presenter(sdk::widen(desc, desc_size))); });
    }

    static void close(pgfx_presenter* presenter) { delete &self(presenter); }

    static pgfx_result window_size(pgfx_presenter* presenter, uint32_t* width, uint32_t* height) {
        return attempt([&] {
            const sdk::Extent size = self(presenter).window_size({*width, *height});
            *width = size.width;
            *height = size.height;
        });
    }

    static pgfx_result acquire(pgfx_presenter* presenter, uint32_t width, uint32_t height, pgfx_present_image* image) {
        std::optional<pgfx_present_image> acquired;
        const pgfx_result result = attempt([&] { acquired = self(presenter).acquire({width, height}); });
        *image = acquired.value_or(pgfx_present_image{});
        return result == PGFX_OK && !acquired ? PGFX_NOT_READY : result;
    }

    static pgfx_result present(pgfx_presenter* presenter) {
        return attempt([&] { self(presenter).present(); });
    }

    static pgfx_result refresh_rate(const pgfx_surface_desc* desc, size_t desc_size, float* hertz) {
        return attempt([&] { *hertz = Presenter::refresh_rate(sdk::widen(desc, desc_size)); });
    }
};

} // namespace pgfx::present
