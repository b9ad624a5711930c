// Textures of random texels, and what the Vulkan specification says that they hold.
#pragma once

#include "jit_support.hpp"
#include "texture/image_library.hpp"
#include "texture/image_operation.hpp"

#include <polygfx/sdk/regions.hpp>

namespace pgfx::software::test {

using Color = std::array<double, 4>;

Color reference_decode(pgfx_format format, const std::byte* texel);

/// What a shader's 32 bits mean for this format.
double channel_value(pgfx_format format, uint32_t bits);

/// The fields of `desc` that are zero get their defaults; floats are from 0 to 1.
class RandomTexture {
public:
    explicit RandomTexture(pgfx_texture_desc given);

    pgfx_texture_view whole_view() const;

    /// As it was written.
    Color texel(uint32_t level, uint32_t x, uint32_t y, uint32_t slice) const;

    /// As it is now.
    std::vector<std::byte> read(uint32_t level) const;

    pgfx_texture_desc desc;
    Texture texture;
    std::vector<std::vector<std::byte>> levels;
};

/// Fills in an operation's operands from the input columns.
using OperandSetter = std::function<void(ImageOperation&, const Values&)>;

using ViewMaker = std::function<std::shared_ptr<const ImageView>(ImageLibrary&)>;

/// Gives four columns, which are checked to be the same on every instruction set that the machine has. `make_view` is
/// called once for each.
std::vector<Column> run_image_operation(const ViewMaker& make_view, const pgfx_sampler_desc& sampler,
                                        const std::vector<Column>& inputs, const OperandSetter& set_operands);

} // namespace pgfx::software::test
