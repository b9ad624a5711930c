#include "virgl/pipeline.hpp"

#include "shader/ir/lower.hpp"
#include "virgl/adapter.hpp"
#include "virgl/formats.hpp"
#include "virgl/objects.hpp"

#include <polygfx/sdk/descriptors.hpp>

namespace pgfx::virgl {
namespace {

// Each of these is indexed by polygfx's value.
constexpr uint32_t primitives[] = {4, 0, 1, 3, 4, 5, 14};
constexpr uint32_t stencil_operations[] = {0, 0, 1, 2, 3, 4, 7, 5, 6};
constexpr uint32_t blend_factors[] = {1, 0x11, 1, 2, 0x12, 5, 0x15, 3, 0x13, 4, 0x14, 7, 0x17, 6};
constexpr ShaderType shader_types[] = {ShaderType::vertex, ShaderType::tess_control, ShaderType::tess_evaluation,
                                       ShaderType::fragment, ShaderType::compute};

using Layouts = std::span<const pgfx_bind_group_layout, PGFX_MAX_BIND_GROUPS>;
using StageList = std::initializer_list<std::pair<ir::Stage, const pgfx_shader_stage*>>;

constexpr uint32_t bit(uint32_t position, bool condition = true) {
    return condition ? 1U << position : 0;
}

uint32_t comparison(pgfx_compare compare) {
    return compare - PGFX_COMPARE_NEVER;
}

std::vector<uint32_t> blend_words(const pgfx_render_pipeline_desc& desc, bool independent) {
    const auto equation = [](const pgfx_blend_equation& given) {
        return (given.op - PGFX_BLEND_ADD) | blend_factors[given.source] << 3U | blend_factors[given.destination] << 8U;
    };
    std::vector<uint32_t> words = {bit(0, independent) | bit(3, desc.alpha_to_coverage != 0), 0};
    const auto* first = std::ranges::find_if(desc.colors, [](const auto& color) { return color.format != 0; });
    for (const pgfx_color_target& own : desc.colors) {
        const pgfx_color_target& target = independent || first == std::end(desc.colors) ? own : *first;
        const uint32_t blend =
            target.blend != 0 ? 1U | equation(target.color) << 1U | equation(target.alpha) << 14U : 0;
        words.push_back(blend | to_word(~target.unwritten_channels & PGFX_CHANNEL_ALL) << 27U);
    }
    return words;
}

std::vector<uint32_t> depth_stencil_words(const pgfx_render_pipeline_desc& desc) {
    const auto face = [&](const pgfx_stencil_face& side) -> uint32_t {
        if (desc.stencil.enabled == 0) {
            return 0;
        }
        return 1U | comparison(side.compare) << 1U | stencil_operations[side.fail] << 4U |
               stencil_operations[side.pass] << 7U | stencil_operations[side.depth_fail] << 10U |
               (~desc.stencil.unread_bits & 0xFFU) << 13U | (~desc.stencil.unwritten_bits & 0xFFU) << 21U;
    };
    const bool has_depth = desc.depth.format != PGFX_FORMAT_NONE;
    const uint32_t depth =
        has_depth ? 1U | bit(1, desc.depth.read_only == 0) | comparison(desc.depth.compare) << 2U : 0;
    return {depth, face(desc.stencil.front), face(desc.stencil.back), 0};
}

std::vector<uint32_t> rasterizer_words(const pgfx_render_pipeline_desc& desc, const tgsi::Program& program) {
    constexpr uint32_t depth_from_zero = bit(2);
    constexpr uint32_t first_vertex_provokes = bit(4);
    constexpr uint32_t square_points = bit(7);
    constexpr uint32_t scissor = bit(14);
    constexpr uint32_t half_pixel_centres = bit(29);
    const pgfx_depth_state& depth = desc.depth;
    const uint32_t cull = desc.primitive.cull > PGFX_CULL_NONE ? desc.primitive.cull - PGFX_CULL_NONE : 0;
    const uint32_t modes = depth_from_zero | first_vertex_provokes | square_points | scissor | half_pixel_centres |
                           bit(1, depth.clamp == 0) | cull << 8U |
                           bit(15, desc.primitive.front_face != PGFX_WINDING_CLOCKWISE) |
                           bit(20, depth.bias != 0 || depth.bias_slope != 0) | bit(24, program.writes_point_size) |
                           bit(25, desc.samples > 1) | bit(31, program.per_sample);
    const uint32_t clip_planes = ((1U << program.clip_distances) - 1) << 24U;
    const auto words = to_words(modes, 1.0F, 0, clip_planes, 1.0F, depth.bias, depth.bias_slope, depth.bias_clamp);
    return {words.begin(), words.end()};
}

tgsi::Program translate(const Objects& objects, const Capabilities& host, StageList stages,
                        const tgsi::RenderState& state) {
    std::vector<ir::Shader> shaders;
    for (const auto& [stage, desc] : stages) {
        if (const std::vector<uint32_t>* words = objects.modules.find(desc->module)) {
            shaders.push_back(ir::lower({*words, stage, desc->entry_point, sdk::constants(*desc)}));
        }
    }
    return tgsi::translate(shaders, state, {host.glsl_version, !host.is_later_than_0_10()});
}

PipelineStage link_stage(const Objects& objects, Layouts layouts, tgsi::Stage code) {
    const auto add = [&](const tgsi::Element& element, uint32_t& groups) {
        groups |= bit(element.group);
        return Slot{element.group,
                    objects.layouts[layouts[element.group]].first_entry(element.binding) + element.element};
    };
    const auto link = [&](const std::vector<tgsi::Element>& elements) {
        Slots linked;
        for (const tgsi::Element& element : elements) {
            linked.slots.push_back(add(element, linked.groups));
        }
        return linked;
    };
    if (std::max({code.textures.size(), code.first_storage_buffer + code.storage_buffers.size(),
                  code.first_image + code.images.size()}) > host_slots) {
        throw sdk::Error(PGFX_ERROR_UNSUPPORTED, "shader_refused",
                         "a VirGL host has 32 slots for a stage's pairs of texture and sampler, and 32 each for a "
                         "pipeline's storage buffers and storage textures");
    }
    PipelineStage stage{.type = shader_types[static_cast<size_t>(code.stage)],
                        .uniform_buffers = link(code.uniform_buffers),
                        .storage_buffers = link(code.storage_buffers),
                        .images = link(code.images)};
    for (const auto& [texture, sampler] : code.textures) {
        stage.textures.slots.push_back(add(texture, stage.textures.groups));
        stage.samplers.push_back(sampler ? std::optional(add(*sampler, stage.textures.groups)) : std::nullopt);
    }
    for (const auto& [kind, index] : code.constants) {
        using enum tgsi::Constant::Kind;
        stage.reads_draw_numbers |= kind == base_vertex || kind == base_instance || kind == draw_index;
        stage.measured_groups |= kind == storage_bytes    ? bit(code.storage_buffers[index].group)
                                 : kind == texture_levels ? bit(code.textures[index].texture.group)
                                                          : 0;
    }
    stage.code = std::move(code);
    return stage;
}

} // namespace

// A long text goes in several commands: the first gives its length, and the others their offsets.
HostObject send_shader(Queue& queue, const PipelineStage& stage, uint32_t shared_bytes) {
    constexpr uint32_t header_words = 5;
    constexpr size_t most_bytes = size_t{Queue::most_command_words - header_words} * 4;
    constexpr uint32_t continuation = bit(31);
    HostObject shader(queue, ObjectKind::shader);
    const size_t length = stage.code.text.size() + 1;
    for (size_t offset = 0; offset < length; offset += most_bytes) {
        const size_t bytes = std::min(length - offset, most_bytes);
        const size_t text_words = sdk::divide_up(bytes, 4);
        uint32_t* words = queue.add(Command::create_object, ObjectKind::shader, header_words + text_words);
        std::ranges::copy(to_words(shader.id(), stage.type, offset == 0 ? length : offset | continuation,
                                   stage.code.token_count, shared_bytes),
                          words);
        words[header_words + text_words - 1] = 0;
        std::memcpy(words + header_words, stage.code.text.c_str() + offset, bytes);
    }
    return shader;
}

std::vector<uint32_t> default_rasterizer() {
    return rasterizer_words({}, {});
}

Pipeline::Pipeline(const Objects& objects, const Capabilities& host, const pgfx_render_pipeline_desc& desc)
    : primitive(primitives[desc.primitive.topology]), patch_control_points(desc.primitive.patch_control_points),
      restart(desc.primitive.restart != 0) {
    tgsi::RenderState state{.samples = desc.samples,
                            .patch_control_points = patch_control_points,
                            .points = desc.primitive.topology == PGFX_TOPOLOGY_POINTS,
                            .alpha_to_coverage = desc.alpha_to_coverage != 0};
    for (uint32_t index = 0; index < PGFX_MAX_COLOR_TARGETS; ++index) {
        state.color_mask |= bit(index, desc.colors[index].format != PGFX_FORMAT_NONE);
    }
    tgsi::Program program = translate(objects, host,
                                      {{ir::Stage::vertex, &desc.vertex},
                                       {ir::Stage::tess_control, &desc.tess_control},
                                       {ir::Stage::tess_evaluation, &desc.tess_evaluation},
                                       {ir::Stage::fragment, &desc.fragment}},
                                      state);
    per_sample = program.per_sample;
    for (tgsi::Stage& code : program.stages) {
        stages.push_back(link_stage(objects, desc.layouts, std::move(code)));
        reads_draw_numbers = reads_draw_numbers || stages.back().reads_draw_numbers;
    }

    std::vector<uint32_t> element_words;
    for (const uint32_t location : program.attribute_locations) {
        const pgfx_vertex_attribute& attribute = desc.attributes[location];
        const pgfx_vertex_buffer_layout& buffer = desc.vertex_buffers[attribute.buffer];
        const auto words = to_words(attribute.offset, buffer.step == PGFX_STEP_INSTANCE, elements.size(),
                                    host_format(attribute.format));
        element_words.insert(element_words.end(), words.begin(), words.end());
        elements.push_back({attribute.buffer, buffer.stride});
    }
    const bool independent = host.has(Flag::independent_blend_enable) && host.has(Flag::independent_blend_function);
    states = {{ObjectKind::blend, blend_words(desc, independent)},
              {ObjectKind::rasterizer, rasterizer_words(desc, program)},
              {ObjectKind::depth_stencil, depth_stencil_words(desc)},
              {ObjectKind::vertex_elements, element_words}};
}

Pipeline::Pipeline(const Objects& objects, const Capabilities& host, const pgfx_compute_pipeline_desc& desc) {
    tgsi::Program program = translate(objects, host, {{ir::Stage::compute, &desc.compute}}, {});
    workgroup_size = program.workgroup_size;
    shared_bytes = program.shared_bytes;
    stages.push_back(link_stage(objects, desc.layouts, std::move(program.stages.front())));
}

void Pipeline::send_to_host(Queue& queue, ObjectCache& cache) {
    for (PipelineStage& stage : stages) {
        stage.shader = cache.find(ObjectKind::shader, stage.code.text + std::to_string(shared_bytes),
                                  [&] { return send_shader(queue, stage, shared_bytes); });
        stage.code.text = std::string();
    }
    for (FixedState& state : states) {
        state.object = cache.state(state.kind, state.words);
    }
    on_host = true;
}

} // namespace pgfx::virgl
