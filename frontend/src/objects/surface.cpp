#include "objects/surface.hpp"

#include "device/host.hpp"
#include "objects/creation.hpp"
#include "objects/region.hpp"

#include <polygfx/present.h>
#include <polygfx/surfaces.h>

#include <cmath>

namespace pgfx::frontend {
namespace {

// A window that fails leaves the device as it is.
void check_window(Backend& backend, pgfx_result result) {
    if (result == PGFX_ERROR_DEVICE_LOST || result == PGFX_ERROR_OUT_OF_MEMORY) {
        backend.check(result);
    } else if (result != PGFX_OK) {
        throw take_backend_report(ErrorId::surface_unavailable);
    }
}

void check_presenter(pgfx_result result) {
    if (result != PGFX_OK) {
        throw take_backend_report(result == PGFX_ERROR_OUT_OF_MEMORY ? ErrorId::out_of_memory
                                                                     : ErrorId::surface_unavailable);
    }
}

void swap_red_and_blue(const pgfx_present_image& picture, uint32_t width, uint32_t height) {
    for (uint32_t y = 0; y < height; ++y) {
        std::byte* texel = static_cast<std::byte*>(picture.pixels) + size_t{y} * picture.row_pitch;
        for (uint32_t x = 0; x < width; ++x, texel += 4) {
            std::swap(texel[0], texel[2]);
        }
    }
}

uint32_t refresh_millihertz(const Device& device, const pgfx_surface_desc& desc) {
    float hertz = 0;
    try {
        check_presenter(
            load_present_module(device.settings.folders, desc.system).refresh_rate(&desc, sizeof desc, &hertz));
    } catch (const Refusal&) {
        return 0;
    }
    return hertz > 0 && hertz < 1e6F ? static_cast<uint32_t>(std::lround(hertz * 1000)) : 0;
}

// Waiting for memory lets go of the lock, so the second try checks the frame and the surface afresh.
const Texture* acquire_within_budget(DeviceVisit& visit, DeviceLock& lock, pgfx_frame handle, pgfx_surface surface) {
    Device& device = visit.device();
    const auto acquire = [&] {
        Frame& frame = enter_frame(visit, handle);
        return device.find<Surface>(surface)->acquire(device, frame);
    };
    try {
        return acquire();
    } catch (const Refusal& refusal) {
        if (refusal.id != ErrorId::over_budget) {
            throw;
        }
    }
    reclaim_from_ended_frames(device, lock);
    return acquire();
}

} // namespace

// Returns false if the backend can't show this window, or not in the format that the surface has had so far.
bool Surface::open_native(Backend& backend) {
    const pgfx_result result = backend.table().create_surface(backend.state(), {id}, &desc, sizeof desc);
    if (result == PGFX_ERROR_UNSUPPORTED) {
        take_backend_report(ErrorId::surface_unavailable);
        return false;
    }
    check_window(backend, result);
    const pgfx_format offered = backend.table().surface_format(backend.state(), {id});
    const bool usable = desc.srgb != 0 ? offered == PGFX_FORMAT_BGRA8_SRGB || offered == PGFX_FORMAT_RGBA8_SRGB
                                       : offered == PGFX_FORMAT_BGRA8_UNORM || offered == PGFX_FORMAT_RGBA8_UNORM;
    if (!usable || (format != PGFX_FORMAT_NONE && format != offered)) {
        backend.table().destroy_surface(backend.state(), {id});
        return false;
    }
    format = offered;
    return true;
}

void Surface::open_presenter(const Device& device, const Backend& backend) {
    const pgfx_format blue_first = desc.srgb != 0 ? PGFX_FORMAT_BGRA8_SRGB : PGFX_FORMAT_BGRA8_UNORM;
    const pgfx_format red_first = desc.srgb != 0 ? PGFX_FORMAT_RGBA8_SRGB : PGFX_FORMAT_RGBA8_UNORM;
    resolve_default(format, (backend.abilities(blue_first) & PGFX_CAN_ATTACH) != 0 ? blue_first : red_first);
    Checker(backend).require_ability(format, PGFX_CAN_COPY | PGFX_CAN_ATTACH);
    module_ = &load_present_module(device.settings.folders, desc.system);
    pgfx_presenter* opened = nullptr;
    check_presenter(module_->open(&desc, sizeof desc, &opened));
    presenter_ = opened;
}

void Surface::open_window(Device& device, Backend& backend) {
    if (native_ || presenter_ != nullptr) {
        return;
    }
    backend.require_alive();
    native_ = backend.has(PGFX_FEATURE_SURFACES) && open_native(backend);
    if (!native_) {
        open_presenter(device, backend);
    }
}

void Surface::close_window(const Backend& backend) noexcept {
    for (const Ref<Texture>& image : images_) {
        if (std::exchange(image->in_backend, false)) {
            backend.destroy(image->id);
        }
    }
    images_.clear();
    if (std::exchange(native_, false)) {
        backend.table().destroy_surface(backend.state(), {id});
    }
    if (presenter_ != nullptr) {
        module_->close(std::exchange(presenter_, nullptr));
    }
}

void Surface::release_window(Device& device, DeviceLock& lock) {
    if (acquired_ != nullptr) {
        return;
    }
    device.frames.outlast(lock, last_frame_);
    close_window(*device.backend);
}

Surface::Size Surface::size(Device& device) {
    Backend& backend = *device.backend;
    backend.require_alive();
    open_window(device, backend);
    Size size{desc.width, desc.height};
    if (minimised) {
        return {0, 0};
    }
    if (native_) {
        check_window(backend, backend.table().surface_size(backend.state(), {id}, &size.width, &size.height));
    } else {
        check_presenter(module_->window_size(presenter_, &size.width, &size.height));
    }
    return size.width != 0 && size.height != 0 ? size : Size{0, 0};
}

Texture& Surface::add_image(Device& device) {
    const Ref<Texture> image = device.objects.make_internal<Texture>(label_or_null());
    image->desc = {.depth = 1,
                   .layers = 1,
                   .levels = 1,
                   .samples = 1,
                   .dimension = PGFX_DIMENSION_2D,
                   .format = format,
                   .usage = PGFX_TEXTURE_ATTACHMENT,
                   .label = image->label_or_null()};
    image->start_undefined();
    return *images_.emplace_back(image);
}

Texture* Surface::acquire_native(Device& device) {
    Backend& backend = *device.backend;
    Texture* idle = nullptr;
    for (const Ref<Texture>& image : images_) {
        if (device.frames.is_finished(image->held_by_frame)) {
            idle = image.get();
            if (std::exchange(idle->in_backend, false)) {
                backend.destroy(idle->id);
            }
        }
    }
    Texture& image = idle != nullptr ? *idle : add_image(device);
    const pgfx_result result = backend.table().acquire_surface_texture(backend.state(), {id}, {image.id},
                                                                       &image.desc.width, &image.desc.height);
    if (result == PGFX_NOT_READY) {
        return nullptr;
    }
    check_window(backend, result);
    image.in_backend = true;
    return &image;
}

// One texture is enough, since it has been read back before the next frame draws in it.
Texture& Surface::acquire_own(Device& device, Size size) {
    if (!images_.empty() && images_[0]->in_backend && images_[0]->desc.width == size.width &&
        images_[0]->desc.height == size.height) {
        return *images_[0];
    }
    images_.clear();
    Texture& image = add_image(device);
    image.desc.width = size.width;
    image.desc.height = size.height;
    image.bytes = uint64_t{size.width} * size.height * pgfx_describe_format(format)->block_bytes;
    device.collect_locked(); // The last size makes room.
    try {
        device.memory.charge(image);
        create_in_backend(device, image);
    } catch (...) {
        images_.clear();
        throw;
    }
    return image;
}

const Texture* Surface::acquire(Device& device, Frame& frame) {
    if (acquired_ != nullptr) {
        return acquired_;
    }
    const Size next = size(device);
    if (next.width == 0) {
        return nullptr;
    }
    Checker(*device.backend)
        .require_limit(std::max(next.width, next.height), Limit::texture_size, "the window's longer side");
    frame.make_room_for_window();
    acquired_ = native_ ? acquire_native(device) : &acquire_own(device, next);
    if (acquired_ != nullptr) {
        acquired_->start_undefined();
        frame.add_window(*this, *acquired_);
        device.objects.publish(*acquired_);
        last_frame_ = frame.number();
    }
    return acquired_;
}

void Surface::withdraw_image(Device& device) noexcept {
    device.objects.withdraw(*std::exchange(acquired_, nullptr));
}

void Surface::show(Device& device, const Texture& image) {
    pgfx_present_image picture{};
    const pgfx_result result = module_->acquire(presenter_, image.desc.width, image.desc.height, &picture);
    if (result == PGFX_NOT_READY) {
        return;
    }
    check_presenter(result);
    const Transfer transfer = resolve_transfer(image, {}, {picture.row_pitch});
    device.backend->call(&pgfx_backend::read_texture, pgfx_texture{image.id}, &transfer.region, &transfer.layout,
                         picture.pixels, transfer.bytes());
    if (pgfx_describe_format(format)->layout != PGFX_LAYOUT_BGRA) {
        swap_red_and_blue(picture, image.desc.width, image.desc.height);
    }
    check_presenter(module_->present(presenter_));
}

// The frame has been ended, so a window that has gone is no error here. The next acquire reports it.
void Surface::present(Device& device, DeviceLock& lock, uint64_t frame) {
    if (presenter_ == nullptr) {
        return;
    }
    device.frames.wait(lock, frame, PGFX_FOREVER);
    try {
        // Another thread may have closed the window meanwhile, acquired from it, or tried to at a new size.
        if (!images_.empty() && last_frame_ == frame) {
            show(device, *images_[0]);
        }
    } catch (const Refusal& refusal) {
        device.backend->require_alive();
        device.log->emit(PGFX_LOG_DEBUG, "present_failed",
                         {{"surface", label.c_str()}, {"message", refusal.message.c_str()}});
    }
}

void build(Device& device, Surface& surface) {
    pgfx_surface_desc& desc = surface.desc;
    require_reserved(desc.reserved, "pgfx_surface_desc");
    resolve_enum(desc.system, PGFX_WINDOW_NONE, PGFX_WINDOW_KMS, "system");
    require_range(desc.system, PGFX_WINDOW_XLIB, PGFX_WINDOW_KMS, "`system`");
    resolve_enum(desc.present_mode, PGFX_PRESENT_FIFO, PGFX_PRESENT_IMMEDIATE, "present_mode");
    resolve_bool(desc.srgb);
    if (desc.system != PGFX_WINDOW_KMS && (desc.display == nullptr || desc.window == 0)) {
        refuse(ErrorId::surface_unavailable, "there is no {}", desc.display == nullptr ? "display" : "window");
    }
    checker_for(device, surface).require(PGFX_FEATURE_DRAW, "a surface");

    const DeviceLock lock(device.mutex);
    surface.open_window(device, *device.backend);
}

} // namespace pgfx::frontend

