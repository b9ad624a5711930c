// Makes the function table of backend.h from a class, of which one object is one open device:
//
//     class MyBackend {
//     public:
//         static constexpr pgfx_option_info options[] = {{"threads", "How many threads draw."}};   // If it has any.
//         static std::vector<pgfx_adapter_info> list_adapters();                                   // Or any range.
//         explicit MyBackend(const pgfx_open_desc&);                       // open_device; the destructor closes it.
//         pgfx_adapter_info adapter() const;
//         pgfx_format_abilities format_abilities(pgfx_format) const;
//
//         void create_buffer(pgfx_buffer, const pgfx_buffer_desc&);        // Likewise for each kind of object.
//         void destroy_buffer(pgfx_buffer);
//         void write_buffer(pgfx_buffer, uint64_t offset, std::span<const std::byte>);
//         void read_buffer(pgfx_buffer, uint64_t offset, std::span<std::byte>);
//         void write_texture(pgfx_texture, const pgfx_texture_region&, const pgfx_data_layout&,
//                            std::span<const std::byte>);
//         void read_texture(pgfx_texture, const pgfx_texture_region&, const pgfx_data_layout&, std::span<std::byte>);
//
//         void begin_frame(uint64_t frame);
//         void end_frame(uint64_t frame, const pgfx_command_list&);        // Copy the struct to keep it.
//         bool wait_frame(uint64_t frame, uint64_t timeout_ns);            // False if the time ran out.
//
//         // The optional ones:
//         std::vector<std::string> take_validation_messages();
//         std::vector<sdk::Counter> read_counters();                       // Or any range.
//         const void* find_extension(std::string_view name);
//         void generate_mipmaps(pgfx_texture);
//         void create_render_bundle(pgfx_render_bundle, const pgfx_render_bundle_desc&, const pgfx_command_list&);
//         pgfx_format surface_format(pgfx_surface);
//         sdk::Extent surface_size(pgfx_surface, sdk::Extent wanted);
//         std::optional<sdk::Extent> acquire_surface_texture(pgfx_surface, pgfx_texture);
//     };
//     PGFX_DEFINE_BACKEND(MyBackend, "mine", "One line about it.");
//
// The rules of backend.h hold for each method. A method that the class lacks leaves a null in the table; one with the
// wrong parameters doesn't compile. Methods are found by name, so they must be public and not overloaded.
//
// A method fails by throwing sdk::Error. std::bad_alloc becomes out of memory. Any other exception leaves the backend
// in an unknown state, so it loses the device, or makes the backend unavailable if none is open yet.
#pragma once

#include <polygfx/backend.h>
#include <polygfx/sdk/attempt.hpp>
#include <polygfx/sdk/descriptors.hpp>
#include <polygfx/sdk/regions.hpp>

#include <cstddef>
#include <iterator>
#include <memory>
#include <span>

namespace pgfx::sdk {

struct Counter {
    const char* name;
    uint64_t value;
};

namespace detail {

// The table's functions, by name. Each is instantiated only if the class has the method.
template <class Backend>
struct Thunks {
    using Device = pgfx_backend_device;

    static Backend& self(Device* device) { return *reinterpret_cast<Backend*>(device); }

    static pgfx_result list_adapters(pgfx_adapter_callback callback, void* user) {
        const auto list = [&] {
            for (const pgfx_adapter_info& adapter : Backend::list_adapters()) {
                callback(user, &adapter, sizeof adapter);
            }
        };
        return attempt(list, PGFX_ERROR_UNAVAILABLE);
    }

    static pgfx_result open_device(const pgfx_open_desc* desc, size_t desc_size, Device** device,
                                   pgfx_adapter_info* adapter, size_t adapter_size) {
        const auto open = [&] {
            auto backend = std::make_unique<Backend>(widen(desc, desc_size));
            write_sized<pgfx_adapter_info>(adapter, adapter_size, backend->adapter());
            *device = reinterpret_cast<Device*>(backend.release());
        };
        return attempt(open, PGFX_ERROR_UNAVAILABLE);
    }

    static void close_device(Device* device) { delete &self(device); }

    static pgfx_format_abilities format_abilities(Device* device, pgfx_format format) {
        const bool known = format != PGFX_FORMAT_NONE && format < PGFX_FORMAT_COUNT;
        return known ? attempt_or_log([&] { return self(device).format_abilities(format); }) : 0;
    }

    static void take_validation_messages(Device* device, pgfx_text_callback callback, void* user) {
        attempt_or_log([&] {
            for (const std::string& message : self(device).take_validation_messages()) {
                callback(user, message.c_str());
            }
        });
    }

