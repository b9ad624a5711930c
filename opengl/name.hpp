// The owner of an OpenGL object.
#pragma once

#include "device.hpp"

#include <utility>

namespace pgfx::opengl {

template <auto Generate, auto Delete>
class Name {
public:
    Name() = default;
    explicit Name(Device& device) : device_(&device) { (device.gl.*Generate)(1, &name_); }
    Name(Name&& other) noexcept : device_(other.device_), name_(std::exchange(other.name_, 0)) {}

    Name& operator=(Name&& other) noexcept {
        std::swap(device_, other.device_);
        std::swap(name_, other.name_);
        return *this;
    }

    ~Name() {
        if (name_ != 0) {
            (device_->gl.*Delete)(1, &name_);
            device_->state.forget_bindings();
        }
    }

    operator GLuint() const { return name_; } // Zero if there is no object.

private:
    Device* device_ = nullptr;
    GLuint name_ = 0;
};

using BufferName = Name<&Functions::GenBuffers, &Functions::DeleteBuffers>;
using TextureName = Name<&Functions::GenTextures, &Functions::DeleteTextures>;
using SamplerName = Name<&Functions::GenSamplers, &Functions::DeleteSamplers>;
using FramebufferName = Name<&Functions::GenFramebuffers, &Functions::DeleteFramebuffers>;
using QueryName = Name<&Functions::GenQueries, &Functions::DeleteQueries>;

} // namespace pgfx::opengl
