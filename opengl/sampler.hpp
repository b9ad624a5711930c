#pragma once

#include "enums.hpp"
#include "name.hpp"

#include <polygfx/resources.h>

namespace pgfx::opengl {

struct Sampler {
    Sampler(Device& device, const pgfx_sampler_desc& desc) : name(device) {
        constexpr GLenum filters[] = {0, GL_NEAREST, GL_LINEAR};
        constexpr GLenum filters_among_levels[2][2] = {{GL_NEAREST_MIPMAP_NEAREST, GL_NEAREST_MIPMAP_LINEAR},
                                                       {GL_LINEAR_MIPMAP_NEAREST, GL_LINEAR_MIPMAP_LINEAR}};
        constexpr GLfloat borders[][4] = {{}, {0, 0, 0, 0}, {0, 0, 0, 1}, {1, 1, 1, 1}};
        const Functions& gl = device.gl;
        const auto set = [&](GLenum parameter, GLenum value) {
            gl.SamplerParameteri(name, parameter, static_cast<GLint>(value));
        };
        set(GL_TEXTURE_MAG_FILTER, filters[desc.mag_filter]);
        set(GL_TEXTURE_MIN_FILTER, filters_among_levels[desc.min_filter - 1][desc.mip_filter - 1]);
        set(GL_TEXTURE_WRAP_S, address_modes[desc.address_u]);
        set(GL_TEXTURE_WRAP_T, address_modes[desc.address_v]);
        set(GL_TEXTURE_WRAP_R, address_modes[desc.address_w]);
        gl.SamplerParameterfv(name, GL_TEXTURE_BORDER_COLOR, borders[desc.border]);
        gl.SamplerParameterf(name, GL_TEXTURE_MIN_LOD, desc.min_lod);
        gl.SamplerParameterf(name, GL_TEXTURE_MAX_LOD, desc.max_lod);
        if (desc.compare != PGFX_COMPARE_DEFAULT) {
            set(GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
            set(GL_TEXTURE_COMPARE_FUNC, compares[desc.compare]);
        }
        if (desc.anisotropy > 1) {
            set(GL_TEXTURE_MAX_ANISOTROPY, desc.anisotropy);
        }
        device.label(GL_SAMPLER, name, desc.label);
        device.check("making a sampler");
    }

    SamplerName name;
};

} // namespace pgfx::opengl