    static void read_counters(Device* device, pgfx_counter_callback callback, void* user) {
        attempt_or_log([&] {
            for (const Counter& counter : self(device).read_counters()) {
                callback(user, counter.name, counter.value);
            }
        });
    }

    static const void* find_extension(Device* device, const char* name) {
        return attempt_or_log([&] { return self(device).find_extension(name); });
    }

    template <auto Method, class Handle, class Desc>
    static pgfx_result create(Device* device, Handle handle, const Desc* desc, size_t desc_size) {
        return attempt([&] { (self(device).*Method)(handle, widen(desc, desc_size)); });
    }

    template <auto Method, class Handle>
    static void destroy(Device* device, Handle handle) {
        attempt_or_log([&] { (self(device).*Method)(handle); });
    }

    static pgfx_result write_buffer(Device* device, pgfx_buffer buffer, uint64_t offset, const void* data,
                                    uint64_t size) {
        const std::span bytes(static_cast<const std::byte*>(data), size);
        return attempt([&] { self(device).write_buffer(buffer, offset, bytes); });
    }

    static pgfx_result read_buffer(Device* device, pgfx_buffer buffer, uint64_t offset, void* data, uint64_t size) {
        const std::span bytes(static_cast<std::byte*>(data), size);
        return attempt([&] { self(device).read_buffer(buffer, offset, bytes); });
    }

    static pgfx_result write_texture(Device* device, pgfx_texture texture, const pgfx_texture_region* region,
                                     const pgfx_data_layout* layout, const void* data, uint64_t size) {
        const std::span bytes(static_cast<const std::byte*>(data), size);
        return attempt([&] { self(device).write_texture(texture, *region, *layout, bytes); });
    }

    static pgfx_result read_texture(Device* device, pgfx_texture texture, const pgfx_texture_region* region,
                                    const pgfx_data_layout* layout, void* data, uint64_t size) {
        const std::span bytes(static_cast<std::byte*>(data), size);
        return attempt([&] { self(device).read_texture(texture, *region, *layout, bytes); });
    }

    static pgfx_result generate_mipmaps(Device* device, pgfx_texture texture) {
        return attempt([&] { self(device).generate_mipmaps(texture); });
    }

    static pgfx_result begin_frame(Device* device, uint64_t frame) {
        return attempt([&] { self(device).begin_frame(frame); });
    }

    static pgfx_result end_frame(Device* device, uint64_t frame, const pgfx_command_list* list, size_t list_size) {
        return attempt([&] { self(device).end_frame(frame, widen(list, list_size)); });
    }

    static pgfx_result wait_frame(Device* device, uint64_t frame, uint64_t timeout_ns) {
        bool finished = false;
        const pgfx_result result = attempt([&] { finished = self(device).wait_frame(frame, timeout_ns); });
        return result == PGFX_OK && !finished ? PGFX_NOT_READY : result;
    }

    static pgfx_result create_render_bundle(Device* device, pgfx_render_bundle bundle,
                                            const pgfx_render_bundle_desc* desc, size_t desc_size,
                                            const pgfx_command_list* list, size_t list_size) {
        return attempt(
            [&] { self(device).create_render_bundle(bundle, widen(desc, desc_size), widen(list, list_size)); });
    }

    static pgfx_format surface_format(Device* device, pgfx_surface surface) {
        return attempt_or_log([&] { return self(device).surface_format(surface); });
    }

    static pgfx_result surface_size(Device* device, pgfx_surface surface, uint32_t* width, uint32_t* height) {
        return attempt([&] {
            const Extent size = self(device).surface_size(surface, Extent{*width, *height});
            *width = size.width;
            *height = size.height;
        });
    }

