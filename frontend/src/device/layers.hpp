// The layers of one device, and the opening of a backend beneath them.
#pragma once

#include "device/backend.hpp"
#include "device/backend_string.hpp"

#include <polygfx/device.h>
#include <polygfx/loader/registry.hpp>

#include <memory>

namespace pgfx::frontend {

// A layer that has been started.
class Layer {
public:
    Layer(const BackendChoice& choice, std::span<const std::string> folders, Log& log);
    Layer(const Layer&) = delete;
    Layer& operator=(const Layer&) = delete;
    ~Layer();

    const loader::LayerPlugin& plugin() const { return plugin_; }
    pgfx_layer_state* state() const { return state_; }

private:
    const loader::LayerPlugin& plugin_;
    pgfx_layer_state* state_ = nullptr;
};

// A backend that is loaded here, or the file of one that only a child process may load.
struct BackendSource {
    const loader::Plugin* plugin = nullptr;
    std::string path;
};

// Only a thread that has the device to itself may call.
class LayerStack {
public:
    // Starts the layers that the descriptor or the environment names. The folders and the log must outlive it, and it
    // must outlive the devices that it opens.
    LayerStack(const pgfx_device_desc& desc, std::span<const std::string> folders, Log& log);

    // Whether "isolate" was among the names, which stands for isolate=1 on every backend.
    bool isolates_all() const { return isolates_all_; }

    // Refuses with the reason of the backend or layer that failed.
    OpenedDevice open(const BackendSource& source, const pgfx_open_desc& desc);

private:
    std::span<const std::string> folders_;
    Log& log_;
    bool isolates_all_ = false;
    std::vector<std::unique_ptr<Layer>> layers_; // Outermost first.
    std::unique_ptr<Layer> isolation_;           // Started when a backend first needs it.
};

} // namespace pgfx::frontend
