#include "backend.hpp"

#include "adapter.hpp"
#include "frame.hpp"

#include <polygfx/sdk/options.hpp>

namespace pgfx::opengl {
namespace {

Context open_context(const pgfx_open_desc& desc) {
    const sdk::Options options(desc);
    ContextDesc wanted{.debug = desc.driver_validation != 0};
    if (const auto version = options.choice("version", {"3.3", "4.5"})) {
        wanted.level = *version == 0 ? Level::gl33 : Level::gl45;
    }
    return open_adapter(options.text("adapter"), wanted);
}

} // namespace

std::vector<pgfx_adapter_info> Backend::list_adapters() {
    return sdk::DriverThread("polygfx-gl").call(find_adapters);
}

Backend::Backend(const pgfx_open_desc& desc)
    : log_(desc), messages_(desc.driver_validation != 0 ? std::make_unique<Messages>() : nullptr),
      queue_([&] { return open_context(desc); }, messages_.get(), objects_,
             std::chrono::milliseconds(desc.time_limit_ms)),
      device_(queue_.machine().device) {}

Backend::~Backend() {
    for (const std::string& message : take_validation_messages()) {
        log_.warning("driver_validation", {{"message", message.c_str()}});
    }
    queue_.drain(); // What is queued may still use members that go before the queue does.
}

std::vector<std::string> Backend::take_validation_messages() {
    if (!messages_) {
        return {};
    }
    queue_.drain();
    return messages_->take();
}

std::vector<sdk::Counter> Backend::read_counters() const {
    return {{"state_calls", device_.state.sent.value()},
            {"state_calls_skipped", device_.state.skipped.value()},
            {"framebuffers_made", queue_.machine().framebuffers.made()}};
}

void Backend::write_buffer(pgfx_buffer buffer, uint64_t offset, std::span<const std::byte> bytes) {
    Buffer& target = objects_.buffers[buffer];
    target.has_pending_write = true;
    queue_.post_write(bytes, [name = GLuint{target.name}, offset](Machine& machine, std::span<const std::byte> kept) {
        machine.transfers.write(name, offset, kept);
    });
}

void Backend::read_buffer(pgfx_buffer buffer, uint64_t offset, std::span<std::byte> bytes) {
    Buffer& source = objects_.buffers[buffer];
    if (source.mapping != nullptr && !source.has_pending_write) {
        std::memcpy(bytes.data(), source.mapping + offset, bytes.size());
        return;
    }
    queue_.read([&](Machine& machine) {
        machine.transfers.read(source.name, offset, bytes);
        machine.device.check("reading a buffer");
    });
    source.has_pending_write = false;
}

void Backend::write_texture(pgfx_texture texture, const pgfx_texture_region& region, const pgfx_data_layout& layout,
                            std::span<const std::byte> bytes) {
    queue_.post_write(bytes, [target = &objects_.textures[texture], region, layout](Machine& machine,
                                                                                    std::span<const std::byte> kept) {
        machine.transfers.write(*target, region, {kept.data(), sdk::footprint(target->desc.format, region, layout)});
    });
}

void Backend::read_texture(pgfx_texture texture, const pgfx_texture_region& region, const pgfx_data_layout& layout,
                           std::span<std::byte> bytes) {
    Texture& source = objects_.textures[texture];
    queue_.read([&](Machine& machine) {
        machine.transfers.read(source, region, {bytes.data(), sdk::footprint(source.desc.format, region, layout)});
        machine.transfers.trim();
        machine.device.check("reading a texture");
    });
}

void Backend::end_frame(uint64_t frame, const pgfx_command_list& list) {
    queue_.post("running a frame", [list](Machine& machine) { run_frame(machine, list); });
    for (Surface* surface : acquired_surfaces_) {
        surface->present();
    }
    acquired_surfaces_.clear();
    queue_.end_frame(frame);
}

void Backend::create_bind_group_layout(pgfx_bind_group_layout layout, const pgfx_bind_group_layout_desc& desc) {
    objects_.layouts.emplace(layout, desc);
}

void Backend::create_bind_group(pgfx_bind_group group, const pgfx_bind_group_desc& desc) {
    objects_.groups.emplace(group, objects_, desc);
}

void Backend::create_shader_module(pgfx_shader_module module, const pgfx_shader_module_desc& desc) {
    const auto words = sdk::words(desc);
    objects_.modules.emplace(module, words.begin(), words.end());
}

template <class Handle, class Object, class Desc>
void Backend::link(Table<Handle, Object>& table, Handle handle, const Desc& desc) {
    try {
        table.emplace(handle, device_, linker(), objects_, desc);
    } catch (const sdk::Error& error) {
        if (error.result() == PGFX_ERROR_DEVICE_LOST) { // The queue must stop before a loss is reported.
            queue_.call([&](Machine&) { throw error; });
        }
        throw;
    }
}

void Backend::create_render_pipeline(pgfx_render_pipeline pipeline, const pgfx_render_pipeline_desc& desc) {
    link(objects_.render_pipelines, pipeline, desc);
}

void Backend::create_compute_pipeline(pgfx_compute_pipeline pipeline, const pgfx_compute_pipeline_desc& desc) {
    const ShaderStage stages[] = {{PGFX_STAGE_COMPUTE, desc.compute}};
    link(objects_.compute_pipelines, pipeline, ProgramDesc{stages, desc.layouts, 1, desc.label});
}

// To a window that EGL can't draw to, the frontend presents by other means.
void Backend::create_surface(pgfx_surface surface, const pgfx_surface_desc& desc) {
    if (desc.system == PGFX_WINDOW_KMS) {
        throw sdk::Error(PGFX_ERROR_UNSUPPORTED, "unsupported_window",
                         "the OpenGL backend presents only to X11 and Wayland");
    }
    try {
        surfaces_.emplace(surface, queue_, messages_.get(), desc);
    } catch (const sdk::Error& error) {
        if (error.reason() == std::string_view("surface_lost")) {
            throw;
        }
        log_.warning("egl_window_failed", {{"reason", error.reason()}, {"message", error.what()}});
        throw sdk::Error(PGFX_ERROR_UNSUPPORTED, error.reason(), error.what());
    }
}

std::optional<sdk::Extent> Backend::acquire_surface_texture(pgfx_surface surface, pgfx_texture texture) {
    acquired_surfaces_.reserve(acquired_surfaces_.size() + 1);
    Texture* image = surfaces_[surface].acquire();
    if (image == nullptr) {
        return std::nullopt;
    }
    objects_.textures.lend(texture, *image);
    acquired_surfaces_.push_back(&surfaces_[surface]);
    return sdk::level_extent(image->desc, 0);
}

Linker& Backend::linker() {
    const std::lock_guard lock(linker_mutex_);
    if (!linker_) {
        linker_.emplace(device_.context.sibling(), messages_.get());
    }
    return *linker_;
}

} // namespace pgfx::opengl
