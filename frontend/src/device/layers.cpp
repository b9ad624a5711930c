#include "device/layers.hpp"

#include "core/arguments.hpp"
#include "core/text.hpp"
#include "device/host.hpp"

#include <polygfx/sdk/descriptors.hpp>

#include <cstdlib>

namespace pgfx::frontend {
namespace {

// Both variables name files, so a set-uid process ignores them.
std::string_view given_or_variable(const char* given, const char* variable) {
    return or_empty(given != nullptr ? given : secure_getenv(variable));
}

// Some layers, outermost first, and the backend under them.
struct Chain {
    std::span<const Layer* const> layers;
    const BackendSource& source;
};

pgfx_result open_chain(const Chain& chain, const pgfx_open_desc& desc, OpenedDevice& opened) noexcept;

pgfx_result open_beneath(void* chain, const pgfx_open_desc* desc, size_t desc_size, pgfx_backend* table,
                         size_t table_size, pgfx_backend_device** device, pgfx_adapter_info* adapter,
                         size_t adapter_size) {
    OpenedDevice opened{};
    const pgfx_result result = open_chain(*static_cast<const Chain*>(chain), sdk::widen(desc, desc_size), opened);
    if (result == PGFX_OK) {
        opened.table.size = static_cast<uint32_t>(std::min(table_size, sizeof opened.table));
        sdk::write_sized(table, table_size, opened.table);
        sdk::write_sized(adapter, adapter_size, opened.adapter);
        *device = opened.state;
    }
    return result;
}

pgfx_result open_top(const Chain& chain, const pgfx_open_desc& desc, OpenedDevice& opened) {
    const BackendSource& source = chain.source;
    if (!chain.layers.empty()) {
        Chain rest{chain.layers.subspan(1), source};
        const pgfx_beneath beneath{.size = sizeof beneath,
                                   .path = rest.layers.empty() && !source.path.empty() ? source.path.c_str() : nullptr,
                                   .context = &rest,
                                   .open_device = open_beneath};
        const Layer& top = *chain.layers.front();
        return top.plugin().table.open_device(top.state(), &beneath, &desc, sizeof desc, &opened.table,
                                              sizeof opened.table, &opened.state, &opened.adapter,
                                              sizeof opened.adapter);
    }
    if (source.plugin == nullptr) {
        report_to_host("not_loaded", "an isolated backend is never loaded into the program");
        return PGFX_ERROR_UNAVAILABLE;
    }
    opened.table = source.plugin->table;
    return opened.table.open_device(&desc, sizeof desc, &opened.state, &opened.adapter, sizeof opened.adapter);
}

void accept_top(const Chain& chain, OpenedDevice& opened) {
    opened.adapter = accept_adapter(opened.adapter, sizeof opened.adapter);
    const std::string& path = chain.layers.empty() ? chain.source.path : chain.layers.front()->plugin().path;
    if (!chain.layers.empty()) {
        opened.table = loader::accept_device_table(opened.table, path);
    }
    loader::check_features(opened.table, opened.adapter.features, path);
}

// It runs inside the layer above, so it fails as a backend does. Each layer is thus shown a device that has been
// checked.
pgfx_result open_chain(const Chain& chain, const pgfx_open_desc& desc, OpenedDevice& opened) noexcept {
    pgfx_result result = open_top(chain, desc, opened);
    if (result != PGFX_OK) {
        return result;
    }
    try {
        accept_top(chain, opened);
        return PGFX_OK;
    } catch (const loader::Error& error) {
        report_to_host(error.reason(), error.what());
        result = PGFX_ERROR_UNAVAILABLE;
    } catch (const std::bad_alloc&) {
        report_to_host("out_of_memory", "the host is out of memory");
        result = PGFX_ERROR_OUT_OF_MEMORY;
    }
    if (opened.table.close_device != nullptr) {
        opened.table.close_device(opened.state);
    }
    return result;
}

} // namespace

Layer::Layer(const BackendChoice& choice, std::span<const std::string> folders, Log& log)
    : plugin_(load_layer(choice.name, folders)) {
    const pgfx_layer& table = plugin_.table;
    const std::vector<pgfx_field> fields = to_fields(choice.options);
    const pgfx_layer_desc desc{
        .options = fields.data(), .option_count = static_cast<uint32_t>(fields.size()), .log_context = &log};
    explained([&] { return fmt::format("layer {}", table.name); },
              [&] {
                  require_known_options({table.options, table.option_count}, fields);
                  const pgfx_result result =
                      table.start != nullptr ? table.start(&desc, sizeof desc, &state_) : PGFX_OK;
                  if (result != PGFX_OK) {
                      throw take_open_report(result, ErrorId::layer_failed);
                  }
              });
}

Layer::~Layer() {
    if (plugin_.table.stop != nullptr) {
        plugin_.table.stop(state_);
    }
}

// A capture comes first, so that it holds what the frontend sent and not what a layer made of it.
LayerStack::LayerStack(const pgfx_device_desc& desc, std::span<const std::string> folders, Log& log)
    : folders_(folders), log_(log) {
    std::vector<BackendChoice> choices;
    if (const std::string_view names = given_or_variable(desc.layers, "POLYGFX_LAYERS"); !names.empty()) {
        explained([] { return "the list of layers"; }, [&] { choices = parse_backend_string(names); });
    }
    if (const std::string_view file = given_or_variable(desc.capture, "POLYGFX_CAPTURE"); !file.empty()) {
        choices.insert(choices.begin(), {"capture", {{"file", std::string(file)}}});
    }
    for (const BackendChoice& choice : choices) {
        auto layer = std::make_unique<Layer>(choice, folders, log);
        if (choice.name == isolation_layer) {
            isolation_ = std::move(layer);
            isolates_all_ = true;
        } else {
            layers_.push_back(std::move(layer));
        }
    }
}

OpenedDevice LayerStack::open(const BackendSource& source, const pgfx_open_desc& desc) {
    std::vector<const Layer*> layers;
    layers.reserve(layers_.size() + 1);
    for (const std::unique_ptr<Layer>& layer : layers_) {
        layers.push_back(layer.get());
    }
    if (source.plugin == nullptr) {
        if (isolation_ == nullptr) {
            isolation_ = std::make_unique<Layer>(BackendChoice{isolation_layer, {}}, folders_, log_);
        }
        layers.push_back(isolation_.get());
    }
    OpenedDevice opened{};
    if (const pgfx_result result = open_chain({layers, source}, desc, opened); result != PGFX_OK) {
        throw take_open_report(result, ErrorId::backend_unavailable);
    }
    return opened;
}

} // namespace pgfx::frontend
