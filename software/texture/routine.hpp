// An image routine while it is being built. Private to texture/.
#pragma once

#include "jit/engine.hpp"
#include "texture/image_state.hpp"
#include "texture/texel_codec.hpp"

namespace pgfx::software {

using Coordinates = std::array<jit::Value, 3>;

struct Routine {
    ViewClass image;
    RoutineVariant variant;
    SamplerState state;
    jit::AtomicOp atomic_op = jit::AtomicOp::add;

    jit::Value view;
    jit::Value sampler;
    jit::Value call;

    jit::Builder& builder() const { return view.builder(); }
    jit::Value view_field(jit::Type type, size_t offset) const { return load_constant(type, view + offset); }
    jit::Value sampler_field(size_t offset) const { return load_constant(jit::f32, sampler + offset); }

    /// Element `index` of the member of ImageCall at `offset`.
    jit::Value operand(jit::Type type, size_t offset, size_t index = 0) const {
        return load(type, call + (offset + index * sizeof(ImageCall::Lanes)));
    }

    void give(const Channels& results) const {
        for (size_t channel = 0; channel < results.size(); ++channel) {
            store(broadcast(results[channel]),
                  call + (offsetof(ImageCall, value) + channel * sizeof(ImageCall::Lanes)));
        }
    }
};

jit::Key key_for(std::string_view kind, const ViewClass& image);

/// The code has one ImageRoutine, named "routine".
std::shared_ptr<const jit::Code> compile_routine(jit::Engine& engine, const ViewClass& image, uint32_t slot);

/// The bodies of the routines that have a sampler, and of those that don't.
void emit_sample_routine(const Routine& routine);
void emit_access_routine(const Routine& routine);

} // namespace pgfx::software
