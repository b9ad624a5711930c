#pragma once

#include "assembly.hpp"
#include "translate.hpp"

#include <functional>

namespace pgfx::virgl::tgsi {

/// The vectors that pass from one stage to the next as GENERIC or PATCH, whose position here is their semantic index.
/// Built-ins go this way too, unless the rasteriser is their reader.
struct Link {
    Link() = default;
    explicit Link(const std::vector<ir::Port>& ports);

    std::optional<uint32_t> find(const ir::Port& port) const;

    std::vector<ir::Port> vectors;
};

/// One stage's place in its program.
struct StagePlan {
    const RenderState& state;
    const Host& host;
    Link inputs;
    Link outputs;
    bool feeds_rasterizer = false;
    ir::TessModes tessellation;
    uint32_t first_storage_buffer = 0;
    uint32_t first_image = 0;
};

/// Translates one stage. Each family of operations has a file of its own.
class Emitter {
public:
    Emitter(const ir::Shader& shader, const StagePlan& plan, Program& program);

    Stage run();

private:
    // emit_control_flow.cpp
    struct Breakable {
        const ir::Node* construct;
        Scalar leaving;              // Set while a leave from a nested loop is on its way out.
        std::vector<size_t> crossed; // The enclosing ones that leaves from within this one go to.
    };

    void emit_block(const ir::Block& block);
    void emit_node(const ir::Node& node);
    void emit_construct(const ir::Node& node);
    void emit_leave(const ir::Node& node);
    void emit_repeat(const ir::Node& node);
    void if_then(const Scalar& condition, const std::function<void()>& then);
    void unless_demoted(const std::function<void()>& then);
    void for_each_element(const ir::Binding& binding, const ir::Node* element,
                          const std::function<void(Element)>& emit);
    Scalar value(const ir::Node* node);
    Scalar constant(Constant::Kind kind, uint32_t index = 0);

    // emit_arithmetic.cpp
    Scalar emit_arithmetic(const ir::Node& node);

    // emit_interface.cpp
    void declare_interface();
    void declare_rasterizer_outputs();
    void declare_properties();
    std::string declare_once(const char* file, const std::string& semantic, bool per_vertex = false,
                             const std::string& suffix = {});
    Scalar varying(const char* file, const Link& link, const ir::Port& port, const ir::Node* point);
    Scalar distance_output(const ir::Port& port);
    Scalar load_input(const ir::Node& node);
    Scalar load_built_in(const ir::Port& port);
    Scalar load_output(const ir::Node& node);
    Scalar interpolate(const ir::Node& node);
    void store_output(const ir::Node& node);
    void store_fragment_output(const ir::Port& port, const Scalar& stored);
    Scalar system_value(const char* semantic, uint32_t component = 0);

    // emit_memory.cpp
    void declare_memory();
    void zero_shared_memory();
    void zero_scratch_memory();
    void emit_memory(const ir::Node& node);
    void load_uniform(const ir::Node& node, const std::string& file, uint32_t first_vector);
    void load_push_constants(const ir::Node& node);
    void access_array(const ir::Node& node, uint32_t first_temporary);
    void access_buffer(const ir::Node& node, Element element);
    void access_bytes(const ir::Node& node, const std::string& resource, const Scalar& address);
    void emit_signed_extreme(const ir::Node& node, const std::string& resource, const Scalar& address);
    Scalar byte_offset(const ir::Node& node);
    void take_results(const ir::Node& node, const Scalar& vector, uint32_t first = 0);

    // emit_texture.cpp
    void emit_image(const ir::Node& node);
    void emit_texture(const ir::Node& node, const TextureSlot& slot);
    void measure(const Scalar& size, const ir::ImageAccess& image, uint32_t slot, const std::optional<Scalar>& level);
    Scalar clamped_coordinates(const ir::Node& node, uint32_t slot);
    void emit_sample(const ir::Node& node, const std::string& sampler, const std::string& target);
    void emit_storage_image(const ir::Node& node, Element element);
    uint32_t texture_slot(const ir::Node& node, const TextureSlot& slot, const std::string& target);
    std::string texel_offset(const ir::Node& node);
    Scalar pack(const ir::Node& node, size_t first, size_t count);
    Scalar texel_coordinates(const ir::Node& node);

    const ir::Shader& shader_;
    const ir::Summary& summary_;
    const StagePlan& plan_;
    Program& program_;
    Stage stage_;
    Assembly code_;

    std::vector<Scalar> registers_; // By node id.
    std::vector<std::vector<const ir::Node*>> deaths_;
    std::vector<Breakable> breakables_;
    Scalar demoted_;
    std::optional<Scalar> lone_sample_mask_; // OpenGL ignores the mask where there is one sample; Vulkan doesn't.

    std::map<std::string, std::map<std::string, uint32_t>> declared_; // By file, then semantic.
    std::vector<uint32_t> uniform_vectors_;                           // For each of the stage's uniform buffers.
    std::vector<std::string> texture_targets_;                        // For each of its textures.
    std::optional<uint32_t> first_push_vector_;
};

/// The position of `item` in `list`, to which it is added if need be.
template <class Item>
uint32_t find_or_add(std::vector<Item>& list, const Item& item) {
    const auto position = static_cast<uint32_t>(std::ranges::find(list, item) - list.begin());
    if (position == list.size()) {
        list.push_back(item);
    }
    return position;
}

const char* atomic_opcode(ir::Atomic atomic);

} // namespace pgfx::virgl::tgsi
