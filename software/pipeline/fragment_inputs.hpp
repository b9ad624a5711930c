#pragma once

#include "pipeline/fragment_packet.hpp"
#include "pipeline/fragment_plan.hpp"

namespace pgfx::software {

/// A fragment shader's inputs. They are worked out before it starts, and wait in memory.
class FragmentIo final : public StageIo {
public:
    FragmentIo(const ir::Summary& summary, const FragmentPlan& plan, jit::Value job);

    size_t packet_bytes() const { return summary_.inputs.size() * lane_count * 4; }

    /// Where prepare() writes and the shader reads.
    void use_memory(jit::Value memory) { memory_ = memory; }

    /// `sample` is a scalar when the shader runs for each sample, and otherwise empty.
    void prepare(const FragmentPacket& packet, jit::Value coverage, jit::Value sample);

    /// The coverage without the samples that a clip distance removes.
    jit::Value clip(FragmentPacket& packet, jit::Value coverage) const;

    jit::Value load_input(uint32_t slot) override;
    jit::Value load_built_in(ir::BuiltIn built_in, uint32_t index) override;
    jit::Value interpolate(uint32_t slot, InterpolateAt where, jit::Value x, jit::Value y) override;

private:
    PixelOffset sample_offset(jit::Value sample) const;
    PixelOffset centroid_offset() const;
    const Weights& weights_for(ir::Sampling sampling);
    jit::Value evaluate(const ir::Port& port);
    jit::Value evaluate_coordinate(uint32_t component);
    jit::Value load(const ir::Port& wanted) const;

    jit::Builder& builder_;
    const ir::Summary& summary_;
    const FragmentPlan& plan_;
    jit::Value job_;
    jit::Value memory_; // A vector for each of the summary's inputs.

    // Of the last call of prepare().
    std::optional<FragmentPacket> packet_;
    jit::Value coverage_;
    jit::Value sample_;
    std::map<ir::Sampling, Weights> weights_;
};

} // namespace pgfx::software
