// GLSL 330 links stages by name and whole type, where Vulkan links them by location and component. So a stage's inputs
// and outputs become private variables, and a new main copies them from and to one variable for each piece. Only the
// links into the tessellation stages, whose variables are shared among invocations, keep their own declarations.
#include "translator.hpp"

#include <GLSL.std.450.h>

namespace pgfx::opengl::glsl {
namespace {

constexpr std::pair<spv::Decoration, const char*> qualifiers[] = {{spv::DecorationFlat, "flat "},
                                                                  {spv::DecorationNoPerspective, "noperspective "},
                                                                  {spv::DecorationCentroid, "centroid "},
                                                                  {spv::DecorationSample, "sample "}};

std::string qualifiers_of(const spirv_cross::Bitset& decorations) {
    std::string text;
    for (const auto& [decoration, qualifier] : qualifiers) {
        text += decorations.get(decoration) ? qualifier : "";
    }
    return text;
}

std::string varying_name(const Piece& piece) {
    return join("varying", piece.location, "_", piece.component);
}

std::string declare_varying(const Piece& piece, const char* direction) {
    return join(piece.qualifiers, direction, " ", vector_type(piece.type, piece.count), " ", varying_name(piece), ";");
}

// An attribute or a colour target.
std::string declare_location(const Piece& piece, const char* direction, const std::string& name) {
    return join("layout(location = ", piece.location, ") ", direction, " ", vector_type(piece.type, 4), " ", name, ";");
}

std::string assignment(const std::string& left, const std::string& right) {
    return join("    ", left, " = ", right, ";\n");
}

} // namespace

bool Translator::feeds_rasteriser() const {
    const bool tessellates = (pipeline_.stages & PGFX_STAGE_TESS_EVALUATION) != 0;
    return stage_ == (tessellates ? PGFX_STAGE_TESS_EVALUATION : PGFX_STAGE_VERTEX);
}

void Translator::take_interface_variable(SPIRVariable& variable) {
    if (is_builtin_variable(variable)) {
        return take_built_in(variable);
    }
    const bool is_input = variable.storage == spv::StorageClassInput;
    if (stage_ != PGFX_STAGE_FRAGMENT && (is_input ? stage_ != PGFX_STAGE_VERTEX : !feeds_rasteriser())) {
        return name_link(variable);
    }
    const SPIRType& type = get_variable_data_type(variable);
    uint32_t location = get_decoration(variable.self, spv::DecorationLocation);
    set_name(variable.self, join(is_input ? "input" : "output", variable.self, "_"));
    collect(type,
            {.expression = get_name(variable.self),
             .component = get_decoration(variable.self, spv::DecorationComponent),
             .qualifiers = qualifiers_of(get_decoration_bitset(variable.self))},
            location, is_input ? inputs_ : outputs_);
    unset_decoration(type.self, spv::DecorationBlock);
    make_private(variable);
}

// OpenGL's instance index leaves out the first instance, and its base vertex is zero in a draw without indices.
void Translator::take_built_in(SPIRVariable& variable) {
    const auto parameter = [&](const char* member, const char* built_in) {
        declarations_.insert(join("uniform ivec3 ", draw_parameters_name, ";"));
        if (!pipeline_.dialect.draw_parameters) {
            return join(draw_parameters_name, member);
        }
        require_extension("GL_ARB_shader_draw_parameters");
        return join(draw_parameters_name, member, " + ", built_in);
    };
    std::string value;
    switch (get_decoration(variable.self, spv::DecorationBuiltIn)) {
    case spv::BuiltInBaseVertex:
        pipeline_.result.reads_base_vertex = true;
        value = parameter(".x", "gl_BaseVertexARB");
        break;
    case spv::BuiltInBaseInstance:
        value = parameter(".y", "gl_BaseInstanceARB");
        break;
    case spv::BuiltInInstanceIndex:
        value = parameter(".y", "gl_BaseInstanceARB") + " + gl_InstanceID";
        break;
    case spv::BuiltInDrawIndex:
        value = parameter(".z", "gl_DrawIDARB");
        break;
    default:
        return;
    }
    set_name(variable.self, join("input", variable.self, "_"));
    prologue_ +=
        assignment(get_name(variable.self), join(type_to_glsl(get_variable_data_type(variable)), "(", value, ")"));
    make_private(variable);
}

// SPIRV-Cross 1.3.239 has no name for this one.
std::string Translator::builtin_to_glsl(spv::BuiltIn built_in, spv::StorageClass storage) {
    return built_in == spv::BuiltInPatchVertices ? "gl_PatchVerticesIn"
                                                 : CompilerGLSL::builtin_to_glsl(built_in, storage);
}

// Both ends of a link must give its blocks and structs the same names.
void Translator::name_link(const SPIRVariable& variable) {
    const SPIRType& type = get_variable_data_type(variable);
    const pgfx_stages writer = variable.storage == spv::StorageClassInput ? stage_ >> 1 : stage_;
    const uint32_t location = has_decoration(variable.self, spv::DecorationLocation)
                                  ? get_decoration(variable.self, spv::DecorationLocation)
                                  : get_member_decoration(type.self, 0, spv::DecorationLocation);
    const std::string suffix =
        join(writer, "_", location, "_", get_decoration(variable.self, spv::DecorationComponent));
    set_name(variable.self, "link" + suffix);
    if (has_decoration(type.self, spv::DecorationBlock)) {
        set_name(type.self, "Link" + suffix);
    }
    name_link_structs(type);
}

// A struct may be in several links, so it is named for its shape.
void Translator::name_link_structs(const SPIRType& type) {
    std::string shape;
    for (const uint32_t member_id : type.member_types) {
        const SPIRType& member = get<SPIRType>(member_id);
        name_link_structs(member);
        shape += type_to_glsl(member) + type_to_array_glsl(member) + ";";
    }
    if (type.basetype == SPIRType::Struct && !has_decoration(type.self, spv::DecorationBlock)) {
        set_name(type.self, join("Shape", std::hash<std::string>()(shape)));
    }
}

void Translator::make_private(SPIRVariable& variable) {
    for (const auto& qualifier : qualifiers) {
        unset_decoration(variable.self, qualifier.first);
    }
    for (const spv::Decoration decoration :
         {spv::DecorationBuiltIn, spv::DecorationLocation, spv::DecorationComponent, spv::DecorationInvariant}) {
        unset_decoration(variable.self, decoration);
    }
    if (variable.storage == spv::StorageClassInput) { // Outputs are there already.
        global_variables.push_back(variable.self);
    }
    variable.storage = spv::StorageClassPrivate;
}

void Translator::collect(const SPIRType& type, Piece piece, uint32_t& location, std::vector<Piece>& pieces) {
    if (!type.array.empty() || type.columns > 1) {
        const uint32_t length = type.array.empty() ? type.columns : to_array_size_literal(type);
        for (uint32_t index = 0; index < length; ++index) {
            Piece element = piece;
            element.expression += join("[", index, "]");
            collect(get<SPIRType>(type.parent_type), element, location, pieces);
        }
    } else if (type.basetype == SPIRType::Struct) {
        for (uint32_t index = 0; index < type.member_types.size(); ++index) {
            if (has_member_decoration(type.self, index, spv::DecorationLocation)) {
                location = get_member_decoration(type.self, index, spv::DecorationLocation);
            }
            const std::string own = qualifiers_of(get_member_decoration_bitset(type.self, index));
            collect(get<SPIRType>(type.member_types[index]),
                    {.expression = join(piece.expression, ".", to_member_name(type, index)),
                     .component = get_member_decoration(type.self, index, spv::DecorationComponent),
                     .qualifiers = own.empty() ? piece.qualifiers : own},
                    location, pieces);
        }
    } else {
        piece.location = location++;
        piece.count = type.vecsize;
        piece.type = type.basetype;
        pieces.push_back(std::move(piece));
    }
}

void Translator::connect_inputs() {
    for (const Piece& piece : inputs_) {
        if (stage_ == PGFX_STAGE_VERTEX) {
            const std::string name = join("attribute", piece.location);
            interface_.insert(declare_location(piece, "in", name));
            prologue_ += assignment(piece.expression, name + swizzle(piece.component, piece.count));
        } else {
            declarations_.insert(declare_varying(piece, "in"));
            prologue_ += assignment(piece.expression, varying_name(piece));
            pipeline_.varyings.push_back(piece);
        }
    }
}

void Translator::connect_outputs() {
    if (stage_ == PGFX_STAGE_FRAGMENT) {
        for (const Piece& piece : outputs_) {
            const std::string name = join("target", piece.location);
            interface_.insert(declare_location(piece, "out", name));
            epilogue_ += assignment(name + swizzle(piece.component, piece.count), piece.expression);
        }
    } else if (feeds_rasteriser()) {
        for (const Piece& varying : pipeline_.varyings) {
            connect_varying(varying);
        }
    }
}

void Translator::connect_varying(const Piece& varying) {
    const auto written = [&](uint32_t component) {
        for (const Piece& piece : outputs_) {
            if (piece.location == varying.location && component - piece.component < piece.count) {
                return piece.expression + (piece.count > 1 ? swizzle(component - piece.component, 1) : "");
            }
        }
        return std::string("0");
    };
    std::string value = vector_type(varying.type, varying.count);
    for (uint32_t index = 0; index < varying.count; ++index) {
        value += (index == 0 ? "(" : ", ") + written(varying.component + index);
    }
    interface_.insert(declare_varying(varying, "out"));
    epilogue_ += assignment(varying_name(varying), value + ")");
}

void Translator::connect_rasteriser() {
    pipeline_.result.clip_distances = active_output_builtins.get(spv::BuiltInClipDistance) ? clip_distance_count : 0;
    pipeline_.result.writes_point_size = active_output_builtins.get(spv::BuiltInPointSize);
    interface_.insert(join("uniform vec4 ", viewport_name, ";"));
    epilogue_ += assignment("gl_Position.xy",
                            join("gl_Position.xy * ", viewport_name, ".xy + gl_Position.w * ", viewport_name, ".zw"));
    if (options.version < 450) { // Without clip control, depth runs from -1.
        epilogue_ += assignment("gl_Position.z", "2.0 * gl_Position.z - gl_Position.w");
    }
}

// Mesa stores to a tessellation level chosen at run time by writing all of them, and so undoes what other invocations
// have stored. A store to a fixed one is safe.
bool Translator::emit_level_store(spv::Op op, Operands operands) {
    if ((op == spv::OpAccessChain || op == spv::OpInBoundsAccessChain) && operands.size() == 4) {
        const uint32_t built_in = get_decoration(operands[2], spv::DecorationBuiltIn);
        if ((built_in == spv::BuiltInTessLevelOuter || built_in == spv::BuiltInTessLevelInner) &&
            maybe_get<spirv_cross::SPIRConstant>(operands[3]) == nullptr) {
            level_pointers_[operands[1]] = {operands[2], operands[3]};
        }
    }
    if (op != spv::OpStore || !level_pointers_.contains(operands[0])) {
        return false;
    }
    const Element level = level_pointers_[operands[0]];
    const uint32_t count = to_array_size_literal(get_variable_data_type(get<SPIRVariable>(level.variable)));
    for (uint32_t index = 0; index < count; ++index) {
        statement("if (int(", to_expression(level.index), ") == ", index, ") ", to_expression(level.variable), "[",
                  index, "] = ", to_expression(operands[1]), ";");
    }
    register_write(operands[0]);
    return true;
}

// These functions take a true input, not its private copy.
bool Translator::emit_interpolation(Operands operands) {
    constexpr const char* names[] = {"interpolateAtCentroid", "interpolateAtSample", "interpolateAtOffset"};
    const uint32_t function = operands[3] - GLSLstd450InterpolateAtCentroid;
    if (function >= std::size(names)) {
        return false;
    }
    std::string argument;
    if (operands.size() > 5) {
        const bool is_sample = operands[3] == GLSLstd450InterpolateAtSample;
        argument = join(is_sample ? ", int(" : ", vec2(", to_expression(operands[5]), ")");
    }
    const std::string pointer = to_expression(operands[4]);
    for (const Piece& piece : inputs_) {
        if (pointer.starts_with(piece.expression)) {
            const std::string component = pointer.substr(piece.expression.size());
            emit_op(operands[0], operands[1], join(names[function], "(", varying_name(piece), argument, ")", component),
                    false);
            return true;
        }
    }
    throw spirv_cross::CompilerError("it interpolates an element of an input that is chosen at run time");
}

} // namespace pgfx::opengl::glsl
