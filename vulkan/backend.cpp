#include "backend.hpp"

#include "formats.hpp"

#include <polygfx/sdk/options.hpp>

namespace pgfx::vulkan {
namespace {

constexpr uint64_t most_retired_bytes = uint64_t{64} << 20;

OwnedQueryPool make_query_pool(const Device& device, const pgfx_query_set_desc& desc) {
    const VkQueryType type = desc.kind == PGFX_QUERY_TIMESTAMP ? VK_QUERY_TYPE_TIMESTAMP : VK_QUERY_TYPE_OCCLUSION;
    return create(device, VkQueryPoolCreateInfo{.queryType = type, .queryCount = desc.count}, desc.label);
}

} // namespace

std::vector<pgfx_adapter_info> Backend::list_adapters() {
    const Instance instance("polygfx", false, sdk::Log());
    std::vector<pgfx_adapter_info> infos;
    for (const Adapter& adapter : find_adapters(instance)) {
        infos.push_back(adapter.info);
    }
    return infos;
}

Backend::Settings Backend::read_settings(const pgfx_open_desc& desc) {
    const sdk::Options given(desc);
    // A quarter of the least ring holds the longest row of a texture.
    return {.staged = given.choice("memory", {"auto", "staged"}) == 1U,
            .staging_bytes = given.integer("staging_mib", 1, 1024).value_or(32) << 20};
}

Backend::Backend(const pgfx_open_desc& desc)
    : settings_(read_settings(desc)), instance_(desc.application, desc.driver_validation != 0, sdk::Log(desc)),
      device_(instance_, choose_adapter(instance_, sdk::Options(desc).text("adapter"))), allocator_(device_),
      queue_(device_), scopes_(device_, queue_),
      transfers_(device_, allocator_, queue_, scopes_, settings_.staging_bytes), mipmaps_(device_, scopes_),
      workarounds_({device_, allocator_, queue_, scopes_, transfers_}), samplers_(device_) {}

Backend::~Backend() {
    // Writes may still be running, which belong to no frame.
    device_.vk.vkDeviceWaitIdle(device_.handle);
}

pgfx_format_abilities Backend::format_abilities(pgfx_format format) const {
    return abilities_of(device_, format);
}

std::vector<sdk::Counter> Backend::read_counters() const {
    return {{"submits", queue_.open_serial() - 1},
            {"barriers", scopes_.barrier_count()},
            {"memory_blocks", allocator_.block_count()},
            {"memory_block_bytes", allocator_.block_bytes()},
            {"memory_used_bytes", allocator_.used_bytes()},
            {"direct_bytes", transfers_.statistics().direct_bytes},
            {"staged_bytes", transfers_.statistics().staged_bytes},
            {"staging_waits", transfers_.statistics().staging_waits},
            {"swapchains", swapchain_count_}};
}

void Backend::create_buffer(pgfx_buffer buffer, const pgfx_buffer_desc& desc) {
    release_retired();
    const Placement placement = placement_of(desc.memory, device_.adapter.info.kind, settings_.staged);
    objects_.buffers.emplace(buffer, device_, allocator_, desc, placement);
}

void Backend::destroy_buffer(pgfx_buffer buffer) {
    Buffer& object = objects_.buffers[buffer];
    retire(object.last_use, object.memory.size(), object);
    objects_.buffers.erase(buffer);
}

void Backend::create_texture(pgfx_texture texture, const pgfx_texture_desc& desc) {
    release_retired();
    objects_.textures.emplace(texture, std::make_shared<Texture>(device_, allocator_, desc));
}

void Backend::destroy_texture(pgfx_texture texture) {
    std::shared_ptr<Texture>& object = objects_.textures[texture];
    if (object->owned != VK_NULL_HANDLE) {
        retire(object->last_use, object->memory.size(), object);
    }
    objects_.textures.erase(texture);
}

// Takes the resource if the queue still needs it.
template <class Resource>
void Backend::retire(uint64_t last_use, uint64_t bytes, Resource& resource) {
    if (last_use > queue_.known_finished()) {
        retired_.push_back({last_use, bytes, std::move(resource)});
        retired_bytes_ += bytes;
    }
}

// Waits if much is held, since a program may make and destroy resources without ever ending a frame.
void Backend::release_retired() {
    while (!retired_.empty()) {
        if (retired_bytes_ > most_retired_bytes) {
            queue_.finish(retired_.front().serial);
        } else if (!queue_.is_finished(retired_.front().serial)) {
            return;
        }
        retired_bytes_ -= retired_.front().bytes;
        retired_.pop_front();
    }
}

void Backend::write_buffer(pgfx_buffer buffer, uint64_t offset, std::span<const std::byte> bytes) {
    transfers_.write(objects_.buffers[buffer], offset, bytes);
}

void Backend::read_buffer(pgfx_buffer buffer, uint64_t offset, std::span<std::byte> bytes) {
    transfers_.read(objects_.buffers[buffer], offset, bytes);
}

void Backend::write_texture(pgfx_texture texture, const pgfx_texture_region& region, const pgfx_data_layout& layout,
                            std::span<const std::byte> bytes) {
    transfers_.write(*objects_.textures[texture], region, layout, bytes.data());
}

void Backend::read_texture(pgfx_texture texture, const pgfx_texture_region& region, const pgfx_data_layout& layout,
                           std::span<std::byte> bytes) {
    transfers_.read(*objects_.textures[texture], region, layout, bytes.data());
}

void Backend::generate_mipmaps(pgfx_texture texture) {
    transfers_.pace(0);
    mipmaps_.generate(*objects_.textures[texture]);
}

void Backend::begin_frame(uint64_t frame) {
    begun_frame_ = frame;
    release_retired();
}

void Backend::end_frame(uint64_t frame, const pgfx_command_list& list) {
    record_frame({device_, objects_, queue_, scopes_, transfers_, mipmaps_, workarounds_}, list);
    for (Surface* surface : acquired_surfaces_) {
        surface->release();
    }
    frame_serials_[frame % frame_serials_.size()] = queue_.submit();
    for (Surface* surface : acquired_surfaces_) {
        surface->present();
    }
    acquired_surfaces_.clear();
}

bool Backend::wait_frame(uint64_t frame, uint64_t timeout_ns) {
    // In this order: if a later frame has taken the place, it began after this one finished.
    const uint64_t serial = frame_serials_[frame % frame_serials_.size()];
    return begun_frame_ >= frame + frame_serials_.size() || queue_.wait(serial, timeout_ns);
}

void Backend::create_sampler(pgfx_sampler sampler, const pgfx_sampler_desc& desc) {
    objects_.samplers.emplace(sampler, samplers_.find_or_make(desc));
}

void Backend::create_bind_group_layout(pgfx_bind_group_layout layout, const pgfx_bind_group_layout_desc& desc) {
    objects_.layouts.emplace(layout, device_, desc);
}

void Backend::create_bind_group(pgfx_bind_group group, const pgfx_bind_group_desc& desc) {
    objects_.groups.emplace(group, device_, objects_, desc);
}

void Backend::create_shader_module(pgfx_shader_module module, const pgfx_shader_module_desc& desc) {
    objects_.modules.emplace(module, device_, desc);
}

void Backend::create_render_pipeline(pgfx_render_pipeline pipeline, const pgfx_render_pipeline_desc& desc) {
    objects_.render_pipelines.emplace(pipeline, device_, objects_, desc);
}

void Backend::create_compute_pipeline(pgfx_compute_pipeline pipeline, const pgfx_compute_pipeline_desc& desc) {
    objects_.compute_pipelines.emplace(pipeline, device_, objects_, desc);
}

void Backend::create_query_set(pgfx_query_set set, const pgfx_query_set_desc& desc) {
    objects_.query_sets.emplace(set, make_query_pool(device_, desc));
}

void Backend::create_surface(pgfx_surface surface, const pgfx_surface_desc& desc) {
    surfaces_.emplace(surface, device_, queue_, scopes_, swapchain_count_, desc);
}

std::optional<sdk::Extent> Backend::acquire_surface_texture(pgfx_surface surface, pgfx_texture texture) {
    const std::shared_ptr<Texture> image = surfaces_[surface].acquire();
    if (!image) {
        return std::nullopt;
    }
    acquired_surfaces_.push_back(&surfaces_[surface]);
    objects_.textures.emplace(texture, image);
    return sdk::level_extent(image->desc, 0);
}

} // namespace pgfx::vulkan