    static pgfx_result acquire_surface_texture(Device* device, pgfx_surface surface, pgfx_texture texture,
                                               uint32_t* width, uint32_t* height) {
        bool acquired = false;
        const pgfx_result result = attempt([&] {
            if (const auto size = self(device).acquire_surface_texture(surface, texture)) {
                *width = size->width;
                *height = size->height;
                acquired = true;
            }
        });
        return result == PGFX_OK && !acquired ? PGFX_NOT_READY : result;
    }
};

// Only a macro can ask whether a class has a member of a given name.
#define PGFX_SDK_FUNCTION(name)                                                                                        \
    if constexpr (requires { &Backend::name; }) {                                                                      \
        table.name = Thunks<Backend>::name;                                                                            \
    }
#define PGFX_SDK_CREATE(kind)                                                                                          \
    if constexpr (requires { &Backend::create_##kind; }) {                                                             \
        table.create_##kind = Thunks<Backend>::template create<&Backend::create_##kind>;                               \
    }
#define PGFX_SDK_DESTROY(kind)                                                                                         \
    if constexpr (requires { &Backend::destroy_##kind; }) {                                                            \
        table.destroy_##kind = Thunks<Backend>::template destroy<&Backend::destroy_##kind>;                            \
    }
#define PGFX_SDK_OBJECT(kind) PGFX_SDK_CREATE(kind) PGFX_SDK_DESTROY(kind)

template <class Backend>
constexpr void add_methods(pgfx_backend& table) {
    PGFX_SDK_FUNCTION(list_adapters)
    PGFX_SDK_FUNCTION(format_abilities)
    PGFX_SDK_FUNCTION(take_validation_messages)
    PGFX_SDK_FUNCTION(read_counters)
    PGFX_SDK_FUNCTION(find_extension)
    PGFX_SDK_OBJECT(buffer)
    PGFX_SDK_OBJECT(texture)
    PGFX_SDK_FUNCTION(write_buffer)
    PGFX_SDK_FUNCTION(write_texture)
    PGFX_SDK_FUNCTION(generate_mipmaps)
    PGFX_SDK_FUNCTION(read_buffer)
    PGFX_SDK_FUNCTION(read_texture)
    PGFX_SDK_FUNCTION(begin_frame)
    PGFX_SDK_FUNCTION(end_frame)
    PGFX_SDK_FUNCTION(wait_frame)
    PGFX_SDK_OBJECT(sampler)
    PGFX_SDK_OBJECT(bind_group_layout)
    PGFX_SDK_OBJECT(bind_group)
    PGFX_SDK_OBJECT(shader_module)
    PGFX_SDK_OBJECT(render_pipeline)
    PGFX_SDK_OBJECT(compute_pipeline)
    PGFX_SDK_FUNCTION(create_render_bundle)
    PGFX_SDK_DESTROY(render_bundle)
    PGFX_SDK_OBJECT(query_set)
    PGFX_SDK_OBJECT(surface)
    PGFX_SDK_FUNCTION(surface_format)
    PGFX_SDK_FUNCTION(surface_size)
    PGFX_SDK_FUNCTION(acquire_surface_texture)
}

#undef PGFX_SDK_FUNCTION
#undef PGFX_SDK_CREATE
#undef PGFX_SDK_DESTROY
#undef PGFX_SDK_OBJECT

} // namespace detail

// The functions of a class's methods, without a name or open_device: what a layer gives for a device of its own. That
// device is a pointer to an object made by `new`, which close_device deletes.
template <class Device>
constexpr pgfx_backend make_device_table() {
    pgfx_backend table{};
    table.size = sizeof table;
    table.abi_version = PGFX_ABI_VERSION;
    table.close_device = detail::Thunks<Device>::close_device;
    detail::add_methods<Device>(table);
    return table;
}

// The whole table for a backend's class. The texts must live as long as the process.
template <class Backend>
constexpr pgfx_backend make_table(const char* name, const char* description) {
    pgfx_backend table = make_device_table<Backend>();
    table.name = name;
    table.description = description;
    if constexpr (requires { Backend::options; }) {
        table.options = std::data(Backend::options);
        table.option_count = std::size(Backend::options);
    }
    table.open_device = detail::Thunks<Backend>::open_device;
    return table;
}

// The body of an entry function: keeps the host's table, if its major version is ours, and returns `table`.
template <class Table>
const Table* negotiate(const pgfx_host* host, const Table& table) noexcept {
    if (host != nullptr && PGFX_VERSION_MAJOR(host->abi_version) == PGFX_VERSION_MAJOR(PGFX_ABI_VERSION)) {
        detail::host.store(host, std::memory_order_release);
    }
    return &table;
}

} // namespace pgfx::sdk

// Defines `function`, a pgfx_backend_entry_function, for a backend that is linked into the program which registers it.
#define PGFX_DEFINE_BACKEND_ENTRY(function, Backend, name, description)                                                \
    const pgfx_backend* function(const pgfx_host* host) {                                                              \
        static const pgfx_backend table = ::pgfx::sdk::make_table<Backend>(name, description);                         \
        return ::pgfx::sdk::negotiate(host, table);                                                                    \
    }                                                                                                                  \
    static_assert(true, "A semicolon follows the macro.")

// Defines a plugin's one export. Use it once, outside any namespace.
#define PGFX_DEFINE_BACKEND(Backend, name, description)                                                                \
    PGFX_DEFINE_BACKEND_ENTRY(pgfx_backend_entry, Backend, name, description)
