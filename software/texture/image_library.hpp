#pragma once

#include "jit/engine.hpp"
#include "texture/texture.hpp"

#include <memory>

namespace pgfx::software {

struct ImageView;
struct Sampler;

/// Makes what descriptors point to, and owns the routines that sample, load and store through them. One to a device;
/// any thread may call.
class ImageLibrary {
public:
    explicit ImageLibrary(jit::Engine& engine);
    ~ImageLibrary();

    std::shared_ptr<const ImageView> make_view(const Texture& texture, const pgfx_texture_view& view);
    std::shared_ptr<const ImageView> make_texel_view(std::byte* data, uint64_t size, pgfx_format format);
    std::shared_ptr<const Sampler> make_sampler(const pgfx_sampler_desc& desc);

    /// Makes rows [first_row, end_row) of a level from the level before it. Different rows may be made at once.
    /// In a 3D texture, it makes those rows of every slice.
    void downsample(Texture& texture, uint32_t level, uint32_t layer, uint32_t first_row, uint32_t end_row);

    /// Whether a routine that a shader needed could not be compiled. That shader read zeros, so the device is lost.
    bool failed() const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

/// What the backend can do with a format.
pgfx_format_abilities format_abilities(pgfx_format format);

} // namespace pgfx::software
