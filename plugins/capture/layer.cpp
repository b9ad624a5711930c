// The plugin's entry point: the layer "capture".
#include "device.hpp"

#include <polygfx/layer.h>
#include <polygfx/sdk/backend.hpp>
#include <polygfx/sdk/options.hpp>

namespace pgfx::capture {
namespace {

using sdk::attempt;

constexpr pgfx_option_info file_option = {"file", "Where to write the capture."};

pgfx_result start(const pgfx_layer_desc* given, size_t size, pgfx_layer_state** state) {
    const pgfx_layer_desc desc = sdk::widen(given, size);
    const auto make = [&] {
        const std::string path(sdk::Options(desc).text("file").value_or(""));
        if (path.empty()) {
            sdk::Options::refuse("file", path, "the path of the capture to write");
        }
        *state = reinterpret_cast<pgfx_layer_state*>(new Recorder(path, sdk::Log(desc)));
    };
    return attempt(make, PGFX_ERROR_UNAVAILABLE);
}

void stop(pgfx_layer_state* state) {
    const auto* recorder = reinterpret_cast<Recorder*>(state);
    if (!recorder->is_inherited()) {
        delete recorder;
    }
}

pgfx_result open_device(pgfx_layer_state* state, const pgfx_beneath* beneath, const pgfx_open_desc* given,
                        size_t desc_size, pgfx_backend* table, size_t table_size, pgfx_backend_device** opened,
                        pgfx_adapter_info* adapter, size_t adapter_size) {
    const pgfx_open_desc desc = sdk::widen(given, desc_size);
    wire::OpenDevice call{.frames_in_flight = desc.frames_in_flight,
                          .driver_validation = desc.driver_validation,
                          .time_limit_ms = desc.time_limit_ms,
                          .application = desc.application};
    std::unique_ptr<Device> device;
    pgfx_result result = attempt([&] {
        call.options.assign(desc.options, desc.options + desc.option_count);
        device = std::make_unique<Device>(Device{*reinterpret_cast<Recorder*>(state)});
    });
    if (result == PGFX_OK) {
        result = beneath->open_device(beneath->context, given, desc_size, &device->beneath, sizeof device->beneath,
                                      &device->device, &call.adapter, sizeof call.adapter);
    }
    if (result != PGFX_OK) {
        return result;
    }
    call.backend = device->beneath.name;
    device->number = device->recorder.next_device();
    device->recorder.record(device->number, call, Keep::now);
    sdk::write_sized(adapter, adapter_size, call.adapter);
    sdk::write_sized(table, table_size, recording_table(device->beneath));
    *opened = reinterpret_cast<pgfx_backend_device*>(device.release());
    return PGFX_OK;
}

constexpr pgfx_layer layer = {.size = sizeof(pgfx_layer),
                              .abi_version = PGFX_ABI_VERSION,
                              .name = "capture",
                              .description = "Records a device's work in a file, for `polygfx replay`.",
                              .options = &file_option,
                              .option_count = 1,
                              .start = start,
                              .stop = stop,
                              .open_device = open_device};

} // namespace
} // namespace pgfx::capture

const pgfx_layer* pgfx_layer_entry(const pgfx_host* host) {
    return pgfx::sdk::negotiate(host, pgfx::capture::layer);
}
