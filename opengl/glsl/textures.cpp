// OpenGL has no separate samplers. Each texture and sampler that meet in an instruction become one uniform, which is an
// array of every pair of their elements.
#include "translator.hpp"

namespace pgfx::opengl::glsl {
namespace {

enum class Use { none, filters, compares, reads };

Use use_of(spv::Op op) {
    switch (op) {
    case spv::OpImageSampleImplicitLod:
    case spv::OpImageSampleExplicitLod:
    case spv::OpImageSampleProjImplicitLod:
    case spv::OpImageSampleProjExplicitLod:
    case spv::OpImageGather:
    case spv::OpImageQueryLod:
        return Use::filters;
    case spv::OpImageSampleDrefImplicitLod:
    case spv::OpImageSampleDrefExplicitLod:
    case spv::OpImageSampleProjDrefImplicitLod:
    case spv::OpImageSampleProjDrefExplicitLod:
    case spv::OpImageDrefGather:
        return Use::compares;
    case spv::OpImageFetch:
    case spv::OpImageQuerySize:
    case spv::OpImageQuerySizeLod:
    case spv::OpImageQueryLevels:
    case spv::OpImageQuerySamples:
        return Use::reads;
    default:
        return Use::none;
    }
}

std::string sampler_type(const SPIRType::ImageType& image, SPIRType::BaseType texel, bool compares) {
    constexpr const char* dimensions[] = {"1D", "2D", "3D", "Cube", "2DRect", "Buffer"};
    const char* prefix = texel == SPIRType::Float ? "" : texel == SPIRType::Int ? "i" : "u";
    return join(prefix, "sampler", dimensions[image.dim], image.ms ? "MS" : "", image.arrayed ? "Array" : "",
                compares ? "Shadow" : "");
}

} // namespace

// Follows a texture or sampler from its variable to the instruction that uses it. No text comes of the steps.
bool Translator::track_opaque(spv::Op op, Operands operands) {
    const bool is_chain = op == spv::OpAccessChain || op == spv::OpInBoundsAccessChain;
    const bool passes_on = is_chain || op == spv::OpLoad || op == spv::OpCopyObject || op == spv::OpImage ||
                           op == spv::OpSampledImage || op == spv::OpCompositeExtract;
    if (!passes_on || !opaques_.contains(operands[2])) {
        return false;
    }
    Opaque opaque = opaques_[operands[2]];
    opaque.type = operands[0];
    if (is_chain && operands.size() > 3) {
        opaque.texture.index = operands[3];
    } else if (op == spv::OpCompositeExtract) {
        opaque.texture.literal = operands[3];
    } else if (op == spv::OpSampledImage) {
        opaque.sampler = opaques_[operands[3]].texture;
    }
    opaques_[operands[1]] = opaque;
    return true;
}

// Most instructions need only the uniform's name, and are left to SPIRV-Cross.
bool Translator::emit_texture_access(spv::Op op, Operands operands) {
    const Use use = use_of(op);
    if (use == Use::none || !opaques_.contains(operands[2])) {
        return false;
    }
    const Opaque& opaque = opaques_[operands[2]];
    if (op == spv::OpImageFetch) {
        emit_fetch(opaque, operands);
        return true;
    }
    if (op == spv::OpImageQueryLevels || op == spv::OpImageQuerySamples) {
        const std::string count = op == spv::OpImageQueryLevels ? levels_of(opaque, resource_for(opaque, false, false))
                                                                : "4"; // The only count but 1.
        emit_op(operands[0], operands[1], join(type_to_glsl(get<SPIRType>(operands[0])), "(", count, ")"), false);
        return true;
    }
    const size_t resource = resource_for(opaque, use != Use::reads, use == Use::compares);
    set<spirv_cross::SPIRExpression>(operands[2], uniform_name(resource) + subscript(opaque, resource), opaque.type,
                                     true);
    if (opaque.texture.index != 0 || opaque.sampler.index != 0) {
        forced_temporaries.insert(operands[1]); // SPIRV-Cross can't see that the result depends on the index.
    }
    return false;
}

size_t Translator::resource_for(const Opaque& opaque, bool filters, bool compares) {
    const SPIRType::ImageType& image = get<SPIRType>(opaque.type).image;
    Resource wanted{.kind = ResourceKind::texture,
                    .binding = binding_of(opaque.texture.variable),
                    .type = sampler_type(image, get<SPIRType>(image.type).basetype, compares)};
    if (filters) {
        wanted.sampler = opaque.sampler.variable != 0 ? binding_of(opaque.sampler.variable) : wanted.binding;
    } else { // A unit that filters the texture serves too.
        for (const Resource& known : pipeline_.result.resources) {
            if (known.binding == wanted.binding && known.type == wanted.type && known.sampler_count() == 1) {
                wanted.sampler = known.sampler;
                break;
            }
        }
    }
    const size_t resource = add_resource(wanted);
    declarations_.insert(join("uniform ", wanted.type, " ", uniform_name(resource), "[", wanted.unit_count(), "];"));
    return resource;
}

std::string Translator::subscript(const Opaque& opaque, size_t resource) {
    const auto index_of = [&](const Element& element) {
        return element.index != 0 ? join("int(", to_expression(element.index), ")") : join(element.literal);
    };
    const uint32_t samplers = pipeline_.result.resources[resource].sampler_count();
    if (samplers == 1) {
        return join("[", index_of(opaque.texture), "]");
    }
    return join("[", index_of(opaque.texture), " * ", samplers, " + ", index_of(opaque.sampler), "]");
}

std::string Translator::levels_of(const Opaque& opaque, size_t resource) {
    const uint32_t count = pipeline_.result.resources[resource].unit_count();
    declarations_.insert(join("uniform int ", levels_name(resource), "[", count, "];"));
    return levels_name(resource) + subscript(opaque, resource);
}

void Translator::emit_fetch(const Opaque& opaque, Operands operands) {
    const SPIRType::ImageType& image = get<SPIRType>(opaque.type).image;
    const size_t resource = resource_for(opaque, false, false);
    const std::string texture = uniform_name(resource) + subscript(opaque, resource);
    const uint32_t axes = image.dim == spv::Dim3D ? 3 : image.dim == spv::Dim2D ? 2 : 1;
    const std::string place_type = vector_type(SPIRType::Int, axes + (image.arrayed ? 1 : 0));
    const auto along_axes = [&](const std::string& value) {
        return join(place_type, "(", vector_type(SPIRType::Int, axes), "(", value, ")", image.arrayed ? ", 0)" : ")");
    };

    const uint32_t mask = operands.size() > 4 ? operands[4] : 0;
    size_t next = 5;
    const auto operand = [&](uint32_t bits) { return (mask & bits) != 0 ? to_expression(operands[next++]) : "0"; };
    std::string level = join("int(", operand(spv::ImageOperandsLodMask), ")");
    const std::string offset = operand(spv::ImageOperandsConstOffsetMask | spv::ImageOperandsOffsetMask);
    const std::string sample = join("int(", operand(spv::ImageOperandsSampleMask), ") & 3");
    std::string place = join(place_type, "(", to_expression(operands[3]), ") + ", along_axes(offset));

    const bool has_levels = !image.ms && image.dim != spv::DimBuffer;
    if (!pipeline_.dialect.robust) {
        std::string size = join("textureSize(", texture, has_levels ? ", 0)" : ")");
        if (level != "int(0)") {
            level = join("clamp(", level, ", 0, ", levels_of(opaque, resource), " - 1)");
            size = join("max(", size, " >> ", along_axes(level), ", 1)");
        }
        place = join("clamp(", place, ", ", place_type, "(0), ", size, " - 1)");
    }
    const std::string last = has_levels ? ", " + level : image.ms ? ", " + sample : "";
    emit_op(operands[0], operands[1],
            join(type_to_glsl(get<SPIRType>(operands[0])), "(texelFetch(", texture, ", ", place, last, "))"), false);
}

} // namespace pgfx::opengl::glsl
