#include "virgl/shader_trial.hpp"

namespace pgfx::virgl {
namespace {

constexpr size_t most_remembered = 4096;
constexpr size_t longest_complaint = 600; // The host goes on to list the shaders.

size_t hash_of(const Pipeline& pipeline) {
    std::string text = std::to_string(pipeline.shared_bytes);
    for (const PipelineStage& stage : pipeline.stages) {
        text += stage.code.text;
    }
    return std::hash<std::string>()(text);
}

} // namespace

Pipeline ShaderTrial::pass(Pipeline pipeline) {
    const size_t hash = hash_of(pipeline);
    const std::lock_guard lock(mutex_);
    if (passed_.contains(hash) || !connect()) {
        return pipeline;
    }
    try {
        compile(pipeline);
    } catch (const sdk::Error& error) {
        queue_.reset();
        // A host that takes no new context has died, which is for the device's own to report.
        if (connect()) {
            throw sdk::Error(PGFX_ERROR_UNSUPPORTED, "shader_refused",
                             "the VirGL host can't compile the shaders: " +
                                 std::string(error.what()).substr(0, longest_complaint));
        }
    }
    if (passed_.size() == most_remembered) {
        passed_.clear();
    }
    passed_.insert(hash);
    return pipeline;
}

bool ShaderTrial::connect() {
    try {
        if (!queue_ && is_possible_) {
            queue_.emplace(transport_.open_sibling(), 0);
        }
    } catch (const sdk::Error& error) {
        if (error.result() == PGFX_ERROR_OUT_OF_MEMORY) {
            throw;
        }
        is_possible_ = false;
        log_.warning("no_shader_trial", {{"reason", error.reason()}, {"message", error.what()}});
    }
    return is_possible_;
}

void ShaderTrial::compile(const Pipeline& pipeline) {
    std::array<HostObject, shader_type_count> shaders;
    for (const PipelineStage& stage : pipeline.stages) {
        shaders[to_word(stage.type)] = send_shader(*queue_, stage, pipeline.shared_bytes);
    }
    if (const uint32_t compute = shaders[to_word(ShaderType::compute)].id(); compute != 0) {
        // The host compiles these only for a dispatch, so it gets one of no workgroups.
        queue_->emit(Command::bind_shader, compute, ShaderType::compute);
        queue_->emit(Command::launch_grid, 1, 1, 1, 0, 0, 0, 0, 0);
        queue_->emit(Command::bind_shader, 0, ShaderType::compute);
    } else {
        std::ranges::transform(shaders, queue_->add(Command::link_shaders, ObjectKind::none, shaders.size()),
                               &HostObject::id);
    }
    queue_->finish();
}

} // namespace pgfx::virgl
