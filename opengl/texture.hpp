#pragma once

#include "name.hpp"

#include <polygfx/resources.h>

namespace pgfx::opengl {

GLenum texture_target(pgfx_dimension dimension, uint32_t samples);

class Texture {
public:
    Texture(Device& device, const pgfx_texture_desc& given);

    // The target that glTexSubImage2D and its kin take for a layer.
    [[nodiscard]] GLenum image_target(uint32_t layer) const {
        return target == GL_TEXTURE_CUBE_MAP ? GL_TEXTURE_CUBE_MAP_POSITIVE_X + layer : target;
    }

    // These two need 4.5. The second is the whole texture, in its own format or its twin.
    [[nodiscard]] TextureName make_view(const pgfx_texture_view& view) const;
    GLuint name_as(pgfx_format format);

    // At 3.3 a texture shows one range of levels at a time. This sets it for the draw with the given number, unless
    // that draw already has another.
    bool show_levels(uint32_t first, uint32_t count, uint64_t draw);

    const pgfx_texture_desc desc;
    const GLenum target;
    const TextureName name;
    uint64_t read_in = 0; // The device's period in which a draw last read it.

private:
    void allocate_immutable() const;
    void allocate_level(uint32_t level) const;

    Device& device_;
    TextureName twin_;
    std::pair<uint32_t, uint32_t> shown_;
    uint64_t shown_to_ = 0;
};

} // namespace pgfx::opengl
