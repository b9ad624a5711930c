// Finding out whether the host compiles a pipeline's shaders.
#pragma once

#include "virgl/pipeline.hpp"

#include <polygfx/sdk/log.hpp>

#include <unordered_set>

namespace pgfx::virgl {

// A shader that the host refuses ends its context for good. So each is first tried in a second context, which holds
// nothing else. Any thread may call.
class ShaderTrial {
public:
    ShaderTrial(const Transport& transport, sdk::Log log) : transport_(transport), log_(log) {}

    // Gives the pipeline back, or fails as unsupported. If the host has no second context to give, all pass.
    Pipeline pass(Pipeline pipeline);

private:
    bool connect();
    void compile(const Pipeline& pipeline);

    const Transport& transport_;
    const sdk::Log log_;
    std::mutex mutex_;
    std::optional<Queue> queue_; // From the first pipeline on.
    bool is_possible_ = true;
    std::unordered_set<size_t> passed_; // Hashes of recent shaders, since many pipelines differ only in their state.
};

} // namespace pgfx::virgl
