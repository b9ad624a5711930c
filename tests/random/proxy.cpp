#include "proxy.hpp"

#include <polygfx/mock.h>

#include <dlfcn.h>

#include <algorithm>
#include <bit>
#include <memory>
#include <sstream>
#include <stdexcept>

struct pgfx_backend_device {
    const pgfx_backend* table = nullptr;
    pgfx_backend_device* real = nullptr;
    uint64_t begun = 0;
    uint64_t ended = 0;
    uint64_t finished = 0;
    bool validates = false;
    bool lost = false;
};

namespace random_programs {
namespace {

using Proxy = pgfx_backend_device;

struct Plugin {
    const pgfx_backend* table = nullptr;
    std::vector<std::pair<std::string, std::string>> options;
};

const pgfx_host* host = nullptr;
std::vector<Plugin> plugins;

Plugin load_plugin(const std::string& backend) {
    std::istringstream parts(backend);
    std::string name;
    std::getline(parts, name, ':');
    const bool is_path = name.find('/') != std::string::npos;
    const std::string path = is_path ? name : POLYGFX_BACKEND_FOLDER "/polygfx-backend-" + name + ".so";
    void* library = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
    void* entry = library != nullptr ? dlsym(library, PGFX_BACKEND_ENTRY_NAME) : nullptr;
    if (entry == nullptr) {
        throw std::runtime_error(dlerror());
    }
    Plugin plugin{reinterpret_cast<pgfx_backend_entry_function>(entry)(host)};
    for (std::string key, value; std::getline(parts, key, '=') && std::getline(parts, value, ':');) {
        plugin.options.emplace_back(key, value);
    }
    return plugin;
}

// The real device carries on, so it must be left idle, as a lost one is.
void lose(Proxy& proxy) {
    if (proxy.begun != proxy.ended) {
        const pgfx_command_list nothing{};
        proxy.table->end_frame(proxy.real, ++proxy.ended, &nothing, sizeof nothing);
    }
    if (proxy.ended != 0) {
        proxy.table->wait_frame(proxy.real, proxy.ended, PGFX_FOREVER);
    }
    proxy.lost = true;
}

// The failure that this call is to have, if any.
pgfx_result strike(Proxy& proxy, bool any_failure_loses = false) {
    ProxyControls& controls = proxy_controls();
    Fault& fault = controls.faults[0].countdown != 0 ? controls.faults[0] : controls.faults[1];
    const bool spared = any_failure_loses && controls.spares_frames;
    const bool counts = !proxy.lost && !spared && fault.countdown != 0;
    fault.countdown -= counts ? 1 : 0;
    if (counts && fault.countdown == 0) {
        ++controls.faults_struck;
        if (fault.result != PGFX_ERROR_DEVICE_LOST && !any_failure_loses) {
            host->report_error("injected", "the proxy failed on purpose");
            return fault.result;
        }
        lose(proxy);
    }
    if (proxy.lost) {
        host->report_error("injected", "the proxy lost the device on purpose");
    }
    return proxy.lost ? PGFX_ERROR_DEVICE_LOST : PGFX_OK;
}

template <auto... Members>
void pass_on(pgfx_backend& table) {
    const auto set = [&]<auto Member>() {
        table.*Member = []<class... Arguments>(Proxy* proxy, Arguments... arguments) {
            if constexpr (std::is_void_v<decltype((proxy->table->*Member)(proxy, arguments...))>) {
                if (proxy->table->*Member != nullptr) {
                    (proxy->table->*Member)(proxy->real, arguments...);
                }
            } else {
                const pgfx_result fault = strike(*proxy);
                return fault != PGFX_OK ? fault : (proxy->table->*Member)(proxy->real, arguments...);
            }
        };
    };
    (set.template operator()<Members>(), ...);
}

pgfx_result create_texture(Proxy* proxy, pgfx_texture texture, const pgfx_texture_desc* desc, size_t desc_size) {
    const uint32_t flat_levels = std::bit_width(std::max(desc->width, desc->height));
    if (desc->levels > flat_levels + 1 && !proxy_controls().capabilities.thin_volumes) {
        host->report_error("too_many_levels", "one of the backends has no such texture");
        return PGFX_ERROR_UNSUPPORTED;
    }
    const pgfx_result fault = strike(*proxy);
    return fault != PGFX_OK ? fault : proxy->table->create_texture(proxy->real, texture, desc, desc_size);
}

pgfx_result write_buffer(Proxy* proxy, pgfx_buffer buffer, uint64_t offset, const void* data, uint64_t size) {
    const pgfx_result fault = strike(*proxy);
    if (fault != PGFX_OK && !proxy_controls().writes_before_failing) {
        return fault;
    }
    return std::max(fault, proxy->table->write_buffer(proxy->real, buffer, offset, data, size));
}

pgfx_result begin_frame(Proxy* proxy, uint64_t frame) {
    const pgfx_result fault = strike(*proxy);
    const pgfx_result result = fault != PGFX_OK ? fault : proxy->table->begin_frame(proxy->real, frame);
    if (result == PGFX_OK) {
        proxy->begun = frame;
    }
    return result;
}

pgfx_result end_frame(Proxy* proxy, uint64_t frame, const pgfx_command_list* list, size_t list_size) {
    if (const pgfx_result fault = strike(*proxy, true); fault != PGFX_OK) {
        return fault;
    }
    proxy->ended = frame;
    return proxy->table->end_frame(proxy->real, frame, list, list_size);
}

pgfx_result wait_frame(Proxy* proxy, uint64_t frame, uint64_t timeout_ns) {
    if (const pgfx_result fault = strike(*proxy, true); fault != PGFX_OK) {
        return fault;
    }
    const Pace pace = proxy_controls().pace;
    if (pace == Pace::never_ready && timeout_ns != PGFX_FOREVER && frame > proxy->finished) {
        return PGFX_NOT_READY;
    }
    proxy->finished = std::max(proxy->finished, frame);
    return proxy->table->wait_frame(proxy->real, frame, pace == Pace::natural ? timeout_ns : PGFX_FOREVER);
}

// A mock that finishes frames late notices an object that is destroyed too soon.
void slow_down_mock(const Proxy& proxy) {
    const auto find = proxy.table->find_extension;
    if (const auto* mock = static_cast<const pgfx_mock*>(find ? find(proxy.real, PGFX_MOCK_EXTENSION) : nullptr)) {
        mock->set_pace(mock->device, PGFX_MOCK_FINISH_WHEN_AWAITED);
        mock->set_logging(mock->device, 0);
    }
}

void intersect(pgfx_limits& limits, const pgfx_limits& other){
#define TAKE_LEAST(field, most) limits.field = std::min(limits.field, other.field);
    PGFX_LIMITS(TAKE_LEAST)
#undef TAKE_LEAST
}

pgfx_result open_device(const pgfx_open_desc* desc, size_t /*desc_size*/, Proxy** device, pgfx_adapter_info* adapter,
                        size_t adapter_size) {
    const Plugin& plugin = plugins.at(std::stoul(desc->options[0].value));
    std::vector<pgfx_field> options;
    options.reserve(plugin.options.size());
    for (const auto& [name, value] : plugin.options) {
        options.push_back({name.c_str(), value.c_str()});
    }
    pgfx_open_desc real = *desc;
    real.options = options.data();
    real.option_count = options.size();
    auto proxy = std::make_unique<Proxy>(Proxy{.table = plugin.table, .validates = desc->driver_validation != 0});
    const pgfx_result result = plugin.table->open_device(&real, sizeof real, &proxy->real, adapter, adapter_size);
    if (result != PGFX_OK) {
        return result;
    }
    constexpr pgfx_features riches = PGFX_FEATURE_COMPUTE | PGFX_FEATURE_OCCLUSION_QUERIES | PGFX_FEATURE_TEXTURE_VIEWS;
    adapter->features &= proxy_controls().capabilities.features & ~(desc->option_count > 1 ? riches : 0);
    intersect(adapter->limits, proxy_controls().capabilities.limits);
    slow_down_mock(*proxy);
    *device = proxy.release();
    return PGFX_OK;
}

void close_device(Proxy* device) {
    const std::unique_ptr<Proxy> proxy(device);
    if (proxy->validates && proxy->table->take_validation_messages != nullptr) {
        const auto keep = [](void*, const char* text) { proxy_controls().complaints.emplace_back(text); };
        proxy->table->take_validation_messages(proxy->real, keep, nullptr);
    }
    proxy->table->close_device(proxy->real);
}

pgfx_format_abilities format_abilities(Proxy* proxy, pgfx_format format) {
    return proxy->table->format_abilities(proxy->real, format) & proxy_controls().capabilities.abilities.at(format);
}

pgfx_result list_adapters(pgfx_adapter_callback callback, void* user) {
    const pgfx_adapter_info adapter{.kind = PGFX_ADAPTER_TEST};
    callback(user, &adapter, sizeof adapter);
    return PGFX_OK;
}

const void* find_extension(Proxy* /*proxy*/, const char* name) {
    return std::string_view(name) == "proxy" ? &proxy_controls() : nullptr;
}

// By which of the optional functions the table has: 1 for mipmaps, 2 for bundles.
constexpr const char* table_names[] = {"proxy", "proxy-mipmaps", "proxy-bundles", "proxy-both"};

pgfx_backend make_table(size_t optional) {
    static constexpr pgfx_option_info options[] = {{"of", "The index of the real backend"},
                                                   {"poor", "If given, leave out some features"}};
    using B = pgfx_backend;
    B table{.size = sizeof table,
            .abi_version = PGFX_ABI_VERSION,
            .name = table_names[optional],
            .description = "A real backend, with faults.",
            .options = options,
            .option_count = std::size(options),
            .list_adapters = list_adapters,
            .open_device = open_device,
            .close_device = close_device,
            .format_abilities = format_abilities,
            .find_extension = find_extension,
            .create_texture = create_texture,
            .write_buffer = write_buffer,
            .begin_frame = begin_frame,
            .end_frame = end_frame,
            .wait_frame = wait_frame};
    pass_on<&B::take_validation_messages, &B::read_counters, &B::create_buffer, &B::destroy_buffer, &B::destroy_texture,
            &B::write_texture, &B::read_buffer, &B::read_texture, &B::create_sampler, &B::destroy_sampler,
            &B::create_bind_group_layout, &B::destroy_bind_group_layout, &B::create_bind_group, &B::destroy_bind_group,
            &B::create_shader_module, &B::destroy_shader_module, &B::create_render_pipeline,
            &B::destroy_render_pipeline, &B::create_compute_pipeline, &B::destroy_compute_pipeline,
            &B::create_query_set, &B::destroy_query_set>(table);
    if ((optional & 1) != 0) {
        pass_on<&B::generate_mipmaps>(table);
    }
    if ((optional & 2) != 0) {
        pass_on<&B::create_render_bundle, &B::destroy_render_bundle>(table);
    }
    return table;
}

template <size_t Optional>
const pgfx_backend* entry(const pgfx_host* given) {
    static const pgfx_backend table = make_table(Optional);
    host = given;
    return &table;
}

void require(pgfx_result result) {
    if (result != PGFX_OK) {
        throw std::runtime_error(pgfx_last_error()->message);
    }
}

// Whatever these limits let through is cheap, and wild numbers often land on either side of them.
Capabilities widest_capabilities() {
    Capabilities widest{.features = PGFX_FEATURE_ALL & ~PGFX_FEATURE_SURFACES};
#define TAKE_MOST(field, most) widest.limits.field = most;
    PGFX_LIMITS(TAKE_MOST)
#undef TAKE_MOST
    widest.limits.buffer_bytes = 16384;
    widest.limits.texture_size = 72;
    widest.limits.texture_size_3d = 16;
    widest.limits.texture_layers = 12;
    widest.limits.workgroups = 8;
    widest.abilities.fill(~pgfx_format_abilities{0});
    return widest;
}

void narrow_to(Capabilities& capabilities, size_t backend) {
    const std::string text = backend_string({backend});
    const pgfx_device_desc desc{.backend = text.c_str()};
    pgfx_device device{};
    require(pgfx_open_device(&desc, &device));
    pgfx_device_info info{};
    require(pgfx_get_device_info(device, &info));
    capabilities.features = info.adapter.features;
    capabilities.limits = info.adapter.limits;
    for (uint32_t format = 1; format < PGFX_FORMAT_COUNT; ++format) {
        require(pgfx_get_format_abilities(device, static_cast<pgfx_format>(format), &capabilities.abilities[format]));
    }
    const pgfx_texture_desc thin{.width = 1, .depth = 4, .levels = 3};
    pgfx_texture texture{};
    capabilities.thin_volumes = pgfx_create_texture(device, &thin, &texture) != PGFX_ERROR_UNSUPPORTED;
    require(pgfx_destroy_texture(device, texture));
    require(pgfx_close_device(device));
}

} // namespace

ProxyControls& proxy_controls() {
    static ProxyControls controls;
    return controls;
}

void set_up_proxies(const std::vector<std::string>& backends) {
    for (const auto function : {entry<0>, entry<1>, entry<2>, entry<3>}) {
        require(pgfx_register_backend(function));
    }
    ProxyControls& controls = proxy_controls();
    controls.backends = backends;
    controls.capabilities = widest_capabilities();
    for (const std::string& backend : backends) {
        plugins.push_back(load_plugin(backend));
        narrow_to(controls.capabilities, plugins.size() - 1);
    }
}

pgfx_backend_entry_function proxy_entry() {
    return entry<0>;
}

std::string backend_string(const ProxyChoice& choice) {
    const pgfx_backend& real = *plugins.at(choice.backend).table;
    const size_t optional = (real.generate_mipmaps != nullptr ? 1 : 0) | (real.create_render_bundle != nullptr ? 2 : 0);
    return table_names[choice.bare ? 0 : optional] + (":of=" + std::to_string(choice.backend)) +
           (choice.poor ? ":poor=1" : "");
}

} // namespace random_programs
