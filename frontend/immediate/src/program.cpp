#include "program.hpp"

#include <algorithm>

namespace pgfx::immediate {

using namespace detail;

namespace {

using CompiledProgram = std::unique_ptr<const pgfx_glsl_program, decltype(&pgfx_glsl_free_program)>;

CompiledProgram compile(const Source& vertex, const Source& fragment) {
    const pgfx_glsl_program* output = nullptr;
    const pgfx_result result = pgfx_glsl_link(&vertex.desc, &fragment.desc, &output);
    CompiledProgram program(output, pgfx_glsl_free_program);
    if (result != PGFX_OK) {
        throw Error(result, "link_failed", program ? program->messages : "the compiler ran out of memory");
    }
    return program;
}

pgfx_scalar_type scalar_type_of(const pgfx_format_info& format) {
    if (format.numeric == PGFX_NUMERIC_UINT || format.numeric == PGFX_NUMERIC_SINT) {
        return format.numeric == PGFX_NUMERIC_UINT ? PGFX_SCALAR_UINT : PGFX_SCALAR_SINT;
    }
    return PGFX_SCALAR_FLOAT;
}

// A vec4 may be fed with three numbers, as positions and colours often are; its fourth is then 1.
void check_attribute(const pgfx_variable_info& input, const VertexLayout& layout) {
    const auto refuse_input = [&](const auto&... parts) {
        refuse("vertex_input_mismatch", "draw: the program reads ", input.name, " at location ", input.location,
               parts...);
    };
    if (input.location >= layout.attributes.size() || layout.attributes[input.location].format == PGFX_FORMAT_NONE) {
        refuse_input(", where the mesh has no attribute");
    }
    const pgfx_format_info& format = *pgfx_describe_format(layout.attributes[input.location].format);
    if (format.channels < std::min(input.first_component + input.component_count, 3U)) {
        refuse_input(" with ", input.component_count, " components, and the mesh has ", format.name);
    }
    if (scalar_type_of(format) != input.scalar_type) {
        refuse_input(" as another kind of number than the mesh's ", format.name);
    }
}

pgfx_color_target color_target(const PipelineKey& key) {
    const pgfx_blend_equation over{PGFX_FACTOR_ONE, PGFX_FACTOR_ONE_MINUS_SOURCE_ALPHA};
    const pgfx_blend_equation sum{PGFX_FACTOR_ONE, PGFX_FACTOR_ONE};
    switch (key.blend) {
    case Blend::alpha:
        return {key.color_format, true, {PGFX_FACTOR_SOURCE_ALPHA, PGFX_FACTOR_ONE_MINUS_SOURCE_ALPHA}, over};
    case Blend::premultiplied:
        return {key.color_format, true, over, over};
    case Blend::additive:
        return {key.color_format, true, sum, sum};
    default:
        return {key.color_format};
    }
}

// The inverse transpose of the upper 3 x 3, whose columns are cross products of the model's over its determinant. A
// flat model has none, and keeps the products, which still point the right way.
std::array<float, 9> normal_matrix_of(const Mat4& model) {
    const auto at = [&](size_t column, size_t row) { return double{model[column % 3 * 4 + row % 3]}; };
    std::array<double, 9> products{};
    for (size_t column = 0; column < 3; ++column) {
        for (size_t row = 0; row < 3; ++row) {
            products[column * 3 + row] =
                at(column + 1, row + 1) * at(column + 2, row + 2) - at(column + 1, row + 2) * at(column + 2, row + 1);
        }
    }
    const double determinant = at(0, 0) * products[0] + at(0, 1) * products[1] + at(0, 2) * products[2];
    std::array<float, 9> matrix{};
    std::ranges::transform(products, matrix.begin(),
                           [&](double product) { return determinant != 0 ? product / determinant : product; });
    return matrix;
}

} // namespace

Link::Link(const Device& device, const Source& vertex, const Source& fragment) {
    const CompiledProgram program = compile(vertex, fragment);
    warnings_ = program->messages;
    for (uint32_t stage = 0; stage < stage_count; ++stage) {
        const char* path = (stage == 0 ? vertex : fragment).desc.path;
        stages_[stage].module = device.create_shader_module({program->code[stage], program->size[stage]},
                                                            path != nullptr ? path : "immediate program");
        stages_[stage].info = stages_[stage].module.entry_points().at(0);
    }
    uniforms_ = std::make_unique<Uniforms>(std::span(program->uniforms, program->uniform_count),
                                           std::array{stages_[0].info, stages_[1].info});
    for (uint32_t stage = 0; stage < stage_count; ++stage) {
        make_layout(device, stage);
    }
    const auto matrix = [&](std::string_view name, uint32_t least_side) {
        Uniform* uniform = uniforms_->find(name);
        return Feed{uniform != nullptr && (uniform->is_matrix(4) || uniform->is_matrix(least_side)) ? uniform
                                                                                                    : nullptr};
    };
    model_ = matrix("model", 4);
    view_ = matrix("view", 4);
    projection_ = matrix("projection", 4);
    normal_matrix_ = matrix("normalMatrix", 3);
}

void Link::make_layout(const Device& device, uint32_t stage) {
    const pgfx_entry_point_info& info = stages_[stage].info;
    std::vector<pgfx_layout_entry> entries;
    for (const pgfx_binding_info& binding : std::span(info.bindings, info.binding_count)) {
        pgfx_layout_entry& entry = entries.emplace_back(binding.entry);
        entry.dynamic = entry.kind == PGFX_BINDING_UNIFORM_BUFFER;
        for (uint32_t element = 0; entry.dynamic == 0 && element < entry.count; ++element) {
            const auto& [name, sampler] = uniforms_->sampler_at(stage, entry.binding);
            stages_[stage].samplers.push_back({name, &sampler.words.at(element), entry.binding, element});
        }
    }
    if (!entries.empty()) {
        stages_[stage].layout = device.create_bind_group_layout(entries, "immediate program");
    }
}

void Link::feed(const Matrices& matrices) {
    feed(model_, matrices.model);
    feed(view_, matrices.view);
    feed(projection_, matrices.projection);
    feed_normal_matrix(matrices.model);
}

void Link::feed(Feed& feed, const FedMatrix& matrix) {
    if (feed.uniform != nullptr && std::exchange(feed.version, matrix.version) != matrix.version) {
        uniforms_->store(*feed.uniform, matrix.value.values.data(), 0, 1);
    }
}

void Link::feed_normal_matrix(const FedMatrix& model) {
    Uniform* uniform = normal_matrix_.uniform;
    if (uniform != nullptr && std::exchange(normal_matrix_.version, model.version) != model.version) {
        const std::array<float, 9> m = normal_matrix_of(model.value);
        const Mat4 wide{m[0], m[1], m[2], 0, m[3], m[4], m[5], 0, m[6], m[7], m[8], 0, 0, 0, 0, 1};
        uniforms_->store(*uniform, uniform->is_matrix(3) ? m.data() : wide.values.data(), 0, 1);
    }
}

void Link::inherit(const Link& older) {
    uniforms_->inherit(*older.uniforms_);
    // A matrix that was set by name after it was last fed must not be fed the same again.
    for (Feed Link::* const feed : {&Link::model_, &Link::normal_matrix_, &Link::view_, &Link::projection_}) {
        if ((this->*feed).uniform != nullptr && (this->*feed).uniform->was_set) {
            (this->*feed).version = (older.*feed).version;
        }
    }
}

pgfx_render_pipeline Link::pipeline(const Device& device, const PipelineKey& key) {
    auto found = pipelines_.find(key);
    if (found == pipelines_.end()) {
        found = pipelines_.emplace(key, make_pipeline(device, key)).first;
    }
    return found->second;
}

void Link::try_pipeline(const Device& device) {
    constexpr pgfx_format formats[] = {PGFX_FORMAT_NONE, PGFX_FORMAT_RGBA32_FLOAT, PGFX_FORMAT_RGBA32_UINT,
                                       PGFX_FORMAT_RGBA32_SINT};
    PipelineKey key{.layout = {.stride = 16}};
    for (const pgfx_variable_info& input : std::span(stages_[0].info.inputs, stages_[0].info.input_count)) {
        if (input.location < key.layout.attributes.size()) {
            key.layout.attributes[input.location].format = formats[input.scalar_type];
        }
    }
    make_pipeline(device, key);
}

RenderPipeline Link::make_pipeline(const Device& device, const PipelineKey& key) const {
    pgfx_render_pipeline_desc desc{.vertex = {stages_[0].module},
                                   .fragment = {stages_[1].module},
                                   .layouts = {stages_[0].layout, stages_[1].layout},
                                   .primitive = {.topology = key.layout.topology, .cull = key.cull},
                                   .colors = {color_target(key)},
                                   .label = "immediate program"};
    if (key.depth_compare != PGFX_COMPARE_DEFAULT) {
        desc.depth = {.format = PGFX_FORMAT_D32_FLOAT, .compare = key.depth_compare, .read_only = !key.writes_depth};
    }
    for (const pgfx_variable_info& input : std::span(stages_[0].info.inputs, stages_[0].info.input_count)) {
        check_attribute(input, key.layout);
        const auto [format, offset] = key.layout.attributes[input.location];
        desc.attributes[input.location] = {format, offset};
        desc.vertex_buffers[0].stride = key.layout.stride;
    }
    return device.create_render_pipeline(desc);
}

pgfx_bind_group Link::bind_group(const Device& device, uint32_t stage_index, pgfx_buffer page,
                                 std::span<const TextureState* const> textures) {
    Stage& stage = stages_[stage_index];
    if (!stage.layout) {
        return {};
    }
    group_key_.assign(1, page.id);
    for (const TextureState* texture : textures) {
        group_key_.insert(group_key_.end(), {texture->slot->image->handle().id, texture->sampler->handle().id});
    }
    if (const auto found = stage.groups.find(group_key_); found != stage.groups.end()) {
        return found->second.group;
    }
    CachedGroup cached;
    std::vector<pgfx_bind_entry> entries;
    for (const auto& [binding, range] : uniforms_->blocks(stage_index).by_binding) {
        entries.push_back({.binding = binding, .buffer = page, .offset = range.offset, .size = range.size});
    }
    for (size_t index = 0; index < textures.size(); ++index) {
        const auto& [slot, sampler] = *textures[index];
        const SamplerUse& use = stage.samplers[index];
        entries.push_back(
            {.binding = use.binding, .element = use.element, .texture = *slot->image, .sampler = *sampler});
        cached.parts.insert(cached.parts.end(), {slot->image, sampler});
    }
    cached.group = device.create_bind_group(stage.layout, entries, "immediate program");
    return stage.groups.emplace(group_key_, std::move(cached)).first->second.group;
}

void Link::prune_groups() {
    for (Stage& stage : stages_) {
        std::erase_if(stage.groups, [](const auto& keyed) {
            return std::ranges::any_of(keyed.second.parts, &std::weak_ptr<const void>::expired);
        });
    }
}

ProgramState& detail::live_program(const std::shared_ptr<ProgramState>& state, const char* call) {
    ProgramState& program = not_moved(state, call);
    if (program.context == nullptr) {
        refuse("stale_object", call, ": the program's context is gone");
    }
    return program;
}

void Program::relink(const Source& vertex, const Source& fragment) {
    ProgramState& program = live_program(state_, "Program::relink");
    const BorrowedDevice device(program.device);
    auto link = std::make_shared<Link>(device, vertex, fragment);
    link->try_pipeline(device);
    link->inherit(*program.link);
    program.link = std::move(link);
}

bool Program::has_uniform(std::string_view name) const {
    return live_program(state_, "Program::has_uniform").link->uniforms().find(name) != nullptr;
}

std::string Program::warnings() const {
    return live_program(state_, "Program::warnings").link->warnings();
}

} // namespace pgfx::immediate
