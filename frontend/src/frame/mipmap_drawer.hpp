// The stand-in for a backend without generate_mipmaps: a pass for each level and layer samples the level before.
#pragma once

#include "frame/frame.hpp"
#include "objects/pipelines.hpp"

#include <mutex>
#include <unordered_map>

namespace pgfx::frontend {

class Device;

// Any thread may call.
class MipmapDrawer {
public:
    struct Plan {
        Ref<RenderPipeline> pipeline;
        std::vector<Ref<BindGroup>> sources; // Level by level.
    };

    explicit MipmapDrawer(Device& device) : device_(device) {}

    // Makes what drawing needs, once for each texture. It may compile, so the device's lock must not be held.
    std::shared_ptr<const Plan> plan(Texture& texture);

    // Needs the device's lock.
    static void draw(Frame& frame, Texture& texture, const Plan& plan, Placement placement);

    // A plan holds its texture, so it must go when the handle does.
    void forget(uint64_t id);

    // Lets go of everything, before a change of backend.
    void clear();

private:
    struct Tools {
        pgfx_dimension dimension;
        pgfx_format format;
        Ref<Sampler> sampler;
        Ref<RenderPipeline> pipeline;
    };

    Tools tools_for(pgfx_dimension dimension, pgfx_format format);
    Tools make_tools(pgfx_dimension dimension, pgfx_format format);

    Device& device_;
    std::mutex mutex_; // Never held while an object is made. Two threads may make the same one, harmlessly.
    std::vector<Tools> tools_;
    std::vector<Ref<Object>> published_; // The tools' parts, which descriptors name by handle.
    std::unordered_map<uint64_t, std::shared_ptr<const Plan>> plans_;
};

} // namespace pgfx::frontend
