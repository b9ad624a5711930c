// Ways round the faults of lavapipe, chiefly as in Debian 12's Mesa 22.3. On any other driver these do nothing.
#pragma once

#include "transfers.hpp"

#include <polygfx/sdk/command_reader.hpp>
#include <polygfx/sdk/regions.hpp>

namespace pgfx::vulkan {

struct WorkaroundContext {
    const Device& device;
    MemoryAllocator& allocator;
    Queue& queue;
    Scopes& scopes;
    Transfers& transfers;
};

// A buffer that grows to the largest size asked of it. Growing waits for its last use.
class ScratchBuffer {
public:
    Buffer& reserve(const WorkaroundContext& context, uint64_t size);
    [[nodiscard]] VkBuffer handle() const { return buffer_->handle; }

private:
    std::optional<Buffer> buffer_;
    uint64_t capacity_ = 0;
};

// It ignores the index buffer's offset in an indirect draw. Such a draw gets a copy of its arguments instead, with the
// offset added to each first index. A pass can't write its own arguments, so the host can read them before it begins.
class IndirectArguments : private WorkaroundContext {
public:
    explicit IndirectArguments(const WorkaroundContext& context) : WorkaroundContext(context) {}

    [[nodiscard]] bool replaces(const pgfx_cmd_set_index_buffer& indices) const {
        return device.adapter.is_old_lavapipe && indices.offset != 0;
    }

    // Before the pass's scope is opened. It may submit, and wait for whatever wrote the arguments.
    void prepare(Objects& objects, const sdk::CommandReader& reader, const pgfx_cmd_begin_render_pass& pass);
    // For each draw that it replaces, in order.
    void draw(VkCommandBuffer commands, const Objects& objects, const pgfx_cmd_set_index_buffer& indices,
              uint32_t count);

private:
    void gather(Objects& objects, const pgfx_cmd_set_index_buffer& indices, const pgfx_cmd_draw_indexed_indirect& draw);

    std::vector<pgfx_draw_indexed_arguments> arguments_;
    ScratchBuffer copy_;
    uint64_t drawn_ = 0;
};

// Its resolve at the end of a pass ignores the levels and layers of both views. Such a resolve is done after the pass.
class LateResolves : private WorkaroundContext {
public:
    explicit LateResolves(const WorkaroundContext& context) : WorkaroundContext(context) {}

    // If so, the pass must store the samples and not resolve them.
    [[nodiscard]] bool takes(const pgfx_color_attachment& color) const {
        return device.adapter.is_old_lavapipe && color.resolve.id != 0 &&
               (color.layer != 0 || color.resolve_level != 0 || color.resolve_layer != 0);
    }

    // After the pass. It may submit and wait.
    void record(Objects& objects, const pgfx_cmd_begin_render_pass& pass);

private:
    struct Place {
        Texture* texture;
        uint32_t level = 0;
        uint32_t layer = 0;
    };

    Place scratch(std::optional<Texture>& texture, const pgfx_texture_desc& desc);
    void move(const Place& from, const Place& to, VkExtent3D extent);

    // vkCmdResolveImage works in the images' own format, so a resolve through sRGB twins goes by way of these.
    std::optional<Texture> samples_;
    std::optional<Texture> resolved_;
};

// Its copy of one aspect between two textures also copies the other. Such a copy goes by way of a buffer.
class AspectCopies : private WorkaroundContext {
public:
    explicit AspectCopies(const WorkaroundContext& context) : WorkaroundContext(context) {}

    [[nodiscard]] bool takes(const Texture& source) const {
        return device.adapter.is_lavapipe && sdk::has_stencil(source.desc.format);
    }

    void record(Texture& source, const pgfx_texture_region& from, Texture& destination, const pgfx_texture_region& to);

private:
    ScratchBuffer texels_;
};

struct Workarounds {
    explicit Workarounds(const WorkaroundContext& context)
        : indirect_arguments(context), late_resolves(context), aspect_copies(context) {}

    IndirectArguments indirect_arguments;
    LateResolves late_resolves;
    AspectCopies aspect_copies;
};

} // namespace pgfx::vulkan
