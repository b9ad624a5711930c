// Textures, and targets, whose images they can name.
#include "objects.hpp"

#include <algorithm>
#include <cmath>

namespace pgfx::immediate {

using namespace detail;

namespace {

std::shared_ptr<pgfx::Texture> create_image(pgfx_device device, const pgfx_texture_desc& desc) {
    return std::make_shared<pgfx::Texture>(BorrowedDevice(device).create_texture(desc));
}

std::shared_ptr<TextureState> sample(std::shared_ptr<ImageSlot> slot, const pgfx_sampler_desc& desc) {
    auto sampler = std::make_shared<Sampler>(BorrowedDevice(slot->image->device()).create_sampler(desc));
    return std::make_shared<TextureState>(TextureState{std::move(slot), std::move(sampler)});
}

TargetState& live_target(const std::shared_ptr<TargetState>& state, const char* call) {
    TargetState& target = not_moved(state, call);
    if (target.context == nullptr) {
        refuse("stale_object", call, ": the target's context is gone");
    }
    return target;
}

void require_depth(const TargetState& target, const char* call) {
    if (!target.desc.depth) {
        refuse("no_depth", call, ": the target has only colour");
    }
}

} // namespace

Texture::Texture(pgfx_device device, const TextureDesc& desc, Bytes texels) {
    const bool is_3d = desc.dimension == PGFX_DIMENSION_3D;
    auto image = create_image(device, {.width = desc.width,
                                       .height = desc.height,
                                       .depth = is_3d ? desc.depth : 0,
                                       .layers = is_3d ? 0 : desc.depth,
                                       .levels = desc.mipmaps ? PGFX_ALL_LEVELS : 1,
                                       .dimension = desc.dimension,
                                       .format = desc.format,
                                       .usage = PGFX_TEXTURE_SAMPLED | (desc.mipmaps ? PGFX_TEXTURE_MIPMAPS : 0),
                                       .label = "immediate texture"});
    state_ = sample(std::make_shared<ImageSlot>(ImageSlot{std::move(image)}), desc.sampler);
    if (!texels.empty()) {
        upload(texels);
    }
}

Texture Texture::solid(pgfx_device device, Vec4 color) {
    std::array<uint8_t, 4> texel{};
    std::ranges::transform(color.values, texel.begin(),
                           [](float channel) { return std::lround(std::fmin(std::fmax(channel, 0.0F), 1.0F) * 255); });
    return {device, {.width = 1}, texel};
}

void Texture::upload(Bytes texels) {
    ImageSlot& slot = *not_moved(state_, "Texture::upload").slot;
    if (slot.is_target) {
        refuse("target_in_use", "Texture::upload: the texture belongs to a target");
    }
    const pgfx_texture_desc desc = slot.image->desc();
    if (const uint64_t size = slot.image->packed_size(); texels.size() != size) {
        refuse("wrong_size", "Texture::upload: ", texels.size(), " bytes are given, and the texture of ", desc.width,
               " x ", desc.height, " has ", size);
    }
    auto image = slot.image.use_count() == 1 ? slot.image : create_image(slot.image->device(), desc);
    image->write(texels);
    if (desc.levels > 1) {
        image->generate_mipmaps();
    }
    slot.image = std::move(image);
}

void TargetState::allocate(pgfx_device device, uint32_t width, uint32_t height, const char* call) {
    if (width == 0 || height == 0) {
        refuse("bad_value", call, ": a target of ", width, " x ", height, " is empty");
    }
    pgfx_texture_desc image{.width = width,
                            .height = height,
                            .format = desc.format,
                            .usage = PGFX_TEXTURE_ATTACHMENT | PGFX_TEXTURE_SAMPLED,
                            .label = "immediate target"};
    auto new_color = create_image(device, image);
    image.format = PGFX_FORMAT_D32_FLOAT;
    depth->image = desc.depth ? create_image(device, image) : nullptr;
    color->image = std::move(new_color);
    desc.width = width;
    desc.height = height;
    has_new_depth = desc.depth;
}

TargetState& detail::idle_target(const std::shared_ptr<TargetState>& state, const char* call) {
    TargetState& target = live_target(state, call);
    if (target.is_open) {
        refuse("target_in_use", call, ": the target's frame has not been ended");
    }
    return target;
}

TargetDesc Target::desc() const {
    return live_target(state_, "Target::desc").desc;
}

void Target::resize(uint32_t width, uint32_t height) {
    const TargetDesc old = live_target(state_, "Target::resize").desc;
    if (width != old.width || height != old.height) {
        TargetState& target = idle_target(state_, "Target::resize");
        target.allocate(target.color->image->device(), width, height, "Target::resize");
    }
}

std::vector<std::byte> Target::read() const {
    return idle_target(state_, "Target::read").color->image->read();
}

std::vector<float> Target::read_depth() const {
    const TargetState& target = idle_target(state_, "Target::read_depth");
    require_depth(target, "Target::read_depth");
    if (target.has_new_depth) {
        return std::vector<float>(size_t{target.desc.width} * target.desc.height, 1);
    }
    return target.depth->image->read<float>();
}

void Target::read_pixel_into(uint32_t x, uint32_t y, WritableBytes pixel) const {
    const TargetState& target = idle_target(state_, "Target::read_pixel");
    const pgfx_format_info& format = *pgfx_describe_format(target.desc.format);
    if (pixel.size() != format.block_bytes) {
        refuse("wrong_size", "Target::read_pixel: a pixel of ", format.name, " has ", format.block_bytes,
               " bytes, not ", pixel.size());
    }
    if (x >= target.desc.width || y >= target.desc.height) {
        refuse("bad_value", "Target::read_pixel: ", x, ", ", y, " is outside the target of ", target.desc.width, " x ",
               target.desc.height);
    }
    target.color->image->read_into(pixel, {.x = x, .y = y, .width = 1, .height = 1});
}

Texture Target::color_texture(const pgfx_sampler_desc& sampler) const {
    return Texture(sample(live_target(state_, "Target::color_texture").color, sampler));
}

Texture Target::depth_texture(const pgfx_sampler_desc& sampler) const {
    const TargetState& target = live_target(state_, "Target::depth_texture");
    require_depth(target, "Target::depth_texture");
    return Texture(sample(target.depth, sampler));
}

} // namespace pgfx::immediate
