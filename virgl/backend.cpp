#include "virgl/backend.hpp"

#include "virgl/adapter.hpp"
#include "virgl/formats.hpp"

#include <polygfx/sdk/options.hpp>

namespace pgfx::virgl {
namespace {

constexpr TimeLimit default_limit{60'000};
constexpr const char* no_gpu = "there is no virtio GPU with 3D in /dev/dri";

enum class Way : uint8_t { drm, vtest, local };

// The server's own default lies in /tmp, where anyone could listen, so it is never assumed.
std::string socket_from_environment() {
    const char* path = secure_getenv("VTEST_SOCKET_NAME");
    if (path == nullptr || *path == '\0') {
        unavailable("no_server", "the vtest transport needs the server's path, in socket=PATH or VTEST_SOCKET_NAME");
    }
    return path;
}

} // namespace

// A transport, and what its host says of itself.
struct Backend::Connection {
    Connection(std::unique_ptr<Transport> opened, const std::string& options)
        : transport(std::move(opened)), host(transport->capabilities()),
          adapter(describe_adapter(host, transport->name(), options)) {
        adapter.features |= transport->drm_node() >= 0 ? PGFX_FEATURE_SURFACES : 0;
    }

    static Connection to_node(const std::string& node, TimeLimit limit) {
        return {open_drm(node, limit), "node=" + node};
    }

    static Connection open(const pgfx_open_desc& desc) {
        const sdk::Options options(desc);
        const auto chosen = options.choice("transport", {"drm", "vtest", "local"});
        const auto socket = options.text("socket");
        const auto node = options.text("node");
        const TimeLimit limit = desc.time_limit_ms != 0 ? TimeLimit(desc.time_limit_ms) : default_limit;
        const Way way = chosen ? static_cast<Way>(*chosen) : socket ? Way::vtest : Way::drm;
        if (socket && (way != Way::vtest || socket->empty())) {
            sdk::Options::refuse("socket", *socket, "the server's path for vtest, and absent otherwise");
        }
        if (node && way != Way::drm) {
            sdk::Options::refuse("node", *node, "absent unless the transport is drm");
        }
        if (way == Way::vtest) {
            const std::string path = socket ? std::string(*socket) : socket_from_environment();
            return {open_vtest(path, limit), "socket=" + path};
        }
        if (way == Way::drm) {
            const auto nodes = node ? std::vector{std::string(*node)} : find_drm_nodes();
            if (!nodes.empty()) {
                return to_node(nodes.front(), limit);
            }
            if (chosen) {
                unavailable("no_device", no_gpu);
            }
        }
        return {open_local(limit), "transport=local"};
    }

