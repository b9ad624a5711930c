#include "scripted_backend.hpp"

#include "fake_window.hpp"
#include "rig.hpp"

#include <polygfx/backend.h>

#include <dlfcn.h>

#include <utility>

namespace pgfx::test {
namespace {

using State = pgfx_backend_device;

Script script;
std::string inner_path;
const pgfx_host* host = nullptr;
const pgfx_backend* inner = nullptr;
std::map<uint64_t, FakeWindow*> windows;

// It is no choice for `auto`.
pgfx_result list_adapters(pgfx_adapter_callback callback, void* user) {
    const pgfx_adapter_info adapter{.kind = PGFX_ADAPTER_TEST};
    callback(user, &adapter, sizeof adapter);
    return PGFX_OK;
}

pgfx_result open_device(const pgfx_open_desc* desc, size_t desc_size, State** state, pgfx_adapter_info* adapter,
                        size_t adapter_size) {
    const pgfx_result result = inner->open_device(desc, desc_size, state, adapter, adapter_size);
    adapter->features |= script.surface_format != PGFX_FORMAT_NONE ? PGFX_FEATURE_SURFACES : 0;
    if (result == PGFX_OK && script.failing_call != 0) {
        const auto* mock = static_cast<const pgfx_mock*>(inner->find_extension(*state, PGFX_MOCK_EXTENSION));
        mock->fail_call(mock->device, nullptr, script.failing_call, script.failure);
    }
    return result;
}

pgfx_result end_frame(State* state, uint64_t frame, const pgfx_command_list* list, size_t list_size) {
    if (!script.loses_next_frame && !script.refuses_next_frame) {
        return inner->end_frame(state, frame, list, list_size);
    }
    const pgfx_command_list nothing{};
    inner->end_frame(state, frame, &nothing, sizeof nothing);
    if (std::exchange(script.refuses_next_frame, false)) {
        host->report_error("scripted", "the script refused it");
        return PGFX_ERROR_OUT_OF_MEMORY;
    }
    script.loses_next_frame = false;
    inner->wait_frame(state, frame, PGFX_FOREVER);
    host->report_error("scripted", "the script lost it");
    return PGFX_ERROR_DEVICE_LOST;
}

pgfx_result create_surface(State* /*state*/, pgfx_surface surface, const pgfx_surface_desc* desc,
                           size_t /*desc_size*/) {
    auto* window = static_cast<FakeWindow*>(desc->display);
    if (script.surface_result != PGFX_OK || window->taken) {
        host->report_error("scripted", "the script refused the window");
        return window->taken ? PGFX_ERROR_UNAVAILABLE : script.surface_result;
    }
    (windows[surface.id] = window)->taken = true;
    return PGFX_OK;
}

pgfx_result surface_size(State* /*state*/, pgfx_surface surface, uint32_t* width, uint32_t* height) {
    *width = windows.at(surface.id)->width;
    *height = windows.at(surface.id)->height;
    return PGFX_OK;
}

pgfx_result acquire_surface_texture(State* state, pgfx_surface surface, pgfx_texture texture, uint32_t* width,
                                    uint32_t* height) {
    surface_size(state, surface, width, height);
    const pgfx_texture_desc desc{
        *width, *height, 1, 1, 1, 1, PGFX_DIMENSION_2D, script.surface_format, PGFX_TEXTURE_ATTACHMENT};
    return inner->create_texture(state, texture, &desc, sizeof desc);
}

const pgfx_backend* entry(const pgfx_host* given) {
    static pgfx_backend table;
    host = given;
    inner = reinterpret_cast<pgfx_backend_entry_function>(
        dlsym(dlopen(inner_path.c_str(), RTLD_NOW), PGFX_BACKEND_ENTRY_NAME))(given);
    table = *inner;
    table.name = "scripted";
    table.list_adapters = list_adapters;
    table.open_device = open_device;
    table.end_frame = end_frame;
    table.generate_mipmaps = nullptr;
    table.create_surface = create_surface;
    table.destroy_surface = [](State*, pgfx_surface surface) { windows.extract(surface.id).mapped()->taken = false; };
    table.surface_format = [](State*, pgfx_surface) { return script.surface_format; };
    table.surface_size = surface_size;
    table.acquire_surface_texture = acquire_surface_texture;
    return &table;
}

} // namespace

Script& script_backend(const std::string& name) {
    inner_path = POLYGFX_BACKEND_FOLDER "/polygfx-backend-" + name + ".so";
    ok(pgfx_register_backend(entry));
    return script = {};
}

} // namespace pgfx::test
