#include "texture.hpp"

#include "enums.hpp"
#include "formats.hpp"

#include <polygfx/sdk/regions.hpp>

namespace pgfx::opengl {
namespace {

// The size as OpenGL takes it, with the layers along the first axis that is free.
struct Box {
    GLsizei width;
    GLsizei height;
    GLsizei depth;
    int axes;
};

Box box_of(const pgfx_texture_desc& desc, uint32_t level) {
    const pgfx_texture_region whole = sdk::whole_level(desc, level, PGFX_ASPECT_DEFAULT);
    const auto width = static_cast<GLsizei>(whole.width);
    const auto height = static_cast<GLsizei>(whole.height);
    const auto depth = static_cast<GLsizei>(whole.depth);
    switch (desc.dimension) {
    case PGFX_DIMENSION_1D:
        return {width, 1, 1, 1};
    case PGFX_DIMENSION_1D_ARRAY:
        return {width, depth, 1, 2};
    case PGFX_DIMENSION_2D:
    case PGFX_DIMENSION_CUBE:
        return {width, height, 1, 2};
    default:
        return {width, height, depth, 3};
    }
}

// A fetch uses no sampler, and an integer texture with a linear filter would read as incomplete.
void use_nearest_filter(const Functions& gl, GLenum target) {
    gl.TexParameteri(target, GL_TEXTURE_MIN_FILTER, GL_NEAREST_MIPMAP_NEAREST);
    gl.TexParameteri(target, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
}

} // namespace

GLenum texture_target(pgfx_dimension dimension, uint32_t samples) {
    if (samples > 1) {
        return dimension == PGFX_DIMENSION_2D ? GL_TEXTURE_2D_MULTISAMPLE : GL_TEXTURE_2D_MULTISAMPLE_ARRAY;
    }
    return texture_targets[dimension];
}

Texture::Texture(Device& device, const pgfx_texture_desc& given)
    : desc(given), target(texture_target(desc.dimension, desc.samples)), name(device), device_(device),
      shown_(0, desc.levels) {
    device.edit_texture(target, name);
    if (desc.samples == 1) {
        use_nearest_filter(device.gl, target);
        device.gl.TexParameteri(target, GL_TEXTURE_MAX_LEVEL, static_cast<GLint>(desc.levels - 1));
    }
    if (device.is_45) {
        allocate_immutable();
    } else {
        device.bind_buffer(device.state.bound.unpack_buffer, GL_PIXEL_UNPACK_BUFFER, 0);
        for (uint32_t level = 0; level < desc.levels; ++level) {
            allocate_level(level);
        }
    }
    device.label(GL_TEXTURE, name, desc.label);
    device.check("making a texture");
}

void Texture::allocate_immutable() const {
    const Functions& gl = device_.gl;
    const GLenum format = internal_format(desc.format);
    const auto [width, height, depth, axes] = box_of(desc, 0);
    const auto levels = static_cast<GLsizei>(desc.levels);
    const auto samples = static_cast<GLsizei>(desc.samples);
    if (samples > 1 && axes == 2) {
        gl.TexStorage2DMultisample(target, samples, format, width, height, GL_TRUE);
    } else if (samples > 1) {
        gl.TexStorage3DMultisample(target, samples, format, width, height, depth, GL_TRUE);
    } else if (axes == 1) {
        gl.TexStorage1D(target, levels, format, width);
    } else if (axes == 2) {
        gl.TexStorage2D(target, levels, format, width, height);
    } else {
        gl.TexStorage3D(target, levels, format, width, height, depth);
    }
}

void Texture::allocate_level(uint32_t level) const {
    const Functions& gl = device_.gl;
    const GLenum format = internal_format(desc.format);
    const auto [order, type] = pixel_type(desc.format, PGFX_ASPECT_DEFAULT);
    const auto [width, height, depth, axes] = box_of(desc, level);
    const auto samples = static_cast<GLsizei>(desc.samples);
    if (samples > 1 && axes == 2) {
        gl.TexImage2DMultisample(target, samples, format, width, height, GL_TRUE);
    } else if (samples > 1) {
        gl.TexImage3DMultisample(target, samples, format, width, height, depth, GL_TRUE);
    } else if (axes == 1) {
        gl.TexImage1D(target, level, format, width, 0, order, type, nullptr);
    } else if (axes == 2) {
        for (uint32_t face = 0; face < (target == GL_TEXTURE_CUBE_MAP ? 6 : 1); ++face) {
            gl.TexImage2D(image_target(face), level, format, width, height, 0, order, type, nullptr);
        }
    } else {
        gl.TexImage3D(target, level, format, width, height, depth, 0, order, type, nullptr);
    }
}

TextureName Texture::make_view(const pgfx_texture_view& view) const {
    const GLenum view_target = texture_target(view.dimension, desc.samples);
    TextureName made(device_);
    device_.gl.TextureView(made, view_target, name, internal_format(view.format), view.first_level, view.level_count,
                           view.first_layer, view.layer_count);
    device_.edit_texture(view_target, made);
    if (desc.samples == 1) {
        use_nearest_filter(device_.gl, view_target);
    }
    if (view.aspect == PGFX_ASPECT_STENCIL) {
        device_.gl.TexParameteri(view_target, GL_DEPTH_STENCIL_TEXTURE_MODE, GL_STENCIL_INDEX);
    }
    return made;
}

GLuint Texture::name_as(pgfx_format format) {
    if (format == desc.format) {
        return name;
    }
    if (twin_ == 0) {
        twin_ = make_view(
            {.dimension = desc.dimension, .format = format, .level_count = desc.levels, .layer_count = desc.layers});
    }
    return twin_;
}

bool Texture::show_levels(uint32_t first, uint32_t count, uint64_t draw) {
    if (shown_ != std::pair(first, count)) {
        if (shown_to_ == draw) {
            return false;
        }
        shown_ = {first, count};
        device_.edit_texture(target, name);
        device_.gl.TexParameteri(target, GL_TEXTURE_BASE_LEVEL, static_cast<GLint>(first));
        device_.gl.TexParameteri(target, GL_TEXTURE_MAX_LEVEL, static_cast<GLint>(first + count - 1));
    }
    shown_to_ = draw;
    return true;
}

} // namespace pgfx::opengl