using namespace pgfx::frontend;

pgfx_result pgfx_create_surface_sized(pgfx_device device, const pgfx_surface_desc* desc, size_t desc_size,
                                      pgfx_surface* created) {
    return create_call<Surface>("create_surface", device, desc, desc_size, created);
}

pgfx_result pgfx_get_surface_info_sized(pgfx_device handle, pgfx_surface surface, pgfx_surface_info* info,
                                        size_t info_size) {
    return device_call("get_surface_info", handle, [&](Device& device) {
        const Ref<Surface> found = device.find<Surface>(surface);
        DeviceLock lock(device.mutex);
        const Surface::Size size = found->size(device);
        const pgfx_surface_desc desc = found->desc;
        lock.unlock();
        write_output(info, info_size, {found->format, size.width, size.height, refresh_millihertz(device, desc)},
                     "info");
    });
}

pgfx_result pgfx_resize_surface(pgfx_device handle, pgfx_surface surface, uint32_t width, uint32_t height) {
    return device_call("resize_surface", handle, [&](Device& device) {
        const Ref<Surface> found = device.find<Surface>(surface);
        const DeviceLock lock(device.mutex);
        found->minimised = width == 0 || height == 0;
        if (!found->minimised) {
            found->desc.width = width;
            found->desc.height = height;
        }
    });
}

pgfx_result pgfx_acquire_surface_texture(pgfx_frame handle, pgfx_surface surface, pgfx_texture* texture,
                                         uint32_t* width, uint32_t* height) {
    return guarded("acquire_surface_texture", [&] {
        DeviceCall visit(handle.id, Kind::frame);
        require_pointer(texture, "texture");
        DeviceLock lock(visit.device().mutex);
        const Texture* image = acquire_within_budget(visit, lock, handle, surface);
        *texture = {image != nullptr ? image->id : 0};
        if (width != nullptr) {
            *width = image != nullptr ? image->desc.width : 0;
        }
        if (height != nullptr) {
            *height = image != nullptr ? image->desc.height : 0;
        }
        return image != nullptr ? PGFX_OK : PGFX_NOT_READY;
    });
}