    std::unique_ptr<Transport> transport;
    Capabilities host;
    pgfx_adapter_info adapter;
};

std::vector<pgfx_adapter_info> Backend::list_adapters() {
    std::vector<pgfx_adapter_info> adapters;
    std::string refusal = no_gpu;
    for (const std::string& node : find_drm_nodes()) {
        try {
            adapters.push_back(Connection::to_node(node, default_limit).adapter);
        } catch (const sdk::Error& error) { // It must not hide the next.
            refusal = node + ": " + error.what();
        }
    }
    if (adapters.empty()) {
        unavailable("no_device", refusal + "; virgl:transport=local and virgl:socket=PATH need none");
    }
    return adapters;
}

// A host that fails before the device is open was never available.
Backend::Backend(const pgfx_open_desc& desc) try : Backend(desc, Connection::open(desc)) {
    queue_.finish();
} catch (const sdk::Error& error) {
    if (error.result() == PGFX_ERROR_DEVICE_LOST) {
        unavailable(error.reason(), error.what());
    }
}

Backend::Backend(const pgfx_open_desc& desc, Connection connection)
    : validating_(desc.driver_validation != 0), host_(connection.host), adapter_(connection.adapter),
      queue_(std::move(connection.transport)), trial_(queue_.transport(), sdk::Log(desc)), cache_(queue_),
      transfers_(queue_, host_), encoder_(queue_, cache_, transfers_, objects_) {}

pgfx_format_abilities Backend::format_abilities(pgfx_format format) const {
    return virgl::format_abilities(host_, adapter_.features, format);
}

std::vector<std::string> Backend::take_validation_messages() {
    return validating_ ? queue_.take_messages() : std::vector<std::string>();
}

std::array<sdk::Counter, 6> Backend::read_counters() const {
    const Counters& counters = queue_.counters;
    return {{{"submits", counters.submits},
             {"command_words", counters.command_words},
             {"stalls", counters.stalls},
             {"backing_bytes", counters.backing_bytes},
             {"live_host_objects", counters.live_objects},
             {"peak_host_objects", counters.peak_objects}}};
}

void Backend::create_buffer(pgfx_buffer buffer, const pgfx_buffer_desc& desc) {
    objects_.buffers.emplace(buffer, queue_, desc);
}

void Backend::create_texture(pgfx_texture texture, const pgfx_texture_desc& desc) {
    objects_.textures.emplace(texture, queue_, desc);
}

void Backend::write_buffer(pgfx_buffer buffer, uint64_t offset, std::span<const std::byte> bytes) {
    transfers_.write_buffer(objects_.buffers[buffer], offset, bytes);
    transfers_.update_mirrors();
}

void Backend::read_buffer(pgfx_buffer buffer, uint64_t offset, std::span<std::byte> bytes) {
    Buffer& source = objects_.buffers[buffer];
    if (source.mirror.empty()) {
        transfers_.read_buffer(source, offset, bytes);
    } else {
        transfers_.read_mirror(source, offset, bytes);
    }
}

void Backend::write_texture(pgfx_texture texture, const pgfx_texture_region& region, const pgfx_data_layout& layout,
                            std::span<const std::byte> bytes) {
    transfers_.write_texture(objects_.textures[texture], region, layout, bytes.data());
}

void Backend::read_texture(pgfx_texture texture, const pgfx_texture_region& region, const pgfx_data_layout& layout,
                           std::span<std::byte> bytes) {
    transfers_.read_texture(objects_.textures[texture], region, layout, bytes.data());
}

void Backend::begin_frame(uint64_t frame) {
    queue_.check();
    begun_frame_ = frame;
}

void Backend::end_frame(uint64_t frame, const pgfx_command_list& list) {
    encoder_.encode(list);
    frame_serials_[frame % frame_serials_.size()] = queue_.submit();
    for (Surface* screen : acquired_) {
        screen->present();
    }
    acquired_.clear();
}

bool Backend::wait_frame(uint64_t frame, uint64_t timeout_ns) {
    // The serial is read first: it is this frame's unless a frame that could replace it has begun.
    const uint64_t serial = frame_serials_[frame % frame_serials_.size()];
    return frame + frame_serials_.size() <= begun_frame_ || queue_.wait(serial, timeout_ns);
}

void Backend::create_sampler(pgfx_sampler sampler, const pgfx_sampler_desc& desc) {
    objects_.samplers.emplace(sampler, make_sampler(cache_, desc));
}

void Backend::create_bind_group_layout(pgfx_bind_group_layout layout, const pgfx_bind_group_layout_desc& desc) {
    objects_.layouts.emplace(layout, desc);
}

void Backend::create_bind_group(pgfx_bind_group group, const pgfx_bind_group_desc& desc) {
    objects_.groups.emplace(group, queue_, objects_, desc);
}

void Backend::create_shader_module(pgfx_shader_module module, const pgfx_shader_module_desc& desc) {
    const std::span<const uint32_t> words = sdk::words(desc);
    objects_.modules.emplace(module, words.begin(), words.end());
}

void Backend::create_render_pipeline(pgfx_render_pipeline pipeline, const pgfx_render_pipeline_desc& desc) {
    objects_.render_pipelines.emplace(pipeline, trial_.pass(Pipeline(objects_, host_, desc)));
}

void Backend::create_compute_pipeline(pgfx_compute_pipeline pipeline, const pgfx_compute_pipeline_desc& desc) {
    objects_.compute_pipelines.emplace(pipeline, trial_.pass(Pipeline(objects_, host_, desc)));
}

void Backend::create_query_set(pgfx_query_set set, const pgfx_query_set_desc& desc) {
    objects_.query_sets.emplace(set, queue_, desc);
}

void Backend::create_surface(pgfx_surface surface, const pgfx_surface_desc& desc) {
    if (desc.system != PGFX_WINDOW_KMS) {
        throw sdk::Error(PGFX_ERROR_UNSUPPORTED, "not_a_screen", "virgl shows its own pictures only through KMS");
    }
    surfaces_.emplace(surface, queue_, desc);
}

void Backend::destroy_surface(pgfx_surface surface) {
    std::erase(acquired_, &surfaces_[surface]);
    surfaces_.erase(surface);
}

sdk::Extent Backend::surface_size(pgfx_surface surface, sdk::Extent /*wanted*/) {
    return sdk::level_extent(surfaces_[surface].picture(), 0);
}

std::optional<sdk::Extent> Backend::acquire_surface_texture(pgfx_surface surface, pgfx_texture texture) {
    Surface& screen = surfaces_[surface];
    acquired_.reserve(acquired_.size() + 1);
    objects_.textures.emplace(texture, screen.acquire(), screen.picture());
    acquired_.push_back(&screen);
    return sdk::level_extent(screen.picture(), 0);
}

} // namespace pgfx::virgl
