#pragma once

#include "scene/scene.hpp"

#include <polygfx/polygfx.hpp>

namespace pgfx::tools {

// A scene's primitives on a device.
class SceneGeometry {
public:
    struct Part {
        std::array<pgfx_buffer, attribute_count> attributes = {};
        VertexStreams posed; // What the buffers hold, for a primitive that is deformed.
        Buffer indices;
        uint32_t index_count = 0;
        glm::dvec3 origin = {0, 0, 0}; // What was taken off each position.
        glm::dvec3 center = {0, 0, 0}; // Of its box, in the primitive's own space.

        void bind(RenderEncoder& encoder) const;
    };

    SceneGeometry(const Device& device, const Scene& scene);

    // Uploads the vertices that the scene's pose has changed.
    void update(const Scene& scene);

    const Part& operator[](uint32_t primitive) const { return parts_[primitive]; }

private:
    const Device& device_;
    Buffer zeros_; // Stands in for an absent attribute.
    std::vector<Buffer> streams_;
    std::vector<Part> parts_;
};

} // namespace pgfx::tools
