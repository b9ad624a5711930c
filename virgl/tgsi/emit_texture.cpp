// Operations on sampled textures, storage textures and texel buffers.
#include "emitter.hpp"

namespace pgfx::virgl::tgsi {
namespace {

using ir::Dimension;
using ir::ImageOperand;
using ir::LodMode;
using ir::Op;

// Gallium's names, in the order of SPIR-V's image formats.
// clang-format off
constexpr std::array format_names = {
    "NONE", "R32G32B32A32_FLOAT", "R16G16B16A16_FLOAT", "R32_FLOAT", "R8G8B8A8_UNORM", "R8G8B8A8_SNORM",
    "R32G32_FLOAT", "R16G16_FLOAT", "R11G11B10_FLOAT", "R16_FLOAT", "R16G16B16A16_UNORM", "R10G10B10A2_UNORM",
    "R16G16_UNORM", "R8G8_UNORM", "R16_UNORM", "R8_UNORM", "R16G16B16A16_SNORM", "R16G16_SNORM", "R8G8_SNORM",
    "R16_SNORM", "R8_SNORM", "R32G32B32A32_SINT", "R16G16B16A16_SINT", "R8G8B8A8_SINT", "R32_SINT", "R32G32_SINT",
    "R16G16_SINT", "R8G8_SINT", "R16_SINT", "R8_SINT", "R32G32B32A32_UINT", "R16G16B16A16_UINT", "R8G8B8A8_UINT",
    "R32_UINT", "R10G10B10A2_UINT", "R32G32_UINT", "R16G16_UINT", "R8G8_UINT", "R16_UINT", "R8_UINT"};
// clang-format on

const char* texel_type_name(const ir::ImageAccess& image) {
    return image.texel_type == ir::Type::real ? "FLOAT" : image.texel_signed ? "SINT" : "UINT";
}

// The host learns a texel's type from the format alone, so an integer image can't go without one.
std::string format_of(const ir::ImageAccess& image) {
    if (image.format == 0 && image.texel_type != ir::Type::real) {
        return std::string("PIPE_FORMAT_R32G32B32A32_") + texel_type_name(image);
    }
    return std::string("PIPE_FORMAT_") + format_names.at(image.format);
}

std::string target_of(const ir::ImageAccess& image, bool compares) {
    constexpr std::array names = {"1D", "2D", "3D", "CUBE", "BUFFER"};
    std::string target = std::string(compares ? "SHADOW" : "") + names.at(static_cast<size_t>(image.dimension));
    if (image.arrayed) {
        target += image.dimension == Dimension::cube ? "ARRAY" : "_ARRAY";
    }
    return target + (image.multisampled ? "_MSAA" : "");
}

uint32_t axis_count(const ir::Node& node) {
    const auto first = node.operands.begin() + ImageOperand::coordinates;
    return static_cast<uint32_t>(std::count_if(first, first + 3, [](const ir::Node* axis) { return axis != nullptr; }));
}

std::string size_mask(const ir::ImageAccess& image) {
    const bool is_line = image.dimension == Dimension::d1 || image.dimension == Dimension::buffer;
    return std::string(".xyz", 1 + (is_line ? 1 : image.dimension == Dimension::d3 ? 3 : 2) + (image.arrayed ? 1 : 0));
}

} // namespace

void Emitter::emit_image(const ir::Node& node) {
    const ir::ImageAccess& image = node.image();
    const bool has_sampler = node.op == Op::image_sample || node.op == Op::image_gather || node.op == Op::image_lod;
    for_each_element(image.image, node.operands[ImageOperand::image_element], [&](Element texture) {
        if (image.image.kind == ir::BindingKind::storage_image) {
            emit_storage_image(node, texture);
        } else if (image.image.kind == ir::BindingKind::combined && (!has_sampler || image.sampler == image.image)) {
            emit_texture(node, {texture, has_sampler ? std::optional(texture) : std::nullopt});
        } else if (!has_sampler) {
            emit_texture(node, {texture});
        } else {
            for_each_element(image.sampler, node.operands[ImageOperand::sampler_element],
                             [&](Element sampler) { emit_texture(node, {texture, sampler}); });
        }
    });
}

// An operation without a sampler takes any slot that has its texture.
uint32_t Emitter::texture_slot(const ir::Node& node, const TextureSlot& slot, const std::string& target) {
    const auto count = static_cast<uint32_t>(stage_.textures.size());
    for (uint32_t index = 0; index < count; ++index) {
        const TextureSlot& known = stage_.textures[index];
        if (known.texture == slot.texture && (!slot.sampler || known.sampler == slot.sampler) &&
            texture_targets_[index] == target) {
            return index;
        }
    }
    stage_.textures.push_back(slot);
    texture_targets_.push_back(target);
    code_.declare("DCL " + indexed("SAMP", count));
    code_.declare("DCL " + indexed("SVIEW", count) + ", " + target + ", " + texel_type_name(node.image()));
    return count;
}

void Emitter::emit_texture(const ir::Node& node, const TextureSlot& slot) {
    const ir::ImageAccess& image = node.image();
    const std::string target = target_of(image, node.operands[ImageOperand::reference] != nullptr);
    const uint32_t index = texture_slot(node, slot, target);
    const std::string sampler = indexed("SAMP", index);
    const Scalar result = code_.scratch();
    switch (node.op) {
    case Op::image_levels:
        code_.move(result, constant(Constant::Kind::texture_levels, index));
        break;
    case Op::image_samples:
        code_.move(result, code_.integer(4)); // The only count above 1 that a texture can have.
        break;
    case Op::image_size:
        measure(result, image, index,
                node.operands[ImageOperand::lod] != nullptr ? std::optional(value(node.operands[ImageOperand::lod]))
                                                            : std::nullopt);
        break;
    case Op::image_lod:
        code_.emit("LODQ", {result.name + ".xy", pack(node, ImageOperand::coordinates, 3).name, sampler, target});
        break;
    case Op::image_fetch:
        code_.emit("TXF", {result.name, clamped_coordinates(node, index).name, sampler, target});
        break;
    default:
        return emit_sample(node, sampler, target);
    }
    take_results(node, result);
}

// The first level's size is shifted here, because llvmpipe gives every invocation the first one's level.
void Emitter::measure(const Scalar& size, const ir::ImageAccess& image, uint32_t slot,
                      const std::optional<Scalar>& level) {
    code_.emit("TXQ", {size.name + size_mask(image), code_.integer(0).source(), indexed("SAMP", slot),
                       texture_targets_[slot]});
    if (level) {
        const std::string sides = size.name + size_mask({.dimension = image.dimension});
        code_.emit("USHR", {sides, size.name, level->source()});
        code_.emit("UMAX", {sides, size.name, code_.integer(1).source()});
    }
}

// The host's contexts are not robust, so a fetch from outside the texture could read any memory.
Scalar Emitter::clamped_coordinates(const ir::Node& node, uint32_t slot) {
    const ir::ImageAccess& image = node.image();
    const ir::Node* lod = node.operands[ImageOperand::lod];
    Scalar place = texel_coordinates(node);
    const Scalar minus_one = code_.integer(UINT32_MAX);
    std::optional<Scalar> level;
    if (image.multisampled) {
        code_.move(place.at(3), code_.compute("AND", {place.at(3), code_.integer(3)}));
    } else if (lod != nullptr && (lod->op != Op::constant || lod->immediate != 0)) {
        const Scalar last = code_.compute("UADD", {constant(Constant::Kind::texture_levels, slot), minus_one});
        level = code_.compute("UMIN", {place.at(3), last});
        code_.move(place.at(3), *level);
    }
    const Scalar end = code_.scratch();
    measure(end, image, slot, level);
    code_.emit("UADD", {end.name + size_mask(image), end.name, minus_one.source()});
    code_.emit("UMIN", {place.name + size_mask(image), place.name, end.name});
    return place;
}

// The layer, the reference and the LOD follow the coordinates, and run over into a second register.
void Emitter::emit_sample(const ir::Node& node, const std::string& sampler, const std::string& target) {
    const ir::ImageAccess& image = node.image();
    const Scalar first = pack(node, ImageOperand::coordinates, 3);
    const Scalar second = code_.compute("MOV", {code_.integer(0)});
    uint32_t used = axis_count(node);
    const auto append = [&](size_t position, uint32_t earliest) {
        if (node.operands[position] != nullptr) {
            used = std::max(used, earliest);
            code_.move((used < 4 ? first : second).at(used % 4), value(node.operands[position]));
            ++used;
        }
    };
    append(ImageOperand::layer, 0);
    append(ImageOperand::reference, 2);
    // GLSL has no explicit LOD for these two kinds of comparison, but gradients of zero also choose the first level.
    const ir::Node* lod = node.operands[ImageOperand::lod];
    const bool by_gradients =
        image.lod == LodMode::gradients || (image.lod == LodMode::level && used == 4 && target.starts_with("SHADOW") &&
                                            lod != nullptr && lod->op == Op::constant && lod->immediate == 0);
    const Scalar result = code_.scratch();
    std::vector<std::string> operands = {result.name, first.name};
    std::string opcode = "TG4";
    if (node.op == Op::image_gather) {
        operands.push_back(used > 4 ? second.name : code_.integer(image.gather_component).source());
    } else if (by_gradients) {
        opcode = "TXD";
        operands.insert(operands.end(), {pack(node, ImageOperand::ddx, 3).name, pack(node, ImageOperand::ddy, 3).name});
    } else {
        append(ImageOperand::lod, 3);
        opcode = lod == nullptr ? "TEX" : image.lod == LodMode::bias ? "TXB" : "TXL";
        if (used > 4) {
            opcode += '2';
            operands.push_back(second.name);
        }
    }
    operands.insert(operands.end(), {sampler, target});
    if (node.operands[ImageOperand::offset] != nullptr) {
        operands.push_back(texel_offset(node) + ".xyz");
    }
    code_.emit(opcode, operands);
    take_results(node, result);
}

std::string Emitter::texel_offset(const ir::Node& node) {
    std::array<uint32_t, 4> known{};
    for (size_t axis = 0; axis < 3; ++axis) {
        if (const ir::Node* offset = node.operands[ImageOperand::offset + axis]) {
            if (offset->op != Op::constant) {
                return pack(node, ImageOperand::offset, 3).name;
            }
            known[axis] = offset->immediate;
        }
    }
    return code_.integers(known);
}

void Emitter::emit_storage_image(const ir::Node& node, Element element) {
    const ir::ImageAccess& image = node.image();
    const std::string target = target_of(image, false);
    const std::string format = format_of(image);
    const size_t known = stage_.images.size();
    const uint32_t index = find_or_add(stage_.images, element);
    const std::string name = indexed("IMAGE", stage_.first_image + index);
    if (index == known) {
        code_.declare("DCL " + name + ", " + target + ", " + format + ", WR");
    }
    const Scalar result = code_.compute("MOV", {code_.integer(0)});
    const auto data = [&](size_t word) { return value(node.operands[ImageOperand::data + word]).source(); };
    if (node.op == Op::image_size) {
        code_.emit("RESQ", {result.name + size_mask(image), name, target, format});
    } else if (node.op == Op::image_fetch) {
        code_.emit("LOAD", {result.name, name, texel_coordinates(node).name, target, format});
    } else {
        unless_demoted([&] {
            const std::string place = texel_coordinates(node).name;
            if (node.op == Op::image_write) {
                code_.emit("STORE", {name, place, pack(node, ImageOperand::data, 4).name, target, format});
            } else if (image.atomic == ir::Atomic::compare_exchange) {
                code_.emit("ATOMCAS", {result.destination(), name, place, data(1), data(0), target, format});
            } else {
                code_.emit(atomic_opcode(image.atomic), {result.destination(), name, place, data(0), target, format});
            }
        });
    }
    take_results(node, result);
}

Scalar Emitter::pack(const ir::Node& node, size_t first, size_t count) {
    Scalar vector = code_.scratch();
    for (uint32_t component = 0; component < 4; ++component) {
        code_.move(vector.at(component), value(component < count ? node.operands[first + component] : nullptr));
    }
    return vector;
}

// The layer comes after the last axis, and the level or the sample in w.
Scalar Emitter::texel_coordinates(const ir::Node& node) {
    Scalar place = pack(node, ImageOperand::coordinates, 3);
    if (node.operands[ImageOperand::offset] != nullptr) {
        code_.emit("UADD", {place.name, place.name, pack(node, ImageOperand::offset, 3).name});
    }
    if (const ir::Node* layer = node.operands[ImageOperand::layer]) {
        code_.move(place.at(axis_count(node)), value(layer));
    }
    code_.move(place.at(3), value(node.operands[node.image().multisampled ? ImageOperand::sample : ImageOperand::lod]));
    return place;
}

} // namespace pgfx::virgl::tgsi
