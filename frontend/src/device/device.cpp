#include "device/device.hpp"

#include "core/arguments.hpp"
#include "core/formats.hpp"
#include "core/text.hpp"
#include "encoder/encoder.hpp"
#include "frame/mipmap_drawer.hpp"
#include "frame/recovery_copies.hpp"
#include "objects/surface.hpp"

#include <cstdio>

namespace pgfx::frontend {
namespace {

void resolve(pgfx_device_desc& desc) {
    if (*or_empty(desc.backend) == '\0') {
        desc.backend = secure_getenv("POLYGFX_BACKEND"); // It may be a path, so a set-uid process ignores it.
    }
    if (*or_empty(desc.backend) == '\0') {
        desc.backend = "auto";
    }
    resolve_enum(desc.log_level, PGFX_LOG_DEFAULT, PGFX_LOG_OFF, "log_level");
    require_known_flags(desc.required_features, PGFX_FEATURE_ALL, "required_features");
    resolve_default(desc.frames_in_flight, 2);
    require_range(desc.frames_in_flight, 1, PGFX_MAX_FRAMES_IN_FLIGHT, "`frames_in_flight`");
    require_reserved(desc.reserved, "pgfx_device_desc");
    resolve_default(desc.frame_bytes, default_frame_bytes);
    desc.frame_bytes = std::min<uint64_t>(desc.frame_bytes, INT64_MAX);
    resolve_default(desc.time_limit_ms, default_time_limit_ms);
    desc.application = or_empty(desc.application);
}

uint64_t open_device(pgfx_device_desc desc) {
    const pgfx_log_level level = desc.log_level <= PGFX_LOG_OFF ? desc.log_level : PGFX_LOG_DEFAULT;
    const auto log = std::make_shared<Log>(level, desc.log_callback, desc.log_user);
    const auto log_failure = [&](const char* reason, const char* message) {
        log->emit(PGFX_LOG_ERROR, "open_failed", {{"backend", desc.backend}, {"reason", reason}, {"message", message}});
    };
    try {
        resolve(desc);
        auto* device = new Device(desc, log); // The directory owns it.
        const pgfx_adapter_info& adapter = device->backend->adapter();
        log->emit(PGFX_LOG_INFO, "device_opened",
                  {{"backend", device->backend->name()}, {"adapter", adapter.name}, {"driver", adapter.driver}});
        const uint64_t handle = device->handle;
        device->entry.publish(*device, handle);
        return handle;
    } catch (const Refusal& refusal) {
        log_failure(refusal.reason.empty() ? error_name(refusal.id) : refusal.reason.c_str(), refusal.message.c_str());
        throw;
    } catch (const std::bad_alloc&) {
        log_failure(error_name(ErrorId::out_of_memory), "the host is out of memory");
        throw;
    }
}

// What a backend calls back with under the lock, kept so that the program can be called back without it.
struct Gathered {
    void add(const char* text, uint64_t value) noexcept {
        try {
            items.emplace_back(printable(or_empty(text), 8192), value);
        } catch (const std::bad_alloc&) {
            complete = false;
        }
    }

    void require_complete() const {
        if (!complete) {
            throw std::bad_alloc();
        }
    }

    std::vector<std::pair<std::string, uint64_t>> items;
    bool complete = true;
};

} // namespace

Device::Device(const pgfx_device_desc& desc, std::shared_ptr<Log> its_log)
    : handle(entry.new_handle(Kind::device)), log(std::move(its_log)), settings(desc, *log),
      frame_bytes(desc.frame_bytes), no_recovery_copies(desc.no_recovery_copies != 0),
      policy(std::make_unique<BackendPolicy>(settings, *log, desc.backend)),
      objects(entry.index(), entry.spent_generations()), mutex(*log), frames(*this, desc.frames_in_flight),
      mipmap_drawer(std::make_unique<MipmapDrawer>(*this)), memory(desc.memory_budget) {
    policy->open_next([&](std::unique_ptr<Backend> opened, bool has_next) {
        backend = std::move(opened);
        memory.set_adapter(backend->adapter().kind);
        keeps_copies = has_next && !no_recovery_copies;
    });
}

Device::~Device() {
    bundle_encoders.clear();
    frames.shut_down();
    mipmap_drawer.reset();
    objects.withdraw_all([&](const Object& object) {
        if (!object.internal) {
            log->emit(PGFX_LOG_WARNING, "object_leaked",
                      {{"kind", kind_name(kind_of(object.id))}, {"label", object.label.c_str()}});
        }
    });
    collect();
    entry.spend_generations(objects.spent_generations());
}

void Device::collect() noexcept {
    if (objects.has_unused()) {
        const DeviceLock lock(mutex);
        collect_locked();
    }
}

void Device::collect_locked() noexcept {
    objects.collect([&](Object& object) {
        const Kind kind = kind_of(object.id);
        if (kind == Kind::surface) {
            static_cast<Surface&>(object).close_window(*backend);
        } else if (kind == Kind::buffer || kind == Kind::texture) {
            drop_copies(*this, static_cast<Resource&>(object));
        }
        if (object.in_backend) {
            backend->destroy(object.id);
        }
        memory.refund(object);
    });
}

Frame& enter_frame(DeviceVisit& visit, pgfx_frame frame) {
    Device& device = visit.device();
    Frame& open = device.frames.find(frame);
    device.backend->require_alive();
    device.frames.require_no_pass();
    visit.owner = device.frames.enter(frame);
    return open;
}

pgfx_result run_device_call(const char* call, pgfx_device device, pgfx_result (*run)(const void* body, Device& device),
                            const void* body) noexcept {
    return guarded(call, [&] {
        DeviceCall visit(device.id, Kind::device);
        if (visit.device().backend->lost()) {
            recover(visit);
        }
        while (true) {
            try {
                return run(body, visit.device());
            } catch (const Refusal& refusal) {
                if (refusal.id != ErrorId::device_lost || !visit.device().backend->lost() || !recover(visit)) {
                    throw;
                }
            }
        }
    });
}

} // namespace pgfx::frontend

