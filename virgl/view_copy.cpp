#include "virgl/view_copy.hpp"

namespace pgfx::virgl {
namespace {

pgfx_texture_desc describe_copy(const pgfx_texture_desc& source, const pgfx_texture_view& view) {
    const sdk::Extent extent = sdk::level_extent(source, view.first_level);
    return {.width = extent.width,
            .height = extent.height,
            .depth = extent.depth,
            .layers = view.layer_count,
            .levels = view.level_count,
            .samples = source.samples,
            .dimension = view.dimension,
            .format = source.samples > 1 ? view.format : source.format,
            .usage = source.usage};
}

} // namespace

TextureViewCopy::TextureViewCopy(Queue& queue, Texture& source, const pgfx_texture_view& view)
    : source_(source), view_(view), copy_(queue, describe_copy(source.desc, view)) {}

sdk::Extent TextureViewCopy::extent(uint32_t level) const {
    const pgfx_texture_region whole = sdk::whole_level(copy_.desc, level, view_.aspect);
    return {whole.width, whole.height, whole.depth};
}

void TextureViewCopy::refresh(Transfers& transfers) {
    if (std::exchange(version_, source_.version) == source_.version) {
        return;
    }
    for (uint32_t level = 0; level < view_.level_count; ++level) {
        transfers.copy_texels({source_, view_.first_level + level, 0, 0, view_.first_layer}, {copy_, level},
                              extent(level));
    }
}

void TextureViewCopy::write_back(Transfers& transfers) {
    transfers.copy_texels({copy_}, {source_, view_.first_level, 0, 0, view_.first_layer}, extent(0));
}

void BufferViewCopy::refresh(Transfers& transfers) {
    if (std::exchange(version_, source_.version) != source_.version) {
        transfers.copy_buffer(source_, offset_, copy_, 0, copy_.size);
    }
}

} // namespace pgfx::virgl
