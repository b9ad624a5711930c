#include "core/formats.hpp"
#include "frame/recovery_copies.hpp"
#include "frame/writes.hpp"
#include "objects/creation.hpp"

#include <polygfx/switching.h>

#include <bit>

namespace pgfx::frontend {
namespace {

constexpr pgfx_texture_usage known_usage = (2 * PGFX_TEXTURE_SRGB_VIEWS - 1) | PGFX_TEXTURE_NO_RECOVERY_COPY;

uint32_t full_level_count(const pgfx_texture_desc& desc) {
    return std::bit_width(std::max({desc.width, desc.height, desc.depth}));
}

void resolve_defaults(pgfx_texture_desc& desc) {
    const pgfx_dimension implied = desc.depth > 1    ? PGFX_DIMENSION_3D
                                   : desc.layers > 1 ? PGFX_DIMENSION_2D_ARRAY
                                                     : PGFX_DIMENSION_2D;
    resolve_enum(desc.dimension, implied, PGFX_DIMENSION_3D, "dimension");
    require_known(desc.format);
    resolve_default(desc.format, PGFX_FORMAT_RGBA8_UNORM);
    resolve_default(desc.height, 1);
    resolve_default(desc.depth, 1);
    resolve_default(desc.layers, is_cube(desc.dimension) ? 6 : 1);
    resolve_default(desc.levels, 1);
    if (desc.levels == PGFX_ALL_LEVELS) {
        desc.levels = full_level_count(desc);
    }
    resolve_samples(desc.samples);
    require_known_flags(desc.usage, known_usage, "usage");
    if ((desc.usage & (PGFX_TEXTURE_STORAGE | PGFX_TEXTURE_ATTACHMENT)) == 0) {
        desc.usage |= PGFX_TEXTURE_SAMPLED;
    }
}

// The rule that the shape breaks, or null.
const char* shape_fault(const pgfx_texture_desc& desc) {
    const pgfx_dimension dimension = desc.dimension;
    if (desc.width == 0) {
        return "the width must be at least 1";
    }
    if (is_1d(dimension) && desc.height != 1) {
        return "its height must be 1";
    }
    if (dimension != PGFX_DIMENSION_3D && desc.depth != 1) {
        return "its depth must be 1";
    }
    if (is_cube(dimension) && (desc.width != desc.height || desc.layers % 6 != 0)) {
        return "a cube has 6 square faces";
    }
    if (!is_array(dimension) && desc.layers != (is_cube(dimension) ? 6 : 1)) {
        return "only an array has further layers";
    }
    return desc.levels > full_level_count(desc) ? "the levels go on past 1 x 1" : nullptr;
}

void check_shape(const Checker& checker, const pgfx_texture_desc& desc) {
    if (const char* fault = shape_fault(desc)) {
        refuse(ErrorId::bad_texture_shape, "a {} texture can't be {} x {} x {} with {} layers and {} levels: {}",
               dimension_name(desc.dimension), desc.width, desc.height, desc.depth, desc.layers, desc.levels, fault);
    }

    const uint32_t side = std::max({desc.width, desc.height, desc.depth});
    if (desc.dimension == PGFX_DIMENSION_3D) {
        checker.require_limit(side, Limit::texture_size_3d, "the longest side");
    } else {
        checker.require_limit(side, Limit::texture_size, "the longest side");
    }
    checker.require_limit(desc.layers, Limit::texture_layers, "the number of layers");
    if (desc.dimension == PGFX_DIMENSION_CUBE_ARRAY) {
        checker.require(PGFX_FEATURE_CUBE_ARRAYS, "a cube array");
    }
}

const char* usage_fault(const pgfx_texture_desc& desc) {
    const bool flat = axis_count(desc.dimension) == 2;
    const bool plain_color = !has_depth(desc.format) && !is_compressed(desc.format);
    if (!flat && !plain_color) {
        return "depth and compressed formats are for 2D and cube textures";
    }
    if (!flat && (desc.usage & (PGFX_TEXTURE_ATTACHMENT | PGFX_TEXTURE_MIPMAPS)) != 0) {
        return "only 2D and cube textures can be attached or have their mipmaps generated";
    }
    if (!plain_color && (desc.usage & PGFX_TEXTURE_MIPMAPS) != 0) {
        return "mipmaps can't be generated in a depth or compressed format";
    }
    if ((desc.usage & PGFX_TEXTURE_SRGB_VIEWS) != 0 && describe(desc.format).srgb_twin == PGFX_FORMAT_NONE) {
        return "the format has no sRGB twin";
    }
    if (desc.samples > 1 && (!flat || is_cube(desc.dimension) || desc.levels > 1)) {
        return "a multisampled texture is 2D and has one level";
    }
    if (desc.samples > 1 && (desc.usage & (PGFX_TEXTURE_STORAGE | PGFX_TEXTURE_MIPMAPS)) != 0) {
        return "a multisampled texture can only be attached and sampled";
    }
    return nullptr;
}

void check_usage(const Checker& checker, const pgfx_texture_desc& desc) {
    if (const char* fault = usage_fault(desc)) {
        refuse(ErrorId::bad_texture_usage, "a {} texture of {} with {} samples can't have the usage {:#x}: {}",
               dimension_name(desc.dimension), format_name(desc.format), desc.samples, desc.usage, fault);
    }
    if (is_compressed(desc.format)) {
        checker.require(PGFX_FEATURE_BC_TEXTURES, "a compressed format");
    }
    pgfx_format_abilities abilities = PGFX_CAN_COPY | (desc.samples > 1 ? PGFX_CAN_MULTISAMPLE : 0);
    // Sampled is the default, so a device that runs no shaders must accept it.
    if ((desc.usage & PGFX_TEXTURE_SAMPLED) != 0 &&
        (checker.has(PGFX_FEATURE_DRAW) || checker.has(PGFX_FEATURE_COMPUTE))) {
        abilities |= PGFX_CAN_SAMPLE;
    }
    if ((desc.usage & PGFX_TEXTURE_STORAGE) != 0) {
        checker.require(PGFX_FEATURE_STORAGE_TEXTURES, "a storage texture");
        abilities |= PGFX_CAN_STORE;
    }
    if ((desc.usage & PGFX_TEXTURE_ATTACHMENT) != 0) {
        checker.require(PGFX_FEATURE_DRAW, "an attachment");
        abilities |= PGFX_CAN_ATTACH;
    }
    if ((desc.usage & PGFX_TEXTURE_MIPMAPS) != 0) {
        checker.require(PGFX_FEATURE_DRAW, "generating mipmaps");
        abilities |= PGFX_CAN_SAMPLE | PGFX_CAN_FILTER | PGFX_CAN_ATTACH;
    }
    checker.require_ability(desc.format, abilities);
}

uint64_t packed_bytes(const Texture& texture) {
    const pgfx_format_info& format = describe(texture.desc.format);
    const auto blocks = [&](uint32_t texels) { return uint64_t{(texels + format.block_side - 1) / format.block_side}; };
    uint64_t count = 0;
    for (uint32_t level = 0; level < texture.desc.levels; ++level) {
        count += blocks(texture.width(level)) * blocks(texture.height(level)) * texture.depth(level);
    }
    return count * format.block_bytes * texture.desc.layers * texture.desc.samples;
}

} // namespace

void Texture::require_usage(pgfx_texture_usage usage, const char* what) const {
    if ((desc.usage & usage) == 0) {
        refuse(ErrorId::missing_usage, "{} was made without the usage for {}", name(), what);
    }
}

void Texture::require_levels(uint32_t first, uint32_t count) const {
    if (first >= desc.levels || !fits(first, count, desc.levels)) {
        refuse(ErrorId::region_out_of_range, "{} levels from level {} don't lie inside {}, which has {}", count, first,
               name(), desc.levels);
    }
}

void Texture::require_layers(uint32_t first, uint32_t count) const {
    if (first >= desc.layers || !fits(first, count, desc.layers)) {
        refuse(ErrorId::region_out_of_range, "{} layers from layer {} don't lie inside {}, which has {}", count, first,
               name(), desc.layers);
    }
}

void Texture::resolve_aspect(pgfx_aspect& aspect) const {
    resolve_enum(aspect, has_depth(desc.format) ? PGFX_ASPECT_DEPTH : PGFX_ASPECT_COLOR, PGFX_ASPECT_STENCIL, "aspect");
    explained([&] { return name(); }, [&] { require_aspect(desc.format, aspect); });
}

void Texture::resolve_view_format(pgfx_format& format) const {
    require_known(format);
    resolve_default(format, desc.format);
    if (format == desc.format) {
        return;
    }
    if (format != describe(desc.format).srgb_twin) {
        refuse(ErrorId::bad_view, "{} is {}, and can't be viewed as {}", name(), format_name(desc.format),
               format_name(format));
    }
    require_usage(PGFX_TEXTURE_SRGB_VIEWS, "sRGB views");
}

void Texture::set_defined(const pgfx_use& range, bool value) {
    for (uint32_t level = range.first_level; level < range.first_level + range.level_count; ++level) {
        for (uint32_t layer = range.first_layer; layer < range.first_layer + range.layer_count; ++layer) {
            auto flag = defined[subresource(range.aspect, level, layer)];
            if (flag != value) {
                flag = value;
                value ? --undefined_count : ++undefined_count;
            }
        }
    }
}

void Texture::note_write(Origin origin, const pgfx_use& range, bool whole) {
    // Levels that were made from what level 0 held until now can't be made again.
    if (range.first_level == 0 && (desc.usage & PGFX_TEXTURE_MIPMAPS) != 0) {
        std::replace(origins.begin(), origins.end(), Origin::mipmaps, Origin::device);
    }
    for (uint32_t level = range.first_level; level < range.first_level + range.level_count; ++level) {
        for (uint32_t layer = range.first_layer; layer < range.first_layer + range.layer_count; ++layer) {
            Origin& known = origins[subresource(range.aspect, level, layer)];
            known = after_write(known, origin, whole);
        }
    }
}

void Texture::start_undefined() {
    undefined_count = size_t{desc.levels} * desc.layers * (has_stencil(desc.format) ? 2 : 1);
    defined.assign(undefined_count, false);
    origins.assign(undefined_count, Origin::none);
}

void build(Device& device, Texture& texture) {
    pgfx_texture_desc& desc = texture.desc;
    const Checker checker = checker_for(device, texture);
    const void* data = std::exchange(desc.data, nullptr);
    resolve_defaults(desc);
    check_shape(checker, desc);
    check_usage(checker, desc);
    texture.bytes = packed_bytes(texture);
    require_at_most(texture.bytes, most_texture_bytes, "the size in bytes", "on one texture");
    texture.start_undefined();
    texture.storage = has_depth(desc.format) ? Storage::depth : Storage::color;
    const Transfer transfer = data != nullptr ? resolve_transfer(texture, {}, {}) : Transfer{};

    DeviceLock lock(device.mutex);
    make_room_in_budget(device, lock, texture.bytes,
                        data != nullptr && is_copied(device, texture) ? transfer.bytes() : 0);
    device.memory.charge(texture);
    if (data != nullptr) {
        reserve_initial_write(device, transfer.bytes());
    }
    create_in_backend(device, texture);
    if (data != nullptr) {
        write_texture(device, texture, transfer, data, Placement::in_order);
    }
}

} // namespace pgfx::frontend

using namespace pgfx::frontend;

pgfx_result pgfx_create_texture_sized(pgfx_device device, const pgfx_texture_desc* desc, size_t desc_size,
                                      pgfx_texture* created) {
    return create_call<Texture>("create_texture", device, desc, desc_size, created);
}

pgfx_result pgfx_get_texture_desc_sized(pgfx_device handle, pgfx_texture texture, pgfx_texture_desc* desc,
                                        size_t desc_size) {
    return device_call("get_texture_desc", handle, [&](Device& device) {
        write_output(desc, desc_size, device.find<Texture>(texture)->desc, "desc");
    });
}
