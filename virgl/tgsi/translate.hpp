// From the IR to the TGSI text that a VirGL host compiles. Any thread may call this.
//
// The encoder draws with Vulkan's coordinates and no flip: row 0 of every resource is OpenGL's row 0, the viewport's y
// scale is positive, depth runs from 0 to 1 by the rasteriser's clip_halfz, and the host multiplies no y by -1.
#pragma once

#include "shader/ir/shader.hpp"

#include <optional>
#include <span>
#include <string>
#include <vector>

namespace pgfx::virgl::tgsi {

/// What the host's capability set says that bears on shaders.
struct Host {
    uint32_t glsl_version = 450;
    bool stages_share_storage_slots = true; ///< Version 0.10 does; later ones number each stage's from 0.
};

/// One element of a binding.
struct Element {
    uint32_t group = 0;
    uint32_t binding = 0;
    uint32_t element = 0;

    bool operator==(const Element&) const = default;
};

/// SVIEW[n] and SAMP[n]: the host knows only textures combined with samplers, so each pair that is used has a slot.
struct TextureSlot {
    Element texture;                ///< Or a texel buffer.
    std::optional<Element> sampler; ///< Equal to `texture` if combined; none if it is only fetched or measured.
};

/// A number that the encoder supplies, because TGSI or the host has no way to ask for it.
struct Constant {
    enum class Kind : uint8_t {
        push_constant,  ///< The word at byte 4 * index.
        base_vertex,    ///< Vulkan's: the vertex offset of an indexed draw, else the first vertex.
        base_instance,  ///< INSTANCEID leaves it out.
        draw_index,     ///< Among the draws of an indirect command.
        storage_bytes,  ///< The size of the range bound to storage_buffers[index].
        texture_levels, ///< The number of levels in the view bound to textures[index].
        zero,           ///< Padding.
    };
    Kind kind = Kind::zero;
    uint32_t index = 0;

    bool operator==(const Constant&) const = default;
};

/// One stage, and what the encoder must bind for it. Only what the code uses is listed.
struct Stage {
    ir::Stage stage = ir::Stage::vertex;
    std::string text;
    uint32_t token_count = 0; ///< No fewer than the host's parser makes of the text.

    std::vector<Element> uniform_buffers; ///< Entry n is CONST[n + 1][...].
    std::vector<TextureSlot> textures;    ///< Entry n is SVIEW[n] and SAMP[n].
    /// Where the host numbers these two kinds across all the stages of a program, no two stages share a slot.
    uint32_t first_storage_buffer = 0;
    std::vector<Element> storage_buffers; ///< Entry n is BUFFER[first_storage_buffer + n].
    uint32_t first_image = 0;
    std::vector<Element> images; ///< Entry n is IMAGE[first_image + n]: storage textures and storage texel buffers.

    /// Entry n is component n % 4 of CONST[n / 4], the inline constants. The encoder sends them whole when one changes,
    /// so the list should be short. For an indirect draw it learns the draw's numbers by reading the arguments back.
    std::vector<Constant> constants;
};

struct Program {
    std::vector<Stage> stages; ///< In pipeline order. A render program always ends in a fragment stage.
    /// Entry n is the location of the vertex attribute that feeds IN[n] of the vertex stage.
    std::vector<uint32_t> attribute_locations;
    bool per_sample = false;        ///< The fragment stage must run once for each sample.
    bool writes_point_size = false; ///< This and the next: of the last stage before the rasteriser.
    uint32_t clip_distances = 0;
    uint32_t shared_bytes = 0;
    std::array<uint32_t, 3> workgroup_size = {1, 1, 1};
};

/// The state of a render pipeline that its shaders depend on.
struct RenderState {
    uint32_t color_mask = 0; ///< Bit n: colour target n exists. Output location n is COLOR[n], never broadcast.
    uint32_t samples = 1;
    uint32_t patch_control_points = 0;
    bool points = false; ///< The topology is points.
    bool alpha_to_coverage = false;
};

/// Links and translates the stages of one pipeline, given in pipeline order: one compute stage; or a vertex stage, both
/// tessellation stages or neither, and perhaps a fragment stage. It drops outputs that nothing reads, and makes every
/// index safe that the host would not check. Throws ir::Unsupported.
Program translate(std::span<ir::Shader> stages, const RenderState& state, const Host& host);

} // namespace pgfx::virgl::tgsi
