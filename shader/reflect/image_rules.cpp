#include "image_rules.hpp"

#include <bit>

namespace pgfx::shader {
namespace {

// By SPIR-V's Image Format enumerant.
constexpr pgfx_format image_formats[] = {
    PGFX_FORMAT_NONE,           PGFX_FORMAT_RGBA32_FLOAT, PGFX_FORMAT_RGBA16_FLOAT, PGFX_FORMAT_R32_FLOAT,
    PGFX_FORMAT_RGBA8_UNORM,    PGFX_FORMAT_RGBA8_SNORM,  PGFX_FORMAT_RG32_FLOAT,   PGFX_FORMAT_RG16_FLOAT,
    PGFX_FORMAT_RG11B10_UFLOAT, PGFX_FORMAT_R16_FLOAT,    PGFX_FORMAT_RGBA16_UNORM, PGFX_FORMAT_RGB10A2_UNORM,
    PGFX_FORMAT_RG16_UNORM,     PGFX_FORMAT_RG8_UNORM,    PGFX_FORMAT_R16_UNORM,    PGFX_FORMAT_R8_UNORM,
    PGFX_FORMAT_RGBA16_SNORM,   PGFX_FORMAT_RG16_SNORM,   PGFX_FORMAT_RG8_SNORM,    PGFX_FORMAT_R16_SNORM,
    PGFX_FORMAT_R8_SNORM,       PGFX_FORMAT_RGBA32_SINT,  PGFX_FORMAT_RGBA16_SINT,  PGFX_FORMAT_RGBA8_SINT,
    PGFX_FORMAT_R32_SINT,       PGFX_FORMAT_RG32_SINT,    PGFX_FORMAT_RG16_SINT,    PGFX_FORMAT_RG8_SINT,
    PGFX_FORMAT_R16_SINT,       PGFX_FORMAT_R8_SINT,      PGFX_FORMAT_RGBA32_UINT,  PGFX_FORMAT_RGBA16_UINT,
    PGFX_FORMAT_RGBA8_UINT,     PGFX_FORMAT_R32_UINT,     PGFX_FORMAT_RGB10A2_UINT, PGFX_FORMAT_RG32_UINT,
    PGFX_FORMAT_RG16_UINT,      PGFX_FORMAT_RG8_UINT,     PGFX_FORMAT_R16_UINT,     PGFX_FORMAT_R8_UINT,
};
static_assert(std::size(image_formats) == spv::ImageFormatR8ui + 1);

// The least range that Vulkan promises, for gathers too.
void check_offset(uint32_t bits) {
    if (const auto offset = static_cast<int32_t>(bits); offset < -8 || offset > 7) {
        refuse_unsupported("a texel offset of " + std::to_string(offset) + ", outside -8 to 7,");
    }
}

// `first` is the position of the mask of image operands, which follow it in the order of its bits.
void check_offsets(const Constants& constants, const Instruction& instruction, size_t first) {
    const uint32_t mask = instruction[first];
    const bool has_gradients = (mask & spv::ImageOperandsGradMask) != 0;
    const int earlier = std::popcount(mask & (spv::ImageOperandsConstOffsetMask - 1U)) + (has_gradients ? 1 : 0);
    const uint32_t offsets = instruction[first + 1 + earlier];
    for (uint32_t axis = 0; axis < 3; ++axis) {
        if ((mask & (spv::ImageOperandsConstOffsetMask | spv::ImageOperandsOffsetMask)) != 0) {
            check_offset(constants.scalar(offsets, axis));
        }
        for (uint32_t corner = 0; corner < 4 && (mask & spv::ImageOperandsConstOffsetsMask) != 0; ++corner) {
            check_offset(constants.scalar(offsets, corner, axis));
        }
    }
}

void check_written_texel(const Instructions& instructions, const Instruction& write) {
    const auto type_of = [&](uint32_t id) { return instructions.definition(instructions.definition(id)[0]); };
    const pgfx_format format = storage_format(type_of(write[0])[7]);
    const Instruction texel = type_of(write[2]);
    const uint32_t components = texel.op == spv::OpTypeVector ? texel[2] : 1;
    if (format != PGFX_FORMAT_NONE && components < pgfx_describe_format(format)->channels) {
        refuse_invalid("the SPIR-V is invalid: it writes " + std::to_string(components) +
                       " components to a texel of the format " + pgfx_describe_format(format)->name);
    }
}

} // namespace

pgfx_format storage_format(uint32_t image_format) {
    return image_format < std::size(image_formats) ? image_formats[image_format] : PGFX_FORMAT_NONE;
}

void check_image_operands(const Instructions& instructions, const Constants& constants,
                          const Instruction& instruction) {
    switch (instruction.op) {
    case spv::OpImageSampleImplicitLod:
    case spv::OpImageSampleExplicitLod:
    case spv::OpImageSampleProjImplicitLod:
    case spv::OpImageSampleProjExplicitLod:
    case spv::OpImageFetch:
        check_offsets(constants, instruction, 4);
        break;
    case spv::OpImageSampleDrefImplicitLod:
    case spv::OpImageSampleDrefExplicitLod:
    case spv::OpImageSampleProjDrefImplicitLod:
    case spv::OpImageSampleProjDrefExplicitLod:
    case spv::OpImageGather:
    case spv::OpImageDrefGather:
        check_offsets(constants, instruction, 5);
        break;
    case spv::OpImageWrite:
        check_written_texel(instructions, instruction);
        break;
    default:
        break;
    }
}

} // namespace pgfx::shader