using namespace pgfx::frontend;

pgfx_result pgfx_open_device_sized(const pgfx_device_desc* desc, size_t desc_size, pgfx_device* device) {
    return guarded("open_device", [&] {
        require_pointer(device, "device");
        *device = {open_device(read_desc(desc, desc_size))};
    });
}

pgfx_result pgfx_close_device(pgfx_device device) {
    return guarded("close_device", [&] {
        if (kind_of(device.id) == Kind::owner) {
            const DeviceCall call(device.id, Kind::device);
            drop_owner(call.device(), device.id);
        } else {
            delete withdraw_device(device.id);
        }
    });
}

pgfx_result pgfx_get_device_info_sized(pgfx_device handle, pgfx_device_info* info, size_t info_size) {
    return device_call("get_device_info", handle, [&](Device& device) {
        pgfx_device_info result{.adapter = device.backend->adapter(),
                                .frames_in_flight = device.frames.depth(),
                                .lost = device.backend->lost(),
                                .forced = device.policy->forced(),
                                .degraded = device.degraded};
        std::snprintf(result.backend, sizeof result.backend, "%s", device.backend->name());
        write_output(info, info_size, result, "info");
    });
}

pgfx_result pgfx_get_format_abilities(pgfx_device handle, pgfx_format format, pgfx_format_abilities* abilities) {
    return device_call("get_format_abilities", handle, [&](Device& device) {
        require_pointer(abilities, "abilities");
        require_known(format);
        *abilities = device.backend->abilities(format);
    });
}

pgfx_result pgfx_take_validation_messages(pgfx_device handle, pgfx_text_callback callback, void* user) {
    return device_call("take_validation_messages", handle, [&](Device& device) {
        require_pointer(callback, "callback");
        if (!device.settings.driver_validation) {
            refuse(ErrorId::validation_off, "the device was opened without `driver_validation`");
        }
        Gathered messages;
        if (const auto take = device.backend->table().take_validation_messages) {
            const DeviceLock lock(device.mutex);
            const auto add = [](void* into, const char* text) { static_cast<Gathered*>(into)->add(text, 0); };
            take(device.backend->state(), add, &messages);
        }
        for (const auto& message : messages.items) {
            callback(user, message.first.c_str());
        }
        messages.require_complete();
    });
}

pgfx_result pgfx_read_counters(pgfx_device handle, pgfx_counter_callback callback, void* user) {
    return device_call("read_counters", handle, [&](Device& device) {
        require_pointer(callback, "callback");
        Gathered counters;
        if (const auto read = device.backend->table().read_counters) {
            const DeviceLock lock(device.mutex);
            const auto add = [](void* into, const char* name, uint64_t value) {
                static_cast<Gathered*>(into)->add(name, value);
            };
            read(device.backend->state(), add, &counters);
        }
        counters.require_complete();
        for (const auto& [name, value] : counters.items) {
            callback(user, name.c_str(), value);
        }
    });
}

pgfx_result pgfx_find_extension(pgfx_device handle, const char* name, const void** table) {
    return device_call("find_extension", handle, [&](Device& device) {
        require_pointer(name, "name");
        require_pointer(table, "table");
        const Backend& backend = *device.backend;
        const DeviceLock lock(device.mutex);
        const auto find = backend.table().find_extension;
        const void* found = find != nullptr ? find(backend.state(), name) : nullptr;
        if (found == nullptr) {
            refuse(ErrorId::unknown_extension, "the backend {} has no extension {}", backend.name(), quote(name));
        }
        *table = found;
    });
}
