// Inputs and outputs: locations, built-ins and interpolation.
#include "shader/ir/spirv/translator.hpp"

namespace pgfx::ir::spirv {
namespace {

constexpr uint32_t max_locations = 64;
constexpr uint32_t max_built_in_elements = 8;

constexpr std::pair<spv::BuiltIn, BuiltIn> built_ins[] = {
    {spv::BuiltInPosition, BuiltIn::position},
    {spv::BuiltInPointSize, BuiltIn::point_size},
    {spv::BuiltInClipDistance, BuiltIn::clip_distance},
    {spv::BuiltInCullDistance, BuiltIn::cull_distance},
    {spv::BuiltInVertexIndex, BuiltIn::vertex_index},
    {spv::BuiltInInstanceIndex, BuiltIn::instance_index},
    {spv::BuiltInBaseVertex, BuiltIn::base_vertex},
    {spv::BuiltInBaseInstance, BuiltIn::base_instance},
    {spv::BuiltInDrawIndex, BuiltIn::draw_index},
    {spv::BuiltInInvocationId, BuiltIn::invocation_id},
    {spv::BuiltInPrimitiveId, BuiltIn::primitive_id},
    {spv::BuiltInPatchVertices, BuiltIn::patch_vertices},
    {spv::BuiltInTessLevelOuter, BuiltIn::tess_level_outer},
    {spv::BuiltInTessLevelInner, BuiltIn::tess_level_inner},
    {spv::BuiltInTessCoord, BuiltIn::tess_coord},
    {spv::BuiltInFragCoord, BuiltIn::frag_coord},
    {spv::BuiltInFrontFacing, BuiltIn::front_facing},
    {spv::BuiltInPointCoord, BuiltIn::point_coord},
    {spv::BuiltInSampleId, BuiltIn::sample_id},
    {spv::BuiltInSamplePosition, BuiltIn::sample_position},
    {spv::BuiltInSampleMask, BuiltIn::sample_mask},
    {spv::BuiltInFragDepth, BuiltIn::frag_depth},
    {spv::BuiltInLocalInvocationId, BuiltIn::local_invocation_id},
    {spv::BuiltInLocalInvocationIndex, BuiltIn::local_invocation_index},
    {spv::BuiltInWorkgroupId, BuiltIn::workgroup_id},
    {spv::BuiltInNumWorkgroups, BuiltIn::workgroup_count},
};

bool is_of_vertex(BuiltIn built_in) {
    return built_in <= BuiltIn::cull_distance;
}

Node* load_input(Builder& builder, const Port& port, Node* vertex = nullptr) {
    return builder.add({.op = Op::load_input, .type = port.type, .detail = port, .operands = {vertex}});
}

Node* load_workgroup_input(Builder& builder, const Summary& summary, BuiltIn built_in, uint8_t axis) {
    if (built_in == BuiltIn::local_invocation_id && summary.workgroup_size[axis] == 1) {
        return builder.integer(0);
    }
    return load_input(builder, {.built_in = built_in, .component = axis, .type = Type::integer});
}

} // namespace

void Translator::decorate(Pin& pin, Id id, uint32_t member) const {
    const auto has = [&](spv::Decoration kind) { return module_.has(id, kind, member); };
    Port& port = pin.port;
    if (const auto location = module_.decoration(id, spv::DecorationLocation, member)) {
        port.location = std::min(*location, max_locations);
    }
    port.component = module_.decoration(id, spv::DecorationComponent, member).value_or(0);
    if (const auto built_in = module_.decoration(id, spv::DecorationBuiltIn, member)) {
        pin.built_in = built_in;
        for (const auto& [theirs, ours] : built_ins) {
            port.built_in = *built_in == static_cast<uint32_t>(theirs) ? ours : port.built_in;
        }
    }
    port.per_patch |= has(spv::DecorationPatch) || port.built_in == BuiltIn::tess_level_outer ||
                      port.built_in == BuiltIn::tess_level_inner;
    if (source_.stage != Stage::fragment) {
        return;
    }
    if (has(spv::DecorationFlat) || has(spv::DecorationNoPerspective)) {
        port.interpolation = has(spv::DecorationFlat) ? Interpolation::flat : Interpolation::linear;
    }
    if (has(spv::DecorationSample) || has(spv::DecorationCentroid)) {
        port.sampling = has(spv::DecorationSample) ? Sampling::sample : Sampling::centroid;
    }
}

/// Appends a pin for each scalar of a type, and moves `next` past them.
void Translator::add_pins(Variable& variable, Id type_id, Pin& next) {
    const TypeInfo& declared = type(type_id);
    if (declared.opcode == spv::OpTypeStruct) {
        for (uint32_t member = 0; member < declared.members.size(); ++member) {
            Pin inner = next;
            decorate(inner, type_id, member);
            builder_.invariant |= module_.has(type_id, spv::DecorationInvariant, member);
            add_pins(variable, declared.members[member], inner);
            next.port.location = inner.port.location;
        }
    } else if (declared.opcode == spv::OpTypeArray || declared.opcode == spv::OpTypeMatrix) {
        for (uint32_t index = 0; index < declared.count; ++index) {
            add_pins(variable, declared.element, next);
        }
    } else {
        for (uint32_t index = 0; index < declared.words; ++index) {
            Port& port = variable.pins.emplace_back(next).port;
            port.type = declared.scalar;
            port.component += index;
        }
        (next.built_in ? next.port.component : next.port.location) += next.built_in ? declared.words : 1;
    }
}

void Translator::declare_interface(Variable& variable) {
    if (type(variable.type).words > 4 * max_locations * 32) {
        module_.refuse(module_.definition(variable.id), "it has too many components");
    }
    if (module_.decoration(variable.id, spv::DecorationIndex).value_or(0) != 0) {
        module_.refuse(module_.definition(variable.id), "there is no dual-source blending");
    }
    Pin next;
    decorate(next, variable.id, Module::whole);
    builder_.invariant |= module_.has(variable.id, spv::DecorationInvariant);
    const bool is_control = source_.stage == Stage::tess_control;
    const bool sees_patch = is_control || (source_.stage == Stage::tess_evaluation && !variable.is_output);
    const TypeInfo& declared = type(variable.type);
    variable.arrayed = sees_patch && declared.opcode == spv::OpTypeArray && !next.port.per_patch &&
                       is_of_vertex(next.port.built_in) && !module_.has(declared.element, spv::DecorationPatch, 0);
    variable.home = variable.is_output && !is_control ? Variable::Home::slots : Variable::Home::ports;
    next.port.per_vertex = variable.arrayed;
    add_pins(variable, variable.arrayed ? declared.element : variable.type, next);
    for (const Pin& pin : variable.pins) {
        shader_.summary.per_sample |=
            !variable.is_output && (pin.port.sampling == Sampling::sample || pin.port.built_in == BuiltIn::sample_id ||
                                    pin.port.built_in == BuiltIn::sample_position);
    }
}

void Translator::check_pin(const Variable& variable, const Pin& pin) const {
    if (pin.built_in && pin.port.built_in == BuiltIn::none) {
        for (const Instruction& instruction : module_.instructions()) {
            const bool decorates = instruction.opcode == spv::OpDecorate || instruction.opcode == spv::OpMemberDecorate;
            if (decorates && instruction.operands.size() > 2 && instruction.operands.back() == *pin.built_in &&
                instruction.operands.last(2)[0] == spv::DecorationBuiltIn) {
                module_.refuse(instruction);
            }
        }
    }
    if (pin.port.location >= max_locations || pin.port.component >= max_built_in_elements) {
        module_.refuse(module_.definition(variable.id), "its location or length is too high");
    }
}

Node* Translator::read_pin(const Pointer& pointer, uint32_t word) {
    const Variable& variable = *pointer.variable;
    const Pin& pin = variable.pins[word];
    const Summary& summary = shader_.summary;
    const uint8_t axis = pin.port.component;
    if (pin.built_in == spv::BuiltInHelperInvocation) {
        return builder_.add({.op = Op::is_helper, .type = Type::boolean});
    }
    if (pin.built_in == spv::BuiltInGlobalInvocationId) {
        Node* group = load_workgroup_input(builder_, summary, BuiltIn::workgroup_id, axis);
        Node* first = builder_.apply(Op::imul, group, builder_.integer(summary.workgroup_size[axis]));
        return builder_.apply(Op::iadd, first,
                              load_workgroup_input(builder_, summary, BuiltIn::local_invocation_id, axis));
    }
    if (pin.port.built_in == BuiltIn::local_invocation_id || pin.port.built_in == BuiltIn::workgroup_id) {
        return load_workgroup_input(builder_, summary, pin.port.built_in, axis);
    }
    check_pin(variable, pin);
    if (variable.is_output) {
        return builder_.add(
            {.op = Op::load_output, .type = pin.port.type, .detail = pin.port, .operands = {pointer.element}});
    }
    return load_input(builder_, pin.port, pointer.element);
}

void Translator::write_pin(const Pointer& pointer, uint32_t word, Node* value) {
    const Pin& pin = pointer.variable->pins[word];
    check_pin(*pointer.variable, pin);
    builder_.add({.op = Op::store_output, .detail = pin.port, .operands = {pointer.element, value}});
}

Scalars Translator::interpolate(Op op, const Pointer& pointer, const Scalars& arguments) {
    return load_selected(pointer, [&](uint32_t word) {
        const Pin& pin = pointer.variable->pins[word];
        if (pin.port.interpolation == Interpolation::flat || pin.built_in) {
            return read_pin(pointer, word);
        }
        check_pin(*pointer.variable, pin);
        return builder_.add({.op = op, .type = Type::real, .detail = pin.port, .operands = arguments});
    });
}

void Translator::store_outputs() {
    for (auto& [id, variable] : variables_) {
        for (uint32_t word = 0; variable.home == Variable::Home::slots && word < variable.pins.size(); ++word) {
            if (variable.pins[word].written) {
                write_pin({.variable = &variable}, word, slots_[variable.first_slot + word]);
            }
        }
    }
}

} // namespace pgfx::ir::spirv
