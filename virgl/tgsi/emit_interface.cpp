// A stage's properties, inputs and outputs.
#include "emitter.hpp"

#include <stdexcept>

namespace pgfx::virgl::tgsi {
namespace {

using ir::BuiltIn;

// Whether a later stage gets this from the one before it, and not from the fixed hardware.
bool is_linked(const ir::Port& port) {
    return port.built_in == BuiltIn::none || port.built_in == BuiltIn::position ||
           port.built_in == BuiltIn::point_size || port.built_in == BuiltIn::clip_distance ||
           port.built_in == BuiltIn::cull_distance;
}

bool is_tess_level(const ir::Port& port) {
    return port.built_in == BuiltIn::tess_level_outer || port.built_in == BuiltIn::tess_level_inner;
}

const char* tess_level_semantic(const ir::Port& port) {
    return port.built_in == BuiltIn::tess_level_outer ? "TESSOUTER" : "TESSINNER";
}

std::string link_semantic(const Link& link, uint32_t index) {
    return indexed(link.vectors[index].per_patch ? "PATCH" : "GENERIC", index);
}

std::string interpolation_of(const ir::Port& port) {
    constexpr std::array kinds = {", PERSPECTIVE", ", LINEAR", ", CONSTANT"};
    constexpr std::array places = {"", ", CENTROID", ", SAMPLE"};
    return std::string(kinds.at(static_cast<size_t>(port.interpolation))) +
           places.at(static_cast<size_t>(port.sampling));
}

} // namespace

Link::Link(const std::vector<ir::Port>& ports) {
    for (const ir::Port& port : ports) {
        if (is_linked(port) && !find(port)) {
            vectors.push_back(port);
        }
    }
}

std::optional<uint32_t> Link::find(const ir::Port& port) const {
    for (uint32_t index = 0; index < vectors.size(); ++index) {
        const ir::Port& known = vectors[index];
        if (known.built_in == port.built_in && known.location == port.location &&
            known.component / 4 == port.component / 4 && known.per_patch == port.per_patch) {
            return index;
        }
    }
    return std::nullopt;
}

void Emitter::declare_properties() {
    const auto property = [&](const char* name, uint32_t number) {
        code_.declare(std::string("PROPERTY ") + name + ' ' + std::to_string(number));
    };
    const ir::TessModes& modes = plan_.tessellation;
    if (summary_.stage == ir::Stage::tess_control) {
        property("TCS_VERTICES_OUT", modes.output_vertices);
    } else if (summary_.stage == ir::Stage::tess_evaluation) {
        // Gallium's numbers. Its domain has the origin at the bottom, so the winding is reversed.
        property("TES_PRIM_MODE", modes.domain == ir::TessDomain::triangles ? 4
                                  : modes.domain == ir::TessDomain::quads   ? 7
                                                                            : 1);
        property("TES_SPACING", modes.spacing == ir::TessSpacing::fractional_odd    ? 0
                                : modes.spacing == ir::TessSpacing::fractional_even ? 1
                                                                                    : 2);
        property("TES_VERTEX_ORDER_CW", modes.winding == ir::TessWinding::counter_clockwise ? 1 : 0);
        property("TES_POINT_MODE", modes.point_mode ? 1 : 0);
    } else if (summary_.stage == ir::Stage::compute) {
        property("CS_FIXED_BLOCK_WIDTH", summary_.workgroup_size[0]);
        property("CS_FIXED_BLOCK_HEIGHT", summary_.workgroup_size[1]);
        property("CS_FIXED_BLOCK_DEPTH", summary_.workgroup_size[2]);
    } else if (summary_.early_fragment_tests) {
        property("FS_EARLY_DEPTH_STENCIL", 1);
    }
    if (plan_.feeds_rasterizer &&
        (summary_.writes(BuiltIn::clip_distance) || summary_.writes(BuiltIn::cull_distance))) {
        property("NUM_CLIPDIST_ENABLED", program_.clip_distances);
        property("NUM_CULLDIST_ENABLED", ir::Summary::extent(summary_.outputs, BuiltIn::cull_distance));
    }
}

// The host links stages by these declarations, so both sides declare all of a link, used or not.
void Emitter::declare_interface() {
    if (plan_.feeds_rasterizer) {
        declare_rasterizer_outputs();
    }
    const bool is_fragment = summary_.stage == ir::Stage::fragment;
    for (uint32_t index = 0; index < plan_.inputs.vectors.size(); ++index) {
        const ir::Port& port = plan_.inputs.vectors[index];
        declare_once("IN", link_semantic(plan_.inputs, index), !is_fragment && !port.per_patch,
                     is_fragment ? interpolation_of(port) : "");
    }
    for (uint32_t index = 0; index < plan_.outputs.vectors.size(); ++index) {
        declare_once("OUT", link_semantic(plan_.outputs, index),
                     summary_.stage == ir::Stage::tess_control && !plan_.outputs.vectors[index].per_patch);
    }
    // The host gives a colour output the location of its place among the declarations, so there must be no gaps.
    for (uint32_t target = 0;
         is_fragment && (plan_.state.color_mask | (plan_.state.alpha_to_coverage ? 1 : 0)) >> target != 0; ++target) {
        declare_once("OUT", indexed("COLOR", target));
    }
    if (is_fragment && summary_.per_sample) {
        system_value("SAMPLEID");
    }
}

void Emitter::declare_rasterizer_outputs() {
    const std::string zero = code_.integer(0).source();
    code_.emit("MOV", {declare_once("OUT", "POSITION"), zero});
    const uint32_t distances = program_.clip_distances + ir::Summary::extent(summary_.outputs, BuiltIn::cull_distance);
    for (uint32_t first = 0; first < distances; first += 4) {
        code_.emit("MOV", {declare_once("OUT", indexed("CLIPDIST", first / 4)), zero});
    }
}

std::string Emitter::declare_once(const char* file, const std::string& semantic, bool per_vertex,
                                  const std::string& suffix) {
    auto& known = declared_[file];
    const auto [entry, is_new] = known.try_emplace(semantic, static_cast<uint32_t>(known.size()));
    if (is_new) {
        code_.declare(std::string("DCL ") + file + indexed(per_vertex ? "[]" : "", entry->second) + ", " + semantic +
                      suffix);
    }
    return indexed(file, entry->second);
}

Scalar Emitter::system_value(const char* semantic, uint32_t component) {
    return {declare_once("SV", semantic), component};
}

Scalar Emitter::varying(const char* file, const Link& link, const ir::Port& port, const ir::Node* point) {
    std::string name = file;
    if (port.per_vertex) {
        const bool is_control_input = summary_.stage == ir::Stage::tess_control && &link == &plan_.inputs;
        const uint32_t points =
            is_control_input ? plan_.state.patch_control_points : plan_.tessellation.output_vertices;
        if (point != nullptr && point->op == ir::Op::constant) {
            name = indexed(file, std::min(point->immediate, points - 1));
        } else {
            code_.emit("UARL",
                       {"ADDR[1].x", code_.compute("UMIN", {value(point), code_.integer(points - 1)}).source()});
            name += "[ADDR[1].x]";
        }
    }
    return {indexed(name, declared_[file].at(link_semantic(link, link.find(port).value()))), port.component % 4U};
}

Scalar Emitter::load_input(const ir::Node& node) {
    const ir::Port& port = node.port();
    if (!is_linked(port)) {
        return load_built_in(port);
    }
    if (summary_.stage != ir::Stage::vertex) {
        return varying("IN", plan_.inputs, port, node.operands.empty() ? nullptr : node.operands[0]);
    }
    const size_t known = program_.attribute_locations.size();
    const uint32_t index = find_or_add(program_.attribute_locations, uint32_t{port.location});
    if (index == known) {
        code_.declare("DCL " + indexed("IN", index));
    }
    return {indexed("IN", index), port.component};
}

// clang-format off
Scalar Emitter::load_built_in(const ir::Port& port) {
    using Kind = Constant::Kind;
    const bool is_fragment = summary_.stage == ir::Stage::fragment;
    const auto input = [&](const char* semantic, const char* interpolation) {
        return Scalar{declare_once("IN", semantic, false, interpolation), port.component};
    };
    const auto local_id = [&](uint32_t axis) { return code_.compute("MOV", {system_value("THREAD_ID", axis)}); };
    const auto scale_and_add = [&](const Scalar& a, uint32_t axis) {
        return code_.compute("UMAD", {a, code_.integer(summary_.workgroup_size[axis]), local_id(axis)});
    };
    switch (port.built_in) {
    case BuiltIn::vertex_index: return system_value("VERTEXID");
    case BuiltIn::instance_index:
        return code_.compute("UADD", {system_value("INSTANCEID"), constant(Kind::base_instance)});
    case BuiltIn::base_vertex: return constant(Kind::base_vertex);
    case BuiltIn::base_instance: return constant(Kind::base_instance);
    case BuiltIn::draw_index: return constant(Kind::draw_index);
    case BuiltIn::invocation_id: return system_value("INVOCATIONID");
    case BuiltIn::primitive_id: return is_fragment ? input("PRIM_ID", ", CONSTANT") : system_value("PRIM_ID");
    case BuiltIn::patch_vertices:
        return code_.integer(summary_.stage == ir::Stage::tess_control ? plan_.state.patch_control_points
                                                                       : plan_.tessellation.output_vertices);
    case BuiltIn::tess_level_outer:
    case BuiltIn::tess_level_inner: return system_value(tess_level_semantic(port), port.component);
    case BuiltIn::tess_coord: return system_value("TESSCOORD", port.component);
    case BuiltIn::frag_coord: return input("POSITION", ", LINEAR");
    case BuiltIn::front_facing: return code_.compute("FSLT", {code_.real(0), input("FACE", ", CONSTANT")});
    case BuiltIn::point_coord: return input("PCOORD", ", LINEAR");
    case BuiltIn::sample_id: return system_value("SAMPLEID");
    case BuiltIn::sample_position: return system_value("SAMPLEPOS", port.component);
    case BuiltIn::sample_mask: return system_value("SAMPLEMASK", port.component % 4);
    case BuiltIn::local_invocation_id: return local_id(port.component);
    case BuiltIn::local_invocation_index: return scale_and_add(scale_and_add(local_id(2), 1), 0);
    case BuiltIn::workgroup_id: return system_value("BLOCK_ID", port.component);
    case BuiltIn::workgroup_count: return system_value("GRID_SIZE", port.component);
    default: throw std::logic_error("a shader reads a built-in that is only an output");
    }
}
// clang-format on

Scalar Emitter::interpolate(const ir::Node& node) {
    Scalar result = code_.scratch();
    std::vector<std::string> operands = {result.destination(),
                                         varying("IN", plan_.inputs, node.port(), nullptr).source()};
    if (node.op == ir::Op::interpolate_at_centroid) {
        code_.emit("INTERP_CENTROID", operands);
    } else {
        operands.push_back(pack(node, 0, node.operands.size()).name);
        code_.emit(node.op == ir::Op::interpolate_at_sample ? "INTERP_SAMPLE" : "INTERP_OFFSET", operands);
    }
    return result;
}

Scalar Emitter::load_output(const ir::Node& node) {
    const ir::Port& port = node.port();
    if (is_tess_level(port)) {
        return {declare_once("OUT", tess_level_semantic(port)), port.component};
    }
    return plan_.outputs.find(port)
               ? varying("OUT", plan_.outputs, port, node.operands.empty() ? nullptr : node.operands[0])
               : code_.integer(0);
}

Scalar Emitter::distance_output(const ir::Port& port) {
    const uint32_t index = port.component + (port.built_in == BuiltIn::cull_distance ? program_.clip_distances : 0);
    return {declare_once("OUT", indexed("CLIPDIST", index / 4)), index % 4};
}

void Emitter::store_output(const ir::Node& node) {
    const ir::Port& port = node.port();
    const Scalar stored = value(node.operands[1]);
    if (summary_.stage == ir::Stage::fragment) {
        store_fragment_output(port, stored);
        return;
    }
    if (plan_.outputs.find(port)) {
        code_.move(varying("OUT", plan_.outputs, port, node.operands[0]), stored);
    }
    if (is_tess_level(port)) {
        code_.move({declare_once("OUT", tess_level_semantic(port)), port.component}, stored);
    } else if (plan_.feeds_rasterizer && port.built_in == BuiltIn::position) {
        code_.move({declare_once("OUT", "POSITION"), port.component}, stored);
    } else if (plan_.feeds_rasterizer && port.built_in == BuiltIn::point_size) {
        code_.move({declare_once("OUT", "PSIZE")}, stored);
    } else if (plan_.feeds_rasterizer && port.built_in != BuiltIn::none) {
        code_.move(distance_output(port), stored);
    }
}

void Emitter::store_fragment_output(const ir::Port& port, const Scalar& stored) {
    if (port.built_in == BuiltIn::none) {
        code_.move({declare_once("OUT", indexed("COLOR", port.location)), port.component}, stored);
    } else if (port.built_in == BuiltIn::frag_depth) {
        code_.move({declare_once("OUT", "POSITION"), 2}, stored);
    } else if (port.component == 0) {
        code_.move(lone_sample_mask_ ? *lone_sample_mask_ : Scalar{declare_once("OUT", "SAMPLEMASK")}, stored);
    }
}

} // namespace pgfx::virgl::tgsi
