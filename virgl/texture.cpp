#include "virgl/texture.hpp"

#include "virgl/formats.hpp"

#include <polygfx/sdk/regions.hpp>

namespace pgfx::virgl {
namespace {

// The host bounds the levels without looking at the depth. Most transports would hide its refusal until the first use.
void check_levels(const pgfx_texture_desc& desc) {
    const uint32_t most = std::bit_width(std::max(desc.width, desc.height)) + 1;
    if (desc.levels > most) {
        throw sdk::Error(PGFX_ERROR_UNSUPPORTED, "too_many_levels",
                         "a VirGL host gives a 3D texture of this width and height at most " + std::to_string(most) +
                             " levels, and not " + std::to_string(desc.levels));
    }
}

} // namespace

Target host_target(pgfx_dimension dimension) {
    constexpr Target targets[] = {Target::d2,       Target::d1,   Target::d1_array,   Target::d2,
                                  Target::d2_array, Target::cube, Target::cube_array, Target::d3};
    return targets[dimension];
}

Texture::Texture(Queue& queue, const pgfx_texture_desc& wanted) : desc(wanted) {
    check_levels(desc);
    desc.label = nullptr;
    const uint32_t attachment = sdk::has_depth(desc.format) ? bind::depth_stencil : bind::render_target;
    const bool attached = (desc.usage & PGFX_TEXTURE_ATTACHMENT) != 0;
    const uint64_t bytes = sdk::footprint(desc.format, sdk::whole_level(desc, 0, PGFX_ASPECT_DEFAULT)).size();
    resource_ = Resource(queue,
                         {.target = host_target(desc.dimension),
                          .format = host_format(desc.format),
                          .bind = bind::sampler_view | (attached ? attachment : 0),
                          .width = desc.width,
                          .height = desc.height,
                          .depth = desc.depth,
                          .layers = desc.layers,
                          .last_level = desc.levels - 1,
                          .samples = desc.samples > 1 ? desc.samples : 0},
                         bytes * desc.samples);
    id = resource_.id();
}

uint32_t Texture::surface(Queue& queue, pgfx_format format, uint32_t level, uint32_t layer) {
    const auto words = to_words(id, host_format(format), level, layer | layer << 16U);
    for (const Surface& surface : surfaces_) {
        if (surface.words == words) {
            return surface.object.id();
        }
    }
    surfaces_.push_back({words, HostObject(queue, ObjectKind::surface, words)});
    return surfaces_.back().object.id();
}

Texture& Texture::stand_in(Queue& queue, uint32_t level, uint32_t layer) {
    std::unique_ptr<Texture>& texture = stand_ins_[{level, layer}];
    if (!texture) {
        pgfx_texture_desc single = desc;
        single.width = sdk::level_size(desc.width, level);
        single.height = sdk::level_size(desc.height, level);
        single.layers = single.levels = 1;
        single.dimension = PGFX_DIMENSION_2D;
        texture = std::make_unique<Texture>(queue, single);
    }
    return *texture;
}

} // namespace pgfx::virgl
